//! Reads boards to start from. Unlike sliding tiles, one does not show where it ends, so a doubtful layout is refused.

use std::ops::Range;

use puzzle_search::plugin::{Failure, Input, Line, Row, Size, Table};

use super::board::SIDES;
use crate::notes::skip_notes;
use crate::numbers::{COMMENT_MARKS, Columns, check_size, is_blank, is_empty_mark, whole_number};

const SQUARES_OR_PADDING: &str = "the empty rows or columns at the edge may be squares or padding; set the options `rows` and \
    `cols`, or write 0 for an empty square";

/// A board as it was read.
pub(super) struct Board {
    pub size: (usize, usize),
    pub exponents: Vec<u8>,
}

pub(super) fn exponent(word: &str) -> Result<u8, String> {
    match whole_number(word) {
        Some(0) => Ok(0),
        Some(tile) if tile > 1 && tile.is_power_of_two() => Ok(tile.ilog2() as u8),
        _ if word.is_empty() || is_empty_mark(word) => Ok(0),
        _ => Err(format!("`{word}` is not a tile; write 0 for an empty square, or 2, 4, 8 and so on")),
    }
}

struct Cells<'a> {
    line: Line<'a>,
    cells: Vec<Line<'a>>,
}

/// Rows with no gap between them: a board, or a part of one.
struct Part<'a> {
    size: Option<Size<'a>>,
    follows_gap: bool,
    rows: Vec<Cells<'a>>,
}

impl Part<'_> {
    fn width(&self) -> usize {
        self.rows[self.rows.len() - 1].cells.len()
    }
}

/// Reads every board in the input. `options` are the rows and the columns, where they are set.
pub(super) fn read_boards(input: &Input, options: (Option<usize>, Option<usize>)) -> Result<Vec<Board>, Failure> {
    let input = input.without_comments(&COMMENT_MARKS);
    let mut parts = Vec::new();
    let tables = input.tables(|word| !word.is_empty() && exponent(word).is_ok());
    for table in &tables {
        add_parts(table, options, &mut parts)?;
    }
    let mut wholes = Vec::new();
    for parts in parts.chunk_by_mut(|above, below| below.follows_gap && above.width() == below.width()) {
        join(parts, options, &mut wholes)?;
    }
    if wholes.is_empty() {
        return Err(input.nothing_found("rows of tiles, with 0 for an empty square"));
    }
    let read = |(whole, number): (&Part<'_>, usize)| {
        let board = board(&whole.rows)?;
        // A score, or the name of the game, is no size.
        let is_title =
            |size: &Size<'_>| size.first == 2048 || (size.first > *SIDES.end() && !size.first.is_power_of_two());
        if let Some(size) = whole.size.filter(|size| size.second.is_some() || !is_title(size)) {
            check_size(size, board.size, number, wholes.len())?;
        }
        let (rows, cols) = board.size;
        if options.0.is_some_and(|said| said != rows) || options.1.is_some_and(|said| said != cols) {
            let found = format!("the board has {rows} rows and {cols} columns");
            return Err(whole.rows[0]
                .line
                .error(format!("{found}, unlike the options `rows` and `cols`; leave those out")));
        }
        Ok(board)
    };
    let boards = wholes.iter().zip(1..).map(read).collect::<Result<Vec<_>, _>>()?;
    let sides = boards.iter().flat_map(|board| [board.size.0, board.size.1]);
    skip_notes(
        &input,
        input.notes_among(&tables),
        sides,
        "give rules as options, or begin the line with `#` if it is a note",
    )?;
    Ok(boards)
}

/// The rows that a size line gives a board of this width.
fn rows_said(size: Option<Size<'_>>, width: usize) -> Option<usize> {
    match size.map(|size| (size.first, size.second))? {
        (first, Some(second)) => Some(if second != width && first == width { second } else { first }),
        (side, None) => Some(side).filter(|&side| side == width),
    }
}

