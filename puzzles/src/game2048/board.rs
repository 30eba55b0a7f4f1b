//! What the game needs of a board, however it is stored.

use std::ops::RangeInclusive;

pub(super) const SIDES: RangeInclusive<usize> = 2..=10;
/// Perfect play fits the judge's limits up to 2x4.
pub(super) const MOST_SOLVED_SQUARES: usize = 8;
/// The most squares on a board.
pub(super) const MOST_SQUARES: usize = 100;

/// A way to store and slide boards of one size. A tile is its exponent, and 0 is an empty square.
///
/// Boards are stored with no more rows than columns, so that a board and its transpose share everything.
pub trait Layout: Send + Sync + 'static + sealed::Slide {}

pub(super) mod sealed {
    use std::fmt::Debug;
    use std::hash::Hash;

    use crate::game2048::board::MOST_SQUARES;

    pub trait Slide: Sized {
        type Board: Copy + Eq + Ord + Hash + Debug + Send + Sync + 'static;

        const MOST_SQUARES: usize;
        const HIGHEST_TILE: u8;

        fn new(rows: usize, cols: usize) -> Self;
        fn pack(&self, tiles: &[u8]) -> Self::Board;
        fn unpack(&self, board: &Self::Board) -> [u8; MOST_SQUARES];
        /// The board after a slide left, right, up and down.
        fn slides(&self, board: &Self::Board) -> [Self::Board; 4];
        /// A bit for each empty square, in the form that `place` takes.
        fn empties(&self, board: &Self::Board) -> u128;
        fn place(&self, board: &Self::Board, empty_bit: u32, tile: u8) -> Self::Board;
        /// The least of the board's mirror images and turns.
        fn canonical(&self, board: &Self::Board) -> Self::Board;
        /// Whether a tile is `least` or more, which is from 1 to 15.
        fn has_tile_from(&self, board: &Self::Board, least: u8) -> bool;
        /// Four bits a square, if the board is stored so.
        fn nibbles(&self, board: &Self::Board) -> Option<u128>;
    }
}

/// The squares that `square` becomes under each mirror image and turn of a board: four, or eight if it is square.
pub(super) fn images(rows: usize, cols: usize, square: usize) -> impl Iterator<Item = usize> {
    (0..if rows == cols { 8 } else { 4 }).map(move |image| {
        let row = if image & 2 == 0 { square / cols } else { rows - 1 - square / cols };
        let col = if image & 1 == 0 { square % cols } else { cols - 1 - square % cols };
        if image & 4 == 0 { row * cols + col } else { col * cols + row }
    })
}
