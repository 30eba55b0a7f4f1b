//! One run: read the input, solve it, and print the CPU time, the peak memory and the total cost.

use std::path::Path;

use arrayvec::ArrayVec;
use puzzle_search::engines::{AStar, Bfs, IdaStar};
use puzzle_search::plugin::Input;
use puzzle_search::puzzle::{for_each_move, for_each_move_with_cost};
use puzzle_search::{Cost, Engine, Puzzle, solve};
use puzzle_solve::grid::Map;
use puzzle_solve::maze::Maze;
use puzzle_solve::permutation::{Definition, ShortRow};
use puzzle_solve::seals::{Floe, SmallHerd};
use puzzle_solve::tiles::{Board, Goal, Heuristic, Rules};

use crate::derived::{Fifteen, batch, hanoi_without_patterns};
use crate::hanoi::Hanoi;
use crate::library::with_library;
use crate::own_engine::Fringe;
use crate::plain::ball_sort::BallSort;
use crate::plain::hills::Hills;
use crate::plain::klotski::Klotski;
use crate::plain::salesman::Salesman;
use crate::plain::{connect_four, everyday, geodes, hanoi, pancakes, pegs, rush_hour, terrain, trips, words};

pub fn run(puzzle: &str, engine: &str, instance: usize, path: &Path) {
    let input = || Input::open(path).expect("the input");
    let cost = match puzzle {
        "seals" => {
            let floe = Floe::read(&input()).expect("a floe").remove(0);
            cost::<_, u32, 64>(&floe.puzzle::<SmallHerd>().expect("a small herd"), engine)
        }
        "maze" => {
            let maze = Maze::default().read(&input()).expect("a maze").remove(0);
            cost::<_, u32, 4>(&maze, engine)
        }
        "hanoi" => hanoi::run(engine, instance as u8) as f64,
        "pancakes" => (0..500).map(|seed| cost::<_, u32, 40>(&pancakes::stack(instance as u8, seed), engine)).sum(),
        "klotski" => (0..instance).map(|_| everyday::run(Klotski, engine)).sum(),
        "ball sort" => (0..instance as u64).map(|level| everyday::run(BallSort::<false>(level), engine)).sum(),
        "blind ball sort" => (0..instance as u64).map(|level| everyday::run(BallSort::<true>(level), engine)).sum(),
        "salesman" => everyday::run(Salesman::new(instance), engine),
        "hills" => Hills::trips(instance).map(|trip| everyday::run(trip, engine)).sum(),
        "pegs" => batch(&[Hanoi::new(instance as u32)], engine),
        "bare pegs" => hanoi_without_patterns(instance as u32, engine),
        "patterns" if engine == "Abstraction" => {
            let input = input();
            let boards = input.lines().filter_map(|line| {
                let numbers: Vec<_> = line.text.split_whitespace().flat_map(str::parse::<u8>).collect();
                numbers.last_chunk().copied().map(Fifteen)
            });
            batch(&boards.collect::<Vec<_>>(), "Derived IdaStar")
        }
        "permutation" => {
            let definition = Definition::read(&input()).expect("a definition");
            let puzzles: Vec<_> = (0..).map_while(|start| definition.puzzle::<ShortRow>(start)).collect();
            if engine == "peer bfs_reach" { reach(&puzzles[0]) } else { batch(&puzzles, engine) }
        }
        "solitaire" => pegs::any(engine) as f64,
        "solitaire count" => pegs::count(engine) as f64,
        _ if let Some(help) = puzzle.strip_prefix("geodes ") => geodes::run(engine, help, instance as u32).into(),
        "rush many" => rush_hour::many(engine) as f64,
        "rush cluster" => rush_hour::cluster(engine) as f64,
        "rush hardest" => rush_hour::hardest(engine) as f64,
        "terrain" => terrain::run(engine, instance) as f64,
        "tiny" => trips::tiny(engine, instance == 1) as f64,
        "hops" => trips::hops(engine, instance) as f64,
        "words" => words::run(engine) as f64,
        "connect four on a grid" => connect_four::run::<connect_four::Grid>(engine, path),
        "connect four on bitboards" => connect_four::run::<connect_four::Bitboards>(engine, path),
        "grid" => {
            let scenario = input();
            let queries: Vec<Vec<_>> =
                scenario.lines().skip(1).map(|line| line.text.split_whitespace().collect()).collect();
            let map = Map::read(&Input::open(&path.with_file_name(queries[0][1])).expect("the map")).expect("a map");
            let trip = |query: &Vec<&str>| {
                let [x, y, goal_x, goal_y] = [4, 5, 6, 7].map(|field| query[field].parse().expect("a coordinate"));
                cost::<_, u64, 8>(&map.trip((x, y), (goal_x, goal_y)).expect("free squares"), engine)
            };
            queries.iter().map(trip).sum()
        }
        _ => {
            let heuristic = if puzzle == "patterns" { Heuristic::Patterns } else { Heuristic::Manhattan };
            let rules = Rules::<u64>::new((4, 4), Goal::BlankFirst, heuristic, |_| Ok(())).expect("the tables");
            let boards = Board::read(&input()).expect("boards");
            let boards = if instance == 0 { &boards[..] } else { &boards[instance - 1..instance] };
            boards.iter().map(|board| cost::<_, u32, 4>(&rules.puzzle(board).expect("a 4x4 board"), engine)).sum()
        }
    };
    // Only Linux has this file. Elsewhere the memory is shown as NaN.
    let status = std::fs::read_to_string("/proc/self/status").unwrap_or_default();
    let kibibytes = status.split("VmHWM:").nth(1).and_then(|rest| rest.split_whitespace().next()?.parse().ok());
    println!(
        "{} {} {cost}",
        cpu_time::ProcessTime::now().as_duration().as_secs_f64(),
        kibibytes.unwrap_or(f64::NAN) * 1024.0
    );
}

