//! Seals on an ice floe: slide them until the father comes to rest on the transmitter.
//!
//! ```
//! use puzzle_search::{engines::AStar, plugin::Input, solve};
//! use puzzle_solve::seals::{Floe, SmallHerd};
//!
//! let floe = Floe::read(&Input::from_bytes("floe", "D##*a")?)?.remove(0);
//! let puzzle = floe.puzzle::<SmallHerd>().expect("two seals on five squares");
//! assert_eq!(solve(&puzzle, AStar::default())?.route()?.cost, 1);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod estimate;
mod floe;
mod herd;
mod notation;
mod pairs;
mod read;
mod rules;

pub use floe::Floe;
pub use herd::{Herd, HugeHerd, LargeHerd, SmallHerd};
use puzzle_search::plugin::{Failure, Host, Plugin};
pub use rules::{Rescue, Slide};
use serde::{Deserialize, Serialize};

/// The `Seals` plugin. It has no options.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Seals {}

impl Plugin for Seals {
    const NAME: &'static str = "Seals";
    const ABOUT: &'static str = "Slide seals over an ice floe until the father `D` rests on the transmitter `*`.";
    const SAMPLE: Option<&'static str> = Some("D#*a");

    fn load(&self, host: &mut impl Host) -> Result<(), Failure> {
        let floes = Floe::read(&host.input()?)?;
        for floe in &floes {
            if let Some(puzzle) = floe.puzzle::<SmallHerd>() {
                host.instance(&puzzle)?;
            } else if let Some(puzzle) = floe.puzzle::<LargeHerd>() {
                host.instance(&puzzle)?;
            } else if let Some(puzzle) = floe.puzzle::<HugeHerd>() {
                host.instance(&puzzle)?;
            }
        }
        Ok(())
    }
}
