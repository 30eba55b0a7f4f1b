//! Times one side of a race, in a process of its own.

use std::path::PathBuf;
use std::process::Command;
use std::time::Instant;

use crate::table::{Side, row};

/// Each side runs this often, in turns, and its quickest run counts.
pub const RUNS: usize = 3;
/// A race in wall time is noisier.
pub const WALL_RUNS: usize = 7;
/// The CPU seconds of the yardstick on the machine where the peers that we cannot run were timed.
const YARDSTICK: f64 = 3.0;

/// A puzzle, an input, which instance (0 for all) or what size, and an engine's or the peer's name for `runner`.
pub struct Entrant<'a>(pub &'a str, pub PathBuf, pub usize, pub &'a str);

pub struct Measure {
    pub cpu: f64,
    pub wall: f64,
    pub peak_bytes: f64,
    pub cost: f64,
}

impl Entrant<'_> {
    pub fn measure(&self) -> Measure {
        let (Self(puzzle, input, instance, engine), cache) = (self, tempfile::tempdir().expect("a temporary folder"));
        let mut command = Command::new(std::env::current_exe().expect("this program's path"));
        command.args(["--run", puzzle, engine, &instance.to_string()]).arg(input).env("XDG_CACHE_HOME", cache.path());
        let started = Instant::now();
        let output = command.output().expect("a child process");
        let wall = started.elapsed().as_secs_f64();
        let numbers: Vec<f64> =
            String::from_utf8_lossy(&output.stdout).split_whitespace().flat_map(str::parse).collect();
        let [cpu, peak_bytes, cost] = numbers[..] else { panic!("{}", String::from_utf8_lossy(&output.stderr)) };
        Measure { cpu, wall, peak_bytes, cost }
    }
}

/// Scales a time from that machine to this one. The yardstick is `pathfinding`'s breadth-first search of Hanoi.
pub fn recorded_times() -> impl Fn(f64) -> Side {
    let yardstick =
        (0..RUNS).map(|_| Entrant("hanoi", Default::default(), 10, "peer bfs").measure().cpu).fold(f64::MAX, f64::min);
    move |seconds| Side::timed(seconds * yardstick / YARDSTICK).noting(format!("{seconds} s scaled"))
}

/// Runs both sides, and prints their row. It is in wall time if the first is `Auto`, counts routes in memory or has two threads.
pub fn race(name: &str, sides: [&Entrant; 2], target: &str) {
    let [first, second] = sides;
    let is_wall = first.3.ends_with('2') || first.3.starts_with("Auto") || first.3 == "count_routes";
    let time = |measure: &Measure| if is_wall { measure.wall } else { measure.cpu };
    let runs = Vec::from_iter((0..if is_wall { WALL_RUNS } else { RUNS }).map(|_| sides.map(Entrant::measure)));
    let [a, b] = [0, 1]
        .map(|side| runs.iter().map(|pair| &pair[side]).min_by(|a, b| time(a).total_cmp(&time(b))).expect("a run"));
    assert!(first.2 != second.2 || (a.cost - b.cost).abs() < 1e-3, "{name}: the costs are {} and {}", a.cost, b.cost);
    row(name, [a, b].map(|best| Side { bytes: Some(best.peak_bytes), ..Side::timed(time(best)) }), target);
}
