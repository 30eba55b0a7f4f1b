//! An open list, and what gives each node its priority there.

use super::open::{Queue, Quickheap};
use crate::engine::Halt;
use crate::puzzle::Key;
use crate::registry::{Informed, NodeId};

/// How many nodes ahead of its turn a node is loaded.
const AHEAD: usize = 6;

/// Open nodes, by priorities that are costs.
pub(crate) trait Frontier {
    type Cost: Copy + PartialOrd;

    /// Whether the order among equal priorities leads towards a goal, and so must be kept.
    fn dives(&self) -> bool;

    fn least(&mut self) -> Option<Self::Cost>;

    /// Takes a node of the priority that `least` has just given. It may have been closed since it was added.
    fn pop(&mut self) -> Option<NodeId>;

    /// A node whose turn is likely to come soon.
    fn upcoming(&self) -> Option<NodeId>;

    /// A node that has been dominated since it was added, and need not be expanded.
    #[inline(always)]
    fn next_dominated(&mut self) -> Option<NodeId> {
        None
    }

    /// Puts the nodes of the least priority in order of `cost`, the greatest first, unless it keeps them so by itself.
    fn sort_ties(&mut self, _cost: &dyn Fn(NodeId) -> Self::Cost) {}

    /// How many nodes it holds, and their bytes, if it counts them.
    #[inline(always)]
    fn extent(&self) -> (usize, usize) {
        (0, 0)
    }
}

/// A frontier that can rank the nodes of a space `S`.
pub(crate) trait Opens<S>: Frontier {
    /// Adds the node, unless it is a dead end.
    fn open(&mut self, space: &mut S, node: NodeId, cost: Self::Cost) -> Result<(), Halt>;
}

/// By the cost alone.
impl Frontier for Queue {
    type Cost = Key;

    fn dives(&self) -> bool {
        false
    }

    #[inline(always)]
    fn least(&mut self) -> Option<Key> {
        self.least()
    }

    #[inline(always)]
    fn pop(&mut self) -> Option<NodeId> {
        self.pop()
    }

    #[inline(always)]
    fn upcoming(&self) -> Option<NodeId> {
        self.upcoming()
    }

    #[inline(always)]
    fn extent(&self) -> (usize, usize) {
        (self.len(), self.size())
    }
}

impl<S> Opens<S> for Queue {
    #[inline(always)]
    fn open(&mut self, _: &mut S, node: NodeId, cost: Key) -> Result<(), Halt> {
        self.push(node, cost, 0);
        Ok(())
    }
}

/// The order of A*, for costs that can only be added and compared. Of equal totals, the node that has come farthest goes first.
#[derive(Clone)]
pub(crate) struct ByTotal<C>(Quickheap<C, C>);

impl<C: Copy + PartialOrd> ByTotal<C> {
    #[inline(always)]
    pub fn new() -> Self {
        Self(Quickheap::new())
    }
}

impl<C: Copy + PartialOrd> Frontier for ByTotal<C> {
    type Cost = C;

    #[inline(always)]
    fn dives(&self) -> bool {
        true
    }

    #[inline(always)]
    fn least(&mut self) -> Option<C> {
        self.0.least()
    }

    #[inline(always)]
    fn pop(&mut self) -> Option<NodeId> {
        self.0.pop()
    }

    #[inline(always)]
    fn upcoming(&self) -> Option<NodeId> {
        self.0.upcoming(AHEAD)
    }
}

impl<S: Informed> Opens<S> for ByTotal<S::Cost> {
    #[inline(always)]
    fn open(&mut self, space: &mut S, node: NodeId, cost: S::Cost) -> Result<(), Halt> {
        if let Some(total) = space.total(node, cost)? {
            self.0.push(node, total, cost);
        }
        Ok(())
    }
}
