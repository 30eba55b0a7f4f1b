//! Breadth-first search, a layer at a time.

mod alone;
mod bound;
mod parallel;
mod search;

pub(crate) use alone::BfsAlone;
#[cfg(feature = "disk")]
pub(super) use bound::prove_bound;
pub(crate) use search::{BreadthFirst, Parent};

use crate::Puzzle;
use crate::engine::{Claim, Context, Engine, Halt, Proof, search_from_one};
use crate::kernel::{Expander, shard_count};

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
/// assert_eq!((report.route()?.moves.len(), report.proof), (4, Proof::FewestMoves));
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

    search_from_one!();

    fn search_from_any<P: Puzzle>(
        &self,
        puzzle: &P,
        starts: &[P::State],
        context: &Context,
    ) -> Result<Claim<P::State>, Halt> {
        if let Some(goal) = starts.iter().find(|start| puzzle.is_goal(start)) {
            return Ok(Claim::Route(vec![goal.clone()], Proof::FewestMoves));
        }
        if let shards @ 2.. = shard_count(self.threads) {
            return parallel::search(puzzle, starts, context, shards);
        }
        let mut search = BfsAlone::new(puzzle, starts, context);
        let ended = search.advance(&mut Expander::new(puzzle, context), usize::MAX);
        search.claim(ended.map(drop))
    }
}
