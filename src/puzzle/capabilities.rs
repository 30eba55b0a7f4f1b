//! The capabilities of a puzzle without chance.

use super::Moves;
use super::absent::Absent;

/// A numbering of the states, so that engines use bit sets and arrays in place of hashing.
#[diagnostic::on_unimplemented(note = "`Puzzle::dense` returns `Some(self)` only beside `impl Dense<{S}> for {Self}`")]
pub trait Dense<S>: Sync {
    /// One more than the largest index. Engines go back to hashing if an array this long would not fit.
    fn index_count(&self) -> usize;

    /// A number below [`index_count`](Dense::index_count) that no other state has.
    fn index(&self, state: &S) -> usize;
}

/// Equivalent states, such as mirror images, of which engines need store only one.
#[diagnostic::on_unimplemented(
    note = "`Puzzle::symmetry` returns `Some(self)` only beside `impl Symmetry<{S}> for {Self}`"
)]
pub trait Symmetry<S>: Sync {
    /// The one state that stands for all that are equivalent to `state`. Equivalent states are goals alike, and have
    /// moves of the same costs to equivalent states. Answers are still given from the real start.
    fn canonical(&self, state: &S) -> S;
}

/// The puzzle run backwards, for [`Bidirectional`](crate::engines::Bidirectional).
#[diagnostic::on_unimplemented(
    note = "`Puzzle::reverse` returns `Some(self)` only beside `impl Reverse<{S}, {M}> for {Self}`"
)]
pub trait Reverse<S, M>: Sync {
    /// Every goal state.
    fn goals(&self) -> Vec<S>;

    /// Calls `out.add(mv, previous)` for every move `mv` that leads from `previous` to `state`.
    fn predecessors(&self, state: &S, out: &mut impl Moves<M, S>);
}

/// The small numbered facts that hold in a state, for [`Novelty`](crate::engines::Novelty).
#[diagnostic::on_unimplemented(
    note = "`Puzzle::features` returns `Some(self)` only beside `impl Features<{S}> for {Self}`"
)]
pub trait Features<S>: Sync {
    /// One more than the largest fact.
    fn fact_count(&self) -> usize;

    /// Pushes the facts that hold in `state`, such as "a box is on square 12", in any order.
    fn facts(&self, state: &S, out: &mut Vec<u32>);
}

impl<S> Dense<S> for Absent {
    fn index_count(&self) -> usize {
        match self.0 {}
    }
    fn index(&self, _: &S) -> usize {
        match self.0 {}
    }
}

impl<S> Symmetry<S> for Absent {
    fn canonical(&self, _: &S) -> S {
        match self.0 {}
    }
}

impl<S, M> Reverse<S, M> for Absent {
    fn goals(&self) -> Vec<S> {
        match self.0 {}
    }
    fn predecessors(&self, _: &S, _: &mut impl Moves<M, S>) {}
}

impl<S> Features<S> for Absent {
    fn fact_count(&self) -> usize {
        match self.0 {}
    }
    fn facts(&self, _: &S, _: &mut Vec<u32>) {}
}
