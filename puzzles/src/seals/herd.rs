//! Where the seals are, in three sizes of state.

use std::fmt::{self, Debug};
use std::hash::{Hash, Hasher};

/// The father and the most helpers.
pub(super) const MOST_SEALS: usize = 27;

/// A state: the father's square, and then those of the living helpers in rising order. Helpers are interchangeable, so
/// states that differ only in their letters are one state.
pub trait Herd: Copy + Eq + Hash + Debug + Send + Sync + 'static + sealed::Squares {}

pub(super) mod sealed {
    /// Squares count from 1, and 0 ends the list. Seal 0 is the father.
    pub trait Squares {
        const MOST_SEALS: usize;
        const MOST_SQUARES: usize;

        fn new(squares: &[u32]) -> Self;
        fn square(&self, seal: usize) -> u32;
        fn count(&self) -> usize;
        /// Moves a seal whose place in the order stays the same.
        fn with(&self, seal: usize, square: u32) -> Self;
        fn without(&self, helper: usize) -> Self;
        /// Adds a helper to a herd that has room for one.
        fn plus(&self, square: u32) -> Self;
    }
}

use sealed::Squares;

/// Up to 16 seals on up to 255 squares, not counting the sea around them, in 16 bytes.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct SmallHerd([u8; 16]);

/// Up to 27 seals on up to 65,535 squares.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct LargeHerd([u16; 28]);

/// Up to 27 seals on any map.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct HugeHerd([u32; 28]);

impl SmallHerd {
    #[inline(always)]
    fn bits(&self) -> u128 {
        u128::from_le_bytes(self.0)
    }

    /// The bits of the seals before this one.
    #[inline(always)]
    fn before(seal: usize) -> u128 {
        const MASKS: [u128; 16] = {
            let (mut masks, mut seal) = ([0; 16], 0);
            while seal < 16 {
                masks[seal] = (1 << (8 * seal)) - 1;
                seal += 1;
            }
            masks
        };
        MASKS[seal % 16]
    }

    #[inline(always)]
    fn everywhere(square: u32) -> u128 {
        u128::from_le_bytes([square as u8; 16])
    }
}

impl Squares for SmallHerd {
    const MOST_SEALS: usize = 16;
    const MOST_SQUARES: usize = 255;

    fn new(squares: &[u32]) -> Self {
        Self(std::array::from_fn(|seal| squares.get(seal).map_or(0, |&square| square as u8)))
    }

    #[inline(always)]
    fn square(&self, seal: usize) -> u32 {
        self.0[seal % 16].into()
    }

    #[inline(always)]
    fn count(&self) -> usize {
        16 - self.bits().leading_zeros() as usize / 8
    }

    #[inline(always)]
    fn with(&self, seal: usize, square: u32) -> Self {
        let own = (Self::before(seal) << 8 | 255) ^ Self::before(seal);
        Self((self.bits() & !own | Self::everywhere(square) & own).to_le_bytes())
    }

    #[inline(always)]
    fn without(&self, helper: usize) -> Self {
        let before = Self::before(helper);
        Self((self.bits() & before | self.bits() >> 8 & !before).to_le_bytes())
    }

    #[inline(always)]
    fn plus(&self, square: u32) -> Self {
        // Less 1, the 0 of an unused place is the largest, so one comparison of all bytes finds who stays in front.
        let in_front = self.0.map(|other| if other.wrapping_sub(1) < square as u8 { 255 } else { 0 });
        let before = u128::from_le_bytes(in_front) | 255;
        let through = before << 8 | 255;
        Self(
            (self.bits() & before | Self::everywhere(square) & (through ^ before) | self.bits() << 8 & !through)
                .to_le_bytes(),
        )
    }
}

impl Hash for SmallHerd {
    #[inline(always)]
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        hasher.write_u128(self.bits());
    }
}

macro_rules! array_herd {
    ($herd:ident of $int:ty) => {
        impl Squares for $herd {
            const MOST_SEALS: usize = MOST_SEALS;
            const MOST_SQUARES: usize = <$int>::MAX as usize;

            fn new(squares: &[u32]) -> Self {
                Self(std::array::from_fn(|seal| squares.get(seal).map_or(0, |&square| square as $int)))
            }

            #[inline(always)]
            fn square(&self, seal: usize) -> u32 {
                self.0[seal].into()
            }

            #[inline(always)]
            fn count(&self) -> usize {
                self.0.iter().map(|&square| <$int>::from(square != 0)).sum::<$int>() as usize
            }

            #[inline(always)]
            fn with(&self, seal: usize, square: u32) -> Self {
                let mut herd = *self;
                herd.0[seal] = square as $int;
                herd
            }

            #[inline(always)]
            fn without(&self, helper: usize) -> Self {
                let mut herd = *self;
                herd.0[helper..MOST_SEALS].copy_from_slice(&self.0[helper + 1..]);
                herd
            }

            #[inline(always)]
            fn plus(&self, square: u32) -> Self {
                let is_in_front = |&other: &$int| <$int>::from(other.wrapping_sub(1) < square as $int);
                let place = 1 + self.0[1..].iter().map(is_in_front).sum::<$int>() as usize;
                let mut herd = self.with(place, square);
                herd.0[place + 1..].copy_from_slice(&self.0[place..MOST_SEALS]);
                herd
            }
        }

        impl Hash for $herd {
            #[inline(always)]
            fn hash<H: Hasher>(&self, hasher: &mut H) {
                <$int>::hash_slice(&self.0, hasher);
            }
        }
    };
}

array_herd!(LargeHerd of u16);
array_herd!(HugeHerd of u32);

macro_rules! herds {
    ($($herd:ident)*) => {$(
        impl Herd for $herd {}

        impl Debug for $herd {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.debug_list().entries(&self.0[..self.count()]).finish()
            }
        }
    )*};
}

herds!(SmallHerd LargeHerd HugeHerd);
