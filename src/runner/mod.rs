//! Runs an engine and certifies what it claims.

#[cfg(feature = "cache")]
mod cache;
mod certify;
#[cfg(feature = "cluster")]
mod cluster;
#[cfg(feature = "disk")]
mod disk;
mod held;
mod matches;
mod moves;
mod prepared;
mod rewards;
mod run;
mod solver;

pub use held::{HeldSearch, Resumable};
pub use matches::Match;
pub(crate) use matches::play_match_game;
pub(crate) use moves::analyse_moves;
pub use prepared::{Prepared, prepare};
pub(crate) use run::Runner;
pub use solver::{Solver, solve};
