//! A pruning loses no state.

use std::collections::HashMap;

use foldhash::fast::FixedState;

use super::fault::{Breach, Fault, breach};
use crate::puzzle::{Arithmetic, Pruning, priced_moves_from};
use crate::{Cost, Puzzle};

/// The most moves in a sequence.
const DEEPEST: usize = 8;

/// An allowed sequence: where it ends, its history, its cost and its moves.
type Sequence<P> = (<P as Puzzle>::State, u32, <P as Puzzle>::Cost, Vec<<P as Puzzle>::Move>);

/// Extends the allowed sequences from `state` a move at a time. Each extension that is ruled out must be matched by one that
/// is allowed, and that is no longer and no dearer. It ends at a layer of `widest` sequences, or once it `must_stop`.
pub(crate) fn test<P: Puzzle>(
    puzzle: &P,
    pruning: &impl Pruning<P::Move>,
    state: &P::State,
    widest: usize,
    must_stop: &dyn Fn() -> bool,
) -> Result<(), Breach> {
    let mut least = HashMap::<_, _, FixedState>::from_iter([(state.clone(), P::Cost::ZERO)]);
    let mut layer: Vec<Sequence<P>> = vec![(state.clone(), 0, P::Cost::ZERO, Vec::new())];
    for _ in 0..DEEPEST {
        let (mut next_layer, mut ruled_out) = (Vec::new(), Vec::new());
        for (from, history, so_far, moves) in &layer {
            // No engine goes on from a goal, and a sequence that meets one has done better than any other.
            if must_stop() || puzzle.is_goal(from) {
                return Ok(());
            }
            for (mv, to, step) in priced_moves_from(puzzle, from) {
                let Some(cost) = so_far.plus(step) else { return Ok(()) };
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
            return breach(Fault::BadPruning, detail);
        }
        if next_layer.len() >= widest {
            break;
        }
        layer = next_layer;
    }
    Ok(())
}
