//! Reads mazes drawn with posts (`+` or `o`) and walls (`-` and `|`) between them.
//!
//! The rows and columns that hold posts form a lattice, so cells may have any size, and open rooms need no posts.

use puzzle_search::plugin::{Block, Failure, Line};

use super::labyrinth::Rooms;
use super::markers::{Markers, Spot, is_marker};
use crate::Way;

const EXPECTED: &str = "`+` or `o`, `-`, `|`, a space, `I` or `S` for the start, or `U`, `G` or `E` for a goal";

fn is_post(mark: u8) -> bool {
    matches!(mark, b'+' | b'o')
}

pub(super) fn collapsed(line: &Line<'_>) -> Failure {
    line.error(
        "runs of spaces seem to have been collapsed, as a web page does, which loses where the walls were; copy the maze \
         from its source or from a code block",
    )
}

pub(super) fn read(block: &Block<'_>) -> Result<(Rooms, Markers), Failure> {
    // With every run of spaces collapsed, cells wider than one character cannot be right.
    let is_collapsed =
        || block.text().contains("--") && block.lines().all(|line| !line.text.trim_ascii_start().contains("  "));
    let has_narrow_gap = |line: &Line<'_>| ["| |", "+ +", "o o"].iter().any(|gap| line.text.contains(gap));
    read_lattice(block).map_err(|failure| match is_collapsed().then(|| block.lines().find(has_narrow_gap)) {
        Some(Some(line)) => collapsed(&line),
        _ => failure,
    })
}

fn has_posts(line: &Line<'_>) -> bool {
    memchr::memchr2(b'+', b'o', line.text.as_bytes()).is_some()
}

fn read_lattice(block: &Block<'_>) -> Result<(Rooms, Markers), Failure> {
    let (mut has_post, mut post_rows) = (Vec::<u8>::new(), 0usize);
    for line in block.lines().filter(has_posts) {
        if !line.text.is_ascii() {
            return Err(line.bad_character(line.text.find(|mark: char| !mark.is_ascii()).unwrap_or(0), EXPECTED));
        }
        has_post.resize(has_post.len().max(line.text.len()), 0);
        has_post.iter_mut().zip(line.text.bytes()).for_each(|(has, mark)| *has |= u8::from(is_post(mark)));
        post_rows += 1;
    }
    let post_cols: Vec<_> = (0..has_post.len()).filter(|&col| has_post[col] == 1).collect();
    if post_rows < 2 || post_cols.len() < 2 {
        return Err(block.first_line().error("a maze needs at least two rows and two columns of posts, `+` or `o`"));
    }
    if let Some(&[left, right]) = post_cols.array_windows().find(|[left, right]| left + 1 == *right) {
        return Err(misplaced_post(block, [left, right]));
    }

    let (rows, cols) = (post_rows - 1, post_cols.len() - 1);
    // Rows may lack their trailing spaces, but a sliver of text must not claim a huge rectangle.
    let is_plausible = rows.saturating_mul(cols) <= 64 * block.text().len() + (1 << 20);
    let too_large =
        || block.first_line().error(format!("{rows} rows of {cols} cells are too many; are the rows ragged?"));
    let rooms = is_plausible.then(|| Rooms::new(rows, cols, true)).flatten().ok_or_else(too_large)?;
    let mut reader = Reader { rooms, post_cols, found: Vec::new(), last_cells: None };

    // The rows of posts so far are also the row of cells, with the ring as row 0.
    let (mut row, mut last_posts, mut lines_in_row) = (0, None, 0);
    for line in block.lines() {
        if has_posts(&line) {
            if last_posts.replace(line.number) == Some(line.number - 1) {
                return Err(line.error("two rows of posts touch; a row of cells is missing between them"));
            }
            (row, lines_in_row) = (row + 1, 0);
            reader.read_posts(line, row)?;
        } else {
            reader.read_cells(line, row, lines_in_row == 0)?;
            lines_in_row += 1;
        }
    }
    reader.finish()
}

