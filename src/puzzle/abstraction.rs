//! The capabilities from which the library derives pattern databases.

use super::absent::Absent;

/// Simpler forms of the puzzle, whose exact distances are lower bounds on its own. With [`Reverse`](super::Reverse), the
/// library turns them into [pattern databases](crate::heuristics). `examples/hanoi.rs` has one.
///
/// A projection leaves out part of a state, and gives a state of the same type. Only
/// [`predecessors`](super::Reverse::predecessors) and [`cost`](super::Puzzle::cost) are ever asked about it. Each move must
/// map to a move or to none: if a move leads from `a` to `b`, then either both have the same projection, or that of `a` is
/// the projection of a predecessor of that of `b`, at no more cost. [`check`](crate::check::check) tests that, and the shares.
#[diagnostic::on_unimplemented(
    note = "`Puzzle::abstraction` returns `Some(self)` only beside `impl Abstraction<{S}, {M}, {C}> for {Self}`"
)]
pub trait Abstraction<S, M, C>: Sync {
    /// How many patterns there are.
    fn pattern_count(&self) -> usize;

    /// What this pattern keeps of `state`.
    fn project(&self, pattern: usize, state: &S) -> S;

    /// The part of a move's cost that this pattern pays, for a move into one of its projections. No move's shares may add up
    /// to more than it costs. A move that changes nothing in a pattern costs that pattern nothing, whatever its share.
    ///
    /// The estimates of the patterns that give shares are added up. A pattern that gives `None` pays the whole cost, and
    /// counts alone. The heuristic is the largest of these.
    fn share(&self, pattern: usize, from: &S, mv: &M, to: &S) -> Option<C> {
        let _ = (pattern, from, mv, to);
        None
    }
}

/// A state that is a row of small labels, which the moves only rearrange. With [`Reverse`](super::Reverse), the library
/// chooses the [pattern databases](crate::heuristics) itself, by merging labels.
///
/// The labels must be the whole state. Which moves there are, what they do and what they cost may depend on where the
/// [special](Labels::is_special) labels lie, and on nothing else. [`check`](crate::check::check) tests that.
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot give the labels of a `{S}`",
    note = "`ByLabels` serves a `Vec<u8>` or an array of `u8`; for another state, write `impl Labels<{S}>`"
)]
pub trait Labels<S>: Sync {
    /// The label on each square. All states have as many.
    fn labels<'s>(&self, state: &'s S) -> &'s [u8];

    /// The same, to change.
    fn labels_mut<'s>(&self, state: &'s mut S) -> &'s mut [u8];

    /// Whether the moves look for this label, as they do for a blank. It is never merged with another.
    fn is_special(&self, label: u8) -> bool {
        let _ = label;
        false
    }
}

/// The [`Labels`] of a vector or an array of bytes, whose moves look at none of them.
#[derive(Clone, Copy, Debug, Default)]
pub struct ByLabels;

/// The [`Labels`] of a vector or an array of bytes, whose moves look only for this one.
#[derive(Clone, Copy, Debug)]
pub struct ByLabelsWithBlank(pub u8);

impl<S: AsRef<[u8]> + AsMut<[u8]>> Labels<S> for ByLabels {
    #[inline(always)]
    fn labels<'s>(&self, state: &'s S) -> &'s [u8] {
        state.as_ref()
    }
    #[inline(always)]
    fn labels_mut<'s>(&self, state: &'s mut S) -> &'s mut [u8] {
        state.as_mut()
    }
}

impl<S: AsRef<[u8]> + AsMut<[u8]>> Labels<S> for ByLabelsWithBlank {
    #[inline(always)]
    fn labels<'s>(&self, state: &'s S) -> &'s [u8] {
        state.as_ref()
    }
    #[inline(always)]
    fn labels_mut<'s>(&self, state: &'s mut S) -> &'s mut [u8] {
        state.as_mut()
    }
    fn is_special(&self, label: u8) -> bool {
        label == self.0
    }
}

impl<S, M, C> Abstraction<S, M, C> for Absent {
    fn pattern_count(&self) -> usize {
        match self.0 {}
    }
    fn project(&self, _: usize, _: &S) -> S {
        match self.0 {}
    }
}

impl<S> Labels<S> for Absent {
    fn labels<'s>(&self, _: &'s S) -> &'s [u8] {
        match self.0 {}
    }
    fn labels_mut<'s>(&self, _: &'s mut S) -> &'s mut [u8] {
        match self.0 {}
    }
}
