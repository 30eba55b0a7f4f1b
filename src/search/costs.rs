//! The cost of the way to each node.

use crate::engine::Reason;
use crate::puzzle::{CostKind, Key};
use crate::registry::{Edge, Keys, NodeId, reserve};

/// So many nodes fit before a search's arrays first grow.
pub(super) const FIRST_NODES: usize = 128;

/// An array of costs, and how they compare.
pub(crate) trait Costs {
    type Cost: Copy + PartialOrd;

    fn get(&self, node: NodeId) -> Self::Cost;

    /// Sets the cost of a node that has one, or of the next.
    fn set(&mut self, node: NodeId, cost: Self::Cost) -> Result<(), Reason>;

    /// Whether `cost` is less than `other` by enough to matter.
    fn beats(&self, cost: Self::Cost, other: Self::Cost) -> bool;

    /// Moves the edges that may improve on their children to the front, and counts them. All their loads can then overlap.
    fn sift(&mut self, edges: &mut [Edge<Self::Cost>], len: usize) -> Result<usize, Reason>;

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
    fn set(&mut self, node: NodeId, cost: C) -> Result<(), Reason> {
        match self.get_mut(node.index()) {
            Some(known) => *known = cost,
            None => {
                reserve(self, if self.is_empty() { FIRST_NODES } else { 1 })?;
                self.push(cost);
            }
        }
        Ok(())
    }

    #[inline(always)]
    fn beats(&self, cost: C, other: C) -> bool {
        cost < other
    }

    #[inline(always)]
    fn sift(&mut self, edges: &mut [Edge<C>], _: usize) -> Result<usize, Reason> {
        let last = self.len() - 1;
        Ok(keep_if(edges, |edge| (edge.child.index() > last) | (edge.cost < self[edge.child.index().min(last)])))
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
pub(crate) struct KeyCosts(Keys, pub(super) CostKind);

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
    fn set(&mut self, node: NodeId, cost: Key) -> Result<(), Reason> {
        self.0.set(node.index(), cost)
    }

    #[inline(always)]
    fn beats(&self, cost: Key, other: Key) -> bool {
        self.1.beats(cost, other)
    }

    #[inline(always)]
    fn sift(&mut self, edges: &mut [Edge<Key>], len: usize) -> Result<usize, Reason> {
        self.0.cover(len)?;
        Ok(keep_if(edges, |edge| edge.cost < self.get(edge.child)))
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

/// Either answer is likely, so this does not branch on it.
#[inline(always)]
fn keep_if<C: Copy>(edges: &mut [Edge<C>], is_kept: impl Fn(&Edge<C>) -> bool) -> usize {
    let mut kept = 0;
    for place in 0..edges.len() {
        let edge = edges[place];
        edges[kept] = edge;
        kept += usize::from(is_kept(&edge));
    }
    kept
}
