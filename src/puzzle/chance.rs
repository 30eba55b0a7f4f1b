use std::convert::Infallible;
use std::fmt::Debug;
use std::hash::Hash;
use std::ops::RangeInclusive;

use super::absent::Absent;
use super::sinks::OutcomeSink;
use super::{Dice, Outcomes};

/// Turns a puzzle into a game of chance, in which a player tries to maximise the score.
///
/// A turn has two halves. The player picks one of [`Puzzle::moves`](super::Puzzle::moves), which gives an *afterstate*,
/// and chance then picks one of its [`outcomes`](Chance::outcomes). The game ends at a goal or when there is no move.
/// Its score is the sum of the rewards and the final payoff.
#[diagnostic::on_unimplemented(
    note = "`Puzzle::chance` returns `Some(self)` only beside `impl Chance<{S}, {M}> for {Self}`"
)]
pub trait Chance<S, M>: Sync {
    /// The position after the player's move and before chance acts. It may be the state type itself.
    type After: Clone + Eq + Hash + Debug + Send + Sync + 'static;

    /// The afterstate of a pair that [`Puzzle::moves`](super::Puzzle::moves) gave.
    fn afterstate(&self, mv: &M, next: S) -> Self::After;

    /// Calls `out.add(probability, state)` for each thing that chance may do. The probabilities sum to 1.
    fn outcomes(&self, after: &Self::After, out: &mut impl Outcomes<S>);

    /// What the last state of a game adds to the score.
    fn payoff(&self, last: &S) -> f64;

    /// What a move adds to the score.
    fn reward(&self, from: &S, mv: &M, after: &Self::After) -> f64 {
        let _ = (from, mv, after);
        0.0
    }

    /// The states in which a game may begin. If there are none, it begins at [`Puzzle::start`](super::Puzzle::start).
    fn openings(&self, out: &mut impl Outcomes<S>) {
        let _ = out;
    }

    /// How good an afterstate is, for a search that looks no further. Only the order and the gaps matter, and rewards
    /// on the way are added to it. The default is the mean payoff if the game ended once chance had acted.
    fn evaluate(&self, after: &Self::After) -> f64 {
        let mut mean = 0.0;
        for_each_outcome(self, after, |probability, state| mean += probability * self.payoff(&state));
        mean
    }

    /// How good the last state of a game is, on the scale of [`evaluate`](Chance::evaluate). Override the two together:
    /// a search that weighs a payoff against an evaluation on another scale may prefer to lose.
    fn evaluate_end(&self, last: &S) -> f64 {
        self.payoff(last)
    }

    /// Draws one outcome, or `None` if there is none. Override it if that is quicker than listing them all.
    fn sample(&self, after: &Self::After, dice: &mut Dice) -> Option<S> {
        let (mut left, mut drawn) = (dice.fraction(), None);
        for_each_outcome(self, after, |probability, state| {
            if left >= 0.0 && probability > 0.0 {
                drawn = Some(state);
                left -= probability;
            }
        });
        drawn
    }

    /// If chance matters little after this move, how many sampled outcomes may stand for all of them. A player that is
    /// short of time then looks much further ahead.
    fn enough_samples(&self, after: &Self::After) -> Option<usize> {
        let _ = after;
        None
    }

    /// Whether [`evaluate`](Chance::evaluate) forecasts the rest of the game from `state` on without bias, as trained weights
    /// do. A paced search then compares values from different depths: it follows likely lines further, and skips moves
    /// that are far behind.
    fn is_calibrated(&self, state: &S) -> bool {
        let _ = state;
        false
    }

    /// The one afterstate that stands for all with the same future, such as mirror images.
    fn canonical_after(&self, after: Self::After) -> Self::After {
        after
    }

    /// The share of a game's remaining time that the move from `state` deserves, from 0 to 1. Give more where a mistake
    /// ends the game, and 0 once the score cannot rise.
    fn time_share(&self, state: &S, steps_left: u64) -> f64 {
        let _ = state;
        1.0 / steps_left.clamp(1, 200) as f64
    }

    /// Lets `solve train` learn an evaluation. Implement [`Learnable`] and return `Some(self)`.
    fn learnable(&self) -> Option<&impl Learnable<S, Self::After>> {
        None::<&Absent>
    }
}

/// An evaluation that self-play can learn: the sum of a few weights out of a large table.
///
/// The game names the weights that are active in an afterstate, and the `learn` module finds their values.
#[diagnostic::on_unimplemented(
    note = "`Chance::learnable` returns `Some(self)` only beside `impl Learnable<{S}, {A}> for {Self}`"
)]
pub trait Learnable<S, A>: Sync {
    /// The size of the table.
    fn weight_count(&self) -> usize;

    /// Gives the indices of the weights that are active in `after`, as in `out.extend([3, 17])`.
    fn active_weights(&self, after: &A, out: &mut impl Extend<u32>);

    /// A line of text that changes whenever the meaning of the indices does. It is stored with the weights, so that a
    /// file for another game is refused. If it is empty, as by default, the name of this type stands in for it.
    fn layout(&self) -> String {
        String::new()
    }

    /// The least and the greatest value, if a value is a chance or lies between bounds for another reason. The sum of the
    /// weights is then the log-odds of its place in the range, so risks multiply and small ones are told apart. Precision
    /// is best near 0, so give a risk as `-1.0..=0.0`.
    fn value_range(&self) -> Option<RangeInclusive<f64>> {
        None
    }

    /// A reward for reaching `after` that only learning sees. With 1 here and 0 as the
    /// [`final_value`](Learnable::final_value), the weights learn how many moves are left to live.
    fn bonus(&self, after: &A) -> f64 {
        let _ = after;
        0.0
    }

    /// What a reward is worth if it comes one move later, above 0 and up to 1. Just under 1, it keeps the luck of a long
    /// game's far future from drowning the differences between moves.
    fn discount(&self) -> f64 {
        1.0
    }

    /// The whole value of an afterstate beyond which there is nothing to learn, such as a win. Self-play stops there.
    fn known_value(&self, after: &A) -> Option<f64> {
        let _ = after;
        None
    }

    /// What learning aims at in a game's last state, if not its payoff. A finer measure of progress learns faster.
    fn final_value(&self, last: &S) -> Option<f64> {
        let _ = last;
        None
    }
}

/// Calls `visit` with the probability of each outcome of `after`, and its state.
#[inline(always)]
pub fn for_each_outcome<S, M, C: Chance<S, M> + ?Sized>(chance: &C, after: &C::After, visit: impl FnMut(f64, S)) {
    chance.outcomes(after, &mut OutcomeSink(visit));
}

impl<S, M> Chance<S, M> for Absent {
    type After = Infallible;

    fn afterstate(&self, _: &M, _: S) -> Infallible {
        self.0
    }
    fn outcomes(&self, _: &Infallible, _: &mut impl Outcomes<S>) {}
    fn payoff(&self, _: &S) -> f64 {
        match self.0 {}
    }
}

impl<S, A> Learnable<S, A> for Absent {
    fn weight_count(&self) -> usize {
        match self.0 {}
    }
    fn active_weights(&self, _: &A, _: &mut impl Extend<u32>) {}
}
