//! Packed states, one after another.

use super::vectors::{overhead, reserve};
use crate::Reason;
use crate::machine::prefetch;

/// A list of byte strings. While all have one length, as is usual, it needs no offsets.
#[derive(Clone, Default)]
pub(super) struct Arena {
    bytes: Vec<u8>,
    len: usize,
    width: usize,
    /// Where each string begins, and where the last ends. Empty while all have the same `width`.
    bounds: Vec<usize>,
}

impl Arena {
    #[inline(always)]
    pub fn get(&self, index: usize) -> &[u8] {
        if self.bounds.is_empty() {
            &self.bytes[index * self.width..][..self.width]
        } else {
            &self.bytes[self.bounds[index]..self.bounds[index + 1]]
        }
    }

    /// Whether there is such a string, and it is `bytes`.
    #[inline(always)]
    pub fn holds_at(&self, index: usize, bytes: &[u8]) -> bool {
        index < self.len && self.get(index) == bytes
    }

    #[inline(always)]
    pub fn prefetch(&self, index: usize) {
        if self.bounds.is_empty() {
            prefetch(&self.bytes, index * self.width);
        } else {
            prefetch(&self.bounds, index);
        }
    }

    #[inline(always)]
    pub fn push(&mut self, bytes: &[u8]) -> Result<(), Reason> {
        reserve(&mut self.bytes, bytes.len())?;
        if bytes.len() != self.width || !self.bounds.is_empty() {
            self.push_bound(bytes.len())?;
        }
        self.bytes.extend_from_slice(bytes);
        self.len += 1;
        Ok(())
    }

    fn push_bound(&mut self, length: usize) -> Result<(), Reason> {
        if self.len == 0 {
            self.width = length;
            return Ok(());
        }
        let missing = self.bounds.len()..self.len + 1;
        reserve(&mut self.bounds, missing.len() + 1)?;
        self.bounds.extend(missing.map(|index| index * self.width));
        self.bounds.push(self.bytes.len() + length);
        Ok(())
    }

    pub fn truncate(&mut self, len: usize) {
        self.bytes.truncate(self.bounds.get(len).copied().unwrap_or(len * self.width));
        self.bounds.truncate(if len == 0 { 0 } else { len + 1 });
        self.len = len;
    }

    /// What it holds beside the strings.
    pub fn overhead(&self) -> usize {
        size_of_val(&self.bounds[..]) + overhead(&self.bytes) + overhead(&self.bounds)
    }
}

#[test]
fn strings_come_back_whatever_their_lengths() {
    for lengths in [&[3, 3, 3][..], &[0, 0, 2], &[2, 2, 0, 2, 5], &[1, 4]] {
        let strings: Vec<Vec<u8>> = lengths.iter().zip(0..).map(|(&length, byte)| vec![byte; length]).collect();
        let mut arena = Arena::default();
        strings.iter().for_each(|string| arena.push(string).unwrap());
        assert!(strings.iter().enumerate().all(|(index, string)| arena.holds_at(index, string)), "{lengths:?}");
        assert!(!arena.holds_at(strings.len(), &[]));
        for len in [1, 0] {
            arena.truncate(len);
            arena.push(&[7; 6]).unwrap();
            assert!(arena.holds_at(len, &[7; 6]) && (len == 0 || arena.holds_at(0, &strings[0])));
        }
    }
}
