//! Races the searches on disk, through the real command, which Cargo builds first with the feature `cluster`.

use std::path::Path;
use std::process::Command;

use serde_json::Value;

use crate::entrant::{Entrant, RUNS};
use crate::program::{build, timed};
use crate::table::{Side, row};

struct Run {
    cpu: f64,
    wall: f64,
    report: Value,
}

impl Run {
    fn number(&self, field: &str) -> f64 {
        self.report[field].as_f64().unwrap_or(f64::NAN)
    }

    /// A reversible count holds three layers at once.
    fn bytes_for_each_state_held(&self) -> f64 {
        let layers: Vec<_> = self.report["layers"].as_array().into_iter().flatten().flat_map(Value::as_f64).collect();
        self.number("disk_bytes") / layers.windows(3).map(|three| three.iter().sum()).fold(0.0, f64::max)
    }
}

fn run(solve: &Path, arguments: &[&str]) -> Run {
    let (cpu, wall, output) = timed(Command::new(solve).args(arguments).arg("--json"));
    Run { cpu, wall, report: serde_json::from_slice(&output.stdout).expect("a report") }
}

/// The quickest run of each, in turns. All must find the same `field`.
fn quickest<const N: usize>(
    solve: &Path,
    common: &[&str],
    sides: [&[&str]; N],
    (field, value): (&str, f64),
) -> [Run; N] {
    let round = || sides.map(|side| run(solve, &[common, side].concat()));
    let mut best = round();
    for _ in 1..RUNS {
        best.iter_mut().zip(round()).filter(|(best, next)| next.wall < best.wall).for_each(|(best, next)| *best = next);
    }
    assert!(best.iter().all(|run| run.number(field) == value), "the {field} is not {value}");
    best
}

pub fn race_all(folder: &Path, is_wanted: impl Fn(&str) -> bool) {
    let [pancakes, tiles, a_star] =
        ["pancakes", "3x4 tiles", "DiskAStar"].map(|name| is_wanted(&format!("disk, {name}")));
    if !(pancakes || tiles || a_star) {
        return;
    }
    let (solve, input) = (build("solve"), folder.join("disk.txt"));
    let count = |puzzle, text: String| {
        std::fs::write(&input, text).expect("the input");
        ["count", "--puzzle", puzzle, "--input", input.to_str().expect("a plain path")]
    };
    let words =
        |numbers: &mut dyn Iterator<Item = usize>| numbers.map(|number| format!("{number} ")).collect::<String>();
    let side = |seconds, run: &Run| Side { bytes: Some(run.number("peak_bytes")), ..Side::timed(seconds) };
    let (cpu, wall) = (|run: &Run| side(run.cpu, run), |run: &Run| side(run.wall, run));
    let on_disk = |run: &Run| format!("{:.0} MB on disk", run.number("disk_bytes") / 1e6);

    if pancakes {
        let flip = |top: usize| format!("move F{top}: {}\n", words(&mut (0..top).rev().chain(top..11)));
        let count =
            count("Permutation", format!("goal: {}\n{}", words(&mut (1..=11)), (2..=11).map(flip).collect::<String>()));
        let sides = [&["--engine", "DiskBfs"][..], &["--engine", "DiskBfs(threads: 2)"], &["--processes", "2"], &[]];
        let [one, threads, processes, dense] = quickest(&solve, &count, sides, ("states", 39_916_800.0));
        // Once, since it takes minutes.
        let peer = Entrant("permutation", input.clone(), 0, "peer bfs_reach").measure();
        assert_eq!(peer.cost, one.number("states"));
        let peer = Side { bytes: Some(peer.peak_bytes), ..Side::timed(peer.cpu) };
        row("`count` in two bits a state, 11 pancakes", [cpu(&dense), peer.clone()], "");
        row("`count` by `DiskBfs`, 11 pancakes", [cpu(&one), peer], "3x");
        row("`count` on two threads against one, 11 pancakes", [wall(&threads), wall(&one)], "1.5x");
        row("`count` on two processes against one, 11 pancakes", [wall(&processes), wall(&one)], "1.5x");
    }
    if tiles {
        let sides = [&["--memory", "256MiB"][..], &[]];
        let [limited, free] = quickest(
            &solve,
            &count("Tiles", "1 2 3 4\n5 6 7 8\n9 10 11 0".to_owned()),
            sides,
            ("states", 239_500_800.0),
        );
        let note = format!("{} at {:.2} bytes a state held", on_disk(&limited), limited.bytes_for_each_state_held());
        row("`count` in 256 MiB against no limit, 3x4 tiles", [cpu(&limited).noting(note), cpu(&free)], "0.5x");
    }
    if a_star {
        let puzzle = "Tiles(goal: BlankFirst, heuristic: Manhattan)";
        let board = ["--puzzle", puzzle, "--input", "benches/data/korf.txt", "--instance", "2", "--engine"];
        let [disk, memory] =
            quickest(&solve, &board, [&["DiskAStar", "--memory", "64MiB"], &["AStar"]], ("cost", 55.0));
        let sides = [cpu(&disk).noting(on_disk(&disk)), cpu(&memory)];
        row("`DiskAStar` in 64 MiB against `AStar`, tiles board 2", sides, "0.125x");
    }
}
