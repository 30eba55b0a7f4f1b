//! Reads mazes drawn with posts (`+` or `o`) and walls (`-` and `|`) between them.
//!
//! The rows and columns that hold posts form a lattice, so cells may have any size, and open rooms need no posts.

use num_integer::gcd;
use puzzle_search::plugin::{Block, Failure, Line};

use super::labyrinth::Rooms;
use super::legend::{is_marker, is_route};
use super::markers::{Markers, Spot};
use super::refusals::{collapsed, rooms_for};
use super::stripes::{self, Stripe};
use super::{Labyrinth, Maze};
use crate::Way;

const EXPECTED: &str = "`+` or `o`, `-`, `|`, a space, `I` or `S` for the start, or `U`, `G` or `E` for a goal";

fn is_post(mark: u8) -> bool {
    matches!(mark, b'+' | b'o')
}

pub(super) fn read(options: &Maze, block: &Block<'_>) -> Result<Labyrinth, Failure> {
    // With every run of spaces collapsed, cells wider than one character cannot be right.
    let is_collapsed = || {
        ["--", "──", "__"].iter().any(|wall| block.text().contains(wall))
            && block.lines().all(|line| !line.text.trim_ascii_start().contains("  "))
    };
    let has_narrow_gap = |line: &Line<'_>| ["| |", "│ │", "+ +", "o o"].iter().any(|gap| line.text.contains(gap));
    let stripes = stripes::of(block)?;
    let reader = read_lattice(block, &stripes).map_err(|failure| {
        match is_collapsed().then(|| block.lines().find(has_narrow_gap)) {
            Some(Some(line)) => collapsed(&line),
            _ => failure,
        }
    })?;
    reader.finish(options, block)
}

/// Adds the places that even spacing implies. A straight wall needs no posts, so a whole row or column may have none.
fn evenly_spaced(places: Vec<usize>) -> Vec<usize> {
    match places.array_windows().fold(0, |common, [first, next]| gcd(common, next - first)) {
        0 | 1 => places,
        step => (places[0]..=places[places.len() - 1]).step_by(step).collect(),
    }
}

/// The stripes and the columns that hold posts.
fn lattice(block: &Block<'_>, stripes: &[Stripe<'_>]) -> Result<(Vec<usize>, Vec<usize>), Failure> {
    let (mut has_post, mut post_rows) = (Vec::<u8>::new(), Vec::new());
    for (place, Stripe { marks, .. }) in stripes.iter().enumerate() {
        if memchr::memchr2(b'+', b'o', marks).is_some() {
            has_post.resize(has_post.len().max(marks.len()), 0);
            has_post.iter_mut().zip(marks.iter()).for_each(|(has, &mark)| *has |= u8::from(is_post(mark)));
            post_rows.push(place);
        }
    }
    let post_cols: Vec<_> = (0..has_post.len()).filter(|&col| has_post[col] == 1).collect();
    if post_rows.len() < 2 || post_cols.len() < 2 {
        return Err(block.first_line().error("a maze needs at least two rows and two columns of posts, `+` or `o`"));
    }
    if let Some(&[left, right]) = post_cols.array_windows().find(|[left, right]| left + 1 == *right) {
        return Err(misplaced_post(stripes, [left, right]));
    }
    if let ([top, bottom], [_, _]) = (&post_rows[..], &post_cols[..])
        && bottom - top > 4
    {
        return Err(block.first_line().error("nothing shows the size of a cell; draw more posts, or close the frame"));
    }
    // A blank line may have been a row of cells, and then counting tells nothing.
    let has_blank_lines = stripes.array_windows().any(|[above, below]| below.line.number > above.line.number + 1);
    Ok((if has_blank_lines { post_rows } else { evenly_spaced(post_rows) }, evenly_spaced(post_cols)))
}

fn read_lattice<'a>(block: &Block<'_>, stripes: &'a [Stripe<'a>]) -> Result<Reader<'a>, Failure> {
    let (post_rows, post_cols) = lattice(block, stripes)?;
    let rooms = rooms_for(block, (post_rows.len() - 1, post_cols.len() - 1), true)?;
    let mut reader = Reader { rooms, post_cols, found: Vec::new() };

    // The rows of posts so far are also the row of cells, with the ring as row 0.
    let mut row = 0;
    for (place, stripe) in stripes.iter().enumerate() {
        let above = place.checked_sub(1).map(|above| &stripes[above]);
        let follows_posts = row > 0 && post_rows[row - 1] + 1 == place;
        if post_rows.get(row) != Some(&place) {
            reader.read_cells(stripe, row, above.filter(|_| !follows_posts))?;
        } else if follows_posts && above.is_some_and(|above| above.line.number + 1 == stripe.line.number) {
            return Err(stripe.line.error("two rows of posts touch; a row of cells is missing between them"));
        } else if follows_posts && above.is_some_and(|above| may_part_mazes(block, [above, stripe])) {
            let message =
                "this may begin another maze, or follow a row with no walls; give each maze a title or a start";
            return Err(stripe.line.error(message));
        } else {
            row += 1;
            reader.read_posts(stripe, row)?;
        }
    }
    Ok(reader)
}

