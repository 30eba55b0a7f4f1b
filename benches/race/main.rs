//! Races the engines against `pathfinding` on the same puzzle code, and against each other.
//!
//! `cargo bench --bench race -- WORD` runs the races whose name has the word. `docs/performance.md` gives the method and the results.

mod auto;
mod building;
mod defaults;
mod derived;
mod disk;
mod entrant;
mod games;
mod generate;
#[path = "../../examples/geodes.rs"]
#[expect(dead_code, reason = "only the puzzle races")]
mod geodes;
#[path = "../../examples/hanoi.rs"]
#[expect(dead_code, reason = "only the puzzle races")]
mod hanoi;
mod library;
mod networks;
#[path = "../../examples/own_engine.rs"]
#[expect(dead_code, reason = "only the engine races")]
mod own_engine;
#[path = "../../examples/peg_solitaire.rs"]
#[expect(dead_code, reason = "only the puzzle races")]
mod peg_solitaire;
mod plain;
mod program;
mod queries;
mod runner;
mod table;
mod twisty;

use std::path::{Path, PathBuf};

use entrant::Entrant;

/// Runs a race if it is wanted: its name, the puzzle with its input and instance, the two entrants, and the target.
type Race<'a> = &'a dyn Fn(&str, (&str, &Path, usize), [&str; 2], &str);

struct Inputs {
    maze: PathBuf,
    rooms: PathBuf,
    deep_1: PathBuf,
    deep_2: PathBuf,
    korf: PathBuf,
    topspin: PathBuf,
    none: PathBuf,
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
    let race: Race<'_> = &|name, (puzzle, input, instance), engines, target| {
        if is_wanted(name) {
            let sides = engines.map(|engine| Entrant(puzzle, input.to_owned(), instance, engine));
            entrant::race(name, sides.each_ref(), target);
        }
    };

    let (data, generated) = (Path::new(env!("CARGO_MANIFEST_DIR")).join("benches/data"), tempfile::tempdir());
    let generated = generated.as_ref().expect("a temporary folder").path();
    let inputs = Inputs {
        maze: generate::maze(generated, 3000),
        rooms: std::env::var_os("GRID_SCENARIO").map_or_else(|| generate::rooms(generated), PathBuf::from),
        deep_1: data.join("deep-1.txt"),
        deep_2: data.join("deep-2.txt"),
        korf: data.join("korf.txt"),
        topspin: data.join("topspin.txt"),
        none: PathBuf::new(),
    };
    everyday(&inputs, race);
    other_problems(&inputs, race);
    against_the_peer(&inputs, race);
    between_engines(&inputs, race);
    auto::race_all(&inputs.maze, &inputs.rooms, is_wanted);
    defaults::race_all(is_wanted);
    disk::race_all(generated, is_wanted);
    twisty::race_all(is_wanted);
    games::race_all(is_wanted);
    queries::race_all((&inputs.rooms, &generate::rooms(generated).with_extension("map")), is_wanted);
    if is_wanted("rebuilding") {
        building::race_rebuilds(generated);
    }
    if let Some(baseline) = std::env::var("BASELINE").ok().filter(|_| is_wanted("a clean release build")) {
        building::race_baseline(generated, &baseline);
    }
}

fn everyday(Inputs { none, .. }: &Inputs, race: Race<'_>) {
    for (name, puzzle, size, targets) in [
        ("Klotski", "klotski", 10, ["0.95x", "1.4x"]),
        ("ball sort, blind", "blind ball sort", 4, ["0.95x", "1.4x"]),
        ("ball sort", "ball sort", 40, ["0.95x", "1.2x"]),
        ("a tour of 17 cities", "salesman", 17, ["0.95x", "1.2x"]),
    ] {
        race(&format!("Auto on one thread, {name}"), (puzzle, none, size), ["Auto 1", "peer"], targets[0]);
        race(&format!("Auto on every core, {name}"), (puzzle, none, size), ["Auto", "peer"], targets[1]);
    }
    for side in [30, 300] {
        race(&format!("Auto on every core, hills of {side}x{side}"), ("hills", none, side), ["Auto", "peer"], "");
    }
}

