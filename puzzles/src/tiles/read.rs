//! Reads boards.

use puzzle_search::plugin::{Failure, Input, Line, Size, Table};

use super::arrangement::{MOST_SQUARES, SIDES};
use super::goal::Target;
use super::{Arrangement, labels};
use crate::notes::skip_notes;
use crate::numbers::{COMMENT_MARKS, Columns, check_size, is_blank, is_empty_mark, whole_number};

/// A board as it was read.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Board {
    pub(super) start: Arrangement,
    goal: Option<Arrangement>,
}

impl Board {
    /// Reads every board in the input: each a table of numbers, or a square board on one line. One that is labelled `Goal`
    /// is not returned, but becomes the [`goal`](Board::goal) of the others.
    pub fn read(input: &Input) -> Result<Vec<Self>, Failure> {
        Self::read_for(input, None)
    }

    /// Also fails if a board cannot take the goal that the options name.
    pub(super) fn read_for(input: &Input, option: Option<Target>) -> Result<Vec<Self>, Failure> {
        let input = input.without_comments(&COMMENT_MARKS);
        let (mut tables, mut found) = (input.tables(is_cell), Vec::new());
        let notes = input.notes_among(&tables).collect();
        let notes = labels::settle(&mut tables, notes)?;
        // A board shows where it ends, so blank lines need not.
        let is_same = |_: &Table<'_>, next: &Table<'_>| next.follows_gap && next.label.is_none();
        for tables in tables.chunk_by(is_same) {
            read_tables(tables, &mut found)?;
        }
        if found.is_empty() {
            return Err(input.nothing_found("rows of numbers, with 0 for the blank"));
        }
        let count = found.iter().filter(|board| !board.is_goal).count();
        for (board, number) in found.iter().zip(1..) {
            let mut size = board.size.into_iter().filter(|size| size.second.is_some() || size.first <= MOST_SQUARES);
            size.try_for_each(|size| check_size(size, board.tiles.size(), number, count))?;
        }
        let sides = found
            .iter()
            .map(|board| board.tiles.size())
            .flat_map(|(rows, cols)| [rows, cols, rows * cols, rows * cols - 1]);
        let fix = "put a goal under `Goal:` as a board, or begin the line with `#` if it is a note";
        skip_notes(&input, notes.into_iter(), sides, fix)?;
        with_goals(&found, option)
    }

    /// The rows and the columns.
    pub fn size(&self) -> (usize, usize) {
        self.start.size()
    }

    /// The goal that its input gave it, if any, for [`Rules::for_goal`](super::Rules::for_goal).
    pub fn goal(&self) -> Option<Arrangement> {
        self.goal
    }
}

fn is_cell(word: &str) -> bool {
    tile(word).is_some_and(|tile| tile < 100)
}

fn tile(word: &str) -> Option<usize> {
    if word.is_empty() || word == "-1" || is_empty_mark(word) { Some(0) } else { whole_number(word)?.try_into().ok() }
}

/// A start or a goal.
struct Found<'a> {
    tiles: Arrangement,
    line: Line<'a>,
    size: Option<Size<'a>>,
    is_goal: bool,
}

/// The cells of a row, of which there is at least one.
type Cells<'a> = Vec<Line<'a>>;

/// Reads tables that only blank lines part.
fn read_tables<'a>(tables: &[Table<'a>], found: &mut Vec<Found<'a>>) -> Result<(), Failure> {
    let columns = tables.iter().map(Columns::of).collect::<Result<Vec<_>, _>>()?;
    tables.iter().zip(&columns).try_for_each(|(table, columns)| refuse_large_board(table, columns))?;
    let mut rows = tables.iter().zip(&columns).flat_map(|(table, columns)| {
        table.rows.iter().filter(|row| !is_blank(row)).map(|row| {
            // A whole board on a line may end with its blank.
            let all: Cells<'a> = row.cells().collect();
            if table.rows.len() == 1 && on_one_line(&all, None).is_some_and(|board| board.is_ok()) {
                all
            } else {
                columns.used_cells(row)
            }
        })
    });
    let (mut size, mut label) = (tables[0].size, tables[0].label);
    // Enough to see a size line, the tallest board and the row after it.
    let mut ahead: Vec<Cells<'a>> = Vec::new();
    loop {
        ahead.extend(rows.by_ref().take(SIDES.end() + 2 - ahead.len()));
        let Some(first) = ahead.first().map(|cells| cells[0]) else { return Ok(()) };
        let (tiles, used) = next_board(&ahead, size)?;
        let is_goal = label.is_some() || first.comment().is_some_and(labels::is_only_goal);
        found.push(Found { tiles, line: first, size: size.take(), is_goal });
        label = label.filter(|label| labels::is_plural(label));
        ahead.drain(..used);
    }
}

