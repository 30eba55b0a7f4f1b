//! Finds a state's id from its key. Nothing here depends on the type of the states.
//!
//! A key is a state's dense index if it has one, and otherwise its hash. Every index begins as a small hash table. For
//! dense keys it becomes an array once the search is large enough to repay clearing one.

use super::budget::Account;
use super::vectors::reserve;
use super::{Budget, NodeId, Recycled};
use crate::Reason;
use crate::machine::{hash_of, prefetch};

const FIRST_SLOTS: usize = 256;
/// Up to this many slots the index stays in the cache.
const CACHED_SLOTS: usize = 1 << 15;
/// A dense array is never larger than this.
const LARGEST_DENSE_BYTES: u64 = if usize::BITS < 64 { 1 << 30 } else { 4 << 30 };

/// What a search needs of its index, which decides when a dense array pays.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Indexing {
    /// Only whether a state is known, for which a bit is enough.
    Membership,
    /// The id of a known state.
    Ids,
    /// The id, and never much more memory than hashing would take.
    CompactIds,
}

#[derive(Clone, Copy, Default, PartialEq)]
pub(super) enum Kind {
    /// Linear probing. A slot holds an id plus 1 in its low bits, and the hash's other bits above as a tag.
    #[default]
    Hashed,
    /// A slot for each dense key, with an id plus 1.
    DenseIds,
    /// A bit for each dense key.
    DenseBits,
}

/// The array that the index is to become.
#[derive(Clone, Copy)]
struct DensePlan {
    kind: Kind,
    words: usize,
    from_states: usize,
}

#[derive(Clone, Default)]
pub(super) struct Index {
    slots: Recycled<u32>,
    /// The logarithm of a hash table's length.
    slot_bits: u32,
    kind: Kind,
    is_large: bool,
    /// Whether a rebuild was cut short.
    is_broken: bool,
    plan: Option<DensePlan>,
    /// The first state that came to a place in the array that another had.
    collision: Option<NodeId>,
}

/// Where a new state's id goes.
pub(super) struct Vacancy {
    at: usize,
    tag: u32,
}

/// What a rebuild needs of its table.
pub(super) struct Stored<'a> {
    pub states: usize,
    pub has_dense_keys: bool,
    /// Fills a slice with the keys of the states from some index on.
    pub keys: &'a dyn Fn(usize, &mut [u64]),
    /// The table's size without its index.
    pub bytes: usize,
    pub account: &'a mut Account,
}

/// The 32 bits that place a key in a hash table.
#[inline(always)]
pub(super) fn spread(key: u64, is_dense: bool) -> u32 {
    ((if is_dense { hash_of(&key) } else { key }) >> 32) as u32
}

impl Index {
    #[inline(always)]
    pub fn new(dense_count: Option<usize>, indexing: Indexing, budget: &impl Budget) -> Self {
        let plan = dense_count.map(|count| {
            let (kind, words) = if indexing == Indexing::Membership {
                (Kind::DenseBits, count.div_ceil(32))
            } else {
                (Kind::DenseIds, count)
            };
            // Clearing a kilobyte takes about as long as hashing a state.
            let words_a_state = if indexing == Indexing::CompactIds { 4 } else { 256 };
            let from_states = budget.threshold((words / words_a_state).max(FIRST_SLOTS / 2));
            DensePlan { kind, words, from_states }
        });
        let is_large = FIRST_SLOTS > budget.threshold(CACHED_SLOTS);
        let mut slots = Recycled::new();
        slots.extend_from_slice(&[0; FIRST_SLOTS]);
        Self {
            slots,
            slot_bits: FIRST_SLOTS.ilog2(),
            kind: Kind::Hashed,
            is_large,
            is_broken: false,
            plan,
            collision: None,
        }
    }

    #[inline(always)]
    pub fn kind(&self) -> Kind {
        self.kind
    }

    /// Whether this is a hash table whose lookups miss the cache.
    #[inline(always)]
    pub fn is_large(&self) -> bool {
        self.is_large
    }

    /// Says that it does not hold the table's states, so that the next [`grow`](Index::grow) fills it.
    pub fn mark_broken(&mut self) {
        self.is_broken = true;
    }

    pub fn is_broken(&self) -> bool {
        self.is_broken
    }

