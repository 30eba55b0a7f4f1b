//! The moves run backwards are the moves.

use super::Step;
use super::fault::{Breach, Fault, breach};
use crate::Puzzle;
use crate::puzzle::{Arithmetic, Reverse, for_each_predecessor, moves_from};

/// When a move that is listed in one direction counts as listed in the other.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Matching {
    /// It has the same name, as the contract says.
    ByName,
    /// It costs no more, which is all that a search needs.
    ByCost,
}

impl Matching {
    fn accepts<P: Puzzle>(self, puzzle: &P, step: &Step<'_, P>, other: &P::Move) -> bool {
        other == step.mv || (self == Self::ByCost && !step.cost(puzzle).beats(puzzle.cost(step.from, other, step.to)))
    }
}

/// Tests that a move is among the predecessors. The state under test is where it begins.
pub(crate) fn test_move<P: Puzzle>(
    puzzle: &P,
    reverse: &impl Reverse<P::State, P::Move>,
    step: &Step<'_, P>,
    matching: Matching,
) -> Result<(), Breach> {
    let (Step { from, mv, to }, mut is_listed) = (step, false);
    for_each_predecessor(reverse, to, |back, previous| {
        is_listed |= previous == **from && matching.accepts(puzzle, step, &back);
    });
    if is_listed {
        return Ok(());
    }
    breach(
        Fault::BadReverse,
        format_args!("{mv:?} leads to {to:?}, whose `predecessors` lack this state with that move"),
    )
}

/// Tests that a predecessor has its move. The state under test is where that ends.
pub(crate) fn test_predecessor<P: Puzzle>(puzzle: &P, step: &Step<'_, P>, matching: Matching) -> Result<(), Breach> {
    let Step { from, mv, to } = step;
    if moves_from(puzzle, from).iter().any(|(own, next)| next == *to && matching.accepts(puzzle, step, own)) {
        return Ok(());
    }
    let detail = format_args!("its `predecessors` include {mv:?} from {from:?}, but that state has no such move to it");
    breach(Fault::BadReverse, detail)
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
pub(crate) fn test_undoing<P: Puzzle>(puzzle: &P, &Step { from, mv, to }: &Step<'_, P>) -> Result<(), Breach> {
    if moves_from(puzzle, to).iter().any(|(_, back)| back == from) {
        return Ok(());
    }
    breach(Fault::Irreversible, format_args!("{mv:?} leads to {to:?}, which has no move back"))
}
