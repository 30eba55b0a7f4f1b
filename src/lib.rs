//! Describe a puzzle once, and search it with every engine.

pub mod engine;
pub mod engines;
#[cfg(feature = "learn")]
pub mod learn;
#[cfg(feature = "cli")]
pub mod plugin;
pub mod puzzle;

#[cfg(feature = "cli")]
mod cli;
#[cfg(feature = "cli")]
mod config;
mod store;

#[cfg(feature = "cli")]
pub use cli::App;
pub use engine::{Cancel, Effort, Engine, Error, Limits, Progress, Proof, Reason, Report, Solver, Status, solve};
pub use puzzle::{Cost, Moves, Puzzle};
