//! Turns the states that an engine claims into moves, by the puzzle's own rules, and tests the heuristic on them.

use std::borrow::Cow;
use std::fmt::Debug;

use super::{Error, Halt, add_cost};
use crate::puzzle::{Arithmetic, MoveSink, Symmetry};
use crate::{Cost, Puzzle};

/// A route that is known to be legal and to end at a goal.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Route<S, M, C> {
    /// From the start to a goal.
    pub states: Vec<S>,
    /// The moves between them.
    pub moves: Vec<M>,
    /// The sum of their costs.
    pub cost: C,
}

/// Walks from `start` through the claimed `states` or their equivalents, by the cheapest of any parallel moves.
///
/// The runner does this to every claim. An engine needs it only to learn the moves or the cost of a route in hand.
/// States that are no route to a goal are an [`Error::BadAnswer`].
pub fn replay<P: Puzzle>(
    puzzle: &P,
    start: &P::State,
    mut states: Vec<P::State>,
) -> Result<Route<P::State, P::Move, P::Cost>, Halt> {
    let is_same = |a: &P::State, b: &P::State| {
        a == b || puzzle.symmetry().is_some_and(|symmetry| symmetry.canonical(a) == symmetry.canonical(b))
    };
    if !states.first().is_some_and(|first| is_same(first, start)) {
        return Err(bad_answer(format_args!("the route does not begin at the start, {start:?}")));
    }
    let mut from = start.clone();
    let mut moves = Vec::with_capacity(states.len() - 1);
    let mut cost = P::Cost::ZERO;
    for step in 1..states.len() {
        let claimed = &states[step];
        let mut best: Option<(P::Cost, P::Move, P::State)> = None;
        let consider = |mv, next: Cow<'_, P::State>| {
            if is_same(&next, claimed) {
                let price = puzzle.cost(&from, &mv, &next);
                if best.as_ref().is_none_or(|(least, ..)| price < *least) {
                    best = Some((price, mv, next.into_owned()));
                }
            }
        };
        puzzle.moves(&from, &mut MoveSink(consider));
        let Some((price, mv, next)) = best else { return Err(no_move(&from, claimed, step)) };
        cost = add_cost(cost, price, &from)?;
        moves.push(mv);
        states[step - 1] = std::mem::replace(&mut from, next);
    }
    states[moves.len()] = from;
    let last = &states[moves.len()];
    if !puzzle.is_goal(last) {
        return Err(bad_answer(format_args!("the route ends at {last:?}, which is not a goal")));
    }
    Ok(Route { states, moves, cost })
}

#[cold]
fn no_move(from: &dyn Debug, to: &dyn Debug, step: usize) -> Halt {
    bad_answer(format_args!(
        "no move leads from {from:?} to {to:?} at step {step}; `check` finds the usual causes in a puzzle"
    ))
}

#[cold]
fn bad_answer(why: std::fmt::Arguments<'_>) -> Halt {
    Error::BadAnswer(why.to_string()).into()
}

/// Says where the heuristic claims more than the rest of `route` costs, if it does.
pub(crate) fn overestimate<P: Puzzle>(puzzle: &P, route: &Route<P::State, P::Move, P::Cost>) -> Option<String> {
    // Of the whole cost, since an estimate at the goal may round to a hair above 0.
    let slack = if P::Cost::IS_INTEGER { P::Cost::ZERO } else { P::Cost::from_f64(route.cost.to_f64() * 1e-9) };
    let (mut rest, mut first) = (P::Cost::ZERO, None);
    for (step, state) in route.states.iter().enumerate().rev() {
        if let Some(mv) = route.moves.get(step) {
            rest = rest.plus(puzzle.cost(state, mv, &route.states[step + 1]))?;
        }
        // Engines ask about the form that they store.
        let form = puzzle.symmetry().map(|symmetry| symmetry.canonical(state));
        let estimate = puzzle.heuristic(form.as_ref().unwrap_or(state));
        if rest.plus(slack).is_some_and(|most| estimate > most) {
            first = Some((step, estimate, rest));
        }
    }
    first.map(|(step, estimate, rest)| {
        let place = if step == 0 { "at the start".to_owned() } else { format!("after move {step}") };
        format!("the heuristic overestimates: it gives {estimate} {place}, but the route from there costs {rest}")
    })
}
