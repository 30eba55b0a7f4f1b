//! Tests jumps, subgoals and the network, by searching with them from states whose routes are known.

use std::cell::LazyCell;
use std::sync::Arc;

use super::survey::Survey;
use super::ways::{Ways, is_clearly_better};
use crate::contracts::Fault;
use crate::engine::{Claim, Context, Engine, Halt, Proof, Setup, claim_at_cost, replay};
use crate::engines::JumpAStar;
use crate::machine::HashSet;
use crate::network::{AtlasOf, Batch, Method, Pace};
use crate::puzzle::{Network, by_ref, if_offered, with_heuristic};
use crate::registry::NodeId;
use crate::{Cost, Puzzle};

/// Each test is a whole search, so only so many states get one.
const SEARCHES: usize = 100;

pub(super) fn judge<P: Puzzle>(survey: &mut Survey<'_, P>, onwards: &Ways<P::Cost>, setup: &Setup) {
    let puzzle = survey.puzzle;
    if_offered(puzzle.jumps(), |_| test_jumps(survey, onwards, setup));
    if_offered(puzzle.network(), |network| {
        let targets = network.targets();
        let listed = HashSet::from_iter(&targets);
        if let Some(&goal) = survey.goals.iter().find(|&&goal| !listed.contains(&survey.state(goal))) {
            survey.report(Fault::BadNetwork, goal, format_args!("it is a goal, but `targets` leaves it out"));
        } else if let Some(target) = targets.iter().find(|target| !puzzle.is_goal(target)) {
            survey.report_at(Fault::BadNetwork, None, format_args!("`targets` gives {target:?}, which is no goal"));
        }
    });
    if_offered(puzzle.subgoals(), |_| test_subgoals(survey, onwards, setup));
}

/// Some states with a known route, spread over the survey, each with the cost of that route.
fn sample<C: Copy>(onwards: &Ways<C>) -> impl Iterator<Item = (NodeId, C)> {
    let known = || (0..).map(NodeId::at).zip(&onwards.best).filter_map(|(id, way)| Some((id, (*way)?.cost)));
    known().step_by(known().count() / SEARCHES + 1)
}

/// What is left of the check's limits, with ten times its nodes for each search.
fn setup_for<P: Puzzle>(survey: &Survey<'_, P>, setup: &Setup) -> Setup {
    let mut setup = setup.clone();
    setup.limits.time = setup.limits.time.map(|time| time.saturating_sub(survey.context.elapsed()));
    setup.limits.nodes = setup.limits.nodes.map(|nodes| nodes.saturating_mul(10));
    (setup.limits.depth, setup.limits.cost, setup.on_progress) = (None, None, None);
    setup
}

/// Compares what a search has `found` from a state with the route that is `known`. Says whether to go on.
fn compare<P: Puzzle>(
    survey: &mut Survey<'_, P>,
    (id, known): (NodeId, P::Cost),
    found: Result<Claim<P::State>, Halt>,
    fault: Fault,
) -> bool {
    let cost_of = |claim| match claim {
        Claim::Route(states, _) => Ok(Some(replay(survey.puzzle, &survey.state(id), states)?.cost)),
        _ => Ok(None),
    };
    match found.and_then(cost_of) {
        Ok(Some(cost)) if !is_clearly_better::<P>(known, cost) => return true,
        Ok(Some(cost)) => {
            survey.report(fault, id, format_args!("they give a route at {cost}, but one from here costs {known}"))
        }
        Ok(None) => survey.report(fault, id, format_args!("they give no route, but one from here costs {known}")),
        Err(Halt::Fault(error)) => survey.report(fault, id, format_args!("{error}")),
        Err(Halt::Stopped(_)) => survey.has_skipped = true,
    }
    false
}

fn test_jumps<P: Puzzle>(survey: &mut Survey<'_, P>, onwards: &Ways<P::Cost>, setup: &Setup) {
    // An overestimate is another fault.
    let blind = with_heuristic(by_ref(survey.puzzle), |_| P::Cost::ZERO);
    sample(onwards).all(|known @ (id, _)| {
        survey.current = Some(id);
        let context = Context::for_puzzle(&blind, setup_for(survey, setup));
        compare(survey, known, JumpAStar::default().search(&blind, &survey.state(id), &context), Fault::BadJumps)
    });
}

fn test_subgoals<P: Puzzle>(survey: &mut Survey<'_, P>, onwards: &Ways<P::Cost>, setup: &Setup) {
    let (puzzle, goals) = (survey.puzzle, Vec::from_iter(survey.goals.iter().map(|&goal| survey.state(goal))));
    let context = Context::for_puzzle(puzzle, setup_for(survey, setup));
    let how = (Method::Landmarks(4), context.limits().nodes.unwrap_or(u64::MAX));
    let atlas =
        LazyCell::new(|| context.whole_preparation((true, 0), |own| Batch::new(true).prepare((puzzle, &[]), how, own)));
    sample(onwards).all(|known @ (id, _)| {
        survey.current = Some(id);
        let start = [survey.state(id)];
        let search = |atlas: Arc<AtlasOf<P>>| {
            survey.context.check()?;
            let Some(route) = atlas.route(puzzle, [&start, &goals], &mut Pace(None))? else {
                return Ok(Claim::Unsolvable);
            };
            claim_at_cost(
                (puzzle, &start),
                (route.states, route.cost, Proof::Cheapest),
                "the links must agree with the moves",
            )
        };
        compare(survey, known, Result::clone(&atlas).and_then(search), Fault::BadSubgoals)
    });
}
