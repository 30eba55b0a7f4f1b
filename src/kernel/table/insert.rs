//! The ways into a table: one state at a time, or a batch whose waits for memory overlap.

use std::borrow::Cow;
use std::hint::select_unpredictable;

use super::Table;
use crate::Reason;
use crate::engine::Halt;
use crate::kernel::batch::{Batch, Entry};
use crate::kernel::hints::{prefetch, prefetch_owned};
use crate::kernel::index::{Kind, Vacancy};
use crate::kernel::{Budget, Layout, NodeId};
use crate::puzzle::if_packed;

/// A batch is taken in groups of this many children, whose slots and states all fit in the nearest cache.
const GROUP: usize = 128;

impl<L: Layout, T> Table<L, T> {
    /// The state's id, and whether it is new. A known state keeps its data.
    #[inline]
    pub fn insert(&mut self, state: Cow<'_, L::State>, data: T, budget: &impl Budget) -> Result<(NodeId, bool), Halt> {
        let inserted = self.make_room_and_insert(state, data, budget)?;
        self.must_not_collide().map(|()| inserted)
    }

    #[inline(always)]
    fn make_room_and_insert(
        &mut self,
        state: Cow<'_, L::State>,
        data: T,
        budget: &impl Budget,
    ) -> Result<(NodeId, bool), Reason> {
        let layout = self.layout;
        if self.is_packed() {
            let inserted = if_packed(layout.packing(), |packing| {
                let mut bytes = Vec::with_capacity(64);
                let key = self.pack(packing, &state, &mut bytes);
                self.make_room(1, bytes.len(), budget)?;
                self.insert_packed((key, 0), &bytes, data)
            });
            return inserted.expect("the table has a packing");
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
        match self.probe_value(key, 0, &state) {
            Ok(known) => (known, false),
            Err(vacancy) => (self.push_value(vacancy, key, state.into_owned(), data), true),
        }
    }

    /// The same for a caller that needs no id. A dense array of bits then needs no branch on whether the state is new.
    #[inline(always)]
    pub fn add_directly(&mut self, state: Cow<'_, L::State>, data: T) {
        if self.layout.dense().is_none() || self.index.kind() != Kind::DenseBits {
            self.insert_directly(state, data);
            return;
        }
        let kept = self.len() + usize::from(self.index.mark(self.key_of_value(&state)));
        self.values.push(state.into_owned());
        self.data.push(data);
        self.values.truncate(kept);
        self.data.truncate(kept);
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
    ) -> Result<(), Halt> {
        if batch.is_empty() && other_bytes < self.other_room {
            return self.must_not_collide();
        }
        let count = if self.is_packed() { batch.packed.len() } else { batch.values.len() };
        let coming_bytes = batch.heap_bytes + batch.bytes.len() + batch.capacity();
        self.other_room = other_bytes + 256;
        self.make_room(count, coming_bytes + self.other_room, budget)?;
        batch.heap_bytes = 0;
        let layout = self.layout;
        if self.is_packed() {
            if_packed(layout.packing(), |_| self.absorb_packed(batch, first_data, absorbed)).transpose()?;
        } else if count > 0 {
            self.absorb_values(batch, first_data, absorbed);
        }
        self.must_not_collide()
    }

    #[inline(never)]
    fn absorb_values<D: Copy>(
        &mut self,
        batch: &mut Batch<L::State, D>,
        first_data: impl Fn(D) -> T,
        mut absorbed: impl FnMut(&mut Self, (NodeId, bool), D),
    ) {
        let mut skips = [0; GROUP];
        let mut entries = batch.values.drain(..);
        self.begin_mail(entries.as_slice());
        while entries.len() > 0 {
            self.look_ahead(entries.as_slice(), &mut skips);
            for &skip in &skips {
                self.follow_mail(entries.as_slice());
                let Some(Entry { key, state, data }) = entries.next() else { break };
                let found = match self.probe_value(key, skip, &state) {
                    Ok(known) => (known, false),
                    Err(vacancy) => (self.push_value(vacancy, key, state, first_data(data)), true),
                };
                absorbed(self, found, data);
            }
        }
    }

    #[inline(never)]
    fn absorb_packed<D: Copy>(
        &mut self,
        batch: &mut Batch<L::State, D>,
        first_data: impl Fn(D) -> T,
        mut absorbed: impl FnMut(&mut Self, (NodeId, bool), D),
    ) -> Result<(), Reason> {
        let mut skips = [0; GROUP];
        let (entries, all_bytes) = (batch.packed.drain(..), batch.bytes.drain(..));
        let (mut rest, mut coming) = (all_bytes.as_slice(), entries.as_slice());
        self.begin_mail(coming);
        while !coming.is_empty() {
            self.look_ahead(coming, &mut skips);
            for &skip in &skips {
                self.follow_mail(coming);
                let Some(&Entry { key, state: length, data }) = coming.split_off_first() else { break };
                let bytes;
                (bytes, rest) = rest.split_at(length);
                let found = self.insert_packed((key, skip), bytes, first_data(data))?;
                absorbed(self, found, data);
            }
        }
        Ok(())
    }

    /// Children that come from another shard have had no slot prefetched.
    #[inline(always)]
    fn begin_mail<X, D>(&self, entries: &[Entry<X, D>]) {
        if self.shards > 1 {
            entries.iter().take(GROUP).for_each(|entry| self.prefetch_slot(entry.key));
        }
    }

    /// The same for the next group. The mail itself may still lie in another core's cache.
    #[inline(always)]
    fn follow_mail<X, D>(&self, entries: &[Entry<X, D>]) {
        if self.shards > 1
            && let Some(later) = entries.get(GROUP)
        {
            prefetch(entries, GROUP + GROUP / 2);
            self.prefetch_slot(later.key);
        }
    }

    /// Starts to load the known states that the next group of `entries` will meet, and notes which slots each may skip.
    /// No branch here depends on what is loaded, so the waits overlap.
    fn look_ahead<X, D>(&self, entries: &[Entry<X, D>], skips: &mut [u8; GROUP]) {
        if !self.is_large() {
            return;
        }
        let group = &entries[..GROUP.min(entries.len())];
        for (entry, skip) in group.iter().zip(skips) {
            let index;
            (*skip, index) = self.index.guess(self.spread(entry.key));
            // The data of a known state is read only if it can be improved.
            self.prefetch(select_unpredictable(index < self.len(), index, 0), size_of::<T>() > size_of::<NodeId>());
        }
        if const { Self::OWNS_HEAP } {
            let known = group.iter().filter_map(|entry| self.values.get(self.index.guess(self.spread(entry.key)).1));
            known.for_each(prefetch_owned);
        }
    }

    #[inline(always)]
    fn insert_packed(&mut self, (key, skip): (u64, u8), bytes: &[u8], data: T) -> Result<(NodeId, bool), Reason> {
        match self.probe_packed(key, skip, bytes) {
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
