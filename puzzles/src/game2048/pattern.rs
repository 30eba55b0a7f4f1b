//! The tuples of a network that learns risk, as users and files write them.

use serde::{Deserialize, Serialize};

use super::tuples::Tuple;
use super::view::MOST_DIGITS;

/// The largest tile that a pattern can tell apart. Twice that must fit a nibble.
const HIGHEST_TILE: u32 = 16384;

/// A few squares, with a weight for each way to fill them.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Pattern {
    /// The squares, drawn from the board's top left corner with its long side across: `#` is in the pattern, `.` is not,
    /// and `/` starts a row. So `".##/.##"` is a block of four.
    pub shape: String,
    /// The least and the greatest tile that it tells apart, with 0 for an empty square. Tiles beyond count as these.
    pub tiles: (u32, u32),
    /// Whether it has a second table, for games in which 4s are common.
    #[serde(default)]
    pub by_rate: bool,
}

impl Pattern {
    /// Fails with the reason if it is badly written or does not fit the board.
    pub(super) fn tuple(&self, rows: usize, cols: usize) -> Result<Tuple, String> {
        let (shape, mut squares) = (&self.shape, Vec::new());
        for (row, marks) in shape.split('/').enumerate() {
            for (col, mark) in marks.chars().enumerate() {
                match mark {
                    '#' if row < rows && col < cols => squares.push(row * cols + col),
                    '#' => return Err(format!("the shape {shape:?} does not fit on {rows} rows of {cols} squares")),
                    '.' => {}
                    _ => return Err(format!("the shape {shape:?} has {mark:?}; draw it with `#`, `.` and `/`")),
                }
            }
        }
        if !(1..=MOST_DIGITS).contains(&squares.len()) {
            return Err(format!("the shape {shape:?} must have 1 to {MOST_DIGITS} squares"));
        }
        let exponent = |tile: u32| match tile {
            0 => Some(0),
            _ => (tile.is_power_of_two() && (2..=HIGHEST_TILE).contains(&tile)).then(|| tile.ilog2() as u8),
        };
        match (exponent(self.tiles.0), exponent(self.tiles.1)) {
            (Some(lowest), Some(highest)) if lowest < highest => {
                Ok(Tuple { squares, lowest, highest, is_by_rate: self.by_rate, is_folded: true })
            }
            _ => Err(format!("`tiles` must be two rising tiles from 0 to {HIGHEST_TILE}, not {:?}", self.tiles)),
        }
    }

    /// As a file's layout has it.
    pub(super) fn write(&self) -> String {
        format!("{} {} {}{}", self.shape, self.tiles.0, self.tiles.1, if self.by_rate { " by rate" } else { "" })
    }

    pub(super) fn read(text: &str) -> Option<Self> {
        let plain = text.strip_suffix(" by rate");
        let [shape, lowest, highest] = plain.unwrap_or(text).split(' ').collect::<Vec<_>>()[..] else { return None };
        let tiles = (lowest.parse().ok()?, highest.parse().ok()?);
        Some(Self { shape: shape.to_owned(), tiles, by_rate: plain.is_some() })
    }
}
