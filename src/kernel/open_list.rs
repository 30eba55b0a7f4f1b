use std::marker::PhantomData;

use crate::engine::Context;
use crate::puzzle::CostKind;
use crate::registry::{Account, NodeId};
use crate::search::Queue;
use crate::{Cost, Reason};

/// Nodes in order of priority, the least first. It charges its own bytes to the memory limit.
///
/// Ties go to the least estimate, where the priorities are integers that lie close together, and then to the newest. So A*
/// dives towards the goal among equals. Floats that differ only by rounding tie.
pub struct OpenList<'a, C> {
    queue: Queue,
    cost: PhantomData<C>,
    account: Account,
    context: &'a Context,
}

impl<'a, C: Cost> OpenList<'a, C> {
    /// An empty list.
    pub fn new(context: &'a Context) -> Self {
        Self {
            queue: Queue::new(CostKind::of::<C>(), &context),
            cost: PhantomData,
            account: Account::default(),
            context,
        }
    }

    /// Adds a node. Neither number may be negative or NaN. It fails at the memory limit.
    #[inline]
    pub fn push(&mut self, node: NodeId, priority: C, estimate: C) -> Result<(), Reason> {
        self.queue.push(node, priority.key(), estimate.key());
        self.account.cover(self.queue.size(), &self.context)
    }

    /// The least priority. A float is rounded down a little.
    #[inline]
    pub fn least(&mut self) -> Option<C> {
        self.queue.least().map(C::from_key)
    }

    /// Takes a node of the least priority.
    #[inline]
    pub fn pop(&mut self) -> Option<NodeId> {
        self.queue.pop()
    }
}
