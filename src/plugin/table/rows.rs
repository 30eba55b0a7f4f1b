//! What a table is made of.

use super::separator::Separator;
use crate::plugin::Line;

/// Rows of cells with one separator: none, spaces, tabs, commas, semicolons, bars or brackets.
///
/// [`Input::tables`](crate::plugin::Input::tables) finds tables of numbers or words, and [`Block::table`](crate::plugin::Block::table) reads a drawing with a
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
    pub(super) raw: Line<'a>,
    pub(super) separator: Separator,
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