/// Blames the rarer of two columns of posts that touch.
fn misplaced_post(block: &Block<'_>, cols: [usize; 2]) -> Failure {
    let with_post =
        |col: usize| block.lines().filter(move |line| line.text.as_bytes().get(col).is_some_and(|&mark| is_post(mark)));
    let rarer = cols[usize::from(with_post(cols[1]).count() <= with_post(cols[0]).count())];
    let line = with_post(rarer).next().unwrap_or(block.first_line());
    line.error_at(rarer, "this post is out of line with those of other rows; check the spaces before it")
}

/// While reading, a cell's bits for up and left mean a wall there. `finish` turns them into open sides.
const WALL_ABOVE: u8 = 1 << Way::Up as u8;
const WALL_LEFT: u8 = 1 << Way::Left as u8;

struct Reader<'a> {
    rooms: Rooms,
    post_cols: Vec<usize>,
    /// Each marker's line and offset, and its row of cells.
    found: Vec<(Line<'a>, usize, usize)>,
    last_cells: Option<Line<'a>>,
}

impl<'a> Reader<'a> {
    /// Checks the characters of a line in `row`, notes its markers, and returns how many `wall` marks it has.
    fn scan(&mut self, line: Line<'a>, row: usize, wall: u8) -> Result<usize, Failure> {
        let is_plain = |mark: u8| (mark == b' ') | (mark == wall) | is_post(mark);
        let mut walls = 0;
        for (chunk, marks) in line.text.as_bytes().chunks(128).enumerate() {
            walls += usize::from(marks.iter().map(|&mark| u8::from(mark == wall)).sum::<u8>());
            if marks.iter().fold(true, |all, &mark| all & is_plain(mark)) {
                continue;
            }
            for (offset, &mark) in (chunk * 128..).zip(marks).filter(|&(_, &mark)| !is_plain(mark)) {
                let is_on_lattice = || self.post_cols.binary_search(&offset).is_ok();
                match mark {
                    _ if is_marker(mark) => self.found.push((line, offset, row)),
                    // A straight wall may run through the place of a post.
                    b'|' if is_on_lattice() => {}
                    b'.' => {}
                    b'|' | b'-' => {
                        return Err(
                            line.error_at(offset, "this wall is not between two posts; check the spaces before it")
                        );
                    }
                    _ => return Err(line.bad_character(offset, EXPECTED)),
                }
            }
        }
        Ok(walls)
    }

    /// Reads the walls above `row`.
    fn read_posts(&mut self, line: Line<'a>, row: usize) -> Result<(), Failure> {
        let is_outer = row == 1 || row == self.rooms.rows + 1;
        let known = self.found.len();
        let dashes = self.scan(line, if row == 1 { 0 } else { row }, b'-')?;
        let (marks, stride) = (line.text.as_bytes(), self.rooms.stride());
        if let Some(&(_, offset, _)) = self.found.get(known).filter(|_| !is_outer) {
            return Err(line.error_at(offset, "this start or goal is in an inner wall; put it inside a cell"));
        }
        let (cells, mut expected) = (&mut self.rooms.cells[row * stride + 1..], 0);
        for (cell, &[left, right]) in cells.iter_mut().zip(self.post_cols.array_windows()) {
            let is_wall = marks.get(left + 1) == Some(&b'-');
            *cell = if is_wall { WALL_ABOVE } else { 0 };
            expected += if is_wall { right - left - 1 } else { 0 } + usize::from(marks.get(right) == Some(&b'-'));
        }
        if dashes == expected && self.found.len() == known {
            return Ok(());
        }
        // A marker in a wall is a door through it. Any other wall must be whole.
        for (cell, &[left, right]) in cells.iter_mut().zip(self.post_cols.array_windows()) {
            let span = marks.get(left + 1..right.min(marks.len())).unwrap_or_default();
            let count = span.iter().filter(|&&mark| mark == b'-').count();
            if span.iter().any(|&mark| is_marker(mark)) {
                *cell = 0;
            } else if count != 0 && count != right - left - 1 {
                return Err(line.error_at(left + 1, "this wall is partly drawn; fill it with `-` or clear it"));
            }
        }
        let is_outside = |offset: &usize| *offset < self.post_cols[0] || *offset > self.post_cols[self.rooms.cols];
        let stray = [line.text.find('-'), line.text.rfind('-')].into_iter().flatten().find(is_outside);
        stray.map_or(Ok(()), |offset| Err(line.error_at(offset, "this wall is not between two posts")))
    }

