//! A state and its canonical form have the same future.

use foldhash::fast::FixedState;
use indexmap::IndexMap;

use super::fault::{Breach, Fault, breach};
use super::opponent;
use crate::puzzle::{Arithmetic, Chance, Symmetry, for_each_move, for_each_move_with_cost, if_offered};
use crate::{Cost, Puzzle};

/// Whether a move that is worth `other` is as good as one that is worth `cost`, but for rounding.
fn is_as_good<P: Puzzle>(cost: P::Cost, other: P::Cost) -> bool {
    let slack = cost.to_f64().abs() * P::Cost::TOLERANCE;
    if P::MAXIMIZE {
        other > cost || (slack > 0.0 && cost.to_f64() - other.to_f64() <= slack)
    } else {
        !cost.beats(other)
    }
}

pub(crate) fn test<P: Puzzle>(puzzle: &P, symmetry: &impl Symmetry<P::State>, state: &P::State) -> Result<(), Breach> {
    let fail = |detail: std::fmt::Arguments<'_>| breach(Fault::BadSymmetry, detail);
    let (form, mut in_place) = (symmetry.canonical(state), state.clone());
    symmetry.canonicalize(&mut in_place);
    if in_place != form {
        return fail(format_args!("`canonical` gives {form:?}, but `canonicalize` gives {in_place:?}"));
    }
    if form == *state {
        return Ok(());
    }
    if symmetry.canonical(&form) != form {
        return fail(format_args!("its canonical form is {form:?}, whose own form is another"));
    }
    if puzzle.is_goal(&form) != puzzle.is_goal(state) {
        return fail(format_args!("only one of it and its canonical form, {form:?}, is a goal"));
    }
    if puzzle
        .chance()
        .filter(|_| puzzle.opponent().is_none())
        .is_some_and(|chance| chance.payoff(&form) != chance.payoff(state))
    {
        return fail(format_args!("its canonical form, {form:?}, has another payoff"));
    }
    let test_sides = || {
        let test = |own| opponent::test_form((puzzle, symmetry), own, state, &form);
        if_offered(puzzle.opponent(), test).unwrap_or(Ok(()))
    };
    if puzzle.is_goal(state) {
        return test_sides();
    }
    let [own, theirs] = [state, &form].map(|from| {
        let mut steps = Vec::new();
        for_each_move_with_cost(puzzle, from, |_, next, cost| steps.push((symmetry.canonical(&next), cost)));
        steps
    });
    for (these, those) in [(&own, &theirs), (&theirs, &own)] {
        let is_matched = |(to, cost): &&(P::State, P::Cost)| {
            those.iter().any(|(other, price)| other == to && (price == cost || is_as_good::<P>(*cost, *price)))
        };
        if let Some((to, cost)) = these.iter().find(|step| !is_matched(step)) {
            return fail(format_args!(
                "only one of it and its canonical form, {form:?}, has a move of cost {cost} to a state like {to:?}"
            ));
        }
    }
    test_sides()
}

/// Tests what a count of routes needs beside that: the two have equally many moves into each class.
pub(crate) fn test_numbers<P: Puzzle>(
    puzzle: &P,
    symmetry: &impl Symmetry<P::State>,
    state: &P::State,
) -> Result<(), Breach> {
    let form = symmetry.canonical(state);
    if form == *state || puzzle.is_goal(state) {
        return Ok(());
    }
    let mut numbers = IndexMap::<_, [usize; 2], FixedState>::default();
    for (side, from) in [state, &form].into_iter().enumerate() {
        for_each_move(puzzle, from, |_, next| numbers.entry(symmetry.canonical(&next)).or_default()[side] += 1);
    }
    let Some((to, [own, theirs])) = numbers.into_iter().find(|(_, [own, theirs])| own != theirs) else { return Ok(()) };
    let need = "a count of routes needs them equal";
    breach(
        Fault::BadSymmetry,
        format_args!(
            "its moves to states like {to:?} number {own}, and those of its canonical form, {form:?}, {theirs}; {need}"
        ),
    )
}
