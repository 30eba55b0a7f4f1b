//! What the search loops ask of their states. A registry answers, and so do the closures of `quick`.

use std::ops::Range;

use super::{Budget, NodeId, Sieve, try_push};
use crate::engine::{Halt, Reason};
use crate::puzzle::{CostKind, Key};

/// A node to expand, with the cost of the way to it.
#[derive(Clone, Copy)]
pub(crate) struct Parent<C> {
    pub node: NodeId,
    /// A node whose state need not be looked up among the children. Most moves can be undone.
    pub before: Option<NodeId>,
    pub cost: C,
}

/// A move, with the cost of the way to its child through its parent.
#[derive(Clone, Copy)]
pub(crate) struct Edge<C> {
    pub parent: NodeId,
    pub child: NodeId,
    pub cost: C,
}

/// Takes edges. A new child has the next id.
pub(crate) trait EdgeSink<C: Copy> {
    fn add(&mut self, edge: Edge<C>) -> Result<(), Reason>;

    /// The same for a new child. A space that gives its edges one by one calls this for each such.
    #[inline(always)]
    fn add_new(&mut self, edge: Edge<C>) -> Result<(), Reason> {
        self.add(edge)
    }

    /// The node before this one on its cheapest way so far, if the sink keeps that.
    #[inline(always)]
    fn parent_of(&self, _node: NodeId) -> Option<NodeId> {
        None
    }

    /// Takes several, and may overwrite them. No child's index is as high as `len`.
    #[inline]
    fn add_all(&mut self, edges: &mut [Edge<C>], _len: usize) -> Result<(), Reason> {
        edges.iter().try_for_each(|&edge| self.add(edge))
    }
}

impl<C: Copy> EdgeSink<C> for Vec<Edge<C>> {
    #[inline]
    fn add(&mut self, edge: Edge<C>) -> Result<(), Reason> {
        try_push(self, edge)
    }
}

/// States by their ids, and moves with costs.
pub(crate) trait Space {
    type Cost: Copy + PartialOrd;

    fn budget(&self) -> impl Budget;

    /// How many states it has met.
    fn len(&self) -> usize;

    fn is_goal(&mut self, node: NodeId) -> bool;

    /// How many nodes the next batch may have, which is at least 1.
    fn batch_limit(&self) -> usize;

    /// Gives the edges from the `parents`, which are within that limit.
    fn expand(&mut self, parents: &[Parent<Self::Cost>], sink: &mut impl EdgeSink<Self::Cost>) -> Result<(), Halt>;

    /// Gives the edges that [`expand`](Space::expand) has held back, to look their children up together.
    #[inline(always)]
    fn flush(&mut self, _sink: &mut impl EdgeSink<Self::Cost>) -> Result<(), Halt> {
        Ok(())
    }

    /// Whether it has grown so large that states should be loaded before their turn.
    #[inline(always)]
    fn misses_cache(&self) -> bool {
        self.len() > 1 << 14
    }

    /// Says that the node's turn is likely to come soon.
    #[inline(always)]
    fn prefetch(&self, _node: NodeId) {}
}

/// A space with a heuristic, whose costs can be added outside an expansion.
pub(crate) trait Informed: Space {
    fn zero() -> Self::Cost;

    fn sum(&self, cost: Self::Cost, other: Self::Cost) -> Result<Self::Cost, Halt>;

    /// `cost` plus the node's heuristic, or `None` for a dead end.
    fn total(&mut self, node: NodeId, cost: Self::Cost) -> Result<Option<Self::Cost>, Halt>;

    /// Whether `cost` is less than `other` by enough to matter.
    fn beats(&self, cost: Self::Cost, other: Self::Cost) -> bool {
        cost < other
    }

    /// Whether a route may cost this much.
    fn allows(&self, _cost: Self::Cost) -> bool {
        true
    }

    /// Fails if the search must stop.
    fn check(&mut self) -> Result<(), Halt> {
        Ok(())
    }
}

/// A registry's states, as an open list asks about them.
pub(crate) trait Estimated: Space<Cost = Key> {
    fn kind(&self) -> CostKind;

    /// The node's heuristic or guess, as the registry evaluates it. [`Key::MAX`] for a dead end.
    fn estimate(&mut self, node: NodeId) -> Result<Key, Halt>;

    /// Says whether the node is a goal, or no state in the `sieve` dominates it at its cost. It then joins them, under the tag.
    fn sift(&mut self, sieve: &mut Sieve, applicant: (NodeId, Key, u32)) -> Result<bool, Reason>;

    /// Its heuristic, whatever the registry evaluates.
    fn heuristic(&self, node: NodeId) -> Key;

    /// The error for an `estimate` that cannot be added to the node's `cost`.
    fn overflow(&self, node: NodeId, cost: Key, estimate: Key) -> Halt;
}

/// States by their ids, and moves that only count.
pub(crate) trait Unweighted {
    fn budget(&self) -> impl Budget;

    /// How many nodes the next batch may have, which is at least 1.
    fn batch_limit(&self) -> usize;

    /// Expands the nodes with these indices, and appends the parent of each new state to `parents`.
    fn discover(&mut self, nodes: Range<usize>, parents: &mut Vec<Option<NodeId>>) -> Result<(), Halt>;
}
