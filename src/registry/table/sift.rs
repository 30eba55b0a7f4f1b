//! How threads share a table. Each looks its children up without writing, and one then inserts those that were missing.

use std::borrow::Cow;
use std::ops::Range;

use super::Table;
use super::insert::GROUP;
use crate::engine::Halt;
use crate::puzzle::{Packing, in_memory};
use crate::registry::batch::{Batch, Entry, Fresh, REMEMBERED};
use crate::registry::{Budget, Layout, NodeId};

/// How many states ahead of its turn a state's slot is loaded.
const AHEAD: usize = 12;

#[inline(always)]
fn memory_of(key: u64) -> usize {
    (key ^ key >> 40) as usize % REMEMBERED
}

impl<L: Layout> Table<L> {
    /// As [`absorb`](Table::absorb), but the states that are missing go to `fresh`. A few may go there twice.
    pub fn sift<D: Copy>(
        &self,
        batch: &mut Batch<L::State, D>,
        fresh: &mut Fresh<L::State>,
        mut sifted: impl FnMut(D, NodeId, bool),
    ) {
        let id_of = |place: usize| NodeId::at(self.len() + place);
        batch.heap_bytes = 0;
        let mut entries = batch.values.drain(..);
        while !self.is_packed() && entries.len() > 0 {
            let skips = self.look_ahead(&entries.as_slice()[..entries.len().min(GROUP)]);
            for (skip, Entry { key, state, data }) in skips.into_iter().zip(&mut entries) {
                let twin = &mut fresh.remembered[memory_of(key)];
                if let Ok(known) = self.probe_value(key, skip, &state) {
                    sifted(data, known, false);
                } else if fresh.values.get(*twin as usize).is_some_and(|other| other.0 == key && other.1 == state) {
                    sifted(data, id_of(*twin as usize), false);
                } else {
                    *twin = fresh.values.len() as u32;
                    sifted(data, id_of(*twin as usize), true);
                    fresh.size += size_of::<L::State>() + self.layout.heap_bytes(&state);
                    fresh.values.push_back((key, state));
                }
            }
        }
        if self.is_packed() {
            let mut rest = &batch.bytes[..];
            for group in batch.packed.chunks(GROUP) {
                for (&Entry { key, state: length, data }, skip) in group.iter().zip(self.look_ahead(group)) {
                    let (bytes, twin);
                    ((bytes, rest), twin) = (rest.split_at(length), &mut fresh.remembered[memory_of(key)]);
                    let is_same =
                        |other: &(u64, Range<usize>)| other.0 == key && fresh.bytes[other.1.clone()] == *bytes;
                    if let Ok(known) = self.probe_packed(key, skip, bytes) {
                        sifted(data, known, false);
                    } else if fresh.packed.get(*twin as usize).is_some_and(is_same) {
                        sifted(data, id_of(*twin as usize), false);
                    } else {
                        *twin = fresh.packed.len() as u32;
                        sifted(data, id_of(*twin as usize), true);
                        fresh.size += length;
                        fresh.packed.push_back((key, fresh.bytes.len()..fresh.bytes.len() + length));
                        fresh.bytes.extend_from_slice(bytes);
                    }
                }
            }
            batch.packed.clear();
            batch.bytes.clear();
        }
    }

    /// The state at this place in `fresh`, before any has been merged.
    #[inline(always)]
    pub fn fresh_state<'f>(&self, fresh: &'f Fresh<L::State>, place: usize) -> Cow<'f, L::State> {
        match in_memory(self.layout.packing()) {
            Some(packing) => Cow::Owned(packing.unpack(&fresh.bytes[fresh.packed[place].1.clone()])),
            None => Cow::Borrowed(&fresh.values[place].1),
        }
    }

    /// Moves the states from the index `first` on to `fresh`, to be dropped there, and counts them. The table is then of no
    /// further use.
    pub fn give_back(&mut self, first: usize, fresh: &mut Fresh<L::State>) -> usize {
        let count = self.values.len().saturating_sub(first);
        fresh.duplicates.extend(self.values.drain(self.values.len() - count..).rev());
        count
    }

    /// Inserts the next `count` states of `fresh`, and appends to `merged` each one's id and whether it is new.
    pub fn merge(
        &mut self,
        fresh: &mut Fresh<L::State>,
        count: usize,
        merged: &mut Vec<(NodeId, bool)>,
        budget: &impl Budget,
    ) -> Result<(), Halt> {
        for _ in 0..count {
            if self.is_packed() {
                fresh.packed.get(AHEAD).inspect(|soon| self.prefetch_slot(soon.0));
                let Some((key, place)) = fresh.packed.pop_front() else { break };
                merged.push(self.insert_packed((key, 0), &fresh.bytes[place], ())?);
            } else {
                fresh.values.get(AHEAD).inspect(|soon| self.prefetch_slot(soon.0));
                let Some((key, state)) = fresh.values.pop_front() else { break };
                merged.push(match self.probe_value(key, 0, &state) {
                    Ok(known) => {
                        fresh.duplicates.extend(Self::OWNS_HEAP.then_some(state));
                        (known, false)
                    }
                    Err(vacancy) => (self.push_value(vacancy, key, state, ()), true),
                });
            }
            self.make_room(budget)?;
        }
        self.must_not_collide()
    }
}
