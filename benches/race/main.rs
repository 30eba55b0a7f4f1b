//! Races the engines against `pathfinding` on the same puzzle code, each run in a process of its own.
//!
//! `cargo bench -- WORD` runs the races whose name has the word. `docs/performance.md` gives the method and the results.

mod auto;
mod derived;
mod disk;
mod generate;
#[path = "../../examples/hanoi.rs"]
#[expect(dead_code, reason = "only the puzzle races")]
mod hanoi;
mod library;
#[path = "../../examples/own_engine.rs"]
#[expect(dead_code, reason = "only the engine races")]
mod own_engine;
mod plain;
mod runner;
#[path = "../../examples/water_jugs.rs"]
#[expect(dead_code, reason = "only the puzzle races")]
mod water_jugs;

use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Instant;

/// Each side runs this often, in turns, and its quickest run counts.
const RUNS: usize = 3;

/// A puzzle, an input, which instance (0 for all) or what size, and an engine's or the peer's name for `runner`.
struct Entrant<'a>(&'a str, PathBuf, usize, &'a str);

struct Measure {
    cpu: f64,
    wall: f64,
    peak_bytes: f64,
    cost: f64,
}

fn measure(Entrant(puzzle, input, instance, engine): &Entrant) -> Measure {
    let cache = tempfile::tempdir().expect("a temporary folder");
    let mut command = Command::new(std::env::current_exe().expect("this program's path"));
    command.args(["--run", puzzle, engine, &instance.to_string()]).arg(input).env("XDG_CACHE_HOME", cache.path());
    let started = Instant::now();
    let output = command.output().expect("a child process");
    let wall = started.elapsed().as_secs_f64();
    let numbers: Vec<f64> = String::from_utf8_lossy(&output.stdout).split_whitespace().flat_map(str::parse).collect();
    let [cpu, peak_bytes, cost] = numbers[..] else { panic!("{}", String::from_utf8_lossy(&output.stderr)) };
    Measure { cpu, wall, peak_bytes, cost }
}

/// Prints how many times faster `ours` is than `other`.
fn race(name: &str, ours: &Entrant, other: &Entrant, target: &str) {
    let is_about_threads = ours.3.ends_with('2');
    let time = |measure: &Measure| if is_about_threads { measure.wall } else { measure.cpu };
    let (mut our_runs, mut other_runs): (Vec<_>, Vec<_>) = (0..RUNS).map(|_| (measure(ours), measure(other))).unzip();
    [&mut our_runs, &mut other_runs].into_iter().for_each(|runs| runs.sort_by(|a, b| time(a).total_cmp(&time(b))));
    let (a, b) = (&our_runs[0], &other_runs[0]);
    assert!(ours.2 != other.2 || (a.cost - b.cost).abs() < 1e-3, "{name}: the costs are {} and {}", a.cost, b.cost);
    let side = |measure: &Measure| format!("{:.2} s, {:.0} MB", time(measure), measure.peak_bytes / 1e6);
    let (speed, memory) = (time(b) / time(a), a.peak_bytes / b.peak_bytes);
    println!("| {name} | {} | {} | {speed:.2}x | {memory:.2} | {target} |", side(a), side(b));
}

