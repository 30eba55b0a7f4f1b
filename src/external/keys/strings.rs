//! States of any length, in the order of their bytes.

use std::cmp::Ordering;
use std::ops::Range;

use super::varint;
use crate::external::packed::Packed;

const HEAD: usize = 16;
/// In the first byte of an encoded string, this says that the number follows.
const ESCAPE: usize = 15;

/// Enough of a string to settle most comparisons without fetching it.
#[derive(Clone, Copy)]
pub struct Entry {
    head: [u64; 2],
    start: u32,
    len: u32,
}

fn shared_len(a: &[u8], b: &[u8]) -> usize {
    a.iter().zip(b).take_while(|(a, b)| a == b).count()
}

/// Sorts, and drops repeats. It is quicker for strings that are a few sorted stretches.
pub fn sort(strings: &mut Packed, entries: &mut Vec<Entry>, spare: &mut Packed) {
    if strings.len() < 2 {
        return;
    }
    let skipped = strings.iter().fold(strings.get(0), |shared, string| &shared[..shared_len(shared, string)]).len();
    let bytes = &strings.bytes;
    entries.clear();
    entries.extend((0..strings.len()).map(|place| {
        let (start, end) = (strings.start(place), strings.ends[place] as usize);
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
    let string = |entry: &Entry| &bytes[entry.start as usize..][..entry.len as usize];
    let head = |entry: &Entry| u128::from(entry.head[0]) << 64 | u128::from(entry.head[1]);
    let compare = |a: &Entry, b: &Entry| match () {
        () if head(a) != head(b) => head(a).cmp(&head(b)),
        () if a.len.min(b.len) as usize <= skipped + HEAD => a.len.cmp(&b.len),
        () => string(a).cmp(string(b)),
    };
    entries.sort_by(compare);
    entries.dedup_by(|a, b| compare(a, b).is_eq());
    spare.clear();
    entries.iter().for_each(|entry| spare.push(string(entry)));
    std::mem::swap(strings, spare);
}

/// Appends those `strings` at `places` that `known` lacks from `known_at` on. Its last is not below any of them.
pub fn sift(strings: &Packed, places: Range<usize>, known: &Packed, mut known_at: usize, out: &mut Packed) {
    for string in places.map(|place| strings.get(place)) {
        loop {
            match known.get(known_at).cmp(string) {
                Ordering::Less => known_at += 1,
                Ordering::Equal => break,
                Ordering::Greater => break out.push(string),
            }
        }
    }
}

/// Each string as how many bytes it drops from the end of the one before, and the bytes that it adds.
pub fn encode(strings: &Packed, places: Range<usize>, out: &mut Vec<u8>) {
    let mut previous: &[u8] = &[];
    for string in places.map(|place| strings.get(place)) {
        let shared = shared_len(previous, string);
        let (dropped, added) = (previous.len() - shared, string.len() - shared);
        out.push((dropped.min(ESCAPE) << 4 | added.min(ESCAPE)) as u8);
        for number in [dropped, added].into_iter().filter(|&number| number >= ESCAPE) {
            varint::push(number as u64, out);
        }
        out.extend_from_slice(&string[shared..]);
        previous = string;
    }
}

pub fn decode(bytes: &[u8], out: &mut Packed) {
    let (mut at, mut previous) = (0, out.bytes.len());
    while at < bytes.len() {
        let short = usize::from(bytes[at]);
        at += 1;
        let whole = |number| if number == ESCAPE { varint::read(bytes, &mut at) as usize } else { number };
        let [dropped, added] = [short >> 4, short & 15].map(whole);
        let start = out.bytes.len();
        out.bytes.extend_from_within(previous..start - dropped);
        out.push(&bytes[at..at + added]);
        (at, previous) = (at + added, start);
    }
}
