//! Races twisty puzzles through the real command, from an empty cache.
//!
//! twsearch is in no package registry, so its side is its time on the same files on another machine. That is scaled by a
//! yardstick which is run here too.

use std::path::Path;
use std::process::Command;

use serde_json::Value;

use crate::entrant::{RUNS, recorded_times};
use crate::program::{build, timed, values};
use crate::table::{Side, row};

const FOLDER: &str = "benches/data/twisty";
/// The system counts CPU time in hundredths of a second, so a short run is repeated for about this long.
const LEAST_SECONDS: f64 = 1.0;

/// The CPU seconds of one run, and its reports.
fn run(solve: &Path, arguments: &[&str]) -> (f64, Vec<Value>) {
    let (mut seconds, mut runs) = (0.0, 0.0);
    loop {
        let cache = tempfile::tempdir().expect("a temporary folder");
        let (cpu, _, output) =
            timed(Command::new(solve).args(arguments).arg("--json").env("XDG_CACHE_HOME", cache.path()));
        (seconds, runs) = (seconds + cpu, runs + 1.0);
        if seconds >= LEAST_SECONDS {
            return (seconds / runs, values(&output).collect());
        }
    }
}

fn solve_all(solve: &Path, (puzzle, options): (&str, &str), scrambles: &str, engine: &str) -> (f64, Vec<Value>) {
    let puzzle = format!("Permutation(moves: \"{puzzle}\", {options})");
    run(solve, &["--puzzle", &puzzle, "--input", &format!("{FOLDER}/{scrambles}.txt"), "--engine", engine])
}

fn quickest(run: impl Fn() -> (f64, Vec<Value>)) -> (f64, Vec<Value>) {
    (0..RUNS).map(|_| run()).min_by(|a, b| a.0.total_cmp(&b.0)).expect("a run")
}

fn sum(reports: &[Value], field: &str) -> f64 {
    reports.iter().filter_map(|report| report[field].as_f64()).sum()
}

pub fn race_all(is_wanted: impl Fn(&str) -> bool) {
    if !is_wanted("twisty puzzles") {
        return;
    }
    let (solve, file) = (&build("solve"), |puzzle: &str| format!("{FOLDER}/{puzzle}.tws"));
    let twsearch = recorded_times();

    let (seconds, count) = quickest(|| run(solve, &["count", "--puzzle", "Permutation", "--input", &file("2x2x2")]));
    assert_eq!(sum(&count, "states"), 3_674_160.0);
    row("twisty: counting the 2x2x2, against twsearch", [Side::timed(seconds), twsearch(0.47)], "1x");
    let prove = |puzzle: &str, scrambles, moves: f64| {
        let (seconds, reports) = quickest(|| solve_all(solve, (puzzle, ""), scrambles, "Auto"));
        assert!(sum(&reports, "cost") == moves && reports.iter().all(|report| report["proof"] == "cheapest"));
        Side::timed(seconds)
    };
    row(
        "twisty: 1,000 scrambles of the 2x2x2, against twsearch",
        [prove(&file("2x2x2"), "2x2x2", 8730.0), twsearch(0.07)],
        "1x",
    );
    row(
        "twisty: 1,000 scrambles of the skewb, against twsearch",
        [prove(&file("skewb"), "skewb", 8346.0), twsearch(0.09)],
        "1x",
    );
    let [pieces, stickers] =
        [&file("3x3x3"), "configs/permutations/cube3.txt"].map(|puzzle| prove(puzzle, "3x3x3-short", 240.0));
    row("twisty: 20 scrambles of the 3x3x3 of 12 moves, against twsearch", [pieces.clone(), twsearch(13.0)], "1x");
    row("twisty: the same as stickers, against pieces", [stickers, pieces], "1x");

    for (name, puzzle, options, allowed, most_moves) in [
        ("the 3x3x3 by Kociemba's chain", "3x3x3", "phases: [\"U D R2 L2 F2 B2\"]", 1.0, "21 moves"),
        ("the 3x3x3 by a derived chain", "3x3x3", "", 2.0, "32 moves"),
        ("the 4x4x4", "4x4x4", "", 60.0, "any route"),
        ("the megaminx", "megaminx", "", 60.0, "any route"),
    ] {
        let (_, reports) = solve_all(solve, (&file(puzzle), options), puzzle, "Phases");
        let slowest = reports.iter().filter_map(|report| report["seconds"].as_f64()).fold(0.0, f64::max);
        let moves = format!("{:.1} moves", sum(&reports, "cost") / reports.len() as f64);
        let sides = [Side::timed(slowest).noting(moves), Side::timed(allowed).noting(most_moves)];
        row(&format!("twisty: `Phases` on {name}, against our aim"), sides, "1x");
    }
}
