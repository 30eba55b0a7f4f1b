//! The pairs of facts that have been seen.

use crate::engine::{Context, Memory, Reason};
use crate::machine::HashSet;

/// A larger matrix of pairs gives way to a hash set.
const LARGEST_MATRIX_BYTES: u64 = 256 << 20;

/// The pairs of facts that kept states have shown. A fact pairs with itself too.
pub(super) struct Pairs {
    /// A bit for each fact of the state being expanded. All its pairs are known, so only changed facts need testing.
    parent: Vec<u64>,
    /// A row of bits for each fact, or empty if that would be too large.
    matrix: Vec<u64>,
    hashed: HashSet<(u32, u32)>,
    memory: Memory,
}

impl Pairs {
    pub fn new(count: usize, context: &Context) -> Result<Self, Reason> {
        let words = count.min(u32::MAX as usize).div_ceil(64);
        let room = context.memory_left().map_or(LARGEST_MATRIX_BYTES, |left| LARGEST_MATRIX_BYTES.min(left / 4));
        let matrix_words = Some(words.saturating_mul(count)).filter(|&words| words as u64 <= room / 8).unwrap_or(0);
        let mut memory = context.memory();
        memory.set(8 * (words + matrix_words))?;
        Ok(Self { parent: vec![0; words], matrix: vec![0; matrix_words], hashed: HashSet::default(), memory })
    }

    pub fn set_parent(&mut self, facts: &[u32], holds: bool) {
        for &fact in facts {
            let word = &mut self.parent[fact as usize / 64];
            *word = *word & !(1 << (fact % 64)) | u64::from(holds) << (fact % 64);
        }
    }

    #[inline]
    pub fn has_new(&self, facts: &[u32]) -> bool {
        let has = |bits: &[u64], fact: u32| bits[fact as usize / 64] >> (fact % 64) & 1 == 1;
        let words = self.parent.len();
        facts.iter().filter(|&&fact| !has(&self.parent, fact)).any(|&changed| {
            match self.matrix.get(changed as usize * words..(changed as usize + 1) * words) {
                Some(row) => !facts.iter().fold(true, |all, &other| all & has(row, other)),
                None => facts.iter().any(|&other| !self.hashed.contains(&(changed.min(other), changed.max(other)))),
            }
        })
    }

    pub fn note(&mut self, facts: &[u32]) -> Result<(), Reason> {
        let words = self.parent.len();
        for &changed in facts.iter().filter(|&&fact| self.parent[fact as usize / 64] >> (fact % 64) & 1 == 0) {
            if self.matrix.is_empty() {
                // Room for the old table beside the new while it grows.
                self.memory.set(8 * words + 32 * (self.hashed.len() + facts.len()))?;
                self.hashed.extend(facts.iter().map(|&other| (changed.min(other), changed.max(other))));
                continue;
            }
            for (row, column) in facts.iter().flat_map(|&other| [(changed, other), (other, changed)]) {
                self.matrix[row as usize * words + column as usize / 64] |= 1 << (column % 64);
            }
        }
        Ok(())
    }
}