    /// Forgets the id that was given last. No probe has passed over its slot, so that can simply be emptied.
    #[inline]
    pub fn forget_last(&mut self, key: u64, are_keys_dense: bool, id: NodeId) {
        debug_assert!(self.kind != Kind::DenseBits, "a search that forgets states keeps their ids");
        let (mut at, mask) = (key as usize, self.slots.len() - 1);
        if self.kind == Kind::Hashed {
            at = self.turned(spread(key, are_keys_dense)) as usize & mask;
            while self.slots[at] != 0 && self.slots[at] & mask as u32 != id.number() {
                at = (at + 1) & mask;
            }
        }
        self.slots[at] = 0;
    }

    #[inline(always)]
    pub fn size(&self) -> usize {
        size_of_val(&self.slots[..])
    }

    /// How many states it takes before it must [`grow`](Index::grow).
    #[inline(always)]
    pub fn room(&self) -> usize {
        let room = if self.kind == Kind::Hashed { room_in(self.slots.len()) } else { usize::MAX };
        self.plan.map_or(room, |plan| room.min(plan.from_states))
    }

    /// Makes room for `wanted` states. If this fails, the index may be [broken](Index::is_broken), and must
    /// then not be used.
    pub fn grow(&mut self, wanted: usize, stored: Stored<'_>, budget: &dyn Budget) -> Result<(), Reason> {
        if let Some(DensePlan { kind, words, .. }) = self.plan.take_if(|plan| wanted > plan.from_states)
            && words as u64 <= LARGEST_DENSE_BYTES / 4
            && budget.can_spare(4 * words)
            && stored.account.cover(stored.bytes + self.size() + 4 * words, budget).is_ok()
            && let Ok(slots) = bytemuck::try_zeroed_vec(words)
        {
            (*self.slots, self.kind, self.is_large, self.is_broken) = (slots, kind, false, true);
            return self.fill(&stored, budget);
        }
        if wanted <= self.room() && !self.is_broken {
            return Ok(());
        }
        let mut slots = self.slots.len() * if self.slots.len() < CACHED_SLOTS / 2 { 4 } else { 2 };
        while room_in(slots) < wanted {
            slots *= 2;
        }
        stored.account.cover(stored.bytes + 4 * slots, budget)?;
        self.is_broken = true;
        // The old table goes first, so that two never coexist. Linux can keep its pages.
        if cfg!(target_os = "linux") {
            self.slots.clear();
        } else {
            *self.slots = Vec::new();
        }
        reserve(&mut self.slots, slots)?;
        while self.slots.len() < slots {
            if !self.slots.is_empty() {
                budget.check()?;
            }
            let len = slots.min(self.slots.len() + (1 << 22));
            self.slots.resize(len, 0);
        }
        self.slot_bits = slots.ilog2();
        self.is_large = slots > budget.threshold(CACHED_SLOTS);
        self.fill(&stored, budget)
    }

    /// Forgets every state, and finds those that are `stored` again.
    pub fn refill(&mut self, stored: &Stored<'_>, budget: &dyn Budget) -> Result<(), Reason> {
        self.is_broken = true;
        self.slots.fill(0);
        self.fill(stored, budget)
    }

    fn fill(&mut self, stored: &Stored<'_>, budget: &dyn Budget) -> Result<(), Reason> {
        let mut buffer = [0; 64];
        for first in (0..stored.states).step_by(buffer.len()) {
            if (first + 64) % (1 << 14) == 0 {
                budget.check()?;
            }
            let keys = &mut buffer[..(stored.states - first).min(64)];
            (stored.keys)(first, keys);
            let ids = (first..).map(NodeId::at);
            if self.kind == Kind::Hashed {
                self.fill_hashed(keys, ids, stored.has_dense_keys);
            } else {
                for (&key, id) in keys.iter().zip(ids) {
                    match self.probe_dense(key, |_| false) {
                        Ok(_) => self.collide(id),
                        Err(vacancy) => self.occupy(vacancy, id),
                    }
                }
            }
        }
        self.is_broken = false;
        Ok(())
    }

    #[inline(always)]
    fn fill_hashed(&mut self, keys: &mut [u64], ids: impl Iterator<Item = NodeId>, are_dense: bool) {
        let mask = self.slots.len() - 1;
        for key in &mut *keys {
            *key = self.turned(spread(*key, are_dense)).into();
            prefetch(&self.slots, *key as usize & mask);
        }
        for (&hash, id) in keys.iter().zip(ids) {
            let mut at = hash as usize & mask;
            while self.slots[at] != 0 {
                at = (at + 1) & mask;
            }
            self.slots[at] = hash as u32 & !(mask as u32) | id.number();
        }
    }

