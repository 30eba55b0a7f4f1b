//! Tests that a search back from the goals misses no move. Its own states cannot show that, so these look forwards.

use crate::Puzzle;
use crate::contracts::reverse::Matching;
use crate::contracts::{Step, patterns, reverse};
use crate::engine::{Context, Halt, blame};
use crate::machine::HashSet;
use crate::puzzle::{Dice, Reverse, canonical, if_offered, moves_from, priced_moves_from};

/// How many states stand for all that are near the starts, and about how many of the moves of each are tested.
const STATES: usize = 32;
const MOVES: usize = 64;

/// Tests that a search back from the goals would take this step, and `with_patterns` that each pattern's would.
pub(crate) fn test_step<P: Puzzle>(
    puzzle: &P,
    step: &Step<'_, P>,
    with_patterns: bool,
    dice: &mut Dice,
) -> Result<(), Halt> {
    let tested = if_offered(puzzle.reverse(), |own| {
        blame(step.from, reverse::test_move(puzzle, step, Matching::ByCost))?;
        if puzzle.is_goal(step.to) {
            let form = canonical(puzzle, step.to.clone());
            let is_listed = own.goals().into_iter().any(|goal| canonical(puzzle, goal) == form);
            blame(step.to, reverse::test_goal(true, is_listed))?;
        }
        if with_patterns { blame(step.from, patterns::test(puzzle, step, dice)) } else { Ok(()) }
    });
    tested.unwrap_or(Ok(()))
}

/// The same for the moves of some states.
pub(crate) fn test_states<P: Puzzle>(
    puzzle: &P,
    states: Vec<P::State>,
    with_patterns: bool,
    context: &Context,
) -> Result<(), Halt> {
    let mut dice = Dice::new(1);
    for from in states.iter().filter(|state| !puzzle.is_goal(state)) {
        let moves = priced_moves_from(puzzle, from);
        for priced in moves.iter().step_by(moves.len() / MOVES + 1) {
            context.check()?;
            test_step(puzzle, &Step::leaving(from, priced), with_patterns, &mut dice)?;
        }
    }
    Ok(())
}

/// The same for the states nearest to the `starts`.
pub(crate) fn test_near<'s, P: Puzzle>(
    puzzle: &P,
    starts: impl Iterator<Item = &'s P::State>,
    with_patterns: bool,
    context: &Context,
) -> Result<(), Halt> {
    let mut near: Vec<_> = starts.take(STATES).cloned().collect();
    let (mut seen, mut next) = (HashSet::from_iter(near.clone()), 0);
    while let Some(state) = near.get(next).filter(|_| near.len() < STATES) {
        context.check()?;
        let moves = if puzzle.is_goal(state) { Vec::new() } else { moves_from(puzzle, state) };
        near.extend(moves.into_iter().map(|(_, to)| to).filter(|to| seen.insert(to.clone())).take(STATES - near.len()));
        next += 1;
    }
    test_states(puzzle, near, with_patterns, context)
}
