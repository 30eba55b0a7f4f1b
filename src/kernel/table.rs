//! Each state once, in the order of arrival, with an index to find it.

use std::borrow::Cow;

use super::arena::Arena;
use super::batch::{Batch, Entry};
use super::budget::Account;
use super::hashing::{hash_bytes, hash_of};
use super::hints::prefetch;
use super::index::{Index, Indexing, Kind, Stored, Vacancy, spread};
use super::layout::Layout;
use super::vectors::{overhead, reserve};
use super::{Budget, NodeId};
use crate::Reason;
use crate::engine::Halt;
use crate::puzzle::{Dense, Packing};

/// Ids are 32 bits, and a hash table is at most three quarters full.
const MOST_STATES: usize = 3 << 30;
/// How many children ahead of its use a slot is prefetched. The state that it names follows at half the distance.
const AHEAD: usize = 32;
/// A batch of this size hides the latency of memory, and still stays in the cache.
const LARGE_BATCH_BYTES: usize = 12 << 10;
/// The first size of each vector, which allocators keep ready.
const FIRST_BYTES: usize = 1024;
/// Shards take dense keys in runs of this many, so that neighbours stay together.
const DENSE_RUN: u64 = 64;

/// States as values or as packed bytes, each with a `T`. It makes its own room and counts its own bytes.
pub(crate) struct Table<L: Layout, T> {
    layout: L,
    values: Vec<L::State>,
    /// In place of `values`, if there is a packing.
    arena: Arena,
    data: Vec<T>,
    /// The keys' upper halves, kept if hashing a state again would mean a visit to its heap.
    hashes: Vec<u32>,
    index: Index,
    /// How many tables share the search's states.
    shards: usize,
    /// How many states fit before the table must grow.
    room: usize,
    /// The bytes of the index, and the vectors' overhead.
    fixed_bytes: usize,
    /// What the states own on the heap, and what the owner has added.
    owned_bytes: usize,
    account: Account,
}

/// Where the children of an expansion go: a batch for the same table, or the mailboxes of the shards.
pub(crate) trait Outbox<S: Clone, D> {
    /// Whether the table is the search's only one.
    const IS_LOCAL: bool;

    /// May drop a child that `table` is quick to know, unless it `improves` on what is known.
    fn send<L: Layout<State = S>, T>(
        &mut self,
        table: &Table<L, T>,
        child: Cow<'_, S>,
        data: D,
        improves: impl Fn(&T) -> bool,
    );

    /// The whole search's name for a node of this table.
    fn name(&self, id: NodeId) -> NodeId;

    /// The bytes of the children that were sent.
    fn size(&self) -> usize;
}

impl<L: Layout, T> Table<L, T> {
    const KEEPS_HASHES: bool = std::mem::needs_drop::<L::State>();

    #[inline(always)]
    pub fn new(layout: L, indexing: Indexing, budget: &impl Budget) -> Self {
        Self::shard(layout, indexing, 1, budget)
    }

    /// One of `shards` tables, which is given only the states that it [owns](Table::owner).
    #[inline(always)]
    pub fn shard(layout: L, indexing: Indexing, shards: usize, budget: &impl Budget) -> Self {
        let own_keys = |count: usize| count.div_ceil(DENSE_RUN as usize * shards).saturating_mul(DENSE_RUN as usize);
        let index = Index::new(layout.dense().map(|dense| own_keys(dense.index_count())), indexing, budget);
        let first = (FIRST_BYTES / size_of::<L::State>().max(size_of::<T>()).max(8)).max(4);
        let is_packed = layout.packing().is_some();
        Self {
            layout,
            values: Vec::with_capacity(if is_packed { 0 } else { first }),
            arena: Arena::default(),
            data: Vec::with_capacity(first),
            hashes: Vec::new(),
            shards,
            room: first.min(index.room()),
            fixed_bytes: index.size(),
            index,
            owned_bytes: 0,
            account: Account::default(),
        }
    }

    /// An empty batch that suits this table.
    #[inline(always)]
    pub fn batch<D>(&self) -> Batch<L::State, D> {
        let first = if self.is_packed() { 0 } else { FIRST_BYTES / size_of::<Entry<L::State, D>>() };
        Batch { values: Vec::with_capacity(first), ..Batch::default() }
    }

    #[inline(always)]
    pub fn len(&self) -> usize {
        self.data.len()
    }

    #[inline(always)]
    pub fn is_packed(&self) -> bool {
        self.layout.packing().is_some()
    }

