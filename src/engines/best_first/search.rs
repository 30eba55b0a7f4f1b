//! Best-first search of a registry, and what each order proves.

use crate::engine::{Claim, Context, Halt, Proof, Reason};
use crate::engines::opening::Opening;
use crate::puzzle::{Arithmetic, CostKind, Key};
use crate::registry::{AnyRegistry, Direct, Instance, Metered, NodeId, Options, Problem, Registry, Space, Typed};
use crate::search::{BestFirst, Closest, KeyCosts, Order, Ordered, Outcome, Search, run_to_end};
use crate::{Cost, Puzzle};

/// The lower bound is reported once in this many nodes, for the progress line.
const NODES_A_REPORT: usize = 256;
/// After this many, a search thinks again about whether to take batches.
const TURN: usize = 4096;

/// A search that is handed its registry at each step, so that it can share that with others.
pub(crate) struct BestFirstRun {
    pub search: BestFirst<KeyCosts, Ordered>,
    closest: Closest,
}

impl BestFirstRun {
    /// One that has no open node yet.
    pub fn empty(order: Order, registry: &AnyRegistry<'_>, context: &Context) -> Self {
        let mut run = Self::of_kind(order, registry.kind(), context);
        run.search.frontier.sifting = registry.states.has_dominance().then(Box::default);
        run
    }

    /// The same for a space that is no registry.
    pub fn of_kind(order: Order, kind: CostKind, context: &Context) -> Self {
        let mut search = BestFirst::new(KeyCosts::new(kind), Ordered::new(order, kind, context), &context);
        // Under a limit on cost, a cheaper way to a known state may be the only way through.
        search.paths.reopens = order != Order::Guess || context.limits().cost.is_some();
        Self { search, closest: Closest::new(context) }
    }

    /// One from the registry's roots.
    pub fn new(order: Order, registry: &AnyRegistry<'_>, context: &Context) -> Result<Self, Reason> {
        let mut run = Self::empty(order, registry, context);
        registry.roots().try_for_each(|root| run.search.paths.add_root(root, 0))?;
        Ok(run)
    }

    /// From now on, leaves out each node whose cost plus heuristic is this much or more.
    pub fn lower_ceiling(&mut self, ceiling: Key) {
        self.search.frontier.ceiling = self.search.frontier.ceiling.min(ceiling);
    }

    /// As [`Search::step`].
    pub fn step(&mut self, space: &mut Metered<'_>, nodes: usize) -> Result<bool, Halt> {
        self.search.paths.catch_up(space.registry.len())?;
        let (end, mut next_report) = (self.search.taken.saturating_add(nodes), self.search.taken + NODES_A_REPORT);
        while self.search.taken < end {
            if self.search.step(space, end - self.search.taken)? {
                return Ok(true);
            }
            self.closest.update(space.registry, self.search.paths.parents());
            if self.search.taken >= next_report {
                next_report = self.search.taken + NODES_A_REPORT;
                self.prove_bound(space.registry.kind(), space.context);
            }
        }
        if self.search.least.is_some() {
            self.prove_bound(space.registry.kind(), space.context);
        }
        Ok(false)
    }

    /// Every route that has not been found passes through a node that is open, or beyond a limit on depth or cost.
    pub fn prove_bound(&self, kind: CostKind, context: &Context) {
        let BestFirst { frontier, least, cut, paths, .. } = &self.search;
        let by_priority = match (least.iter().chain(cut).min(), frontier.order) {
            (None, _) if paths.reopens => None,
            (least, order) if order.is_admissible() => least.copied(),
            (Some(&least), Order::Weighted(weight)) => {
                Some(kind.round_down(kind.to_f64(least) / weight * (1.0 - kind.tolerance - 1e-15)))
            }
            _ => return,
        };
        if let Some(bound) = by_priority.into_iter().chain(frontier.least_excluded).min() {
            context.prove_bound(kind, bound);
        }
    }

    /// As [`Search::finish`].
    pub fn finish(
        &mut self,
        registry: &AnyRegistry<'_>,
        context: &Context,
        ended: Result<(), Halt>,
    ) -> Result<Outcome, Halt> {
        // A halt among the starts leaves some of them in no list.
        let has_begun = ended.is_ok() || self.search.least.is_some();
        let outcome = ended.and_then(|()| self.outcome(registry));
        if !matches!(outcome, Ok(Outcome::Route(_, Proof::Cheapest))) {
            if has_begun {
                self.prove_bound(registry.kind(), context);
            }
            self.closest.offer(registry, context, self.search.paths.parents());
        }
        outcome
    }

    fn outcome(&self, registry: &AnyRegistry<'_>) -> Result<Outcome, Halt> {
        let Some((goal, proof)) = self.verdict()? else { return Ok(Outcome::Unsolvable) };
        Ok(Outcome::Route(registry.route(self.search.paths.parents(), goal)?, proof))
    }

    /// The goal that a search which is over has taken, and what it has proved of that. `None` if there is no route.
    pub fn verdict(&self) -> Result<Option<(NodeId, Proof)>, Halt> {
        let BestFirst { frontier, goal, cut, .. } = &self.search;
        match *goal {
            Some((priority, goal)) => {
                let is_cheapest = frontier.order.is_admissible() && cut.is_none_or(|cut| priority <= cut);
                Ok(Some((goal, if is_cheapest { Proof::Cheapest } else { Proof::Unproved })))
            }
            None if cut.is_some() => Err(Reason::Depth.into()),
            None if frontier.least_excluded.is_some() => Err(Reason::Cost.into()),
            None => Ok(None),
        }
    }
}

