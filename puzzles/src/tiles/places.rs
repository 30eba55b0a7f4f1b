//! A board as the square of each tile, packed in a word.

use std::fmt::Debug;
use std::hash::Hash;

/// A state of sliding tiles: `u64` for up to 16 squares, and `u128` for up to 25.
///
/// It holds the square of each tile, the blank's in the lowest bits, because that is what every heuristic asks.
pub trait Places: Copy + Eq + Hash + Debug + Send + Sync + 'static + sealed::Fields {}

pub(super) mod sealed {
    pub trait Fields {
        const BITS: usize;
        /// The most tiles, with the blank.
        const MOST: usize;

        /// From the square of each tile. Missing tiles get a square that no smaller board has.
        fn pack(squares: &[u8]) -> Self;
        fn square(self, tile: usize) -> usize;
        /// The fields of tiles `2 * pair` and `2 * pair + 1`.
        fn pair(self, pair: usize) -> usize;
        /// Swaps the blank with the tile on `square`.
        fn slide(self, square: usize) -> Self;
        /// The tile whose slide turns this into `next`.
        fn slid_tile(self, next: Self) -> usize;
        /// Appends the fields of the tiles on a board of this many squares. The blank is on the square that is left.
        fn write(self, squares: usize, out: &mut Vec<u8>);
        /// `like` is any board of the same size.
        fn read(bytes: &[u8], squares: usize, like: Self) -> Self;

        #[inline(always)]
        fn width(squares: usize) -> usize {
            (Self::BITS * (squares - 1)).div_ceil(8)
        }
    }
}

macro_rules! places {
    ($word:ty, $bits:expr, $most:expr) => {
        impl Places for $word {}

        impl sealed::Fields for $word {
            const BITS: usize = $bits;
            const MOST: usize = $most;

            fn pack(squares: &[u8]) -> Self {
                let square = |tile| squares.get(tile).map_or((1 << $bits) - 1, |&square| Self::from(square));
                (0..$most).fold(0, |word, tile| word | square(tile) << ($bits * tile))
            }

            #[inline(always)]
            fn square(self, tile: usize) -> usize {
                (self >> ($bits * tile)) as usize % (1 << $bits)
            }

            #[inline(always)]
            fn pair(self, pair: usize) -> usize {
                (self >> (2 * $bits * pair)) as usize % (1 << (2 * $bits))
            }

            #[inline(always)]
            fn slide(self, square: usize) -> Self {
                const LOWS: $word = (<$word>::MAX >> (<$word>::BITS - $bits * $most)) / ((1 << $bits) - 1);
                // The lowest field that is 0 after the XOR holds the square.
                let differences = self ^ (LOWS * square as Self);
                let zeros = differences.wrapping_sub(LOWS) & !differences & LOWS << ($bits - 1);
                let tile = (zeros & zeros.wrapping_neg()) >> ($bits - 1);
                self ^ (tile | 1) * (self.square(0) ^ square) as Self
            }

            #[inline(always)]
            fn slid_tile(self, next: Self) -> usize {
                ((self ^ next) >> $bits).trailing_zeros() as usize / $bits + 1
            }

            #[inline(always)]
            fn write(self, squares: usize, out: &mut Vec<u8>) {
                // Copying a whole word is quicker than copying some of its bytes.
                let end = out.len() + Self::width(squares);
                out.extend_from_slice(&(self >> $bits).to_le_bytes());
                out.truncate(end);
            }

            #[inline(always)]
            fn read(bytes: &[u8], squares: usize, like: Self) -> Self {
                let written = bytes.iter().rfold(0, |word: Self, &byte| word << 8 | Self::from(byte));
                let changes = (written ^ like >> $bits) & ((1 << ($bits * (squares - 1))) - 1);
                // The XOR of all the fields is the same on every board.
                let halve = |fields: Self, half: usize| fields ^ fields.unbounded_shr(($bits * half) as u32);
                let blank_change = [16, 8, 4, 2, 1].into_iter().fold(changes, halve) % (1 << $bits);
                like ^ (changes << $bits | blank_change)
            }
        }
    };
}

places!(u64, 4, 16);
places!(u128, 5, 25);
