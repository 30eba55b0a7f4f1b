//! Each state once, in an arena, with an index to find it.

use std::hash::Hash;

use super::{hash_of, prefetch, reserve};
use crate::engine::{Context, Memory};
use crate::puzzle::Dense;
use crate::{Puzzle, Reason};

pub(crate) const NO_PARENT: u32 = u32::MAX;
/// A dense index is not used if its array would be larger than this.
const LARGEST_DENSE_BYTES: u64 = if usize::BITS < 64 { 1 << 30 } else { 4 << 30 };
/// How many keys ahead of its use a slot is prefetched. The state that it names follows at half the distance.
const AHEAD: usize = 32;
/// Below this many slots the index is in the cache anyway.
const CACHED_SLOTS: usize = 1 << 15;

/// How a search finds states: by their dense index if the puzzle has one that fits, or else by their hash.
pub(crate) struct Keys<'a, P> {
    puzzle: &'a P,
    dense_count: Option<usize>,
    needs_ids: bool,
}

impl<P> Clone for Keys<'_, P> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<P> Copy for Keys<'_, P> {}

impl<'a, P: Puzzle> Keys<'a, P> {
    /// A search that never asks which node a known state is does not `need_ids`, and gets by with a bit a state.
    pub fn new(puzzle: &'a P, context: &Context, needs_ids: bool) -> Self {
        let room = context.memory_left().map_or(LARGEST_DENSE_BYTES, |left| LARGEST_DENSE_BYTES.min(left / 3));
        let fits = |&count: &usize| {
            let bytes = if needs_ids { count.saturating_mul(4) } else { count / 8 };
            bytes as u64 <= room && (bytes < 1 << 26 || context.has_room_for(bytes as u64 * 3))
        };
        Self { puzzle, dense_count: puzzle.dense().map(Dense::index_count).filter(fits), needs_ids }
    }

    #[inline(always)]
    pub fn is_dense(&self) -> bool {
        self.puzzle.dense().is_some() && self.dense_count.is_some()
    }

    #[inline(always)]
    pub fn of(&self, state: &P::State) -> u64 {
        let (Some(dense), Some(count)) = (self.puzzle.dense(), self.dense_count) else { return hash_of(state) };
        let index = dense.index(state);
        assert!(index < count, "a dense index is not below `index_count`; `check` shows the state");
        index as u64
    }

    /// Which of `shards` threads stores the state with this key.
    #[inline(always)]
    pub fn owner(&self, key: u64, shards: usize) -> usize {
        if shards == 1 {
            return 0;
        }
        // Dense neighbours stay together. Otherwise these are the bits that the hash table uses least.
        let bits = if self.is_dense() { (key >> 10).wrapping_mul(40_503) } else { key };
        (usize::from(bits as u16) * shards) >> 16
    }

    /// An empty store, for one of `shards` threads.
    pub fn store<T>(&self, context: &Context, shards: usize) -> Result<Visited<P::State, T>, Reason> {
        let mut visited = Visited::hashed(context);
        visited.most_states /= shards;
        if let Some(count) = self.dense_count {
            let words = if self.needs_ids { count } else { count.div_ceil(32) };
            visited.kind = if self.needs_ids { Kind::Ids } else { Kind::Bits };
            // Only touched pages are real, and a shard touches its own part.
            visited.index_bytes = 4 * words / if self.needs_ids { shards } else { 1 };
            visited.memory.set(visited.index_bytes)?;
            visited.slots = vec![0; words];
        }
        Ok(visited)
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    /// Open addressing. A slot holds an id plus 1 in its low bits, and spare bits of the hash above.
    Hashed,
    /// A slot for each dense index, with an id plus 1.
    Ids,
    /// A bit for each dense index.
    Bits,
}

/// States in the order of their arrival, which is their id, each with a note of type `T`.
pub(crate) struct Visited<S, T> {
    pub states: Vec<S>,
    pub notes: Vec<T>,
    kind: Kind,
    slots: Vec<u32>,
    /// Turns a hash into its first slot.
    shift: u32,
    /// How many states fit before `make_room` must act.
    room: usize,
    most_states: usize,
    index_bytes: usize,
    /// What the states own on the heap, and whatever else the search wants counted.
    pub other_bytes: usize,
    memory: Memory,
}

impl<S: Eq + Hash, T> Visited<S, T> {
    /// A store whose keys are `hash_of` its states.
    pub fn hashed(context: &Context) -> Self {
        Self {
            states: Vec::new(),
            notes: Vec::new(),
            kind: Kind::Hashed,
            slots: vec![0; 16],
            shift: 60,
            room: 0,
            most_states: 3 << 30,
            index_bytes: 0,
            other_bytes: 0,
            memory: context.memory(),
        }
    }

