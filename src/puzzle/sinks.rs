//! Where a puzzle puts its moves and outcomes.

use std::borrow::Cow;

pub(crate) use sealed::Given;

use super::Cost;

/// Receives the moves from a state. Sealed, so that it can grow; call [`for_each_move`](super::for_each_move) to be
/// the receiver.
pub trait Moves<M, S>: sealed::Sink<M, S> {
    /// Adds a move and the state at its other end. It costs what [`Puzzle::cost`](super::Puzzle::cost) says, which is 1 by
    /// default.
    #[inline(always)]
    fn add(&mut self, mv: M, state: S) {
        self.take(mv, state, Given::Nothing);
    }

    /// Adds a move with its cost. That may be any type of number, if the puzzle's `Cost` can hold its value.
    ///
    /// ```
    /// use puzzle_search::Moves;
    ///
    /// fn journeys(&town: &u32, out: &mut impl Moves<&'static str, u32>) {
    ///     out.add_with_cost("bus", town + 1, 2);
    ///     out.add_with_cost("train", town + 5, 7);
    /// }
    /// ```
    #[inline(always)]
    fn add_with_cost(&mut self, mv: M, state: S, cost: impl Cost) {
        self.take(mv, state, Given::Cost(cost.amount()));
    }

    /// Adds a move with what it earns, in a puzzle that [maximises](super::Puzzle::MAXIMIZE). A reward may be negative.
    #[inline(always)]
    fn add_with_reward(&mut self, mv: M, state: S, reward: impl Cost) {
        self.take(mv, state, Given::Reward(reward.amount()));
    }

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
        self.take_lent(mv, state, Given::Nothing);
    }

    /// As [`lend`](Moves::lend), with the move's cost.
    #[inline(always)]
    fn lend_with_cost(&mut self, mv: M, state: &S, cost: impl Cost)
    where
        S: Clone,
    {
        self.take_lent(mv, state, Given::Cost(cost.amount()));
    }
}

impl<M, S, K: sealed::Sink<M, S>> Moves<M, S> for K {}

/// Receives what chance may do. Sealed, so that it can grow; call [`for_each_outcome`](super::for_each_outcome) to be
/// the receiver.
pub trait Outcomes<S>: sealed::Sealed {
    /// Adds a state and its probability.
    fn add(&mut self, probability: f64, state: S);
}

pub(super) mod sealed {
    use crate::puzzle::cost::sealed::Amount;

    pub trait Sealed {}

    /// What a puzzle said that a move is worth.
    #[derive(Clone, Copy)]
    pub enum Given {
        Nothing,
        Cost(Amount),
        Reward(Amount),
    }

    pub trait Sink<M, S> {
        fn take(&mut self, mv: M, state: S, given: Given);

        #[inline(always)]
        fn take_lent(&mut self, mv: M, state: &S, given: Given)
        where
            S: Clone,
        {
            self.take(mv, state.clone(), given);
        }
    }
}

/// Takes states that are owned or lent.
pub(crate) trait Receiver<M, S: Clone> {
    fn receive(&mut self, mv: M, state: Cow<'_, S>, given: Given);
}

impl<M, S: Clone, F: FnMut(M, Cow<'_, S>, Given)> Receiver<M, S> for F {
    #[inline(always)]
    fn receive(&mut self, mv: M, state: Cow<'_, S>, given: Given) {
        self(mv, state, given);
    }
}

/// Clones none of the states that are lent.
pub(crate) struct MoveSink<R>(pub R);

impl<M, S: Clone, R: Receiver<M, S>> sealed::Sink<M, S> for MoveSink<R> {
    #[inline(always)]
    fn take(&mut self, mv: M, state: S, given: Given) {
        // A state that owns nothing is as quick to clone as to move. Inside a `Cow` it would be copied in pieces, and the
        // processor would stall when it read them back whole.
        if const { std::mem::needs_drop::<S>() } {
            self.0.receive(mv, Cow::Owned(state), given);
        } else {
            self.0.receive(mv, Cow::Borrowed(&state), given);
        }
    }

    #[inline(always)]
    fn take_lent(&mut self, mv: M, state: &S, given: Given) {
        self.0.receive(mv, Cow::Borrowed(state), given);
    }
}

/// Clones the states that are lent.
pub(super) struct OwningSink<F>(pub F);

impl<M, S, F: FnMut(M, S, Given)> sealed::Sink<M, S> for OwningSink<F> {
    #[inline(always)]
    fn take(&mut self, mv: M, state: S, given: Given) {
        (self.0)(mv, state, given);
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
