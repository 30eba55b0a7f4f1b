//! The `solve` command.

use std::process::ExitCode;

fn main() -> ExitCode {
    puzzle_solve::command().main(std::env::args_os(), []).into()
}
