//! What an engine makes of one position of a game with an opponent.

use std::ops::RangeInclusive;

use super::Reason;
use crate::puzzle::{Outcome, Score};

/// What a [`Player`](super::Player) has found out about a position of a game with an opponent.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Analysis {
    /// The best play that was found: each move's place among the moves of its state. If nothing `stopped` the player, it runs to the end
    /// of the game, or until a drawn position repeats.
    pub line: Vec<usize>,
    /// The worst and the best outcome that are still possible for the side to move.
    pub bounds: RangeInclusive<Outcome>,
    /// How good the position seems for that side, if its outcome is open.
    pub evaluation: Option<f64>,
    /// Why the player has not solved the position.
    pub stopped: Option<Reason>,
}

impl Analysis {
    /// A position that is solved, with its line of best play.
    pub fn solved(outcome: Outcome, line: Vec<usize>) -> Self {
        Self { line, bounds: outcome..=outcome, evaluation: None, stopped: None }
    }

    /// A `line` about which nothing is proved.
    pub fn unproved(line: Vec<usize>, stopped: Reason) -> Self {
        Self { line, bounds: Outcome::ANY, evaluation: None, stopped: Some(stopped) }
    }

    /// The outcome, if that is proved to the ply.
    pub fn outcome(&self) -> Option<Outcome> {
        (self.bounds.start() == self.bounds.end()).then_some(*self.bounds.start())
    }

    pub(crate) fn with_scores(self, (least, greatest): (Score, Score)) -> Self {
        Self { bounds: Outcome::from_score(least)..=Outcome::from_score(greatest), ..self }
    }

    pub(crate) fn scores(&self) -> (Score, Score) {
        (self.bounds.start().score(), self.bounds.end().score())
    }
}
