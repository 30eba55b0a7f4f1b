//! A state and its canonical form have the same future.

use super::fault::{Breach, Fault, breach};
use crate::Puzzle;
use crate::puzzle::{Arithmetic, Chance, Symmetry, for_each_move_with_cost};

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
    if puzzle.chance().is_some_and(|chance| chance.payoff(&form) != chance.payoff(state)) {
        return fail(format_args!("its canonical form, {form:?}, has another payoff"));
    }
    if puzzle.is_goal(state) {
        return Ok(());
    }
    let [own, theirs] = [state, &form].map(|from| {
        let mut steps = Vec::new();
        for_each_move_with_cost(puzzle, from, |_, next, cost| steps.push((symmetry.canonical(&next), cost)));
        steps
    });
    for (these, those) in [(&own, &theirs), (&theirs, &own)] {
        let is_matched = |(to, cost): &&(P::State, P::Cost)| {
            those.iter().any(|(other, price)| other == to && (price == cost || !cost.beats(*price)))
        };
        if let Some((to, cost)) = these.iter().find(|step| !is_matched(step)) {
            return fail(format_args!(
                "only one of it and its canonical form, {form:?}, has a move of cost {cost} to a state like {to:?}"
            ));
        }
    }
    Ok(())
}
