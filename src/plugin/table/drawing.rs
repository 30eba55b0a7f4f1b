//! A drawing as a table with a character in each cell.

use super::separator::{
    BARS, CLOSERS, OPENERS, QUOTES, Separator, aligned_columns, between, characters, has_cell_brackets, has_inner_tab,
    marked_columns, split_after, strip_frame,
};
use super::words::{bare_size, is_bracket, is_rule, named_size};
use super::{Row, Table};
use crate::plugin::{Block, Failure, Line};

impl<'a> Block<'a> {
    /// The drawing as a table with one character, or none, in each cell. The cells may touch or have any one separator,
    /// and a frame, or the brackets and quotes of a program's list, may be around them.
    ///
    /// A row that ends in empty cells may be shorter than the others. It fails if the cells are spaced out, but not
    /// evenly, or if the rows in a frame or a list differ in length.
    ///
    /// ```
    /// use puzzle_search::plugin::Input;
    ///
    /// for text in ["#@ #\n####", "# @   #\n# # # #", "#,@,,#\n#,#,#,#"] {
    ///     let input = Input::from_bytes("level", text)?;
    ///     let table = input.blocks(|line| line.contains('#'), |text| text.contains('@'))[0].table()?;
    ///     assert_eq!(table.rows[0].cells().map(|cell| cell.text).collect::<Vec<_>>(), ["#", "@", "", "#"]);
    /// }
    /// # Ok::<(), puzzle_search::plugin::Failure>(())
    /// ```
    pub fn table(&self) -> Result<Table<'a>, Failure> {
        let mut rows: Vec<_> = self.raw_lines().filter(|line| !line.text.trim_ascii().is_empty()).collect();
        let size = match rows[..] {
            [first, second, ..] => named_size(first).or_else(|| bare_size(first).filter(|_| !is_like(first, second))),
            _ => None,
        };
        rows.drain(..usize::from(size.is_some()));
        let size = size.or(self.size());
        let is_barred = |row: &Line<'_>| !is_rule(row.text) && row.text.contains(BARS);
        if rows.iter().any(is_barred) && rows.iter().all(|row| is_rule(row.text) || is_barred(row)) {
            rows.retain(is_barred);
        }
        let is_enclosed = strip_frame(&mut rows) | strip_lists(&mut rows) | strip_quotes(&mut rows);
        let height = rows[rows.len() - 1].number + 1 - rows[0].number;
        let said_width = size.and_then(|size| {
            let sides = [(size.first, size.second?), (size.second?, size.first)];
            sides.into_iter().find(|&(high, _)| high == rows.len() || high == height).map(|(_, wide)| wide)
        });
        let separator = settle(&rows, is_enclosed, said_width)?;
        let width = |row: &Line<'_>| separator.split(*row).count();
        let usual = width(&rows[0]);
        // Where a row's end is drawn, it cannot have been trimmed.
        if let Some(odd) = rows.iter().filter(|_| is_enclosed).find(|row| width(row) != usual) {
            return Err(odd.error(format!("this row has {} cells, but the first has {usual}", width(odd))));
        }
        if !is_enclosed {
            if separator != Separator::Tabs {
                trim_ends(&mut rows, separator, said_width);
            }
            self.add_empty_rows(&mut rows, separator);
        }
        let rows = rows.into_iter().map(|raw| Row { raw, separator }).collect();
        Ok(Table { label: None, size, rows, follows_gap: false })
    }

    /// Puts back each line of white space that has room for all the cells, unless the whole drawing is double-spaced.
    fn add_empty_rows(&self, rows: &mut Vec<Line<'a>>, separator: Separator) {
        let mut blanks = self.raw_lines().filter(|line| line.text.trim_ascii().is_empty()).peekable();
        let is_double_spaced =
            rows.len() > 2 && rows.array_windows().all(|[above, below]| below.number == above.number + 2);
        if blanks.peek().is_none() || is_double_spaced {
            return;
        }
        let width = rows.iter().map(|&row| separator.split(row).count()).max().unwrap_or(0);
        rows.extend(blanks.filter(|&line| width > 2 && separator.split(line).count() == width));
        rows.sort_by_key(|row| row.number);
    }
}