/// Wide rows that share no number are one board, and not a board each.
fn refuse_large_board(table: &Table<'_>, columns: &Columns) -> Result<(), Failure> {
    let [first, second, ..] = &table.rows[..] else { return Ok(()) };
    let (first, second) = (columns.used_cells(first), columns.used_cells(second));
    let is_new = |cell: &Line<'_>| tile(cell.text).is_some() && first.iter().all(|old| old.text != cell.text);
    if first.len() > *SIDES.end() && first.len() == second.len() && second.iter().all(is_new) {
        let size = format!("{}x{}", table.rows.len(), first.len());
        return Err(first[0].error(format!("this board is {size}, but a board has 2 to 5 rows of 2 to 5 numbers")));
    }
    Ok(())
}

/// The board that `rows` begin with, and how many of them it takes.
fn next_board(rows: &[Cells<'_>], size: Option<Size<'_>>) -> Result<(Arrangement, usize), Failure> {
    let (first, width) = (&rows[0], rows[0].len());
    // A grid's first row may hold 0 to 3 too, but then its second does not.
    let is_two_by_two = |cells: &Cells<'_>| arrange(cells, (2, 2)).is_ok();
    if width == 4 && is_two_by_two(first) && rows.get(1).is_none_or(|next| next.len() != 4 || is_two_by_two(next)) {
        return Ok((arrange(first, (2, 2))?, 1));
    }
    if width > *SIDES.end() {
        first.iter().try_for_each(|cell| number(cell).map(drop))?;
        let board = on_one_line(first, size).ok_or_else(|| {
            first[0].error(format!(
                "this line has {width} numbers; a row has 2 to 5, and a square board on one line has 4, 9, 16 or 25"
            ))
        });
        return Ok((board??, 1));
    }
    // Above rows of two, a size line looks like one of them.
    if let [Some(a), Some(b)] = first.iter().map(|cell| cell.text.parse::<usize>().ok()).collect::<Vec<_>>()[..]
        && a.min(b) == 2
        && let Some(Ok(board)) = rows.get(1..=a.max(b)).map(grid)
    {
        return Ok((board, 1 + a.max(b)));
    }
    // Grids may touch. The top rows of one can look whole, but only a new grid repeats their numbers.
    let ends_at = |height: usize| {
        let is_repeat = |cell: &Line<'_>| rows[..height].iter().flatten().any(|old| old.text == cell.text);
        rows.get(height).is_none_or(|next| next.len() != width || next.iter().any(is_repeat))
    };
    let heights = SIDES.filter(|&height| height <= rows.len() && ends_at(height));
    if let Some(found) = heights.clone().find_map(|height| Some((grid(&rows[..height]).ok()?, height))) {
        return Ok(found);
    }
    // The likeliest extent gives the clearest error.
    let is_near = |[above, below]: &[Cells<'_>; 2]| below[0].number <= above[0].number + 1;
    let touching = 1 + rows.array_windows().take_while(|pair| is_near(pair)).count();
    let height = if touching == 1 { width.min(rows.len()) } else { touching };
    grid(&rows[..if height > *SIDES.end() { width } else { height }]).map(|board| (board, height))
}

/// A board on one line: square or of the given size, perhaps after its number in a list. `None` if the count fits none.
fn on_one_line(cells: &[Line<'_>], size: Option<Size<'_>>) -> Option<Result<Arrangement, Failure>> {
    let said = size
        .and_then(|size| Some((size.first, size.second?)))
        .filter(|(rows, cols)| SIDES.contains(rows) && SIDES.contains(cols));
    let shapes = || said.into_iter().chain([(3, 3), (4, 4), (5, 5)]);
    if let Some(shape) = shapes().find(|(rows, cols)| rows * cols == cells.len()) {
        return Some(arrange(cells, shape));
    }
    // Ten numbers from 0 to 9 are more likely a board of 2x5, or of 5x2, than the ninth of 3x3.
    let is_numbered =
        cells.first()?.text.parse::<u32>().is_ok() && (cells[0].number >= 9 || arrange(cells, (2, 5)).is_err());
    shapes().find(|(rows, cols)| is_numbered && rows * cols + 1 == cells.len()).map(|shape| arrange(&cells[1..], shape))
}

fn grid(rows: &[Cells<'_>]) -> Result<Arrangement, Failure> {
    let cols = rows[0].len();
    if let Some(odd) = rows.iter().find(|row| row.len() != cols) {
        rows.iter().flatten().try_for_each(|cell| number(cell).map(drop))?;
        let count = odd.len();
        return Err(
            odd[0].error(format!("this row has {count} numbers, but the first has {cols}; write 0 for the blank"))
        );
    }
    arrange(&rows.concat(), (rows.len(), cols))
}

fn number(cell: &Line<'_>) -> Result<usize, Failure> {
    tile(cell.text).ok_or_else(|| cell.error_at(0, format!("`{}` is not a number; begin a note with `#`", cell.text)))
}

fn arrange(cells: &[Line<'_>], (rows, cols): (usize, usize)) -> Result<Arrangement, Failure> {
    let numbers = cells.iter().map(number).collect::<Result<Vec<_>, _>>()?;
    let bad_size = || cells[0].error("a board has 2 to 5 rows of 2 to 5 numbers, or is square and on one line");
    if !SIDES.contains(&rows) || !SIDES.contains(&cols) {
        return Err(bad_size());
    }
    // Some number the blank as the last tile.
    let (squares, has_blank, mut tiles) = (rows * cols, numbers.contains(&0), Vec::new());
    let rule = || format!("a {rows}x{cols} board has each of 0 to {} once, with 0 for the blank", squares - 1);
    for (cell, number) in cells.iter().zip(numbers) {
        let tile = if number == squares && !has_blank { 0 } else { number };
        if tile >= squares {
            return Err(cell.error_at(0, format!("{tile} is out of range; {}", rule())));
        }
        if tiles.contains(&(tile as u8)) {
            return Err(cell.error_at(0, format!("{number} appears twice; {}", rule())));
        }
        tiles.push(tile as u8);
    }
    Arrangement::new((rows, cols), &tiles).ok_or_else(bad_size)
}

/// Gives each start its goal. One goal serves all. Of several, each serves the starts after it if the file begins with one,
/// and otherwise those before it.
fn with_goals(found: &[Found<'_>], option: Option<Target>) -> Result<Vec<Board>, Failure> {
    let goals: Vec<_> = found.iter().filter(|board| board.is_goal).collect();
    let is_paired = |one: &Found<'_>, next: &Found<'_>| !(if found[0].is_goal { next } else { one }).is_goal;
    let mut boards = Vec::new();
    for group in found.chunk_by(|one, next| goals.len() < 2 || is_paired(one, next)) {
        let goal = group.iter().find(|board| board.is_goal);
        match goal {
            Some(goal) if group.len() == 1 => {
                return Err(goal.line.error("this board is labelled as a goal, but has no start to go with it"));
            }
            Some(goal)
                if let Some(option) = option.filter(|option| option.board(goal.tiles.size()) != Ok(goal.tiles)) =>
            {
                return Err(goal.line.error(format!("this goal is not the option's, {option}; leave one of them out")));
            }
            None if !goals.is_empty() => {
                return Err(group[0].line.error("this board has no goal, unlike those before it"));
            }
            _ => {}
        }
        for start in group.iter().filter(|board| !board.is_goal) {
            let goal = goal.map(|goal| goal.tiles);
            goal.map(Target::Board)
                .or(option)
                .unwrap_or_default()
                .board(start.tiles.size())
                .map_err(|why| start.line.error(why))?;
            boards.push(Board { start: start.tiles, goal });
        }
    }
    Ok(boards)
}
