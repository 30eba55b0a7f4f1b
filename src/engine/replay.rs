//! Turns the states that an engine claims into moves, by the puzzle's own rules, and tests the heuristic on them.

use super::{Error, Halt, add_cost};
use crate::puzzle::{Arithmetic, Symmetry, canonical, for_each_move};
use crate::{Cost, Puzzle};

/// A route that is known to be legal and to end at a goal.
pub(crate) struct Replay<P: Puzzle> {
    pub states: Vec<P::State>,
    pub moves: Vec<P::Move>,
    pub cost: P::Cost,
}

/// Walks from `start` through the claimed states or their equivalents, by the cheapest of any parallel moves.
pub(crate) fn replay<P: Puzzle>(puzzle: &P, start: &P::State, mut states: Vec<P::State>) -> Result<Replay<P>, Halt> {
    let is_same = |a: &P::State, b: &P::State| {
        a == b || puzzle.symmetry().is_some_and(|symmetry| symmetry.canonical(a) == canonical(puzzle, b.clone()))
    };
    if !states.first().is_some_and(|first| is_same(first, start)) {
        return Err(Error::BadAnswer(format!("the route does not begin at the start, {start:?}")).into());
    }
    states[0] = start.clone();
    let mut moves = Vec::with_capacity(states.len() - 1);
    let mut cost = P::Cost::ZERO;
    for step in 1..states.len() {
        let (from, claimed) = (&states[step - 1], &states[step]);
        let mut best: Option<(P::Cost, P::Move, P::State)> = None;
        for_each_move(puzzle, from, |mv, next| {
            if is_same(&next, claimed) {
                let price = puzzle.cost(from, &mv, &next);
                if best.as_ref().is_none_or(|(least, ..)| price < *least) {
                    best = Some((price, mv, next));
                }
            }
        });
        let Some((price, mv, next)) = best else {
            return Err(Error::BadAnswer(format!(
                "no move leads from {from:?} to {claimed:?} at step {step}; `check` finds the usual causes in a puzzle"
            ))
            .into());
        };
        cost = add_cost(cost, price, from)?;
        moves.push(mv);
        states[step] = next;
    }
    let last = &states[moves.len()];
    if !puzzle.is_goal(last) {
        return Err(Error::BadAnswer(format!("the route ends at {last:?}, which is not a goal")).into());
    }
    Ok(Replay { states, moves, cost })
}

/// Says where the heuristic claims more than the rest of `route` costs, if it does.
pub(crate) fn overestimate<P: Puzzle>(puzzle: &P, route: &Replay<P>) -> Option<String> {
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
