//! A table of distances that holds no states, only their hashes.
//!
//! Two states that cannot be told apart get the lesser of their distances, and a stranger that is mistaken for a member gets
//! less than the radius. So a collision can weaken an estimate, but never make it too high.

use crate::machine::{prefer_huge_pages, prefetch};
use crate::puzzle::Arithmetic;

/// A third of the slots are left empty.
pub(crate) const BYTES_A_STATE: usize = 12;

#[derive(Debug, PartialEq)]
pub(crate) struct Signatures {
    /// The upper half of a hash, which is never 0, above the bits of an `f32`. An empty slot is 0.
    pub slots: Vec<u64>,
    pub len: u64,
    /// No state that is missing is nearer than this. It is infinite if none is missing that can reach a goal.
    pub radius: f32,
}

impl Signatures {
    /// A table of this many `states`, from the hash and the distance of each.
    pub fn new(states: usize, radius: f64, entries: &mut dyn Iterator<Item = (u64, f64)>) -> Self {
        let slots = vec![0; states + states / 2 + 1];
        prefer_huge_pages(&slots);
        let (mut table, mut group) = (Self { slots, len: 0, radius: rounded_down(radius) }, Vec::new());
        // A group at a time, so that the cache misses overlap.
        while table.len < states as u64 {
            group.extend(entries.take(64).inspect(|&(hash, _)| prefetch(&table.slots, table.home(hash))));
            assert!(!group.is_empty(), "there are fewer entries than `states`");
            group.drain(..).for_each(|(hash, distance)| table.insert(hash, distance));
        }
        table
    }

    fn insert(&mut self, hash: u64, distance: f64) {
        let place = self.place(hash);
        let (known, new) = (self.slots[place], signature(hash) << 32 | u64::from(rounded_down(distance).to_bits()));
        self.slots[place] = if known == 0 { new } else { known.min(new) };
        self.len += 1;
    }

    #[inline]
    pub fn get(&self, hash: u64) -> f64 {
        match self.slots[self.place(hash)] {
            0 => self.radius,
            slot => f32::from_bits(slot as u32),
        }
        .into()
    }

    #[inline]
    fn home(&self, hash: u64) -> usize {
        ((u128::from(hash << 32) * self.slots.len() as u128) >> 64) as usize
    }

    /// The slot that holds this hash, or would.
    #[inline]
    fn place(&self, hash: u64) -> usize {
        let mut place = self.home(hash);
        while self.slots[place] != 0 && self.slots[place] >> 32 != signature(hash) {
            place = if place + 1 == self.slots.len() { 0 } else { place + 1 };
        }
        place
    }
}

#[inline]
fn signature(hash: u64) -> u64 {
    (hash >> 32).max(1)
}

fn rounded_down(distance: f64) -> f32 {
    // So large a sum of integers may have been rounded up already.
    let is_inexact = (2f64.powi(53)..f64::INFINITY).contains(&distance);
    f32::from_f64(if is_inexact { distance * (1.0 - 1e-7) } else { distance }).abs()
}
