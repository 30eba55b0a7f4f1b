//! Races `Auto` against the quickest engine that proves the same, on the shipped planning puzzles and examples.
//!
//! It runs the real programs, which Cargo builds first. The time is the reports' own, so it includes derived tables and not
//! the reading of the input. Each run begins with an empty cache. The aim is twice the best time and a second.

use std::path::Path;
use std::process::Command;

use crate::entrant::{Entrant, RUNS};
use crate::program::{build, values};
use crate::table::{Side, row};

const RIVALS: [&str; 11] = [
    "JumpAStar",
    "LandmarkAStar",
    "Contraction",
    "Bfs",
    "Dijkstra",
    "AStar",
    "IdaStar",
    "Bidirectional",
    "Derived(AStar)",
    "Derived(IdaStar)",
    "PatternIdaStar",
];

/// The seconds and the total cost.
type Outcome = (f64, f64);

/// `None` unless every instance was proved within the `seconds`. They are not given as `--time`, which would shrink derived tables.
fn run(program: &Path, arguments: &[&str], seconds: Option<f64>) -> Option<Outcome> {
    let cache = tempfile::tempdir().expect("a temporary folder");
    let mut command = Command::new("timeout");
    command.args(["--signal=KILL", &seconds.unwrap_or(0.0).to_string()]).arg(program).arg("--json").args(arguments);
    let output = command.env("XDG_CACHE_HOME", cache.path()).output().expect("the program");
    output.status.success().then_some(())?;
    let proved = values(&output).map(|report| {
        let report = Some(report).filter(|report| report["proof"] != "none" && report["status"] != "stopped")?;
        Some((report["seconds"].as_f64()?, report["cost"].as_f64().unwrap_or(0.0)))
    });
    proved.reduce(|sum, next| sum.zip(next).map(|(a, b)| (a.0 + b.0, a.1 + b.1)))?
}

/// `run` takes an engine, and the seconds after which it has lost.
fn race(name: &str, rivals: &[&str], run: impl Fn(&str, Option<f64>) -> Option<Outcome>) {
    let quickest = |engine| (0..RUNS).filter_map(|_| run(engine, None)).min_by(|a, b| a.0.total_cmp(&b.0));
    let (seconds, cost) = quickest("Auto").expect("a proof");
    // The fewest moves need not be the cheapest.
    let tried = rivals.iter().filter_map(|&rival| Some((rival, run(rival, Some(seconds + 1.0))?)));
    let best = tried.filter(|&(rival, (_, own))| rival != "Bfs" || own <= cost).min_by(|a, b| a.1.0.total_cmp(&b.1.0));
    let (rival, _) = best.expect("an engine within a second of `Auto`");
    let (theirs, their_cost) = quickest(rival).expect("the same proof again");
    assert!((cost - their_cost).abs() < 1e-3, "{name}: the costs are {cost} and {their_cost}");
    let sides = [Side::timed(seconds), Side::timed(theirs).noting(format!("`{rival}`"))];
    let target = theirs / (2.0 * theirs + 1.0);
    row(&format!("`Auto` against the best engine, {name}"), sides, &format!("{target:.2}x"));
}

pub fn race_all(maze: &Path, rooms: &Path, is_wanted: impl Fn(&str) -> bool) {
    let (maze, rooms) = (maze.to_str().expect("a plain path"), rooms.to_str().expect("a plain path"));
    let tiles = |heuristic| format!("Tiles(goal: BlankFirst, heuristic: {heuristic})");
    let [manhattan, conflicts] = ["Manhattan", "LinearConflict"].map(tiles);
    let korf = "benches/data/korf.txt";
    let is_wanted = |name| is_wanted(&format!("`Auto` against the best engine, {name}"));
    for (name, program, arguments) in [
        ("seals deep-1", "solve", &["--puzzle", "Seals", "--input", "benches/data/deep-1.txt"][..]),
        ("seals deep-2", "solve", &["--puzzle", "Seals", "--input", "benches/data/deep-2.txt"]),
        ("maze of 3000x3000", "solve", &["--puzzle", "Maze", "--input", maze]),
        ("grid of rooms", "solve", &["--puzzle", "Grid", "--input", rooms]),
        ("`tiles.ron`", "solve", &["--config", "configs/tiles.ron"]),
        ("tiles board 2, Manhattan", "solve", &["--puzzle", &manhattan, "--input", korf, "--instance", "2"]),
        ("three tiles boards, linear conflict", "solve", &["--puzzle", &conflicts, "--input", korf]),
        ("`topspin.ron`", "solve", &["--config", "configs/topspin.ron"]),
        ("`cube.ron`", "solve", &["--config", "configs/cube.ron"]),
        ("TopSpin of 15", "solve", &["--puzzle", "Permutation", "--input", "benches/data/topspin.txt"]),
        ("example `sokoban`", "sokoban", &["--puzzle", "Sokoban", "--input", "examples/sokoban.xsb"]),
        ("example `rush_hour`", "rush_hour", &["--puzzle", "RushHour", "--input", "examples/rush_hour.txt"]),
    ] {
        if is_wanted(name) {
            let program = &build(program);
            race(name, &RIVALS, |engine, seconds| run(program, &[arguments, &["--engine", engine]].concat(), seconds));
        }
    }
    // This has no command line, so its time is the process's.
    if is_wanted("example `hanoi`") {
        race("example `hanoi`", &["Bfs", "Bidirectional", "Derived AStar"], |engine, _| {
            let measured = Entrant("pegs", Default::default(), 12, engine).measure();
            Some((measured.wall, measured.cost))
        });
    }
}