fn ours(puzzle: &impl Puzzle, engine: impl Engine) -> f64 {
    solve(puzzle, engine).expect("a report").cost.expect("a route").to_f64()
}

/// How many states the peer reaches.
fn reach<P: Puzzle>(puzzle: &P) -> f64 {
    pathfinding::prelude::bfs_reach(puzzle.start(), |state| neighbours::<P, 10>(puzzle, state)).count() as f64
}

#[inline(always)]
fn neighbours<P: Puzzle, const MOVES: usize>(puzzle: &P, state: &P::State) -> ArrayVec<P::State, MOVES> {
    let mut list = ArrayVec::new();
    for_each_move(puzzle, state, |_, next| list.push(next));
    list
}

/// The peer's cost type. It gets floats as exact fixed-point integers, which is its quickest setting.
trait PeerCost: pathfinding::num_traits::Zero + Ord + Copy {
    const SCALE: f64;
    fn of(cost: impl Cost) -> Self;
    fn value(self) -> f64;
}

impl PeerCost for u32 {
    const SCALE: f64 = 1.0;
    fn of(cost: impl Cost) -> Self {
        cost.to_f64() as u32
    }
    fn value(self) -> f64 {
        self.into()
    }
}

impl PeerCost for u64 {
    const SCALE: f64 = (1u64 << 36) as f64;
    fn of(cost: impl Cost) -> Self {
        (cost.to_f64() * Self::SCALE) as i64 as u64
    }
    fn value(self) -> f64 {
        self as f64 / Self::SCALE
    }
}

/// The peer gets its successors on the stack, at most `MOVES` of them, so that it never allocates for them.
fn cost<P: Puzzle, C: PeerCost, const MOVES: usize>(puzzle: &P, engine: &str) -> f64 {
    let neighbours = |state: &P::State| neighbours::<P, MOVES>(puzzle, state);
    let successors = |state: &P::State| {
        let mut list = ArrayVec::<_, MOVES>::new();
        for_each_move_with_cost(puzzle, state, |_, next, cost| list.push((next, C::of(cost))));
        list
    };
    let (start, heuristic, is_goal) =
        (puzzle.start(), |state: &_| C::of(puzzle.heuristic(state)), |state: &_| puzzle.is_goal(state));
    let (name, threads) = engine.strip_suffix(" 2").map_or((engine, 1), |name| (name, 2));
    match name {
        "Bfs" => ours(puzzle, Bfs::default().threads(threads)),
        "AStar" => ours(puzzle, AStar::default().threads(threads)),
        "IdaStar" => ours(puzzle, IdaStar::default().threads(threads)),
        "Fringe" => ours(puzzle, Fringe::default()),
        _ => with_library!(name, library => match name.split(' ').nth(1) {
            Some("bfs") => (library::bfs(&start, neighbours, is_goal).expect("a route").len() - 1) as f64,
            Some("astar") => library::astar(&start, successors, heuristic, is_goal).expect("a route").1.value(),
            Some("idastar") => library::idastar(&start, successors, heuristic, is_goal).expect("a route").1.value(),
            _ => panic!("no engine is called {engine}"),
        }),
    }
}
