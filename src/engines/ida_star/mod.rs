//! Iterative-deepening A*: the choice of bounds, and how threads share an iteration.

mod cache;
mod iteration;
mod walker;

use std::num::NonZeroU32;
use std::ops::ControlFlow;
use std::sync::Mutex;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use iteration::{Iteration, PuzzleWalker, Worker};
use walker::Tally;
pub(crate) use walker::{Descent, Waiting, Walker};

use crate::engine::{Claim, Context, Engine, Halt, Proof, Reason, add_cost, search_from_one};
use crate::kernel::{in_rounds, thread_count};
use crate::puzzle::{Arithmetic, canonical, key_above};
use crate::{Cost, Puzzle};

/// An iteration after a smaller one than this is not worth starting threads for.
const SMALLEST_SHARED: usize = 1000;
/// Subtrees for each thread, so that none waits long for the others.
const SUBTREES_EACH: usize = 256;

/// Finds a cheapest route by depth-first searches with a rising bound on cost plus [`Puzzle::heuristic`].
///
/// This is IDA* (Korf 1985), with a transposition table (Reinefeld and Marsland 1994). It updates the heuristic by
/// [`Puzzle::heuristic_after`].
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

    search_from_one!();

    fn search_from_any<P: Puzzle>(
        &self,
        puzzle: &P,
        starts: &[P::State],
        context: &Context,
    ) -> Result<Claim<P::State>, Halt> {
        let mut roots = Vec::new();
        for start in starts {
            let state = canonical(puzzle, start.clone());
            let estimate = puzzle.heuristic(&state);
            if estimate != P::Cost::INFINITE {
                add_cost(P::Cost::ZERO, estimate, &state)?;
                roots.push(Waiting { state, cost: P::Cost::ZERO, estimate, depth: 0 });
            }
        }
        let threads = thread_count(self.threads);
        // The first walks the top of the tree, or all of it when it is alone. The caches take a third of the memory.
        let helpers = if threads > 1 { threads } else { 0 };
        let cache_bytes = context.memory_left().map_or(u64::MAX, |left| left / 3 / (threads as u64 + 1));
        let mut walkers: Vec<_> = (0..=helpers).map(|_| Walker::new(&context, cache_bytes)).collect();
        let (mut bounds, mut last) = (Bounds::default(), Tally::default());
        last.least_beyond = roots.iter().map(|root| root.estimate.key()).min();
        let (mut bound, mut number) = (last.least_beyond.map_or(P::Cost::ZERO, P::Cost::from_key), NonZeroU32::MIN);

        while let Some(beyond) = last.least_beyond {
            let proved = P::Cost::from_key(beyond);
            context.prove_lower_bound(P::Cost::from_key(last.least_too_deep.map_or(beyond, |cut| cut.min(beyond))));
            if !context.allows_cost(proved) {
                return Err(if last.least_too_deep.is_some() { Reason::Depth } else { Reason::Cost }.into());
            }
            let ceiling = AtomicU64::new(key_above(bound).min(context.cost_ceiling::<P::Cost>()));
            let iteration = Iteration { number, proved, ceiling, best: Mutex::new(None) };
            walkers[0].begin(&Worker::new(puzzle, context, &iteration), &[], &roots);
            let walked = if threads > 1 && last.expanded() >= context.threshold(SMALLEST_SHARED) as u64 {
                let split_depth = last.depth_as_wide_as((context.threshold(SUBTREES_EACH) * threads) as u64);
                walk_together(puzzle, context, &mut walkers, &iteration, split_depth)
            } else {
                Worker::new(puzzle, context, &iteration).walk(&mut walkers[0], u32::MAX).map(drop)
            };
            let best = iteration.best.into_inner().ok().flatten();
            if let (Err(Halt::Stopped(_)), Some((_, route))) = (&walked, &best) {
                context.offer_route(puzzle, starts, route.clone())?;
            }
            walked?;

            let previous = std::mem::take(&mut last);
            last.least_too_deep = previous.least_too_deep;
            walkers.iter_mut().for_each(|walker| last.add(walker.take_tally()));
            if let Some((cost, route)) = best {
                let is_cheapest = last.least_too_deep.is_none_or(|cut| !P::Cost::from_key(cut).beats(cost));
                return Ok(Claim::Route(route, if is_cheapest { Proof::Cheapest } else { Proof::Unproved }));
            }
            if let Some(beyond) = last.least_beyond {
                let growth = last.expanded() as f64 / previous.expanded().max(1) as f64;
                bound = bounds.next(bound, P::Cost::from_key(beyond), growth);
            }
            number = number.saturating_add(1);
        }
        if last.least_too_deep.is_none() { Ok(Claim::Unsolvable) } else { Err(Reason::Depth.into()) }
    }
}

/// The first walker hands the subtrees at `split_depth` to the others, each of which has a thread. They go in the order
/// of one thread's walk, so that several reach the goal no later than one would.
fn walk_together<P: Puzzle>(
    puzzle: &P,
    context: &Context,
    walkers: &mut [PuzzleWalker<P>],
    iteration: &Iteration<P::State, P::Cost>,
    split_depth: u32,
) -> Result<(), Halt> {
    let (top, helpers) = walkers.split_at_mut(1);
    let top = Mutex::new(&mut top[0]);
    let take_subtrees = |own: &mut PuzzleWalker<P>| {
        let (mut worker, quit_on_halt) = (Worker::new(puzzle, context, iteration), QuitOnDrop(&iteration.ceiling));
        // The lock is poisoned only by a panic, which its own thread reports.
        while let Ok(mut top) = top.lock()
            && let Some(subtree) = worker.walk(&mut top, split_depth)?
        {
            own.begin(&worker, top.path(), &[subtree]);
            drop(top);
            worker.walk(own, u32::MAX)?;
        }
        std::mem::forget(quit_on_halt);
        Ok(())
    };
    in_rounds(helpers, take_subtrees, |_| Ok(ControlFlow::Break(())))
}

/// Ends the other threads' subtrees if this one halts or panics.
struct QuitOnDrop<'a>(&'a AtomicU64);

impl Drop for QuitOnDrop<'_> {
    fn drop(&mut self) {
        self.0.store(0, Relaxed);
    }
}

/// Chooses bounds so that the work at least doubles from one iteration to the next.
#[derive(Default)]
struct Bounds {
    /// The least rise. 0 while the next cost beyond the bound is enough.
    step: f64,
    slow_iterations: u32,
}

impl Bounds {
    fn next<C: Cost>(&mut self, bound: C, least_beyond: C, growth: f64) -> C {
        self.slow_iterations = if growth < 1.8 { self.slow_iterations + 1 } else { 0 };
        if self.slow_iterations >= if self.step > 0.0 { 1 } else { 3 } {
            self.step = 2.0 * self.step.max(least_beyond.to_f64() - bound.to_f64());
        } else if growth > 3.0 {
            self.step /= growth / 2.0;
        }
        bound.plus(C::from_f64(self.step)).filter(|&skipped| skipped > least_beyond).unwrap_or(least_beyond)
    }
}
