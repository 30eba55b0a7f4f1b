//! Bitboards: four bits a square, rows moved by table and columns by word-wide logic.

use std::fmt::Debug;
use std::hash::Hash;
use std::ops::{BitOr, Shl, Shr};

use super::board::{Layout, MOST_SQUARES, images, sealed::Slide};
use super::fours::sum_of;

/// The lowest bit of every nibble.
const ONES: u64 = u64::MAX / 15;
/// Longer rows are slid without a table, which would miss the cache.
const LONGEST_TABLED_ROW: usize = 4;

/// The [`Layout`] for tiles up to 32768, on boards of up to 16 squares with `u64` and up to 32 with `u128`.
#[derive(Debug)]
pub struct Nibbles<W> {
    rows: usize,
    cols: usize,
    /// The lowest bit of each square.
    squares: u128,
    /// Each row slid left and right. Empty for long rows.
    row_slides: Vec<[u16; 2]>,
    /// For each byte of a board and each of its values, where its two tiles lie in every image of the board.
    byte_images: Vec<[[W; 8]; 256]>,
}

pub trait Word:
    Copy
    + Ord
    + Hash
    + Debug
    + Default
    + Send
    + Sync
    + 'static
    + From<u64>
    + Into<u128>
    + BitOr<Output = Self>
    + Shl<usize, Output = Self>
    + Shr<usize, Output = Self>
{
    #[inline(always)]
    fn low(self) -> u64 {
        self.into() as u64
    }
}

impl Word for u64 {}
impl Word for u128 {}

impl<W: Word> Layout for Nibbles<W> {}

/// The lowest bit of each nibble that holds a tile.
#[inline(always)]
fn occupied(row: u64) -> u64 {
    let pairs = row | row >> 2;
    (pairs | pairs >> 1) & ONES
}

/// The lowest bit of each nibble in which both hold the same tile.
#[inline(always)]
fn equal_tiles(a: u64, b: u64) -> u64 {
    occupied(a) & !occupied(a ^ b)
}

/// A row of `length` squares slid left, towards its low bits, and right.
#[inline]
fn slide_row(row: u64, length: usize) -> [u64; 2] {
    let (mut packed, mut bits, mut tiles) = (0, 0, occupied(row));
    while tiles != 0 {
        packed |= (row >> tiles.trailing_zeros() & 15) << bits;
        bits += 4;
        tiles &= tiles - 1;
    }
    // Raises the tile at `bit`, and closes up over its partner.
    let merge = |row: u64, bit: u32| {
        let through = (16 << bit) - 1;
        ((row & through) + (1 << bit)) | (row >> 4 & !through)
    };
    let pairs = equal_tiles(packed, packed >> 4);
    let (mut left, mut waiting) = (packed, pairs);
    while waiting != 0 {
        let bit = waiting.trailing_zeros();
        left = merge(left, bit);
        waiting = waiting >> 4 & !((16 << bit) - 1);
    }
    let (mut right, mut waiting) = (packed, pairs);
    while waiting != 0 {
        let bit = waiting.ilog2();
        right = merge(right, bit);
        bits -= 4;
        waiting &= (1 << bit.saturating_sub(4)) - 1;
    }
    [left, right << (4 * length - bits)]
}

/// Slides every column at once towards `rows[0]`.
#[inline(always)]
fn slide_columns<const ROWS: usize>(mut rows: [u64; ROWS]) -> [u64; ROWS] {
    let close_up = |rows: &mut [u64; ROWS], from: usize, columns: u64| {
        for row in from..ROWS {
            rows[row] = rows[row] & !columns | if row + 1 < ROWS { rows[row + 1] & columns } else { 0 };
        }
    };
    for row in (0..ROWS - 1).rev() {
        let gaps = !(occupied(rows[row]) * 15);
        close_up(&mut rows, row, gaps);
    }
    for row in 0..ROWS - 1 {
        let pairs = equal_tiles(rows[row], rows[row + 1]);
        rows[row] += pairs;
        close_up(&mut rows, row + 1, pairs * 15);
    }
    rows
}

impl<W: Word> Nibbles<W> {
    #[inline(always)]
    fn slides_of<const ROWS: usize>(&self, board: W) -> [W; 4] {
        let width = 4 * self.cols;
        let join = |rows: [u64; ROWS]| rows.iter().rev().fold(W::default(), |board, &row| board << width | row.into());
        let flip = |rows: [u64; ROWS]| std::array::from_fn(|row| rows[ROWS - 1 - row]);
        let rows: [u64; ROWS] = std::array::from_fn(|row| (board >> (row * width)).low() & ((1 << width) - 1));
        let (mut left, mut right) = ([0; ROWS], [0; ROWS]);
        for (place, &row) in rows.iter().enumerate() {
            [left[place], right[place]] = match self.row_slides.get(row as usize) {
                Some(&[left, right]) => [left.into(), right.into()],
                None => slide_row(row, self.cols),
            };
        }
        [join(left), join(right), join(slide_columns(rows)), join(flip(slide_columns(flip(rows))))]
    }

