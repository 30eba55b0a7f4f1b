//! A byte a square: any size of board, and any tile.

use super::board::{Layout, MOST_SQUARES, images, sealed::Slide};

/// The [`Layout`] for any board and any tile.
#[derive(Debug)]
pub struct Bytes {
    rows: usize,
    cols: usize,
}

impl Layout for Bytes {}

impl Bytes {
    /// Slides one line both ways. `first` is its first square and `stride` the step to the next.
    #[inline(always)]
    fn slide(board: &[u8; MOST_SQUARES], first: usize, stride: usize, length: usize, to: [&mut [u8; MOST_SQUARES]; 2]) {
        let (mut tiles, mut count) = ([0; 16], 0);
        for place in 0..length {
            let tile = board[first + place * stride];
            tiles[count % 16] = tile;
            count += usize::from(tile != 0);
        }
        let [towards_first, towards_last] = to;
        let (mut read, mut square) = (0, first);
        while read < count {
            let merges = read + 1 < count && tiles[read] == tiles[read + 1];
            towards_first[square] = tiles[read] + u8::from(merges);
            read += 1 + usize::from(merges);
            square += stride;
        }
        let (mut left, mut square) = (count, first + length * stride);
        while left > 0 {
            let merges = left > 1 && tiles[left - 1] == tiles[left - 2];
            square -= stride;
            towards_last[square] = tiles[left - 1] + u8::from(merges);
            left -= 1 + usize::from(merges);
        }
    }
}

impl Slide for Bytes {
    type Board = [u8; MOST_SQUARES];

    const MOST_SQUARES: usize = MOST_SQUARES;
    const HIGHEST_TILE: u8 = 127;

    fn new(rows: usize, cols: usize) -> Self {
        Self { rows, cols }
    }

    fn pack(&self, tiles: &[u8]) -> Self::Board {
        std::array::from_fn(|square| tiles.get(square).copied().unwrap_or(0))
    }

    #[inline]
    fn unpack(&self, board: &Self::Board) -> [u8; MOST_SQUARES] {
        *board
    }

    fn slides(&self, board: &Self::Board) -> [Self::Board; 4] {
        let mut slid = [[0; MOST_SQUARES]; 4];
        let [left, right, up, down] = &mut slid;
        (0..self.rows).for_each(|row| Self::slide(board, row * self.cols, 1, self.cols, [left, right]));
        (0..self.cols).for_each(|col| Self::slide(board, col, self.cols, self.rows, [up, down]));
        slid
    }

    fn empties(&self, board: &Self::Board) -> u128 {
        board[..self.rows * self.cols].iter().rev().fold(0, |bits, &tile| bits << 1 | u128::from(tile == 0))
    }

    #[inline]
    fn place(&self, board: &Self::Board, empty_bit: u32, tile: u8) -> Self::Board {
        let mut board = *board;
        board[empty_bit as usize] = tile;
        board
    }

    fn canonical(&self, board: &Self::Board) -> Self::Board {
        let mut turned = [[0; MOST_SQUARES]; 8];
        for (square, &tile) in board[..self.rows * self.cols].iter().enumerate() {
            turned.iter_mut().zip(images(self.rows, self.cols, square)).for_each(|(image, to)| image[to] = tile);
        }
        turned.into_iter().take(images(self.rows, self.cols, 0).count()).fold(*board, Ord::min)
    }

    #[inline]
    fn has_tile_from(&self, board: &Self::Board, least: u8) -> bool {
        board.iter().fold(0, |highest, &tile| tile.max(highest)) >= least
    }

    #[inline]
    fn nibbles(&self, _: &Self::Board) -> Option<u128> {
        None
    }
}
