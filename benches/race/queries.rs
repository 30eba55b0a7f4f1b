//! Races many queries on one space: maps against jump point search, and a road network against the `fast_paths` crate.
//!
//! The sides take turns in this process, so that what each prepares can be left out of its queries' time.
//!
//! The `mkpath` crate is in no package registry. Its side is our `AStar`'s time, divided by the speed that it had against that engine on
//! another machine. The search in `plain/jump_points.rs` works as it does, and runs here.

use std::path::Path;
use std::process::Command;

use cpu_time::ProcessTime;
use puzzle_search::engines::{AStar, Auto, Contraction, Dijkstra, JumpAStar, LandmarkAStar};
use puzzle_search::plugin::Input;
use puzzle_search::puzzle::{Dense, Dice, Fingerprint, Network};
use puzzle_search::{Cost, Engine, Moves, Puzzle, Solver, prepare};
use puzzle_solve::grid::{Map, Terrain, Trip};

use crate::entrant::Entrant;
use crate::networks;
use crate::plain::jump_points::Searcher;
use crate::program::{build, timed, values};
use crate::table::{Side, row};

const RUNS: usize = 5;

/// The least CPU time of each side, whose answers must agree.
fn quickest<const SIDES: usize>(runs: usize, mut sides: [&mut dyn FnMut() -> f64; SIDES]) -> [Side; SIDES] {
    let (mut best, mut first) = ([f64::MAX; SIDES], None);
    for _ in 0..runs {
        for (side, best) in sides.iter_mut().zip(&mut best) {
            let (began, answer) = (ProcessTime::now(), side());
            *best = best.min(began.elapsed().as_secs_f64());
            let first = *first.get_or_insert(answer);
            assert!((answer - first).abs() < 1e-3, "the total costs are {first} and {answer}");
        }
    }
    best.map(Side::timed)
}

/// The total cost of the routes that a new solver finds.
fn solve_all<P: Puzzle>(engine: impl Engine, puzzles: impl IntoIterator<Item = P>) -> f64 {
    Solver::new(engine).solve_all(puzzles).filter_map(|report| report.expect("a report").cost).map(Cost::to_f64).sum()
}

/// The whole command on a scenario, against `pathfinding`'s A* on the same.
fn on_scenario(scenario: &Path) {
    /// The system counts a child's time in hundredths of a second.
    const REPEATS: u32 = 20;
    let (solve, peer) = (build("solve"), Entrant("grid", scenario.to_owned(), 0, "peer astar"));
    let once = || {
        let (cache, mut command) = (tempfile::tempdir().expect("a temporary folder"), Command::new(&solve));
        timed(command.args(["--puzzle", "Grid", "--json", "--input"]).arg(scenario).env("XDG_CACHE_HOME", cache.path()))
    };
    let turn = |_| {
        let (theirs, cost) =
            (peer.measure(), values(&once().2).flat_map(|report| report["cost"].as_f64()).sum::<f64>());
        assert!((cost - theirs.cost).abs() < 1e-3, "the costs are {cost} and {}", theirs.cost);
        [(0..REPEATS).map(|_| once().0).sum::<f64>() / f64::from(REPEATS), theirs.cpu]
    };
    let best = (0..RUNS).map(turn).fold([f64::MAX; 2], |best, next| [0, 1].map(|side| best[side].min(next[side])));
    row("queries of a scenario of rooms: the whole command", best.map(Side::timed), "15x");
}

pub fn race_all((scenario, rooms): (&Path, &Path), is_wanted: impl Fn(&str) -> bool) {
    if is_wanted("queries of a scenario") {
        on_scenario(scenario);
    }
    let rooms = || Map::read(&Input::open(rooms).expect("the map")).expect("a map");
    let maps: [(_, &dyn Fn() -> Map, _); 4] = [
        ("rooms", &rooms, Some(7.7)),
        ("a maze", &networks::maze, Some(2.7)),
        ("a map with 20% blocked", &|| networks::scattered(20), None),
        ("a map with 35% blocked", &|| networks::scattered(35), None),
    ];
    for (name, map, mkpath_s_speed) in maps {
        if is_wanted(&format!("queries on {name}")) {
            on_map(name, &map(), mkpath_s_speed);
        }
    }
    if is_wanted("queries on roads") {
        on_roads();
    }
}