/// Whether two rows of posts with nothing between them look like the outer walls of two mazes.
fn may_part_mazes(block: &Block<'_>, rows: [&Stripe<'_>; 2]) -> bool {
    let is_outer = |row: &&Stripe<'_>| row.marks.len() > 6 && row.line.text.split_whitespace().count() < 3;
    rows.iter().all(is_outer) && block.text().contains("\n\n")
}

/// Blames the rarer of two columns of posts that touch.
fn misplaced_post(stripes: &[Stripe<'_>], cols: [usize; 2]) -> Failure {
    let with_post =
        |col: usize| stripes.iter().filter(move |stripe| stripe.marks.get(col).is_some_and(|&mark| is_post(mark)));
    let rarer = cols[usize::from(with_post(cols[1]).count() <= with_post(cols[0]).count())];
    let stripe = with_post(rarer).next().unwrap_or(&stripes[0]);
    stripe.at(rarer).error_at(0, "this post is out of line with those of other rows; check the spaces before it")
}

/// While reading, a cell's bits for up and left mean a wall there. `finish` turns them into open sides.
const WALL_ABOVE: u8 = 1 << Way::Up as u8;
const WALL_LEFT: u8 = 1 << Way::Left as u8;

const STRAY_WALL: &str = "this wall is not between two posts; check the spaces before it";
const IN_INNER_WALL: &str = "this start or goal is in an inner wall; put it inside a cell";

struct Reader<'a> {
    rooms: Rooms,
    post_cols: Vec<usize>,
    /// Each marker, and each other character in a cell: its stripe and column, and its row of cells.
    found: Vec<(&'a Stripe<'a>, usize, usize)>,
}

impl<'a> Reader<'a> {
    /// Checks the characters of a stripe in `row`, notes what stands there, and returns how many `wall` marks it has.
    fn scan(&mut self, stripe: &'a Stripe<'a>, row: usize, wall: u8) -> Result<usize, Failure> {
        let is_plain = |mark: u8| (mark == b' ') | (mark == wall) | is_post(mark);
        let has_cells = wall == b'|' && (1..=self.rooms.rows).contains(&row);
        let mut walls = 0;
        for (chunk, marks) in stripe.marks.chunks(128).enumerate() {
            walls += usize::from(marks.iter().map(|&mark| u8::from(mark == wall)).sum::<u8>());
            if marks.iter().fold(true, |all, &mark| all & is_plain(mark)) {
                continue;
            }
            for (col, &mark) in (chunk * 128..).zip(marks).filter(|&(_, &mark)| !is_plain(mark)) {
                let place = self.post_cols.binary_search(&col);
                match mark {
                    b'.' => {}
                    // A straight wall may run through the place of a post.
                    b'|' if place.is_ok() => {}
                    b'|' | b'-' => return Err(stripe.at(col).error_at(0, STRAY_WALL)),
                    _ if is_marker(mark.into()) => self.found.push((stripe, col, row)),
                    _ if has_cells && place.is_err_and(|cell| (1..=self.rooms.cols).contains(&cell)) => {
                        self.found.push((stripe, col, row));
                    }
                    _ if is_route(mark.into()) => {}
                    _ => return Err(stripe.at(col).bad_character(0, EXPECTED)),
                }
            }
        }
        Ok(walls)
    }

    /// Reads the walls above `row`.
    fn read_posts(&mut self, stripe: &'a Stripe<'a>, row: usize) -> Result<(), Failure> {
        let is_outer = row == 1 || row == self.rooms.rows + 1;
        let known = self.found.len();
        let dashes = self.scan(stripe, if row == 1 { 0 } else { row }, b'-')?;
        let (marks, stride) = (&stripe.marks[..], self.rooms.stride());
        if let Some(&(_, col, _)) = self.found.get(known).filter(|_| !is_outer) {
            return Err(stripe.at(col).error_at(0, IN_INNER_WALL));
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
            if span.iter().any(|&mark| is_marker(mark.into())) {
                *cell = 0;
            } else if count != 0 && count != right - left - 1 {
                return Err(stripe.at(left + 1).error_at(0, "this wall is partly drawn; fill it with `-` or clear it"));
            }
        }
        let is_outside = |col: &usize| *col < self.post_cols[0] || *col > self.post_cols[self.rooms.cols];
        let stray = [memchr::memchr(b'-', marks), memchr::memrchr(b'-', marks)].into_iter().flatten().find(is_outside);
        stray.map_or(Ok(()), |col| Err(stripe.at(col).error_at(0, STRAY_WALL)))
    }

