//! The capability of a puzzle whose moves are fixed permutations.

use super::absent::Absent;
use crate::group::PermutationGroup;

/// A state that is a label on each square, with moves that are always legal and rearrange the squares in a fixed way. See
/// [`group`](crate::group) for what that gives.
///
/// The labels must be the whole state. [`Puzzle::moves`](super::Puzzle::moves) must give the group's moves in their order,
/// each at a cost of 1, and the group's goal must be the only one. [`check`](crate::check::check) tests that.
///
/// If the state is a vector or an array of `u8` or `u16`, the group itself is this capability. `examples/rings.rs` shows that.
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot give the labels of a `{S}`",
    note = "a `PermutationGroup` serves a vector or an array of `u8` or `u16`; for another state, write `impl Permutations<{S}>`"
)]
pub trait Permutations<S>: Sync {
    /// The goal and the moves.
    fn group(&self) -> &PermutationGroup;

    /// The label on each square.
    fn read(&self, state: &S) -> Vec<u16>;
}

impl<S, L: Copy + Into<u16>> Permutations<S> for PermutationGroup
where
    for<'s> &'s S: IntoIterator<Item = &'s L>,
{
    fn group(&self) -> &PermutationGroup {
        self
    }
    fn read(&self, state: &S) -> Vec<u16> {
        state.into_iter().map(|&label| label.into()).collect()
    }
}

impl<S> Permutations<S> for Absent {
    fn group(&self) -> &PermutationGroup {
        match self.0 {}
    }
    fn read(&self, _: &S) -> Vec<u16> {
        match self.0 {}
    }
}
