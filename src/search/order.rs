//! The orders in which a puzzle's nodes may be taken.

use super::{Frontier, Opens, Queue};
use crate::engine::{Context, Halt, Reason};
use crate::puzzle::{CostKind, Key};
use crate::registry::{Estimated, Evaluation, NodeId, Sieve};

/// What gives a node its priority.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Order {
    /// The cost so far.
    Cost,
    /// The cost so far plus the heuristic.
    Estimate,
    /// The cost so far plus the heuristic times a weight.
    Weighted(f64),
    /// The guess alone.
    Guess,
}

impl Order {
    /// What it needs to know of each state.
    #[inline]
    pub fn evaluation(self) -> Evaluation {
        match self {
            Self::Cost => Evaluation::Goal,
            Self::Estimate | Self::Weighted(_) => Evaluation::Heuristic,
            Self::Guess => Evaluation::Guess,
        }
    }

    /// Whether no route through a node costs less than its priority.
    #[inline]
    pub fn is_admissible(self) -> bool {
        matches!(self, Self::Cost | Self::Estimate | Self::Weighted(..=1.0))
    }
}

/// Drops the nodes that others dominate.
#[derive(Default)]
pub(crate) struct Sifting {
    sieve: Sieve,
    /// By node, whether it has been evicted since it was last admitted. A cheaper way to a node evicts its dearer self.
    is_evicted: Vec<bool>,
    /// Those of the sieve's evictions that have been noted there.
    noted: usize,
}

impl Sifting {
    #[inline(never)]
    fn admit(&mut self, space: &mut impl Estimated, node: NodeId, cost: Key) -> Result<bool, Reason> {
        let is_admitted = space.sift(&mut self.sieve, (node, cost, node.index() as u32))?;
        self.is_evicted.resize(space.len(), false);
        let evicted = &self.sieve.evicted[std::mem::replace(&mut self.noted, self.sieve.evicted.len())..];
        evicted.iter().for_each(|&tag| self.is_evicted[tag as usize] = true);
        self.is_evicted[node.index()] &= !is_admitted;
        Ok(is_admitted)
    }

    fn next_dominated(&mut self) -> Option<NodeId> {
        let tag = std::iter::from_fn(|| self.sieve.evicted.pop()).find(|&tag| self.is_evicted[tag as usize]);
        self.noted = self.sieve.evicted.len();
        tag.map(|tag| NodeId::at(tag as usize))
    }
}

/// A puzzle's open nodes in some order.
pub(crate) struct Ordered {
    pub order: Order,
    queue: Queue,
    /// A node is left out unless its cost plus heuristic is below this.
    pub ceiling: Key,
    /// The least such sum that was not.
    pub least_excluded: Option<Key>,
    /// Whether any estimate was not 0.
    is_informed: bool,
    /// If it drops dominated nodes.
    pub sifting: Option<Box<Sifting>>,
}

impl Ordered {
    #[inline]
    pub fn new(order: Order, kind: CostKind, context: &Context) -> Self {
        let (queue, ceiling) = (Queue::new(kind, &context), context.ceiling(kind));
        Self { order, queue, ceiling, least_excluded: None, is_informed: false, sifting: None }
    }

    /// Whether a node with this `estimate` is below the ceiling.
    #[inline(never)]
    fn admits(&mut self, space: &impl Estimated, (node, cost): (NodeId, Key), estimate: Key) -> bool {
        let kind = space.kind();
        let estimate = if self.order == Order::Guess { space.heuristic(node) } else { estimate };
        let total =
            Some(estimate).filter(|&estimate| estimate < Key::MAX).and_then(|estimate| kind.plus(cost, estimate));
        let total = total.unwrap_or(kind.greatest());
        if total >= self.ceiling {
            self.least_excluded = Some(self.least_excluded.map_or(total, |least| least.min(total)));
        }
        total < self.ceiling
    }
}

impl<S: Estimated> Opens<S> for Ordered {
    #[inline(always)]
    fn open(&mut self, space: &mut S, node: NodeId, cost: Key) -> Result<(), Halt> {
        let (estimate, kind) = (space.estimate(node)?, space.kind());
        if estimate == Key::MAX {
            return Ok(());
        }
        let priority = match self.order {
            Order::Cost | Order::Estimate => {
                kind.plus(cost, estimate).ok_or_else(|| space.overflow(node, cost, estimate))?
            }
            Order::Weighted(weight) => {
                kind.plus(cost, kind.round_down(weight * kind.to_f64(estimate))).unwrap_or(kind.greatest())
            }
            Order::Guess => estimate,
        };
        self.is_informed |= estimate > 0;
        if (self.ceiling == Key::MAX || self.admits(space, (node, cost), estimate))
            && self.sifting.as_mut().map_or(Ok(true), |sifting| sifting.admit(space, node, cost))?
        {
            self.queue.push_as(kind.is_integer, node, priority, estimate);
        }
        Ok(())
    }
}

impl Frontier for Ordered {
    type Cost = Key;

    #[inline(always)]
    fn dives(&self) -> bool {
        self.is_informed || self.order == Order::Guess
    }

    #[inline(always)]
    fn least(&mut self) -> Option<Key> {
        self.queue.least()
    }

    #[inline(always)]
    fn pop(&mut self) -> Option<NodeId> {
        self.queue.pop()
    }

    #[inline(always)]
    fn upcoming(&self) -> Option<NodeId> {
        self.queue.upcoming()
    }

    #[inline(always)]
    fn next_dominated(&mut self) -> Option<NodeId> {
        self.sifting.as_mut()?.next_dominated()
    }

    #[cold]
    fn sort_ties(&mut self, cost: &dyn Fn(NodeId) -> Key) {
        if self.is_informed && self.order != Order::Guess {
            self.queue.sort_ties(cost);
        }
    }

    #[inline(always)]
    fn extent(&self) -> (usize, usize) {
        self.queue.extent()
    }
}