/// Adds a table. If it marks its empty squares, rows and columns with nothing at all in them are padding.
fn add_parts<'a>(
    table: &Table<'a>,
    options: (Option<usize>, Option<usize>),
    parts: &mut Vec<Part<'a>>,
) -> Result<(), Failure> {
    let columns = Columns::of(table)?;
    let filled = || table.rows.iter().filter(|row| !is_blank(row));
    let used = || filled().flat_map(|row| columns.used_cells(row));
    let has_marks = used().any(|cell| exponent(cell.text) == Ok(0)) && used().all(|cell| !cell.text.is_empty());
    let whole = (table.rows.len(), columns.count());
    let unpadded = (filled().count(), filled().next().map_or(0, |row| columns.used_cells(row).len()));
    let is_said = |(rows, cols): (usize, usize)| {
        rows_said(table.size, cols).or(options.0) == Some(rows)
            && table.size.and_then(|size| size.second).is_none_or(|second| [rows, cols].contains(&second))
            && options.1.is_none_or(|said| said == cols)
    };
    let is_padded = has_marks && whole != unpadded && (is_said(unpadded) || !is_said(whole));
    let is_square = |(rows, cols): (usize, usize)| rows == cols;
    let may_be_squares = is_padded && !is_said(unpadded) && is_square(whole) && !is_square(unpadded);
    let kept = if has_marks || is_said(whole) { None } else { without_margin(table, whole, is_said)? };
    // A word in the first square of a row that is otherwise empty.
    let may_be_row = |label: &&str| {
        !has_marks && kept.is_none() && whole.0 + 1 == whole.1 && !is_said(whole) && label.ends_with([',', ';'])
    };
    if let Some(label) = table.label.filter(may_be_row) {
        return Err(table.rows[0]
            .line()
            .error(format!("`{label}` above this may be a title or a row; begin a title with `#`")));
    }
    if may_be_squares {
        return Err(table.rows[0].line().error(SQUARES_OR_PADDING));
    }
    if let Some((rows, cols)) = kept {
        let cells =
            |row: &Row<'a>| Cells { line: row.line(), cells: row.cells().take(cols.end).skip(cols.start).collect() };
        parts.push(Part {
            size: table.size,
            follows_gap: table.follows_gap,
            rows: table.rows[rows].iter().map(cells).collect(),
        });
        return Ok(());
    }

    let (mut size, mut follows_gap) = (table.size, table.follows_gap);
    for rows in table.rows.split(|row| is_padded && is_blank(row)).filter(|rows| !rows.is_empty()) {
        let cells = |row| if is_padded { columns.used_cells(row) } else { row.cells().collect() };
        let rows = rows.iter().map(|row| Cells { line: row.line(), cells: cells(row) }).collect();
        parts.push(Part { size: size.take(), follows_gap: std::mem::replace(&mut follows_gap, true), rows });
    }
    Ok(())
}

/// The rows and columns of a board whose empty squares are empty cells, if it has a spreadsheet's empty margin too. Only a size
/// can tell the two apart, so without one a table that holds a square board and a margin is refused.
fn without_margin(
    table: &Table<'_>,
    whole: (usize, usize),
    is_said: impl Fn((usize, usize)) -> bool,
) -> Result<Option<(Range<usize>, Range<usize>)>, Failure> {
    let is_spreadsheet = table.rows.iter().all(|row| !row.line().text.contains(['|', '│', '┃', '║', '[']));
    let filled = || {
        let cells = table
            .rows
            .iter()
            .enumerate()
            .flat_map(|(y, row)| row.cells().enumerate().map(move |(x, cell)| (y, x, cell)));
        cells.filter(|(.., cell)| !cell.text.is_empty())
    };
    let span = |places: Vec<usize>| Some(*places.iter().min()?..places.iter().max()? + 1);
    let spans = span(filled().map(|(y, ..)| y).collect()).zip(span(filled().map(|(_, x, _)| x).collect()));
    let Some((rows, cols)) = spans.filter(|_| is_spreadsheet) else { return Ok(None) };
    let mut sizes = SIDES
        .flat_map(|high| SIDES.map(move |wide| (high, wide)))
        .filter(|(high, wide)| (rows.len()..=whole.0).contains(high) && (cols.len()..=whole.1).contains(wide));
    // A margin is more often after the board than before it.
    let around = |filled: &Range<usize>, side: usize| filled.end.max(side) - side..filled.end.max(side);
    if let Some((high, wide)) = sizes.clone().find(|&size| is_said(size)) {
        return Ok(Some((around(&rows, high), around(&cols, wide))));
    }
    let is_likely = |side: usize| side == 4 || (whole.0 != whole.1 && (side > 2 || whole.0 + whole.1 == 5));
    let is_doubtful = sizes.any(|size| size != whole && size.0 == size.1 && is_likely(size.0));
    if is_doubtful { Err(table.rows[0].line().error(SQUARES_OR_PADDING)) } else { Ok(None) }
}

