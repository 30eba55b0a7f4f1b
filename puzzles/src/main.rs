//! The `solve` command.

use std::process::ExitCode;

use puzzle_search::App;
use puzzle_solve::connect_four::ConnectFour;
use puzzle_solve::graph::Graph;
use puzzle_solve::{game2048::Game2048, grid::Grid, maze::Maze, permutation::Permutation, seals::Seals, tiles::Tiles};

fn main() -> ExitCode {
    let app = App::new().version(env!("CARGO_PKG_VERSION"));
    let app = app.puzzle::<Seals>().puzzle::<Maze>().puzzle::<Game2048>();
    app.puzzle::<Tiles>().puzzle::<Grid>().puzzle::<Graph>().puzzle::<Permutation>().puzzle::<ConnectFour>().run()
}
