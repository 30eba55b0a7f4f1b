//! The puzzles against slow plain rules, and the `solve` command from outside.

mod answers;
mod command;
mod compare;
mod connect_four;
mod count;
mod drawings;
#[cfg(unix)]
mod faults;
mod game2048;
mod graph;
mod grid;
mod maze;
mod notes;
mod permutation;
mod queries;
mod readers;
mod released;
mod seals;
mod tables;
mod tiles;
mod train;
mod twisty;
mod twisty_files;
#[cfg(unix)]
mod unix;

use std::io::Write;
use std::process::{Child, Command, Stdio};

use puzzle_search::plugin::Input;
use serde_json::Value;

fn input(text: &str) -> Input {
    Input::from_bytes("test", text).unwrap()
}

struct Ran {
    status: i32,
    out: String,
    err: String,
}

impl Ran {
    fn reports(&self) -> Vec<Value> {
        self.out.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
    }

    #[track_caller]
    fn assert_refused(&self, parts: &[&str]) {
        assert!(self.status == 2 && self.out.is_empty(), "exit {}: {}{}", self.status, self.out, self.err);
        assert!(parts.iter().all(|part| self.err.contains(part)), "{:?} lacks one of {parts:?}", self.err);
    }
}

/// The binary, started in the workspace's root.
fn command(arguments: &[&str]) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_solve"));
    command.args(arguments).current_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/.."));
    piped(command)
}

fn piped(mut command: Command) -> Command {
    command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    command
}

fn finish(command: &mut Command, stdin: impl AsRef<[u8]>) -> Ran {
    let mut child = command.spawn().unwrap();
    // It may refuse before it reads.
    let _ = child.stdin.take().unwrap().write_all(stdin.as_ref());
    outcome_of(child)
}

/// The status of a child that a signal ended is -1.
fn outcome_of(child: Child) -> Ran {
    let output = child.wait_with_output().unwrap();
    let text = |bytes| String::from_utf8(bytes).unwrap();
    Ran { status: output.status.code().unwrap_or(-1), out: text(output.stdout), err: text(output.stderr) }
}

fn run(arguments: &[&str], stdin: impl AsRef<[u8]>) -> Ran {
    finish(&mut command(arguments), stdin)
}

/// Runs under a shell's `ulimit` with these flags.
#[cfg(unix)]
fn under_ulimit(limit: &str, arguments: &[&str], stdin: impl AsRef<[u8]>) -> Ran {
    let mut shell = piped(Command::new("sh"));
    shell.args(["-c", &format!("ulimit {limit}; exec \"$@\""), "sh", env!("CARGO_BIN_EXE_solve")]).args(arguments);
    finish(shell.current_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/..")), stdin)
}
