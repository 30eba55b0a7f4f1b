//! Asking a puzzle for its moves, its starts and its openings.

use super::sinks::{OutcomeSink, OwningSink};
use super::{Chance, Puzzle, Reverse};

/// Calls `visit` with each move from `state` and the state that it leads to.
#[inline(always)]
pub fn for_each_move<P: Puzzle>(puzzle: &P, state: &P::State, visit: impl FnMut(P::Move, P::State)) {
    puzzle.moves(state, &mut OwningSink(visit));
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
    reverse.predecessors(state, &mut OwningSink(visit));
}

/// [`Puzzle::start`], and then the other starts.
pub(crate) fn starts_of<P: Puzzle>(puzzle: &P) -> Vec<P::State> {
    let mut starts = puzzle.other_starts();
    starts.insert(0, puzzle.start());
    starts
}

/// The states in which a game may begin, with their probabilities.
pub(crate) fn openings_of<P: Puzzle>(puzzle: &P) -> Vec<(f64, P::State)> {
    let mut openings = Vec::new();
    if let Some(chance) = puzzle.chance() {
        chance.openings(&mut OutcomeSink(|probability, state| openings.push((probability, state))));
    }
    if openings.is_empty() {
        openings.push((1.0, puzzle.start()));
    }
    openings
}
