//! Finding two states with one dense index.
//!
//! An array of ids notices every collision, since it compares the states. So does any array while it is first filled. After
//! that an array of bits cannot, and is audited once its search is over.

use super::Table;
use crate::Puzzle;
use crate::engine::Halt;
use crate::machine::{HashMap, hash_bytes, hash_of};
use crate::puzzle::{canonical, if_offered, if_packed, moves_from};
use crate::registry::index::Kind;
use crate::registry::{Layout, NodeId};

/// An audit expands one in this many states again, and at most so many.
const AUDIT_STRIDE: usize = 256;
const MOST_AUDITED: usize = 2048;
/// It also expands the last few, where a search that a collision has cut short came to its end.
const LAST_AUDITED: usize = 4;

impl<L: Layout, T> Table<L, T> {
    /// Fails if the index has met a collision.
    #[inline(always)]
    pub fn must_not_collide(&self) -> Result<(), Halt> {
        let collided = if_offered(self.layout.dense(), |_| self.find_rival(&self.state(self.index.collision()?)).err());
        collided.flatten().map_or(Ok(()), Err)
    }

    /// Fails if another state here has the dense index of this one.
    #[cold]
    fn find_rival(&self, state: &L::State) -> Result<(), Halt> {
        let key = self.layout.dense_key(state);
        let mut stored = (0..self.len()).map(|index| self.state(NodeId::at(index)));
        let rival = stored.find(|other| self.layout.dense_key(other) == key && **other != *state);
        rival.map_or(Ok(()), |rival| Err(self.layout.collision(state, &rival)))
    }
}

impl<P: Puzzle, T> Table<&P, T> {
    /// Tests that the canonical children of some of the first states, which were `expanded`, are in the table.
    #[inline(always)]
    pub fn audit(&self, expanded: usize) -> Result<(), Halt> {
        let has_bits = self.index.kind() == Kind::DenseBits;
        if_offered(self.layout.dense().filter(|_| has_bits), |_| self.audit_bits(expanded)).unwrap_or(Ok(()))
    }

    #[inline(never)]
    fn audit_bits(&self, expanded: usize) -> Result<(), Halt> {
        let (puzzle, mut missing) = (self.layout, HashMap::default());
        let spread = (0..expanded).step_by(AUDIT_STRIDE.max(expanded / MOST_AUDITED));
        for index in spread.chain(expanded.saturating_sub(LAST_AUDITED)..expanded) {
            let children = moves_from(puzzle, &self.state(NodeId::at(index))).into_iter();
            missing.extend(children.map(|(_, child)| canonical(puzzle, child)).map(|child| (self.hash(&child), child)));
        }
        // Few of the stored states pass this filter, so the pass is quick.
        let mut filter = vec![0u64; 2 * missing.len().next_power_of_two()];
        let mask = filter.len() - 1;
        let place = |hash: u64| ((hash >> 32) as usize & mask, 1 << (hash >> 26 & 63));
        missing.keys().map(|&hash| place(hash)).for_each(|(word, bit)| filter[word] |= bit);
        for hash in (0..self.len()).map(|index| self.stored_hash(index)) {
            let (word, bit) = place(hash);
            if filter[word] & bit != 0 {
                missing.remove(&hash);
            }
        }
        missing.values().try_for_each(|child| self.find_rival(child))
    }

    fn hash(&self, state: &P::State) -> u64 {
        let packed =
            if_packed(self.layout.packing(), |own| hash_bytes(&crate::contracts::packing::bytes_of(own, state)));
        packed.unwrap_or_else(|| hash_of(state))
    }

    #[inline(always)]
    fn stored_hash(&self, index: usize) -> u64 {
        if self.is_packed() { hash_bytes(self.arena.get(index)) } else { hash_of(&self.values[index]) }
    }
}
