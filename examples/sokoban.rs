//! Sokoban, for its reader: drawings with comments between them. `docs/tutorial.md` explains it.

use std::collections::BTreeSet;
use std::process::ExitCode;

use puzzle_search::plugin::{Block, Failure, Host, Input, Notation, Plugin};
use puzzle_search::{App, Moves, Puzzle};

type Square = (isize, isize);
type State = (Square, BTreeSet<Square>);

#[derive(Default)]
struct Level {
    floor: BTreeSet<Square>,
    targets: BTreeSet<Square>,
    boxes: BTreeSet<Square>,
    players: Vec<Square>,
}

fn read_levels(input: &Input) -> Result<Vec<Level>, Failure> {
    let input = input.without_comments(&[";"]);
    let is_row = |line: &str| line.starts_with('#') && line.ends_with('#');
    let has_player = |text: &str| text.contains(['@', '+']);
    input.blocks(is_row, has_player).iter().map(read_level).collect()
}

fn read_level(block: &Block<'_>) -> Result<Level, Failure> {
    let mut level = Level::default();
    for (row, y) in block.table()?.rows.iter().zip(0..) {
        for (cell, x) in row.cells().zip(0..) {
            if !["#", "", ".", "$", "*", "@", "+"].contains(&cell.text) {
                return Err(cell.bad_character(0, "one of `#.$*@+`, or a space"));
            }
            level.floor.extend((cell.text != "#").then_some((y, x)));
            level.targets.extend(cell.text.contains(['.', '*', '+']).then_some((y, x)));
            level.boxes.extend(cell.text.contains(['$', '*']).then_some((y, x)));
            level.players.extend(cell.text.contains(['@', '+']).then_some((y, x)));
        }
    }
    if level.players.len() != 1 || level.boxes.len() != level.targets.len() {
        return Err(block.first_line().error("a level needs one player, and a target for each box"));
    }
    Ok(level)
}

impl Notation for Level {
    fn describe(&self) -> Option<String> {
        Some(format!("squares: {}, boxes: {}", self.floor.len(), self.boxes.len()))
    }
}

impl Puzzle for Level {
    type State = State;
    type Move = char;
    type Cost = u32;

    fn start(&self) -> State {
        (self.players[0], self.boxes.clone())
    }

    fn moves(&self, ((y, x), boxes): &State, out: &mut impl Moves<char, State>) {
        for (name, down, across) in [('u', -1, 0), ('d', 1, 0), ('l', 0, -1), ('r', 0, 1)] {
            let (next, beyond) = ((y + down, x + across), (y + 2 * down, x + 2 * across));
            let mut boxes = boxes.clone();
            let is_blocked = boxes.remove(&next) && !(self.floor.contains(&beyond) && boxes.insert(beyond));
            if self.floor.contains(&next) && !is_blocked {
                out.add(name, (next, boxes));
            }
        }
    }

    fn is_goal(&self, (_, boxes): &State) -> bool {
        *boxes == self.targets
    }
}

#[derive(Default, serde::Serialize, serde::Deserialize)]
struct Sokoban;

impl Plugin for Sokoban {
    const NAME: &'static str = "Sokoban";

    fn load(&self, host: &mut impl Host) -> Result<(), Failure> {
        read_levels(&host.input()?)?.iter().try_for_each(|level| host.instance(level))
    }
}

fn main() -> ExitCode {
    App::new().puzzle::<Sokoban>().run()
}

#[test]
fn a_comment_is_no_row_and_parts_two_levels() -> Result<(), Failure> {
    let text = "; 100\n#####\n#@$.#\n#####\n; 2\n######\n#@ $.# ; twice\n; stray\n######\nTitle: Two";
    let cost = |level| puzzle_search::solve(&level, puzzle_search::engines::Bfs::default()).unwrap().cost;
    let costs: Vec<_> = read_levels(&Input::from_bytes("levels", text)?)?.into_iter().map(cost).collect();
    assert_eq!(costs, [Some(1), Some(2)]);
    Ok(())
}
