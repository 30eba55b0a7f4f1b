//! How a table makes its room and counts its bytes.

use super::Table;
use crate::Reason;
use crate::kernel::arena::Arena;
use crate::kernel::index::{Index, Stored};
use crate::kernel::vectors::{overhead, reserve};
use crate::kernel::{Budget, Indexing, Layout, Unlimited};

/// Ids are 32 bits, and a hash table is at most three quarters full.
const MOST_STATES: usize = 3 << 30;
/// States that are inserted directly are declared once they take this much.
const UNDECLARED_BYTES: usize = 16 << 10;

impl<L: Layout, T> Table<L, T> {
    /// The bytes of `states` states, apart from the index.
    #[inline(always)]
    fn size_of_states(&self, states: usize) -> usize {
        if self.is_packed() {
            states * size_of::<T>() + self.arena.size() + self.owned_bytes
        } else {
            states * (size_of::<L::State>() + size_of::<T>() + 4 * usize::from(self.keeps_hashes())) + self.owned_bytes
        }
    }

    #[inline]
    pub(super) fn make_room(&mut self, states: usize, extra_bytes: usize, budget: &impl Budget) -> Result<(), Reason> {
        let wanted = self.len() + states;
        let bytes = self.size_of_states(wanted) + extra_bytes;
        self.account.cover(bytes + self.fixed_bytes, budget)?;
        if wanted > self.room {
            self.direct_room = 0;
            self.grow(wanted, bytes, budget)?;
        }
        let undeclared = UNDECLARED_BYTES / size_of::<(L::State, T, u32)>();
        self.direct_room = if self.is_large() { 0 } else { self.room.min(wanted + undeclared) };
        Ok(())
    }

    /// Forgets the states, and keeps the room for as many again.
    pub fn clear(&mut self) {
        self.values.clear();
        self.data.clear();
        self.hashes.clear();
        self.index.clear();
        (self.arena, self.owned_bytes, self.direct_room) = (Arena::default(), 0, 0);
    }

    /// Makes the table find its states again, if a halt came while it was growing.
    pub fn repair(&mut self) -> Result<(), Reason> {
        if !self.index.is_broken() {
            return Ok(());
        }
        self.index = Index::new(None, Indexing::Ids, self.shards, &Unlimited);
        self.grow(self.len().max(self.index.room() + 1), 0, &Unlimited)
    }

    #[cold]
    fn grow(&mut self, wanted: usize, bytes: usize, budget: &dyn Budget) -> Result<(), Reason> {
        let most_states = MOST_STATES / self.shards;
        if wanted > most_states {
            return Err(Reason::Memory);
        }
        let extra = wanted - self.len();
        reserve(&mut self.data, extra)?;
        let extra = self.data.capacity().min(2 * wanted) - self.len();
        let room = self.len() + extra;
        if self.keeps_hashes() {
            reserve(&mut self.hashes, extra)?;
        }
        if !self.is_packed() {
            reserve(&mut self.values, extra)?;
        }
        let overhead = overhead(&self.data) + overhead(&self.values) + overhead(&self.hashes);

        // The index is rebuilt from the states, so it is lent out meanwhile.
        let (mut index, mut account) = (std::mem::take(&mut self.index), std::mem::take(&mut self.account));
        let stored = Stored {
            states: self.len(),
            has_dense_keys: self.layout.dense().is_some(),
            keys: &|first, keys| keys.iter_mut().zip(first..).for_each(|(key, index)| *key = self.stored_key(index)),
            bytes: bytes + overhead,
            account: &mut account,
        };
        let grown = index.grow(wanted, stored, budget);
        (self.index, self.account) = (index, account);
        self.fixed_bytes = self.index.size() + overhead;
        self.room = room.min(self.index.room()).min(most_states);
        grown
    }
}
