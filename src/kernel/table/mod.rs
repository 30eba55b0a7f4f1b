//! Each state once, in the order of arrival, with an index to find it.

mod collisions;
mod grow;
mod insert;

use std::borrow::Cow;

use super::arena::Arena;
use super::batch::{Batch, Entry};
use super::budget::Account;
use super::hashing::{hash_bytes, hash_of};
use super::hints::prefetch;
use super::index::{Index, Indexing, Kind, Vacancy, spread};
use super::layout::Layout;
use super::{Budget, NodeId};
use crate::engine::{Reason, must_have_room};
use crate::puzzle::{Dense, Packing, if_packed, in_memory};

/// A route of this many states is too small to ask the machine about.
const SHORT_ROUTE: usize = 1024;

/// A batch of this size hides the latency of memory, and still stays in the cache.
const LARGE_BATCH_BYTES: usize = 12 << 10;
/// Children that own a heap wait in a smaller one, since an allocator is quickest when blocks come back soon.
const OWNING_BATCH_BYTES: usize = 4 << 10;
/// The first size of each vector, which allocators keep ready.
const FIRST_BYTES: usize = 1024;
/// Shards take dense keys in runs of this many, so that neighbours stay together.
const DENSE_RUN: u64 = 64;

/// States as values or as packed bytes, each with a `T`. It makes its own room and counts its own bytes.
#[derive(Clone)]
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
    /// Up to this many states may be [inserted directly](Table::insert_directly).
    direct_room: usize,
    /// The owner's other bytes may grow to this before they are declared again.
    other_room: usize,
    /// The bytes of the index, and the vectors' overhead.
    fixed_bytes: usize,
    /// What the states own on the heap, and what the owner has added.
    owned_bytes: usize,
    account: Account,
}

impl<L: Layout, T> Table<L, T> {
    /// Such a state is dear to clone, and to hash or compare once it has left the cache.
    pub const OWNS_HEAP: bool = std::mem::needs_drop::<L::State>();

    #[inline(always)]
    pub fn new(layout: L, indexing: Indexing, budget: &impl Budget) -> Self {
        Self::shard(layout, indexing, 1, budget)
    }

    /// One of `shards` tables, which is given only the states that it [owns](Table::owner).
    #[inline(always)]
    pub fn shard(layout: L, indexing: Indexing, shards: usize, budget: &impl Budget) -> Self {
        let own_keys = |count: usize| count.div_ceil(DENSE_RUN as usize * shards).saturating_mul(DENSE_RUN as usize);
        let index = Index::new(layout.dense().map(|dense| own_keys(dense.index_count())), indexing, shards, budget);
        let first = (FIRST_BYTES / size_of::<L::State>().max(size_of::<T>()).max(8)).max(4);
        let (is_packed, room) = (in_memory(layout.packing()).is_some(), first.min(index.room()));
        Self {
            layout,
            values: Vec::with_capacity(if is_packed { 0 } else { first }),
            arena: Arena::default(),
            data: Vec::with_capacity(first),
            hashes: Vec::new(),
            shards,
            room,
            direct_room: if index.is_large() { 0 } else { room },
            other_room: 0,
            fixed_bytes: index.size(),
            index,
            owned_bytes: 0,
            account: Account::default(),
        }
    }

    /// An empty batch that suits this table.
    #[inline(always)]
    pub fn batch<D>(&self) -> Batch<L::State, D> {
        let first =
            if Self::OWNS_HEAP && !self.is_packed() { FIRST_BYTES / size_of::<Entry<L::State, D>>() } else { 0 };
        Batch { values: Vec::with_capacity(first), ..Batch::default() }
    }

    #[inline(always)]
    pub fn len(&self) -> usize {
        self.data.len()
    }

    #[inline(always)]
    pub fn is_packed(&self) -> bool {
        in_memory(self.layout.packing()).is_some()
    }

