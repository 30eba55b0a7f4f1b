//! Finds tables among titles and notes, and settles where each ends and what separates its cells.

use std::collections::HashSet;

use super::separator::{
    BARS, CLOSERS, OPENERS, Separator, aligned_columns, characters, has_cell_brackets, has_inner_tab, is_delimiter,
    strip_frame,
};
use super::words::{IsCell, bare_size, is_bracket, is_dashed, is_rule, may_be_row, named_size, split_label, words};
use super::{Row, Size, Table, scores};
use crate::plugin::{Input, Line};

pub(super) fn find<'a>(input: &'a Input, is_cell: IsCell<'_>) -> Vec<Table<'a>> {
    let lines = || input.raw_lines(input.contents(), 1);
    // A line of tabs alone is a row of empty cells if other rows have as many.
    let is_tabbed =
        |line: &Line<'_>| !line.tabs().0.is_empty() && Separator::Tabs.suits(*line) && may_be_row(line.text, is_cell);
    let tab_counts: HashSet<_> = lines().filter(is_tabbed).map(|line| line.tabs().0.len()).collect();
    let mut finder = Finder {
        is_cell,
        tables: Vec::new(),
        run: Vec::new(),
        rules: Vec::new(),
        brackets: Vec::new(),
        title: None,
        label: None,
        size: None,
        follows_gap: false,
    };
    // Where cells are padded as `__64`, `|____|____|` is a row of empty ones, and bars alone only make the cells taller.
    let is_padded_cell = |word: &str| word.starts_with('_') && word.contains(char::is_numeric) && is_cell(word);
    let is_padded = lines().any(|line| line.text.contains(BARS) && words(line.text).any(is_padded_cell));
    let mut rest = lines();
    while let Some(line) = rest.next() {
        if let Some(length) = scores::panel(line, rest.clone()) {
            finder.end_run();
            rest.by_ref().take(length - 1).for_each(drop);
            continue;
        }
        match line.text.trim_ascii() {
            text if is_padded && text.contains(BARS) && words(text).next().is_none() => finder.rules.push(line.number),
            text if is_padded && text.contains(BARS) && words(text).all(is_cell) => finder.add_line(line),
            "" if tab_counts.contains(&line.tabs().0.len()) => finder.run.push(line),
            "" => line.comment().into_iter().for_each(|comment| finder.add_comment(comment)),
            _ if line.is_fence() => finder.end_run(),
            text if is_rule(text) => finder.rules.push(line.number),
            _ => finder.add_line(line),
        }
    }
    finder.end_run();
    // With no table after it, what looked like a size is a short row.
    if let Some(size) = finder.size.take() {
        finder.add_table(&mut [size.line]);
    }
    finder.tables
}

struct Finder<'a, 'f> {
    is_cell: IsCell<'f>,
    tables: Vec<Table<'a>>,
    /// The rows since the last title, comment or outer bracket.
    run: Vec<Line<'a>>,
    /// The numbers of the lines that are rules.
    rules: Vec<usize>,
    /// For each open bracket, how many rows `run` had before it.
    brackets: Vec<usize>,
    /// The last line of prose.
    title: Option<Line<'a>>,
    /// These three are for the next table.
    label: Option<&'a str>,
    size: Option<Size<'a>>,
    follows_gap: bool,
}

