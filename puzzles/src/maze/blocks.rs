//! Reads mazes in which each character is a square, and `#` is a wall.

use std::ops::RangeInclusive;

use puzzle_search::plugin::{Block, Failure};

use super::labyrinth::{Rooms, SOLID};
use super::markers::{Markers, Spot, is_marker};
use crate::Way;

pub(super) const WALLS: [char; 2] = ['#', '█'];

pub(super) fn has_walls(text: &str) -> bool {
    WALLS.iter().any(|wall| memchr::memmem::find(text.as_bytes(), wall.to_string().as_bytes()).is_some())
}

pub(super) fn read(block: &Block<'_>) -> Result<(Rooms, Markers), Failure> {
    let (rows, cols) =
        block.lines().fold((0usize, 0), |(rows, cols), line| (rows + 1, line.text.chars().count().max(cols)));
    let too_large =
        || block.first_line().error(format!("{rows} rows of up to {cols} squares are too many; are the rows ragged?"));
    // Rows may lack their trailing spaces, but a sliver of text must not claim a huge rectangle.
    let is_plausible = rows.saturating_mul(cols) <= 64 * block.text().len() + (1 << 20);
    let mut rooms = is_plausible.then(|| Rooms::new(rows, cols, false)).flatten().ok_or_else(too_large)?;
    let (mut markers, stride) = (Markers::default(), rooms.stride());

    // A web page leaves single spaces. Rows that then end early in a wall would shift it, silently.
    let is_collapsed = !block.text().contains("  ");
    let mut short_rows = 0;
    for (row, line) in block.lines().enumerate() {
        let (first, mut width) = ((row + 1) * stride + 1, 0);
        for ((offset, mark), cell) in line.text.char_indices().zip(first..) {
            match mark {
                _ if WALLS.contains(&mark) => rooms.cells[cell] = SOLID,
                ' ' | '.' => {}
                _ if mark.is_ascii() && is_marker(mark as u8) => {
                    markers.add(&line, offset, Spot { cell: cell as u32, way_in: None })?
                }
                _ => {
                    return Err(
                        line.bad_character(offset, "`#`, a space or `.`, `S` for the start, or `E` or `G` for a goal")
                    );
                }
            }
            width += 1;
        }
        // One space short may be an open end that was trimmed, but only one row has that excuse.
        short_rows += usize::from(width < cols && line.text.contains(' '));
        if is_collapsed && line.text.contains(' ') && (width + 1 < cols || short_rows > 1) {
            return Err(super::posts::collapsed(&line));
        }
    }
    let yard = walled_yard(&rooms, &mut markers).filter(|_| !block.text().contains('.'));
    let is_out = |cell: u32, rooms: &Rooms| yard.as_ref().is_some_and(|yard| !yard.holds(rooms.place(cell)));
    for row in 1..=rows {
        for cell in (row * stride + 1..=row * stride + cols).map(|cell| cell as u32) {
            for (way, is_on_grid) in [(Way::Left, cell as usize > row * stride + 1), (Way::Up, row > 1)] {
                let other = rooms.beside(cell, way);
                let is_free = (rooms.cells[cell as usize] | rooms.cells[other as usize]) & SOLID == 0;
                if is_on_grid && is_free && !is_out(cell, &rooms) && !is_out(other, &rooms) {
                    rooms.open(cell, way);
                }
            }
        }
    }
    if let Some(yard) = &yard {
        markers.spots_mut().for_each(|spot| spot.way_in = yard.way_in(&rooms, spot.cell));
    }
    Ok((rooms, markers))
}

/// The rectangle of an outer wall.
struct Yard {
    rows: RangeInclusive<u32>,
    cols: RangeInclusive<u32>,
}

impl Yard {
    fn holds(&self, (row, col): (u32, u32)) -> bool {
        self.rows.contains(&row) && self.cols.contains(&col)
    }

    /// The way from a square outside through a gap beside it.
    fn way_in(&self, rooms: &Rooms, cell: u32) -> Option<Way> {
        let is_gap = |gap: u32| self.holds(rooms.place(gap)) && rooms.cells[gap as usize] & SOLID == 0;
        Way::ALL.into_iter().find(|&way| !self.holds(rooms.place(cell)) && is_gap(rooms.beside(cell, way)))
    }
}

/// The outer wall, if markers stand just outside its gaps. The blank margin that they make is then no part of the maze.
fn walled_yard(rooms: &Rooms, markers: &mut Markers) -> Option<Yard> {
    let is_solid = |cell: &u32| rooms.cells[*cell as usize] & SOLID != 0;
    let cells = || 0..rooms.cells.len() as u32;
    let (first, last) = (rooms.place(cells().find(is_solid)?), rooms.place(cells().rfind(is_solid)?));
    let yard = Yard { rows: first.0..=last.0, cols: first.1..=last.1 };
    let outside: Vec<_> =
        markers.spots_mut().map(|spot| spot.cell).filter(|&cell| !yard.holds(rooms.place(cell))).collect();
    let is_walled = !outside.is_empty()
        && last.0 >= first.0 + 2
        && last.1 >= first.1 + 2
        && [(first.0, last.1), (last.0, first.1)]
            .iter()
            .all(|(row, col)| is_solid(&(row * rooms.stride() as u32 + col)))
        && outside.iter().all(|&cell| yard.way_in(rooms, cell).is_some())
        && cells().filter(is_solid).all(|cell| yard.holds(rooms.place(cell)));
    is_walled.then_some(yard)
}