/// A search with a registry of its own, which is compiled once for all puzzles.
pub(crate) struct ErasedSearch<'a> {
    registry: Box<AnyRegistry<'a>>,
    context: &'a Context,
    run: BestFirstRun,
}

impl<'a> ErasedSearch<'a> {
    pub fn begin(problem: &dyn Problem<'a>, order: Order, context: &'a Context) -> Result<Box<dyn Search + 'a>, Halt> {
        let registry = problem.registry(Options::new(order.evaluation()), context)?;
        Ok(Box::new(Self { run: BestFirstRun::new(order, &registry, context)?, registry, context }))
    }
}

impl Search for ErasedSearch<'_> {
    fn step(&mut self, nodes: usize) -> Result<bool, Halt> {
        self.run.step(&mut Metered::new(&mut *self.registry, self.context), nodes)
    }

    fn finish(&mut self, ended: Result<(), Halt>) -> Result<Outcome, Halt> {
        self.run.finish(&self.registry, self.context, ended)
    }
}

/// The same, compiled for one puzzle, which is quicker while its states are few.
pub(crate) struct BestFirstSearch<'a, P: Puzzle> {
    registry: Box<Registry<Typed<'a, P>>>,
    context: &'a Context,
    run: BestFirstRun,
    suits_threads: bool,
}

/// Searches to the end, on the stack while that has room.
#[inline(always)]
pub(super) fn search<P: Puzzle>(
    instance: Instance<'_, P>,
    order: Order,
    threads: usize,
    context: &Context,
) -> Result<Claim<P::State>, Halt> {
    let Instance { puzzle, starts } = instance;
    if const { Opening::<P>::SUITS_STATES }
        && matches!(order, Order::Cost | Order::Estimate)
        && Opening::suits(puzzle, starts, context)
    {
        let mut opening = Opening::new(context);
        let heuristic = |state: &P::State| if order == Order::Cost { P::Cost::ZERO } else { puzzle.heuristic(state) };
        if let Ok(Some(route)) = opening.best_first((puzzle, &starts[0]), context, heuristic) {
            return Ok(Claim::Route(route, Proof::Cheapest));
        }
        return go_on(instance, Some(&opening), (order, threads), context);
    }
    go_on(instance, None, (order, threads), context)
}

#[inline(never)]
fn go_on<P: Puzzle>(
    instance: Instance<'_, P>,
    opening: Option<&Opening<P>>,
    (order, threads): (Order, usize),
    context: &Context,
) -> Result<Claim<P::State>, Halt> {
    let mut search = BestFirstSearch::new(instance, order, threads, context)?;
    if const { Opening::<P>::SUITS_STATES }
        && let Some(opening) = opening
    {
        search.registry.add(opening.nodes[1..].iter().map(|node| node.state.clone()).collect(), context)?;
        let BestFirst { paths, taken, .. } = &mut search.run.search;
        for (index, node) in opening.nodes.iter().enumerate() {
            if index > 0 {
                paths.add_node(opening.parent(index), node.cost.key())?;
            }
            *taken += usize::from(node.is_expanded && paths.close(NodeId::at(index)));
        }
    }
    run_to_end(&mut search)
}

impl<'a, P: Puzzle> BestFirstSearch<'a, P> {
    pub fn new(instance: Instance<'a, P>, order: Order, threads: usize, context: &'a Context) -> Result<Self, Halt> {
        let registry = instance.typed_registry(Options { threads, ..Options::new(order.evaluation()) }, context)?;
        let mut run = BestFirstRun::new(order, &*registry, context)?;
        if threads != 1 {
            run.search.suit_threads(&context);
        }
        Ok(Self { registry, context, run, suits_threads: threads != 1 })
    }

    /// Takes nodes one at a time until it has taken `end` in all, or batches would pay. Says whether the search is over.
    #[inline(never)]
    fn step_directly(&mut self, end: usize) -> Result<bool, Halt> {
        let (space, search) = (&mut Direct::new(&mut self.registry, self.context), &mut self.run.search);
        let most_states = if self.suits_threads { search.batches_from } else { usize::MAX };
        while search.taken < end && space.len() <= most_states && !space.is_outgrown() {
            if search.step_as(false, space, 1)? {
                return Ok(true);
            }
        }
        space.evaluate_new().map(|()| false)
    }
}

impl<P: Puzzle> Search for BestFirstSearch<'_, P> {
    #[inline]
    fn step(&mut self, nodes: usize) -> Result<bool, Halt> {
        let end = self.run.search.taken.saturating_add(nodes);
        while self.run.search.taken < end {
            let mut turn_end = end.min(self.run.search.taken + TURN);
            if const { Direct::<P>::IS_PLAIN } && Direct::suits(&self.registry) {
                if self.step_directly(turn_end)? {
                    return Ok(true);
                }
                turn_end = turn_end.max(self.run.search.taken);
            }
            // With no node left to take, this only reports the bound.
            let left = turn_end - self.run.search.taken;
            if self.run.step(&mut Metered::new(&mut *self.registry, self.context), left)? {
                return Ok(true);
            }
        }
        Ok(false)
    }

    #[inline]
    fn finish(&mut self, ended: Result<(), Halt>) -> Result<Outcome, Halt> {
        self.run.finish(&*self.registry, self.context, ended)
    }
}