impl<'a> Finder<'a, '_> {
    fn add_comment(&mut self, comment: &'a str) {
        let follows_gap = self.follows_gap || !self.run.is_empty();
        self.end_run();
        self.follows_gap = follows_gap;
        self.label = self.label.filter(|label| label.ends_with(':') || comment.is_empty()).or(Some(comment));
    }

    fn add_label(&mut self, label: &'a str) {
        self.end_run();
        self.label = Some(label.trim_ascii());
    }

    fn add_line(&mut self, line: Line<'a>) {
        let text = line.text.trim_ascii();
        if let Some(size) = named_size(line) {
            self.end_run();
            self.size = Some(size);
        } else if let Some((label, rest)) = split_label(text, self.is_cell) {
            if !label.is_empty() {
                self.add_label(label);
            }
            self.add_rows(line.with(rest));
        } else if may_be_row(text, self.is_cell) || (words(text).next().is_none() && text.contains(is_bracket)) {
            self.add_rows(line);
        } else if self.run.last().is_some_and(|&row| self.is_damaged_row(line, row)) {
            self.run.push(line);
        } else {
            self.add_label(text);
            self.title = Some(line);
        }
    }

    /// Whether a line that reads as prose touches `row`, and has most of a row in it or has its shape.
    fn is_damaged_row(&self, line: Line<'_>, row: Line<'_>) -> bool {
        if line.number.abs_diff(row.number) != 1 {
            return false;
        }
        let (separator, is_cell) = (settle(&[row]), |cell: &&str| !cell.is_empty() && (self.is_cell)(cell));
        let (width, cells) = (separator.split(row).count(), separator.split(line).collect::<Vec<_>>());
        let words: Vec<_> = words(line.text).collect();
        let has_most = words.split(|word| !is_cell(word)).any(|run| run.len() > 1 && run.len() + 1 >= width)
            || 2 * words.iter().filter(|word| is_cell(word)).count() > words.len().max(2);
        // The names in a header differ, and are no numbers.
        let is_header =
            words.array_windows().all(|[a, b]| a != b) && !words.iter().all(|word| word.starts_with(char::is_numeric));
        has_most
            || cells.len() == width
                && match separator {
                    Separator::Columns { .. } => cells.iter().filter(|cell| !is_cell(cell)).count() == 1,
                    // A title may end in a number.
                    Separator::Spaces => !is_header || cells.first().is_some_and(is_cell),
                    // A spreadsheet's title is in the first column.
                    _ => !is_header || cells.iter().any(is_cell) || (cells[0].is_empty() && cells[1..].contains(&"")),
                }
    }

    /// Adds what stands between the brackets of a line, or all of it.
    fn add_rows(&mut self, line: Line<'a>) {
        if !line.text.contains(is_bracket) || has_cell_brackets(line.text) {
            return self.add_row(line);
        }
        let mut is_inside = false;
        for part in line.text.split_inclusive(is_bracket) {
            let text = part.strip_suffix(is_bracket).unwrap_or(part);
            let (opens, closes) = (part.ends_with(OPENERS), part.ends_with(CLOSERS));
            let has_cells = words(text).filter(|word| (self.is_cell)(word)).count() > 1;
            // One comma outside the brackets is between two lists.
            let has_empty_cells =
                text.contains(BARS) || text.matches(is_delimiter).count() > usize::from(!(is_inside && closes));
            if text.trim_ascii_end().ends_with([':', '=']) && !(is_inside && has_cells) {
                self.add_label(text);
            } else if words(text).next().is_some() || has_empty_cells {
                self.add_row(line.with(text));
            }
            if opens {
                self.brackets.push(self.run.len());
            } else if closes && self.brackets.pop().is_some_and(|before| self.run.len() > before + 1) {
                self.end_run();
            }
            is_inside = opens;
        }
    }

    fn add_row(&mut self, row: Line<'a>) {
        if let Some(title) = self.title.take().filter(|&title| self.is_damaged_row(title, row)) {
            self.run.push(title);
        }
        self.run.push(row);
    }

    /// Makes tables of the rows so far. A size line begins one, and so does a gap that is wider than the others.
    fn end_run(&mut self) {
        let (run, mut rows) = (std::mem::take(&mut self.run), Vec::new());
        for (place, &line) in run.iter().enumerate() {
            match size_among_rows(rows.last().copied(), line, run.get(place + 1).copied()) {
                Some(size) => {
                    self.add_tables(std::mem::take(&mut rows));
                    (self.size, self.follows_gap) = (Some(size), false);
                }
                None => rows.push(line),
            }
        }
        self.add_tables(rows);
        (self.follows_gap, self.title) = (false, None);
        self.brackets.clear();
    }

    fn add_tables(&mut self, mut rows: Vec<Line<'a>>) {
        let is_rule = |number: usize| self.rules.binary_search(&number).is_ok();
        let is_ruled =
            |above: &Line<'_>, below: &Line<'_>| below.number == above.number + 2 && is_rule(above.number + 1);
        if let Some(mut middles) = middles_of_tall_cells(&rows, is_ruled) {
            return self.add_table(&mut middles);
        }
        // Markdown rules off its first row, which is left empty by those who want no header.
        let header = match &rows[..] {
            [first, second, ..] if first.text.contains(BARS) && is_ruled(first, second) => Some(*first),
            _ => None,
        };
        if let Some(header) = header.filter(|header| !is_rule(header.number - 1) && words(header.text).next().is_none())
            && header.text.matches(BARS).count() == rows.len()
        {
            rows.remove(0);
        }
        let gap = |above: &Line<'_>, below: &Line<'_>| below.number - above.number;
        let usual = rows.array_windows().map(|[above, below]| gap(above, below)).min().unwrap_or(1).max(1);
        let is_header = |row: &Line<'_>| header.is_some_and(|header| header.number == row.number);
        for rows in rows.chunk_by_mut(|above, below| gap(above, below) <= usual || is_header(above)) {
            self.add_table(rows);
        }
    }

    /// Adds a table of these rows, or one for each if each has rows within it.
    fn add_table(&mut self, rows: &mut [Line<'a>]) {
        let Some(marks) = rows.iter().map(|row| mark_between_rows(row.text)).collect::<Option<Vec<_>>>() else {
            return self.push_table(rows);
        };
        for (row, mark) in rows.iter().zip(marks) {
            let parts = row.text.split(mark).filter(|part| !part.trim_ascii().is_empty());
            self.follows_gap = false;
            self.push_table(&mut parts.map(|part| row.with(part)).collect::<Vec<_>>());
        }
        self.follows_gap = false;
    }

    fn push_table(&mut self, rows: &mut [Line<'a>]) {
        strip_frame(rows);
        let separator = settle(rows);
        for row in rows.iter_mut().filter(|_| separator != Separator::Tabs) {
            row.text = row.text.trim_ascii_end();
        }
        self.tables.push(Table {
            label: self.label.take(),
            size: self.size.take(),
            rows: rows.iter().map(|&raw| Row { raw, separator }).collect(),
            follows_gap: std::mem::replace(&mut self.follows_gap, true),
        });
    }
}

/// The mark between the rows of a whole table on one line, as in `1 2 / 3 4` or `1,2;3,4`.
fn mark_between_rows(text: &str) -> Option<char> {
    let is_dashed = is_dashed(text, &|cell| !cell.contains([' ', ',', ';', '|']));
    ['/', ';', '|', ','].into_iter().find(|&mark| {
        let cells = |part: &str| if is_dashed { part.split('-').count() } else { words(part).count() };
        let widths = text.split(mark).map(cells).filter(|&width| width > 0);
        let (rows, width) = (widths.clone().count(), widths.clone().next().unwrap_or(0));
        // A bar may also stand between two tables side by side.
        rows > 1 && width > 1 && widths.clone().all(|other| other == width) && (mark != '|' || rows == width)
    })
}

/// The size that `line` gives, unless it is a row like its neighbours.
fn size_among_rows<'a>(above: Option<Line<'_>>, line: Line<'a>, below: Option<Line<'_>>) -> Option<Size<'a>> {
    let size = bare_size(line)?;
    let width = below.map(|mut below| {
        strip_frame(std::slice::from_mut(&mut below));
        settle(&[below]).split(below).count()
    });
    let indent = |line: Line<'_>| line.text.len() - line.text.trim_ascii_start().len();
    let is_size = match size.second {
        // It stands in a later column of the table.
        None if below.is_some_and(|below| indent(line) > indent(below) + 1 && below.number == line.number + 1) => false,
        // More digits may be cells with nothing between them.
        None => line.text.trim_ascii().len() < 3 || below.is_some_and(|below| words(below.text).count() > 1),
        Some(second) => {
            let is_first = above.is_none_or(|above| line.number > above.number + 1);
            width.map_or(above.is_none(), |width| width > 2 && (is_first || [size.first, second].contains(&width)))
        }
    };
    is_size.then_some(size)
}

