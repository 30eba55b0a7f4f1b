//! Races Connect Four: the real command against Pascal Pons's solver, and plain rules against the `minimax` crate.
//!
//! That solver is in no package registry, so its side is its time on the same files on another machine, scaled by the yardstick.

use std::process::Command;

use crate::entrant::{Entrant, RUNS, WALL_RUNS, race, recorded_times};
use crate::program::{build, timed, values};
use crate::table::{Side, row};

const FOLDER: &str = "benches/data/connect-four";

pub fn race_all(is_wanted: impl Fn(&str) -> bool) {
    if is_wanted("Connect Four with hooks") {
        with_hooks();
    }
    for rules in ["bitboards", "a grid"] {
        let name = format!("plain Connect Four on {rules}, against the `minimax` crate");
        let (puzzle, input) = (format!("connect four on {rules}"), format!("{FOLDER}/middle.txt"));
        if is_wanted(&name) {
            race(
                &name,
                ["AlphaBeta", "peer"].map(|side| Entrant(&puzzle, input.clone().into(), 0, side)).each_ref(),
                "10x",
            );
        }
    }
}

fn with_hooks() {
    let (solve, pons) = (build("solve"), recorded_times());
    // The CPU time and the wall time. With no input the board is empty.
    let run = |input: Option<&str>, outcomes: &str, threads: usize| {
        let mut command = Command::new(&solve);
        command.args(["--puzzle", "ConnectFour", "--json", "--engine", &format!("AlphaBeta(threads: {threads})")]);
        let (cpu, wall, output) = timed(command.args(input.map(|input| format!("--input={FOLDER}/{input}.txt"))));
        let written = |report: serde_json::Value| {
            format!("{} {}", report["outcome"].as_str().unwrap_or_default(), report["plies"])
        };
        assert!(values(&output).map(|report| written(report).replace(" null", "")).eq(outcomes.lines()));
        [cpu, wall]
    };
    let of_file = |input: &str, threads| {
        run(Some(input), &std::fs::read_to_string(format!("{FOLDER}/{input}.outcomes")).expect("the outcomes"), threads)
    };
    for (input, seconds) in [("middle", 0.54), ("early", 5.6)] {
        let own = (0..RUNS).map(|_| of_file(input, 1)[0]).fold(f64::MAX, f64::min);
        row(&format!("Connect Four: `{input}.txt`, against Pons's solver"), [Side::timed(own), pons(seconds)], "1.5x");
    }
    let quickest = |best: [f64; 2], pair: [f64; 2]| [0, 1].map(|side| best[side].min(pair[side]));
    let pairs = (0..WALL_RUNS).map(|_| [2, 1].map(|threads| of_file("early", threads)[1]));
    row(
        "Connect Four: `early.txt` on two threads against one",
        pairs.fold([f64::MAX; 2], quickest).map(Side::timed),
        "1.5x",
    );
    let pairs = (0..RUNS).map(|_| [2, 1].map(|threads| run(None, "win 41", threads)[1]));
    row(
        "Connect Four: the empty board on two threads against one",
        pairs.fold([f64::MAX; 2], quickest).map(Side::timed),
        "",
    );
}
