//! States that all have the same few bytes, as little-endian numbers.

use std::ops::{Add, Range, Sub};

use super::list::{Key, List};
use super::varint;
use crate::external::packed::Packed;

pub trait Word: Copy + Default + Ord + Into<u128> + Add<Output = Self> + Sub<Output = Self> {
    /// The room that writing one needs.
    const LONGEST: usize;

    fn narrowed(word: u128) -> Self;
    fn load(bytes: &[u8], at: usize, width: usize) -> Self;
    /// Returns how many bytes it takes. It may overwrite later ones.
    fn write(self, out: &mut [u8]) -> usize;
    fn read(bytes: &[u8], at: &mut usize) -> Self;
}

impl Word for u64 {
    const LONGEST: usize = varint::LONGEST;

    #[inline(always)]
    fn narrowed(word: u128) -> Self {
        word as Self
    }

    #[inline(always)]
    fn load(bytes: &[u8], at: usize, width: usize) -> Self {
        varint::load(bytes, at) & Self::MAX >> (64 - 8 * width)
    }

    #[inline(always)]
    fn write(self, out: &mut [u8]) -> usize {
        varint::write(self, out.first_chunk_mut().expect("room for the longest number"))
    }

    #[inline(always)]
    fn read(bytes: &[u8], at: &mut usize) -> Self {
        varint::read(bytes, at)
    }
}

/// It is written in parts of this many bits from the lowest, each doubled, and plus 1 if another follows.
const PART_BITS: u32 = 55;

impl Word for u128 {
    const LONGEST: usize = 3 * varint::LONGEST;

    #[inline(always)]
    fn narrowed(word: u128) -> Self {
        word
    }

    #[inline(always)]
    fn load(bytes: &[u8], at: usize, width: usize) -> Self {
        Self::from(varint::load(bytes, at)) | Self::from(u64::load(bytes, at + 8, width - 8)) << 64
    }

    #[inline(always)]
    fn write(mut self, out: &mut [u8]) -> usize {
        let mut len = 0;
        loop {
            let part = self as u64 % (1 << PART_BITS);
            self >>= PART_BITS;
            len += (2 * part + u64::from(self > 0)).write(&mut out[len..]);
            if self == 0 {
                return len;
            }
        }
    }

    #[inline(always)]
    fn read(bytes: &[u8], at: &mut usize) -> Self {
        let (mut word, mut shift) = (0, 0);
        loop {
            let part = varint::read(bytes, at);
            (word, shift) = (word | Self::from(part / 2) << shift, shift + PART_BITS);
            if part.is_multiple_of(2) {
                return word;
            }
        }
    }
}

#[derive(Clone, Debug)]
pub struct Words<W> {
    /// The bytes of a packed state.
    pub width: usize,
    pub words: Vec<W>,
}

impl<W: Word> Words<W> {
    /// As `Vec::dedup`, but with no branch, since about every other child is a repeat.
    pub fn drop_repeats(&mut self) {
        let words = &mut self.words[..];
        let Some(mut previous) = words.first().copied() else { return };
        let mut kept = 1;
        for place in 1..words.len() {
            let word = words[place];
            words[kept] = word;
            (kept, previous) = (kept + usize::from(word != previous), word);
        }
        self.words.truncate(kept);
    }
}

impl<W: Word> List for Words<W> {
    #[inline]
    fn len(&self) -> usize {
        self.words.len()
    }

    #[inline]
    fn size(&self) -> usize {
        size_of_val(&self.words[..])
    }

    fn clear(&mut self) {
        self.words.clear();
    }

    #[inline(always)]
    fn key(&self, place: usize) -> Key<'_> {
        Key { word: self.words[place].into(), string: &[] }
    }

    #[inline(always)]
    fn push_key(&mut self, key: Key<'_>) {
        self.words.push(W::narrowed(key.word));
    }

    fn append(&mut self, other: &Self, places: Range<usize>) {
        self.words.extend_from_slice(&other.words[places]);
    }

    #[inline]
    fn read(&mut self, states: &Packed, places: Range<usize>) {
        let (bytes, width) = (&states.bytes[..], self.width);
        self.words.extend(places.map(move |place| W::load(bytes, place * width, width)));
    }

    fn packed<'a>(&'a self, spare: &'a mut Packed) -> &'a Packed {
        let (width, len) = (self.width, self.words.len());
        spare.clear();
        spare.bytes.resize(len * width + size_of::<W>(), 0);
        for (place, &word) in self.words.iter().enumerate() {
            let bytes = Into::<u128>::into(word).to_le_bytes();
            spare.bytes[place * width..][..size_of::<W>()].copy_from_slice(&bytes[..size_of::<W>()]);
        }
        spare.bytes.truncate(len * width);
        spare.ends.extend((1..len + 1).map(|count| (count * width) as u32));
        spare
    }

    fn first_from(&self, from: usize, key: Key<'_>) -> usize {
        from + self.words[from..].partition_point(|&word| word < W::narrowed(key.word))
    }

    fn sift(&self, places: Range<usize>, known: &Self, known_places: Range<usize>, out: &mut Self) {
        let (words, known, out) = (&self.words[places], &known.words[known_places], &mut out.words);
        if words.len() * 8 < known.len() {
            return out.extend(words.iter().filter(|word| known.binary_search(word).is_err()));
        }
        let (mut at, mut known_at, mut kept) = (0, 0, out.len());
        out.resize(kept + words.len(), W::default());
        let room = &mut out[..];
        while at < words.len() {
            let (word, other) = (words[at], known[known_at]);
            room[kept] = word;
            kept += usize::from(word < other);
            at += usize::from(word <= other);
            known_at += usize::from(word >= other);
        }
        out.truncate(kept);
    }

    /// Each word as its difference from the one before.
    fn encode(&self, places: Range<usize>, out: &mut Vec<u8>) {
        let (mut at, mut previous) = (out.len(), W::default());
        out.resize(at + places.len() * W::LONGEST, 0);
        let room = &mut out[..];
        for &word in &self.words[places] {
            at += (word - previous).write(&mut room[at..]);
            previous = word;
        }
        out.truncate(at);
    }

    fn decode(&mut self, bytes: &[u8]) {
        let (mut words, mut at, mut word) = (std::mem::take(&mut self.words), 0, W::default());
        while at < bytes.len() {
            word = word + W::read(bytes, &mut at);
            words.push(word);
        }
        self.words = words;
    }
}
