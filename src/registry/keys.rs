//! An array of costs that is only as wide as they are.

use super::{Recycled, reserve, try_push};
use crate::Reason;
use crate::machine::prefetch;
use crate::puzzle::{CostKind, Key};

/// Keys by index, in 1, 4 or 8 bytes each. It widens when it must. An entry that was never set is [`Key::MAX`].
///
/// Only one of its vectors is in use, and holds each key plus 1. So a test of an index also tells which that is.
#[derive(Clone, Default)]
pub(crate) struct Keys {
    bytes: Recycled<u8>,
    words: Recycled<u32>,
    longs: Recycled<u64>,
    /// The greatest number that the vector in use can hold.
    most: u64,
}

/// Evaluates the expression with the vector that is in use.
macro_rules! in_use {
    ($keys:expr, $items:ident => $body:expr) => {
        if $keys.most == u8::MAX as u64 {
            let $items = &mut *$keys.bytes;
            $body
        } else if $keys.most == u32::MAX as u64 {
            let $items = &mut *$keys.words;
            $body
        } else {
            let $items = &mut *$keys.longs;
            $body
        }
    };
}

#[allow(clippy::unnecessary_cast, reason = "one of the three vectors needs none")]
impl Keys {
    #[inline(always)]
    pub fn new(kind: CostKind) -> Self {
        if kind.is_integer {
            Self { bytes: Recycled::new(), most: u8::MAX.into(), ..Self::default() }
        } else {
            Self { longs: Recycled::new(), most: u64::MAX, ..Self::default() }
        }
    }

    #[inline(always)]
    pub fn get(&self, index: usize) -> Key {
        let wide = || self.words.get(index).map(|&word| word.into()).or_else(|| self.longs.get(index).copied());
        self.bytes.get(index).map(|&byte| byte.into()).or_else(wide).unwrap_or(0u64).wrapping_sub(1)
    }

    #[inline(always)]
    pub fn push(&mut self, key: Key) -> Result<(), Reason> {
        let number = self.fit(key)?;
        in_use!(self, items => try_push(items, number as _))
    }

    /// Changes an entry that it has.
    #[inline(always)]
    pub fn set(&mut self, index: usize, key: Key) -> Result<(), Reason> {
        let number = self.fit(key)?;
        in_use!(self, items => items[index] = number as _);
        Ok(())
    }

    /// Gives it this many entries. Any new ones have this key, which must be 0 or the greatest.
    #[inline]
    pub fn resize(&mut self, len: usize, key: Key) -> Result<(), Reason> {
        in_use!(self, items => reserve(items, len.saturating_sub(items.len())).map(|()| items.resize(len, key.wrapping_add(1) as _)))
    }

    #[inline(always)]
    pub fn prefetch(&self, index: usize) {
        match () {
            () if !self.bytes.is_empty() => prefetch(&self.bytes, index),
            () if !self.words.is_empty() => prefetch(&self.words, index),
            () => prefetch(&self.longs, index),
        }
    }

    #[inline(always)]
    pub fn size(&self) -> usize {
        self.bytes.len() + size_of_val(&self.words[..]) + size_of_val(&self.longs[..])
    }

    #[inline(always)]
    fn fit(&mut self, key: Key) -> Result<u64, Reason> {
        let number = key.wrapping_add(1);
        if number > self.most { self.widen(number).map(|()| number) } else { Ok(number) }
    }

    #[cold]
    fn widen(&mut self, number: u64) -> Result<(), Reason> {
        let narrow = self.bytes.iter().map(|&byte| u32::from(byte)).chain(self.words.iter().copied());
        let mut wider = Self::default();
        if number <= u32::MAX.into() {
            (wider.words, wider.most) = (Recycled::new(), u32::MAX.into());
        } else {
            (wider.longs, wider.most) = (Recycled::new(), u64::MAX);
        }
        in_use!(wider, items => reserve(items, self.bytes.len() + self.words.len())?);
        narrow.for_each(|number| in_use!(wider, items => items.push(number as _)));
        *self = wider;
        Ok(())
    }
}

#[test]
fn keys_survive_each_widening() {
    let (mut keys, mut plain, mut dice) = (Keys::new(CostKind::of::<u64>()), Vec::new(), crate::puzzle::Dice::new(1));
    for bits in 1..=64 {
        let (last, other) = (dice.bits() >> (64 - bits), if bits % 3 == 0 { Key::MAX } else { (1 << (bits - 1)) - 1 });
        keys.push(last).unwrap();
        plain.push(last);
        let index = dice.below(bits);
        keys.set(index, other).unwrap();
        plain[index] = other;
        assert_eq!(Vec::from_iter((0..=bits).map(|index| keys.get(index))), [&plain[..], &[Key::MAX]].concat());
        assert!(bits > 7 || keys.size() == bits);
    }
}
