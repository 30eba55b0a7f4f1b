//! Breadth-first search, a layer at a time.

mod bound;
mod parallel;
mod search;

use bound::prove_bound;
pub(super) use search::BreadthFirst;

use crate::Puzzle;
use crate::engine::{Claim, Context, Engine, Halt, Proof};
use crate::kernel::{Expander, shard_count};
use crate::puzzle::canonical;

/// A search with fewer states than this reports its bound only if it is stopped, since that takes longer than a layer.
const REPORTS_FROM: usize = 256;

/// Finds a route with the fewest moves, or proves that there is none. It ignores costs and the heuristic, and stores
/// every state that it meets.
///
/// This is breadth-first search (Moore 1959). On one thread, the route is the first in the order of the puzzle's moves.
///
/// ```
/// use puzzle_search::{Proof, engines::Bfs, puzzle::from_fn, solve};
///
/// let puzzle = from_fn(&1, |&n| [n * 2, n + 1], |&n| n == 10);
/// let report = solve(&puzzle, Bfs::default().threads(2))?;
/// assert_eq!((report.moves.len(), report.proof), (4, Proof::FewestMoves));
/// # Ok::<(), puzzle_search::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(default, deny_unknown_fields))]
pub struct Bfs {
    threads: usize,
}

impl Default for Bfs {
    fn default() -> Self {
        Self { threads: 1 }
    }
}

impl Bfs {
    /// Searches on this many threads. 0 means every core.
    #[must_use]
    pub fn threads(self, threads: usize) -> Self {
        Self { threads }
    }
}

impl Engine for Bfs {
    fn name(&self) -> &'static str {
        "Bfs"
    }

    fn about(&self) -> &'static str {
        "Breadth-first search. Proves the fewest moves. `threads: 0` means every core."
    }

    fn search<P: Puzzle>(&self, puzzle: &P, start: &P::State, context: &Context) -> Result<Claim<P::State>, Halt> {
        if puzzle.is_goal(start) {
            return Ok(Claim::Route(vec![start.clone()], Proof::FewestMoves));
        }
        let route = match shard_count(self.threads) {
            1 => search_alone(puzzle, start, context)?,
            shards => parallel::search(puzzle, start, context, shards)?,
        };
        Ok(route.map_or(Claim::Unsolvable, |route| Claim::Route(route, Proof::FewestMoves)))
    }
}

fn search_alone<P: Puzzle>(puzzle: &P, start: &P::State, context: &Context) -> Result<Option<Vec<P::State>>, Halt> {
    let mut search = BreadthFirst::new(Expander::new(puzzle, context), 1);
    let mut batch = search.table().batch();
    search.add_root(canonical(puzzle, start.clone()), &mut batch);
    loop {
        let is_over = search.search_layer(&mut batch).inspect_err(|_| {
            prove_bound(context, search.depth(), search.cheapest_move());
        })?;
        if is_over {
            return Ok(search.route());
        }
        if search.table().len() >= REPORTS_FROM {
            prove_bound(context, search.depth(), search.cheapest_move());
        }
    }
}
