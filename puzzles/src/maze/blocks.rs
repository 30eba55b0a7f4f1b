//! Reads mazes in which each cell of a table is a square, and some are walls.

use std::ops::Range;

use puzzle_search::plugin::{Block, Failure, Line, Row, Table};

use super::labyrinth::{Rooms, SOLID};
use super::legend::{Legend, is_arrow, is_dot, is_route};
use super::markers::{Markers, Spot};
use super::refusals::rooms_for;
use super::widths::{End, check_drawn_widths, check_trimmed_widths};
use super::yard::Yard;
use super::{Labyrinth, Maze};
use crate::Way;

const EXPECTED: &str = "a wall (`#`, unless `Maze(wall: ..)` names another), a space or `.`, `S` for the start, or `E` or \
    `G` for a goal; `//` begins a comment";

/// What a first look at the table shows.
#[derive(Default)]
struct Survey {
    /// The rows and the columns that have anything in them.
    rows: Range<usize>,
    cols: Range<usize>,
    widest: usize,
    has_walls: bool,
    /// How many free squares are drawn, as dots are, and how many within a row are left blank.
    floors: usize,
    blanks: usize,
    /// The first and the last row and column with one that is drawn.
    floor_corners: [(usize, usize); 2],
}

impl Survey {
    fn of(table: &Table<'_>, legend: &Legend) -> Self {
        let mut survey = Self {
            rows: Range { start: usize::MAX, end: 0 },
            cols: Range { start: usize::MAX, end: 0 },
            floor_corners: [(usize::MAX, usize::MAX), (0, 0)],
            ..Self::default()
        };
        for (y, row) in table.rows.iter().enumerate() {
            let mut last = None;
            for (x, cell) in row.cells().enumerate() {
                survey.widest = survey.widest.max(x + 1);
                let Some(mark) = cell.text.chars().next() else { continue };
                survey.blanks += last.replace(x).map_or(0, |last| x - last - 1);
                survey.cols = survey.cols.start.min(x)..survey.cols.end.max(x + 1);
                if legend.is_wall(mark) {
                    survey.has_walls = true;
                } else if is_dot(mark) || Some(mark) == legend.floor {
                    let [first, last] = survey.floor_corners;
                    survey.floor_corners = [(first.0.min(y), first.1.min(x)), (y, last.1.max(x))];
                    survey.floors += 1;
                }
            }
            if last.is_some() {
                survey.rows = survey.rows.start.min(y)..y + 1;
            }
        }
        survey
    }

    /// Whether free squares are drawn but for a slip, so that a row does not end in empty ones.
    fn is_explicit(&self) -> bool {
        self.floors > 4 * self.blanks
    }
}

pub(super) fn read(options: &Maze, legend: &Legend, block: &Block<'_>, is_framed: bool) -> Result<Labyrinth, Failure> {
    let table = block.table()?;
    let survey = Survey::of(&table, legend);
    let (rows, cols) = extent(&table, legend, &survey, is_framed);
    let lines = &table.rows[rows.clone()];
    let mut rooms = rooms_for(block, (lines.len(), cols.len()), false)?;
    let (mut markers, stride) = (Markers::new(options, &rooms, block.first_line(), EXPECTED)?, rooms.stride());
    // A guessed floor may be an obstacle, if free squares are left blank.
    let floor = legend.floor.filter(|floor| floor.is_ascii_digit() || survey.blanks == 0);

    let mut ends = Vec::with_capacity(lines.len());
    for (y, row) in lines.iter().enumerate() {
        let mut end = End::default();
        for (square, cell) in row.cells().take(cols.end).skip(cols.start).zip((y + 1) * stride + 1..) {
            end.width += 1;
            let mut marks = square.text.chars();
            let Some(mark) = marks.next() else { continue };
            (end.marks, end.last_mark) = (end.marks + 1, end.width);
            end.last_wall = legend.is_wall(mark).then_some(end.width);
            match mark {
                _ if marks.next().is_some() && !markers.is_named(cell as u32) => {
                    return Err(
                        square.error_at(0, format!("`{}` is not one square; check what separates them", square.text))
                    );
                }
                _ if legend.is_wall(mark) => (rooms.cells[cell], end.walls) = (SOLID, end.walls + 1),
                _ if is_dot(mark) || Some(mark) == floor => {}
                // With nothing else for walls, these are more likely walls than a route.
                _ if !survey.has_walls
                    && !is_framed
                    && is_route(mark)
                    && !is_arrow(mark)
                    && !markers.is_named(cell as u32) =>
                {
                    return Err(square.error_at(0, format!("if `{mark}` is a wall, set `Maze(wall: '{mark}')`")));
                }
                _ => markers.add(square, Spot::inside(cell as u32))?,
            }
        }
        ends.push(end);
    }
    check_size(&table, block, &rooms)?;

    let walls = Yard::around_walls(&rooms);
    let is_all_wall = ends.iter().all(|end| end.walls == end.width);
    if is_all_wall || (walls.is_none() && !survey.is_explicit() && !is_framed && !block.text().contains([',', ';'])) {
        refuse_blank_lines(lines)?;
    }
    // Free squares that are drawn outside the wall are part of the maze.
    let holds =
        |yard: &Yard, (y, x): (usize, usize)| yard.holds(((y + 1 - rows.start) as u32, (x + 1 - cols.start) as u32));
    let holds_floors =
        |yard: &Yard| survey.floors == 0 || survey.floor_corners.iter().all(|&corner| holds(yard, corner));
    let yard = walls.filter(|yard| holds_floors(yard) && yard.is_entered_from_outside(&rooms, &mut markers));
    if survey.is_explicit() && yard.is_none() {
        check_drawn_widths(lines, &ends)?;
    } else {
        check_trimmed_widths(block, lines, &ends, rooms.cols)?;
    }
    open_sides(&mut rooms, yard.as_ref());
    if let Some(yard) = &yard {
        markers.spots_mut().for_each(|spot| spot.way_in = yard.way_in(&rooms, spot.cell));
    }
    let gaps: Vec<_> = free_edge(&rooms).take(3).collect();
    markers.place(rooms, &gaps)
}

