//! Rush Hour: slide the cars along their lanes until the red one, `A`, reaches the right edge.
//!
//! With `hardest`, it first finds the hardest start that the board's cars can be slid into, as a level's maker would.
//!
//! ```sh
//! cargo run --release --example rush_hour -- --input examples/rush_hour.txt
//! cargo run --release --example rush_hour -- --input examples/rush_hour.txt --puzzle 'RushHour(hardest: true)'
//! ```

use std::process::ExitCode;

use puzzle_search::explore::distances_to_goals;
use puzzle_search::plugin::{Failure, Frame, Host, Ink, Line, Notation, Plugin};
use puzzle_search::puzzle::{ByBytes, Packing};
use puzzle_search::{App, Error, Limits, Moves, Puzzle};

/// Each car's offset along its lane. The red car comes first.
type Offsets = Vec<u8>;
/// A car and how far it goes: right or down if positive.
type Slide = (char, i8);

struct Car {
    name: char,
    length: usize,
    /// The first square of its lane, and the distance from each to the next.
    origin: usize,
    stride: usize,
}

struct Board {
    title: Option<String>,
    walls: [bool; 36],
    cars: Vec<Car>,
    start: Offsets,
}

impl Board {
    /// What stands on each square.
    fn squares(&self, offsets: &Offsets) -> [char; 36] {
        let mut squares = self.walls.map(|is_wall| if is_wall { 'x' } else { '.' });
        for (car, &offset) in self.cars.iter().zip(offsets) {
            (0..car.length).for_each(|part| squares[car.origin + (offset as usize + part) * car.stride] = car.name);
        }
        squares
    }

    /// The same cars, from the start that needs the most moves.
    fn hardest(self, limits: Limits) -> Result<Self, Error> {
        let distances = distances_to_goals(&self, limits)?;
        if let Some(reason) = distances.stopped() {
            return Err(Error::Stopped(reason));
        }
        let start = distances.farthest().map_or(self.start.clone(), |(start, _)| start);
        Ok(Self { start, ..self })
    }
}

impl Puzzle for Board {
    type State = Offsets;
    type Move = Slide;
    type Cost = u32;

    fn start(&self) -> Offsets {
        self.start.clone()
    }

    fn moves(&self, offsets: &Offsets, out: &mut impl Moves<Slide, Offsets>) {
        let squares = self.squares(offsets);
        for (number, car) in self.cars.iter().enumerate() {
            let from = offsets[number] as usize;
            let is_free = |place: usize| squares[car.origin + place * car.stride] == '.';
            let back = (0..from).rev().take_while(|&to| is_free(to));
            let forth = (from + 1..=6 - car.length).take_while(|&to| is_free(to + car.length - 1));
            for to in back.chain(forth) {
                let mut next = offsets.clone();
                next[number] = to as u8;
                out.add((car.name, to as i8 - from as i8), next);
            }
        }
    }

    fn is_goal(&self, offsets: &Offsets) -> bool {
        offsets[0] as usize + self.cars[0].length == 6
    }

    fn packing(&self) -> Option<&impl Packing<Offsets>> {
        Some(&ByBytes)
    }
}

impl Notation for Board {
    fn default_engine(&self) -> &str {
        "Bfs"
    }

    fn title(&self) -> Option<String> {
        self.title.clone()
    }

    fn describe(&self) -> Option<String> {
        Some(String::from_iter(self.squares(&self.start)))
    }

    fn name_move(&self, (car, distance): &Slide) -> String {
        format!("{car}{distance:+}")
    }

    fn write_answer(&self, names: &[String], _: &Offsets) -> String {
        names.join(" ")
    }

    fn write_state(&self, offsets: &Offsets) -> String {
        self.squares(offsets).chunks(6).map(String::from_iter).collect::<Vec<_>>().join("\n")
    }

    fn draw_state(&self, offsets: &Offsets) -> Frame {
        let mut frame = Frame::new(6, 6);
        for (square, name) in self.squares(offsets).into_iter().enumerate() {
            let place = (square / 6, square % 6);
            match name {
                '.' => frame.paint(place, Ink::Floor, '.'),
                'x' => frame.paint(place, Ink::Wall, 'x'),
                _ => frame.label(place, if name == 'A' { Ink::Hero } else { Ink::Piece }, name),
            }
        }
        frame
    }
}

/// A line has the 36 squares row by row, and then any title. This is the format of Michael Fogleman's study of the game.
fn read_board(line: Line<'_>) -> Result<Board, Failure> {
    let (text, title) = line.text.trim_start().split_once(' ').unwrap_or((line.text.trim_start(), ""));
    if text.len() != 36 || !text.chars().all(|name| name.is_ascii_uppercase() || ".ox".contains(name)) {
        return Err(
            line.error("expected 36 squares in one word: capitals for cars, `.` or `o` if free, `x` for a wall")
        );
    }
    let (mut cars, mut start) = (Vec::new(), Vec::new());
    for name in ('A'..='Z').filter(|&name| text.contains(name)) {
        let squares: Vec<_> = text.match_indices(name).map(|(square, _)| square).collect();
        let (length, stride) = (squares.len(), if squares.get(1) == Some(&(squares[0] + 1)) { 1 } else { 6 });
        let offset = squares[0] / stride % 6;
        if length < 2 || offset + length > 6 || squares.windows(2).any(|pair| pair[1] != pair[0] + stride) {
            return Err(line.error(format!("the car {name} is not a straight line of two or more squares")));
        }
        cars.push(Car { name, length, origin: squares[0] - offset * stride, stride });
        start.push(offset as u8);
    }
    if !cars.first().is_some_and(|car| car.name == 'A' && car.stride == 1) {
        return Err(line.error("the red car, A, must lie along a row"));
    }
    let walls = std::array::from_fn(|square| text.as_bytes()[square] == b'x');
    Ok(Board { title: (!title.is_empty()).then(|| title.trim().to_owned()), walls, cars, start })
}

#[derive(Default, serde::Serialize, serde::Deserialize)]
#[serde(default, deny_unknown_fields)]
struct RushHour {
    hardest: bool,
}

impl Plugin for RushHour {
    const NAME: &'static str = "RushHour";
    const ABOUT: &'static str =
        "Free the red car. `hardest` first slides the cars to the start that needs the most moves.";
    const SAMPLE: Option<&'static str> = Some("............AA......................");

    fn load(&self, host: &mut impl Host) -> Result<(), Failure> {
        for line in host.input()?.without_comments(&["#"]).lines() {
            match read_board(line) {
                _ if host.skips_instance() => {}
                Ok(board) if self.hardest => host.instance(&board.hardest(host.limits())?)?,
                Ok(board) => host.instance(&board)?,
                Err(failure) => host.bad_instance(failure)?,
            }
        }
        Ok(())
    }
}

fn main() -> ExitCode {
    App::new().puzzle::<RushHour>().run()
}

#[test]
fn no_start_is_harder_than_the_hardest() -> Result<(), Box<dyn std::error::Error>> {
    use puzzle_search::{Solver, engines::Bfs, explore::reachable, plugin::Input};

    let input = Input::from_bytes("levels", include_str!("rush_hour.txt"))?;
    let board = read_board(input.without_comments(&["#"]).lines().next().ok_or("no level")?)?;
    let (solver, mut most) = (Solver::new(Bfs::default()), 0);
    for reached in reachable(&board) {
        most = most.max(solver.solve_from(&board, &reached?.0)?.route()?.cost);
    }
    assert!(most > solver.solve(&board)?.route()?.cost);
    assert_eq!(solver.solve(&board.hardest(Limits::default())?)?.route()?.cost, most);
    Ok(())
}