    #[inline(always)]
    fn least_image<const IMAGES: usize>(&self, board: W) -> W {
        let mut turned = [W::default(); IMAGES];
        for (byte, table) in self.byte_images.iter().enumerate() {
            let parts = &table[(board >> (8 * byte)).low() as usize & 255];
            turned.iter_mut().zip(parts).for_each(|(image, &part)| *image = *image | part);
        }
        turned.into_iter().fold(board, Ord::min)
    }
}

impl<W: Word> Slide for Nibbles<W> {
    type Board = W;

    const MOST_SQUARES: usize = 2 * size_of::<W>();
    const HIGHEST_TILE: u8 = 15;

    fn new(rows: usize, cols: usize) -> Self {
        let count = rows * cols;
        let tabled_rows = if cols <= LONGEST_TABLED_ROW { 1 << (4 * cols) } else { 0 };
        let images_of_byte = |byte: usize, value: usize| {
            let mut parts = [W::default(); 8];
            for (square, tile) in [(2 * byte, value & 15), (2 * byte + 1, value >> 4)] {
                let to = (square < count).then(|| images(rows, cols, square)).into_iter().flatten();
                parts.iter_mut().zip(to).for_each(|(part, to)| *part = *part | W::from(tile as u64) << (4 * to));
            }
            parts
        };
        let table_of_byte = |byte| std::array::from_fn(|value| images_of_byte(byte, value));
        Self {
            rows,
            cols,
            squares: (u128::MAX / 15) >> (128 - 4 * count),
            row_slides: (0..tabled_rows).map(|row| slide_row(row, cols).map(|slid| slid as u16)).collect(),
            byte_images: (0..count.div_ceil(2)).map(table_of_byte).collect(),
        }
    }

    fn pack(&self, tiles: &[u8]) -> W {
        tiles.iter().rev().fold(W::default(), |board, &tile| board << 4 | u64::from(tile).into())
    }

    #[inline]
    fn unpack(&self, board: &W) -> [u8; MOST_SQUARES] {
        let mut tiles = [0; MOST_SQUARES];
        let bytes = Into::<u128>::into(*board).to_le_bytes();
        for (pair, byte) in tiles.as_chunks_mut().0.iter_mut().zip(&bytes[..size_of::<W>()]) {
            *pair = [byte & 15, byte >> 4];
        }
        tiles
    }

    #[inline]
    fn slides(&self, board: &W) -> [W; 4] {
        match self.rows {
            2 => self.slides_of::<2>(*board),
            3 => self.slides_of::<3>(*board),
            4 => self.slides_of::<4>(*board),
            _ => self.slides_of::<5>(*board),
        }
    }

    #[inline]
    fn empties(&self, board: &W) -> u128 {
        let board: u128 = (*board).into();
        let empties =
            !(u128::from(occupied((board >> 64) as u64)) << 64 | u128::from(occupied(board as u64))) & self.squares;
        empties & u128::MAX >> (128 - 8 * size_of::<W>())
    }

    #[inline]
    fn place(&self, board: &W, empty_bit: u32, tile: u8) -> W {
        *board | W::from(tile.into()) << empty_bit as usize
    }

    #[inline]
    fn canonical(&self, board: &W) -> W {
        if self.rows == self.cols { self.least_image::<8>(*board) } else { self.least_image::<4>(*board) }
    }

    #[inline]
    fn has_tile_from(&self, board: &W, least: u8) -> bool {
        // With a byte to each tile, adding `16 - least` carries into the byte's upper half.
        const BYTES: u64 = u64::MAX / 255;
        let carries = |tiles: u64| (tiles & (15 * BYTES)) + u64::from(16 - least) * BYTES;
        let board: u128 = (*board).into();
        let [low, high] = [board as u64, (board >> 64) as u64].map(|half| carries(half) | carries(half >> 4));
        (low | high) & (16 * BYTES) != 0
    }

    #[inline]
    fn nibbles(&self, board: &W) -> Option<u128> {
        Some((*board).into())
    }
}

/// Whether no tile can pass 32768 within `steps` moves of a board.
pub(super) fn stays_in_nibbles(exponents: &[u8], steps: u64) -> bool {
    // From small tiles, n squares can build at most 2^(n + 1).
    sum_of(exponents) + 4 * u128::from(steps) < 1 << 16
        || (exponents.len() <= 14 && exponents.iter().all(|&tile| tile <= 2))
}
