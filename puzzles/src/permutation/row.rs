//! The label on each square, in two sizes of state.

use std::fmt::{self, Debug};
use std::hash::{Hash, Hasher};

use super::board::MOST_SQUARES;
use super::shuffle::{Block, Shuffle};

/// A row of up to this many blocks is not allocated. With more inline, each copy of a row would call `memmove`.
const INLINE_BLOCKS: usize = 6;

/// A state: the label of the piece on each square.
pub trait Row: Clone + Eq + Hash + Debug + Send + Sync + 'static + sealed::Squares {}

pub(super) mod sealed {
    pub trait Squares {
        const MOST_SQUARES: usize;

        fn new(labels: &[u8]) -> Self;
        /// They may be followed by zeros.
        fn bytes(&self) -> &[u8];
        fn bytes_mut(&mut self) -> &mut [u8];
        /// `out` is a row of as many squares.
        fn shuffle(&self, shuffle: &crate::permutation::shuffle::Shuffle, out: &mut Self);
        /// The bytes of a packed row of this many squares.
        fn width(squares: usize) -> usize;
        fn pack(&self, squares: usize, out: &mut Vec<u8>);
        fn unpack(bytes: &[u8]) -> Self;
    }
}

use sealed::Squares;

/// Up to 16 squares, which one instruction moves.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ShortRow(Block);

/// Any number of squares. A search stores a byte for each, or two if there are over 256 labels.
#[derive(Clone)]
pub struct LongRow {
    inline: [Block; INLINE_BLOCKS],
    /// All the blocks, if they do not fit inline.
    spilled: Option<Box<[Block]>>,
    bytes: usize,
}

impl LongRow {
    #[inline(always)]
    fn blocks(&self) -> &[Block] {
        self.spilled.as_deref().unwrap_or(&self.inline)
    }

    #[inline(always)]
    fn blocks_mut(&mut self) -> &mut [Block] {
        self.spilled.as_deref_mut().unwrap_or(&mut self.inline)
    }
}

impl Row for ShortRow {}
impl Row for LongRow {}

impl Squares for ShortRow {
    const MOST_SQUARES: usize = 16;

    #[inline]
    fn new(labels: &[u8]) -> Self {
        Self(std::array::from_fn(|square| labels.get(square).copied().unwrap_or(0)))
    }

    #[inline(always)]
    fn bytes(&self) -> &[u8] {
        &self.0
    }

    #[inline(always)]
    fn bytes_mut(&mut self) -> &mut [u8] {
        &mut self.0
    }

    #[inline(always)]
    fn shuffle(&self, shuffle: &Shuffle, out: &mut Self) {
        out.0 = shuffle.of_block(self.0);
    }

    #[inline(always)]
    fn width(squares: usize) -> usize {
        squares.div_ceil(2)
    }

    /// Two labels to a byte.
    #[inline(always)]
    fn pack(&self, squares: usize, out: &mut Vec<u8>) {
        let squeeze = |labels: u64| {
            let pairs = (labels | labels >> 4) & 0x00ff_00ff_00ff_00ff;
            let fours = (pairs | pairs >> 8) & 0x0000_ffff_0000_ffff;
            u64::from((fours | fours >> 16) as u32)
        };
        let labels = u128::from_le_bytes(self.0);
        // Copying a whole word is quicker than copying some of its bytes.
        let end = out.len() + Self::width(squares);
        out.extend_from_slice(&(squeeze(labels as u64) | squeeze((labels >> 64) as u64) << 32).to_le_bytes());
        out.truncate(end);
    }

    #[inline(always)]
    fn unpack(bytes: &[u8]) -> Self {
        let spread = |half: u32| {
            let fours = (u64::from(half) | u64::from(half) << 16) & 0x0000_ffff_0000_ffff;
            let pairs = (fours | fours << 8) & 0x00ff_00ff_00ff_00ff;
            u128::from((pairs | pairs << 4) & 0x0f0f_0f0f_0f0f_0f0f)
        };
        let word = bytes.iter().rfold(0u64, |word, &byte| word << 8 | u64::from(byte));
        Self((spread(word as u32) | spread((word >> 32) as u32) << 64).to_le_bytes())
    }
}

impl Hash for ShortRow {
    #[inline(always)]
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        hasher.write_u128(u128::from_le_bytes(self.0));
    }
}

impl Squares for LongRow {
    const MOST_SQUARES: usize = MOST_SQUARES;

    #[inline]
    fn new(labels: &[u8]) -> Self {
        let blocks = labels.len().div_ceil(16);
        let spilled = (blocks > INLINE_BLOCKS).then(|| vec![[0; 16]; blocks].into());
        let mut row = Self { inline: [[0; 16]; INLINE_BLOCKS], spilled, bytes: labels.len() };
        row.bytes_mut().copy_from_slice(labels);
        row
    }

    #[inline(always)]
    fn bytes(&self) -> &[u8] {
        &self.blocks().as_flattened()[..self.bytes]
    }

    #[inline(always)]
    fn bytes_mut(&mut self) -> &mut [u8] {
        let bytes = self.bytes;
        &mut self.blocks_mut().as_flattened_mut()[..bytes]
    }

    #[inline(always)]
    fn shuffle(&self, shuffle: &Shuffle, out: &mut Self) {
        shuffle.of_blocks(self.blocks(), out.blocks_mut());
    }

    fn width(squares: usize) -> usize {
        squares
    }

    #[inline]
    fn pack(&self, _: usize, out: &mut Vec<u8>) {
        out.extend_from_slice(self.bytes());
    }

    #[inline]
    fn unpack(bytes: &[u8]) -> Self {
        Self::new(bytes)
    }
}

impl PartialEq for LongRow {
    #[inline(always)]
    fn eq(&self, other: &Self) -> bool {
        self.blocks()[0] == other.blocks()[0] && self.bytes() == other.bytes()
    }
}

impl Eq for LongRow {}

impl Hash for LongRow {
    #[inline(always)]
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        hasher.write(self.bytes());
    }
}

impl Debug for LongRow {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("LongRow").field(&self.bytes()).finish()
    }
}
