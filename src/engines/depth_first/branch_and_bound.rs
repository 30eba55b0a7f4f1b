//! Depth-first search under the best route so far.

use std::ops::ControlFlow;
use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};

use super::descender::{Appraisal, Node, Policy, Walk};
use super::transpositions::{Part, Transpositions};
use crate::Cost;
use crate::Puzzle;
use crate::engine::{Claim, Context, Engine, Halt, Proof, Reason, add_cost, try_copy, without_loops};
use crate::machine::lock;
use crate::puzzle::{Arithmetic, CostKind, Key};
use crate::registry::{Estimator, Instance, Trail, in_rounds, thread_count};
use crate::search::{Outcome, Planner, Search, run_to_end};

/// The route and the bound are reported after about this many nodes of each thread.
const TURN: usize = 4096;
/// A thread expands this many nodes in a round even if another is idle.
const SHORTEST_TURN: usize = 32;
/// Other threads join after this many nodes.
const SOLO: usize = 2048;

/// Finds better and better routes, depth first, until the last is proved best or a limit is reached. The report then has the best
/// route, with the bound that was proved.
///
/// This is depth-first branch and bound (Lawler and Wood 1966). It tries the move of least cost plus [`Puzzle::heuristic`] first,
/// and leaves out each state that cannot beat the best route so far. It suits puzzles whose routes all end after a bounded number of
/// moves, such as knapsacks, schedules and tours, and those that [maximise](Puzzle::MAXIMIZE). In an endless space it may never
/// find its first route.
///
/// It skips a state if it has visited the same or a [dominating](crate::puzzle::Dominance) one at no greater cost. That table
/// grows to at most half of the limit on memory or else 1 GiB, so the search does not run out of memory.
///
/// ```
/// use puzzle_search::{Proof, engines::BranchAndBound, puzzle::from_fn_with_costs, solve};
///
/// // Pay 63 with the fewest coins.
/// let pay = |&left: &u32| [25, 21, 10, 1].into_iter().filter_map(move |coin| Some((left.checked_sub(coin)?, 1)));
/// let report = solve(&from_fn_with_costs(&63, pay, |&left| left == 0), BranchAndBound::default())?;
/// assert_eq!((report.route()?.cost, report.proof), (3, Proof::Cheapest));
/// # Ok::<(), puzzle_search::Error>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(default, deny_unknown_fields))]
pub struct BranchAndBound {
    threads: usize,
}

impl BranchAndBound {
    /// Searches on up to this many threads. The default, 0, is every core. With more than one, the counts and the choice among
    /// equally good routes may differ between runs.
    #[must_use]
    pub fn threads(self, threads: usize) -> Self {
        Self { threads }
    }
}

impl Engine for BranchAndBound {
    fn name(&self) -> &'static str {
        "BranchAndBound"
    }

    fn about(&self) -> &'static str {
        "Depth-first search under the best route so far. Finds better and better routes, and proves the last one best. \
         `threads: 0` means every core."
    }

    fn paces_itself(&self) -> bool {
        true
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

impl Planner for BranchAndBound {
    #[inline]
    fn begin<'a, P: Puzzle>(
        &self,
        puzzle: &'a P,
        starts: &'a [P::State],
        context: &'a Context,
    ) -> Result<impl Search, Halt> {
        Bounding::new(Instance { puzzle, starts }, thread_count(context.threads(self.threads)), context)
    }
}

/// What the threads share.
struct Shared<'a, P: Puzzle> {
    instance: Instance<'a, P>,
    context: &'a Context,
    /// A route must cost less than this to be of use.
    ceiling: AtomicU64,
    best: Mutex<Option<Best<P::State>>>,
    /// Whether a thread has run out of work, or has found a route that the caller is waiting to see.
    has_news: AtomicBool,
    visited: Transpositions<'a, P>,
}

/// One thread's part of the search.
#[repr(align(128))]
struct Worker<P: Puzzle> {
    walk: Walk<P>,
    visited: Part<P::State>,
}

struct Best<S> {
    cost: Key,
    route: Vec<S>,
    is_offered: bool,
}

/// One thread's turn, which ends early on news if it `heeds_news`.
struct Turn<'s, 'a, P: Puzzle> {
    shared: &'s Shared<'a, P>,
    visited: &'s mut Part<P::State>,
    heeds_news: bool,
}

