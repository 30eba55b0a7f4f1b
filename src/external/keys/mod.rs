//! Packed states in a form that can be sorted. Each method takes many states, so nothing that calls one is generic.

mod strings;
pub(super) mod varint;
mod words;

use std::ops::Range;

use super::packed::Packed;

/// One of some [`Keys`]: a word, or a string.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Key<'a>(u64, &'a [u8]);

impl Key<'_> {
    /// Which of the `processes` owns the state. Folders depend on it, so it must never change.
    #[inline]
    pub fn owner(self, processes: usize) -> usize {
        // The finaliser of SplitMix64.
        let mix = |word: u64| {
            let word = (word ^ word >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
            let word = (word ^ word >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
            word ^ word >> 31
        };
        let chunks = (0..self.1.len()).step_by(8).map(|at| varint::load(self.1, at));
        let hash = chunks.fold(mix(self.0), |hash, chunk| mix(hash ^ chunk));
        (((hash >> 32) * processes as u64) >> 32) as usize
    }
}

/// A list of states: words if each has the same few bytes, and otherwise strings.
#[derive(Clone, Debug, Default)]
pub(super) struct Keys {
    /// The bytes of a word, or 0 for strings.
    width: usize,
    words: Vec<u64>,
    strings: Packed,
}

/// What sorting needs beside the keys.
#[derive(Default)]
pub(super) struct Spare {
    words: Vec<u64>,
    entries: Vec<strings::Entry>,
    strings: Packed,
}

impl Keys {
    /// For the states of a packing with this `width`.
    pub fn new(width: Option<usize>) -> Self {
        Self { width: width.filter(|&width| width <= 8).unwrap_or(0), ..Self::default() }
    }

    /// An empty list for the same kind of state.
    pub fn fresh(&self) -> Self {
        Self { width: self.width, ..Self::default() }
    }

    #[inline]
    fn are_words(&self) -> bool {
        self.width > 0
    }

    #[inline]
    pub fn len(&self) -> usize {
        self.words.len() + self.strings.len()
    }

    /// The bytes that it takes in memory.
    #[inline]
    pub fn size(&self) -> usize {
        8 * self.words.len() + self.strings.size()
    }

    /// The most that these `states` would take while they are sorted.
    pub fn sorting_size(&self, states: &Packed) -> usize {
        if self.are_words() {
            16 * states.len()
        } else {
            2 * (states.size() + size_of::<strings::Entry>() * states.len())
        }
    }

    pub fn clear(&mut self) {
        self.words.clear();
        self.strings.clear();
    }

    #[inline]
    pub fn get(&self, place: usize) -> Key<'_> {
        if self.are_words() { Key(self.words[place], &[]) } else { Key(0, self.strings.get(place)) }
    }

    #[inline]
    pub fn push(&mut self, key: Key<'_>) {
        if self.are_words() { self.words.push(key.0) } else { self.strings.push(key.1) }
    }

    pub fn append(&mut self, other: &Self, places: Range<usize>) {
        if self.are_words() {
            self.words.extend_from_slice(&other.words[places]);
        } else {
            self.strings.append(&other.strings, places);
        }
    }

    /// Appends packed states, which must have the width that this was made for.
    #[inline]
    pub fn read(&mut self, states: &Packed, places: Range<usize>) {
        if self.are_words() {
            let (width, mask) = (self.width, u64::MAX >> (64 - 8 * self.width));
            self.words.extend(places.map(|place| varint::load(&states.bytes, place * width) & mask));
        } else {
            self.strings.append(states, places);
        }
    }

    /// The states as the puzzle packed them. They may be put in `spare`.
    pub fn packed<'a>(&'a self, spare: &'a mut Packed) -> &'a Packed {
        if !self.are_words() {
            return &self.strings;
        }
        spare.clear();
        for word in &self.words {
            spare.bytes.extend_from_slice(&word.to_le_bytes());
            spare.bytes.truncate(spare.bytes.len() - 8 + self.width);
            spare.close();
        }
        spare
    }

    /// Sorts, and drops repeats.
    pub fn sort(&mut self, spare: &mut Spare) {
        words::sort(&mut self.words, &mut spare.words);
        strings::sort(&mut self.strings, &mut spare.entries, &mut spare.strings);
    }

    /// As `sort`, for keys that are a few sorted stretches.
    pub fn merge(&mut self, spare: &mut Spare) {
        words::merge(&mut self.words, &mut spare.words);
        strings::sort(&mut self.strings, &mut spare.entries, &mut spare.strings);
    }

    /// In sorted keys, the first place from `from` on whose key is not below `key`.
    pub fn first_from(&self, mut from: usize, key: Key<'_>) -> usize {
        if self.are_words() {
            return from + self.words[from..].partition_point(|&word| word < key.0);
        }
        let mut to = self.len();
        while from < to {
            let middle = from.midpoint(to);
            (from, to) = if self.strings.get(middle) < key.1 { (middle + 1, to) } else { (from, middle) };
        }
        from
    }

    /// The same for a key that is above `key`.
    pub fn first_above(&self, from: usize, key: Key<'_>) -> usize {
        let place = self.first_from(from, key);
        place + usize::from(place < self.len() && self.get(place) == key)
    }

    /// Those of the `few` sorted keys that these sorted keys have.
    pub fn among(&self, few: &Self) -> Self {
        let mut found = self.fresh();
        let keys = (0..few.len()).map(|place| few.get(place));
        keys.filter(|&key| self.first_from(0, key) < self.first_above(0, key)).for_each(|key| found.push(key));
        found
    }

    /// Appends to `out` the keys at `places` that `known` lacks. Both are sorted, and its last is not below any of them.
    pub fn sift(&self, places: Range<usize>, known: &Self, out: &mut Self) {
        let from = known.first_from(0, self.get(places.start));
        if self.are_words() {
            let last = known.first_from(from, self.get(places.end - 1));
            words::sift(&self.words[places], &known.words[from..=last], &mut out.words);
        } else {
            strings::sift(&self.strings, places, &known.strings, from, &mut out.strings);
        }
    }

    /// Appends the sorted keys at `places` to `out`, compressed.
    pub fn encode(&self, places: Range<usize>, out: &mut Vec<u8>) {
        if self.are_words() {
            words::encode(&self.words[places], out)
        } else {
            strings::encode(&self.strings, places, out)
        }
    }

    /// Replaces the keys with those that `encode` wrote.
    pub fn decode(&mut self, bytes: &[u8]) {
        self.clear();
        if self.are_words() { words::decode(bytes, &mut self.words) } else { strings::decode(bytes, &mut self.strings) }
    }

    /// Equal stretches of about `size` bytes at most, which cover all the keys.
    pub fn stretches(&self, size: usize) -> impl Iterator<Item = Range<usize>> + use<> {
        let (len, each) = (self.len(), self.len().div_ceil(self.size().div_ceil(size).max(1)).max(1));
        (0..len).step_by(each).map(move |start| start..len.min(start + each))
    }
}
