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

use puzzle_search::App;
use puzzle_search::embed::Command;
pub use way::Way;

/// The `solve` command, with all these puzzles.
// Inline, so that only a caller compiles every engine for every puzzle.
#[inline]
pub fn command() -> Command<'static> {
    let app = App::new().version(env!("CARGO_PKG_VERSION"));
    let app = app.puzzle::<seals::Seals>().puzzle::<maze::Maze>().puzzle::<game2048::Game2048>();
    let app = app.puzzle::<tiles::Tiles>().puzzle::<grid::Grid>().puzzle::<graph::Graph>();
    app.puzzle::<permutation::Permutation>().puzzle::<connect_four::ConnectFour>().command()
}