/// Spaces after a row are its empty cells as far as the other rows or the size line reach, and nothing beyond.
fn trim_ends(rows: &mut [Line<'_>], separator: Separator, said_width: Option<usize>) {
    let is_columns = matches!(separator, Separator::Columns { .. });
    let widest = rows.iter().map(|row| row.text.trim_ascii_end().chars().count()).max().unwrap_or(0);
    let widest = match (separator, said_width) {
        (Separator::Columns { first, width: 1 }, Some(said)) => {
            widest.max(said.saturating_add(first as usize - 1).min(u32::MAX as usize))
        }
        _ => widest,
    };
    for row in rows {
        row.text = if is_columns { split_after(row.text, widest as u32).0 } else { row.text.trim_ascii_end() };
    }
}

/// Whether two lines have as many characters and as many words.
fn is_like(a: Line<'_>, b: Line<'_>) -> bool {
    let shape = |line: Line<'_>| (line.text.trim_ascii().chars().count(), line.text.split_whitespace().count());
    shape(a) == shape(b)
}

/// Makes a row of each innermost list, if every line is such lists, perhaps after `name =`. True if it did.
fn strip_lists(rows: &mut Vec<Line<'_>>) -> bool {
    let mut lists = Vec::new();
    for row in rows.iter() {
        let Some(start) = row.text.find(OPENERS).filter(|_| !has_cell_brackets(row.text)) else { return false };
        let (name, before) = (&row.text[..start], lists.len());
        let mut is_inside = false;
        for part in row.text[start..].split_inclusive(is_bracket) {
            let text = part.strip_suffix(is_bracket).unwrap_or(part);
            if is_inside && part.ends_with(CLOSERS) {
                lists.push(row.with(text));
            } else if !text.trim_matches([' ', ',', ';']).is_empty() {
                return false;
            }
            is_inside = part.ends_with(OPENERS);
        }
        let is_name = name.trim_ascii().is_empty() || name.contains('=') || name.trim_ascii() == "array";
        if lists.len() == before || !is_name {
            return false;
        }
    }
    *rows = lists;
    true
}

/// Takes the quotes from the rows, if each is one string. True if it did.
fn strip_quotes<'a>(rows: &mut [Line<'a>]) -> bool {
    let inside = |row: &Line<'a>| {
        let string = row.text.trim_matches(|mark| " ,;".contains(mark) || is_bracket(mark));
        between(string, &QUOTES).filter(|inside| !inside.contains(QUOTES))
    };
    let is_quoted = rows.iter().all(|row| inside(row).is_some());
    for row in rows.iter_mut().filter(|_| is_quoted) {
        row.text = inside(row).unwrap_or(row.text);
    }
    is_quoted
}

