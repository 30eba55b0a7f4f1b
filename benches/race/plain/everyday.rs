//! Races `Auto`, as the README has it, on puzzles whose own code takes most of the time.

use std::hash::Hash;

use pathfinding::prelude::{astar, bfs};
use puzzle_search::engines::Auto;
use puzzle_search::puzzle::Symmetry;
use puzzle_search::{Moves, Puzzle, solve};

/// Rules that both sides run.
pub trait Rules: Sync {
    type State: Clone + Eq + Hash + std::fmt::Debug + Send + Sync + 'static;
    /// Whether every move costs 1 and there is no heuristic, so that the peer may search breadth first.
    const IS_BLIND: bool;
    const HAS_SYMMETRY: bool = false;

    fn start(&self) -> Self::State;
    fn successors(&self, state: &Self::State) -> Vec<(Self::State, u32)>;
    fn is_goal(&self, state: &Self::State) -> bool;
    fn heuristic(&self, _: &Self::State) -> u32 {
        0
    }
    fn canonicalize(&self, _: &mut Self::State) {}
}

/// The entrant is `peer`, `Auto`, or `Auto 1` for one thread. A puzzle with no route costs 0.
pub fn run<R: Rules>(rules: R, entrant: &str) -> f64 {
    match entrant {
        "peer" => with_peer(&rules),
        _ => with_auto(rules, usize::from(entrant.ends_with('1'))),
    }
    .map_or(0.0, f64::from)
}

pub fn with_auto<R: Rules>(rules: R, threads: usize) -> Option<u32> {
    solve(&AsPuzzle(rules), Auto::default().threads(threads)).expect("a report").cost
}

pub fn with_peer<R: Rules>(rules: &R) -> Option<u32> {
    let canonical = |mut state| {
        rules.canonicalize(&mut state);
        state
    };
    let successors = |state: &_| rules.successors(state).into_iter().map(|(next, cost)| (canonical(next), cost));
    let (start, is_goal) = (canonical(rules.start()), |state: &_| rules.is_goal(state));
    if R::IS_BLIND {
        bfs(&start, |state| successors(state).map(|(next, _)| next), is_goal).map(|route| route.len() as u32 - 1)
    } else {
        astar(&start, successors, |state| rules.heuristic(state), is_goal).map(|(_, cost)| cost)
    }
}

struct AsPuzzle<R>(R);

impl<R: Rules> Puzzle for AsPuzzle<R> {
    type State = R::State;
    /// Its cost.
    type Move = u32;
    type Cost = u32;

    fn start(&self) -> R::State {
        self.0.start()
    }
    fn moves(&self, state: &R::State, out: &mut impl Moves<u32, R::State>) {
        for (next, cost) in self.0.successors(state) {
            out.add(cost, next);
        }
    }
    fn cost(&self, _: &R::State, &cost: &u32, _: &R::State) -> u32 {
        cost
    }
    fn is_goal(&self, state: &R::State) -> bool {
        self.0.is_goal(state)
    }
    fn heuristic(&self, state: &R::State) -> u32 {
        self.0.heuristic(state)
    }
    fn symmetry(&self) -> Option<&impl Symmetry<R::State>> {
        R::HAS_SYMMETRY.then_some(self)
    }
}

impl<R: Rules> Symmetry<R::State> for AsPuzzle<R> {
    fn canonical(&self, state: &R::State) -> R::State {
        let mut copy = state.clone();
        self.0.canonicalize(&mut copy);
        copy
    }
    fn canonicalize(&self, state: &mut R::State) {
        self.0.canonicalize(state);
    }
}
