//! Tests the contracts of the capabilities in one state.

use super::outcomes;
use super::survey::Survey;
use crate::Puzzle;
use crate::contracts::reverse::Matching;
use crate::contracts::{Fault, Step, dense, packing, patterns, permutations, pruning, reverse, symmetry};
use crate::puzzle::{
    Chance, Dense, Features, Learnable, Priced, for_each_outcome, if_offered, priced_moves_from, priced_moves_into,
};
use crate::registry::NodeId;

/// A test of the pruning is a small search, so beyond the first states only one in this many gets it.
const PRUNING_EVERY: u64 = 1024;
const PRUNING_FIRST: u64 = 32;
const PRUNING_WIDTH: usize = 1000;

type Moves<P> = [Priced<P>];

fn steps<'a, P: Puzzle>(from: &'a P::State, moves: &'a Moves<P>) -> impl Iterator<Item = Step<'a, P>> {
    moves.iter().map(move |priced| Step::leaving(from, priced))
}

pub(super) fn test<P: Puzzle>(survey: &mut Survey<'_, P>, id: NodeId, state: &P::State, moves: &Moves<P>) {
    let puzzle = survey.puzzle;
    if_offered(puzzle.dense(), |dense| {
        let (index, count) = (dense.index(state), dense.index_count());
        let owner = *survey.indexed.entry(index).or_insert(id);
        if index >= count {
            survey.note(id, Err(dense::overflow(index, count)));
        } else if owner != id {
            survey.note(id, Err(dense::collision(index, &survey.state(owner))));
        }
    });
    if_offered(puzzle.features(), |features| {
        let mut facts = Vec::new();
        features.facts(state, &mut facts);
        test_range(survey, id, &facts, "fact_count", features.fact_count());
    });
    if_offered(puzzle.symmetry(), |own| survey.note(id, symmetry::test(puzzle, own, state)));
    if_offered(puzzle.opponent(), |own| outcomes::test(survey, own, id, (state, moves)));
    if_offered(puzzle.packing(), |own| survey.note(id, packing::test(own, state)));
    // No search of a puzzle that maximises uses these.
    if_offered(puzzle.permutations().filter(|_| !P::MAXIMIZE), |own| {
        survey.note(id, permutations::test(puzzle, own, state));
    });
    if_offered(puzzle.reverse().filter(|_| !P::MAXIMIZE), |_| {
        survey.note(id, reverse::test_goal(puzzle.is_goal(state), survey.listed_goals.contains(state)));
        let previous = priced_moves_into(puzzle, state);
        let test_predecessor =
            |priced| reverse::test_predecessor(puzzle, &Step::entering(state, priced), Matching::ByName);
        let tested = steps(state, moves)
            .try_for_each(|step| reverse::test_move(puzzle, &step, Matching::ByName))
            .and_then(|()| previous.iter().try_for_each(test_predecessor));
        survey.note(id, tested);
        let tested = steps(state, moves).try_for_each(|step| patterns::test(puzzle, &step, &mut survey.dice));
        survey.note(id, tested);
    });
    // `moves` is empty at a goal, but a count goes on from there.
    if puzzle.is_reversible() {
        let moves = priced_moves_from(puzzle, state);
        survey.note(id, steps(state, &moves).try_for_each(|step| reverse::test_undoing(puzzle, &step)));
    }
    let is_pruning_due = survey.tested <= PRUNING_FIRST || survey.tested.is_multiple_of(PRUNING_EVERY);
    if_offered(puzzle.pruning().filter(|_| is_pruning_due && !P::MAXIMIZE), |own| {
        survey.note(id, pruning::test(puzzle, own, state, PRUNING_WIDTH, &|| survey.context.check().is_err()));
    });
    if_offered(puzzle.chance().filter(|_| moves.is_empty()), |chance| {
        test_scores(survey, id, [("payoff", chance.payoff(state)), ("evaluate_end", chance.evaluate_end(state))]);
    });
}

fn test_range<P: Puzzle>(survey: &mut Survey<'_, P>, id: NodeId, indices: &[u32], name: &str, count: usize) {
    if let Some(index) = indices.iter().find(|&&index| index as usize >= count) {
        survey.report(Fault::IndexOutOfRange, id, format_args!("it gives {index}, and `{name}` is {count}"));
    }
}

fn test_scores<P: Puzzle>(survey: &mut Survey<'_, P>, id: NodeId, scores: [(&str, f64); 2]) {
    if let Some((name, score)) = scores.into_iter().find(|(_, score)| !score.is_finite()) {
        survey.report(Fault::BadScore, id, format_args!("`{name}` gives {score}"));
    }
}

pub(super) fn test_odds<P: Puzzle>(
    survey: &mut Survey<'_, P>,
    id: NodeId,
    what: &str,
    odds: impl Iterator<Item = f64> + Clone,
) {
    let sum: f64 = odds.clone().sum();
    if let Some(bad) = odds.into_iter().find(|odds| !(0.0..).contains(odds)) {
        survey.report(Fault::BadProbabilities, id, format_args!("{what} include the probability {bad}"));
    } else if (sum - 1.0).abs() > 1e-6 {
        survey.report(Fault::BadProbabilities, id, format_args!("the probabilities of {what} sum to {sum}, not 1"));
    }
}

/// Tests one move of a game, and returns its possible outcomes.
pub(super) fn test_chance<P: Puzzle>(
    survey: &mut Survey<'_, P>,
    chance: &impl Chance<P::State, P::Move>,
    id: NodeId,
    (state, mv, next): (&P::State, &P::Move, P::State),
) -> Vec<P::State> {
    let after = chance.afterstate(mv, next);
    let mut outcomes = Vec::new();
    for_each_outcome(chance, &after, |odds, outcome| outcomes.push((odds, outcome)));
    test_odds(survey, id, &format!("the outcomes of {mv:?}"), outcomes.iter().map(|outcome| outcome.0));
    let outcomes: Vec<_> = outcomes.into_iter().filter(|outcome| outcome.0 > 0.0).map(|outcome| outcome.1).collect();
    if let Some(drawn) = chance.sample(&after, &mut survey.dice).filter(|drawn| !outcomes.contains(drawn)) {
        survey.report(
            Fault::BadProbabilities,
            id,
            format_args!("after {mv:?}, `sample` drew {drawn:?}, which `outcomes` lacks"),
        );
    }
    if let Some(learnable) = chance.learnable() {
        let mut active = Vec::new();
        learnable.active_weights(&after, &mut active);
        test_range(survey, id, &active, "weight_count", learnable.weight_count());
    }
    test_scores(survey, id, [("reward", chance.reward(state, mv, &after)), ("evaluate", chance.evaluate(&after))]);
    outcomes
}