/// Makes whole boards of parts of one width that only gaps divide.
fn join<'a>(
    parts: &mut [Part<'a>],
    (option, option_cols): (Option<usize>, Option<usize>),
    wholes: &mut Vec<Part<'a>>,
) -> Result<(), Failure> {
    let (width, mut size) = (parts[0].width(), parts[0].size);
    let mut add = |rows: Vec<Cells<'a>>| wholes.push(Part { size: size.take(), follows_gap: false, rows });
    let count = |parts: &[Part<'_>]| parts.iter().map(|part| part.rows.len()).sum::<usize>();

    // A whole board on each line.
    let said = parts[0].size.and_then(|size| size.second.filter(|&cols| size.first.checked_mul(cols) == Some(width)));
    let cols = said.or(option.filter(|rows| width.is_multiple_of(*rows) && width > *rows).map(|rows| width / rows));
    let cols = cols.or(option_cols.filter(|&cols| width.is_multiple_of(cols) && width > cols));
    let is_said = said.is_some()
        || (cols.is_some() && cols == option_cols)
        || option.is_some_and(|rows| !count(parts).is_multiple_of(rows));
    if width == 9
        && ![1, 9].contains(&count(parts))
        && cols.is_none()
        && option.or(option_cols).is_none()
        && parts[0].size.is_none()
    {
        let message =
            "these lines may be one board, or a board of 3x3 each; set the options `rows` and `cols` to say which";
        return Err(parts[0].rows[0].line.error(message));
    }
    if let Some(cols) = cols.or(Some(width.isqrt()).filter(|&side| side > 2 && side * side == width))
        && (width > *SIDES.end() || count(parts) == 1 || is_said)
    {
        for Cells { line, cells } in parts.iter().flat_map(|part| &part.rows) {
            add(cells.chunks(cols).map(|cells| Cells { line: *line, cells: cells.to_vec() }).collect());
        }
        return Ok(());
    }
    if width == 2 && parts[0].size.is_none() {
        drop_size_line(parts, option)?;
    }

    let heights: Vec<_> = parts.iter().map(|part| part.rows.len()).filter(|&height| height > 0).collect();
    let (total, has_lone_row) = (count(parts), heights.contains(&1));
    let wanted = match rows_said(parts[0].size, width).or(option) {
        Some(rows) => rows,
        None if heights.len() == 1 || (has_lone_row && (total == width || heights.len() == 2)) => total,
        None if total != width && !has_lone_row && heights.iter().all(|&height| height == heights[0]) => heights[0],
        None => {
            let message =
                "this may begin another board, or go on with the one above; give each board a title, or remove the gap";
            return Err(parts[1].rows[0].line.error(message));
        }
    };
    let mut rows = Vec::new();
    for part in parts {
        rows.append(&mut part.rows);
        if rows.len() >= wanted.max(1) {
            add(std::mem::take(&mut rows));
        }
    }
    if !rows.is_empty() {
        add(rows);
    }
    Ok(())
}

/// Above rows of two, the judge's line of rows and columns looks like one of them.
fn drop_size_line(parts: &mut [Part<'_>], option: Option<usize>) -> Result<(), Failure> {
    let (first, below) = (&parts[0].rows[0], parts.iter().map(|part| part.rows.len()).sum::<usize>() - 1);
    if first.cells.iter().map(|cell| cell.text.parse()).ne([Ok(below), Ok(2)]) {
        return Ok(());
    }
    let may_be_row = exponent(first.cells[0].text).is_ok();
    if !may_be_row || option == Some(below) {
        parts[0].rows.remove(0);
    } else if option != Some(below + 1) {
        return Err(first.line.error("this may be the board's size or its first row; set `rows` to say which"));
    }
    Ok(())
}

fn board(rows: &[Cells<'_>]) -> Result<Board, Failure> {
    let (first, cols) = (rows[0].line, rows[0].cells.len());
    let tile = |cell: &Line<'_>| exponent(cell.text).map_err(|message| cell.error_at(0, message));
    let exponents = rows.iter().flat_map(|row| &row.cells).map(tile).collect::<Result<Vec<_>, _>>()?;
    if let Some(odd) = rows.iter().find(|row| row.cells.len() != cols) {
        let count = odd.cells.len();
        return Err(odd
            .line
            .error(format!("this row has {count} squares, but the first has {cols}; write 0 for an empty one")));
    }
    if !SIDES.contains(&rows.len()) || !SIDES.contains(&cols) {
        return Err(first.error(format!("this board is {}x{cols}, but needs 2 to 10 rows and columns", rows.len())));
    }
    if exponents.iter().all(|&tile| tile == 0) {
        return Err(first.error("the board is empty; put a tile on it, or give no input for a random opening"));
    }
    Ok(Board { size: (rows.len(), cols), exponents })
}
