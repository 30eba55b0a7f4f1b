//! The ways into a table: one state at a time, or a batch whose waits for memory overlap.

use std::borrow::Cow;

use super::Table;
use crate::Reason;
use crate::kernel::batch::{Batch, Entry};
use crate::kernel::hints::{prefetch, prefetch_owned};
use crate::kernel::index::Vacancy;
use crate::kernel::{Budget, Layout, NodeId};

/// How many children ahead of its use a slot is prefetched. The state that it names follows at half the distance, and
/// what that owns at a quarter.
const AHEAD: usize = 32;

impl<L: Layout, T> Table<L, T> {
    /// The state's id, and whether it is new. A known state keeps its data.
    #[inline]
    pub fn insert(
        &mut self,
        state: Cow<'_, L::State>,
        data: T,
        budget: &impl Budget,
    ) -> Result<(NodeId, bool), Reason> {
        let layout = self.layout;
        if let Some(packing) = layout.packing() {
            let mut bytes = Vec::with_capacity(64);
            let key = self.pack(packing, &state, &mut bytes);
            self.make_room(1, bytes.len(), budget)?;
            return self.insert_packed(key, &bytes, data);
        }
        if !self.has_direct_room() {
            self.make_room(1, layout.heap_bytes(&state), budget)?;
        }
        Ok(self.insert_directly(state, data))
    }

    /// Whether a state should skip the batch. That pays while it is plain and the table is in the cache.
    #[inline(always)]
    pub fn has_direct_room(&self) -> bool {
        !Self::OWNS_HEAP && !self.is_packed() && self.len() < self.direct_room
    }

    /// As [`insert`](Table::insert), where there is room.
    #[inline(always)]
    pub fn insert_directly(&mut self, state: Cow<'_, L::State>, data: T) -> (NodeId, bool) {
        let key = self.key_of_value(&state);
        match self.probe_value(key, &state) {
            Ok(known) => (known, false),
            Err(vacancy) => (self.push_value(vacancy, key, state.into_owned(), data), true),
        }
    }

    /// Empties the batch into the table. `first_data` gives a new state its data. `absorbed` hears of each child: its
    /// id, whether it is new, and what came with it. `other_bytes` are counted with the table's.
    ///
    /// If this fails, the table still gives its states and their data, but finds none.
    #[inline(always)]
    pub fn absorb<D: Copy>(
        &mut self,
        batch: &mut Batch<L::State, D>,
        (other_bytes, budget): (usize, &impl Budget),
        first_data: impl Fn(D) -> T,
        absorbed: impl FnMut(&mut Self, (NodeId, bool), D),
    ) -> Result<(), Reason> {
        if batch.is_empty() && other_bytes < self.other_room {
            return Ok(());
        }
        let count = if self.is_packed() { batch.packed.len() } else { batch.values.len() };
        let coming_bytes = batch.heap_bytes + batch.bytes.len() + batch.capacity();
        self.other_room = other_bytes + 256;
        self.make_room(count, coming_bytes + self.other_room, budget)?;
        batch.heap_bytes = 0;
        if count == 0 { Ok(()) } else { self.insert_all(batch, first_data, absorbed) }
    }

    #[inline(never)]
    fn insert_all<D: Copy>(
        &mut self,
        batch: &mut Batch<L::State, D>,
        first_data: impl Fn(D) -> T,
        mut absorbed: impl FnMut(&mut Self, (NodeId, bool), D),
    ) -> Result<(), Reason> {
        if self.is_packed() {
            let (mut entries, all_bytes) = (batch.packed.drain(..), batch.bytes.drain(..));
            let mut rest = all_bytes.as_slice();
            self.begin_batch(entries.as_slice());
            while let Some(Entry { key, state: length, data }) = self.next_of(&mut entries) {
                let bytes;
                (bytes, rest) = rest.split_at(length);
                let found = self.insert_packed(key, bytes, first_data(data))?;
                absorbed(self, found, data);
            }
        } else {
            let mut entries = batch.values.drain(..);
            self.begin_batch(entries.as_slice());
            while let Some(Entry { key, state, data }) = self.next_of(&mut entries) {
                let found = match self.probe_value(key, &state) {
                    Ok(known) => (known, false),
                    Err(vacancy) => (self.push_value(vacancy, key, state, first_data(data)), true),
                };
                absorbed(self, found, data);
            }
        }
        Ok(())
    }

    /// Children that come from another shard have had no slot prefetched.
    #[inline(always)]
    fn begin_batch<X, D>(&self, entries: &[Entry<X, D>]) {
        if self.is_large() {
            if self.shards > 1 {
                entries.iter().take(AHEAD).for_each(|entry| self.prefetch_slot(entry.key));
            }
            entries.iter().take(AHEAD / 2).for_each(|entry| self.prefetch_known(entry.key));
        }
    }

    /// Takes the next child, and prefetches for those behind it.
    #[inline(always)]
    fn next_of<X, D>(&self, entries: &mut std::vec::Drain<'_, Entry<X, D>>) -> Option<Entry<X, D>> {
        if self.is_large() {
            let coming = entries.as_slice();
            if self.shards > 1 {
                // The batch itself may lie in another core's cache.
                prefetch(coming, 4 * AHEAD);
                coming.get(AHEAD).inspect(|far| self.prefetch_slot(far.key));
            }
            coming.get(AHEAD / 2).inspect(|near| self.prefetch_known(near.key));
            if Self::OWNS_HEAP
                && let Some(nearest) = coming.get(AHEAD / 4)
                && let Some(known) = self.values.get(self.index.likely_state(self.spread(nearest.key)))
            {
                prefetch_owned(known);
            }
        }
        entries.next()
    }

    #[inline(always)]
    fn prefetch_known(&self, key: u64) {
        let index = self.index.likely_state(self.spread(key));
        // The data of a known state is read only if it can be improved.
        self.prefetch(if index < self.len() { index } else { 0 }, size_of::<T>() > size_of::<NodeId>());
    }

    #[inline(always)]
    fn insert_packed(&mut self, key: u64, bytes: &[u8], data: T) -> Result<(NodeId, bool), Reason> {
        match self.probe_packed(key, bytes) {
            Ok(known) => Ok((known, false)),
            Err(vacancy) => {
                self.arena.push(bytes)?;
                Ok((self.push_data(vacancy, data), true))
            }
        }
    }

    #[inline(always)]
    fn push_value(&mut self, vacancy: Vacancy, key: u64, state: L::State, data: T) -> NodeId {
        self.owned_bytes += self.layout.heap_bytes(&state);
        if self.keeps_hashes() {
            self.hashes.push((key >> 32) as u32);
        }
        self.values.push(state);
        self.push_data(vacancy, data)
    }

    #[inline(always)]
    fn push_data(&mut self, vacancy: Vacancy, data: T) -> NodeId {
        let id = NodeId::at(self.len());
        self.index.occupy(vacancy, id);
        self.data.push(data);
        id
    }
}