    #[inline(always)]
    pub fn len(&self) -> usize {
        self.states.len()
    }

    /// Whether lookups miss the cache often enough for batches to pay.
    #[inline(always)]
    pub fn is_large(&self) -> bool {
        self.kind == Kind::Hashed && self.slots.len() > CACHED_SLOTS
    }

    /// Must come before `extra` calls of `insert`.
    #[inline(always)]
    pub fn make_room(&mut self, extra: usize, context: &Context) -> Result<(), Reason> {
        let wanted = self.len() + extra;
        self.memory.set(self.bytes_for(wanted))?;
        if wanted > self.room { self.grow(wanted, context) } else { Ok(()) }
    }

    #[inline(always)]
    fn bytes_for(&self, states: usize) -> usize {
        states * (size_of::<S>() + size_of::<T>()) + self.index_bytes + self.other_bytes
    }

    #[cold]
    fn grow(&mut self, wanted: usize, context: &Context) -> Result<(), Reason> {
        if wanted > self.most_states {
            return Err(Reason::Memory);
        }
        let extra = wanted - self.len();
        if !cfg!(target_os = "linux") && wanted > self.states.capacity() {
            // Linux moves a large vector by remapping it. Elsewhere the old copy and the new exist together.
            self.memory.set(self.bytes_for(wanted) + size_of_val(&self.states[..]))?;
        }
        reserve(&mut self.states, extra)?;
        reserve(&mut self.notes, extra)?;
        self.room = self.states.capacity().min(self.notes.capacity()).min(self.most_states);
        if self.kind == Kind::Hashed {
            if wanted > self.slots.len() / 4 * 3 {
                let factor = if self.slots.len() < CACHED_SLOTS / 2 { 4 } else { 2 };
                self.rebuild((wanted.div_ceil(3) * 4).next_power_of_two().max(self.slots.len() * factor), context)?;
            }
            self.room = self.room.min(self.slots.len() / 4 * 3);
        }
        Ok(())
    }

    /// Indexes the arena again, so that two tables never coexist. If this fails, only the arena is still usable.
    fn rebuild(&mut self, slots: usize, context: &Context) -> Result<(), Reason> {
        self.index_bytes = 4 * slots;
        self.memory.set(self.bytes_for(self.len()))?;
        if cfg!(target_os = "linux") {
            self.slots.clear()
        } else {
            self.slots = Vec::new()
        }
        reserve(&mut self.slots, slots)?;
        while self.slots.len() < slots {
            context.check()?;
            self.slots.resize(slots.min(self.slots.len() + (1 << 22)), 0);
        }
        self.shift = 64 - slots.ilog2();
        let mask = slots - 1;
        let mut hashes = [0; 64];
        for (number, batch) in self.states.chunks(hashes.len()).enumerate() {
            if number % 1024 == 1023 {
                context.check()?;
            }
            for (hash, state) in hashes.iter_mut().zip(batch) {
                *hash = hash_of(state);
                prefetch(&self.slots, (*hash >> self.shift) as usize);
            }
            for (&hash, id) in hashes[..batch.len()].iter().zip((number * hashes.len()) as u32..) {
                let mut at = (hash >> self.shift) as usize;
                while self.slots[at] != 0 {
                    at = (at + 1) & mask;
                }
                self.slots[at] = hash as u32 & !(mask as u32) | (id + 1);
            }
        }
        Ok(())
    }

    /// Skips the first few slots of `key` that hold other tags. How many is unpredictable, so this does not branch.
    #[inline(always)]
    fn likely_slot(&self, key: u64) -> usize {
        let (first, tags) = ((key >> self.shift) as usize, !((self.slots.len() - 1) as u32));
        let Some(window) = self.slots[first..].first_chunk::<4>() else { return first };
        let ends_probe =
            |place: usize| u32::from((window[place] == 0) | ((window[place] ^ key as u32) & tags == 0)) << place;
        first + (ends_probe(0) | ends_probe(1) | ends_probe(2) | 8).trailing_zeros() as usize
    }

    /// Tells whether a dense state is known, and its note or else any, without a branch. The store must not be empty.
    #[inline(always)]
    pub fn dense_notes<'a>(&'a self) -> impl Fn(u64) -> (bool, &'a T) {
        let (slots, notes) = (&self.slots[..], &self.notes[..]);
        move |key| (slots[key as usize] != 0, &notes[slots[key as usize].saturating_sub(1) as usize])
    }

