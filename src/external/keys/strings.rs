//! States of any length, in the order of their bytes.

use std::cmp::Ordering;
use std::ops::Range;

use super::list::{Key, List};
use super::varint;
use crate::external::packed::Packed;

const HEAD: usize = 16;
/// In the first byte of an encoded string, this says that the number follows.
const ESCAPE: usize = 15;
/// Copying this many bytes and dropping some is quicker than copying fewer.
const STRIDE: usize = 32;

/// Enough of a string to settle most comparisons without fetching it.
#[derive(Clone, Copy)]
pub struct Entry {
    head: [u64; 2],
    start: u32,
    len: u32,
}

#[inline(always)]
fn copy(bytes: &[u8], from: Range<usize>, out: &mut Vec<u8>) {
    match bytes[from.start..].first_chunk::<STRIDE>() {
        Some(stride) if from.len() <= STRIDE => {
            out.extend_from_slice(stride);
            out.truncate(out.len() - STRIDE + from.len());
        }
        _ => out.extend_from_slice(&bytes[from]),
    }
}

/// How many bytes two stretches begin with alike.
#[inline(always)]
fn shared_len(bytes: &[u8], a: &Range<usize>, b: &Range<usize>) -> usize {
    let most = a.len().min(b.len());
    let differing = |at: usize| (at, varint::load(bytes, a.start + at) ^ varint::load(bytes, b.start + at));
    let first = (0..most).step_by(8).map(differing).find(|&(_, bits)| bits != 0);
    first.map_or(most, |(at, bits)| most.min(at + bits.trailing_zeros() as usize / 8))
}

/// Sorts, and drops repeats. It is quicker for strings that are a few sorted stretches.
pub fn sort(strings: &mut Packed, entries: &mut Vec<Entry>, spare: &mut Packed) {
    if strings.len() < 2 {
        return;
    }
    let (bytes, spans) = (&strings.bytes[..], || (0..strings.len()).map(|place| strings.span(place)));
    let skipped = spans().fold(strings.span(0).len(), |shared, span| shared_len(bytes, &(0..shared), &span));
    entries.clear();
    entries.extend(spans().map(|Range { start, end }| {
        let word = |at: usize| match end.saturating_sub(at).min(8) {
            0 => 0,
            len => varint::load(bytes, at).swap_bytes() & u64::MAX << (64 - 8 * len),
        };
        Entry {
            head: [word(start + skipped), word(start + skipped + 8)],
            start: start as u32,
            len: (end - start) as u32,
        }
    }));
    let span = |entry: &Entry| entry.start as usize..(entry.start + entry.len) as usize;
    let head = |entry: &Entry| u128::from(entry.head[0]) << 64 | u128::from(entry.head[1]);
    let is_whole = |entry: &Entry| entry.len as usize <= skipped + HEAD;
    entries.sort_by_key(head);
    spare.clear();
    for alike in entries.chunk_by_mut(|a, b| head(a) == head(b)) {
        let compare = |a: &Entry, b: &Entry| match is_whole(a) || is_whole(b) {
            true => a.len.cmp(&b.len),
            false => bytes[span(a)].cmp(&bytes[span(b)]),
        };
        if alike.len() > 1 {
            alike.sort_unstable_by(compare);
        }
        for same in alike.chunk_by(|a, b| compare(a, b).is_eq()) {
            copy(bytes, span(&same[0]), &mut spare.bytes);
            spare.close();
        }
    }
    std::mem::swap(strings, spare);
}

impl List for Packed {
    #[inline]
    fn len(&self) -> usize {
        self.len()
    }

    #[inline]
    fn size(&self) -> usize {
        self.size()
    }

    fn clear(&mut self) {
        self.clear();
    }

    #[inline]
    fn key(&self, place: usize) -> Key<'_> {
        Key { word: 0, string: self.get(place) }
    }

    #[inline]
    fn push_key(&mut self, key: Key<'_>) {
        self.push(key.string);
    }

    fn append(&mut self, other: &Self, places: Range<usize>) {
        let (from, to) = (other.start(places.start), other.start(places.end));
        let shift = (self.bytes.len() as u32).wrapping_sub(from as u32);
        copy(&other.bytes, from..to, &mut self.bytes);
        self.ends.extend(other.ends[places].iter().map(|end| end.wrapping_add(shift)));
    }

    fn read(&mut self, states: &Packed, places: Range<usize>) {
        self.append(states, places);
    }

    fn packed<'a>(&'a self, _: &'a mut Packed) -> &'a Packed {
        self
    }

    fn first_from(&self, mut from: usize, key: Key<'_>) -> usize {
        let mut to = self.len();
        while from < to {
            let middle = from.midpoint(to);
            (from, to) = if self.get(middle) < key.string { (middle + 1, to) } else { (from, middle) };
        }
        from
    }

    fn sift(&self, places: Range<usize>, known: &Self, known_places: Range<usize>, out: &mut Self) {
        let (mut at, mut known_at) = (places.start, known_places.start);
        while at < places.end {
            let order = self.get(at).cmp(known.get(known_at));
            if order == Ordering::Less {
                copy(&self.bytes, self.span(at), &mut out.bytes);
                out.close();
            }
            at += usize::from(order.is_le());
            known_at += usize::from(order.is_ge());
        }
    }

    /// Each string as how many bytes it drops from the end of the one before, and the bytes that it adds.
    fn encode(&self, places: Range<usize>, out: &mut Vec<u8>) {
        let mut previous = 0..0;
        for span in places.map(|place| self.span(place)) {
            let shared = shared_len(&self.bytes, &previous, &span);
            let (dropped, added) = (previous.len() - shared, span.len() - shared);
            out.push((dropped.min(ESCAPE) << 4 | added.min(ESCAPE)) as u8);
            for number in [dropped, added] {
                if number >= ESCAPE {
                    varint::push(number as u64, out);
                }
            }
            copy(&self.bytes, span.start + shared..span.end, out);
            previous = span;
        }
    }

    fn decode(&mut self, bytes: &[u8]) {
        let (mut at, mut previous) = (0, self.bytes.len());
        while at < bytes.len() {
            let short = usize::from(bytes[at]);
            at += 1;
            let mut whole = |number| if number == ESCAPE { varint::read(bytes, &mut at) as usize } else { number };
            let (dropped, added, start) = (whole(short >> 4), whole(short & 15), self.bytes.len());
            self.bytes.extend_from_within(previous..start - dropped);
            copy(bytes, at..at + added, &mut self.bytes);
            self.close();
            (at, previous) = (at + added, start);
        }
    }
}
