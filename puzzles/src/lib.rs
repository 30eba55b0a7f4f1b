//! The puzzles of the `solve` command. Each is written against the public API of [`puzzle_search`] alone.

pub mod connect_four;
pub mod game2048;
pub mod graph;
pub mod grid;
pub mod maze;
pub mod permutation;
pub mod seals;
pub mod tiles;

mod notes;
mod numbers;
mod squares;
mod stops;
mod way;

pub use way::Way;
