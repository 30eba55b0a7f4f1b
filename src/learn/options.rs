//! The options of training, and what they come to as it goes on.

use crate::Error;
use crate::engine::require;

/// Sums of weights and of their errors must stay within an `f32`.
const LARGEST_START: f64 = 1e24;
/// After so many half-lives the bonus is not worked out at all.
const HALF_LIVES: f64 = 16.0;

/// How to learn: the `train` field of a config.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(default, deny_unknown_fields))]
#[non_exhaustive]
pub struct Training {
    /// The most that one update may correct of an error, above 0 and up to 1. Each weight slows down by itself as its
    /// errors begin to cancel.
    pub rate: f64,
    /// `(floor, moves)`: no weight slows to less than `floor` of the rate, from 0 to 1, and that floor falls evenly to 0
    /// over `moves`. Without it a long run soon stops learning.
    pub anneal: Option<(f64, u64)>,
    /// How far an outcome reaches back: 0 learns from the next move's value alone, 1 from the end of the game alone.
    pub lambda: f64,
    /// Overrides the game's [`discount`](crate::puzzle::Learnable::discount).
    pub discount: Option<f64>,
    /// Halves the game's [`bonus`](crate::puzzle::Learnable::bonus) every so many moves, so that it guides only the start.
    pub bonus_half_life: Option<u64>,
    /// Where every weight starts. A high start makes self-play explore, at the price of slower learning.
    pub start: f64,
    /// How many times a game is replayed from the middle of its last try, so that late positions get more practice.
    pub restarts: u32,
    /// Makes a restart take back about this many moves instead, and now and then far more. With many restarts, self-play
    /// then reaches the late positions that only a search would live to see.
    pub rewind: Option<u32>,
    /// How many times a game is then replayed from a random point with a random move, so that moves which look bad at
    /// first get their chance.
    pub detours: u32,
    /// 0 means every core. Only one thread repeats exactly from a seed.
    pub threads: usize,
    /// The most bytes for the file of weights. Rarely used weights are rounded or dropped to fit.
    pub file_bytes: Option<usize>,
}

impl Default for Training {
    fn default() -> Self {
        Self {
            rate: 1.0,
            anneal: None,
            lambda: 0.5,
            discount: None,
            bonus_half_life: None,
            start: 0.0,
            restarts: 0,
            rewind: None,
            detours: 1,
            threads: 1,
            file_bytes: None,
        }
    }
}

/// How one game of self-play learns.
#[derive(Clone, Copy)]
pub(crate) struct Phase {
    pub(super) least_coherence: f32,
    /// The part of the bonus that is left.
    pub(super) bonus: f64,
}

impl Training {
    pub(super) fn validate(&self) -> Result<(), Error> {
        require(self.rate > 0.0 && self.rate <= 1.0, "`rate` must be above 0 and at most 1")?;
        let is_valid = |(floor, moves)| (0.0..=1.0).contains(&floor) && moves > 0;
        require(self.anneal.is_none_or(is_valid), "`anneal` must be a floor from 0 to 1, and at least 1 move")?;
        require((0.0..=1.0).contains(&self.lambda), "`lambda` must be from 0 to 1")?;
        require(self.bonus_half_life != Some(0), "`bonus_half_life` must be at least 1 move")?;
        require(self.rewind != Some(0), "`rewind` must be at least 1 move")?;
        require(self.start.abs() <= LARGEST_START, "`start` must be a number from -1e24 to 1e24")
    }

    /// The phase of the game that follows so many moves of self-play.
    pub(super) fn phase(&self, moves: u64) -> Phase {
        let floor = self.anneal.map_or(0.0, |(floor, length)| floor * (1.0 - moves as f64 / length as f64).max(0.0));
        let half_lives = self.bonus_half_life.map_or(0.0, |half_life| moves as f64 / half_life as f64);
        Phase { least_coherence: floor as f32, bonus: if half_lives < HALF_LIVES { (-half_lives).exp2() } else { 0.0 } }
    }
}