    /// Reads the walls between the cells of `row`, which may be several lines high.
    fn read_cells(&mut self, line: Line<'a>, row: usize, is_first_line: bool) -> Result<(), Failure> {
        let bars = self.scan(line, row, b'|')?;
        let (marks, stride) = (line.text.as_bytes(), self.rooms.stride());
        let mut expected = 0;
        if (1..=self.rooms.rows).contains(&row) {
            for (cell, &col) in self.rooms.cells[row * stride + 1..].iter_mut().zip(&self.post_cols) {
                let is_wall = marks.get(col) == Some(&b'|');
                *cell |= if is_wall { WALL_LEFT } else { 0 };
                expected += usize::from(is_wall);
            }
        }
        if bars != expected {
            let is_stray = |&offset: &usize| {
                marks[offset] == b'|' && (expected == 0 || self.post_cols.binary_search(&offset).is_err())
            };
            let offset = (0..marks.len()).find(is_stray).unwrap_or(0);
            return Err(line.error_at(offset, "this wall is not between two posts; check the spaces before it"));
        }
        // In a tall cell the outer walls may differ, where a marker on one line is the door.
        let inner = self.post_cols.get(1..self.rooms.cols).unwrap_or_default();
        let has_bar = |line: &Line<'_>, col: usize| line.text.as_bytes().get(col) == Some(&b'|');
        if let Some(above) = self.last_cells.replace(line).filter(|_| !is_first_line)
            && let Some(&col) = inner.iter().find(|&&col| has_bar(&above, col) != has_bar(&line, col))
        {
            return Err(
                line.error_at(col, "this wall differs from the line above; is a row of posts missing between them?")
            );
        }
        Ok(())
    }

    fn finish(mut self) -> Result<(Rooms, Markers), Failure> {
        let Rooms { rows, cols, .. } = self.rooms;
        let (stride, mut markers) = (self.rooms.stride(), Markers::default());
        for &(line, offset, row) in &self.found {
            let col =
                if offset <= self.post_cols[0] { 0 } else { self.post_cols.partition_point(|&post| post <= offset) };
            let (cell, is_on_post) = (row * stride + col, self.post_cols.binary_search(&offset).is_ok());
            let walls = &self.rooms.cells;
            let (way_in, is_walled) = match (row == 0 || row > rows, col == 0 || col > cols) {
                (false, false) if !is_on_post => (None, false),
                (false, false) => {
                    return Err(line.error_at(offset, "this start or goal is in an inner wall; put it inside a cell"));
                }
                (false, true) if col == 0 => (Some(Way::Right), walls[cell + 1] & WALL_LEFT != 0 && !is_on_post),
                (false, true) => (Some(Way::Left), walls[cell] & WALL_LEFT != 0 && !is_on_post),
                (true, false) if !is_on_post && row == 0 => (Some(Way::Down), walls[cell + stride] & WALL_ABOVE != 0),
                (true, false) if !is_on_post => (Some(Way::Up), walls[cell] & WALL_ABOVE != 0),
                _ => {
                    return Err(line.error_at(
                        offset,
                        "this start or goal is beside a post; put it beside a gap in the outer wall",
                    ));
                }
            };
            if is_walled {
                return Err(
                    line.error_at(offset, "this start or goal is outside a wall with no gap; open the wall beside it")
                );
            }
            markers.add(&line, offset, Spot { cell: cell as u32, way_in })?;
        }

        let cells = &mut self.rooms.cells;
        for row in 1..=rows {
            let (here, below) = cells[row * stride..].split_at_mut(stride);
            let vertical =
                if row == 1 { 0 } else { 1 << Way::Up as u8 } | if row == rows { 0 } else { 1 << Way::Down as u8 };
            for col in 1..=cols {
                let walls = here[col] | (here[col + 1] & WALL_LEFT) << 1 | (below[col] & WALL_ABOVE) << 3;
                here[col] = !walls & (vertical | 1 << Way::Left as u8 | 1 << Way::Right as u8);
            }
            here[1] &= !(1 << Way::Left as u8);
            here[cols] &= !(1 << Way::Right as u8);
            here[cols + 1] = 0;
        }
        cells[(rows + 1) * stride..].fill(0);
        Ok((self.rooms, markers))
    }
}
