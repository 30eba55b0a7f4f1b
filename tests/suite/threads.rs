//! Threads change nothing but the time, and only a search that is long enough has any.

use std::collections::{HashMap, HashSet};
use std::sync::Mutex;
use std::thread::{self, ThreadId};
use std::time::{Duration, Instant};

use pathfinding::prelude::dijkstra;
use puzzle_search::engines::*;
use puzzle_search::{Engine, Limits, Moves, Proof, Puzzle, Solver, solve};

/// A walk across a square, with states that own a heap and moves that are slow enough to share.
struct Slow {
    side: i32,
    /// Moves cost more than 1 from this column on.
    hills_from: i32,
    /// The heuristic is 0 before this column.
    signs_from: i32,
    /// Who expanded each state.
    expansions: Mutex<Vec<(Vec<i32>, ThreadId)>>,
}

impl Slow {
    fn new(side: i32, hills_from: i32, signs_from: i32) -> Self {
        Self { side, hills_from, signs_from, expansions: Mutex::default() }
    }

    /// Breadth first to the end, A* from the start, and A* that takes over for the costs or for the heuristic.
    fn kinds() -> [Self; 4] {
        [(99, 99), (0, 0), (20, 99), (99, 20)].map(|(hills_from, signs_from)| Self::new(50, hills_from, signs_from))
    }

    fn steps(&self, at: &[i32]) -> Vec<(Vec<i32>, u32)> {
        let around = [(1, 0), (0, 1), (-1, 0), (0, -1)].map(|(across, down)| vec![at[0] + across, at[1] + down]);
        let inside = around.into_iter().filter(|to| to.iter().all(|place| (0..self.side).contains(place)));
        let height = |to: &[i32]| if to[0] < self.hills_from { 0 } else { ((to[0] * 7) ^ (to[1] * 13)) as u32 % 5 };
        inside.map(|to| (to.clone(), 1 + height(&to))).collect()
    }

    fn take_threads(&self) -> HashSet<ThreadId> {
        self.expansions.lock().unwrap().drain(..).map(|(_, thread)| thread).collect()
    }
}

impl Puzzle for Slow {
    type State = Vec<i32>;
    type Move = u32;
    type Cost = u32;

    fn start(&self) -> Vec<i32> {
        vec![0, 0]
    }
    fn moves(&self, at: &Vec<i32>, out: &mut impl Moves<u32, Vec<i32>>) {
        self.expansions.lock().unwrap().push((at.clone(), thread::current().id()));
        let began = Instant::now();
        while began.elapsed() < Duration::from_micros(20) {}
        self.steps(at).into_iter().for_each(|(to, cost)| out.add(cost, to));
    }
    fn cost(&self, _: &Vec<i32>, &cost: &u32, _: &Vec<i32>) -> u32 {
        cost
    }
    fn is_goal(&self, at: &Vec<i32>) -> bool {
        *at == [self.side - 1, self.side - 3]
    }
    fn heuristic(&self, at: &Vec<i32>) -> u32 {
        if at[0] < self.signs_from { 0 } else { at[1].abs_diff(self.side - 3) / 2 }
    }
}

/// Runs `work` where a search has this many threads to draw on, however many cores there are.
fn in_pool<T: Send>(threads: usize, work: impl FnOnce() -> T + Send) -> T {
    rayon_core::ThreadPoolBuilder::new().num_threads(threads).build().unwrap().install(work)
}

#[test]
fn the_route_and_the_counts_are_the_same_on_any_number_of_threads() {
    fn outcome(puzzle: &Slow, engine: impl Engine, limits: Limits) -> impl PartialEq + std::fmt::Debug + Send {
        let report = Solver::new(engine).limits(limits).solve(puzzle).unwrap();
        let counts = (report.effort.expanded, report.effort.generated);
        (report.status, report.states, report.cost, report.proof, report.lower_bound, counts)
    }
    for (puzzle, limits) in Slow::kinds().iter().flat_map(|kind| [(kind, None), (kind, Some(1500))]) {
        let limits = limits.map_or(Limits::default(), |nodes| Limits::default().nodes(nodes));
        let alone = outcome(puzzle, Auto::default().threads(1), limits);
        assert_eq!(puzzle.take_threads(), HashSet::from([thread::current().id()]));
        let breadth_first = outcome(puzzle, Bfs::default().threads(1), limits);
        for threads in [0, 2, 4] {
            assert_eq!(in_pool(4, || outcome(puzzle, Auto::default().threads(threads), limits)), alone);
            assert_eq!(in_pool(4, || outcome(puzzle, Bfs::default().threads(threads), limits)), breadth_first);
        }
        puzzle.take_threads();
    }
}

#[test]
fn auto_finds_the_cheapest_route_and_expands_almost_no_state_twice() {
    for (puzzle, engine) in Slow::kinds().iter().zip(["Bfs", "AStar", "AStar", "AStar"]) {
        let report = solve(puzzle, Auto::default()).unwrap();
        let truth = dijkstra(&puzzle.start(), |at| puzzle.steps(at), |at| puzzle.is_goal(at)).unwrap().1;
        assert_eq!(
            (report.cost, report.proof, &*report.chosen.unwrap().engine),
            (Some(truth), Proof::Cheapest, engine)
        );

        let mut calls = HashMap::<_, usize>::new();
        puzzle.expansions.lock().unwrap().drain(..).for_each(|(state, _)| *calls.entry(state).or_default() += 1);
        // The replay lists the route's moves again. A* repeats the batch in which a breadth-first search met a second cost.
        report.states[..report.moves.len()].iter().for_each(|state| *calls.get_mut(state).unwrap() -= 1);
        let repeats: usize = calls.values().map(|calls| calls - 1).sum();
        assert!(calls.len() > 1500 && repeats <= if engine == "Bfs" { 0 } else { calls.len() / 50 }, "{repeats}");
    }
}

#[test]
fn a_tiny_search_stays_on_its_thread() {
    let puzzle = Slow::new(7, 0, 0);
    assert!(in_pool(4, || solve(&puzzle, Auto::default()).unwrap().cost.is_some()));
    assert_eq!(puzzle.take_threads().len(), 1);
}

#[test]
fn a_caller_in_a_pool_gets_no_threads_but_those() {
    let pool = rayon_core::ThreadPoolBuilder::new().num_threads(2).build().unwrap();
    let (own, puzzle) = (HashSet::from_iter(pool.broadcast(|_| thread::current().id())), Slow::new(50, 99, 99));
    pool.scope(|scope| (0..3).for_each(|_| scope.spawn(|_| drop(solve(&puzzle, Auto::default()).unwrap()))));
    assert!(puzzle.take_threads().is_subset(&own));
}