    #[inline(always)]
    pub fn state(&self, id: NodeId) -> Cow<'_, L::State> {
        match self.layout.packing() {
            Some(packing) => Cow::Owned(packing.unpack(self.arena.get(id.index()))),
            None => Cow::Borrowed(&self.values[id.index()]),
        }
    }

    /// The state, unless it is packed.
    #[inline(always)]
    pub fn value(&self, id: NodeId) -> Option<&L::State> {
        self.values.get(id.index()).filter(|_| !self.is_packed())
    }

    /// The data of all the states, by index.
    #[inline(always)]
    pub fn data(&self) -> &[T] {
        &self.data
    }

    #[inline(always)]
    pub fn data_mut(&mut self) -> &mut [T] {
        &mut self.data
    }

    /// Counts bytes that the owner holds for the states, from the next insertion on.
    #[inline(always)]
    pub fn count_bytes(&mut self, bytes: usize) {
        self.owned_bytes += bytes;
    }

    /// The size that a batch should reach before it is absorbed. 0 while the table is in the cache.
    #[inline(always)]
    pub fn batch_size(&self) -> usize {
        if self.index.is_large() { LARGE_BATCH_BYTES } else { 0 }
    }

    /// Starts to load a state and its data. An index out of range is harmless.
    #[inline(always)]
    pub fn prefetch(&self, index: usize, with_data: bool) {
        if self.is_packed() {
            self.arena.prefetch(index);
        } else {
            prefetch(&self.values, index);
        }
        if with_data {
            prefetch(&self.data, index);
        }
    }

    pub fn find(&self, state: &L::State) -> Option<NodeId> {
        match self.layout.packing() {
            Some(packing) => {
                let mut bytes = Vec::with_capacity(64);
                let key = self.pack(packing, state, &mut bytes);
                self.probe_packed(key, &bytes).ok()
            }
            None => self.probe_value(self.key_of_value(state), state).ok(),
        }
    }

    /// Finds the state that another table of the same layout holds under `key`, without unpacking it.
    #[inline(always)]
    pub fn find_from<U>(&self, other: &Table<L, U>, id: NodeId, key: u64) -> Option<NodeId> {
        if self.is_packed() {
            self.probe_packed(key, other.arena.get(id.index())).ok()
        } else {
            self.probe_value(key, &other.values[id.index()]).ok()
        }
    }

    /// Starts to load the slots in which the children of `batch` would be.
    pub fn prefetch_slots<D>(&self, batch: &Batch<L::State, D>) {
        if self.index.is_large() {
            batch.values.iter().for_each(|entry| self.prefetch_slot(entry.key));
            batch.packed.iter().for_each(|entry| self.prefetch_slot(entry.key));
        }
    }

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
            return match self.probe_packed(key, &bytes) {
                Ok(known) => Ok((known, false)),
                Err(vacancy) => Ok((self.push_packed(vacancy, &bytes, data)?, true)),
            };
        }
        self.make_room(1, layout.heap_bytes(&state), budget)?;
        let key = self.key_of_value(&state);
        Ok(match self.probe_value(key, &state) {
            Ok(known) => (known, false),
            Err(vacancy) => (self.push_value(vacancy, key, state.into_owned(), data), true),
        })
    }

    /// Empties the batch into the table. `first_data` gives a new state its data. `absorbed` hears of each child: its
    /// id, whether it is new, its key and what came with it. `other_bytes` are counted with the table's.
    ///
    /// If this fails, the table still gives its states and their data, but finds none.
    #[inline(always)]
    pub fn absorb<D: Copy>(
        &mut self,
        batch: &mut Batch<L::State, D>,
        (other_bytes, budget): (usize, &impl Budget),
        first_data: impl Fn(D) -> T,
        mut absorbed: impl FnMut(&mut Self, Absorbed<D>) -> Result<(), Halt>,
    ) -> Result<(), Halt> {
        let count = if self.is_packed() { batch.packed.len() } else { batch.values.len() };
        let coming_bytes = batch.heap_bytes + batch.bytes.len() + batch.capacity();
        self.make_room(count, coming_bytes + other_bytes, budget)?;
        batch.heap_bytes = 0;
        // The data of a known state is read only if it can be improved.
        let with_data = size_of::<T>() > size_of::<NodeId>();
        if self.is_packed() {
            let (mut entries, all_bytes) = (batch.packed.drain(..), batch.bytes.drain(..));
            let mut rest = all_bytes.as_slice();
            self.begin_batch(entries.as_slice(), with_data);
            while let Some(Entry { key, state: length, data }) = self.next_of(&mut entries, with_data) {
                let bytes;
                (bytes, rest) = rest.split_at(length);
                let (id, is_new) = match self.probe_packed(key, bytes) {
                    Ok(known) => (known, false),
                    Err(vacancy) => (self.push_packed(vacancy, bytes, first_data(data))?, true),
                };
                absorbed(self, Absorbed { id, is_new, key, data })?;
            }
        } else {
            let mut entries = batch.values.drain(..);
            self.begin_batch(entries.as_slice(), with_data);
            while let Some(Entry { key, state, data }) = self.next_of(&mut entries, with_data) {
                let (id, is_new) = match self.probe_value(key, &state) {
                    Ok(known) => (known, false),
                    Err(vacancy) => (self.push_value(vacancy, key, state, first_data(data)), true),
                };
                absorbed(self, Absorbed { id, is_new, key, data })?;
            }
        }
        Ok(())
    }

    /// Children that come from another shard have had no slot prefetched.
    #[inline(always)]
    fn begin_batch<X, D>(&self, entries: &[Entry<X, D>], with_data: bool) {
        if self.index.is_large() {
            if self.shards > 1 {
                entries.iter().take(AHEAD).for_each(|entry| self.prefetch_slot(entry.key));
            }
            entries.iter().take(AHEAD / 2).for_each(|entry| self.prefetch_known(entry.key, with_data));
        }
    }

    /// Takes the next child, and prefetches for those behind it.
    #[inline(always)]
    fn next_of<X, D>(&self, entries: &mut std::vec::Drain<'_, Entry<X, D>>, with_data: bool) -> Option<Entry<X, D>> {
        if self.index.is_large() {
            let coming = entries.as_slice();
            if self.shards > 1 {
                // The batch itself may lie in another core's cache.
                prefetch(coming, 4 * AHEAD);
                coming.get(AHEAD).inspect(|far| self.prefetch_slot(far.key));
            }
            coming.get(AHEAD / 2).inspect(|near| self.prefetch_known(near.key, with_data));
        }
        entries.next()
    }

    #[inline(always)]
    pub(crate) fn prefetch_slot(&self, key: u64) {
        self.index.prefetch(self.spread(key));
    }

    #[inline(always)]
    fn prefetch_known(&self, key: u64, with_data: bool) {
        let index = self.index.likely_state(self.spread(key));
        self.prefetch(if index < self.len() { index } else { 0 }, with_data);
    }

    #[inline(always)]
    fn spread(&self, key: u64) -> u32 {
        spread(key, self.layout.dense().is_some())
    }

    #[inline(always)]
    fn is_dense(&self) -> bool {
        self.layout.dense().is_some() && self.index.kind() != Kind::Hashed
    }

    #[inline(always)]
    pub(super) fn key_of_value(&self, state: &L::State) -> u64 {
        self.layout.dense_key(state).unwrap_or_else(
            #[inline(always)]
            || hash_of(state),
        )
    }

    /// Appends the state to `bytes`, and returns its key.
    #[inline(always)]
    pub(super) fn pack(&self, packing: &impl Packing<L::State>, state: &L::State, bytes: &mut Vec<u8>) -> u64 {
        let from = bytes.len();
        packing.pack(state, bytes);
        self.layout.dense_key(state).unwrap_or_else(|| hash_bytes(&bytes[from..]))
    }

    #[inline(always)]
    pub(super) fn layout(&self) -> L {
        self.layout
    }

    /// The shard that stores the state with this key, and its key there. Each shard's dense keys count from 0, so that
    /// its array holds only its own part.
    #[inline(always)]
    pub(super) fn owner(&self, key: u64) -> (usize, u64) {
        let shards = self.shards as u64;
        if self.layout.dense().is_none() {
            // The index uses the other half of the hash.
            return ((((key & 0xffff_ffff) * shards) >> 32) as usize, key);
        }
        let run = key / DENSE_RUN;
        ((run % shards) as usize, run / shards * DENSE_RUN + key % DENSE_RUN)
    }

    #[inline(always)]
    fn probe_value(&self, key: u64, state: &L::State) -> Result<NodeId, Vacancy> {
        if self.is_dense() {
            return self.index.probe_dense(key);
        }
        self.index.probe(
            self.spread(key),
            #[inline(always)]
            |index| self.values.get(index).is_some_and(|known| known == state),
        )
    }

    #[inline(always)]
    fn probe_packed(&self, key: u64, bytes: &[u8]) -> Result<NodeId, Vacancy> {
        if self.is_dense() {
            return self.index.probe_dense(key);
        }
        self.index.probe(self.spread(key), |index| self.arena.holds_at(index, bytes))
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
    fn push_packed(&mut self, vacancy: Vacancy, bytes: &[u8], data: T) -> Result<NodeId, Reason> {
        self.arena.push(bytes)?;
        Ok(self.push_data(vacancy, data))
    }

    #[inline(always)]
    fn push_data(&mut self, vacancy: Vacancy, data: T) -> NodeId {
        let id = NodeId::at(self.len());
        self.index.occupy(vacancy, id);
        self.data.push(data);
        id
    }

    #[inline(always)]
    fn keeps_hashes(&self) -> bool {
        Self::KEEPS_HASHES && !self.is_packed() && self.layout.dense().is_none()
    }

    /// The bytes of `states` states, apart from the index.
    #[inline(always)]
    fn size_of_states(&self, states: usize) -> usize {
        if self.is_packed() {
            states * size_of::<T>() + self.arena.size() + self.owned_bytes
        } else {
            states * (size_of::<L::State>() + size_of::<T>() + 4 * usize::from(self.keeps_hashes())) + self.owned_bytes
        }
    }

    #[inline(always)]
    fn make_room(&mut self, states: usize, extra_bytes: usize, budget: &impl Budget) -> Result<(), Reason> {
        let wanted = self.len() + states;
        let bytes = self.size_of_states(wanted) + extra_bytes;
        self.account.cover(bytes + self.fixed_bytes, budget)?;
        if wanted > self.room { self.grow(wanted, bytes, budget) } else { Ok(()) }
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

    /// As much of a stored state's key as the index uses.
    #[inline(always)]
    fn stored_key(&self, index: usize) -> u64 {
        if self.layout.dense().is_some() {
            self.owner(self.key_of_value(&self.state(NodeId::at(index)))).1
        } else if self.is_packed() {
            hash_bytes(self.arena.get(index))
        } else if self.keeps_hashes() {
            u64::from(self.hashes[index]) << 32
        } else {
            hash_of(&self.values[index])
        }
    }

    /// The states from a root to `last`, with room for one more.
    #[inline]
    pub fn route_to(&self, last: Option<NodeId>, parent: impl Fn(&T) -> Option<NodeId>) -> Vec<L::State> {
        let line = || std::iter::successors(last, |id| parent(&self.data[id.index()]));
        let mut route = Vec::with_capacity(line().count() + 1);
        route.extend(line().map(|id| self.state(id).into_owned()));
        route.reverse();
        route
    }
}

/// A child that a table has taken from a batch.
pub(crate) struct Absorbed<D> {
    pub id: NodeId,
    pub is_new: bool,
    pub key: u64,
    pub data: D,
}

impl<S: Clone, D> Outbox<S, D> for Batch<S, D> {
    const IS_LOCAL: bool = true;

    #[inline(always)]
    fn send<L: Layout<State = S>, T>(
        &mut self,
        table: &Table<L, T>,
        child: Cow<'_, S>,
        data: D,
        improves: impl Fn(&T) -> bool,
    ) {
        if let Some(packing) = table.layout.packing() {
            let from = self.bytes.len();
            let key = table.pack(packing, &child, &mut self.bytes);
            table.prefetch_slot(key);
            self.packed.push(Entry { key, state: self.bytes.len() - from, data });
            return;
        }
        let key = table.key_of_value(&child);
        // A child that is dropped at once costs no clone if it was lent, and its memory is reused at once if not.
        let is_quick_to_ask = table.is_dense() || (std::mem::needs_drop::<S>() && !table.index.is_large());
        if !is_quick_to_ask {
            table.prefetch_slot(key);
        } else if table.probe_value(key, &child).is_ok_and(|known| !improves(&table.data[known.index()])) {
            return;
        }
        let state = child.into_owned();
        self.heap_bytes += table.layout.heap_bytes(&state);
        self.values.push(Entry { key, state, data });
    }

    #[inline(always)]
    fn name(&self, id: NodeId) -> NodeId {
        id
    }

    #[inline(always)]
    fn size(&self) -> usize {
        Batch::size(self)
    }
}
