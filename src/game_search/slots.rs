//! A table of some states, which threads share, and which forgets the least useful when it is full.

use std::borrow::Borrow;
use std::hash::{Hash, Hasher};
use std::sync::Mutex;
use std::sync::atomic::{AtomicU16, Ordering::Relaxed};

use crate::machine::{hash_bytes, hash_of, lock, prefetch, prefetch_whole};
use crate::puzzle::{Packing, if_packed};
use crate::registry::reserve;
use crate::{Puzzle, Reason};

const WAYS: usize = 2;

/// What a table holds for a state.
pub(super) trait Entry: Copy {
    /// How much would be lost with it.
    fn worth(self) -> u32;
}

/// Each entry has the whole of its key, and half of that key's hash.
type Bucket<K, V> = Mutex<[Option<(u32, V, K)>; WAYS]>;

struct Buckets<K, V> {
    buckets: Vec<Bucket<K, V>>,
    /// A byte of the hash of each bucket's entries. Most lookups fail here, in the cache and without a lock.
    filters: Vec<AtomicU16>,
}

fn filter_of(hash: u32) -> u8 {
    (hash >> 24) as u8
}

impl<K, V: Entry> Buckets<K, V> {
    const EMPTY: Self = Self { buckets: Vec::new(), filters: Vec::new() };

    fn new(entries: usize) -> Result<Self, Reason> {
        let (mut buckets, filters) =
            (Vec::new(), bytemuck::try_zeroed_vec(entries / WAYS).map_err(|()| Reason::Memory)?);
        reserve(&mut buckets, entries / WAYS)?;
        buckets.resize_with(entries / WAYS, Mutex::default);
        Ok(Self { buckets, filters })
    }

    #[inline(always)]
    fn place(&self, hash: u32) -> usize {
        hash as usize & self.buckets.len().wrapping_sub(1)
    }

    #[inline(always)]
    fn prefetch(&self, hash: u32) {
        prefetch(&self.filters, self.place(hash));
        if let Some(bucket) = self.buckets.get(self.place(hash)) {
            prefetch_whole(bucket);
        }
    }

    #[inline]
    fn get<Q: Eq + ?Sized>(&self, hash: u32, key: &Q) -> Option<V>
    where
        K: Borrow<Q>,
    {
        let filters = self.filters.get(self.place(hash))?.load(Relaxed).to_le_bytes();
        let bucket = filters.contains(&filter_of(hash)).then(|| lock(&self.buckets[self.place(hash)]))?;
        bucket.iter().flatten().find(|entry| entry.0 == hash && entry.2.borrow() == key).map(|entry| entry.1)
    }

    #[inline]
    fn put(&self, hash: u32, value: V, key: K) {
        let Some(mut bucket) = self.buckets.get(self.place(hash)).map(lock) else { return };
        // Another key with the same hash is as good a victim as any.
        let worth = |entry: &Option<(u32, V, K)>| match entry {
            Some((own, ..)) if *own == hash => 0,
            None => 1,
            Some((_, value, _)) => 2 + value.worth(),
        };
        let way = usize::from(worth(&bucket[1]) < worth(&bucket[0]));
        bucket[way] = Some((hash, value, key));
        let filters = bucket.each_ref().map(|entry| entry.as_ref().map_or(0, |entry| filter_of(entry.0)));
        self.filters[self.place(hash)].store(u16::from_le_bytes(filters), Relaxed);
    }

    fn move_to(self, larger: &Self) {
        let entries = self.buckets.into_iter().filter_map(|bucket| bucket.into_inner().ok()).flatten().flatten();
        entries.for_each(|(hash, value, key)| larger.put(hash, value, key));
    }
}

/// Holds the states themselves, or their bytes if the puzzle packs them, so a collision of hashes confuses nothing.
pub(super) struct Slots<'a, P: Puzzle, V> {
    puzzle: &'a P,
    values: Buckets<P::State, V>,
    packed: Buckets<Box<[u8]>, V>,
}

impl<'a, P: Puzzle, V: Entry> Slots<'a, P, V> {
    /// One that holds nothing.
    pub fn empty(puzzle: &'a P) -> Self {
        Self { puzzle, values: Buckets::EMPTY, packed: Buckets::EMPTY }
    }

    /// About what an entry takes for a state like this one.
    pub fn bytes_each(puzzle: &P, state: &P::State) -> usize {
        let packed = if_packed(puzzle.packing(), |packing| {
            size_of::<Bucket<Box<[u8]>, V>>() / WAYS + bytes_of(packing, state, &mut Vec::new()).len() + BLOCK_BYTES
        });
        packed.unwrap_or_else(|| size_of::<Bucket<P::State, V>>() / WAYS + owned_bytes(puzzle, state))
    }

    /// Makes room for a power of two of `entries`.
    pub fn grow(&mut self, entries: usize) -> Result<(), Reason> {
        if if_packed(self.puzzle.packing(), |_| ()).is_some() {
            std::mem::replace(&mut self.packed, Buckets::new(entries)?).move_to(&self.packed);
        } else {
            std::mem::replace(&mut self.values, Buckets::new(entries)?).move_to(&self.values);
        }
        Ok(())
    }

    #[inline(always)]
    pub fn hash(&self, state: &P::State, scratch: &mut Vec<u8>) -> u64 {
        if_packed(self.puzzle.packing(), |packing| hash_bytes(bytes_of(packing, state, scratch)))
            .unwrap_or_else(|| hash_of(state))
    }

    #[inline(always)]
    pub fn prefetch(&self, hash: u64) {
        if_packed(self.puzzle.packing(), |_| self.packed.prefetch(hash as u32))
            .unwrap_or_else(|| self.values.prefetch(hash as u32));
    }

    #[inline]
    pub fn get(&self, hash: u64, state: &P::State, scratch: &mut Vec<u8>) -> Option<V> {
        if_packed(self.puzzle.packing(), |packing| self.packed.get(hash as u32, bytes_of(packing, state, scratch)))
            .unwrap_or_else(|| self.values.get(hash as u32, state))
    }

    #[inline]
    pub fn put(&self, hash: u64, state: &P::State, value: V, scratch: &mut Vec<u8>) {
        let put = |packing| self.packed.put(hash as u32, value, bytes_of(packing, state, scratch).into());
        if_packed(self.puzzle.packing(), put).unwrap_or_else(|| self.values.put(hash as u32, value, state.clone()));
    }
}

#[inline(always)]
pub(super) fn bytes_of<'s, S>(packing: &impl Packing<S>, state: &S, scratch: &'s mut Vec<u8>) -> &'s [u8] {
    scratch.clear();
    packing.pack(state, scratch);
    scratch
}

/// What a block on the heap takes beside its contents, with a pointer to it.
const BLOCK_BYTES: usize = 48;

/// What a state owns on the heap. If the puzzle does not say, all that the state hashes is taken to lie there.
pub(super) fn owned_bytes<P: Puzzle>(puzzle: &P, state: &P::State) -> usize {
    struct Scales(usize);

    impl Hasher for Scales {
        fn write(&mut self, bytes: &[u8]) {
            self.0 += bytes.len();
        }
        // A collection begins with its length.
        fn write_usize(&mut self, _: usize) {
            self.0 += BLOCK_BYTES;
        }
        fn finish(&self) -> u64 {
            0
        }
    }

    match puzzle.heap_bytes(state) {
        0 if std::mem::needs_drop::<P::State>() => {
            let mut scales = Scales(BLOCK_BYTES);
            state.hash(&mut scales);
            scales.0
        }
        said => said,
    }
}
