//! Each state once, in the order of arrival, with an index to find it.

mod collisions;
mod gather;
mod grow;
mod insert;
mod sift;

use std::borrow::Cow;

use super::arena::Arena;
use super::budget::Account;
use super::index::{Index, Indexing, Kind, Vacancy, spread};
use super::layout::Layout;
use super::{Budget, NodeId};
use crate::engine::{Reason, must_have_room};
use crate::machine::{hash_bytes, hash_of, prefetch};
use crate::puzzle::{Dense, Packing, if_packed, in_memory};

/// A route of this many states is too small to ask the machine about.
const SHORT_ROUTE: usize = 1024;
/// The first size of each vector, which allocators keep ready.
const FIRST_BYTES: usize = 1024;
/// A table declares its bytes at least this far ahead.
const DECLARED_AHEAD: usize = 16 << 10;

/// States as values or as packed bytes, each with a `T`. It makes its own room and counts its own bytes.
#[derive(Clone)]
pub(crate) struct Table<L: Layout, T = ()> {
    layout: L,
    values: Vec<L::State>,
    /// In place of `values`, if there is a packing.
    arena: Arena,
    data: Vec<T>,
    /// The keys' upper halves, kept if hashing a state again would mean a visit to its heap.
    hashes: Vec<u32>,
    index: Index,
    /// How many states it may hold before it must make room.
    room: usize,
    /// Up to this many states may be [inserted directly](Table::insert_directly).
    direct_room: usize,
    /// What the states own on the heap or in the arena, and what the owner has added.
    owned_bytes: usize,
    /// How large that may get before it must make room.
    owned_room: usize,
    account: Account,
}

impl<L: Layout, T> Table<L, T> {
    /// Such a state is dear to clone, and to hash or compare once it has left the cache.
    pub const OWNS_HEAP: bool = std::mem::needs_drop::<L::State>();

    #[inline(always)]
    pub fn new(layout: L, indexing: Indexing, budget: &impl Budget) -> Self {
        let index = Index::new(layout.dense().map(Dense::index_count), indexing, budget);
        let first = (FIRST_BYTES / size_of::<L::State>().max(size_of::<T>()).max(8)).max(4);
        let (is_packed, room) = (in_memory(layout.packing()).is_some(), first.min(index.room()));
        Self {
            layout,
            values: Vec::with_capacity(if is_packed { 0 } else { first }),
            arena: Arena::default(),
            data: Vec::with_capacity(first),
            hashes: Vec::new(),
            room,
            direct_room: if index.is_large() { 0 } else { room },
            index,
            owned_bytes: 0,
            owned_room: DECLARED_AHEAD,
            account: Account::default(),
        }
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

    /// A copy of the node's state, if comparing each child with that is cheaper than looking it up: the state is plain, and a
    /// lookup would miss the cache.
    #[inline(always)]
    pub fn worth_comparing(&self, node: Option<NodeId>) -> Option<L::State> {
        self.value(node.filter(|_| !Self::OWNS_HEAP && self.is_large())?).cloned()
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

    /// The states, unless they are packed.
    pub fn into_values(self) -> Vec<L::State> {
        self.values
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

    /// The bytes of the index, which change when it is rebuilt.
    pub fn index_size(&self) -> usize {
        self.index.size()
    }

    /// Starts to load a state and its data. An index out of range is harmless.
    #[inline(always)]
    pub fn prefetch(&self, index: usize) {
        if self.is_packed() {
            self.arena.prefetch(index);
        } else {
            prefetch(&self.values, index);
        }
        if size_of::<T>() > 0 {
            prefetch(&self.data, index);
        }
    }

    #[inline]
    pub fn find(&self, state: &L::State) -> Option<NodeId> {
        let packed = if_packed(self.layout.packing(), |packing| {
            let mut bytes = Vec::with_capacity(64);
            let key = self.pack(packing, state, &mut bytes);
            self.probe_packed(key, 0, &bytes)
        });
        packed.unwrap_or_else(|| self.probe_value(self.key_of_value(state), 0, state)).ok()
    }

    /// The first of another table's plain states, from the index `first` on, that this one has too: its id there, and here.
    #[inline]
    pub fn find_any_from(&self, other: &Self, first: usize) -> Option<(NodeId, NodeId)> {
        if self.is_large() {
            (first..other.len()).for_each(|index| self.prefetch_slot(other.stored_key(index)));
        }
        let find = |index| self.probe_value(other.stored_key(index), 0, &other.values[index]).ok();
        (first..other.len()).find_map(|index| Some((NodeId::at(index), find(index)?)))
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
            self.key_of_value(&self.state(NodeId::at(index)))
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
    pub fn route_to(&self, last: NodeId, parent: impl Fn(NodeId) -> Option<NodeId>) -> Vec<L::State> {
        let line = || std::iter::successors(Some(last), |&id| parent(id));
        // Some searches add a goal that they did not store.
        let mut route = Vec::with_capacity(line().count() + 1);
        route.extend(line().map(|id| self.state(id).into_owned()));
        route.reverse();
        route
    }

    /// The same, unless the machine has no room for it.
    #[inline]
    pub fn try_route_to(
        &self,
        last: NodeId,
        parent: impl Fn(NodeId) -> Option<NodeId>,
    ) -> Result<Vec<L::State>, Reason> {
        if self.len() > SHORT_ROUTE {
            self.must_hold_route(last, std::iter::successors(Some(last), |&id| parent(id)).count())?;
        }
        Ok(self.route_to(last, parent))
    }

    /// The states of these nodes, unless the machine has no room for them.
    pub fn try_states(&self, nodes: &[NodeId]) -> Result<Vec<L::State>, Reason> {
        nodes.last().map_or(Ok(()), |&last| self.must_hold_route(last, nodes.len()))?;
        Ok(nodes.iter().map(|&id| self.state(id).into_owned()).collect())
    }

    /// Fails unless there is room for a route of states like `last`.
    fn must_hold_route(&self, last: NodeId, length: usize) -> Result<(), Reason> {
        let state = size_of::<L::State>() + self.layout().heap_bytes(&self.state(last));
        must_have_room(length.saturating_mul(state))
    }
}