fn on_map(name: &str, map: &Map, mkpath_s_speed: Option<f64>) {
    let ((width, height), mut dice) = (map.size(), Dice::new(2));
    let mut places = std::iter::repeat_with(|| (dice.below(width), dice.below(height)))
        .filter(|&place| map.terrain(place) == Terrain::Land);
    let pairs = Vec::from_iter((0..200).map(|_| [(); 2].map(|()| places.next().expect("a free square"))));
    let trips: Vec<Trip<'_>> =
        pairs.iter().map(|&[start, goal]| map.trip(start, goal).expect("free squares")).collect();
    let signed = |(x, y): (usize, usize)| (x as i32, y as i32);
    let mut own = Searcher::new(signed(map.size()), |(x, y)| map.terrain((x as usize, y as usize)) == Terrain::Land);
    let prepared = prepare(&trips[0]).expect("a hierarchy");
    let route = |pair: &[(usize, usize); 2]| {
        let [from, to] = pair.map(|place| map.square(place).expect("a free square"));
        prepared.route(&from, &to).expect("an answer")
    };
    let [plain, specialist, jumps, auto, ready] = quickest(
        RUNS,
        [
            &mut || solve_all(AStar::default(), trips.clone()),
            &mut || pairs.iter().filter_map(|&[start, goal]| own.cost(signed(start), signed(goal))).sum(),
            &mut || solve_all(JumpAStar::default(), trips.clone()),
            &mut || solve_all(Auto::default().threads(1), trips.clone()),
            &mut || pairs.iter().filter_map(route).map(|route| route.cost).sum(),
        ],
    );
    let [preparing] = quickest(
        1,
        [&mut || Solver::new(Contraction::default().threads(1)).prepare(&trips[0]).map_or(f64::NAN, |_| 0.0)],
    );
    let ready = ready.noting(format!("after {:.0} ms to prepare", 1000.0 * preparing.seconds));
    let mkpath = mkpath_s_speed.map(|speed| Side::timed(plain.seconds / speed).noting(format!("`AStar` / {speed}")));
    for (ours, side, target) in [("`JumpAStar`", jumps, "1x"), ("prepared", ready, "4x")] {
        row(
            &format!("queries on {name}: {ours}, against a specialist's jump points"),
            [side.clone(), specialist.clone()],
            target,
        );
        if let Some(mkpath) = mkpath.clone() {
            row(&format!("queries on {name}: {ours}, against `mkpath`"), [Side::timed(side.seconds), mkpath], target);
        }
    }
    row(&format!("queries on {name}: `Auto`, with what it prepares, against `AStar`"), [auto, plain], "");
}

/// A road network as people write one.
struct Roads {
    exits: Vec<Vec<(u32, u32)>>,
}

struct Drive<'a>(&'a Roads, [u32; 2]);

impl Puzzle for Drive<'_> {
    type State = u32;
    type Move = ();
    type Cost = u32;

    fn start(&self) -> u32 {
        self.1[0]
    }
    fn moves(&self, &junction: &u32, out: &mut impl Moves<(), u32>) {
        self.0.exits[junction as usize].iter().for_each(|&(next, time)| out.add_with_cost((), next, time));
    }
    fn is_goal(&self, &junction: &u32) -> bool {
        junction == self.1[1]
    }
    fn dense(&self) -> Option<&impl Dense<u32>> {
        Some(self)
    }
    fn network(&self) -> Option<&impl Network<u32>> {
        Some(self)
    }
}

impl Dense<u32> for Drive<'_> {
    fn index_count(&self) -> usize {
        self.0.exits.len()
    }
    fn index(&self, &junction: &u32) -> usize {
        junction as usize
    }
}

impl Network<u32> for Drive<'_> {
    fn nodes(&self) -> Vec<u32> {
        (0..self.0.exits.len() as u32).collect()
    }
    fn targets(&self) -> Vec<u32> {
        vec![self.1[1]]
    }
    fn identity(&self) -> Option<Fingerprint> {
        Some(Fingerprint::of("the only network"))
    }
}

