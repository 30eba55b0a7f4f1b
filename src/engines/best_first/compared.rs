//! The orders for costs that can only be added and compared.

use super::search::Frontier;
use crate::engine::Halt;
use crate::kernel::{Layout, NodeId, Quickheap, Reached};

/// How many nodes ahead of its turn a node is loaded.
const AHEAD: usize = 6;

/// Open nodes by the priority that `rank` gives for a state and its cost. A tie goes to the greater `T` that comes with it.
#[derive(Clone)]
pub(crate) struct Compared<C, T, R> {
    heap: Quickheap<C, T>,
    rank: R,
}

impl<C: Copy + PartialOrd, T: Copy + PartialOrd, R> Compared<C, T, R> {
    #[inline(always)]
    pub fn new(rank: R) -> Self {
        Self { heap: Quickheap::new(), rank }
    }
}

/// Gives a node its priority and what breaks its ties, or `None` for a dead end.
pub(crate) trait Rank<S, C, T> {
    fn rank(&mut self, state: &S, cost: C) -> Result<Option<(C, T)>, Halt>;
}

impl<S, C, T, F: FnMut(&S, C) -> Result<Option<(C, T)>, Halt>> Rank<S, C, T> for F {
    #[inline(always)]
    fn rank(&mut self, state: &S, cost: C) -> Result<Option<(C, T)>, Halt> {
        self(state, cost)
    }
}

/// The cost alone, as a type that has a name.
#[derive(Clone)]
pub(crate) struct ByCost;

impl<S, C> Rank<S, C, ()> for ByCost {
    #[inline(always)]
    fn rank(&mut self, _: &S, cost: C) -> Result<Option<(C, ())>, Halt> {
        Ok(Some((cost, ())))
    }
}

impl<L: Layout, C: Copy + PartialOrd, T: Copy + PartialOrd, R: Rank<L::State, C, T>> Frontier<L, C>
    for Compared<C, T, R>
{
    type Priority = C;

    #[inline(always)]
    fn open(&mut self, node: Reached<'_, L, C>) -> Result<(), Halt> {
        if let Some((priority, tie)) = self.rank.rank(&node.state(), node.cost)? {
            self.heap.push(node.id, priority, tie);
        }
        Ok(())
    }

    #[inline(always)]
    fn least(&mut self) -> Option<C> {
        self.heap.least()
    }

    #[inline(always)]
    fn pop(&mut self) -> Option<NodeId> {
        self.heap.pop()
    }

    #[inline(always)]
    fn upcoming(&self) -> Option<NodeId> {
        self.heap.upcoming(AHEAD)
    }
}
