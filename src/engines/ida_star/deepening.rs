//! The iterations: the choice of bounds, and how threads share one.

use std::num::NonZeroU32;
use std::ops::ControlFlow;
use std::sync::Mutex;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use super::iteration::{Iteration, Node, PuzzleWalker, Worker, updates};
use crate::engine::{Context, Halt, Proof, Reason, try_copy};
use crate::puzzle::{Arithmetic, CostKind, canonical};
use crate::registry::{Estimator, Trail, in_rounds};
use crate::search::{Outcome, Search, Tally, Waiting, Walker};
use crate::{Cost, Puzzle};

/// An iteration after a smaller one than this is not worth starting threads for.
const SMALLEST_SHARED: usize = 1000;
/// Subtrees for each thread, so that none waits long for the others.
const SUBTREES_EACH: usize = 256;

/// A whole search. It can be held within an iteration only if it has one thread.
pub(crate) struct Deepening<'a, P: Puzzle> {
    puzzle: &'a P,
    starts: &'a [P::State],
    context: &'a Context,
    roots: Vec<Node<P>>,
    /// The first walks the top of the tree, or all of it when it is alone.
    walkers: Vec<PuzzleWalker<P>>,
    bounds: Bounds,
    bound: P::Cost,
    /// Of the last iteration that was finished.
    last: Tally<u64>,
    number: NonZeroU32,
    /// The one in progress.
    iteration: Option<Iteration<P::State, P::Cost>>,
    /// A pointer, so that a search on one thread does not compile it.
    walk_together: Option<WalkTogether<P>>,
}

type WalkTogether<P> = fn(
    &P,
    &Context,
    &mut [PuzzleWalker<P>],
    &Iteration<<P as Puzzle>::State, <P as Puzzle>::Cost>,
    u32,
) -> Result<(), Halt>;

fn cache_bytes(context: &Context, shares: u64) -> u64 {
    context.memory_left().map_or(u64::MAX, |left| left / shares)
}

impl<'a, P: Puzzle> Deepening<'a, P> {
    /// A search on one thread, whose cache takes one of this many `shares` of the memory.
    pub fn new(puzzle: &'a P, starts: &'a [P::State], context: &'a Context, shares: u64) -> Result<Self, Halt> {
        let (mut roots, estimator) = (Vec::new(), Estimator::new(puzzle, context));
        for start in starts {
            let state = canonical(puzzle, start.clone());
            if let Some(estimate) = estimator.total(&state, P::Cost::ZERO)? {
                roots.push(Waiting { state, cost: P::Cost::ZERO, estimate, depth: 0, history: 0 });
            }
        }
        if updates(puzzle, &estimator) {
            context.rely_on_updates();
        }
        let walkers = vec![Walker::new(&context, cache_bytes(context, 2 * shares))];
        let mut last = Tally::default();
        last.least_beyond = roots.iter().map(|root| root.estimate.key()).min();
        let (bound, number) = (last.least_beyond.map_or(P::Cost::ZERO, P::Cost::from_key), NonZeroU32::MIN);
        let bounds = Bounds::default();
        Ok(Self {
            puzzle,
            starts,
            context,
            roots,
            walkers,
            bounds,
            bound,
            last,
            number,
            iteration: None,
            walk_together: None,
        })
    }

    /// The same on this many `threads`.
    pub fn on_threads(mut self, threads: usize, shares: u64) -> Self {
        if threads > 1 {
            let bytes = cache_bytes(self.context, shares * (threads as u64 + 1));
            self.walkers = (0..=threads).map(|_| Walker::new(&self.context, bytes)).collect();
            self.walk_together = Some(walk_together);
        }
        self
    }

    /// The sort key of what any route costs, if one is still possible.
    fn proved(&self) -> Option<u64> {
        self.last.least_beyond.map(|beyond| self.last.least_too_deep.map_or(beyond, |cut| cut.min(beyond)))
    }

