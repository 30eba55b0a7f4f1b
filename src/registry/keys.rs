//! An array of costs that is only as wide as they are.

use super::reserve;
use crate::Reason;
use crate::machine::prefetch;
use crate::puzzle::{CostKind, Key};

/// Keys by index, in fields of 8, 16, 32 or 64 bits. It widens when it must. An entry that was never set is [`Key::MAX`].
#[derive(Clone)]
pub(crate) struct Keys {
    /// Each field holds its key plus 1.
    words: Vec<u64>,
    /// The logarithm of a field's bits.
    width: u32,
    /// A field's bits.
    mask: u64,
}

impl Keys {
    #[inline]
    pub fn new(kind: CostKind) -> Self {
        let width = if kind.is_integer { 3 } else { 6 };
        Self { words: Vec::new(), width, mask: mask_of(width) }
    }

    /// The word and the bit at which a field begins.
    #[inline(always)]
    fn place(&self, index: usize) -> (usize, u32) {
        let bit = (index as u64) << self.width;
        ((bit / 64) as usize, (bit % 64) as u32)
    }

    #[inline(always)]
    pub fn get(&self, index: usize) -> Key {
        let (word, shift) = self.place(index);
        (self.words.get(word).map_or(0, |word| word >> shift) & self.mask).wrapping_sub(1)
    }

    #[inline(always)]
    pub fn set(&mut self, index: usize, key: Key) -> Result<(), Reason> {
        let field = key.wrapping_add(1);
        if field > self.mask || self.place(index).0 >= self.words.len() {
            self.grow(index, field)?;
        }
        let (word, shift) = self.place(index);
        self.words[word] = self.words[word] & !(self.mask << shift) | field << shift;
        Ok(())
    }

    /// Makes sure that [`get`](Keys::get) takes no branch for an index below `len`.
    #[inline(always)]
    pub fn cover(&mut self, len: usize) -> Result<(), Reason> {
        if self.place(len).0 >= self.words.len() { self.grow(len, 0) } else { Ok(()) }
    }

    #[inline(always)]
    pub fn prefetch(&self, index: usize) {
        prefetch(&self.words, self.place(index).0);
    }

    #[inline(always)]
    pub fn size(&self) -> usize {
        size_of_val(&self.words[..])
    }

    #[cold]
    fn grow(&mut self, index: usize, field: u64) -> Result<(), Reason> {
        while field > self.mask {
            self.widen()?;
        }
        let len = self.words.len().max((self.place(index).0 + 1).next_multiple_of(16));
        let extra = len - self.words.len();
        reserve(&mut self.words, extra)?;
        self.words.resize(len, 0);
        Ok(())
    }

    /// Doubles each field, in place and from the end.
    fn widen(&mut self) -> Result<(), Reason> {
        let (len, bits) = (self.words.len(), 1 << self.width);
        reserve(&mut self.words, len)?;
        self.words.resize(2 * len, 0);
        for word in (0..2 * len).rev() {
            let half = self.words[word / 2] >> (word % 2 * 32);
            self.words[word] = (0..32 / bits).map(|at| (half >> (at * bits) & self.mask) << (2 * at * bits)).sum();
        }
        self.width += 1;
        self.mask = mask_of(self.width);
        Ok(())
    }
}

#[inline]
fn mask_of(width: u32) -> u64 {
    u64::MAX >> (64 - (1 << width))
}

#[test]
fn keys_survive_each_widening() {
    let (mut keys, mut plain, mut dice) =
        (Keys::new(CostKind::of::<u64>()), vec![Key::MAX; 300], crate::puzzle::Dice::new(1));
    for bits in 1..=64 {
        for _ in 0..40 {
            let (index, key) =
                (dice.below(4 * bits), if dice.below(9) == 0 { Key::MAX } else { dice.bits() >> (64 - bits) });
            keys.set(index, key).unwrap();
            plain[index] = key;
        }
        assert_eq!(Vec::from_iter((0..300).map(|index| keys.get(index))), plain);
        assert!(bits > 7 || keys.size() <= 128);
    }
}