/// The one line of each row that may hold cells, in a ruled table whose rows are several lines high.
fn middles_of_tall_cells<'a>(
    lines: &[Line<'a>],
    is_ruled: impl Fn(&Line<'_>, &Line<'_>) -> bool,
) -> Option<Vec<Line<'a>>> {
    let bands = || lines.chunk_by(|above, below| !is_ruled(above, below));
    let height = bands().next()?.len();
    let middle = |band: &[Line<'a>]| {
        let mut filled = band.iter().filter(|line| words(line.text).next().is_some());
        let middle = *filled.next().unwrap_or(&band[0]);
        (band.len() == height && filled.next().is_none()).then_some(middle)
    };
    (height > 1 && height < lines.len()).then(|| bands().map(middle).collect())?
}

/// Whether dashes part the cells. In a square of characters, they are cells themselves.
fn are_dashed(rows: &[Line<'_>]) -> bool {
    let texts = || rows.iter().map(|row| row.text.trim_ascii());
    texts().all(|text| is_dashed(text, &|cell| !cell.contains([' ', ',', ';'])))
        && !texts().all(|text| text.chars().count() == rows.len())
}

/// The separator of all these rows.
fn settle(rows: &[Line<'_>]) -> Separator {
    let suits_all = |separator: Separator| rows.iter().all(|&row| separator.suits(row));
    let suits_most = |separator: Separator| 2 * rows.iter().filter(|&&row| separator.suits(row)).count() > rows.len();
    let is_in_all = |separator: Separator| rows.iter().all(|row| row.text.contains(separator.marks()));
    let has_tabs = rows.iter().any(|&row| has_inner_tab(row)) || rows.iter().all(|row| row.tabs().0.len() > 1);
    let counts = || rows.iter().map(|row| words(row.text).count());

    if rows.iter().all(|row| has_cell_brackets(row.text)) {
        Separator::Brackets
    } else if let Some(separator) = Separator::DELIMITERS.into_iter().find(|&one| is_in_all(one) && suits_most(one)) {
        separator
    } else if are_dashed(rows) {
        Separator::Dashes
    } else if has_tabs && suits_all(Separator::Tabs) {
        Separator::Tabs
    } else if rows.iter().all(|row| !row.text.trim_ascii().contains([' ', ',', ';'])) {
        characters(rows)
    } else {
        // Cells that line up show where an empty one is, if it is not written as 0.
        let has_hole = |columns: Separator, row: Line<'_>| {
            let is_filled = columns.split(row).map(|cell| !cell.is_empty()).skip_while(|is_filled| !is_filled);
            is_filled.skip_while(|&is_filled| is_filled).any(|is_filled| is_filled)
        };
        let is_plain = |row: &Line<'_>| !row.text.contains(is_delimiter) && words(row.text).all(|word| word != "0");
        let is_needed = |&columns: &Separator| {
            counts().min() != counts().max() || (rows.len() > 1 && rows.iter().any(|&row| has_hole(columns, row)))
        };
        rows.iter()
            .all(is_plain)
            .then(|| aligned_columns(rows))
            .flatten()
            .filter(is_needed)
            .unwrap_or(Separator::Spaces)
    }
}
