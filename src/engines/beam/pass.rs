//! One beam search. Its registry holds the layers so far, and then the candidates for the next, most of which it forgets.

use std::ops::Range;

use crate::engine::{Context, Halt, Memory, Proof, Reason};
use crate::puzzle::Key;
use crate::registry::{
    AnyRegistry, Edge, EdgeSink, Estimated, Evaluation, Indexing, Informed, Metered, NodeId, Options, Parent, Problem,
    Sieve, Space, Trail, reserve,
};
use crate::search::{Closest, Outcome, Search};

pub(crate) struct Pass<'a> {
    registry: Box<AnyRegistry<'a>>,
    context: &'a Context,
    pub layers: Layers,
}

pub(crate) struct Layers {
    pub width: usize,
    /// A state is left out unless its cost plus heuristic is below this.
    pub ceiling: Key,
    /// How many have been chosen.
    pub count: usize,
    /// Whether one had more new states than the width.
    pub has_dropped: bool,
    has_met_ceiling: bool,
    /// Of the kept states, and then of each candidate by its cheapest way.
    parents: Vec<Option<NodeId>>,
    /// The indices of the last layer's states that are still to expand. The candidates come after them.
    rest: Range<usize>,
    /// All of that layer.
    waiting: Vec<Parent<Key>>,
    /// Of the candidates.
    costs: Vec<Key>,
    /// The route to the best goal so far. A pass ends at its first, unless the puzzle maximises.
    route: Option<Trail>,
    /// If it drops dominated states, with the tag of the next state to join them.
    sieve: Option<(Sieve, u32)>,
    closest: Closest,
    memory: Memory,
}

impl<'a> Pass<'a> {
    pub fn new(
        problem: &dyn Problem<'a>,
        (width, threads): (usize, usize),
        context: &'a Context,
    ) -> Result<Self, Halt> {
        let options = Options { indexing: Indexing::CompactIds, threads, ..Options::new(Evaluation::Guess) };
        let registry = problem.registry(options, context)?;
        let layers = Layers {
            width,
            ceiling: context.ceiling(registry.kind()),
            count: 0,
            has_dropped: false,
            has_met_ceiling: false,
            parents: vec![None; registry.len()],
            rest: 0..0,
            waiting: Vec::new(),
            costs: vec![0; registry.len()],
            route: None,
            sieve: registry.states.has_dominance().then(Default::default),
            closest: Closest::new(context),
            memory: context.memory(),
        };
        Ok(Self { registry, context, layers })
    }
}

impl Search for Pass<'_> {
    fn step(&mut self, mut nodes: usize) -> Result<bool, Halt> {
        let (space, layers) = (&mut Metered::new(&mut *self.registry, self.context), &mut self.layers);
        loop {
            if layers.rest.is_empty() {
                layers.choose(space)?;
                if layers.rest.is_empty() {
                    return Ok(true);
                } else if !self.context.allows_depth(layers.count) {
                    return Err(Reason::Depth.into());
                }
            }
            let count @ 1.. = nodes.min(layers.rest.len()).min(space.batch_limit()) else { return Ok(false) };
            let waiting = std::mem::take(&mut layers.waiting);
            space.expand(&waiting[waiting.len() - layers.rest.len()..][..count], layers)?;
            (layers.waiting, layers.rest.start, nodes) = (waiting, layers.rest.start + count, nodes - count);
            // With room to rank the candidates.
            layers.memory.set(4 * layers.parents.len() + 24 * layers.costs.len() + size_of_val(&layers.waiting[..]))?;
        }
    }

    fn finish(&mut self, ended: Result<(), Halt>) -> Result<Outcome, Halt> {
        let (space, layers) = (&Metered::new(&mut *self.registry, self.context), &mut self.layers);
        layers.closest.offer(space.registry, space.context, &layers.parents[..layers.rest.end]);
        let is_exhaustive = ended.is_ok() && space.context.is_maximizing() && !layers.has_dropped;
        if layers.route.is_none() || matches!(ended, Err(Halt::Fault(_))) {
            ended?;
        }
        match layers.route.take() {
            Some(route) => Ok(Outcome::Route(route, if is_exhaustive { Proof::Cheapest } else { Proof::Unproved })),
            None if layers.has_dropped => Err(Reason::Incomplete.into()),
            None if layers.has_met_ceiling => Err(Reason::Cost.into()),
            None => Ok(Outcome::Unsolvable),
        }
    }
}

