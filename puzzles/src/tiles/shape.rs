//! The size of a board and where its tiles belong.

use super::Arrangement;
use super::arrangement::MOST_SQUARES;
use crate::Way;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Shape {
    pub rows: usize,
    pub cols: usize,
    pub goal: Arrangement,
    homes: [u8; MOST_SQUARES],
}

impl Shape {
    pub fn new(goal: Arrangement) -> Self {
        let (rows, cols) = goal.size();
        Self { rows, cols, goal, homes: goal.squares() }
    }

    #[inline]
    pub fn squares(self) -> usize {
        self.rows * self.cols
    }

    /// The square on which a tile belongs.
    pub fn home(self, tile: usize) -> usize {
        self.homes[tile].into()
    }

    pub fn beside(self, square: usize, way: Way) -> Option<usize> {
        let row = (square / self.cols).checked_add_signed(way.step().0).filter(|&row| row < self.rows)?;
        let col = (square % self.cols).checked_add_signed(way.step().1).filter(|&col| col < self.cols)?;
        Some(row * self.cols + col)
    }

    /// How far a tile on a square is from home. 0 for the blank, and for what the board does not have.
    pub fn distance(self, tile: usize, square: usize) -> usize {
        if tile == 0 || tile.max(square) >= self.squares() {
            return 0;
        }
        let home = self.home(tile);
        (square / self.cols).abs_diff(home / self.cols) + (square % self.cols).abs_diff(home % self.cols)
    }
}