    /// What it has proved that any route costs.
    pub fn bound(&self) -> f64 {
        self.proved().map_or(0.0, |key| P::Cost::from_key(key).to_f64())
    }

    /// Whether its cache fits in the processor's.
    pub fn has_small_cache(&self) -> bool {
        self.walkers[0].has_small_cache()
    }

    /// Begins the iteration after one whose least total beyond its bound was `beyond`.
    fn begin(&mut self, beyond: u64) -> Result<(), Reason> {
        let (context, proved) = (self.context, P::Cost::from_key(beyond));
        context.prove_lower_bound(P::Cost::from_key(self.proved().unwrap_or(beyond)));
        if !context.allows_cost(proved) {
            return Err(if self.last.least_too_deep.is_some() { Reason::Depth } else { Reason::Cost });
        }
        let ceiling =
            AtomicU64::new(CostKind::of::<P::Cost>().above(self.bound.key()).min(context.cost_ceiling::<P::Cost>()));
        let iteration = Iteration { number: self.number, proved, ceiling, best: Mutex::new(None) };
        self.walkers[0].begin(&Worker::new(self.puzzle, context, &iteration), &[], &self.roots);
        self.iteration = Some(iteration);
        Ok(())
    }

    /// Adds up what the walkers saw, and chooses the next bound.
    fn end(&mut self) {
        let previous = std::mem::take(&mut self.last);
        self.last.least_too_deep = previous.least_too_deep;
        self.walkers.iter_mut().for_each(|walker| self.last.add(walker.take_tally()));
        if let Some(beyond) = self.last.least_beyond {
            let growth = self.last.expanded() as f64 / previous.expanded().max(1) as f64;
            self.bound = self.bounds.next(self.bound, P::Cost::from_key(beyond), growth);
        }
        self.number = self.number.saturating_add(1);
    }
}

impl<P: Puzzle> Search for Deepening<'_, P> {
    fn step(&mut self, mut nodes: usize) -> Result<bool, Halt> {
        let (puzzle, context, threads) = (self.puzzle, self.context, self.walkers.len() - 1);
        while let Some(beyond) = self.last.least_beyond {
            let Some(iteration) = &self.iteration else {
                self.begin(beyond)?;
                continue;
            };
            if let Some(walk_together) = self.walk_together
                && self.last.expanded() >= context.threshold(SMALLEST_SHARED) as u64
            {
                let split_depth = self.last.depth_as_wide_as((context.threshold(SUBTREES_EACH) * threads) as u64);
                walk_together(puzzle, context, &mut self.walkers, iteration, split_depth)?;
            } else {
                let mut worker = Worker::new(puzzle, context, iteration);
                worker.nodes_left = nodes;
                worker.walk(&mut self.walkers[0], u32::MAX)?;
                nodes = worker.nodes_left;
                if nodes == 0 {
                    return Ok(false);
                }
            }
            let has_route = iteration.best.lock().is_ok_and(|best| best.is_some());
            self.end();
            if has_route {
                break;
            }
            self.iteration = None;
        }
        Ok(true)
    }

    fn finish(&mut self, ended: Result<(), Halt>) -> Result<Outcome, Halt> {
        let best = self.iteration.take().and_then(|iteration| iteration.best.into_inner().ok()?);
        if let (Err(Halt::Stopped(_)), Some((_, route))) = (&ended, &best) {
            self.context.offer_route(self.puzzle, self.starts, try_copy(route)?)?;
        }
        ended?;
        match (best, self.last.least_too_deep.map(P::Cost::from_key)) {
            (Some((cost, route)), Some(cut)) if cut.beats(cost) => {
                Ok(Outcome::Route(Trail::new(route), Proof::Unproved))
            }
            (Some((_, route)), _) => Ok(Outcome::Route(Trail::new(route), Proof::Cheapest)),
            (None, Some(_)) => Err(Reason::Depth.into()),
            (None, None) => Ok(Outcome::Unsolvable),
        }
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