    #[inline(always)]
    pub fn state(&self, id: NodeId) -> Cow<'_, L::State> {
        match in_memory(self.layout.packing()) {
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

    /// The states, unless they are packed, and their data.
    pub fn into_parts(self) -> (Vec<L::State>, Vec<T>) {
        (self.values, self.data)
    }

    /// Counts bytes that the owner holds for the states, from the next insertion on.
    #[inline(always)]
    pub fn count_bytes(&mut self, bytes: usize) {
        self.owned_bytes += bytes;
    }

    /// Whether lookups miss the cache.
    #[inline(always)]
    pub fn is_large(&self) -> bool {
        self.index.is_large()
    }

    /// The size that a batch should reach before it is absorbed. 0 while the table is in the cache.
    #[inline(always)]
    pub fn batch_size(&self) -> usize {
        match self.is_large() {
            false => 0,
            true if Self::OWNS_HEAP && !self.is_packed() => OWNING_BATCH_BYTES,
            true => LARGE_BATCH_BYTES,
        }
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
        let packed = if_packed(self.layout.packing(), |packing| {
            let mut bytes = Vec::with_capacity(64);
            let key = self.pack(packing, state, &mut bytes);
            self.probe_packed(key, 0, &bytes)
        });
        packed.unwrap_or_else(|| self.probe_value(self.key_of_value(state), 0, state)).ok()
    }

    /// Finds a state of another table of the same layout, without unpacking it.
    #[inline(always)]
    pub fn find_from<U>(&self, other: &Table<L, U>, id: NodeId) -> Option<NodeId> {
        let key = other.stored_key(id.index());
        if self.is_packed() {
            self.probe_packed(key, 0, other.arena.get(id.index())).ok()
        } else {
            self.probe_value(key, 0, &other.values[id.index()]).ok()
        }
    }

    /// The first state of another table, from the index `first` on, that this one has too: its id there, and here.
    #[inline]
    pub fn find_any_from<U>(&self, other: &Table<L, U>, first: usize) -> Option<(NodeId, NodeId)> {
        if self.is_large() {
            (first..other.len()).for_each(|index| self.prefetch_slot(other.stored_key(index)));
        }
        (first..other.len()).map(NodeId::at).find_map(|id| Some((id, self.find_from(other, id)?)))
    }

    /// Starts to load the slots in which the children of `batch` would be.
    pub fn prefetch_slots<D>(&self, batch: &Batch<L::State, D>) {
        if self.index.is_large() {
            batch.values.iter().for_each(|entry| self.prefetch_slot(entry.key));
            batch.packed.iter().for_each(|entry| self.prefetch_slot(entry.key));
        }
    }

    #[inline(always)]
    pub(super) fn prefetch_slot(&self, key: u64) {
        self.index.prefetch(self.spread(key));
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
    pub fn layout(&self) -> L {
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
    pub(super) fn probe_value(&self, key: u64, skip: u8, state: &L::State) -> Result<NodeId, Vacancy> {
        self.probe(
            key,
            skip,
            #[inline(always)]
            |index| self.values.get(index).is_some_and(|known| known == state),
        )
    }

    #[inline(always)]
    fn probe_packed(&self, key: u64, skip: u8, bytes: &[u8]) -> Result<NodeId, Vacancy> {
        self.probe(key, skip, |index| self.arena.holds_at(index, bytes))
    }

    #[inline(always)]
    fn probe(&self, key: u64, skip: u8, is_it: impl Fn(usize) -> bool) -> Result<NodeId, Vacancy> {
        if self.is_dense() {
            self.index.probe_dense(key, is_it)
        } else {
            self.index.probe(self.spread(key), skip, is_it)
        }
    }

    #[inline(always)]
    fn keeps_hashes(&self) -> bool {
        Self::OWNS_HEAP && !self.is_packed() && self.layout.dense().is_none()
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

    /// The states from a root to `last`.
    #[inline]
    pub fn route_to(&self, last: NodeId, parent: impl Fn(&T) -> Option<NodeId>) -> Vec<L::State> {
        let line = || std::iter::successors(Some(last), |id| parent(&self.data[id.index()]));
        // Some engines add a goal that they did not store.
        let mut route = Vec::with_capacity(line().count() + 1);
        route.extend(line().map(|id| self.state(id).into_owned()));
        route.reverse();
        route
    }

    /// The same, unless the machine has no room for it.
    pub fn try_route_to(&self, last: NodeId, parent: impl Fn(&T) -> Option<NodeId>) -> Result<Vec<L::State>, Reason> {
        if self.len() > SHORT_ROUTE {
            self.must_hold_route(last, std::iter::successors(Some(last), |id| parent(&self.data[id.index()])).count())?;
        }
        Ok(self.route_to(last, parent))
    }

    /// Fails unless there is room for a route of states like `last`.
    pub fn must_hold_route(&self, last: NodeId, length: usize) -> Result<(), Reason> {
        let state = size_of::<L::State>() + self.layout().heap_bytes(&self.state(last));
        must_have_room(length.saturating_mul(state))
    }
}