/// The separator of most rows. A row without it then has a cell of several characters, which the plugin refuses.
fn settle(rows: &[Line<'_>], is_enclosed: bool, said_width: Option<usize>) -> Result<Separator, Failure> {
    let is_usual = |test: &dyn Fn(Line<'_>) -> bool| 2 * rows.iter().filter(|&&row| test(row)).count() > rows.len();
    let is_cut_by =
        |separator: Separator, row: Line<'_>| separator.split(row).all(|cell| cell.chars().nth(1).is_none());
    let is_delimiter =
        |&separator: &Separator| is_usual(&|row| separator.marks().iter().any(|&mark| row.text.contains(mark)));
    if rows.iter().all(|row| has_cell_brackets(row.text)) {
        return Ok(Separator::Brackets);
    }
    if let Some(separator) = Separator::DELIMITERS.into_iter().find(is_delimiter) {
        return Ok(separator);
    }
    if is_usual(&|row| has_inner_tab(row) && is_cut_by(Separator::Tabs, row)) {
        return Ok(Separator::Tabs);
    }
    Ok(spaced(rows, said_width)?
        .unwrap_or_else(|| if is_enclosed { Separator::Columns { first: 1, width: 1 } } else { characters(rows) }))
}

/// The most marks of a row that follow each other at this distance.
fn even_run(row: &Line<'_>, distance: u32) -> usize {
    let runs = marked_columns(row.text).scan((0, 0), |(run, last), column| {
        *run = if column - std::mem::replace(last, column) == distance { *run + 1 } else { 1 };
        Some(*run)
    });
    runs.max().unwrap_or(0)
}

/// The columns of a drawing that has spaces between its cells, and not only on its empty ones.
fn spaced(rows: &[Line<'_>], said_width: Option<usize>) -> Result<Option<Separator>, Failure> {
    let has_touching = |row: &&Line<'_>| row.text.split(' ').any(|word| word.chars().nth(1).is_some());
    let marks = |row: &Line<'_>| marked_columns(row.text).count();
    if !rows.iter().any(|row| has_touching(&row))
        && let Some(columns @ Separator::Columns { width, .. }) = aligned_columns(rows)
    {
        return choose_spacing(rows, columns, width, said_width);
    }
    // A slip in a spaced drawing must not turn all its spaces into cells.
    let mut widths: Vec<_> = rows.iter().map(|row| row.text.trim_ascii().chars().count()).collect();
    let usual = *widths.select_nth_unstable(rows.len() / 2).1;
    let is_spaced = |row: &&Line<'_>| {
        let run = even_run(row, 2);
        !has_touching(row) && (run > 3 || (run == 3 && marks(row) == 3)) && 2 * marks(row) + 2 >= usual
    };
    let Some(model) = [rows.first(), rows.last()].into_iter().flatten().find(is_spaced) else { return Ok(None) };
    let parity = marked_columns(model.text).next().unwrap_or(0) % 2;
    let stray = |row: &Line<'_>| marked_columns(row.text).find(|column| column % 2 != parity);
    match rows.iter().find_map(|row| Some((row, stray(row)?))) {
        Some((row, column)) if 3 * rows.iter().filter(has_touching).count() <= rows.len() => {
            let offset = row.text.char_indices().nth(column as usize).map_or(0, |(offset, _)| offset);
            let message =
                format!("this cell is out of line with those of line {}; check the spaces before it", model.number);
            Err(row.error_at(offset, message))
        }
        _ => Ok(None),
    }
}

/// All the marks stand in `columns` of this `width`. So do those of a sparse drawing with no spaces between its cells, by chance.
fn choose_spacing(
    rows: &[Line<'_>],
    columns: Separator,
    width: u32,
    said_width: Option<usize>,
) -> Result<Option<Separator>, Failure> {
    let marks = |row: &Line<'_>| marked_columns(row.text).count();
    let trimmed = |row: &Line<'_>| columns.split(row.with(row.text.trim_ascii_end())).count();
    let (cells, all_marks) = (rows.iter().map(trimmed).max().unwrap_or(0), rows.iter().map(marks).sum::<usize>());
    let characters = || rows.iter().map(|row| row.text.chars().count()).max().unwrap_or(0);
    match said_width {
        Some(said) if said == cells => return Ok(Some(columns)),
        Some(said) if (2 * cells - 1..=characters()).contains(&said) => return Ok(None),
        _ => {}
    }
    let mut kinds = rows.iter().flat_map(|row| row.text.chars()).filter(|&mark| mark != ' ');
    let is_mixed = kinds.next().is_some_and(|first| kinds.any(|mark| mark != first));
    let is_pairs = rows.len() > 1 && is_mixed && rows.iter().all(|row| marks(row) == 2 && even_run(row, 2) == 2);
    let has_run = rows.iter().any(|row| even_run(row, width) > 2);
    let is_full = 5 * all_marks >= 4 * cells * rows.len();
    let is_walled = [&rows[0], &rows[rows.len() - 1]].iter().all(|row| marks(row) + 1 >= cells);
    let has_blank_rows = rows.array_windows().any(|[above, below]| below.number > above.number + 1);
    let is_past_chance = all_marks >= 24 && !has_blank_rows;
    if is_pairs || (has_run && (is_full || is_walled || is_past_chance)) {
        Ok(Some(columns))
    } else if has_run || (width == 2 && cells > 2 && all_marks > 6) {
        Err(rows[0]
            .error("the spaces of this drawing may be cells, or may separate its columns; write `.` for an empty cell"))
    } else {
        Ok(None)
    }
}
