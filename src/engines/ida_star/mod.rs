//! Iterative-deepening A*.

mod deepening;
mod iteration;

pub(super) use deepening::Deepening;

use crate::Puzzle;
use crate::engine::{Claim, Context, Engine, Halt};
use crate::registry::thread_count;
use crate::search::{Planner, Search, run_to_end};

/// The caches take a third of the memory.
const CACHE_SHARES: u64 = 3;

/// Finds a cheapest route by depth-first searches with a rising bound on cost plus [`Puzzle::heuristic`].
///
/// This is IDA* (Korf 1985), with a transposition table (Reinefeld and Marsland 1994). It updates the heuristic by
/// [`Puzzle::heuristic_after`], and leaves out the moves that a [`Pruning`](crate::puzzle::Pruning) rules out.
///
/// Its memory does not grow with the search: it holds the current route and a cache of recent states of at most 16 MiB
/// a thread. It suits large spaces with a good heuristic and few cycles. Where many bounds lie close together, as with
/// float costs, it skips ahead so that each iteration about doubles the work, and still proves the cheapest.
///
/// ```
/// use puzzle_search::{Status, engines::IdaStar, puzzle::from_fn, solve};
///
/// let ring = |goal| from_fn(&0, |&n| [(n + 1) % 50, (n + 49) % 50], move |&n| n == goal);
/// assert_eq!(solve(&ring(40), IdaStar::default())?.route()?.cost, 10);
/// assert_eq!(solve(&ring(50), IdaStar::default())?.status, Status::Unsolvable);
/// # Ok::<(), puzzle_search::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(default, deny_unknown_fields))]
pub struct IdaStar {
    threads: usize,
}

impl Default for IdaStar {
    fn default() -> Self {
        Self { threads: 1 }
    }
}

impl IdaStar {
    /// Searches on this many threads. 0 means every core.
    #[must_use]
    pub fn threads(self, threads: usize) -> Self {
        Self { threads }
    }
}

impl Engine for IdaStar {
    fn name(&self) -> &'static str {
        "IdaStar"
    }

    fn about(&self) -> &'static str {
        "Iterative-deepening A*. Proves the cheapest route in almost no memory, given a good heuristic. `threads: 0` \
         means every core."
    }

    fn search_from_any<P: Puzzle>(
        &self,
        puzzle: &P,
        starts: &[P::State],
        context: &Context,
    ) -> Result<Claim<P::State>, Halt> {
        run_to_end(&mut self.begin(puzzle, starts, context)?)
    }
}

impl Planner for IdaStar {
    #[inline]
    fn begin<'a, P: Puzzle>(
        &self,
        puzzle: &'a P,
        starts: &'a [P::State],
        context: &'a Context,
    ) -> Result<impl Search, Halt> {
        let threads = thread_count(context.threads(self.threads));
        Ok(Deepening::new(puzzle, starts, context, CACHE_SHARES)?.on_threads(threads, CACHE_SHARES))
    }
}
