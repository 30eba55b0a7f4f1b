//! Which tile is on each square.

use std::fmt;
use std::ops::RangeInclusive;

use serde::{Serialize, Serializer};

pub(super) const SIDES: RangeInclusive<usize> = 2..=5;
pub(super) const MOST_SQUARES: usize = 25;

/// A board with each tile on one square. It shows as `1 2 / 3 0`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Arrangement {
    rows: u8,
    cols: u8,
    tiles: [u8; MOST_SQUARES],
}

impl Arrangement {
    /// From the tiles row by row, with 0 for the blank. `None` unless the sides are from 2 to 5 and each tile is there once.
    pub fn new((rows, cols): (usize, usize), tiles: &[u8]) -> Option<Self> {
        let is_whole = SIDES.contains(&rows)
            && SIDES.contains(&cols)
            && tiles.len() == rows * cols
            && (0..tiles.len() as u8).all(|tile| tiles.contains(&tile));
        is_whole.then(|| Self::from_fn((rows, cols), |square| tiles[square].into()))
    }

    pub(super) fn from_fn((rows, cols): (usize, usize), tile_on: impl Fn(usize) -> usize) -> Self {
        let tiles = std::array::from_fn(|square| if square < rows * cols { tile_on(square) as u8 } else { 0 });
        Self { rows: rows as u8, cols: cols as u8, tiles }
    }

    pub(super) fn size(&self) -> (usize, usize) {
        (self.rows.into(), self.cols.into())
    }

    pub(super) fn tiles(&self) -> &[u8] {
        &self.tiles[..usize::from(self.rows * self.cols)]
    }

    /// The square of each tile.
    pub(super) fn squares(&self) -> [u8; MOST_SQUARES] {
        let mut squares = [0; MOST_SQUARES];
        self.tiles().iter().zip(0..).for_each(|(&tile, square)| squares[usize::from(tile)] = square);
        squares
    }

    /// Every move is one swap and takes the blank one step, so the two parities change together. On boards of at least
    /// two rows and columns, every arrangement in which they agree can be reached.
    pub(super) fn can_reach(&self, goal: &Self) -> bool {
        let (squares, cols) = (goal.squares(), self.cols);
        let homes: Vec<_> = self.tiles().iter().map(|&tile| squares[usize::from(tile)]).collect();
        let swaps: usize =
            (0..homes.len()).map(|at| homes[..at].iter().filter(|&&earlier| earlier > homes[at]).count()).sum();
        let (blank, home) = (self.squares()[0], squares[0]);
        let steps = (blank / cols).abs_diff(home / cols) + (blank % cols).abs_diff(home % cols);
        swaps % 2 == usize::from(steps % 2)
    }
}

impl fmt::Display for Arrangement {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let row = |row: &[u8]| row.iter().map(u8::to_string).collect::<Vec<_>>().join(" ");
        f.write_str(&self.tiles().chunks(self.cols.into()).map(row).collect::<Vec<_>>().join(" / "))
    }
}

impl Serialize for Arrangement {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}