    /// Reads the walls between the cells of `row`. If that is several lines high, `above` is the one before.
    fn read_cells(&mut self, stripe: &'a Stripe<'a>, row: usize, above: Option<&Stripe<'_>>) -> Result<(), Failure> {
        let bars = self.scan(stripe, row, b'|')?;
        let (marks, stride) = (&stripe.marks[..], self.rooms.stride());
        let mut expected = 0;
        if (1..=self.rooms.rows).contains(&row) {
            for (cell, &col) in self.rooms.cells[row * stride + 1..].iter_mut().zip(&self.post_cols) {
                let is_wall = marks.get(col) == Some(&b'|');
                *cell |= if is_wall { WALL_LEFT } else { 0 };
                expected += usize::from(is_wall);
            }
        }
        if bars != expected {
            let is_stray =
                |&col: &usize| marks[col] == b'|' && (expected == 0 || self.post_cols.binary_search(&col).is_err());
            return Err(stripe.at((0..marks.len()).find(is_stray).unwrap_or(0)).error_at(0, STRAY_WALL));
        }
        // In a tall cell the outer walls may differ, where a marker on one line is the door.
        let inner = self.post_cols.get(1..self.rooms.cols).unwrap_or_default();
        let has_bar = |stripe: &Stripe<'_>, col: usize| stripe.marks.get(col) == Some(&b'|');
        if let Some(above) = above
            && let Some(&col) = inner.iter().find(|&&col| has_bar(above, col) != has_bar(stripe, col))
        {
            let message = "this wall differs from the line above; is a row of posts missing between them?";
            return Err(stripe.at(col).error_at(0, message));
        }
        Ok(())
    }

    /// For a cell of the ring, the way in and whether a wall bars it. `None` at a corner.
    fn door(&self, row: usize, col: usize) -> Option<(Way, bool)> {
        let (Rooms { rows, cols, cells: walls, .. }, stride) = (&self.rooms, self.rooms.stride());
        let cell = row * stride + col;
        match (row == 0 || row > *rows, col == 0 || col > *cols) {
            (false, true) if col == 0 => Some((Way::Right, walls[cell + 1] & WALL_LEFT != 0)),
            (false, true) => Some((Way::Left, walls[cell] & WALL_LEFT != 0)),
            (true, false) if row == 0 => Some((Way::Down, walls[cell + stride] & WALL_ABOVE != 0)),
            (true, false) => Some((Way::Up, walls[cell] & WALL_ABOVE != 0)),
            _ => None,
        }
    }

    /// The cells outside the gaps of the outer wall, in reading order.
    fn gaps(&self) -> impl Iterator<Item = Spot> {
        let Rooms { rows, cols, .. } = self.rooms;
        let of_row = move |row| {
            (0..=cols + 1).step_by(if row == 0 || row > rows { 1 } else { cols + 1 }).map(move |col| (row, col))
        };
        (0..=rows + 1).flat_map(of_row).filter_map(|(row, col)| {
            let (way, is_walled) = self.door(row, col)?;
            (!is_walled).then_some(Spot { cell: (row * self.rooms.stride() + col) as u32, way_in: Some(way) })
        })
    }

    /// The spot of what stands at this column of a stripe in `row`.
    fn spot(&self, at: usize, row: usize) -> Result<Spot, &'static str> {
        let col = if at <= self.post_cols[0] { 0 } else { self.post_cols.partition_point(|&post| post <= at) };
        let is_on_post = self.post_cols.binary_search(&at).is_ok();
        let is_inside = (1..=self.rooms.rows).contains(&row) && (1..=self.rooms.cols).contains(&col);
        let way_in = match self.door(row, col) {
            None if is_inside && is_on_post => return Err(IN_INNER_WALL),
            None if is_inside => None,
            Some((way @ (Way::Left | Way::Right), _)) if is_on_post => Some(way),
            Some((way, false)) if !is_on_post => Some(way),
            Some((_, true)) if !is_on_post => {
                return Err("this start or goal is outside a wall with no gap; open the wall beside it");
            }
            _ => return Err("this start or goal is beside a post; put it beside a gap in the outer wall"),
        };
        Ok(Spot { cell: (row * self.rooms.stride() + col) as u32, way_in })
    }

    fn finish(mut self, options: &Maze, block: &Block<'a>) -> Result<Labyrinth, Failure> {
        let (rows, cols, stride) = (self.rooms.rows, self.rooms.cols, self.rooms.stride());
        let mut markers = Markers::new(options, &self.rooms, block.first_line(), EXPECTED)?;
        for &(stripe, col, row) in &self.found {
            markers.add(stripe.at(col), self.spot(col, row).map_err(|why| stripe.at(col).error_at(0, why))?)?;
        }
        let gaps: Vec<_> = self.gaps().take(3).collect();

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
        markers.place(self.rooms, &gaps)
    }
}
