//! A whole number of any size for each of many places.

use num_bigint::BigUint;

use crate::engine::Reason;
use crate::machine::{HashMap, prefetch};
use crate::registry::reserve;

/// Stands for a number that is kept apart.
const LARGE: u64 = u64::MAX;

/// Most numbers fit in a word, and take no more.
#[derive(Default)]
pub(crate) struct Counts {
    small: Vec<u64>,
    large: HashMap<usize, BigUint>,
    large_bytes: usize,
}

/// One of the numbers.
#[derive(Clone, Copy)]
pub(crate) enum Number<'a> {
    Small(u64),
    Large(&'a BigUint),
}

impl Number<'_> {
    #[inline]
    pub fn add_to(self, sum: &mut BigUint) {
        match self {
            Self::Small(number) => *sum += number,
            Self::Large(number) => *sum += number,
        }
    }
}

impl Counts {
    #[inline(always)]
    pub fn len(&self) -> usize {
        self.small.len()
    }

    /// The bytes that it would take with this many places.
    pub fn size_with(&self, len: usize) -> usize {
        size_of::<u64>() * len + 2 * self.large.capacity() * size_of::<(usize, BigUint)>() + self.large_bytes
    }

    /// Adds places that hold 0.
    #[inline(always)]
    pub fn grow_to(&mut self, len: usize) -> Result<(), Reason> {
        if let Some(more @ 1..) = len.checked_sub(self.len()) {
            reserve(&mut self.small, more)?;
            self.small.resize(len, 0);
        }
        Ok(())
    }

    pub fn clear(&mut self) {
        self.small.clear();
        self.large.clear();
        self.large_bytes = 0;
    }

    #[inline(always)]
    pub fn is_zero(&self, place: usize) -> bool {
        self.small[place] == 0
    }

    #[inline(always)]
    pub fn get(&self, place: usize) -> Number<'_> {
        match self.small[place] {
            LARGE => Number::Large(&self.large[&place]),
            small => Number::Small(small),
        }
    }

    /// A place out of range is harmless.
    #[inline(always)]
    pub fn prefetch(&self, place: usize) {
        prefetch(&self.small, place);
    }

    #[inline(always)]
    pub fn add(&mut self, place: usize, number: Number<'_>) {
        match number {
            Number::Small(more) if more < LARGE - self.small[place] => self.small[place] += more,
            _ => self.add_large(place, number),
        }
    }

    #[inline(never)]
    fn add_large(&mut self, place: usize, number: Number<'_>) {
        let small = std::mem::replace(&mut self.small[place], LARGE);
        let sum = self.large.entry(place).or_default();
        let before = bytes_of(sum);
        if small != LARGE {
            *sum += small;
        }
        number.add_to(sum);
        self.large_bytes += bytes_of(sum) - before;
    }

    /// Appends a number.
    #[inline(always)]
    pub fn push(&mut self, number: Number<'_>) -> Result<(), Reason> {
        self.grow_to(self.len() + 1).map(|()| self.add(self.len() - 1, number))
    }

    pub fn set_to_zero(&mut self, place: usize) {
        if std::mem::take(&mut self.small[place]) == LARGE {
            self.large_bytes -= self.large.remove(&place).as_ref().map_or(0, bytes_of);
        }
    }
}

/// With the room that a growing vector leaves spare.
fn bytes_of(number: &BigUint) -> usize {
    2 * size_of::<u64>() * number.iter_u64_digits().len()
}
