//! Stands in for `on_disk` without the feature `disk`.

use crate::Puzzle;
use crate::engine::{Claim, Context, Halt, Reason};

pub(super) fn chances<P: Puzzle>(_: &P, _: &Context) -> Result<(bool, bool), Halt> {
    Ok((false, false))
}

pub(super) fn pass(_: &Context) {}

pub(super) fn search<P: Puzzle>(_: &P, _: &[P::State], _: &Context) -> Result<Claim<P::State>, Halt> {
    Err(Reason::Incomplete.into())
}
