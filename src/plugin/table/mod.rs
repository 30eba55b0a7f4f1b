//! Tables of cells, however people separate them.

mod drawing;
mod finder;
mod rows;
mod scores;
mod separator;
mod words;

pub use rows::{Row, Size, Table};
pub(super) use words::size_line;

use super::notes::is_about_score;
use super::{Input, Line};

impl Input {
    /// The tables of numbers or words in the input, without the titles, notes, rules and code fences around them. Call
    /// [`without_comments`](Input::without_comments) first.
    ///
    /// `is_cell` tells a cell from a word of prose. A line that may hold cells is a row, however damaged. Nested brackets
    /// are rows, and so are the parts of `1 2 / 3 4`. A first row of two numbers, above other rows of two, is left as a
    /// row, though it may be a size. The lines around the tables are [skipped](Input::skip), unless they may be part of the
    /// problem.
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
        let tables = finder::find(self, &is_cell);
        self.leave(self.notes_among(&tables));
        tables
    }

    /// The lines that are neither rows nor size lines of these tables. Their labels are among them.
    pub fn notes_among<'a>(&'a self, tables: &[Table<'a>]) -> impl Iterator<Item = Line<'a>> {
        let lines = tables
            .iter()
            .flat_map(|table| table.size.map(|size| size.line).into_iter().chain(table.rows.iter().map(Row::line)));
        let mut used = lines.map(|line| line.number).peekable();
        let mut is_under_scores = false;
        self.lines_of(self.contents(), 1).filter(|line| !words::is_rule(line.text)).filter(move |line| {
            // Their heading stands for them.
            let is_heading = is_about_score(line.text) && line.numbers().next().is_none();
            let is_scores =
                std::mem::replace(&mut is_under_scores, is_heading) && !line.text.contains(char::is_alphabetic);
            while used.next_if(|&number| number < line.number).is_some() {}
            used.peek() != Some(&line.number) && !line.text.is_empty() && !line.is_fence() && !is_scores
        })
    }
}