    /// In a hash table, finds the state whose index passes `is_it`. That must refuse an index beyond the last state.
    /// It passes over the first `skip` slots, as [`guess`](Index::guess) allows.
    #[inline(always)]
    pub fn probe(&self, hash: u32, skip: u8, is_it: impl Fn(usize) -> bool) -> Result<NodeId, Vacancy> {
        let (mask, hash) = (self.slots.len() - 1, self.turned(hash));
        let tag = hash & !(mask as u32);
        let mut at = (hash as usize + usize::from(skip)) & mask;
        loop {
            let slot = self.slots[at];
            if slot == 0 {
                return Err(Vacancy { at, tag });
            }
            // With the right tag removed, only the id is left. A wrong one leaves too large a number.
            if let Some(id) = NodeId::from_number(slot ^ tag).filter(|id| is_it(id.index())) {
                return Ok(id);
            }
            at = (at + 1) & mask;
        }
    }

    /// The same in a dense array. One of bits takes any state with this key for the first.
    #[inline(always)]
    pub fn probe_dense(&self, key: u64, is_it: impl Fn(usize) -> bool) -> Result<NodeId, Vacancy> {
        let key = key as usize;
        if self.kind == Kind::DenseIds {
            return NodeId::from_number(self.slots[key])
                .filter(|id| is_it(id.index()))
                .ok_or(Vacancy { at: key, tag: 0 });
        }
        let (at, bit) = (key / 32, 1 << (key % 32));
        if self.slots[at] & bit == 0 { Err(Vacancy { at, tag: bit }) } else { Ok(NodeId::at(0)) }
    }

    /// Sets a key's bit in an array of bits, and says whether it was clear.
    #[inline(always)]
    pub fn mark(&mut self, key: u64) -> bool {
        let (word, bit) = (&mut self.slots[key as usize / 32], 1 << (key % 32));
        std::mem::replace(word, *word | bit) & bit == 0
    }

    #[inline(always)]
    pub fn occupy(&mut self, Vacancy { at, tag }: Vacancy, id: NodeId) {
        if self.kind == Kind::DenseBits {
            self.slots[at] |= tag;
        } else if std::mem::replace(&mut self.slots[at], tag | id.number()) != 0 {
            self.collide(id);
        }
    }

    #[cold]
    fn collide(&mut self, id: NodeId) {
        self.collision.get_or_insert(id);
    }

    /// A state whose dense key an earlier one has too.
    #[inline(always)]
    pub fn collision(&self) -> Option<NodeId> {
        self.collision
    }

    /// With its first slot in the low bits and its tag above. The slot comes from the top bits, which are the best mixed.
    #[inline(always)]
    fn turned(&self, hash: u32) -> u32 {
        hash.rotate_left(self.slot_bits)
    }

    /// How many of a probe's first few slots hold other tags, and the index in the next one, which is beyond the last
    /// state unless its tag agrees. The count is unpredictable, so this does not branch on it.
    #[inline(always)]
    pub fn guess(&self, hash: u32) -> (u8, usize) {
        let (mask, hash) = (self.slots.len() - 1, self.turned(hash));
        let Some(window) = self.slots[hash as usize & mask..].first_chunk::<4>() else { return (0, usize::MAX) };
        let tag = hash & !(mask as u32);
        let is_other = |place: usize| u8::from((window[place] != 0) & (window[place] ^ tag > mask as u32));
        let (one, two) = (is_other(0), is_other(0) & is_other(1));
        let skip = one + two + (two & is_other(2));
        (skip, (window[usize::from(skip) % 4] ^ tag).wrapping_sub(1) as usize)
    }

    /// Starts to load the first slots of a probe, which may lie in two cache lines.
    #[inline(always)]
    pub fn prefetch(&self, hash: u32) {
        let first = self.turned(hash) as usize & self.slots.len().wrapping_sub(1);
        prefetch(&self.slots, first);
        prefetch(&self.slots, first + 6);
    }
}

/// A table in the cache is kept emptier, since there a probe's wrong guesses cost more than its loads.
#[inline(always)]
fn room_in(slots: usize) -> usize {
    if slots <= CACHED_SLOTS { slots / 2 } else { slots / 4 * 3 }
}
