//! What is refused in every kind of drawing.

use puzzle_search::plugin::{Block, Failure, Line};

use super::labyrinth::Rooms;

/// Rows may lack their trailing spaces, but a sliver of text must not claim a huge rectangle.
pub(super) fn must_be_plausible(block: &Block<'_>, (rows, cols): (usize, usize)) -> Result<(), Failure> {
    if rows.saturating_mul(cols) <= block.text().len().saturating_mul(64) + (1 << 20) {
        Ok(())
    } else {
        Err(too_large(block, (rows, cols)))
    }
}

fn too_large(block: &Block<'_>, (rows, cols): (usize, usize)) -> Failure {
    block.first_line().error(format!("{rows} rows of up to {cols} cells are too many; are the rows ragged?"))
}

pub(super) fn rooms_for(block: &Block<'_>, size: (usize, usize), has_thin_walls: bool) -> Result<Rooms, Failure> {
    must_be_plausible(block, size)?;
    Rooms::new(size.0, size.1, has_thin_walls).ok_or_else(|| too_large(block, size))
}

pub(super) fn collapsed(line: &Line<'_>) -> Failure {
    line.error(
        "runs of spaces seem to have been collapsed, as a web page does, which loses where the walls were; copy the maze \
         from its source or from a code block",
    )
}
