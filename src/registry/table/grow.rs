//! How a table makes its room and counts its bytes.
//!
//! It does so when it holds certain numbers of states, however they came. So a limit on memory stops a search at the same
//! state on any number of threads.

use super::{DECLARED_AHEAD, Table};
use crate::Reason;
use crate::puzzle::Dense;
use crate::registry::index::{Index, Stored};
use crate::registry::vectors::{overhead, reserve};
use crate::registry::{Budget, Indexing, Layout, NodeId, Unlimited};

/// Ids are 32 bits, and a hash table is at most three quarters full.
const MOST_STATES: usize = 3 << 30;

impl<L: Layout, T> Table<L, T> {
    /// Makes room for at least one more state.
    #[inline(always)]
    pub fn make_room(&mut self, budget: &impl Budget) -> Result<(), Reason> {
        if self.len() < self.room && self.owned_bytes <= self.owned_room { Ok(()) } else { self.grow(budget) }
    }

    /// Forgets the states from the index `len` on, and keeps their room.
    pub fn truncate(&mut self, len: usize) {
        for id in (len..self.len()).rev().map(NodeId::at) {
            self.index.forget_last(self.stored_key(id.index()), self.layout.dense().is_some(), id);
            self.owned_bytes -= match self.value(id) {
                Some(state) => self.layout.heap_bytes(state),
                None => self.arena.get(id.index()).len(),
            }
            .min(self.owned_bytes);
        }
        self.values.truncate(len);
        self.data.truncate(len);
        self.hashes.truncate(len);
        if self.is_packed() {
            self.arena.truncate(len);
        }
    }

    /// Whether [`keep_only`](Table::keep_only) can be used, and is quicker than to forget the states one by one.
    pub fn suits_sweep(&self) -> bool {
        !self.is_packed() && self.len() >= self.index.size() / 64
    }

    /// Forgets all the states but those that are `kept`, which are in order and get the first ids.
    pub fn keep_only(&mut self, kept: &[NodeId], budget: &impl Budget) -> Result<(), Reason> {
        for (place, node) in kept.iter().enumerate() {
            self.values.swap(place, node.index());
            self.data.swap(place, node.index());
            if self.keeps_hashes() {
                self.hashes.swap(place, node.index());
            }
        }
        let freed: usize = self.values.drain(kept.len()..).map(|state| self.layout.heap_bytes(&state)).sum();
        self.owned_bytes = self.owned_bytes.saturating_sub(freed);
        self.data.truncate(kept.len());
        self.hashes.truncate(kept.len());
        self.rebuild_index(0, |index, stored| index.refill(&stored, budget))
    }

    /// Builds the index anew, for another use.
    pub fn reindex(&mut self, indexing: Indexing, budget: &impl Budget) -> Result<(), Reason> {
        self.index = Index::new(self.layout.dense().map(Dense::index_count), indexing, budget);
        self.index.mark_broken();
        self.grow(budget)
    }

    /// Makes the table find its states again, if a halt came while it was growing.
    pub fn repair(&mut self) -> Result<(), Reason> {
        if self.index.is_broken() { self.reindex(Indexing::CompactIds, &Unlimited) } else { Ok(()) }
    }

    #[cold]
    fn grow(&mut self, budget: &dyn Budget) -> Result<(), Reason> {
        let (len, hash_bytes) = (self.len(), 4 * usize::from(self.keeps_hashes()));
        let each = size_of::<T>() + hash_bytes + if self.is_packed() { 0 } else { size_of::<L::State>() };
        let step = (len / 64).max(DECLARED_AHEAD / each.max(4)).clamp(1, len.max(16));
        (self.room, self.direct_room) = (0, 0);
        if len + step > MOST_STATES {
            return Err(Reason::Memory);
        }
        self.owned_room = self.owned_bytes + DECLARED_AHEAD.max(self.owned_bytes / 64);
        let bytes = (len + step) * each + self.owned_room;
        self.account.cover(bytes + self.overhead() + self.index.size(), budget)?;
        reserve(&mut self.data, step)?;
        if self.keeps_hashes() {
            reserve(&mut self.hashes, step)?;
        }
        if !self.is_packed() {
            reserve(&mut self.values, step)?;
        }
        self.grow_index(len + 1, bytes + self.overhead(), budget)?;
        self.room = (len + step).min(self.index.room());
        self.direct_room = if self.is_large() { 0 } else { self.room };
        Ok(())
    }

    fn overhead(&self) -> usize {
        overhead(&self.data) + overhead(&self.values) + overhead(&self.hashes) + self.arena.overhead()
    }

    /// `bytes` is the table's size without its index.
    fn grow_index(&mut self, wanted: usize, bytes: usize, budget: &dyn Budget) -> Result<(), Reason> {
        if wanted <= self.index.room() && !self.index.is_broken() {
            return Ok(());
        }
        self.rebuild_index(bytes, |index, stored| index.grow(wanted, stored, budget))
    }

    /// The index is rebuilt from the states, so it is lent out meanwhile.
    fn rebuild_index(
        &mut self,
        bytes: usize,
        build: impl FnOnce(&mut Index, Stored<'_>) -> Result<(), Reason>,
    ) -> Result<(), Reason> {
        let (mut index, mut account) = (std::mem::take(&mut self.index), std::mem::take(&mut self.account));
        let stored = Stored {
            states: self.len(),
            has_dense_keys: self.layout.dense().is_some(),
            keys: &|first, keys| keys.iter_mut().zip(first..).for_each(|(key, index)| *key = self.stored_key(index)),
            bytes,
            account: &mut account,
        };
        let built = build(&mut index, stored);
        (self.index, self.account) = (index, account);
        built
    }
}
