//! The [`Puzzle`] trait and the optional capabilities that unlock more engines.

mod absent;
mod adapters;
mod capabilities;
mod chance;
mod closures;
mod cost;
mod definition;
mod dice;
mod packing;
mod sinks;
mod visit;
mod wrapper;

pub(crate) use absent::{Absent, if_offered};
pub use adapters::{by_ref, with_heuristic, with_packing, with_start};
pub use capabilities::{Dense, Features, Reverse, Symmetry};
pub use chance::{Chance, Learnable, for_each_outcome};
pub use closures::{Successor, from_fn, from_fn_with_costs, from_fn_with_heuristic};
pub use cost::Cost;
pub(crate) use cost::sealed::Arithmetic;
pub use definition::Puzzle;
pub(crate) use definition::canonical;
pub use dice::Dice;
#[cfg(feature = "serde")]
pub use packing::BySerde;
pub use packing::{ByBytes, Packing};
pub(crate) use sinks::{MoveSink, Receiver};
pub use sinks::{Moves, Outcomes};
pub(crate) use visit::openings_of;
pub use visit::{for_each_move, for_each_predecessor, moves_from};
pub use wrapper::{Wrapped, Wrapper};
