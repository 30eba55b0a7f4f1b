//! Sokoban, for collections of levels in the XSB format. An answer is in LURD notation, with pushes in capitals, and has
//! the fewest steps. `docs/plugins.md` explains the reader.
//!
//! ```sh
//! cargo run --release --example sokoban -- --input examples/sokoban.xsb
//! ```

use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::process::ExitCode;

use puzzle_search::plugin::{Block, Failure, Frame, Host, Ink, Input, Notation, Plugin};
use puzzle_search::puzzle::{BySerde, Packing};
use puzzle_search::{App, Cost, Moves, Puzzle};

/// A row and a column.
type Square = (i32, i32);
/// The player and the boxes.
type State = (Square, BTreeSet<Square>);

const WAYS: [(char, Square); 4] = [('u', (-1, 0)), ('d', (1, 0)), ('l', (0, -1)), ('r', (0, 1))];

#[derive(Default)]
struct Level {
    title: Option<String>,
    walls: BTreeSet<Square>,
    floor: BTreeSet<Square>,
    targets: BTreeSet<Square>,
    boxes: BTreeSet<Square>,
    players: Vec<Square>,
    /// The fewest pushes from a square to a target, if a box there can reach one.
    pushes: BTreeMap<Square, u32>,
}

fn step((y, x): Square, (down, across): Square) -> Square {
    (y + down, x + across)
}

impl Puzzle for Level {
    type State = State;
    type Move = char;
    type Cost = u32;

    fn start(&self) -> State {
        (self.players[0], self.boxes.clone())
    }

    fn moves(&self, (player, boxes): &State, out: &mut impl Moves<char, State>) {
        for (name, way) in WAYS {
            let (next, beyond) = (step(*player, way), step(step(*player, way), way));
            if !boxes.contains(&next) && self.floor.contains(&next) {
                out.add(name, (next, boxes.clone()));
            } else if boxes.contains(&next) && self.floor.contains(&beyond) && !boxes.contains(&beyond) {
                let pushed = boxes.iter().map(|&square| if square == next { beyond } else { square });
                out.add(name.to_ascii_uppercase(), (next, pushed.collect()));
            }
        }
    }

    fn is_goal(&self, (_, boxes): &State) -> bool {
        *boxes == self.targets
    }

    /// Each box needs its own pushes, and one that can reach no target has lost the level.
    fn heuristic(&self, (_, boxes): &State) -> u32 {
        boxes.iter().map(|square| self.pushes.get(square)).sum::<Option<u32>>().unwrap_or(u32::INFINITE)
    }

    fn packing(&self) -> Option<&impl Packing<State>> {
        Some(&BySerde)
    }
}

/// Pulls a box away from the targets in every way.
fn count_pushes(level: &Level) -> BTreeMap<Square, u32> {
    let mut pushes: BTreeMap<_, _> = level.targets.iter().map(|&target| (target, 0)).collect();
    let mut waiting = VecDeque::from_iter(level.targets.iter().copied());
    while let Some(square) = waiting.pop_front() {
        for (_, way) in WAYS {
            let (next, behind) = (step(square, way), step(step(square, way), way));
            if level.floor.contains(&next) && level.floor.contains(&behind) && !pushes.contains_key(&next) {
                pushes.insert(next, pushes[&square] + 1);
                waiting.push_back(next);
            }
        }
    }
    pushes
}

fn read_levels(input: &Input) -> Result<Vec<Result<Level, Failure>>, Failure> {
    let plain = input.without_comments(&[";"]);
    let is_row =
        |line: &str| line.trim_matches(['-', '_']).starts_with(['#', '*']) && line.contains('#') && !line.contains(':');
    let blocks = plain.blocks(is_row, |text| text.contains(['@', '+']));
    if blocks.is_empty() {
        return Err(input.nothing_found("a level with walls of `#`"));
    }
    let titled = |(block, title)| Ok(Level { title, ..read_level(block)? });
    Ok(blocks.iter().zip(titles(input, &blocks)).map(titled).collect())
}

fn read_level(block: &Block<'_>) -> Result<Level, Failure> {
    let mut level = Level::default();
    for (row, y) in block.table()?.rows.iter().zip(0..) {
        for (cell, x) in row.cells().zip(0..) {
            if !["#", "", "-", "_", ".", "$", "*", "@", "+"].contains(&cell.text) {
                return Err(cell.bad_character(0, "one of `#.$*@+`, or a space, `-` or `_`"));
            }
            if cell.text == "#" { &mut level.walls } else { &mut level.floor }.insert((y, x));
            level.targets.extend(cell.text.contains(['.', '*', '+']).then_some((y, x)));
            level.boxes.extend(cell.text.contains(['$', '*']).then_some((y, x)));
            level.players.extend(cell.text.contains(['@', '+']).then_some((y, x)));
        }
    }
    if level.players.len() != 1 || level.boxes.len() != level.targets.len() {
        return Err(block.first_line().error("a level needs one player, and a target for each box"));
    }
    Ok(Level { pushes: count_pushes(&level), ..level })
}

