//! Builds and times whole programs.

use std::path::PathBuf;
use std::process::{Command, Output};
use std::time::Instant;

use serde_json::Value;

/// The seconds of CPU time and of wall time that a command takes, which must succeed, and its output.
pub fn timed(command: &mut Command) -> (f64, f64, Output) {
    let (cpu, began) = (children_s_seconds(), Instant::now());
    let output = command.output().expect("the program");
    assert!(output.status.success(), "{command:?}: {}", String::from_utf8_lossy(&output.stderr));
    (children_s_seconds() - cpu, began.elapsed().as_secs_f64(), output)
}

/// The CPU time of all the children that have ended. Only Linux has this file.
fn children_s_seconds() -> f64 {
    let status = std::fs::read_to_string("/proc/self/stat").unwrap_or_default();
    let ticks = |(_, fields): (&str, &str)| fields.split(' ').skip(14).take(2).flat_map(str::parse::<f64>).sum::<f64>();
    status.rsplit_once(')').map_or(f64::NAN, ticks) / 100.0
}

/// Each JSON value that a program has printed.
pub fn values(output: &Output) -> impl Iterator<Item = Value> {
    serde_json::Deserializer::from_slice(&output.stdout).into_iter().map(|value| value.expect("JSON"))
}

/// Builds an example, or else the command `solve` with the feature `cluster`.
pub fn build(program: &str) -> PathBuf {
    let mut cargo = Command::new(env!("CARGO"));
    cargo.args("build --release --features cluster --message-format json".split(' '));
    let (.., output) = timed(cargo.args([if program == "solve" { "--bin" } else { "--example" }, program]));
    values(&output).filter_map(|message| message["executable"].as_str().map(PathBuf::from)).last().expect("the program")
}