impl EdgeSink<Key> for Layers {
    #[inline]
    fn add(&mut self, Edge { parent, child, cost }: Edge<Key>) -> Result<(), Reason> {
        if child.index() == self.parents.len() {
            reserve(&mut self.parents, 1).and(reserve(&mut self.costs, 1))?;
            self.parents.push(Some(parent));
            self.costs.push(cost);
        } else if let Some(place) = child.index().checked_sub(self.rest.end)
            && cost < self.costs[place]
        {
            (self.parents[child.index()], self.costs[place]) = (Some(parent), cost);
        }
        Ok(())
    }
}

impl Layers {
    /// Makes the best candidates the next layer. That is empty if there are none, or if a goal ends the pass.
    fn choose(&mut self, space: &mut Metered<'_>) -> Result<(), Halt> {
        let (first, mut ranks) = (self.rest.end, self.rank(space)?);
        if let Some(&(cost, goal)) = ranks.iter().filter(|&&(_, node)| space.is_goal(node)).min() {
            self.route = Some(space.registry.route(&self.parents, goal)?);
            if !space.context.is_maximizing() {
                return Ok(());
            }
            // The first goal is often that of giving up at once.
            self.ceiling = cost;
            ranks.retain(|&(_, node)| !space.is_goal(node));
        }
        if self.sieve.is_some() {
            self.keep_undominated(space, &mut ranks)?;
        } else if ranks.len() > self.width {
            ranks.select_nth_unstable(self.width);
            ranks.truncate(self.width);
            self.has_dropped = true;
        }
        ranks.sort_unstable();
        let kept = Vec::from_iter(ranks.iter().map(|&(_, node)| node));
        let as_parent = |(old, index): (&NodeId, usize)| Parent {
            node: NodeId::at(index),
            before: self.parents[old.index()],
            cost: self.costs[old.index() - first],
        };
        self.waiting = kept.iter().zip(first..).map(as_parent).collect();
        self.parents.truncate(first);
        self.costs.clear();
        space.retain(first, &kept)?;
        self.parents.extend(self.waiting.iter().map(|parent| parent.before));
        (self.rest, self.count) = (first..self.parents.len(), self.count + 1);
        self.closest.update(space.registry, &self.parents);
        Ok(())
    }

    /// Keeps the best candidates that no state of this layer or an earlier one dominates, up to the width.
    fn keep_undominated(&mut self, space: &mut Metered<'_>, ranks: &mut Vec<(Key, NodeId)>) -> Result<(), Halt> {
        let Some((sieve, next_tag)) = &mut self.sieve else { return Ok(()) };
        let (first_tag, mut admitted, mut count) = (*next_tag, Vec::new(), 0);
        ranks.sort_unstable();
        for &(rank, node) in &*ranks {
            if count == self.width {
                self.has_dropped = true;
                break;
            }
            if space.sift(sieve, (node, self.costs[node.index() - self.rest.end], *next_tag))? {
                admitted.push(Some((rank, node)));
                (*next_tag, count) = (next_tag.checked_add(1).ok_or(Reason::Memory)?, count + 1);
            }
            for place in sieve.evicted.drain(..).filter_map(|tag| tag.checked_sub(first_tag)) {
                (admitted[place as usize], count) = (None, count - 1);
            }
        }
        *ranks = admitted.into_iter().flatten().collect();
        Ok(())
    }

    /// The candidates that are no dead ends and lie below the ceiling, each after its cost plus its guess.
    fn rank(&mut self, space: &mut Metered<'_>) -> Result<Vec<(Key, NodeId)>, Halt> {
        let (kind, mut ranks) = (space.registry.kind(), Vec::with_capacity(self.costs.len()));
        for (node, &cost) in (self.rest.end..).map(NodeId::at).zip(&self.costs) {
            let total_with = |estimate| kind.plus(cost, estimate).unwrap_or(Key::MAX - 1);
            let Some(rank) = space.registry.estimate(node).map(total_with) else { continue };
            // A guess proves nothing, but it spares the heuristic where it finds no fault.
            if rank >= self.ceiling {
                space.check()?;
                let estimate = space.states().heuristic(node);
                if estimate == Key::MAX || total_with(estimate) >= self.ceiling {
                    self.has_met_ceiling |= estimate < Key::MAX;
                    continue;
                }
            }
            ranks.push((rank, node));
        }
        Ok(ranks)
    }
}
