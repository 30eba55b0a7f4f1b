//! A set of moves, by their numbers.

/// A bit for each move.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(crate) struct MoveSet(Vec<u64>);

impl MoveSet {
    pub fn new(moves: usize, mut contains: impl FnMut(usize) -> bool) -> Self {
        let mut words = vec![0; moves.div_ceil(64)];
        (0..moves).filter(|&mv| contains(mv)).for_each(|mv| words[mv / 64] |= 1 << (mv % 64));
        Self(words)
    }

    pub fn contains(&self, mv: usize) -> bool {
        self.0[mv / 64] >> (mv % 64) & 1 == 1
    }

    pub fn add(&mut self, other: &Self) {
        self.0.iter_mut().zip(&other.0).for_each(|(own, other)| *own |= other);
    }

    /// Keeps only the moves that `other` has too.
    pub fn intersect(&mut self, other: &Self) {
        self.0.iter_mut().zip(&other.0).for_each(|(own, other)| *own &= other);
    }

    pub fn shared(&self, other: &Self) -> u32 {
        self.0.iter().zip(&other.0).map(|(own, other)| (own & other).count_ones()).sum()
    }

    /// How many of its moves `other` lacks.
    pub fn beyond(&self, other: &Self) -> u32 {
        self.0.iter().zip(&other.0).map(|(own, other)| (own & !other).count_ones()).sum()
    }
}
