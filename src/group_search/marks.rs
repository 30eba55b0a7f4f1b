//! Two bits for each state of a space.

use std::sync::atomic::{AtomicU8, AtomicU64, Ordering::Relaxed};

use super::space::Space;
use crate::machine::prefer_huge_pages;

/// The mark of a state that has not been reached.
pub(super) const UNSEEN: u64 = 0;
const LOW_BITS: u64 = 0x5555_5555_5555_5555;

/// A mark from 0 to 3 for each state. Each row begins a word.
pub(super) struct Marks {
    pub words: Vec<AtomicU64>,
    pub row_words: usize,
    /// For each row, a bit for each mark that it may have, apart from `UNSEEN`.
    present: Vec<AtomicU8>,
}

impl Marks {
    pub fn bytes_for(rows: usize, columns: usize) -> u64 {
        rows as u64 * (8 * columns.div_ceil(32) as u64 + 1)
    }

    /// The bytes of a space and its marks together.
    pub fn bytes_with(space: &Space) -> usize {
        space.bytes() + Self::bytes_for(space.rows, space.columns) as usize
    }

    /// The goal has the mark 1, and all else is unseen.
    pub fn new(space: &Space) -> Self {
        let row_words = space.columns.div_ceil(32);
        let (words, present) = (bytemuck::zeroed_vec(space.rows * row_words), bytemuck::zeroed_vec(space.rows));
        prefer_huge_pages(&words);
        let marks = Self { words, row_words, present };
        marks.mark_goal();
        marks
    }

    pub fn clear(&mut self) {
        self.words.fill_with(AtomicU64::default);
        self.present.fill_with(AtomicU8::default);
        self.mark_goal();
    }

    fn mark_goal(&self) {
        self.words[0].store(1, Relaxed);
        self.will_have(0, 1);
    }

    #[inline(always)]
    pub fn get(&self, row: usize, column: u16) -> u64 {
        self.words[row * self.row_words + usize::from(column / 32)].load(Relaxed) >> (column % 32 * 2) & 3
    }

    #[inline(always)]
    pub fn row(&self, row: usize) -> &[AtomicU64] {
        &self.words[row * self.row_words..][..self.row_words]
    }

    #[inline(always)]
    pub fn may_have(&self, row: usize, mark: u64) -> bool {
        self.present[row].load(Relaxed) >> mark & 1 == 1
    }

    /// Call this for a row that gets a mark.
    #[inline(always)]
    pub fn will_have(&self, row: usize, mark: u64) {
        if !self.may_have(row, mark) {
            self.present[row].fetch_or(1 << mark, Relaxed);
        }
    }

    /// Gives every state with one mark the mark 3.
    pub fn retire(&mut self, mark: u64) {
        let rows = self.words.chunks_mut(self.row_words).zip(&mut self.present);
        for (words, present) in rows.filter(|(_, present)| present.load(Relaxed) >> mark & 1 == 1) {
            *present.get_mut() &= !(1 << mark);
            words.iter_mut().map(AtomicU64::get_mut).for_each(|word| *word |= 3 * matches(*word, mark));
        }
    }
}

/// The low bit of each entry that has this mark.
#[inline(always)]
pub(super) fn matches(word: u64, mark: u64) -> u64 {
    let differences = word ^ (mark * LOW_BITS);
    !(differences | differences >> 1) & LOW_BITS
}
