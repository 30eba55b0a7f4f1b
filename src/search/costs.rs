//! The cost of the way to each node.

use crate::engine::Reason;
use crate::puzzle::{CostKind, Key};
use crate::registry::{Keys, NodeId, try_push};

/// An array of costs, and how they compare.
pub(crate) trait Costs {
    type Cost: Copy + PartialOrd;

    fn get(&self, node: NodeId) -> Self::Cost;

    /// Gives the next node its cost.
    fn push(&mut self, cost: Self::Cost) -> Result<(), Reason>;

    /// Changes the cost of a node that has one.
    fn set(&mut self, node: NodeId, cost: Self::Cost) -> Result<(), Reason>;

    /// Whether `cost` is less than `other` by enough to matter.
    fn beats(&self, cost: Self::Cost, other: Self::Cost) -> bool;

    fn prefetch(&self, node: NodeId);

    fn size(&self) -> usize;
}

/// Costs that can only be compared.
impl<C: Copy + PartialOrd> Costs for Vec<C> {
    type Cost = C;

    #[inline(always)]
    fn get(&self, node: NodeId) -> C {
        self[node.index()]
    }

    #[inline(always)]
    fn push(&mut self, cost: C) -> Result<(), Reason> {
        try_push(self, cost)
    }

    #[inline(always)]
    fn set(&mut self, node: NodeId, cost: C) -> Result<(), Reason> {
        self[node.index()] = cost;
        Ok(())
    }

    #[inline(always)]
    fn beats(&self, cost: C, other: C) -> bool {
        cost < other
    }

    #[inline(always)]
    fn prefetch(&self, node: NodeId) {
        crate::machine::prefetch(self, node.index());
    }

    fn size(&self) -> usize {
        size_of_val(&self[..])
    }
}

/// A puzzle's costs. That of a node which has not been reached is [`Key::MAX`].
pub(crate) struct KeyCosts(pub(super) Keys, pub(super) CostKind);

impl KeyCosts {
    #[inline]
    pub fn new(kind: CostKind) -> Self {
        Self(Keys::new(kind), kind)
    }
}

impl Costs for KeyCosts {
    type Cost = Key;

    #[inline(always)]
    fn get(&self, node: NodeId) -> Key {
        self.0.get(node.index())
    }

    #[inline(always)]
    fn push(&mut self, cost: Key) -> Result<(), Reason> {
        self.0.push(cost)
    }

    #[inline(always)]
    fn set(&mut self, node: NodeId, cost: Key) -> Result<(), Reason> {
        self.0.set(node.index(), cost)
    }

    #[inline(always)]
    fn beats(&self, cost: Key, other: Key) -> bool {
        self.1.beats(cost, other)
    }

    #[inline(always)]
    fn prefetch(&self, node: NodeId) {
        self.0.prefetch(node.index());
    }

    #[inline(always)]
    fn size(&self) -> usize {
        self.0.size()
    }
}
