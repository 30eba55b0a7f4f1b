//! The history heuristic (Schaeffer 1983): moves that refuted others are tried first.
//!
//! A puzzle's moves cannot be hashed, and their names often say little: a column, and not the square that it fills. So a move is known by
//! the bits in which its state differs from those of the other moves.

use std::hash::{Hash, Hasher};

use crate::puzzle::Side;

const MARKS: usize = 1 << 11;

/// XORs the words of a state into one, so that a small change to the state is a small change to that.
#[derive(Default)]
struct Fold(u64);

impl Hasher for Fold {
    #[inline(always)]
    fn write(&mut self, bytes: &[u8]) {
        let (words, rest) = bytes.as_chunks();
        words.iter().for_each(|&word| self.write_u64(u64::from_le_bytes(word)));
        if !rest.is_empty() {
            self.write_u64(rest.iter().fold(0, |word, &byte| word << 8 | u64::from(byte)));
        }
    }

    #[inline(always)]
    fn write_u64(&mut self, word: u64) {
        self.0 = self.0.rotate_left(11) ^ word;
    }

    #[inline(always)]
    fn finish(&self) -> u64 {
        self.0
    }
}

#[inline(always)]
pub(super) fn fold(state: &impl Hash) -> u64 {
    let mut hasher = Fold::default();
    state.hash(&mut hasher);
    hasher.finish()
}

/// What the children of a state have in common, from the folds of the first three, or else the state's own fold.
#[inline(always)]
pub(super) fn baseline(state: &impl Hash, first: &[u64]) -> u64 {
    match *first {
        [a, b, c] if (a ^ b).count_ones() <= 16 => a & b | c & (a | b),
        _ => fold(state),
    }
}

/// A move, as the history knows it.
#[inline(always)]
pub(super) fn mark(change: u64, side: Side) -> u64 {
    let mixed = (change ^ change >> 32).wrapping_add(side as u64).wrapping_mul(0xd6e8_feb8_6659_fd93);
    mixed ^ mixed >> 32
}

/// The merit of each of the latest marks.
#[derive(Default)]
pub(super) struct History(Vec<(u32, i32)>);

impl History {
    #[inline(always)]
    pub fn merit(&self, mark: u64) -> i32 {
        self.0.get(mark as usize % MARKS).filter(|known| known.0 == (mark >> 32) as u32).map_or(0, |known| known.1)
    }

    #[inline(always)]
    pub fn reward(&mut self, mark: u64, amount: i32) {
        let merit = self.merit(mark).saturating_add(amount);
        self.0.resize(MARKS, (0, 0));
        self.0[mark as usize % MARKS] = ((mark >> 32) as u32, merit);
    }
}
