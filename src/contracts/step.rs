use crate::Puzzle;
use crate::puzzle::{Priced, price_again};

/// A move with both its ends.
pub(crate) struct Step<'a, P: Puzzle> {
    pub from: &'a P::State,
    pub mv: &'a P::Move,
    pub to: &'a P::State,
    pub cost: P::Cost,
}

impl<'a, P: Puzzle> Step<'a, P> {
    /// One of the moves `from` a state.
    pub fn leaving(from: &'a P::State, (mv, to, cost): &'a Priced<P>) -> Self {
        Self { from, mv, to, cost: *cost }
    }

    /// One of the moves `to` a state.
    pub fn entering(to: &'a P::State, (mv, from, cost): &'a Priced<P>) -> Self {
        Self { from, mv, to, cost: *cost }
    }

    /// The steps of a route.
    pub fn along(puzzle: &P, states: &'a [P::State], moves: &'a [P::Move]) -> impl Iterator<Item = Self> {
        let ends = states.iter().zip(states.iter().skip(1));
        moves.iter().zip(ends).map(|(mv, (from, to))| Self { from, mv, to, cost: price_again(puzzle, from, mv, to) })
    }
}
