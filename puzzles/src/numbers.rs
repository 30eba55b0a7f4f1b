//! Boards written as tables of numbers.

use puzzle_search::plugin::{Failure, Line, Row, Size, Table};

pub(crate) const COMMENT_MARKS: [&str; 2] = ["#", "//"];
/// No board has this many cells on a line, even with padding.
const MOST_CELLS: usize = 256;

/// Whether a word is a common mark for an empty square, other than 0.
pub(crate) fn is_empty_mark(word: &str) -> bool {
    matches!(word, "x" | "X" | "*" | "-" | "--" | "·" | "None" | "null")
        || ["_", "."].iter().any(|mark| !word.is_empty() && word.len() <= 6 && word.trim_start_matches(mark).is_empty())
}

/// A whole number from 0 up, also as a spreadsheet or NumPy may write it: `2.0` or `2e+00`. It may be padded, as `__64` is.
pub(crate) fn whole_number(word: &str) -> Option<u64> {
    let word = if word.starts_with("..") { word.trim_start_matches('.') } else { word.trim_matches('_') };
    let is_whole = |number: &f64| number.fract() == 0.0 && (0.0..1e15).contains(number);
    word.parse().ok().or_else(|| word.parse().ok().filter(is_whole).map(|number: f64| number as u64))
}

pub(crate) fn is_blank(row: &Row<'_>) -> bool {
    row.cells().all(|cell| cell.text.is_empty())
}

/// The columns of a table that have something in them. The others may be a spreadsheet's padding, or trailing commas.
pub(crate) struct Columns(Vec<bool>);

impl Columns {
    pub fn of(table: &Table<'_>) -> Result<Self, Failure> {
        let mut is_used = Vec::new();
        for (column, cell) in table.rows.iter().flat_map(|row| row.cells().enumerate()) {
            if column == MOST_CELLS {
                return Err(cell.error(format!("this line has more than {MOST_CELLS} cells, and no board has as many")));
            }
            is_used.resize(is_used.len().max(column + 1), false);
            is_used[column] |= !cell.text.is_empty();
        }
        Ok(Self(is_used))
    }

    /// With the unused ones.
    pub fn count(&self) -> usize {
        self.0.len()
    }

    pub fn used_cells<'a>(&self, row: &Row<'a>) -> Vec<Line<'a>> {
        row.cells().zip(&self.0).filter(|&(_, &is_used)| is_used).map(|(cell, _)| cell).collect()
    }
}

/// Holds a board to the size line above it. A lone number may also be the board's `number` in its file, the `count` of
/// boards before the first, or the name of the puzzle, as 15 is.
pub(crate) fn check_size(
    size: Size<'_>,
    (rows, cols): (usize, usize),
    number: usize,
    count: usize,
) -> Result<(), Failure> {
    let (first, second) = (size.first, size.second.unwrap_or(size.first));
    let is_no_size = first == number || (number == 1 && first == count) || (first > 5 && first + 1 == rows * cols);
    if [(rows, cols), (cols, rows)].contains(&(first, second)) || (size.second.is_none() && is_no_size) {
        return Ok(());
    }
    Err(size.line.error(format!(
        "this line says {first} rows of {second}, but {rows} rows of {cols} follow; correct it, or begin it with `#` if it is \
         a note"
    )))
}

/// Lines of `cols` entries, aligned to the right.
pub(crate) fn write_rows(entries: &[String], cols: usize) -> String {
    let width = entries.iter().map(String::len).max().unwrap_or(0);
    let row = |row: &[String]| row.iter().map(|entry| format!("{entry:>width$}")).collect::<Vec<_>>().join(" ");
    entries.chunks(cols).map(row).collect::<Vec<_>>().join("\n")
}