/// A level's title is a line `Title: …` below it, or else the last comment above it.
fn titles(input: &Input, blocks: &[Block<'_>]) -> Vec<Option<String>> {
    let (mut above, mut below) = (vec![None; blocks.len() + 1], vec![None; blocks.len() + 1]);
    for line in input.lines() {
        let next = blocks.partition_point(|block| block.first_line().number <= line.number);
        if let Some(title) = line.text.trim_start().strip_prefix("Title:") {
            below[next] = Some(title.trim());
        } else if let Some(comment) = line.text.trim_start().strip_prefix(';').filter(|text| !text.is_empty()) {
            above[next] = Some(comment.trim());
        }
    }
    above.iter().zip(&below[1..]).map(|(above, below)| below.or(*above).map(str::to_owned)).collect()
}

impl Notation for Level {
    fn title(&self) -> Option<String> {
        self.title.clone()
    }

    fn describe(&self) -> Option<String> {
        Some(format!("boxes: {}", self.boxes.len()))
    }

    fn write_answer(&self, names: &[String], _: &State) -> String {
        names.concat()
    }

    fn write_state(&self, (player, boxes): &State) -> String {
        let (rows, cols) = self.size();
        let glyph = |square: Square| {
            let [off_target, on_target] = match square {
                _ if self.walls.contains(&square) => ['#', '#'],
                _ if boxes.contains(&square) => ['$', '*'],
                _ if square == *player => ['@', '+'],
                _ => [' ', '.'],
            };
            if self.targets.contains(&square) { on_target } else { off_target }
        };
        (0..rows).map(|y| (0..cols).map(|x| glyph((y, x))).collect::<String>()).collect::<Vec<_>>().join("\n")
    }

    fn draw_state(&self, state: &State) -> Frame {
        let (rows, cols) = self.size();
        let mut frame = Frame::new(rows as usize, cols as usize);
        for (y, row) in self.write_state(state).lines().enumerate() {
            for (x, glyph) in row.chars().enumerate() {
                match glyph {
                    '#' => frame.paint((y, x), Ink::Wall, glyph),
                    '$' => frame.label((y, x), Ink::Piece, glyph),
                    '.' | '*' => frame.label((y, x), Ink::Goal, glyph),
                    '@' | '+' => frame.label((y, x), Ink::Hero, glyph),
                    _ => {}
                }
            }
        }
        frame
    }
}

impl Level {
    fn size(&self) -> Square {
        self.walls.iter().chain(&self.floor).fold((0, 0), |(rows, cols), &(y, x)| (rows.max(y + 1), cols.max(x + 1)))
    }
}

#[derive(Default, serde::Serialize, serde::Deserialize)]
struct Sokoban;

impl Plugin for Sokoban {
    const NAME: &'static str = "Sokoban";
    const ABOUT: &'static str = "Push each box onto a target in the fewest steps. Reads collections in the XSB format.";
    const SAMPLE: Option<&'static str> = Some("#####\n#@$.#\n#####");

    fn load(&self, host: &mut impl Host) -> Result<(), Failure> {
        read_levels(&host.input()?)?.into_iter().try_for_each(|level| match level {
            Ok(level) => host.instance(&level),
            Err(failure) => host.bad_instance(failure),
        })
    }
}

fn main() -> ExitCode {
    App::new().puzzle::<Sokoban>().run()
}

#[cfg(test)]
fn titles_and_costs(text: &str) -> Result<Vec<(String, u32)>, Failure> {
    use puzzle_search::{engines::AStar, solve};

    let answer = |level: Level| Ok((level.title().unwrap_or_default(), solve(&level, AStar::default())?.route()?.cost));
    read_levels(&Input::from_bytes("levels", text)?)?.into_iter().map(|level| answer(level?)).collect()
}

#[test]
fn a_comment_is_no_row_and_parts_two_levels() -> Result<(), Failure> {
    let text = "; 100\n#####\n#@$.#\n#####\n; 2\n--######\n--#@-$.# ; twice\n; stray\n--######\nTitle: Two";
    assert_eq!(titles_and_costs(text)?, [("100".to_owned(), 1), ("Two".to_owned(), 2)]);
    Ok(())
}

#[test]
fn the_heuristic_loses_no_route_of_the_collection() -> Result<(), Failure> {
    let text = include_str!("sokoban.xsb");
    let successors = |level: &Level, state: &State| {
        puzzle_search::puzzle::moves_from(level, state).into_iter().map(|(_, next)| next)
    };
    for (level, (_, cost)) in
        read_levels(&Input::from_bytes("levels", text)?)?.into_iter().zip(titles_and_costs(text)?).take(3)
    {
        let level = level?;
        let route =
            pathfinding::prelude::bfs(&level.start(), |state| successors(&level, state), |state| level.is_goal(state));
        assert_eq!(route.map(|states| states.len() as u32 - 1), Some(cost));
    }
    Ok(())
}
