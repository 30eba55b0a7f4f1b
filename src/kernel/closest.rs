//! The state of least guess, for a search that may end without a route.

use super::{NodeId, Table};
use crate::Puzzle;
use crate::engine::{Context, Reason};
use crate::puzzle::Arithmetic;

/// Follows one table as it grows. If the caller did not ask for the closest state, that is one comparison a batch.
pub(crate) struct Closest {
    /// The index of the first state that has not been looked at.
    unseen: usize,
    /// The sort key of the least guess, and the first node that had it.
    best: Option<(u64, NodeId)>,
}

impl Closest {
    #[inline(always)]
    pub fn new(context: &Context) -> Self {
        Self { unseen: if context.wants_closest() { 0 } else { usize::MAX }, best: None }
    }

    /// Looks at the states that are new since the last call.
    #[inline(always)]
    pub fn update<P: Puzzle, T>(&mut self, table: &Table<&P, T>) {
        if self.unseen < table.len() {
            self.look_at_new(table);
        }
    }

    #[inline(never)]
    fn look_at_new<P: Puzzle, T>(&mut self, table: &Table<&P, T>) {
        let new = (std::mem::replace(&mut self.unseen, table.len())..table.len()).map(NodeId::at);
        self.best = new.map(|id| (table.layout().guess(&table.state(id)).key(), id)).chain(self.best).min();
    }

    /// Hands the context the way to the closest state.
    #[inline(always)]
    pub fn offer<P: Puzzle, T>(
        &mut self,
        table: &Table<&P, T>,
        context: &Context,
        route_to: impl FnOnce(NodeId) -> Result<Vec<P::State>, Reason>,
    ) {
        self.update(table);
        if let Some(Ok(states)) = self.best.map(|(_, id)| route_to(id)) {
            context.offer_closest(table.layout(), states);
        }
    }
}
