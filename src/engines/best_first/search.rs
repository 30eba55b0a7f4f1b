//! Best-first search of a registry, and what each order proves.

use crate::Puzzle;
use crate::engine::{Context, Halt, Proof, Reason};
use crate::puzzle::{CostKind, Key};
use crate::registry::{AnyRegistry, Instance, Metered, Options, Problem};
use crate::search::{BestFirst, Closest, KeyCosts, Order, Ordered, Outcome, Search};

/// The lower bound is reported once in this many nodes, for the progress line.
const NODES_A_REPORT: usize = 256;

/// A search that is handed its registry at each step, so that it can share that with others.
pub(crate) struct BestFirstRun {
    pub search: BestFirst<KeyCosts, Ordered>,
    closest: Closest,
}

impl BestFirstRun {
    /// One that has no open node yet.
    #[inline(always)]
    pub fn empty(order: Order, kind: CostKind, context: &Context) -> Self {
        if order == Order::Cost {
            context.ignore_heuristic();
        }
        let mut search = BestFirst::new(KeyCosts::new(kind), Ordered::new(order, kind, context), &context);
        // Under a limit on cost, a cheaper way to a known state may be the only way through.
        search.paths.reopens = order != Order::Guess || context.limits().cost.is_some();
        Self { search, closest: Closest::new(context) }
    }

    /// One from the registry's roots.
    pub fn new(order: Order, registry: &AnyRegistry<'_>, context: &Context) -> Result<Self, Reason> {
        let mut run = Self::empty(order, registry.kind(), context);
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
            self.closest.update(space, self.search.paths.parents());
            if self.search.taken >= next_report {
                next_report = self.search.taken + NODES_A_REPORT;
                self.prove_bound(space);
            }
        }
        if self.search.least.is_some() {
            self.prove_bound(space);
        }
        Ok(false)
    }

    /// Every route that has not been found passes through a node that is open, too deep or too dear.
    pub fn prove_bound(&self, space: &Metered<'_>) {
        let (BestFirst { frontier, least, cut, paths, .. }, kind) = (&self.search, space.registry.kind());
        let by_priority = match (least.iter().chain(cut).min(), frontier.order) {
            (None, _) if paths.reopens => None,
            (least, order) if order.is_admissible() => least.copied(),
            (Some(&least), Order::Weighted(weight)) => {
                Some(kind.round_down(kind.to_f64(least) / weight * (1.0 - kind.tolerance - 1e-15)))
            }
            _ => return,
        };
        if let Some(bound) = by_priority.into_iter().chain(frontier.least_excluded).min() {
            space.context.prove_bound(kind, bound);
        }
    }

    /// As [`Search::finish`].
    pub fn finish(&mut self, space: &Metered<'_>, ended: Result<(), Halt>) -> Result<Outcome, Halt> {
        // A halt among the starts leaves some of them in no list.
        let has_begun = ended.is_ok() || self.search.least.is_some();
        let outcome = ended.and_then(|()| self.outcome(space));
        if !matches!(outcome, Ok(Outcome::Route(_, Proof::Cheapest))) {
            if has_begun {
                self.prove_bound(space);
            }
            self.closest.offer(space, self.search.paths.parents());
        }
        outcome
    }

    fn outcome(&self, space: &Metered<'_>) -> Result<Outcome, Halt> {
        let BestFirst { frontier, goal, cut, paths, .. } = &self.search;
        match *goal {
            Some((priority, goal)) => {
                let is_cheapest = frontier.order.is_admissible() && cut.is_none_or(|cut| priority <= cut);
                let proof = if is_cheapest { Proof::Cheapest } else { Proof::Unproved };
                Ok(Outcome::Route(space.route(paths.parents(), goal)?, proof))
            }
            None if cut.is_some() => Err(Reason::Depth.into()),
            None if frontier.least_excluded.is_some() => Err(Reason::Cost.into()),
            None => Ok(Outcome::Unsolvable),
        }
    }
}

/// A search with a registry of its own.
pub(crate) struct BestFirstSearch<'a> {
    registry: Box<AnyRegistry<'a>>,
    context: &'a Context,
    run: Box<BestFirstRun>,
}

impl<'a> BestFirstSearch<'a> {
    #[inline]
    pub fn new<P: Puzzle>(
        instance: Instance<'a, P>,
        order: Order,
        threads: usize,
        context: &'a Context,
    ) -> Result<Self, Halt> {
        Self::of(
            instance.registry(Options { threads, ..Options::new(order.evaluation()) }, context)?,
            order,
            threads,
            context,
        )
    }

    fn of(registry: Box<AnyRegistry<'a>>, order: Order, threads: usize, context: &'a Context) -> Result<Self, Halt> {
        let mut run = Box::new(BestFirstRun::empty(order, registry.kind(), context));
        registry.roots().try_for_each(|root| run.search.paths.add_root(root, 0))?;
        if threads != 1 {
            run.search.suit_threads(&context);
        }
        Ok(Self { registry, context, run })
    }
}

impl Search for BestFirstSearch<'_> {
    fn step(&mut self, nodes: usize) -> Result<bool, Halt> {
        self.run.step(&mut Metered::new(&mut *self.registry, self.context), nodes)
    }

    fn finish(&mut self, ended: Result<(), Halt>) -> Result<Outcome, Halt> {
        self.run.finish(&Metered::new(&mut *self.registry, self.context), ended)
    }
}
