//! Turns the states that an engine claims into moves, by the puzzle's own rules, and tests the heuristic on them.

use std::borrow::Cow;
use std::fmt::Debug;
use std::hash::Hash;

use foldhash::fast::FixedState;
use indexmap::IndexSet;

use super::{Error, Halt, Reason, add_step, must_have_room, try_copy};
use crate::puzzle::{Arithmetic, Given, MoveSink, Symmetry, is_better, price, price_again};
use crate::{Cost, Puzzle};

/// A route that is known to be legal. It leads from a start to a goal, unless it comes from a table of distances.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Route<S, M, C> {
    /// The states along the way, one more than the moves.
    pub states: Vec<S>,
    /// The moves between them.
    pub moves: Vec<M>,
    /// The sum of their costs, or of their rewards if the puzzle [maximises](Puzzle::MAXIMIZE).
    pub cost: C,
}

impl<S: Clone, M: Clone, C: Copy> Route<S, M, C> {
    /// What the route earns, in a puzzle that [maximises](Puzzle::MAXIMIZE). It is another name for [`cost`](Route::cost).
    pub fn reward(&self) -> C {
        self.cost
    }

    /// A copy, if the machine has room for one.
    pub(crate) fn try_clone(&self) -> Result<Self, Reason> {
        Ok(Self { states: try_copy(&self.states)?, moves: try_copy(&self.moves)?, cost: self.cost })
    }
}

/// The route of a puzzle `P`.
pub(crate) type RouteOf<P> = Route<<P as Puzzle>::State, <P as Puzzle>::Move, <P as Puzzle>::Cost>;

/// Where the costs of a route's moves are to be found.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Pricing {
    /// [`Puzzle::cost`] knows them all, which is quicker.
    ByCost,
    /// Some may come with the moves, which must be listed again.
    ByMoves,
}

/// Walks from `start` through the claimed `states` or their equivalents, by the cheapest of any parallel moves.
///
/// The runner does this to every claim. An engine needs it only to learn the moves or the cost of a route in hand.
/// States that are no route to a goal are an [`Error::BadAnswer`].
pub fn replay<P: Puzzle>(
    puzzle: &P,
    start: &P::State,
    states: Vec<P::State>,
) -> Result<Route<P::State, P::Move, P::Cost>, Halt> {
    replay_from_any(puzzle, std::slice::from_ref(start), states)
}

/// The same from whichever of the `starts` the states begin at.
pub(crate) fn replay_from_any<P: Puzzle>(
    puzzle: &P,
    starts: &[P::State],
    states: Vec<P::State>,
) -> Result<RouteOf<P>, Halt> {
    replay_priced(puzzle, starts, states, &mut Pricing::ByMoves)
}

/// The same, and it changes `pricing` if a move comes with its cost.
pub(crate) fn replay_priced<P: Puzzle>(
    puzzle: &P,
    starts: &[P::State],
    states: Vec<P::State>,
    pricing: &mut Pricing,
) -> Result<RouteOf<P>, Halt> {
    let route = follow(puzzle, starts, states, true, pricing)?;
    let last = &route.states[route.moves.len()];
    if !puzzle.is_goal(last) {
        return Err(bad_answer(format_args!("the route ends at {last:?}, which is not a goal")));
    }
    Ok(route)
}

