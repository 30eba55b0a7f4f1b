//! Tables of cells, however people separate them.

mod drawing;
mod finder;
mod separator;
mod words;

use separator::Separator;

use super::{Input, Line};

/// Rows of cells with one separator: none, spaces, tabs, commas, semicolons, bars or brackets.
///
/// [`Input::tables`] finds tables of numbers or words, and [`Block::table`](super::Block::table) reads a drawing with a
/// character in each cell. No row or cell is dropped, so rows may differ in length and hold anything: the plugin says what
/// is wrong with them.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Table<'a> {
    /// The title or comment above it, or the words before its first row, as in `Goal:`.
    pub label: Option<&'a str>,
    /// The line before its rows that seems to give its size. Compare the two.
    pub size: Option<Size<'a>>,
    /// At least one.
    pub rows: Vec<Row<'a>>,
    /// Whether only blank lines, rules and comments part it from the table before, so that the two may be one.
    pub follows_gap: bool,
}

/// A line of one or two numbers before a [`Table`], such as `3`, `4 5` or `4x5`.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Size<'a> {
    /// Where it stands.
    pub line: Line<'a>,
    /// Alone, this may also be a count or a board's number.
    pub first: usize,
    /// The second number, if there are two.
    pub second: Option<usize>,
}

/// A row of a [`Table`].
#[derive(Clone, Copy, Debug)]
pub struct Row<'a> {
    /// With the spaces around it, which may be cells.
    raw: Line<'a>,
    separator: Separator,
}

impl<'a> Row<'a> {
    /// Its part of its line.
    pub fn line(&self) -> Line<'a> {
        self.raw.with(self.raw.text.trim_ascii())
    }

    /// Its cells, without spaces or quotes, so that an empty cell has no text. Each is a part of a line, and
    /// `cell.error_at(0, ..)` names its column.
    pub fn cells(&self) -> impl Iterator<Item = Line<'a>> + Clone + use<'a> {
        let raw = self.raw;
        self.separator.split(raw).map(move |cell| raw.with(cell))
    }
}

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
