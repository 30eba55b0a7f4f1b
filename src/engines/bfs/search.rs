//! Breadth-first search of a registry, and what it proves about cost before it ends.

use crate::engine::{Context, Halt, Proof, Reason};
use crate::engines::opening::Opening;
use crate::puzzle::{Arithmetic, CostKind, Key};
use crate::registry::{AnyRegistry, Evaluation, Indexing, Instance, Metered, Options};
use crate::search::{BreadthFirst, Closest, Outcome, Search};
use crate::{Cost, Puzzle};

/// A search with fewer states than this reports its bound only if it must, since that takes longer than a layer.
const REPORTS_FROM: usize = 256;

/// A search that is handed its registry at each step, so that another can take that over.
pub(crate) struct BreadthFirstRun {
    pub search: BreadthFirst,
    closest: Closest,
}

impl BreadthFirstRun {
    /// For its registry, which need not give the ids of known states.
    #[inline]
    pub fn options(evaluation: Evaluation, threads: usize) -> Options {
        Options { indexing: Indexing::Membership, threads, ..Options::new(evaluation) }
    }

    #[inline]
    pub fn new(roots: usize, context: &Context) -> Self {
        Self { search: BreadthFirst::new(roots), closest: Closest::new(context) }
    }

    /// Whether it has a goal, or has met every state. Otherwise it is ready to [`expand`](BreadthFirstRun::expand).
    ///
    /// If the goal is beyond the limit on cost it finishes the layer. That proves the same of every route, unless a cheaper
    /// move turns up.
    #[inline]
    pub fn is_over(&mut self, registry: &AnyRegistry<'_>, context: &Context) -> Result<bool, Reason> {
        let (kind, depth) = (registry.kind(), self.search.depth());
        if !registry.goals().is_empty() {
            if self.search.rest_of_layer().is_empty() && context.limits().cost.is_some() {
                prove_bound(context, kind, depth + 1, cheapest_move(registry))?;
            }
            return Ok(!is_beyond_limit(context, kind, depth + 1, cheapest_move(registry)));
        }
        let has_next = self.search.has_next();
        if self.search.depth() > depth && (registry.len() >= REPORTS_FROM || context.limits().cost.is_some()) {
            prove_bound(context, kind, depth + 1, cheapest_move(registry))?;
        }
        Ok(!has_next)
    }

    /// Expands a batch of up to `most` states.
    pub fn expand(&mut self, space: &mut Metered<'_>, most: usize) -> Result<(), Halt> {
        self.search.step(space, most)?;
        self.closest.update(space.registry, self.search.parents());
        Ok(())
    }

    /// What any route costs.
    pub fn bound(&self, registry: &AnyRegistry<'_>) -> Key {
        least_cost(registry.kind(), self.search.depth(), cheapest_move(registry))
    }

    /// As [`Search::finish`].
    pub fn finish(
        &mut self,
        registry: &AnyRegistry<'_>,
        context: &Context,
        ended: Result<(), Halt>,
        proof: Proof,
    ) -> Result<Outcome, Halt> {
        let (goal, parents) = (registry.goals().first(), self.search.parents());
        if !matches!(ended, Err(Halt::Fault(_))) {
            registry.states.audit(self.search.rest_of_layer().start)?;
        }
        if ended.is_err() || goal.is_none() || context.limits().cost.is_some() {
            context.prove_bound(registry.kind(), self.bound(registry));
            self.closest.offer(registry, context, parents);
        }
        ended?;
        goal.map_or(Ok(Outcome::Unsolvable), |&goal| Ok(Outcome::Route(registry.route(parents, goal)?, proof)))
    }
}

#[inline]
fn cheapest_move(registry: &AnyRegistry<'_>) -> Option<Key> {
    registry.costs().map(|(least, _)| least)
}

/// Every state within `moves` moves has been met, and all nearer ones expanded. So every route begins with that many
/// moves that were seen, none of which costs less than `cheapest_move`. It fails if that is beyond the limit on cost.
pub(crate) fn prove_bound(
    context: &Context,
    kind: CostKind,
    moves: u64,
    cheapest_move: Option<Key>,
) -> Result<(), Reason> {
    context.prove_bound(kind, least_cost(kind, moves, cheapest_move));
    if is_beyond_limit(context, kind, moves, cheapest_move) { Err(Reason::Cost) } else { Ok(()) }
}

/// Whether a route of this many moves that were seen is beyond the limit on cost.
#[inline]
fn is_beyond_limit(context: &Context, kind: CostKind, moves: u64, cheapest_move: Option<Key>) -> bool {
    // A long sum of floats may drift below the product.
    let least = || kind.round_down(kind.to_f64(least_cost(kind, moves, cheapest_move)) * (1.0 - kind.drift()));
    context.limits().cost.is_some() && least() >= context.ceiling(kind)
}

fn least_cost(kind: CostKind, moves: u64, cheapest_move: Option<Key>) -> Key {
    let product = moves as f64 * cheapest_move.map_or(0.0, |cost| kind.to_f64(cost));
    // A larger product could be rounded up.
    if product < 2f64.powi(53) { kind.round_down(product) } else { 0 }
}

/// A search with a registry of its own.
pub(super) struct BreadthFirstSearch<'a> {
    registry: Box<AnyRegistry<'a>>,
    context: &'a Context,
    run: BreadthFirstRun,
}

impl<'a> BreadthFirstSearch<'a> {
    /// One that goes on from an `opening`, if there is one.
    #[inline(never)]
    pub fn new<P: Puzzle>(
        instance: Instance<'a, P>,
        opening: Option<&Opening<P>>,
        threads: usize,
        context: &'a Context,
    ) -> Result<Self, Halt> {
        let mut registry = instance.typed_registry(BreadthFirstRun::options(Evaluation::Goal, threads), context)?;
        let mut run = BreadthFirstRun::new(registry.len(), context);
        if const { Opening::<P>::SUITS_STATES }
            && let Some(opening) = opening
        {
            registry.add(opening.nodes[1..].iter().map(|node| node.state.clone()).collect(), context)?;
            let expanded = opening.nodes.partition_point(|node| node.is_expanded);
            run.search.resume((1..opening.nodes.len()).map(|index| opening.parent(index)), expanded);
            if let Some(last) = opening.nodes[..expanded].last().filter(|last| last.cost < P::Cost::INFINITE) {
                registry.note_cost(last.cost.key());
            }
        }
        Ok(Self { registry, context, run })
    }
}

impl Search for BreadthFirstSearch<'_> {
    fn step(&mut self, nodes: usize) -> Result<bool, Halt> {
        let space = &mut Metered::new(&mut *self.registry, self.context);
        let end = self.run.search.rest_of_layer().start.saturating_add(nodes);
        while !self.run.is_over(space.registry, self.context)? {
            let left @ 1.. = end - self.run.search.rest_of_layer().start else { return Ok(false) };
            self.run.expand(space, left)?;
        }
        Ok(true)
    }

    fn finish(&mut self, ended: Result<(), Halt>) -> Result<Outcome, Halt> {
        self.run.finish(&self.registry, self.context, ended, Proof::FewestMoves)
    }
}
