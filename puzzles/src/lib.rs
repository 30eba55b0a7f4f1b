//! The puzzles of the `solve` command. Each is written against the public API of `puzzle-search` alone.

pub mod game2048;
mod numbers;
mod way;

pub use way::Way;
