//! The outcomes of a game with an opponent, in words.

use std::ops::RangeInclusive;

use crate::engine::{Analysis, Context, Error, Player, Setup, catch_panic};
use crate::plugin::Notation;
use crate::puzzle::Outcome::{self, Draw, Loss, Win};
use crate::puzzle::moves_from;
use crate::runner::analyse_moves;

/// As in the field `outcome` of the JSON.
pub(super) fn word(outcome: Outcome) -> &'static str {
    match outcome {
        Win(_) => "win",
        Draw => "draw",
        Loss(_) => "loss",
    }
}

/// What is known of a position, for the side to move.
pub(super) fn described(bounds: &RangeInclusive<Outcome>, evaluation: Option<f64>) -> String {
    let proved = match (*bounds.start(), *bounds.end()) {
        (worst, best) if worst == best => return worst.to_string(),
        (Win(most), Win(least)) => return format!("win in {} to {most} plies", least.max(1)),
        (Loss(least), Loss(most)) => return format!("loss in {} to {most} plies", least.max(1)),
        (Draw, _) => Some("draw or win".to_owned()),
        (_, Draw) => Some("draw or loss".to_owned()),
        (Loss(loss), Win(win)) if loss.min(win) > 2 => {
            Some(format!("no win or loss within {} plies", loss.min(win) - 1))
        }
        _ => None,
    };
    let parts = [proved, evaluation.map(|value| format!("evaluation {:+.3}", value + 0.0))];
    parts
        .into_iter()
        .flatten()
        .reduce(|proved, value| format!("{proved}, {value}"))
        .unwrap_or("outcome unknown".to_owned())
}

/// Each move of a state by its name.
pub(super) fn named_analyses<P: Notation>(
    player: &mut dyn Player<P>,
    puzzle: &P,
    state: &P::State,
    setup: Setup,
) -> Result<Vec<(String, Analysis)>, Error> {
    let analyses = catch_panic(|| analyse_moves(player, puzzle, state, &Context::for_puzzle(puzzle, setup)))??;
    let names = moves_from(puzzle, state).into_iter().map(|(mv, next)| puzzle.name_step(state, &mv, &next));
    Ok(names.zip(analyses).map(|(name, (_, analysis))| (name, analysis)).collect())
}

/// Each move and what it is worth, the best first.
pub(super) fn ranked(mut analyses: Vec<(String, Analysis)>) -> Vec<(String, String)> {
    let merit = |analysis: &Analysis| match analysis.scores() {
        (win @ 1.., _) => (win, 0.0),
        (_, loss @ ..0) => (loss, 0.0),
        _ => (0, analysis.evaluation.unwrap_or(0.0)),
    };
    analyses.sort_by(|(_, a), (_, b)| merit(b).0.cmp(&merit(a).0).then(merit(b).1.total_cmp(&merit(a).1)));
    analyses.into_iter().map(|(name, analysis)| (name, described(&analysis.bounds, analysis.evaluation))).collect()
}
