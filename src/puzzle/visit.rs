//! Asking a puzzle for its moves, its starts and its openings.

use super::sinks::{Given, OutcomeSink, OwningSink};
use super::{Arithmetic, Chance, Puzzle, Reverse};

/// A move, the state at its other end, and its cost or reward.
pub(crate) type Priced<P> = (<P as Puzzle>::Move, <P as Puzzle>::State, <P as Puzzle>::Cost);

/// A move's cost or reward: what was `given` with it, or else what the puzzle says.
#[inline(always)]
pub(crate) fn price<P: Puzzle>(puzzle: &P, (from, mv, to): (&P::State, &P::Move, &P::State), given: Given) -> P::Cost {
    match (given, P::MAXIMIZE) {
        (Given::Nothing, _) => puzzle.cost(from, mv, to),
        (Given::Cost(amount), false) | (Given::Reward(amount), true) => P::Cost::from_amount(amount),
        (Given::Reward(_), false) => panic!("`add_with_reward` needs `const MAXIMIZE: bool = true;` in the puzzle"),
        (Given::Cost(_), true) => panic!("a puzzle that maximises has no costs; give a negative reward instead"),
    }
}

/// Calls `visit` with each move from `state` and the state that it leads to.
#[inline(always)]
pub fn for_each_move<P: Puzzle>(puzzle: &P, state: &P::State, mut visit: impl FnMut(P::Move, P::State)) {
    puzzle.moves(
        state,
        &mut OwningSink(
            #[inline(always)]
            |mv, next, _| visit(mv, next),
        ),
    );
}

/// The same with each move's cost, or its reward if the puzzle [maximises](Puzzle::MAXIMIZE).
///
/// [`Puzzle::cost`] knows only the moves that were added without one, so code that takes any puzzle should call this.
#[inline(always)]
pub fn for_each_move_with_cost<P: Puzzle>(
    puzzle: &P,
    state: &P::State,
    mut visit: impl FnMut(P::Move, P::State, P::Cost),
) {
    let priced = std::convert::identity(
        #[inline(always)]
        |mv, next, given| {
            let cost = price(puzzle, (state, &mv, &next), given);
            visit(mv, next, cost);
        },
    );
    puzzle.moves(state, &mut OwningSink(priced));
}

pub(crate) fn priced_moves_from<P: Puzzle>(puzzle: &P, state: &P::State) -> Vec<Priced<P>> {
    let mut moves = Vec::new();
    for_each_move_with_cost(puzzle, state, |mv, next, cost| moves.push((mv, next, cost)));
    moves
}

/// The moves into `state`, each with the state that it comes from. There are none without [`Reverse`].
pub(crate) fn priced_moves_into<P: Puzzle>(puzzle: &P, state: &P::State) -> Vec<Priced<P>> {
    let mut moves = Vec::new();
    let keep = |mv, from, given| {
        let cost = price(puzzle, (&from, &mv, state), given);
        moves.push((mv, from, cost));
    };
    puzzle.reverse().inspect(|reverse| reverse.predecessors(state, &mut OwningSink(keep)));
    moves
}

/// Whether `cost` is less than `other`, or greater if the puzzle maximises.
#[inline(always)]
pub(crate) fn is_better<P: Puzzle>(cost: P::Cost, other: P::Cost) -> bool {
    if P::MAXIMIZE { cost > other } else { cost < other }
}

/// The cost or the reward of a move that was listed earlier. Of several that are alike, the best is meant.
#[inline(never)]
pub(crate) fn price_again<P: Puzzle>(puzzle: &P, from: &P::State, mv: &P::Move, to: &P::State) -> P::Cost {
    let alike = priced_moves_from(puzzle, from).into_iter().filter(|(own, next, _)| own == mv && next == to);
    let best = alike.map(|(.., cost)| cost).reduce(|best, cost| if is_better::<P>(cost, best) { cost } else { best });
    best.unwrap_or_else(|| puzzle.cost(from, mv, to))
}

/// The moves from `state` and the states that they lead to.
pub fn moves_from<P: Puzzle>(puzzle: &P, state: &P::State) -> Vec<(P::Move, P::State)> {
    let mut moves = Vec::new();
    for_each_move(puzzle, state, |mv, next| moves.push((mv, next)));
    moves
}

/// The same, but none from a goal, where a game is over.
pub(crate) fn legal_moves<P: Puzzle>(puzzle: &P, state: &P::State) -> Vec<(P::Move, P::State)> {
    if puzzle.is_goal(state) { Vec::new() } else { moves_from(puzzle, state) }
}

/// Calls `visit` with each move into `state` and the state that it comes from.
#[inline(always)]
pub fn for_each_predecessor<S, M>(reverse: &impl Reverse<S, M>, state: &S, mut visit: impl FnMut(M, S)) {
    reverse.predecessors(state, &mut OwningSink(|mv, previous, _| visit(mv, previous)));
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
