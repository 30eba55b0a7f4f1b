//! Tests a dominance against the best routes that a survey has seen.

use super::survey::Survey;
use super::ways::{Link, Ways, add, best_ways, is_clearly_better, links_from};
use crate::Puzzle;
use crate::contracts::Fault;
use crate::machine::hash_of;
use crate::puzzle::{Dominance, is_better};
use crate::registry::NodeId;

/// About how many pairs of states are compared in all, and at least how many for each state.
const MOST_PAIRS: usize = 20_000_000;
const LEAST_RIVALS: usize = 16;
/// How far along its own best route a state is compared.
const MOST_STEPS: usize = 64;

/// `into` has the moves by their targets, and `onwards` the best ways from each state to a goal.
pub(super) fn judge<P: Puzzle>(
    survey: &mut Survey<'_, P>,
    dominance: &impl Dominance<P::State>,
    into: Vec<Link<P::Cost>>,
    onwards: &Ways<P::Cost>,
) {
    let (nodes, is_closed) = (survey.seen.len(), closed_states(survey, &into));
    let mut from: Vec<_> = into.into_iter().map(|(target, source, cost)| (source, target, cost)).collect();
    from.sort_unstable_by_key(|link| link.0);
    let starts =
        (0..nodes).map(NodeId::at).filter(|&id| survey.visit(id).parent.is_none() && !survey.visit(id).is_backward);
    let so_far = best_ways::<P>(&from, nodes, starts, |node| node.index() as u64);
    if so_far.on_cycle.is_some() {
        return;
    }

    // Each reachable state that is no goal: its key's hash, its node, the cost up to it, and the best total through it.
    let member = |id: NodeId| {
        let (cost, onward) = (so_far.best[id.index()]?.cost, onwards.best[id.index()]);
        let total = match onward {
            Some(way) if way.moves == 0 => return None,
            Some(way) => Some(add::<P>(cost, way.cost)?),
            None => None,
        };
        survey.visit(id).is_tested.then(|| (hash_of(&dominance.key(&survey.seen.state(id))), id, cost, total))
    };
    let mut members = Vec::from_iter((0..nodes).map(NodeId::at).filter_map(member));
    members.sort_unstable_by_key(|member| (member.0, member.1));
    let rivals = (MOST_PAIRS / members.len().max(1)).max(LEAST_RIVALS);
    let (worth, best) = if P::MAXIMIZE { ("earns", "most") } else { ("costs", "least") };

    for alike in members.chunk_by(|a, b| a.0 == b.0) {
        for (place, &(_, id, cost, total)) in alike.iter().enumerate().filter(|(_, member)| is_closed[member.1.index()])
        {
            survey.current = Some(id);
            let (state, stride) = (survey.state(id), alike.len().div_ceil(rivals));
            let dominates = |other: NodeId| {
                let other = survey.seen.state(other);
                dominance.key(&state) == dominance.key(&other) && dominance.dominates(&state, &other)
            };
            let lost =
                alike.iter().skip(place % stride).step_by(stride).find_map(|&(_, other, its_cost, its_total)| {
                    let its_total =
                        its_total.filter(|&its| total.is_none_or(|own| is_clearly_better::<P>(its, own)))?;
                    (!is_better::<P>(its_cost, cost) && dominates(other)).then_some((other, its_total))
                });
            if let Some((other, its_total)) = lost {
                let own = total.map_or("none through this state reaches a goal".to_owned(), |total| {
                    format!("the {best} that one through this state {worth} is {total}")
                });
                let other = survey.state(other);
                survey.report(
                    Fault::BadDominance,
                    id,
                    format_args!("it dominates {other:?}, but a route through that {worth} {its_total}, and {own}"),
                );
            } else if let Some(other) = free_descendants::<P>(onwards, id).find(|&other| dominates(other)) {
                let other = survey.state(other);
                survey.report(
                    Fault::BadDominance,
                    id,
                    format_args!("it dominates {other:?}, which lies on its own best route"),
                );
            }
        }
    }
}

/// The states on the best route from `id` that it reaches at no cost, or with no reward. A search would compare them with it.
fn free_descendants<P: Puzzle>(onwards: &Ways<P::Cost>, id: NodeId) -> impl Iterator<Item = NodeId> {
    let way = |node: NodeId| onwards.best[node.index()];
    let line = std::iter::successors(Some(id), move |&node| way(node)?.next).skip(1).take(MOST_STEPS);
    line.filter(move |&node| way(node).zip(way(id)).is_some_and(|(its, own)| its.moves > 0 && its.cost == own.cost))
}

/// By node, whether the survey has seen all that it leads to. Only then is its best route known.
fn closed_states<P: Puzzle>(survey: &Survey<'_, P>, into: &[Link<P::Cost>]) -> Vec<bool> {
    let mut is_closed = Vec::from_iter((0..survey.seen.len()).map(NodeId::at).map(|id| survey.is_expanded(id)));
    let mut open = Vec::from_iter((0..is_closed.len()).filter(|&index| !is_closed[index]).map(NodeId::at));
    while let Some(node) = open.pop() {
        open.extend(
            links_from(into, node).map(|link| link.1).filter(|source| std::mem::take(&mut is_closed[source.index()])),
        );
    }
    is_closed
}