impl<P: Puzzle> Policy<P> for Turn<'_, '_, P> {
    #[inline(always)]
    fn ceiling(&self) -> Key {
        self.shared.ceiling.load(Relaxed)
    }

    #[inline(always)]
    fn must_pause(&self) -> bool {
        self.heeds_news && self.shared.has_news.load(Relaxed)
    }

    #[inline(always)]
    fn appraise(
        &self,
        estimator: &Estimator<'_, P>,
        state: &P::State,
        cost: P::Cost,
    ) -> Result<Option<Appraisal<P::Cost>>, Halt> {
        let estimate = estimator.heuristic(state);
        if estimate == P::Cost::INFINITE {
            return Ok(None);
        }
        Ok(Some(Appraisal { estimate, rank: add_cost(cost, estimate, state)?.key() }))
    }

    #[inline(always)]
    fn is_new(&mut self, node: &Node<P>) -> Result<bool, Halt> {
        Ok(self.shared.visited.is_new(self.visited, &node.state, node.cost.key()))
    }

    fn record(&mut self, route: Vec<P::State>, cost: Key) {
        let Shared { context, ceiling, best, has_news, .. } = self.shared;
        let best = &mut *lock(best);
        if best.as_ref().is_none_or(|best| cost < best.cost) {
            *best = Some(Best { cost, route, is_offered: false });
            ceiling.fetch_min(CostKind::of::<P::Cost>().least_tie(cost), Relaxed);
            has_news.fetch_or(context.is_watched(), Relaxed);
        }
    }
}

impl<P: Puzzle> Shared<'_, P> {
    /// As [`Walk::advance`].
    #[inline(never)]
    fn advance(&self, Worker { walk, visited }: &mut Worker<P>, heeds_news: bool, nodes: usize) -> Result<usize, Halt> {
        walk.advance(self.instance.puzzle, &mut Turn { shared: self, visited, heeds_news }, self.context, nodes)
    }

    fn worker(&self) -> Worker<P> {
        Worker { walk: Walk::new(self.context), visited: self.visited.own_part() }
    }

    /// Hands the context the best route, if that is new.
    fn offer_route(&self) -> Result<(), Halt> {
        self.has_news.store(false, Relaxed);
        if let Some(best) = lock(&self.best).as_mut().filter(|best| !best.is_offered) {
            // A cycle of free moves slips through if the table has forgotten where it began.
            (best.route, best.is_offered) = (without_loops(std::mem::take(&mut best.route)), true);
            self.context.offer_route(self.instance.puzzle, self.instance.starts, try_copy(&best.route)?)?;
        }
        Ok(())
    }

    /// No route costs less than both the best and all that the `walks` have not tried.
    fn prove_bound<'w>(&self, walks: impl Iterator<Item = &'w Walk<P>>)
    where
        P: 'w,
    {
        let best = lock(&self.best).as_ref().map(|best| best.cost);
        if let Some(bound) = walks.filter_map(Walk::least_untried).chain(best).min() {
            self.context.prove_bound(CostKind::of::<P::Cost>(), bound);
        }
    }
}

/// A branch and bound at work.
pub(crate) struct Bounding<'a, P: Puzzle> {
    shared: Shared<'a, P>,
    /// One for each thread that has joined.
    workers: Vec<Worker<P>>,
    threads: usize,
    expanded: usize,
    /// The count of expansions at which the bound is next worked out, which takes a look at every node that waits.
    next_bound: usize,
}

impl<'a, P: Puzzle> Bounding<'a, P> {
    /// On several `threads`, a step runs to the end.
    pub fn new(instance: Instance<'a, P>, threads: usize, context: &'a Context) -> Result<Self, Halt> {
        let shared = Shared {
            instance,
            context,
            ceiling: context.cost_ceiling::<P::Cost>().into(),
            best: Mutex::new(None),
            has_news: false.into(),
            visited: Transpositions::new(instance.puzzle, threads, context),
        };
        let mut first = shared.worker();
        first.walk.begin(
            instance,
            &mut Turn { shared: &shared, visited: &mut first.visited, heeds_news: false },
            context,
        )?;
        Ok(Self { shared, workers: vec![first], threads, expanded: 0, next_bound: 0 })
    }

