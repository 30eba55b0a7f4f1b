//! Pieces on squares, and moves that each rearrange them in a fixed way: twisty puzzles, pancakes and TopSpin.
//!
//! ```
//! use puzzle_search::{engines::Auto, plugin::Input, solve};
//! use puzzle_solve::permutation::{Definition, ShortRow};
//!
//! let text = "goal: a b c\nmove swap: (0 1)\nmove turn: (0 1 2)\nstart: c b a";
//! let definition = Definition::read(&Input::from_bytes("three", text)?)?;
//! let puzzle = definition.puzzle::<ShortRow>(0).expect("a start of three squares");
//! assert_eq!(solve(&puzzle, Auto::default())?.route()?.cost, 2);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod blocks;
mod board;
mod definition;
mod draft;
mod gaps;
mod ksolve;
mod layout;
mod line;
mod metric;
mod moves;
mod notation;
mod read;
mod row;
mod rules;
mod scrambles;
mod sequence;
mod shuffle;
mod starts;
mod statements;
mod words;

use std::path::PathBuf;

pub use definition::Definition;
pub use draft::Metric;
use layout::Layout;
use puzzle_search::plugin::{Failure, Host, Input, Plugin};
pub use row::{LongRow, Row, ShortRow};
pub use rules::Scramble;
use serde::{Deserialize, Serialize};

/// The `Permutation` plugin and its options.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Permutation {
    /// The file that defines the puzzle, in our own format or as a `.tws` or `.def`. The input then holds only scrambles or starts.
    pub moves: Option<PathBuf>,
    /// What counts as one move. With none, the file decides.
    pub metric: Option<Metric>,
    /// For the engine `Phases`, the moves of each smaller subgroup, such as `U D R2 L2 F2 B2`. With none, they are derived.
    pub phases: Vec<String>,
    /// Where a drawing puts each square: rows of the squares' numbers, with `.` for a gap, and `/` or a line end between
    /// rows. If it is empty, they stand in one row.
    pub layout: String,
}

impl Permutation {
    /// Reads a `puzzle` under these options. Any starts that `starts` has replace its own.
    pub fn read(&self, puzzle: &Input, starts: Option<&Input>) -> Result<Definition, Failure> {
        let definition = Definition::read_with(puzzle, starts, self.metric, &self.phases)?;
        let layout = Layout::parse(&self.layout).and_then(|layout| layout.fitted(&definition.board));
        Ok(Definition { layout: layout.map_err(|message| puzzle.error(message))?, ..definition })
    }
}

impl Plugin for Permutation {
    const NAME: &'static str = "Permutation";
    const ABOUT: &'static str = "Twisty puzzles, pancakes, TopSpin and the like, from a .tws or .def file, or from a `goal`, each \
        `move` and each `start`. With `moves: \"cube.tws\"` the input holds only scrambles. `metric` is Half or Quarter. \
        `phases` gives the engine Phases its subgroups, as in [\"U D R2 L2 F2 B2\"]. `layout` places the squares in a drawing, as \
        in \". 0 . / 3 . 1 / . 2 .\".";
    const SAMPLE: Option<&'static str> = Some("goal: 1 2\nmove swap: (0 1)\nstart: 2 1");

    fn validate(&self) -> Result<(), String> {
        Layout::parse(&self.layout).map(drop)
    }

    fn load(&self, host: &mut impl Host) -> Result<(), Failure> {
        let definition = match &self.moves {
            Some(moves) => self.read(&Input::open(&host.path(moves))?, host.starts()?.as_ref())?,
            None => self.read(&host.input()?, None)?,
        };
        for start in 0..definition.start_count() {
            if let Some(puzzle) = definition.puzzle::<ShortRow>(start) {
                host.instance(&puzzle)?;
            } else if let Some(puzzle) = definition.puzzle::<LongRow>(start) {
                host.instance(&puzzle)?;
            }
        }
        Ok(())
    }
}
