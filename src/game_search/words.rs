//! A table of 16 bits for each of some exact keys, in one word an entry, which threads share without locks.
//!
//! An entry holds the low 48 bits of its key. The rest is added to their hash to give the bucket, so it follows from where the
//! entry is, and no two keys are ever confused.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use crate::Reason;
use crate::machine::{prefer_huge_pages, prefetch};

const WAYS: usize = 4;
const DATA_BITS: u32 = 16;
const KEPT_BITS: u32 = 64 - DATA_BITS;

#[derive(Default)]
pub(super) struct Words {
    words: Vec<AtomicU64>,
    /// Where the first bucket begins, so that none straddles two lines of the cache.
    first: usize,
    /// A power of two, or 0.
    buckets: usize,
}

impl Words {
    pub const BYTES_EACH: usize = size_of::<u64>();

    /// For a power of two of `entries`.
    pub fn new(entries: usize) -> Result<Self, Reason> {
        let words: Vec<AtomicU64> = bytemuck::try_zeroed_vec(entries + WAYS).map_err(|()| Reason::Memory)?;
        prefer_huge_pages(&words);
        let first = words.as_ptr().addr().wrapping_neg() / Self::BYTES_EACH % WAYS;
        Ok(Self { words, first, buckets: entries / WAYS })
    }

    #[inline(always)]
    fn scatter(kept: u64) -> usize {
        let mixed = kept.wrapping_mul(0x9e37_79b9_7f4a_7c15);
        ((mixed ^ mixed >> 32).wrapping_mul(0xd6e8_feb8_6659_fd93) >> 32) as usize
    }

    #[inline(always)]
    fn start_of(&self, key: u64) -> usize {
        let bucket = Self::scatter(key << DATA_BITS >> DATA_BITS).wrapping_add((key >> KEPT_BITS) as usize);
        self.first + WAYS * (bucket & self.buckets.wrapping_sub(1))
    }

    /// `None` if there are too few buckets to tell so large a key from others.
    #[inline(always)]
    fn bucket(&self, key: u64) -> Option<&[AtomicU64; WAYS]> {
        ((key >> KEPT_BITS) < self.buckets as u64).then(|| self.words[self.start_of(key)..].first_chunk())?
    }

    #[inline(always)]
    pub fn prefetch(&self, key: u64) {
        prefetch(&self.words, self.start_of(key));
    }

    /// 0 if nothing is known.
    #[inline(always)]
    pub fn get(&self, key: u64) -> u16 {
        let data = |word: u64| if (word ^ key << DATA_BITS) >> DATA_BITS == 0 { word as u16 } else { 0 };
        self.bucket(key).map_or(0, |bucket| bucket.iter().fold(0, |found, word| found.max(data(word.load(Relaxed)))))
    }

    /// Replaces the key's own entry, or else the one with the least data. A key that is too large for the table is not kept.
    #[inline(always)]
    pub fn put(&self, key: u64, data: u16) {
        let Some(bucket) = self.bucket(key) else { return };
        let entry = key << DATA_BITS | u64::from(data);
        let worth = |way: usize| match bucket[way].load(Relaxed) {
            word if (word ^ entry) >> DATA_BITS == 0 => way,
            word => (usize::from(word as u16) + 1) * WAYS + way,
        };
        bucket[(0..WAYS).map(worth).fold(usize::MAX, usize::min) % WAYS].store(entry, Relaxed);
    }

    /// Copies the entries to a table that is at least as large.
    pub fn copy_to(&self, larger: &Self) {
        for (place, word) in self.words.iter().skip(self.first).take(self.buckets * WAYS).enumerate() {
            let word = word.load(Relaxed);
            if word != 0 {
                let rest = (place / WAYS).wrapping_sub(Self::scatter(word >> DATA_BITS)) & (self.buckets - 1);
                larger.put((rest as u64) << KEPT_BITS | word >> DATA_BITS, word as u16);
            }
        }
    }
}

#[test]
fn keys_that_differ_in_any_bit_are_never_confused() {
    let mut dice = crate::puzzle::Dice::new(1);
    for entries in [4, 64, 1 << 12, 1 << 18] {
        let (table, larger) = (Words::new(entries).unwrap(), Words::new(4 * entries).unwrap());
        let key = dice.bits() >> (DATA_BITS - (entries / WAYS).ilog2());
        table.put(key, 7);
        table.copy_to(&larger);
        for table in [&table, &larger] {
            assert!(table.get(key) == 7 && (0..64).all(|bit| table.get(key ^ 1 << bit) == 0));
        }
        table.put(u64::MAX, 1);
        assert_eq!(table.get(u64::MAX) == 1, entries == 1 << 18);
    }
}
