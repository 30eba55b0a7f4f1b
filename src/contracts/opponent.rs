//! The hooks of a game with an opponent tell the truth.

use std::fmt::Debug;

use super::fault::{Breach, Fault, breach};
use crate::Puzzle;
use crate::puzzle::{Opponent, Outcome, Score, Symmetry, WON, bounds_before_move, final_score, legal_moves};

/// Compares the `bounds` of a state that is no goal with what is `known` without them.
pub(crate) fn test_bounds<S, M>(
    opponent: &impl Opponent<S, M>,
    state: &S,
    known: (Score, Score),
) -> Result<(), Breach> {
    let (bounds, [worst, best]) = (opponent.bounds(state), [known.0, known.1].map(Outcome::from_score));
    let truth = match () {
        () if bounds.is_empty() => "that holds no outcome; the worst comes first".to_owned(),
        () if *bounds.start() <= best && worst <= *bounds.end() => return Ok(()),
        () if worst == best => format!("its outcome is {worst:?}"),
        () if worst > *bounds.end() => format!("its outcome is {worst:?} or better"),
        () => format!("its outcome is {best:?} or worse"),
    };
    breach(Fault::BadBounds, format_args!("`bounds` gives {bounds:?}, but {truth}"))
}

/// The least and the greatest score of a state by plain minimax, which lists about `budget` moves.
pub(crate) fn glance<P: Puzzle>(
    puzzle: &P,
    opponent: &impl Opponent<P::State, P::Move>,
    state: &P::State,
    budget: usize,
) -> (Score, Score) {
    if budget == 0 && !puzzle.is_goal(state) {
        return (-WON, WON);
    }
    let moves = legal_moves(puzzle, state);
    let of_move = |(_, next): &(_, P::State)| {
        let bounds = glance(puzzle, opponent, next, budget / (moves.len() + 1));
        bounds_before_move(bounds, opponent.turn(next) == opponent.turn(state))
    };
    let best = moves.iter().map(of_move).reduce(|best, other| (best.0.max(other.0), best.1.max(other.1)));
    best.unwrap_or_else(|| [final_score(opponent, state); 2].into())
}

pub(crate) fn test_evaluation(value: f64) -> Result<(), Breach> {
    if value.is_finite() { Ok(()) } else { breach(Fault::BadScore, format_args!("`evaluate` gives {value}")) }
}

/// `earlier` is the last state that had the same `key`.
pub(crate) fn test_key<S: Eq + Debug>(key: u64, state: &S, earlier: &S) -> Result<(), Breach> {
    if state == earlier {
        Ok(())
    } else {
        breach(Fault::KeyCollision, format_args!("{earlier:?} has its key too, {key}"))
    }
}

/// A state and its canonical `form` are the same game for the side to move, though that may be the other side.
pub(super) fn test_form<P: Puzzle>(
    (puzzle, symmetry): (&P, &impl Symmetry<P::State>),
    opponent: &impl Opponent<P::State, P::Move>,
    state: &P::State,
    form: &P::State,
) -> Result<(), Breach> {
    let [own, theirs] = [state, form].map(|from| {
        let moves = legal_moves(puzzle, from);
        let step = |(_, next): (_, P::State)| (symmetry.canonical(&next), opponent.turn(&next) == opponent.turn(from));
        Vec::from_iter(moves.into_iter().map(step))
    });
    let is_within = |these: &[_], those: &[_]| these.iter().all(|step| those.contains(step));
    let difference = match () {
        () if own.is_empty() && final_score(opponent, state) != final_score(opponent, form) => "how the game has ended",
        () if !is_within(&own, &theirs) || !is_within(&theirs, &own) => "which moves pass the turn",
        () => return Ok(()),
    };
    breach(Fault::BadSymmetry, format_args!("it differs from its canonical form, {form:?}, in {difference}"))
}