/// The rows and columns that are the maze. Empty ones around it are a spreadsheet's margin, unless they may be squares.
fn extent(table: &Table<'_>, legend: &Legend, survey: &Survey, is_framed: bool) -> (Range<usize>, Range<usize>) {
    let Survey { rows, cols, .. } = survey;
    let is_wall = |y: usize, x: usize| {
        table.rows[y].cells().nth(x).is_some_and(|cell| cell.text.starts_with(|mark| legend.is_wall(mark)))
    };
    let has_corners = || [rows.start, rows.end - 1].iter().all(|&y| is_wall(y, cols.start) && is_wall(y, cols.end - 1));
    if !rows.is_empty() && (survey.is_explicit() || (!is_framed && has_corners())) {
        (rows.clone(), cols.clone())
    } else {
        (0..table.rows.len(), 0..survey.widest)
    }
}

/// For a first line that might have been a row.
fn check_size(table: &Table<'_>, block: &Block<'_>, rooms: &Rooms) -> Result<(), Failure> {
    let size = table.size.filter(|size| size.line.number == block.first_line().number);
    let (Some(size), Rooms { rows, cols, .. }) = (size, rooms) else { return Ok(()) };
    let fits = |a: &usize, b: &usize| size.first == *a && size.second.is_none_or(|second| second == *b);
    if fits(rows, cols) || fits(cols, rows) {
        return Ok(());
    }
    Err(size.line.error(format!("this line is neither a row of the maze nor its size, which is {rows} rows of {cols}")))
}

/// In a maze with no outer wall, a blank line may be stray or a row.
fn refuse_blank_lines(rows: &[Row<'_>]) -> Result<(), Failure> {
    let lines: Vec<Line<'_>> = rows.iter().map(Row::line).collect();
    lines.array_windows().find(|[above, below]| below.number > above.number + 1).map_or(Ok(()), |[_, below]| {
        Err(below.error("the blank line above this may be a row of free squares; draw it with `.`, or remove it"))
    })
}

/// Joins each free square to those beside it, but none outside the yard.
fn open_sides(rooms: &mut Rooms, yard: Option<&Yard>) {
    let (stride, cols) = (rooms.stride(), rooms.cols);
    let is_out = |cell: u32, rooms: &Rooms| yard.is_some_and(|yard| !yard.holds(rooms.place(cell)));
    for row in 1..=rooms.rows {
        for cell in (row * stride + 1..=row * stride + cols).map(|cell| cell as u32) {
            for (way, is_on_grid) in [(Way::Left, cell as usize > row * stride + 1), (Way::Up, row > 1)] {
                let other = rooms.beside(cell, way);
                let is_free = (rooms.cells[cell as usize] | rooms.cells[other as usize]) & SOLID == 0;
                if is_on_grid && is_free && !is_out(cell, rooms) && !is_out(other, rooms) {
                    rooms.open(cell, way);
                }
            }
        }
    }
}

/// The free squares around the edge, in reading order.
fn free_edge(rooms: &Rooms) -> impl Iterator<Item = Spot> {
    let of_row = move |row: usize| {
        let step = if row == 1 || row == rooms.rows { 1 } else { rooms.cols.max(2) - 1 };
        (1..=rooms.cols).step_by(step).map(move |col| row * rooms.stride() + col)
    };
    (1..=rooms.rows)
        .flat_map(of_row)
        .filter(|&cell| rooms.cells[cell] & SOLID == 0)
        .map(|cell| Spot::inside(cell as u32))
}
