//! Runs an engine and certifies what it claims.

#[cfg(feature = "cache")]
mod cache;
mod certify;
#[cfg(feature = "cluster")]
mod cluster;
#[cfg(feature = "disk")]
mod disk;
mod held;
mod rewards;
mod run;
mod solver;

pub use held::{HeldSearch, Resumable};
pub use solver::{Solver, solve};
