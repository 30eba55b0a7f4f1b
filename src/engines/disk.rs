//! Breadth-first search and A* whose states may be on disk, and on other machines.

use super::bfs::prove_bound;
use crate::Puzzle;
use crate::engine::{Claim, Context, Engine, Halt, Proof, Reason};
use crate::external::{Method, find_route, misfit};
use crate::puzzle::{Arithmetic, CostKind};

/// Finds a route with the fewest moves, or proves that there is none, among more states than memory holds. It needs a
/// [`Packing`](crate::puzzle::Packing), and the feature `disk`.
///
/// This is breadth-first search with delayed duplicate detection (Korf and Schultze 2005). States take a few bytes each, and
/// go to disk only when memory is full. With [`Solver::work_dir`](crate::Solver::work_dir) a search that was stopped or killed
/// goes on from its last layer. [`Solver::count`](crate::Solver::count) counts states in the same way.
///
/// ```
/// use puzzle_search::puzzle::{ByBytes, from_fn, with_packing};
/// use puzzle_search::{Limits, Solver, engines::DiskBfs};
///
/// let puzzle = with_packing(from_fn(&1u64, |&n| [n * 2, n + 1], |&n| n == 1_000_000), ByBytes);
/// let report = Solver::new(DiskBfs::default()).limits(Limits::default().memory(1 << 20)).solve(&puzzle)?;
/// assert_eq!(report.route()?.moves.len(), 25);
/// assert!(report.effort.disk_bytes > 0);
/// # Ok::<(), puzzle_search::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct DiskBfs {
    pub(crate) threads: usize,
}

/// Finds a cheapest route, or proves that there is none, among more states than memory holds. It needs integer costs, a
/// [`Packing`](crate::puzzle::Packing), and the feature `disk`.
///
/// This is External A* (Edelkamp, Jabbar and Schrödl 2004): as [`DiskBfs`], over buckets of equal cost and heuristic. It is
/// quick when there are few such buckets. Among states of equal total it takes the cheapest first, so it expands more of them
/// than [`AStar`](super::AStar) does. The heuristic need not be consistent.
#[derive(Clone, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct DiskAStar {
    threads: usize,
}

macro_rules! with_threads {
    ($($engine:ident)*) => {$(
        impl Default for $engine {
            fn default() -> Self {
                Self { threads: 1 }
            }
        }

        impl $engine {
            /// Searches on this many threads. 0 means every core, which a cluster's processes on one machine share.
            /// The route does not depend on it.
            #[must_use]
            pub fn threads(self, threads: usize) -> Self {
                Self { threads }
            }
        }
    )*};
}

with_threads!(DiskBfs DiskAStar);

impl Engine for DiskBfs {
    fn name(&self) -> &'static str {
        "DiskBfs"
    }

    fn about(&self) -> &'static str {
        "Breadth-first search that goes on past the memory limit, on disk, and can be resumed with --work-dir. Proves the \
         fewest moves. `threads: 0` means every core. Needs `Packing`."
    }

    fn misfit<P: Puzzle>(&self, puzzle: &P) -> Option<String> {
        misfit(puzzle)
    }

    fn search_from_any<P: Puzzle>(
        &self,
        puzzle: &P,
        starts: &[P::State],
        context: &Context,
    ) -> Result<Claim<P::State>, Halt> {
        search(puzzle, starts, (Method::Bfs, self.threads), context)
    }
}

impl Engine for DiskAStar {
    fn name(&self) -> &'static str {
        "DiskAStar"
    }

    fn about(&self) -> &'static str {
        "A* that goes on past the memory limit, on disk, and can be resumed with --work-dir. Proves the cheapest route. \
         `threads: 0` means every core. Needs `Packing` and integer costs."
    }

    fn misfit<P: Puzzle>(&self, puzzle: &P) -> Option<String> {
        misfit(puzzle).or_else(|| (!P::Cost::IS_INTEGER).then(|| NO_INTEGERS.to_owned()))
    }

    fn search_from_any<P: Puzzle>(
        &self,
        puzzle: &P,
        starts: &[P::State],
        context: &Context,
    ) -> Result<Claim<P::State>, Halt> {
        if !P::Cost::IS_INTEGER {
            return Err(crate::Error::BadOption(format!("DiskAStar {NO_INTEGERS}")).into());
        }
        search(puzzle, starts, (Method::AStar, self.threads), context)
    }
}

const NO_INTEGERS: &str = "needs a puzzle whose costs are integers";

#[inline(never)]
fn search<P: Puzzle>(
    puzzle: &P,
    starts: &[P::State],
    (method, threads): (Method, usize),
    context: &Context,
) -> Result<Claim<P::State>, Halt> {
    let proof = if method == Method::Bfs { Proof::FewestMoves } else { Proof::Cheapest };
    if let Some(goal) = starts.iter().find(|start| puzzle.is_goal(start)) {
        return Ok(Claim::Route(vec![goal.clone()], proof));
    }
    let prove = |bound: u64, cheapest_move: Option<u64>| {
        if method == Method::Bfs {
            return prove_bound(context, CostKind::of::<P::Cost>(), bound, cheapest_move);
        }
        context.prove_lower_bound(P::Cost::from_key(bound));
        if context.allows_cost(P::Cost::from_key(bound)) { Ok(()) } else { Err(Reason::Cost) }
    };
    let route = find_route(puzzle, starts, (method, threads), (context, &prove))?;
    Ok(route.map_or(Claim::Unsolvable, |states| Claim::Route(states, proof)))
}