/// Any solution, the best score, and the number of routes. `own` is the search that people write by hand.
fn other_problems(Inputs { none, .. }: &Inputs, race: Race<'_>) {
    for (name, puzzle, size, sides, target) in [
        ("Any route by Auto, peg solitaire", "solitaire", 0, ["Auto", "peer dfs"], "0.5x"),
        ("Any route by Dfs, peg solitaire", "solitaire", 0, ["Dfs", "peer dfs"], "0.5x"),
        ("quick::dfs, peg solitaire", "solitaire", 0, ["quick dfs", "peer dfs"], ""),
        ("Best score by Auto, geodes with a tight bound", "geodes tight", 32, ["Auto", "own"], "0.5x"),
        ("Best score by AStar, geodes with a tight bound", "geodes tight", 32, ["AStar", "own"], ""),
        (
            "Best score by BranchAndBound, geodes with a tight bound",
            "geodes tight",
            32,
            ["BranchAndBound", "own"],
            "0.5x",
        ),
        ("Best score by Auto, geodes with a loose bound", "geodes loose", 32, ["Auto", "own"], "0.5x"),
        (
            "Best score by BranchAndBound, geodes with a loose bound",
            "geodes loose",
            32,
            ["BranchAndBound", "own"],
            "0.5x",
        ),
        ("Best score by Auto, geodes with dominance and no bound", "geodes dominance", 29, ["Auto", "own"], "1x"),
        (
            "Best score by BranchAndBound, geodes with dominance and no bound",
            "geodes dominance",
            27,
            ["BranchAndBound", "own"],
            "",
        ),
        (
            "Best score on two threads against one, geodes with a loose bound",
            "geodes loose",
            46,
            ["BranchAndBound 2", "BranchAndBound"],
            "",
        ),
        ("Count of routes, peg solitaire", "solitaire count", 0, ["count_routes", "own"], "0.67x"),
        ("Count of routes on disk in 64 MiB, peg solitaire", "solitaire count", 0, ["on disk", "own"], ""),
    ] {
        race(name, (puzzle, none, size), sides, target);
    }
}

