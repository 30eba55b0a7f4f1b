//! What each kind of list of states can do.

use std::cmp::Ordering;
use std::ops::Range;

use super::varint;
use crate::external::packed::Packed;

/// One state of a list: a word, or a string.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Key<'a> {
    pub(super) word: u128,
    pub(super) string: &'a [u8],
}

impl Ord for Key<'_> {
    #[inline]
    fn cmp(&self, other: &Self) -> Ordering {
        let are_words = self.string.is_empty() && other.string.is_empty();
        if are_words { self.word.cmp(&other.word) } else { self.string.cmp(other.string) }
    }
}

impl PartialOrd for Key<'_> {
    #[inline]
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl Key<'_> {
    /// Which of the `processes` owns the state. Folders depend on it, so it must never change.
    #[inline(always)]
    pub fn owner(self, processes: usize) -> usize {
        // The finaliser of SplitMix64, less its last step, which changes only the low bits.
        let mix = |word: u64| {
            let word = (word ^ word >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
            (word ^ word >> 27).wrapping_mul(0x94d0_49bb_1331_11eb)
        };
        let chunks = (0..self.string.len()).step_by(8).map(|at| varint::load(self.string, at));
        let hash = chunks.fold(mix(self.word as u64 ^ mix((self.word >> 64) as u64)), |hash, chunk| mix(hash ^ chunk));
        (((hash >> 32) * processes as u64) >> 32) as usize
    }
}

/// [`Keys`](super::Keys) says what each method does.
pub(super) trait List: Sized {
    fn len(&self) -> usize;
    fn size(&self) -> usize;
    fn clear(&mut self);
    fn key(&self, place: usize) -> Key<'_>;
    fn push_key(&mut self, key: Key<'_>);
    fn append(&mut self, other: &Self, places: Range<usize>);
    fn read(&mut self, states: &Packed, places: Range<usize>);
    fn packed<'a>(&'a self, spare: &'a mut Packed) -> &'a Packed;
    fn first_from(&self, from: usize, key: Key<'_>) -> usize;
    /// The last of `known` is not below any key at `places`.
    fn sift(&self, places: Range<usize>, known: &Self, known_places: Range<usize>, out: &mut Self);
    fn encode(&self, places: Range<usize>, out: &mut Vec<u8>);
    /// Appends.
    fn decode(&mut self, bytes: &[u8]);

    fn deal(&self, places: Range<usize>, shares: &mut [&mut Self]) {
        for key in places.map(|place| self.key(place)) {
            shares[key.owner(shares.len())].push_key(key);
        }
    }
}
