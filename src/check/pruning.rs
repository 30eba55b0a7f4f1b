//! Tests that a pruning loses no state.

use super::Fault;
use super::survey::Survey;
use crate::kernel::{HashMap, NodeId};
use crate::puzzle::{Arithmetic, Pruning, moves_from};
use crate::{Cost, Puzzle};

/// Each test is a small search, so beyond the first states only one in this many gets it.
const EVERY: u64 = 1024;
const FIRST: u64 = 32;
/// The search goes no deeper once a layer has this many sequences, or at this depth.
const WIDEST: usize = 1000;
const DEEPEST: usize = 8;

/// An allowed sequence: where it ends, its history, its cost and its moves.
type Sequence<P> = (<P as Puzzle>::State, u32, <P as Puzzle>::Cost, Vec<<P as Puzzle>::Move>);

/// Extends the allowed sequences from `state` a move at a time. Each extension that is ruled out must be matched by one that
/// is allowed, and that is no longer and no dearer.
pub(super) fn test<P: Puzzle>(
    survey: &mut Survey<'_, P>,
    id: NodeId,
    state: &P::State,
    pruning: &impl Pruning<P::Move>,
) {
    if survey.tested > FIRST && !survey.tested.is_multiple_of(EVERY) {
        return;
    }
    let puzzle = survey.puzzle;
    let mut least = HashMap::from_iter([(state.clone(), P::Cost::ZERO)]);
    let mut layer: Vec<Sequence<P>> = vec![(state.clone(), 0, P::Cost::ZERO, Vec::new())];
    for _ in 0..DEEPEST {
        let (mut next_layer, mut ruled_out) = (Vec::new(), Vec::new());
        for (from, history, so_far, moves) in &layer {
            // No engine goes on from a goal, and a sequence that meets one has done better than any other.
            if survey.context.check().is_err() || puzzle.is_goal(from) {
                return;
            }
            for (mv, to) in moves_from(puzzle, from) {
                let Some(cost) = so_far.plus(puzzle.cost(from, &mv, &to)) else { return };
                let (history, moves) = (pruning.after(*history, &mv), [&moves[..], &[mv]].concat());
                match history {
                    Some(history) => next_layer.push((to, history, cost, moves)),
                    None => ruled_out.push((to, cost, moves)),
                }
            }
        }
        for (to, _, cost, _) in &next_layer {
            let known = least.entry(to.clone()).or_insert(*cost);
            *known = if cost < known { *cost } else { *known };
        }
        let is_lost = |(to, cost, _): &&(_, P::Cost, _)| least.get(to).is_none_or(|&known| cost.beats(known));
        if let Some((to, _, moves)) = ruled_out.iter().find(is_lost) {
            let detail =
                format_args!("it rules out {moves:?}, and allows no way to {to:?} that is as short and as cheap");
            return survey.report(Fault::BadPruning, id, detail);
        }
        if next_layer.len() >= WIDEST {
            return;
        }
        layer = next_layer;
    }
}
