//! Tests the heuristic.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::survey::Survey;
use crate::contracts::estimates::{exceeds, test_update};
use crate::contracts::{Fault, Step};
use crate::puzzle::Arithmetic;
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

/// Searches back from the goals over the moves that were seen. Each cost found is that of a real route, so an estimate
/// above it is wrong even if the survey was partial.
pub(super) fn judge<P: Puzzle>(survey: &mut Survey<'_, P>) {
    let mut edges = std::mem::take(&mut survey.edges);
    edges.sort_unstable_by_key(|&(target, ..)| target);
    let mut is_done = vec![false; survey.seen.len()];
    let mut queue: BinaryHeap<_> = survey.goals.iter().map(|&goal| Reverse((0, goal))).collect();
    while let Some(Reverse((key, id))) = queue.pop() {
        if std::mem::replace(&mut is_done[id.index()], true) {
            continue;
        }
        (survey.current, survey.states_with_route) = (Some(id), survey.states_with_route + 1);
        let (cost, state) = (P::Cost::from_key(key), &survey.state(id));
        let estimate = survey.puzzle.heuristic(state);
        // This may be as slow as a search's start, so only a sample is asked.
        if (id.index() == 0 || survey.states_with_route <= 1000) && survey.puzzle.is_unsolvable(state) {
            survey.report(
                Fault::Overestimate,
                id,
                format_args!("`is_unsolvable` says yes, but a route from here costs {cost}"),
            );
        } else if exceeds(estimate, cost) {
            survey.report(
                Fault::Overestimate,
                id,
                format_args!("it gives {estimate}, but a route from here to a goal costs {cost}"),
            );
        }
        let into = edges[edges.partition_point(|edge| edge.0 < id)..].iter().take_while(|edge| edge.0 == id);
        let waiting = into.filter(|edge| !is_done[edge.1.index()]);
        queue.extend(waiting.filter_map(|&(_, source, step)| Some(Reverse((cost.plus(step)?.key(), source)))));
    }
}
