//! Breadth-first search, a layer at a time.

mod search;

use search::BreadthFirstSearch;
pub(super) use search::{BreadthFirstRun, prove_bound};

use super::opening::Opening;
use crate::Puzzle;
use crate::engine::{Claim, Context, Engine, Halt, Proof};
use crate::registry::Instance;
use crate::search::{Planner, Search, run_to_end};

/// Finds a route with the fewest moves, or proves that there is none. It ignores costs and the heuristic, and stores
/// every state that it meets.
///
/// This is breadth-first search (Moore 1959). The route is the first in the order of the puzzle's moves.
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
    /// Searches on up to this many threads. 0 means every core. The route and the counts do not depend on it.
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

    fn search_from_any<P: Puzzle>(
        &self,
        puzzle: &P,
        starts: &[P::State],
        context: &Context,
    ) -> Result<Claim<P::State>, Halt> {
        if const { Opening::<P>::SUITS_STATES } && Opening::suits(puzzle, starts, context) {
            let mut opening = Opening::new(context);
            if let Ok(Some(route)) = opening.breadth_first((puzzle, &starts[0]), context) {
                return Ok(Claim::Route(route, Proof::FewestMoves));
            }
            return run_to_end(&mut BreadthFirstSearch::new(
                Instance { puzzle, starts },
                Some(&opening),
                self.threads,
                context,
            )?);
        }
        run_to_end(&mut self.begin(puzzle, starts, context)?)
    }
}

impl Planner for Bfs {
    #[inline]
    fn begin<'a, P: Puzzle>(
        &self,
        puzzle: &'a P,
        starts: &'a [P::State],
        context: &'a Context,
    ) -> Result<impl Search, Halt> {
        BreadthFirstSearch::new(Instance { puzzle, starts }, None, self.threads, context)
    }
}
