//! Where a drawing puts each square.

use super::board::Board;

/// Without a layout, a row has at most this many squares.
const LONGEST_ROW: usize = 32;
/// A layout has at most this many rows, and as many columns.
const MOST_ROWS: usize = 256;

/// Each square that is drawn, with its row and column.
#[derive(Debug)]
pub(super) struct Layout(pub Vec<(usize, (usize, usize))>);

impl Layout {
    /// Each set begins a row.
    pub fn in_rows(board: &Board) -> Self {
        let mut next = (0, 0);
        let place = |slot: usize| {
            if next.1 == LONGEST_ROW || board.begins_later_set(slot) {
                next = (next.0 + 1, 0);
            }
            next.1 += 1;
            (slot, (next.0, next.1 - 1))
        };
        Self((0..board.slots.len()).map(place).collect())
    }

    pub fn parse(text: &str) -> Result<Self, String> {
        let mut places = Vec::new();
        for (row, line) in text.split(['/', '\n']).filter(|line| !line.trim().is_empty()).enumerate() {
            for (col, word) in line.split_whitespace().enumerate().filter(|&(_, word)| word != ".") {
                let no_square =
                    |_| format!("`layout` has `{word}`; expected a square, counted from 0, or `.` for a gap");
                places.push((word.parse::<u16>().map_err(no_square)?.into(), (row, col)));
                if row.max(col) >= MOST_ROWS {
                    return Err(format!("`layout` has more than {MOST_ROWS} rows or columns"));
                }
            }
        }
        Ok(Self(places))
    }

    /// The layout for this board.
    pub fn fitted(self, board: &Board) -> Result<Self, String> {
        let squares = board.slots.len();
        match self.0.iter().map(|&(square, _)| square).max() {
            None => Ok(Self::in_rows(board)),
            Some(last) if last < squares => Ok(self),
            Some(last) => Err(format!(
                "the config's `layout` has square {last}, but this puzzle's are 0 to {}; correct it or leave it out",
                squares - 1
            )),
        }
    }

    /// The rows and columns.
    pub fn size(&self) -> (usize, usize) {
        self.0.iter().fold((0, 0), |(rows, cols), &(_, (row, col))| (rows.max(row + 1), cols.max(col + 1)))
    }
}