/// The same for states that may end anywhere. They stand for their equivalents only if they `may_be_canonical`.
pub(crate) fn follow<P: Puzzle>(
    puzzle: &P,
    starts: &[P::State],
    mut states: Vec<P::State>,
    may_be_canonical: bool,
    pricing: &mut Pricing,
) -> Result<RouteOf<P>, Halt> {
    let symmetry = puzzle.symmetry().filter(|_| may_be_canonical);
    let form_of = |state: &P::State| symmetry.map(|symmetry| symmetry.canonical(state));
    // `form` is that of the `claimed` state.
    let is_same = |state: &P::State, claimed: &P::State, form: &Option<P::State>| {
        state == claimed || (form.is_some() && form_of(state) == *form)
    };
    let start_like = |first| {
        starts
            .iter()
            .find(|&start| start == first)
            .or_else(|| starts.iter().find(|start| is_same(start, first, &form_of(first))))
    };
    let Some(start) = states.first().and_then(start_like) else {
        return Err(bad_answer(format_args!("the route does not begin at the start, which is one of {starts:?}")));
    };
    must_have_room(states.len().saturating_mul(size_of::<P::Move>()))?;
    let mut from = start.clone();
    let mut moves = Vec::with_capacity(states.len() - 1);
    let mut cost = P::Cost::ZERO;
    for step in 1..states.len() {
        let (claimed, form) = (&states[step], form_of(&states[step]));
        let mut best: Option<(P::Cost, P::Move, P::State)> = None;
        let consider = |mv, next: Cow<'_, P::State>, given| {
            if is_same(&next, claimed, &form) {
                if !matches!(given, Given::Nothing) {
                    *pricing = Pricing::ByMoves;
                }
                let price = price(puzzle, (&from, &mv, &next), given);
                if best.as_ref().is_none_or(|&(known, ..)| is_better::<P>(price, known)) {
                    best = Some((price, mv, next.into_owned()));
                }
            }
        };
        puzzle.moves(&from, &mut MoveSink(consider));
        let Some((price, mv, next)) = best else { return Err(no_move(&from, claimed, step)) };
        cost = add_step::<P>(cost, price, &from)?;
        moves.push(mv);
        states[step - 1] = std::mem::replace(&mut from, next);
    }
    states[moves.len()] = from;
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

/// Says where the puzzle's heuristic claims more than the rest of `route` costs, if it does.
#[inline]
pub(crate) fn overestimate<P: Puzzle>(puzzle: &P, route: &RouteOf<P>, pricing: Pricing) -> Option<String> {
    let (step, estimate, rest) = first_excess(puzzle, route, pricing, |state| puzzle.heuristic(state))?;
    let place = if step == 0 { "at the start".to_owned() } else { format!("after move {step}") };
    Some(format!("the heuristic overestimates: it gives {estimate} {place}, but the route from there costs {rest}"))
}

/// The place of the first state whose `estimate` exceeds what the rest of `route` costs, with those two numbers.
#[inline]
pub(crate) fn first_excess<P: Puzzle>(
    puzzle: &P,
    route: &RouteOf<P>,
    pricing: Pricing,
    estimate: impl Fn(&P::State) -> P::Cost,
) -> Option<(usize, P::Cost, P::Cost)> {
    // Of the whole cost, since an estimate at the goal may round to a hair above 0.
    let slack =
        if P::Cost::IS_INTEGER { P::Cost::ZERO } else { P::Cost::from_f64(route.cost.to_f64() * P::Cost::DRIFT) };
    let (mut rest, mut first) = (P::Cost::ZERO, None);
    for (step, state) in route.states.iter().enumerate().rev() {
        if let Some(mv) = route.moves.get(step) {
            let next = &route.states[step + 1];
            rest = rest.plus(match pricing {
                Pricing::ByCost => puzzle.cost(state, mv, next),
                Pricing::ByMoves => price_again(puzzle, state, mv, next),
            })?;
        }
        // Engines ask about the form that they store.
        let form = puzzle.symmetry().map(|symmetry| symmetry.canonical(state));
        let estimate = estimate(form.as_ref().unwrap_or(state));
        if rest.plus(slack).is_some_and(|most| estimate > most) {
            first = Some((step, estimate, rest));
        }
    }
    first
}

/// The states less every stretch that comes back to where it began.
pub(crate) fn without_loops<S: Eq + Hash>(states: Vec<S>) -> Vec<S> {
    let mut kept = IndexSet::with_capacity_and_hasher(states.len(), FixedState::default());
    for state in states {
        let place = kept.insert_full(state).0;
        kept.truncate(place + 1);
    }
    kept.into_iter().collect()
}
