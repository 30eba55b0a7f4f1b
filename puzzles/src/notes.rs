//! The titles and notes around boards and drawings.

use std::collections::HashSet;

use puzzle_search::plugin::{Failure, Input, Line};

/// Skips the notes around boards or drawings. One that gives a size in words must give only numbers that are among `sides`.
pub(crate) fn skip_notes<'a>(
    input: &Input,
    notes: impl Iterator<Item = Line<'a>>,
    sides: impl Iterator<Item = usize>,
    fix: &str,
) -> Result<(), Failure> {
    let (sides, mut wrong) = (sides.collect::<HashSet<_>>(), None);
    let notes = notes.filter(|note| {
        let is_size = note.names_size();
        if is_size && !note.numbers().all(|side| sides.contains(&side)) {
            wrong.get_or_insert(*note);
        }
        !is_size
    });
    input.skip(notes, fix)?;
    wrong.map_or(Ok(()), |line| {
        Err(line.error("nothing in the file has this size; correct the line, or look for a lost row"))
    })
}
