//! `Auto`'s way on to disk.

use crate::Puzzle;
use crate::engine::{Claim, Context, Engine, Halt};
use crate::engines::DiskAStar;
use crate::external::{has_checkpoint, must_be_identifiable};

/// Whether the search may go to disk, and whether it has already.
pub(super) fn chances<P: Puzzle>(puzzle: &P, context: &Context) -> Result<(bool, bool), Halt> {
    let may_go = |_: &_| {
        context.site().is_some_and(|site| site.cluster.is_none()) && DiskAStar::default().misfit(puzzle).is_none()
    };
    let Some(folder) = context.next_work_dir().filter(may_go) else { return Ok((false, false)) };
    must_be_identifiable(puzzle.fingerprint().as_ref(), context)?;
    Ok((true, has_checkpoint(&folder)))
}

/// Keeps later stages from the folder that it did not use, since it may in another run.
pub(super) fn pass(context: &Context) {
    context.take_work_dir();
}

pub(super) fn search<P: Puzzle>(puzzle: &P, starts: &[P::State], context: &Context) -> Result<Claim<P::State>, Halt> {
    DiskAStar::default().search_from_any(puzzle, starts, context)
}