fn against_the_peer(Inputs { maze, rooms, deep_1, deep_2, korf, none, .. }: &Inputs, race: Race<'_>) {
    let races = [
        ("Bfs, seals deep-1", "seals", deep_1, 1, "Bfs", "peer bfs", "3x"),
        ("Bfs, seals deep-2", "seals", deep_2, 1, "Bfs", "peer bfs", "3x"),
        ("Bfs, maze of 3000x3000", "maze", maze, 1, "Bfs", "peer bfs", "5x"),
        ("AStar, maze of 3000x3000", "maze", maze, 1, "AStar", "peer astar", "5x"),
        ("AStar, tiles board 2", "manhattan", korf, 2, "AStar", "peer astar", "4x"),
        ("IdaStar, tiles board 2", "manhattan", korf, 2, "IdaStar", "peer idastar", "5x"),
        ("AStar, grid of rooms", "grid", rooms, 0, "AStar", "peer astar", "3x"),
        ("Bfs, plain Hanoi", "hanoi", none, 10, "Bfs", "peer bfs", ""),
        ("Bfs, Hanoi with BySerde", "hanoi", none, 10, "packed", "peer bfs", "2.7x"),
        ("Bfs, Hanoi with BySerde and lend", "hanoi", none, 10, "packed and lent", "peer bfs", "3.8x"),
        ("Bidirectional, plain Hanoi", "hanoi", none, 11, "Bidirectional", "peer bfs_bidirectional", "1.5x"),
        ("AStar, plain pancakes", "pancakes", none, 26, "AStar", "peer astar", ""),
        ("Bfs, many Rush Hour boards", "rush many", none, 0, "Bfs", "peer bfs", "1.3x"),
        ("Bfs, a Rush Hour cluster", "rush cluster", none, 0, "Bfs", "peer bfs", "1.7x"),
        ("Bfs, a Rush Hour cluster with ByBytes", "rush cluster", none, 0, "packed", "peer bfs", "2.5x"),
        ("distances_to_goals, the hardest Rush Hour start", "rush hardest", none, 0, "distances", "peer", ""),
        ("Bfs, word ladders", "words", none, 0, "Bfs", "peer bfs", "1.2x"),
        ("AStar, word ladders", "words", none, 0, "AStar", "peer astar", "1.2x"),
        ("Bfs, tiny searches", "tiny", none, 0, "Bfs", "peer bfs", "1.5x"),
        ("AStar, tiny searches", "tiny", none, 0, "AStar", "peer astar", "1.5x"),
        ("AStar, tiny searches of one step", "tiny", none, 1, "AStar", "peer astar", "0.8x"),
        ("AStar, short hops on a large map", "hops", none, 1024, "AStar", "peer astar", "1.5x"),
        ("AStar, short hops with Dense", "hops", none, 1024, "dense", "peer astar", "1.5x"),
    ];
    for (name, puzzle, input, instance, ours, peer, target) in races {
        race(name, (puzzle, input, instance), [ours, peer], target);
    }

    // `quick` runs the peer's own program.
    let quick = |function: &str, work: &str, puzzle| {
        let entrants = ["quick", "peer"].map(|side| format!("{side} {function}"));
        race(&format!("quick::{function}, {work}"), puzzle, entrants.each_ref().map(String::as_str), "");
    };
    for (name, puzzle, input, instance, ours, peer, _) in races {
        if let Some(function) = peer.strip_prefix("peer ").filter(|_| ours.starts_with(char::is_uppercase)) {
            quick(function, name.split_once(", ").expect("an engine and its work").1, (puzzle, input, instance));
        }
    }
    let functions = "bfs_reach bfs_bidirectional dfs_reach count_paths dijkstra dijkstra_all dijkstra_reach dijkstra_bidirectional \
        astar astar_bag fringe idastar iddfs yen";
    for function in functions.split(' ') {
        let sides: &[usize] = match function {
            "idastar" | "count_paths" => &[8],
            "iddfs" => &[5],
            "fringe" => &[8, 100],
            "yen" => &[8, 100],
            _ => &[8, 2000],
        };
        sides.iter().for_each(|&side| quick(function, &format!("terrain of {side}x{side}"), ("terrain", none, side)));
    }
}

fn between_engines(Inputs { maze, rooms, deep_1, korf, topspin, none, .. }: &Inputs, race: Race<'_>) {
    for (name, puzzle, input, instance, sides, target) in [
        ("Bfs on two threads against one, seals deep-1", "seals", deep_1, 1, ["Bfs 2", "Bfs"], "1.8x"),
        ("AStar on two threads against one, tiles board 2", "manhattan", korf, 2, ["AStar 2", "AStar"], "1.3x"),
        ("IdaStar on two threads against one, tiles board 1", "manhattan", korf, 1, ["IdaStar 2", "IdaStar"], "1.6x"),
        ("Fringe against AStar, tiles board 2", "manhattan", korf, 2, ["Fringe", "AStar"], "1x"),
        ("Fringe against AStar, maze of 3000x3000", "maze", maze, 1, ["Fringe", "AStar"], "1x"),
        ("Fringe against AStar, grid of rooms", "grid", rooms, 0, ["Fringe", "AStar"], ""),
        ("Derived near the goal against AStar, Hanoi", "bare pegs", none, 12, ["Derived AStar", "AStar"], ""),
        ("Derived patterns against AStar, Hanoi", "pegs", none, 12, ["Derived AStar", "AStar"], ""),
        ("Derived patterns against Bidirectional, Hanoi", "pegs", none, 14, ["Derived AStar", "Bidirectional"], ""),
        ("Derived against Bidirectional, TopSpin", "permutation", topspin, 0, ["Derived IdaStar", "Bidirectional"], ""),
    ] {
        race(name, (puzzle, input, instance), sides, target);
    }
    let boards = std::env::var_os("KORF_100").map_or_else(|| korf.clone(), PathBuf::from);
    race(
        "The tiles' own patterns against Derived, Korf's boards",
        ("patterns", &boards, 0),
        ["IdaStar", "Abstraction"],
        "",
    );
}
