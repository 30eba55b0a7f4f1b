//! Tests the heuristic.

use super::survey::Survey;
use super::ways::{Way, Ways, is_clearly_better};
use crate::contracts::estimates::{exceeds, test_update};
use crate::contracts::{Fault, Step};
use crate::registry::NodeId;
use crate::{Cost, Puzzle};

/// Tests how the heuristic changes over one move.
pub(super) fn test_move<P: Puzzle>(
    survey: &mut Survey<'_, P>,
    id: NodeId,
    (state, before): (&P::State, P::Cost),
    (mv, cost, next): (&P::Move, P::Cost, &P::State),
) {
    survey.note(id, test_update(survey.puzzle, &Step { from: state, mv, to: next, cost }));
    let after = survey.puzzle.heuristic(next);
    if cost.plus(after).is_some_and(|sum| exceeds(before, sum)) {
        survey.report(
            Fault::Inconsistent,
            id,
            format_args!("it falls from {before} to {after} over {mv:?}, which costs {cost}"),
        );
    }
}

/// Tests each estimate against the best route that was seen from its state.
pub(super) fn judge<P: Puzzle>(survey: &mut Survey<'_, P>, onwards: &Ways<P::Cost>) {
    if let Some(id) = onwards.on_cycle {
        return survey.report(
            Fault::RewardCycle,
            id,
            format_args!("some moves lead back here, and together earn more than nothing"),
        );
    }
    let mut known =
        Vec::from_iter((0..).map(NodeId::at).zip(&onwards.best).filter_map(|(id, way)| Some((id, (*way)?))));
    // A fault is easiest to see next to a goal.
    known.sort_by_key(|(_, way)| way.moves);
    let worth = if P::MAXIMIZE { "earns" } else { "costs" };
    for (id, Way { cost, .. }) in known {
        (survey.current, survey.states_with_route) = (Some(id), survey.states_with_route + 1);
        let state = &survey.state(id);
        let estimate = survey.puzzle.heuristic(state);
        // This may be as slow as a search's start, so only a sample is asked.
        if (id.index() == 0 || survey.states_with_route <= 1000) && survey.puzzle.is_unsolvable(state) {
            survey.report(
                Fault::Overestimate,
                id,
                format_args!("`is_unsolvable` says yes, but a route from here {worth} {cost}"),
            );
        } else if is_clearly_better::<P>(cost, estimate) && !(P::MAXIMIZE && survey.puzzle.is_goal(state)) {
            let fault = if P::MAXIMIZE { Fault::BoundTooLow } else { Fault::Overestimate };
            survey.report(
                fault,
                id,
                format_args!("it gives {estimate}, but a route from here to a goal {worth} {cost}"),
            );
        }
    }
}
