//! Reads mazes in which each character is a square, and `#` is a wall.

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
    for row in 1..=rows {
        for cell in row * stride + 1..=row * stride + cols {
            for (way, is_inside) in [(Way::Left, cell > row * stride + 1), (Way::Up, row > 1)] {
                let other = rooms.beside(cell as u32, way) as usize;
                if is_inside && (rooms.cells[cell] | rooms.cells[other]) & SOLID == 0 {
                    rooms.open(cell as u32, way);
                }
            }
        }
    }
    Ok((rooms, markers))
}