fn main() {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    if let [flag, puzzle, engine, instance, input] = &arguments[..]
        && flag == "--run"
    {
        return runner::run(puzzle, engine, instance.parse().expect("an instance"), Path::new(input));
    }
    // `cargo test --all-targets` starts this too, without `--bench`.
    if !arguments.iter().any(|argument| argument == "--bench") {
        return;
    }
    let words: Vec<_> = arguments.iter().filter(|argument| !argument.starts_with('-')).collect();
    let is_wanted = |name: &str| words.is_empty() || words.iter().any(|word| name.contains(&word[..]));

    let data = Path::new(env!("CARGO_MANIFEST_DIR")).join("benches/data");
    let generated = tempfile::tempdir().expect("a temporary folder");
    let maze = generate::maze(generated.path(), 3000);
    let rooms = std::env::var_os("GRID_SCENARIO").map_or_else(|| generate::rooms(generated.path()), PathBuf::from);
    let (deep_1, deep_2, korf) = (data.join("deep-1.txt"), data.join("deep-2.txt"), data.join("korf.txt"));

    let (none, topspin) = (PathBuf::new(), data.join("topspin.txt"));

    println!("| race | ours | other | speed | memory | target |\n| --- | --- | --- | --- | --- | --- |");
    // `quick` runs the peer's own program, once for each race that the peer is in.
    let mut quick_races = Vec::new();
    for (name, puzzle, input, instance, ours, other, target) in [
        ("Bfs, seals deep-1", "seals", &deep_1, 1, "Bfs", "peer bfs", "3x, 0.67"),
        ("Bfs, seals deep-2", "seals", &deep_2, 1, "Bfs", "peer bfs", "3x, 0.67"),
        ("Bfs, maze of 3000x3000", "maze", &maze, 1, "Bfs", "peer bfs", "5x, 0.5"),
        ("AStar, maze of 3000x3000", "maze", &maze, 1, "AStar", "peer astar", "5x, 0.5"),
        ("AStar, tiles board 2", "manhattan", &korf, 2, "AStar", "peer astar", "4x, 0.5"),
        ("IdaStar, tiles board 2", "manhattan", &korf, 2, "IdaStar", "peer idastar", "5x"),
        ("AStar, grid of rooms", "grid", &rooms, 0, "AStar", "peer astar", "3x"),
        ("Bfs, plain Hanoi", "hanoi", &none, 10, "Bfs", "peer bfs", ""),
        ("Bfs, Hanoi with BySerde", "hanoi", &none, 10, "packed", "peer bfs", "2.7x, 0.17"),
        ("Bfs, Hanoi with BySerde and lend", "hanoi", &none, 10, "packed and lent", "peer bfs", "3.8x, 0.17"),
        ("Bidirectional, plain Hanoi", "hanoi", &none, 11, "Bidirectional", "peer bfs_bidirectional", "1.5x"),
        ("AStar, plain pancakes", "pancakes", &none, 26, "AStar", "peer astar", ""),
        ("Bfs, many Rush Hour boards", "rush many", &none, 0, "Bfs", "peer bfs", "1.3x"),
        ("Bfs, a Rush Hour cluster", "rush cluster", &none, 0, "Bfs", "peer bfs", "1.7x"),
        ("Bfs, a Rush Hour cluster with ByBytes", "rush cluster", &none, 0, "packed", "peer bfs", "2.5x, 0.4"),
        ("distances_to_goals, the hardest Rush Hour start", "rush hardest", &none, 0, "distances", "peer", ""),
        ("Bfs, word ladders", "words", &none, 0, "Bfs", "peer bfs", "1.2x"),
        ("AStar, word ladders", "words", &none, 0, "AStar", "peer astar", "1.2x"),
        ("Bfs, tiny searches", "tiny", &none, 0, "Bfs", "peer bfs", "1.5x"),
        ("AStar, tiny searches", "tiny", &none, 0, "AStar", "peer astar", "1.5x"),
        ("AStar, tiny searches of one step", "tiny", &none, 1, "AStar", "peer astar", "0.8x"),
        ("AStar, short hops on a large map", "hops", &none, 1024, "AStar", "peer astar", "1.5x"),
        ("AStar, short hops with Dense", "hops", &none, 1024, "dense", "peer astar", "1.5x"),
        ("Fringe from the manual against AStar, tiles board 2", "manhattan", &korf, 2, "Fringe", "AStar", "1x"),
        ("Fringe from the manual against AStar, maze", "maze", &maze, 1, "Fringe", "AStar", "1x"),
        ("Fringe from the manual against AStar, grid of rooms", "grid", &rooms, 0, "Fringe", "AStar", ""),
        ("Derived against AStar, near the goal, Hanoi", "bare pegs", &none, 12, "Derived AStar", "AStar", ""),
        (
            "Derived against Bidirectional, near the goal, Hanoi",
            "bare pegs",
            &none,
            12,
            "Derived AStar",
            "Bidirectional",
            "",
        ),
        (
            "Derived against IdaStar, near the goal, tiles board 2",
            "manhattan",
            &korf,
            2,
            "Derived IdaStar",
            "IdaStar",
            "",
        ),
        ("Derived against AStar, additive, Hanoi", "pegs", &none, 12, "Derived AStar", "AStar", ""),
        ("Derived against Bidirectional, additive, Hanoi", "pegs", &none, 14, "Derived AStar", "Bidirectional", ""),
        (
            "Derived against Bidirectional, labels, TopSpin",
            "permutation",
            &topspin,
            0,
            "Derived IdaStar",
            "Bidirectional",
            "",
        ),
        ("Bfs on two threads, deep-1", "seals", &deep_1, 1, "Bfs 2", "Bfs", "1.8x"),
        ("Bfs on two threads, deep-2", "seals", &deep_2, 1, "Bfs 2", "Bfs", "1.8x"),
        ("AStar on two threads, board 2", "manhattan", &korf, 2, "AStar 2", "AStar", "1.3x"),
        ("IdaStar on two threads, board 1", "manhattan", &korf, 1, "IdaStar 2", "IdaStar", "1.6x"),
    ] {
        if is_wanted(name) {
            race(
                name,
                &Entrant(puzzle, input.clone(), instance, ours),
                &Entrant(puzzle, input.clone(), instance, other),
                target,
            );
        }
        if let Some(function) = other.strip_prefix("peer ").filter(|_| ours.starts_with(char::is_uppercase)) {
            let (_, work) = name.split_once(", ").expect("an engine and its work");
            quick_races.push((function, work.to_owned(), puzzle, input, instance));
        }
    }
    let functions = "bfs_reach bfs_bidirectional dijkstra dijkstra_all dijkstra_reach astar astar_bag idastar yen";
    for function in functions.split(' ') {
        let sides: &[usize] = match function {
            "idastar" => &[8],
            "yen" => &[8, 100],
            _ => &[8, 2000],
        };
        for &side in sides {
            quick_races.push((function, format!("terrain of {side}x{side}"), "terrain", &none, side));
        }
    }
    for (function, work, puzzle, input, instance) in quick_races {
        let (name, [ours, peer]) =
            (format!("quick::{function}, {work}"), ["quick", "peer"].map(|side| format!("{side} {function}")));
        if is_wanted(&name) {
            race(
                &name,
                &Entrant(puzzle, input.clone(), instance, &ours),
                &Entrant(puzzle, input.clone(), instance, &peer),
                "",
            );
        }
    }
    if is_wanted("patterns") {
        let all = std::env::var_os("KORF_100").map(PathBuf::from);
        let (name, target) = match all {
            Some(_) => ("IdaStar with new patterns on 100 boards, against board 2 alone", "0.05x"),
            None => ("IdaStar with new patterns on 3 boards (KORF_100 names a file of all), against board 2 alone", ""),
        };
        let boards = all.unwrap_or(korf.clone());
        let ours = Entrant("patterns", boards.clone(), 0, "IdaStar");
        race(name, &ours, &Entrant("manhattan", korf, 2, "peer idastar"), target);
        let derived = Entrant("fifteen", boards, 0, "Derived IdaStar");
        race("An Abstraction against the tiles' own patterns, on the same boards", &derived, &ours, "0.77x");
    }
    auto::race_all(&maze, &rooms, is_wanted);
    disk::race_all(generated.path(), is_wanted);
    if is_wanted("crowded") {
        println!("\n| crowded floe | default engine | BestFirstWidth | Novelty |\n| --- | --- | --- | --- |");
        let mut floes: Vec<_> =
            std::fs::read_dir(data.join("crowded")).expect("the floes").flatten().map(|file| file.path()).collect();
        floes.sort();
        for floe in floes {
            let runs = ["Portfolio", "BestFirstWidth", "Novelty"]
                .map(|engine| measure(&Entrant("seals", floe.clone(), 1, engine)));
            let [default, width, novelty] = runs.map(|run| format!("{:.2} s, {} moves", run.cpu, run.cost));
            println!("| {} | {default} | {width} | {novelty} |", floe.file_stem().unwrap_or_default().display());
        }
    }
}
