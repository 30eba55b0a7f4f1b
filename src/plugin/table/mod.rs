//! Tables of cells, however people separate them.

mod drawing;
mod finder;
mod rows;
mod separator;
mod words;

pub use rows::{Row, Size, Table};

use super::Input;

impl Input {
    /// The tables of numbers or words in the input, without the titles, notes, rules and code fences around them. Call
    /// [`without_comments`](Input::without_comments) first.
    ///
    /// `is_cell` tells a cell from a word of prose. A line that may hold cells is a row, however damaged. Nested brackets
    /// are rows, and so are the parts of `1 2 / 3 4`. A first row of two numbers, above other rows of two, is left as a
    /// row, though it may be a size.
    ///
    /// ```
    /// use puzzle_search::plugin::Input;
    ///
    /// let input = Input::from_bytes("board", "Goal:\n| 1 |   |\n| 3 | 2 |  # nearly there")?;
    /// let input = input.without_comments(&["#"]);
    /// let table = &input.tables(|word| word.parse::<u8>().is_ok())[0];
    /// let cells: Vec<_> = table.rows.iter().flat_map(|row| row.cells()).map(|cell| cell.text).collect();
    /// assert_eq!((table.label, &cells[..]), (Some("Goal:"), &["1", "", "3", "2"][..]));
    /// # Ok::<(), puzzle_search::plugin::Failure>(())
    /// ```
    pub fn tables(&self, is_cell: impl Fn(&str) -> bool) -> Vec<Table<'_>> {
        finder::find(self, &is_cell)
    }
}