    /// From now on, leaves out each node whose cost plus heuristic is this much or more.
    pub fn lower_ceiling(&mut self, ceiling: Key) {
        self.shared.ceiling.fetch_min(ceiling, Relaxed);
    }

    /// As [`Part::waste`].
    pub fn waste(&self) -> f64 {
        self.workers[0].visited.waste()
    }

    /// Walks to the end on all the threads. Between rounds, each idle one takes a subtree from the one that has the largest.
    fn share(&mut self) -> Result<(), Halt> {
        let (shared, context) = (&self.shared, self.shared.context);
        self.workers.resize_with(self.threads, || shared.worker());
        let work = |worker: &mut Worker<P>| {
            if !worker.walk.is_over() {
                shared.advance(worker, false, SHORTEST_TURN)?;
                shared.advance(worker, true, TURN.max(worker.walk.walker.waiting().len()))?;
            }
            shared.has_news.fetch_or(worker.walk.is_over(), Relaxed);
            Ok(())
        };
        in_rounds(&mut self.workers, work, |workers| {
            let mut walks = Vec::from_iter(workers.iter_mut().map(|worker| &mut worker.walk));
            shared.offer_route()?;
            if context.expanded() as usize >= self.next_bound {
                shared.prove_bound(walks.iter().map(|walk| &**walk));
                let waiting = walks.iter().map(|walk| walk.walker.waiting().len()).sum::<usize>();
                self.next_bound = context.expanded() as usize + TURN.max(waiting);
            }
            // A thread keeps its last node.
            let shallowest = |walk: &Walk<P>| Some(walk.walker.waiting().split_last()?.1.first()?.depth);
            while let Some(idle) = walks.iter().position(|walk| walk.is_over())
                && let Some((_, busy)) =
                    (0..walks.len()).filter_map(|busy| Some((shallowest(walks[busy])?, busy))).min()
                && let Ok([idle, busy]) = walks.get_disjoint_mut([idle, busy])
            {
                busy.walker.share_with(&mut idle.walker);
            }
            Ok(if walks.iter().all(|walk| walk.is_over()) { ControlFlow::Break(()) } else { ControlFlow::Continue(()) })
        })
    }

    fn walks(&self) -> impl Iterator<Item = &Walk<P>> {
        self.workers.iter().map(|worker| &worker.walk)
    }
}

impl<P: Puzzle> Search for Bounding<'_, P> {
    fn step(&mut self, mut nodes: usize) -> Result<bool, Halt> {
        let solo = self.shared.context.threshold(SOLO);
        while nodes > 0 && !self.workers[0].walk.is_over() {
            if self.threads > 1 && self.expanded >= solo {
                return self.share().map(|()| true);
            }
            let waiting = self.workers[0].walk.walker.waiting().len();
            let expanded = self.shared.advance(&mut self.workers[0], true, nodes.min(solo.max(waiting)))?;
            (nodes, self.expanded) = (nodes - expanded, self.expanded + expanded);
            self.shared.offer_route()?;
            if self.expanded >= self.next_bound {
                self.next_bound = self.expanded + waiting;
                self.shared.prove_bound(self.walks());
            }
        }
        Ok(self.workers[0].walk.is_over())
    }

    fn finish(&mut self, ended: Result<(), Halt>) -> Result<Outcome, Halt> {
        if let Err(fault @ Halt::Fault(_)) = ended {
            return Err(fault);
        }
        self.shared.offer_route()?;
        self.shared.prove_bound(self.walks());
        let least = |of: fn(&Walk<P>) -> Option<Key>| self.walks().filter_map(of).min();
        match lock(&self.shared.best).take() {
            Some(Best { cost, route, .. }) => {
                let is_proved =
                    least(Walk::least_untried).is_none_or(|least| !CostKind::of::<P::Cost>().beats(least, cost));
                Ok(Outcome::Route(Trail::new(route), if is_proved { Proof::Cheapest } else { Proof::Unproved }))
            }
            None => Err(match ended {
                Err(halt) => halt,
                Ok(()) if least(Walk::least_too_deep).is_some() => Reason::Depth.into(),
                Ok(()) if least(|walk| walk.least_excluded).is_some() => Reason::Cost.into(),
                Ok(()) => return Ok(Outcome::Unsolvable),
            }),
        }
    }
}
