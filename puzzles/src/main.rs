//! The `solve` command.

use std::process::ExitCode;

use puzzle_search::App;
use puzzle_solve::game2048::Game2048;

fn main() -> ExitCode {
    App::new().version(env!("CARGO_PKG_VERSION")).puzzle::<Game2048>().run()
}
