//! States of up to 8 bytes, as little-endian numbers.

use super::varint;

/// Sorts, and drops repeats.
pub fn sort(words: &mut Vec<u64>, _spare: &mut Vec<u64>) {
    words.sort_unstable();
    words.dedup();
}

/// As `sort`, for words that are a few sorted stretches.
pub fn merge(words: &mut Vec<u64>, _spare: &mut Vec<u64>) {
    words.sort();
    words.dedup();
}

/// Appends the `words` that `known` lacks. Both are sorted, and the last of `known` is not below any of `words`.
pub fn sift(words: &[u64], known: &[u64], out: &mut Vec<u64>) {
    if words.len() * 8 < known.len() {
        return out.extend(words.iter().filter(|word| known.binary_search(word).is_err()));
    }
    let (mut at, mut known_at, mut kept) = (0, 0, out.len());
    out.resize(kept + words.len(), 0);
    while at < words.len() {
        let (word, other) = (words[at], known[known_at]);
        out[kept] = word;
        kept += usize::from(word < other);
        at += usize::from(word <= other);
        known_at += usize::from(word >= other);
    }
    out.truncate(kept);
}

/// Each word as its difference from the one before.
pub fn encode(words: &[u64], out: &mut Vec<u8>) {
    let (mut at, mut previous) = (out.len(), 0);
    out.resize(at + words.len() * varint::LONGEST, 0);
    for &word in words {
        let room = out[at..].first_chunk_mut().expect("room for the longest number");
        at += varint::write(word - previous, room);
        previous = word;
    }
    out.truncate(at);
}

pub fn decode(bytes: &[u8], out: &mut Vec<u64>) {
    let (mut at, mut word) = (0, 0);
    while at < bytes.len() {
        word += varint::read(bytes, &mut at);
        out.push(word);
    }
}
