//! Runs an engine and certifies what it claims.

mod certify;
#[cfg(feature = "disk")]
mod disk;
mod held;
mod run;
mod solver;

pub use held::{HeldSearch, Resumable};
pub use solver::{Solver, solve};
