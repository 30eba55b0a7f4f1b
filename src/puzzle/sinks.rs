//! Where a puzzle puts its moves and outcomes.

use std::borrow::Cow;

/// Receives the moves from a state. Sealed, so that it can grow; call [`for_each_move`](super::for_each_move) to be
/// the receiver.
pub trait Moves<M, S>: sealed::Sealed {
    /// Adds a move and the state at its other end.
    fn add(&mut self, mv: M, state: S);

    /// As [`add`](Moves::add), but the state is only borrowed, and is cloned only if the search must keep it.
    ///
    /// Change one scratch state, lend it, and undo the change. With a [`Packing`](super::Packing), no child is ever
    /// allocated.
    ///
    /// ```
    /// use puzzle_search::Moves;
    ///
    /// fn swaps(row: &Vec<u8>, out: &mut impl Moves<usize, Vec<u8>>) {
    ///     let mut scratch = row.clone();
    ///     for place in 1..row.len() {
    ///         scratch.swap(place - 1, place);
    ///         out.lend(place, &scratch);
    ///         scratch.swap(place - 1, place);
    ///     }
    /// }
    /// ```
    #[inline(always)]
    fn lend(&mut self, mv: M, state: &S)
    where
        S: Clone,
    {
        self.add(mv, state.clone());
    }
}

/// Receives what chance may do. Sealed, so that it can grow; call [`for_each_outcome`](super::for_each_outcome) to be
/// the receiver.
pub trait Outcomes<S>: sealed::Sealed {
    /// Adds a state and its probability.
    fn add(&mut self, probability: f64, state: S);
}

mod sealed {
    pub trait Sealed {}
}

/// Takes states that are owned or lent.
pub(crate) trait Receiver<M, S: Clone> {
    fn receive(&mut self, mv: M, state: Cow<'_, S>);
}

impl<M, S: Clone, F: FnMut(M, Cow<'_, S>)> Receiver<M, S> for F {
    #[inline(always)]
    fn receive(&mut self, mv: M, state: Cow<'_, S>) {
        self(mv, state);
    }
}

/// Clones none of the states that are lent.
pub(crate) struct MoveSink<R>(pub R);

impl<R> sealed::Sealed for MoveSink<R> {}

impl<M, S: Clone, R: Receiver<M, S>> Moves<M, S> for MoveSink<R> {
    #[inline(always)]
    fn add(&mut self, mv: M, state: S) {
        // A state that owns nothing is as quick to clone as to move. Inside a `Cow` it would be copied in pieces, and the
        // processor would stall when it read them back whole.
        if const { std::mem::needs_drop::<S>() } {
            self.0.receive(mv, Cow::Owned(state));
        } else {
            self.0.receive(mv, Cow::Borrowed(&state));
        }
    }

    #[inline(always)]
    fn lend(&mut self, mv: M, state: &S) {
        self.0.receive(mv, Cow::Borrowed(state));
    }
}

/// Clones the states that are lent.
pub(super) struct OwningSink<F>(pub F);

impl<F> sealed::Sealed for OwningSink<F> {}

impl<M, S, F: FnMut(M, S)> Moves<M, S> for OwningSink<F> {
    #[inline(always)]
    fn add(&mut self, mv: M, state: S) {
        (self.0)(mv, state);
    }
}

pub(super) struct OutcomeSink<F>(pub F);

impl<F> sealed::Sealed for OutcomeSink<F> {}

impl<S, F: FnMut(f64, S)> Outcomes<S> for OutcomeSink<F> {
    #[inline(always)]
    fn add(&mut self, probability: f64, state: S) {
        (self.0)(probability, state);
    }
}
