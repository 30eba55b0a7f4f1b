//! Finds a route in a space too large to exhaust, since only a known route can expose an overestimate.

use crate::engine::{Claim, Context, Counted, Route, Setup, catch_panic, replay};
use crate::engines::{AStar, Greedy, Novelty, Portfolio};
use crate::{Engine, Limits, Puzzle};

/// A search is this much quicker than a check of the same states, and so may expand as many times more.
const SPEED_UP: u64 = 10;
/// What each engine may generate.
const BUDGET: u64 = 2_000_000;

/// As cheap a route as the engines find in half of the time that the `check` has left.
pub(super) fn find<P: Puzzle>(puzzle: &P, setup: &Setup, check: &Context) -> Option<Route<P::State, P::Move, P::Cost>> {
    let limits = Limits {
        time: setup.limits.time.map(|time| time.saturating_sub(check.elapsed()) / 2),
        nodes: Some(setup.limits.nodes.map_or(3 * BUDGET, |nodes| nodes.saturating_mul(SPEED_UP))),
        memory: if matches!(setup.counted, Counted::ProcessBeyond(_)) {
            setup.limits.memory
        } else {
            check.memory_left()
        },
        ..setup.limits
    };
    let context = Context::for_puzzle(puzzle, Setup { limits, ..setup.clone() });
    let engine = Portfolio::new((AStar::default(), Greedy::default(), Novelty::default())).budget(BUDGET);
    // A broken puzzle may break the search. Naming the fault is the survey's job.
    let search = || match engine.search(puzzle, &puzzle.start(), &context) {
        Ok(Claim::Route(states, _)) => replay(puzzle, &puzzle.start(), states).ok(),
        _ => None,
    };
    catch_panic(search).ok()?
}