    /// Whether a store of bits has this dense state.
    #[inline(always)]
    pub fn has_bit(&self, key: u64) -> bool {
        self.slots[key as usize / 32] >> (key % 32) & 1 == 1
    }

    /// The id of a known state, or the place in `slots` for a new one. A store of bits calls every known state 0.
    #[inline(always)]
    fn probe(&self, key: u64, state: &S) -> Result<u32, usize> {
        match self.kind {
            Kind::Bits if self.has_bit(key) => Ok(0),
            Kind::Bits => Err(key as usize / 32),
            Kind::Ids => self.slots[key as usize].checked_sub(1).ok_or(key as usize),
            Kind::Hashed => {
                let mask = self.slots.len() - 1;
                let (mut at, tag) = (self.likely_slot(key), key as u32 & !(mask as u32));
                loop {
                    let slot = self.slots[at];
                    if slot == 0 {
                        return Err(at);
                    }
                    // With the right tag removed, only the id is left.
                    let id = (slot ^ tag).wrapping_sub(1);
                    if self.states.get(id as usize).is_some_and(|known| known == state) {
                        return Ok(id);
                    }
                    at = (at + 1) & mask;
                }
            }
        }
    }

    #[inline(always)]
    pub fn find(&self, key: u64, state: &S) -> Option<u32> {
        self.probe(key, state).ok()
    }

    /// `Ok` with the id of a new state, or `Err` with that of a known one, whose note is left as it is.
    #[inline(always)]
    pub fn insert(&mut self, key: u64, state: S, note: T) -> Result<u32, u32> {
        let at = match self.probe(key, &state) {
            Ok(known) => return Err(known),
            Err(at) => at,
        };
        let id = self.len() as u32;
        self.slots[at] |= match self.kind {
            Kind::Bits => 1 << (key % 32),
            Kind::Ids => id + 1,
            Kind::Hashed => key as u32 & !((self.slots.len() - 1) as u32) | (id + 1),
        };
        self.states.push(state);
        self.notes.push(note);
        Ok(id)
    }

    /// Starts to load the slot of `key`.
    #[inline(always)]
    pub fn prefetch_slot(&self, key: u64) {
        prefetch(&self.slots, (key >> self.shift) as usize);
    }

    /// Starts to load the state in the likely slot of `key`, if its tag agrees, and its note if `with_note`.
    #[inline(always)]
    pub fn prefetch_known(&self, key: u64, with_note: bool) {
        let tag = key as u32 & !((self.slots.len() - 1) as u32);
        let id = (self.slots[self.likely_slot(key)] ^ tag).wrapping_sub(1) as usize;
        let id = if id < self.len() { id } else { 0 };
        prefetch(&self.states, id);
        if with_note {
            prefetch(&self.notes, id);
        }
    }

    /// Prefetches for a loop that is about to insert the first of `coming`. Call `begin_batch` before that loop.
    #[inline(always)]
    pub fn look_ahead<C>(&self, coming: &[C], key: impl Fn(&C) -> u64, with_notes: bool) {
        if self.is_large() {
            // The batch itself may lie in another core's cache.
            prefetch(coming, 4 * AHEAD);
            if let Some(far) = coming.get(AHEAD) {
                self.prefetch_slot(key(far));
            }
            if let Some(near) = coming.get(AHEAD / 2) {
                self.prefetch_known(key(near), with_notes);
            }
        }
    }

    /// Makes room for a batch and starts to load its first slots.
    #[inline(always)]
    pub fn begin_batch<C>(&mut self, batch: &[C], key: impl Fn(&C) -> u64, context: &Context) -> Result<(), Reason> {
        self.make_room(batch.len(), context)?;
        if self.is_large() {
            batch.iter().take(AHEAD).for_each(|item| self.prefetch_slot(key(item)));
        }
        Ok(())
    }
}

/// The states from a root to `node`. Of `n` shards, shard `s` calls its state `i` node `i * n + s`.
pub(crate) fn route_to<S: Clone, T>(shards: &[&Visited<S, T>], mut node: u32, parent: impl Fn(&T) -> u32) -> Vec<S> {
    let mut route = Vec::new();
    while node != NO_PARENT {
        let (shard, id) = (shards[node as usize % shards.len()], node as usize / shards.len());
        route.push(shard.states[id].clone());
        node = parent(&shard.notes[id]);
    }
    route.reverse();
    route
}