fn on_roads() {
    let side = 1000;
    let (edges, mut dice) = (networks::roads(side), Dice::new(2));
    let mut roads = Roads { exits: vec![Vec::new(); side * side] };
    edges.iter().for_each(|&(tail, head, time)| roads.exits[tail as usize].push((head, time)));
    let pairs = Vec::from_iter((0..10_000).map(|_| [(); 2].map(|()| dice.below(side * side) as u32)));
    let any = Drive(&roads, pairs[0]);

    let peer_s = |settings: fast_paths::Params| {
        let mut graph = fast_paths::InputGraph::new();
        edges.iter().for_each(|&(tail, head, time)| _ = graph.add_edge(tail as usize, head as usize, time as usize));
        graph.freeze();
        fast_paths::prepare_with_params(&graph, &settings)
    };
    let (mut ours, mut theirs) = (None, None);
    let mut prepare_ours = |threads| {
        ours = Some(Solver::new(Contraction::default().threads(threads)).prepare(&any).expect("a hierarchy"));
        0.0
    };
    // Of the settings that we tried, its default gives the quickest queries, and these the quickest preparing.
    let [alone, peer, hasty] = quickest(
        1,
        [
            &mut || prepare_ours(1),
            &mut || {
                theirs = Some(peer_s(fast_paths::Params::default()));
                0.0
            },
            &mut || {
                peer_s(fast_paths::Params::new(0.1, 20, 3, 50));
                0.0
            },
        ],
    );
    row("queries on roads: preparing on one thread, against `fast_paths`", [alone.clone(), peer], "1x");
    row("queries on roads: the same, against its hastiest settings", [alone.clone(), hasty], "1x");
    let began = std::time::Instant::now();
    prepare_ours(2);
    row(
        "queries on roads: preparing on two threads against one",
        [Side::timed(began.elapsed().as_secs_f64()), alone],
        "",
    );

    let (ours, theirs) = (ours.expect("ours"), theirs.expect("theirs"));
    let mut calculator = fast_paths::create_calculator(&theirs);
    let [routes, peer, costs] = quickest(
        RUNS,
        [
            &mut || {
                pairs
                    .iter()
                    .filter_map(|[from, to]| ours.route(from, to).expect("an answer"))
                    .map(|route| f64::from(route.cost))
                    .sum()
            },
            &mut || {
                pairs
                    .iter()
                    .filter_map(|&[from, to]| calculator.calc_path(&theirs, from as usize, to as usize))
                    .map(|path| path.get_weight() as f64)
                    .sum()
            },
            &mut || pairs.iter().filter_map(|[from, to]| ours.cost(from, to).expect("an answer")).map(f64::from).sum(),
        ],
    );
    row("queries on roads: 10,000 routes, against `fast_paths`", [routes, peer.clone()], "1.2x");
    row("queries on roads: 10,000 costs alone, against the same", [costs, peer], "");

    let [starts, goals] = [0, 1].map(|end| Vec::from_iter(pairs[..200].iter().map(|pair| pair[end])));
    let one_by_one =
        |from| goals.iter().filter_map(|to| ours.cost(from, to).expect("an answer")).map(f64::from).sum::<f64>();
    let sides = quickest(
        RUNS,
        [
            &mut || {
                ours.cost_table(&starts, &goals).expect("a table").into_iter().flatten().flatten().map(f64::from).sum()
            },
            &mut || starts.iter().map(one_by_one).sum(),
        ],
    );
    row("queries on roads: a table of 200 by 200, against each cost alone", sides, "");

    let drives = || pairs[..100].iter().map(|&pair| Drive(&roads, pair));
    let [landmarks, auto, plain] = quickest(
        1,
        [
            &mut || solve_all(LandmarkAStar::default().threads(1), drives()),
            &mut || solve_all(Auto::default().threads(1), drives()),
            &mut || solve_all(Dijkstra::default(), drives()),
        ],
    );
    row(
        "queries on roads: 100 by `LandmarkAStar`, with its preparing, against `Dijkstra`",
        [landmarks, plain.clone()],
        "",
    );
    row("queries on roads: 100 by `Auto`, with what it prepares, against `Dijkstra`", [auto, plain], "");
}
