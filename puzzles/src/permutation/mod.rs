//! Pieces on squares, and moves that each rearrange them in a fixed way: pancakes, TopSpin and twisty cubes.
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

mod definition;
mod gaps;
mod group;
mod layout;
mod moves;
mod notation;
mod pruning;
mod read;
mod row;
mod rules;
mod shuffle;
mod statements;

pub use definition::Definition;
use layout::Layout;
use puzzle_search::plugin::{Failure, Host, Plugin};
pub use row::{LongRow, Row, ShortRow};
pub use rules::Scramble;
use serde::{Deserialize, Serialize};

/// The `Permutation` plugin and its options.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Permutation {
    /// Where a drawing puts each square: rows of the squares' numbers, with `.` for a gap, and `/` or a line end between
    /// rows. If it is empty, they stand in one row.
    pub layout: String,
}

impl Plugin for Permutation {
    const NAME: &'static str = "Permutation";
    const ABOUT: &'static str = "Pancakes, TopSpin, cubes and the like, from a `goal`, each `move` and each `start` in the \
        input. `layout` places the squares in a drawing, as in \". 0 . / 3 . 1 / . 2 .\".";
    const SAMPLE: Option<&'static str> = Some("goal: 1 2\nmove swap: (0 1)\nstart: 2 1");

    fn validate(&self) -> Result<(), String> {
        Layout::parse(&self.layout).map(drop)
    }

    fn load(&self, host: &mut impl Host) -> Result<(), Failure> {
        let input = host.input()?;
        let mut definition = Definition::read(&input)?;
        let layout = Layout::parse(&self.layout).and_then(|layout| layout.fitted(definition.goal.len()));
        definition.layout = layout.map_err(|message| input.error(message))?;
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
