//! A board as the bits of a word: each column from its foot up, and a bit that stays clear above it.

use std::fmt::Debug;
use std::hash::Hash;
use std::ops::{Add, BitAnd, BitOr, BitXor, Not, Shl, Shr, Sub};

/// The word that holds a set of squares: `u64` for up to 8 columns of 7, and `u128` for larger boards. Sealed.
pub trait Squares: sealed::Word {}

impl Squares for u64 {}
impl Squares for u128 {}

pub(super) mod sealed {
    use super::*;

    pub trait Word:
        Copy
        + Ord
        + Hash
        + Debug
        + Send
        + Sync
        + 'static
        + From<u8>
        + Into<u128>
        + Add<Output = Self>
        + Sub<Output = Self>
        + Not<Output = Self>
        + BitAnd<Output = Self>
        + BitOr<Output = Self>
        + BitXor<Output = Self>
        + Shl<u32, Output = Self>
        + Shr<u32, Output = Self>
    {
        const NONE: Self;
        const BITS: u32;

        /// The bits from one column to the next.
        fn stride(rows: u32) -> u32;
        fn count(self) -> u32;
        /// The place of the lowest square.
        fn lowest(self) -> u32;
        fn mirrored(self, cols: u32, stride: u32) -> Self;
    }

    /// A column is a byte, so every shift is by a constant, and the mirror image is one instruction.
    impl Word for u64 {
        const NONE: Self = 0;
        const BITS: u32 = 64;

        #[inline(always)]
        fn stride(_: u32) -> u32 {
            8
        }
        #[inline(always)]
        fn count(self) -> u32 {
            self.count_ones()
        }
        #[inline(always)]
        fn lowest(self) -> u32 {
            self.trailing_zeros()
        }
        #[inline(always)]
        fn mirrored(self, cols: u32, _: u32) -> Self {
            self.swap_bytes() >> (64 - 8 * cols)
        }
    }

    impl Word for u128 {
        const NONE: Self = 0;
        const BITS: u32 = 128;

        #[inline(always)]
        fn stride(rows: u32) -> u32 {
            rows + 1
        }
        #[inline(always)]
        fn count(self) -> u32 {
            self.count_ones()
        }
        #[inline(always)]
        fn lowest(self) -> u32 {
            self.trailing_zeros()
        }
        #[inline]
        fn mirrored(self, cols: u32, stride: u32) -> Self {
            let column = Self::MAX >> (128 - stride);
            (0..cols).fold(0, |image, col| image << stride | self >> (col * stride) & column)
        }
    }
}

/// The size of a board, and the sets of squares that follow from it.
#[derive(Clone, Debug)]
pub(super) struct Layout<B> {
    pub cols: u32,
    pub rows: u32,
    /// The lowest square of each column.
    pub feet: B,
    pub squares: B,
    /// The top square of each column, and every second one below it.
    pub tops: B,
    /// The number and the squares of each column, from the middle outwards.
    pub columns: Vec<(u8, B)>,
}

impl<B: Squares> Layout<B> {
    /// The most rows, so that a line's shifts stay within a word.
    pub const MOST_ROWS: u32 = 31;

    pub fn new(cols: u32, rows: u32) -> Option<Self> {
        let stride = B::stride(rows.min(Self::MOST_ROWS));
        if cols == 0 || !(1..stride).contains(&rows) || cols > B::BITS / stride {
            return None;
        }
        let in_each_column = |part: B| (0..cols).fold(B::NONE, |all, col| all | part << (col * stride));
        let column = (B::from(1) << rows) - B::from(1);
        let tops = (0..rows).rev().step_by(2).fold(B::NONE, |tops, row| tops | B::from(1) << row);
        let mut columns = Vec::from_iter((0..cols).map(|col| (col as u8 + 1, column << (col * stride))));
        columns.sort_by_key(|&(number, _)| (2 * u32::from(number)).abs_diff(cols + 1));
        let [feet, squares, tops] = [B::from(1), column, tops].map(in_each_column);
        Some(Self { cols, rows, feet, squares, tops, columns })
    }

    #[inline(always)]
    pub fn stride(&self) -> u32 {
        B::stride(self.rows)
    }

    /// Both count from 0, and rows from the foot.
    pub fn square(&self, col: u32, row: u32) -> B {
        B::from(1) << (col * self.stride() + row)
    }

    /// The lowest empty square of each column.
    #[inline(always)]
    pub fn playable(&self, filled: B) -> B {
        (filled + self.feet) & self.squares
    }

    /// The squares of the column that holds the lowest of `some`.
    #[inline(always)]
    pub fn first_column(&self, some: B) -> B {
        ((B::from(1) << self.rows) - B::from(1)) << (some.lowest() / self.stride() * self.stride())
    }

    /// In each column, the squares up to and including the lowest of `ends`, or all if it has none.
    #[inline(always)]
    pub fn up_to(&self, ends: B) -> B {
        let ends = ends | self.feet << self.rows;
        (ends ^ (ends - self.feet)) & self.squares
    }

    /// The steps along a line in each of the four ways.
    #[inline(always)]
    pub fn steps(&self) -> [u32; 4] {
        [1, self.stride(), self.stride() - 1, self.stride() + 1]
    }

    /// The first square of each line of four in `discs` whose squares are `step` apart.
    #[inline(always)]
    pub fn lines(discs: B, step: u32) -> B {
        let pairs = discs & discs >> step;
        pairs & pairs >> (2 * step)
    }

    #[inline(always)]
    pub fn has_four(&self, discs: B) -> bool {
        self.steps().into_iter().fold(B::NONE, |lines, step| lines | Self::lines(discs, step)) != B::NONE
    }

    /// The squares, empty or not, that would give `discs` a line of four.
    #[inline(always)]
    pub fn threats(&self, discs: B) -> B {
        let across = |step: u32| {
            let (before, after) = (discs << step & discs << (2 * step), discs >> step & discs >> (2 * step));
            before & (discs << (3 * step) | discs >> step) | after & (discs >> (3 * step) | discs << step)
        };
        let [_, level, falling, rising] = self.steps();
        (discs << 1 & discs << 2 & discs << 3 | across(level) | across(falling) | across(rising)) & self.squares
    }
}
