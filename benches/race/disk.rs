//! Races the searches on disk, through the real command, which Cargo builds first with the feature `cluster`.

use std::path::{Path, PathBuf};
use std::process::Command;

use serde_json::Value;

use crate::{Entrant, RUNS, measure};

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

fn build() -> PathBuf {
    let arguments = "build --release --bin solve --features cluster --message-format json";
    let output = Command::new(env!("CARGO")).args(arguments.split(' ')).output().expect("Cargo");
    let messages = serde_json::Deserializer::from_slice(&output.stdout).into_iter::<Value>().flatten();
    messages.filter_map(|message| message["executable"].as_str().map(PathBuf::from)).last().expect("the command")
}

/// The CPU time of all the children that have ended. Only Linux has this file.
fn children_s_seconds() -> f64 {
    let status = std::fs::read_to_string("/proc/self/stat").unwrap_or_default();
    let ticks = |(_, fields): (&str, &str)| fields.split(' ').skip(14).take(2).flat_map(str::parse::<f64>).sum::<f64>();
    status.rsplit_once(')').map_or(f64::NAN, ticks) / 100.0
}

fn run(solve: &Path, arguments: &[&str]) -> Run {
    let (cpu, began) = (children_s_seconds(), std::time::Instant::now());
    let output = Command::new(solve).args(arguments).arg("--json").output().expect("the command");
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    let report = serde_json::from_slice(&output.stdout).expect("a report");
    Run { cpu: children_s_seconds() - cpu, wall: began.elapsed().as_secs_f64(), report }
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

fn row(name: &str, [ours, other]: [(f64, f64); 2], note: &str, target: &str) {
    let side = |(seconds, bytes): (f64, f64)| format!("{seconds:.1} s, {:.0} MB", bytes / 1e6);
    let (speed, memory) = (other.0 / ours.0, ours.1 / other.1);
    println!("| {name} | {} | {} | {speed:.2}x | {memory:.2} | {note} | {target} |", side(ours), side(other));
}

pub fn race_all(folder: &Path, is_wanted: impl Fn(&str) -> bool) {
    let names = ["pancakes", "3x4 tiles", "DiskAStar", "15-puzzle"];
    let [pancakes, tiles, a_star, fifteen] = names.map(|name| is_wanted(&format!("disk, {name}")));
    // It takes 20 GB of disk.
    let fifteen = fifteen && std::env::var_os("DEPTH_32").is_some();
    if !(pancakes || tiles || a_star || fifteen) {
        return;
    }
    let (solve, input) = (build(), folder.join("disk.txt"));
    let count = |puzzle, text: String| {
        std::fs::write(&input, text).expect("the input");
        ["count", "--puzzle", puzzle, "--input", input.to_str().expect("a plain path")]
    };
    let words =
        |numbers: &mut dyn Iterator<Item = usize>| numbers.map(|number| format!("{number} ")).collect::<String>();
    let board =
        |rows: usize| (0..rows).map(|row| words(&mut (1..=4).map(|col| (4 * row + col) % (4 * rows))) + "\n").collect();
    let (cpu, wall) =
        (|run: &Run| (run.cpu, run.number("peak_bytes")), |run: &Run| (run.wall, run.number("peak_bytes")));
    let on_disk = |run: &Run| format!("{:.0} MB", run.number("disk_bytes") / 1e6);
    let each_state = |run: &Run| format!("{}, {:.2} bytes a state", on_disk(run), run.bytes_for_each_state_held());

    println!(
        "\n| race | ours | other | speed | memory | on disk | target |\n| --- | --- | --- | --- | --- | --- | --- |"
    );
    if pancakes {
        let flip = |top: usize| format!("move F{top}: {}\n", words(&mut (0..top).rev().chain(top..11)));
        let count =
            count("Permutation", format!("goal: {}\n{}", words(&mut (1..=11)), (2..=11).map(flip).collect::<String>()));
        let sides = [&[][..], &["--engine", "DiskBfs(threads: 2)"], &["--processes", "2"]];
        let [one, threads, processes] = quickest(&solve, &count, sides, ("states", 39_916_800.0));
        let peer = Entrant("permutation", input.clone(), 0, "peer bfs_reach");
        let peer = (0..RUNS).map(|_| measure(&peer)).min_by(|a, b| a.cpu.total_cmp(&b.cpu)).expect("a run");
        assert_eq!(peer.cost, one.number("states"));
        row("11 pancakes, against `bfs_reach`", [cpu(&one), (peer.cpu, peer.peak_bytes)], "", "3x, 0.25");
        row("11 pancakes on two threads, against one", [wall(&threads), wall(&one)], "", "1.5x");
        row("11 pancakes on two processes, against one", [wall(&processes), wall(&one)], "", "1.5x");
    }
    if tiles {
        let sides = [&["--memory", "256MiB"][..], &[]];
        let [limited, free] = quickest(&solve, &count("Tiles", board(3)), sides, ("states", 239_500_800.0));
        row(
            "3x4 tiles in 256 MiB, against no limit",
            [cpu(&limited), cpu(&free)],
            &each_state(&limited),
            "0.5x, 4 bytes",
        );
    }
    if a_star {
        let puzzle = "Tiles(goal: BlankFirst, heuristic: Manhattan)";
        let board = ["--puzzle", puzzle, "--input", "benches/data/korf.txt", "--instance", "2", "--engine"];
        let [disk, memory] =
            quickest(&solve, &board, [&["DiskAStar", "--memory", "64MiB"], &["AStar"]], ("cost", 55.0));
        row("`DiskAStar` in 64 MiB against `AStar`, board 2", [cpu(&disk), cpu(&memory)], &on_disk(&disk), "0.125x");
    }
    if fifteen {
        let options = ["--depth", "32", "--memory", "4GiB", "--engine", "DiskBfs(threads: 0)"];
        let deep = run(&solve, &[&count("Tiles", board(4))[..], &options].concat());
        assert_eq!(deep.report["layers"][32], 1_742_855_397u64);
        let (states, peak) = (deep.number("states"), deep.number("peak_bytes") / 1e6);
        let took = format!("{:.0} s, {:.0} s of CPU, {peak:.0} MB", deep.wall, deep.cpu);
        println!("| 15-puzzle to depth 32, {states} states | {took} | | | | {} | |", each_state(&deep));
    }
}
