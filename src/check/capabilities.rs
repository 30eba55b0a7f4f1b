//! Tests the contracts of the capabilities in one state.

use super::survey::Survey;
use super::{Fault, pruning};
use crate::Puzzle;
use crate::heuristics::{Breach, breach};
use crate::kernel::NodeId;
use crate::puzzle::{
    Arithmetic, Chance, Dense, Features, Learnable, Reverse, Symmetry, for_each_outcome, for_each_predecessor,
    if_offered, moves_from,
};

type Moves<P> = [(<P as Puzzle>::Move, <P as Puzzle>::State)];

pub(super) fn test<P: Puzzle>(survey: &mut Survey<'_, P>, id: NodeId, state: &P::State, moves: &Moves<P>) {
    let puzzle = survey.puzzle;
    if_offered(puzzle.dense(), |dense| {
        let (index, count) = (dense.index(state), dense.index_count());
        let owner = *survey.indexed.entry(index).or_insert(id);
        if index >= count {
            survey.report(Fault::DenseOverflow, id, format_args!("its index is {index}, and `index_count` is {count}"));
        } else if owner != id {
            let other = survey.state(owner);
            survey.report(Fault::DenseCollision, id, format_args!("it shares the index {index} with {other:?}"));
        }
    });
    if_offered(puzzle.features(), |features| {
        let mut facts = Vec::new();
        features.facts(state, &mut facts);
        test_range(survey, id, &facts, "fact_count", features.fact_count());
    });
    if let Some(detail) =
        if_offered(puzzle.symmetry(), |symmetry| symmetry_fault(puzzle, symmetry, state, moves)).flatten()
    {
        survey.report(Fault::BadSymmetry, id, format_args!("{detail}"));
    }
    if_offered(puzzle.reverse(), |reverse| {
        if puzzle.is_goal(state) && !survey.listed_goals.contains(state) {
            survey.report(Fault::BadReverse, id, format_args!("this is a goal, but `goals` does not list it"));
        }
        if let Some(detail) = reverse_fault(puzzle, reverse, state, moves) {
            survey.report(Fault::BadReverse, id, format_args!("{detail}"));
        }
    });
    if_offered(puzzle.reverse(), |_| {
        let (fault, detail) = match breach(puzzle, state, moves, &mut survey.dice) {
            None => return,
            Some(Breach::Projection(detail)) => (Fault::BadProjection, detail),
            Some(Breach::Share(detail)) => (Fault::BadShare, detail),
            Some(Breach::Labels(detail)) => (Fault::BadLabels, detail),
        };
        survey.report(fault, id, format_args!("{detail}"));
    });
    // `moves` is empty at a goal, but a count goes on from there.
    if puzzle.is_reversible() {
        let leads_back = |next: &P::State| moves_from(puzzle, next).iter().any(|(_, back)| back == state);
        if let Some((mv, next)) = moves_from(puzzle, state).iter().find(|(_, next)| !leads_back(next)) {
            survey.report(Fault::Irreversible, id, format_args!("{mv:?} leads to {next:?}, which has no move back"));
        }
    }
    if_offered(puzzle.pruning(), |own| pruning::test(survey, id, state, own));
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

fn symmetry_fault<P: Puzzle>(
    puzzle: &P,
    symmetry: &impl Symmetry<P::State>,
    state: &P::State,
    moves: &Moves<P>,
) -> Option<String> {
    let form = symmetry.canonical(state);
    if symmetry.canonical(&form) != form {
        return Some(format!("its canonical form is {form:?}, whose own form is another"));
    }
    if puzzle.is_goal(&form) != puzzle.is_goal(state) {
        return Some(format!("only one of it and its canonical form, {form:?}, is a goal"));
    }
    if puzzle.chance().is_some_and(|chance| chance.payoff(&form) != chance.payoff(state)) {
        return Some(format!("its canonical form, {form:?}, has another payoff"));
    }
    if form == *state || puzzle.is_goal(state) {
        return None;
    }
    let steps = |from: &P::State, moves: &Moves<P>| {
        moves.iter().map(|(mv, next)| (symmetry.canonical(next), puzzle.cost(from, mv, next))).collect::<Vec<_>>()
    };
    let (own, theirs) = (steps(state, moves), steps(&form, &moves_from(puzzle, &form)));
    [(&own, &theirs), (&theirs, &own)].into_iter().find_map(|(these, those)| {
        let is_matched = |(to, cost): &&(P::State, P::Cost)| {
            those.iter().any(|(other, price)| other == to && (price == cost || !cost.beats(*price)))
        };
        let (to, cost) = these.iter().find(|step| !is_matched(step))?;
        Some(format!(
            "only one of it and its canonical form, {form:?}, has a move of cost {cost} to a state like {to:?}"
        ))
    })
}

fn reverse_fault<P: Puzzle>(
    puzzle: &P,
    reverse: &impl Reverse<P::State, P::Move>,
    state: &P::State,
    moves: &Moves<P>,
) -> Option<String> {
    let mut fault = None;
    for (mv, next) in moves {
        let mut is_listed = false;
        for_each_predecessor(reverse, next, |back, previous| is_listed |= back == *mv && previous == *state);
        if !is_listed {
            return Some(format!("{mv:?} leads to {next:?}, whose predecessors lack this state with that move"));
        }
    }
    for_each_predecessor(reverse, state, |mv, previous| {
        if fault.is_none() && !moves_from(puzzle, &previous).iter().any(|(own, next)| *own == mv && next == state) {
            fault = Some(format!(
                "its predecessors include {mv:?} from {previous:?}, but that state has no such move to it"
            ));
        }
    });
    fault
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
