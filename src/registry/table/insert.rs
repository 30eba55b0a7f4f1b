//! The ways into a table: one state at a time, or a batch whose waits for memory overlap.

use std::borrow::Cow;
use std::hint::select_unpredictable;

use super::Table;
use crate::Reason;
use crate::engine::Halt;
use crate::machine::prefetch_owned;
use crate::puzzle::if_packed;
use crate::registry::batch::{Batch, Entry};
use crate::registry::index::{Kind, Vacancy};
use crate::registry::{Budget, Layout, NodeId};

/// A batch is taken in groups of this many children, whose slots and states all fit in the nearest cache.
pub(super) const GROUP: usize = 128;

impl<L: Layout, T> Table<L, T> {
    /// The state's id, and whether it is new. A known state keeps its data.
    #[inline]
    pub fn insert(&mut self, state: Cow<'_, L::State>, data: T, budget: &impl Budget) -> Result<(NodeId, bool), Halt> {
        self.make_room(budget)?;
        let layout = self.layout;
        let inserted = if self.is_packed() {
            let inserted = if_packed(layout.packing(), |packing| {
                let mut bytes = Vec::with_capacity(64);
                self.insert_packed((self.pack(packing, &state, &mut bytes), 0), &bytes, data)
            });
            inserted.expect("the table has a packing")?
        } else {
            self.insert_directly(state, data)
        };
        self.must_not_collide().map(|()| inserted)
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
        if self.layout.dense().is_some() && !Self::OWNS_HEAP && self.index.kind() == Kind::DenseBits {
            // A search that keeps only bits needs no id of a known state, and so no branch on whether it is new.
            let (len, is_new) = (self.len(), self.index.mark(key));
            self.values.push(state.into_owned());
            self.data.push(data);
            self.values.truncate(len + usize::from(is_new));
            self.data.truncate(len + usize::from(is_new));
            return (NodeId::at(len), is_new);
        }
        match self.probe_value(key, 0, &state) {
            Ok(known) => (known, false),
            Err(vacancy) => (self.push_value(vacancy, key, state.into_owned(), data), true),
        }
    }

    /// Empties the batch into the table. `first_data` gives a new state its data. `absorbed` hears of each child: what
    /// came with it, its id, and whether it is new.
    ///
    /// If this fails, the table still gives its states and their data, but finds none.
    #[inline(always)]
    pub fn absorb<D: Copy>(
        &mut self,
        batch: &mut Batch<L::State, D>,
        budget: &impl Budget,
        first_data: impl Fn() -> T,
        absorbed: impl FnMut(D, NodeId, bool),
    ) -> Result<(), Halt> {
        let layout = self.layout;
        if self.is_packed() {
            if_packed(layout.packing(), |_| self.absorb_packed(batch, budget, first_data, absorbed)).transpose()?;
        } else if !batch.values.is_empty() {
            self.absorb_values(batch, budget, first_data, absorbed)?;
        }
        self.make_room(budget)?;
        self.must_not_collide()
    }

    #[inline(never)]
    fn absorb_values<D: Copy>(
        &mut self,
        batch: &mut Batch<L::State, D>,
        budget: &impl Budget,
        first_data: impl Fn() -> T,
        mut absorbed: impl FnMut(D, NodeId, bool),
    ) -> Result<(), Reason> {
        batch.heap_bytes = 0;
        let mut entries = batch.values.drain(..);
        while entries.len() > 0 {
            self.make_room(budget)?;
            let count = entries.len().min(GROUP).min(self.room - self.len());
            let skips = self.look_ahead(&entries.as_slice()[..count]);
            for (&skip, Entry { key, state, data }) in skips[..count].iter().zip(&mut entries) {
                match self.probe_value(key, skip, &state) {
                    Ok(known) => absorbed(data, known, false),
                    Err(vacancy) => absorbed(data, self.push_value(vacancy, key, state, first_data()), true),
                }
            }
        }
        Ok(())
    }

    #[inline(never)]
    fn absorb_packed<D: Copy>(
        &mut self,
        batch: &mut Batch<L::State, D>,
        budget: &impl Budget,
        first_data: impl Fn() -> T,
        mut absorbed: impl FnMut(D, NodeId, bool),
    ) -> Result<(), Reason> {
        let (entries, all_bytes) = (batch.packed.drain(..), batch.bytes.drain(..));
        let (mut rest, mut coming) = (all_bytes.as_slice(), entries.as_slice());
        while !coming.is_empty() {
            self.make_room(budget)?;
            let group;
            (group, coming) = coming.split_at(coming.len().min(GROUP).min(self.room - self.len()));
            for (&Entry { key, state: length, data }, skip) in group.iter().zip(self.look_ahead(group)) {
                let bytes;
                (bytes, rest) = rest.split_at(length);
                let (id, is_new) = self.insert_packed((key, skip), bytes, first_data())?;
                absorbed(data, id, is_new);
            }
        }
        Ok(())
    }

    /// Starts to load the known states that a `group` will meet, and says how many slots each probe may skip. No branch here
    /// depends on what is loaded, so the waits overlap.
    pub(super) fn look_ahead<X, D>(&self, group: &[Entry<X, D>]) -> [u8; GROUP] {
        let mut skips = [0; GROUP];
        if !self.is_large() {
            return skips;
        }
        for (entry, skip) in group.iter().zip(&mut skips) {
            let index;
            (*skip, index) = self.index.guess(self.spread(entry.key));
            self.prefetch(select_unpredictable(index < self.len(), index, 0));
        }
        if const { Self::OWNS_HEAP } {
            let known = group.iter().filter_map(|entry| self.values.get(self.index.guess(self.spread(entry.key)).1));
            known.for_each(prefetch_owned);
        }
        skips
    }

    #[inline(always)]
    pub(super) fn insert_packed(
        &mut self,
        (key, skip): (u64, u8),
        bytes: &[u8],
        data: T,
    ) -> Result<(NodeId, bool), Reason> {
        match self.probe_packed(key, skip, bytes) {
            Ok(known) => Ok((known, false)),
            Err(vacancy) => {
                self.arena.push(bytes)?;
                self.owned_bytes += bytes.len();
                Ok((self.push_data(vacancy, data), true))
            }
        }
    }

    #[inline(always)]
    pub(super) fn push_value(&mut self, vacancy: Vacancy, key: u64, state: L::State, data: T) -> NodeId {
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
