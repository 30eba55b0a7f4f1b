//! The abstract states of a group of tiles, for its pattern database.

use puzzle_search::heuristics::Pattern;

use super::shape::Shape;
use crate::Way;

/// The most tiles in a group.
const MOST_TILES: usize = 6;

/// An entry is the group's squares, as digits with the first tile's highest. Its variants are the blank's squares, since the
/// other tiles move for free. Sets of squares are bits.
pub(super) struct TileGroup {
    shape: Shape,
    homes: Vec<usize>,
    /// What each tile's digit is worth.
    weights: Vec<usize>,
    /// Each square's neighbours.
    around: Vec<u32>,
    first_col: u32,
}

impl TileGroup {
    pub fn new(shape: Shape, homes: Vec<usize>) -> Self {
        let squares = shape.squares();
        let around =
            |at| Way::ALL.iter().filter_map(|&way| shape.beside(at, way)).map(|square| 1 << square).sum::<u32>();
        Self {
            weights: (0..homes.len()).rev().map(|digit| squares.pow(digit as u32)).collect(),
            around: (0..squares).map(around).collect(),
            first_col: (0..squares).step_by(shape.cols).map(|square| 1 << square).sum(),
            shape,
            homes,
        }
    }

    pub fn homes(&self) -> &[usize] {
        &self.homes
    }

    /// A table depends only on these squares, so goals share it.
    pub fn name(&self) -> String {
        let digits: String = self.homes.iter().map(|home| format!("-{home}")).collect();
        format!("{}x{}-blank-{}-tiles{digits}", self.shape.rows, self.shape.cols, self.shape.home(0))
    }

    /// The entries in which no two tiles share a square.
    pub fn arrangements(&self) -> usize {
        (0..self.homes.len()).map(|placed| self.shape.squares() - placed).product()
    }

    /// The `free` squares to which the blank can go from those that it has `reached`.
    fn region(&self, mut reached: u32, free: u32) -> u32 {
        loop {
            let sideways = reached << 1 & !self.first_col | (reached & !self.first_col) >> 1;
            let wider = (reached | sideways | reached << self.shape.cols | reached >> self.shape.cols) & free;
            if wider == std::mem::replace(&mut reached, wider) {
                return reached;
            }
        }
    }
}

impl Pattern for TileGroup {
    fn entries(&self) -> usize {
        self.weights[0] * self.shape.squares()
    }

    fn variants(&self) -> usize {
        self.shape.squares()
    }

    fn goals(&self) -> Vec<(usize, u8)> {
        let entry = self.homes.iter().zip(&self.weights).map(|(home, weight)| home * weight).sum();
        vec![(entry, self.shape.home(0) as u8)]
    }

    fn predecessors(&self, states: &mut [(usize, u64)], out: &mut Vec<(usize, u8)>) {
        let squares = self.shape.squares() as u32;
        for (entry, blanks) in states {
            let (mut places, mut higher, mut free) = ([0; MOST_TILES], *entry as u32, (1 << squares) - 1);
            for place in places[..self.homes.len()].iter_mut().rev() {
                (*place, higher) = ((higher % squares) as usize, higher / squares);
                free ^= 1 << *place;
            }
            let region = self.region(*blanks as u32, free);
            *blanks = region.into();
            for (&from, weight) in places.iter().zip(&self.weights) {
                let mut targets = self.around[from] & region;
                while targets != 0 {
                    out.push((*entry + targets.trailing_zeros() as usize * weight - from * weight, from as u8));
                    targets &= targets - 1;
                }
            }
        }
    }
}
