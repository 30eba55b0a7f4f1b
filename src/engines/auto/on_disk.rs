//! `Auto`'s way on to disk.

use crate::Puzzle;
use crate::engine::{Claim, Context, Engine, Halt};
use crate::engines::DiskAStar;
use crate::external::has_checkpoint;

/// Whether the search may go to disk, and whether it has already.
pub(super) fn chances<P: Puzzle>(puzzle: &P, context: &Context) -> (bool, bool) {
    let folder = context.site().filter(|site| site.is_alone()).and_then(|site| site.work_dir.as_deref());
    let folder = folder.filter(|_| DiskAStar::default().misfit(puzzle).is_none());
    (folder.is_some(), folder.is_some_and(has_checkpoint))
}

pub(super) fn search<P: Puzzle>(puzzle: &P, starts: &[P::State], context: &Context) -> Result<Claim<P::State>, Halt> {
    DiskAStar::default().search_from_any(puzzle, starts, context)
}
