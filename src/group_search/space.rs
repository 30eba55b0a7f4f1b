//! The states of a pattern as rows and columns. A move takes all of a row to one row, by some map of the columns.

use std::cmp::Reverse;

use super::coordinate::Coordinate;
use super::ranking::Ranking;
use crate::engine::{Context, Reason};
use crate::group::Permutation;
use crate::machine::prefer_huge_pages;

pub(super) const MOST_COLUMNS: usize = 1 << 16;
/// The maps of this many columns stay in the processor's cache.
const FEW_COLUMNS: usize = 1 << 12;

/// The goal is the first column of the first row.
pub(super) struct Space {
    pub moves: usize,
    pub rows: usize,
    pub columns: usize,
    /// By row and move.
    pub next_rows: Vec<u32>,
    /// By row and move, the number of the map. If this is empty, each move has one map for all rows.
    pub map_numbers: Vec<u16>,
    /// By map and column.
    pub maps: Vec<u16>,
    numbering: Numbering,
}

enum Numbering {
    /// The coordinates whose values are the digits of the row, and those of the column.
    Product([Vec<Coordinate>; 2]),
    Ranking(Ranking),
}

impl Space {
    /// Every combination of the coordinates' values, even if no position has it. `None` if they need over `most_bytes`.
    pub fn product(mut coordinates: Vec<Coordinate>, moves: usize, most_bytes: u64) -> Option<Self> {
        let entries: f64 = coordinates.iter().map(|coordinate| coordinate.len() as f64).product();
        let wanted = (entries.sqrt() as usize).clamp(FEW_COLUMNS, MOST_COLUMNS);
        coordinates.sort_by_key(|coordinate| Reverse(coordinate.len()));
        let (mut digits, mut columns) = ([Vec::new(), Vec::new()], 1);
        for coordinate in coordinates {
            let is_column = columns * coordinate.len() <= if columns == 1 { MOST_COLUMNS } else { wanted };
            columns *= if is_column { coordinate.len() } else { 1 };
            digits[usize::from(is_column)].push(coordinate);
        }
        let rows = entries / columns as f64;
        if rows > f64::from(u32::MAX) || rows * (4 * moves + columns / 4 + 8) as f64 > most_bytes as f64 {
            return None;
        }
        let [next_rows, next_columns] = digits.each_mut().map(|digits| combined_moves(digits, moves));
        let maps = (0..moves).flat_map(|mv| next_columns[mv..].iter().step_by(moves).map(|&column| column as u16));
        let (rows, maps, numbering) = (rows as usize, maps.collect(), Numbering::Product(digits));
        Some(Self { moves, rows, columns, next_rows, map_numbers: Vec::new(), maps, numbering })
    }

    /// The whole group, with no gaps.
    pub fn ranked(ranking: Ranking, moves: &[Permutation], context: &Context) -> Result<Self, Reason> {
        let ((next_rows, map_numbers), maps) = (ranking.steps(moves, context)?, ranking.maps());
        let (moves, rows, columns) = (moves.len(), ranking.rows, ranking.columns);
        Ok(Self { moves, rows, columns, next_rows, map_numbers, maps, numbering: Numbering::Ranking(ranking) })
    }

    pub fn entries(&self) -> u64 {
        self.rows as u64 * self.columns as u64
    }

    pub fn bytes(&self) -> usize {
        let coordinates = match &self.numbering {
            Numbering::Product(digits) => digits.iter().flatten().map(Coordinate::bytes).sum(),
            Numbering::Ranking(_) => 0,
        };
        coordinates + 4 * self.next_rows.len() + 2 * (self.map_numbers.len() + self.maps.len())
    }

    /// The row to which a move takes this one, and where the map of its columns begins.
    #[inline(always)]
    pub fn step(&self, row: usize, mv: usize) -> (usize, usize) {
        let place = row * self.moves + mv;
        (self.next_rows[place] as usize, self.map_numbers.get(place).map_or(mv, |&map| map.into()) * self.columns)
    }

    /// The row and the column of a position. `None` if it has none, so that no moves lead from it to the goal.
    pub fn locate(&self, labels: &[u16]) -> Option<(u32, u16)> {
        let number = |digits: &[Coordinate]| {
            digits.iter().try_fold(0, |number, digit| Some(number * digit.len() as u32 + digit.value(labels)?))
        };
        match &self.numbering {
            Numbering::Product([row, column]) => Some((number(row)?, number(column)? as u16)),
            Numbering::Ranking(ranking) => ranking.rank(labels),
        }
    }
}

/// By number and move, the next number that has these digits. The digits give up their own moves.
fn combined_moves(digits: &mut [Coordinate], moves: usize) -> Vec<u32> {
    digits.iter_mut().fold(vec![0; moves], |earlier, digit| {
        let (own, values) = (std::mem::take(&mut digit.next), digit.len() as u32);
        let mut combined = Vec::with_capacity(earlier.len() * digit.len());
        prefer_huge_pages(&combined);
        for (earlier, own) in earlier.chunks(moves).flat_map(|earlier| own.chunks(moves).map(move |own| (earlier, own)))
        {
            combined.extend(earlier.iter().zip(own).map(|(earlier, own)| earlier * values + own));
        }
        combined
    })
}
