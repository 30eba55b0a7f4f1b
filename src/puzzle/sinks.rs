//! Where a puzzle puts its moves and outcomes, and how an engine receives them.

use super::{Chance, Puzzle, Reverse};

/// Receives the moves from a state. Sealed, so that it can grow; call [`for_each_move`] to be the receiver.
pub trait Moves<M, S>: sealed::Sealed {
    /// Adds a move and the state at its other end.
    fn add(&mut self, mv: M, state: S);
}

/// Receives what chance may do. Sealed, so that it can grow; call [`for_each_outcome`] to be the receiver.
pub trait Outcomes<S>: sealed::Sealed {
    /// Adds a state and its probability.
    fn add(&mut self, probability: f64, state: S);
}

mod sealed {
    pub trait Sealed {}
}

struct Sink<F>(F);

impl<F> sealed::Sealed for Sink<F> {}

impl<M, S, F: FnMut(M, S)> Moves<M, S> for Sink<F> {
    #[inline(always)]
    fn add(&mut self, mv: M, state: S) {
        (self.0)(mv, state);
    }
}

impl<S, F: FnMut(f64, S)> Outcomes<S> for Sink<F> {
    #[inline(always)]
    fn add(&mut self, probability: f64, state: S) {
        (self.0)(probability, state);
    }
}

/// Calls `visit` with each move from `state` and the state that it leads to.
#[inline(always)]
pub fn for_each_move<P: Puzzle>(puzzle: &P, state: &P::State, visit: impl FnMut(P::Move, P::State)) {
    puzzle.moves(state, &mut Sink(visit));
}

/// The moves from `state` and the states that they lead to.
pub fn moves_from<P: Puzzle>(puzzle: &P, state: &P::State) -> Vec<(P::Move, P::State)> {
    let mut moves = Vec::new();
    for_each_move(puzzle, state, |mv, next| moves.push((mv, next)));
    moves
}

/// Calls `visit` with each move into `state` and the state that it comes from.
#[inline(always)]
pub fn for_each_predecessor<S, M>(reverse: &impl Reverse<S, M>, state: &S, visit: impl FnMut(M, S)) {
    reverse.predecessors(state, &mut Sink(visit));
}

/// Calls `visit` with the probability of each outcome of `after`, and its state.
#[inline(always)]
pub fn for_each_outcome<S, M, C: Chance<S, M> + ?Sized>(chance: &C, after: &C::After, visit: impl FnMut(f64, S)) {
    chance.outcomes(after, &mut Sink(visit));
}

/// The states in which a game may begin, with their probabilities.
pub(crate) fn openings_of<P: Puzzle>(puzzle: &P) -> Vec<(f64, P::State)> {
    let mut openings = Vec::new();
    if let Some(chance) = puzzle.chance() {
        chance.openings(&mut Sink(|probability, state| openings.push((probability, state))));
    }
    if openings.is_empty() {
        openings.push((1.0, puzzle.start()));
    }
    openings
}
