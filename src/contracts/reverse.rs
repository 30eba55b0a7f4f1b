//! The moves run backwards are the moves.

use std::fmt::{Debug, Display};

use super::Step;
use super::fault::{Breach, Fault, breach};
use crate::Puzzle;
use crate::puzzle::{Arithmetic, Priced, moves_from, priced_moves_from, priced_moves_into};

/// When a move that is listed in one direction counts as listed in the other.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Matching {
    /// It costs no more, which is all that a search needs.
    ByCost,
    /// It has the same name too, as the contract says.
    ByName,
}

impl Matching {
    /// Fails unless the step is among the moves that are `listed` in the other direction, whose states should be `end`. The
    /// error has the cost of a move that is, but for that.
    fn find<P: Puzzle>(self, step: &Step<'_, P>, listed: &[Priced<P>], end: &P::State) -> Result<(), Option<P::Cost>> {
        let mut alike = listed.iter().filter(|(mv, state, _)| state == end && (self == Self::ByCost || mv == step.mv));
        let is_as_cheap = |(.., cost): &Priced<P>| *cost == step.cost || P::MAXIMIZE || !step.cost.beats(*cost);
        if alike.clone().any(is_as_cheap) {
            Ok(())
        } else {
            Err(alike.find(|(mv, ..)| mv == step.mv).map(|found| found.2))
        }
    }
}

/// Tests that a move is among the predecessors. The state under test is where it begins.
pub(crate) fn test_move<P: Puzzle>(puzzle: &P, step: &Step<'_, P>, matching: Matching) -> Result<(), Breach> {
    let Step { from, mv, to, cost } = step;
    match matching.find(step, &priced_moves_into(puzzle, to), from) {
        Ok(()) => Ok(()),
        Err(Some(listed)) => other_cost(mv, cost, &listed),
        Err(None) => breach(
            Fault::BadReverse,
            format_args!("{mv:?} leads to {to:?}, whose `predecessors` lack this state with that move"),
        ),
    }
}

/// Tests that a predecessor has its move. The state under test is where that ends.
pub(crate) fn test_predecessor<P: Puzzle>(puzzle: &P, step: &Step<'_, P>, matching: Matching) -> Result<(), Breach> {
    let Step { from, mv, to, cost } = step;
    match matching.find(step, &priced_moves_from(puzzle, from), to) {
        Ok(()) => Ok(()),
        Err(Some(listed)) => other_cost(mv, &listed, cost),
        Err(None) => breach(
            Fault::BadReverse,
            format_args!("its `predecessors` include {mv:?} from {from:?}, but that state has no such move to it"),
        ),
    }
}

fn other_cost(mv: &dyn Debug, forwards: &dyn Display, backwards: &dyn Display) -> Result<(), Breach> {
    let fix = "call `add_with_cost` in both";
    breach(
        Fault::BadReverse,
        format_args!("{mv:?} costs {forwards} in `moves`, but {backwards} in `predecessors` ({fix})"),
    )
}

/// Tests that a state is among the `goals` exactly if it is one.
pub(crate) fn test_goal(is_goal: bool, is_listed: bool) -> Result<(), Breach> {
    match (is_goal, is_listed) {
        (true, false) => breach(Fault::BadReverse, format_args!("this is a goal, but `goals` does not list it")),
        (false, true) => breach(Fault::BadReverse, format_args!("`goals` lists this state, but `is_goal` denies it")),
        _ => Ok(()),
    }
}

/// Tests that one move undoes this one, as `is_reversible` promises.
pub(crate) fn test_undoing<P: Puzzle>(puzzle: &P, &Step { from, mv, to, .. }: &Step<'_, P>) -> Result<(), Breach> {
    if moves_from(puzzle, to).iter().any(|(_, back)| back == from) {
        return Ok(());
    }
    breach(Fault::Irreversible, format_args!("{mv:?} leads to {to:?}, which has no move back"))
}
