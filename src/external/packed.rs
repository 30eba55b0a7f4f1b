//! A list of packed states.

use std::ops::Range;

use serde::{Deserialize, Serialize};

/// Strings of bytes, end to end.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Packed {
    pub bytes: Vec<u8>,
    pub ends: Vec<u32>,
}

impl Packed {
    #[inline]
    pub fn len(&self) -> usize {
        self.ends.len()
    }

    /// The bytes that it takes in memory.
    #[inline]
    pub fn size(&self) -> usize {
        self.bytes.len() + 4 * self.ends.len()
    }

    #[inline]
    pub fn start(&self, place: usize) -> usize {
        place.checked_sub(1).map_or(0, |before| self.ends[before] as usize)
    }

    #[inline]
    pub fn span(&self, place: usize) -> Range<usize> {
        self.start(place)..self.ends[place] as usize
    }

    #[inline]
    pub fn get(&self, place: usize) -> &[u8] {
        &self.bytes[self.span(place)]
    }

    pub fn iter(&self) -> impl DoubleEndedIterator<Item = &[u8]> {
        (0..self.len()).map(|place| self.get(place))
    }

    /// Ends the string whose bytes were just added.
    #[inline(always)]
    pub fn close(&mut self) {
        self.ends.push(self.bytes.len().try_into().expect("less than 4 GiB of states at a time"));
    }

    #[inline]
    pub fn push(&mut self, string: &[u8]) {
        self.bytes.extend_from_slice(string);
        self.close();
    }

    #[inline]
    pub fn clear(&mut self) {
        self.bytes.clear();
        self.ends.clear();
    }
}
