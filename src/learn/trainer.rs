use std::io::{self, Write};
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::Duration;

use super::file::{FileError, MOST_WEIGHTS, Shape};
use super::self_play::{Episode, Lesson};
use super::table::{Experience, Table};
use super::weights::Weights;
use crate::engine::require;
use crate::engine::{Context, Setup, Stopwatch, catch_panic, must_have_clock};
use crate::kernel::thread_count;
use crate::puzzle::{Chance, Dice, Learnable, openings_of};
use crate::{Cancel, Error, Limits, Puzzle};

/// A game of self-play is cut here if no limit on steps is given.
const DEFAULT_STEPS: u64 = 1_000_000;
/// How long a game may go on once training should end. One that finishes keeps the run repeatable.
const GRACE: Duration = Duration::from_millis(100);
/// Sums of weights and of their errors must stay within an `f32`.
const LARGEST_START: f64 = 1e24;
/// What saving takes for each weight beside the table: its level, or the trial files of a limit on their size.
const SAVING_BYTES: usize = 2;
const FITTING_BYTES: usize = 7;

/// How to learn: the `train` field of a config.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(default, deny_unknown_fields))]
#[non_exhaustive]
pub struct Training {
    /// The most that one update may correct of an error, above 0 and up to 1. Each weight slows down by itself as its
    /// errors begin to cancel.
    pub rate: f64,
    /// How far an outcome reaches back: 0 learns from the next move's value alone, 1 from the end of the game alone.
    pub lambda: f64,
    /// Overrides the game's [`discount`](Learnable::discount).
    pub discount: Option<f64>,
    /// Where every weight starts. A high start makes self-play explore, at the price of slower learning.
    pub start: f64,
    /// How many times a game is replayed from the middle of its last try, so that late positions get more practice.
    pub restarts: u32,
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
            lambda: 0.5,
            discount: None,
            start: 0.0,
            restarts: 0,
            detours: 1,
            threads: 1,
            file_bytes: None,
        }
    }
}

/// A point on the learning curve: one call of [`Trainer::train`].
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct CurvePoint {
    /// The games of this call.
    pub games: u64,
    /// Their mean score, or NaN if there were none.
    pub mean_score: f64,
    /// The time that they took.
    pub elapsed: Duration,
}

/// Learns the weights of a [`Learnable`] game by self-play.
///
/// On one thread the result depends only on the seed and the number of games, however they are split between calls and
/// checkpoints.
pub struct Trainer<'a, P> {
    puzzle: &'a P,
    training: Training,
    seed: u64,
    cancel: Cancel,
    table: Table,
    /// What a limit on memory leaves for the games.
    spare_bytes: Option<u64>,
    experience: Experience,
}

impl<'a, P: Puzzle> Trainer<'a, P> {
    /// A trainer with untrained weights.
    pub fn new(puzzle: &'a P, training: Training, seed: u64) -> Result<Self, Error> {
        Self::within(puzzle, training, &Setup { seed, ..Setup::default() }, 0)
    }

    /// Fails at once unless training and saving fit the memory, also with a checkpoint of `resumed_bytes` to read.
    pub(crate) fn within(
        puzzle: &'a P,
        training: Training,
        setup: &Setup,
        resumed_bytes: usize,
    ) -> Result<Self, Error> {
        require(training.rate > 0.0 && training.rate <= 1.0, "`rate` must be above 0 and at most 1")?;
        require((0.0..=1.0).contains(&training.lambda), "`lambda` must be from 0 to 1")?;
        require(training.start.abs() <= LARGEST_START, "`start` must be a number from -1e24 to 1e24")?;
        let shape = puzzle.chance().and_then(|chance| chance.learnable()).map(Shape::of).ok_or_else(not_learnable)?;
        let saving = if training.file_bytes.is_some() { FITTING_BYTES } else { SAVING_BYTES };
        let beside = shape.count.saturating_mul(saving).max(resumed_bytes);
        let bytes = shape.count.saturating_mul(Table::BYTES_EACH).saturating_add(beside);
        let too_large = Error::BadOption(format!(
            "training {} weights takes {} MiB, which does not fit in memory; use a smaller table, or allow more",
            shape.count,
            bytes.div_ceil(1 << 20)
        ));
        let context = Context::new(setup.clone());
        let mut memory = context.memory();
        if shape.count > MOST_WEIGHTS || memory.set(bytes).is_err() {
            return Err(too_large);
        }
        let table = Table::new(shape, training.start as f32).map_err(|_| too_large)?;
        let spare_bytes = context.memory_left().map(|left| left.saturating_add(beside as u64));
        let (seed, cancel) = (setup.seed, setup.cancel.clone().unwrap_or_default());
        Ok(Self { puzzle, training, seed, cancel, table, spare_bytes, experience: Experience::default() })
    }

    /// Lets another thread stop training, as a limit does.
    #[must_use]
    pub fn cancel(self, cancel: Cancel) -> Self {
        Self { cancel, ..self }
    }

    /// Plays up to `games` more games and learns from them, and ends each game at `limits.steps`.
    ///
    /// It starts no game once this call has used `limits.time` or made `limits.nodes` moves. A game that is still under way
    /// a tenth of a second later is cut short, and only then does the result depend on the clock.
    pub fn train(&mut self, games: u64, limits: Limits) -> Result<CurvePoint, Error> {
        self.train_stretch(games, limits, limits)
    }

    /// Starts no game past the limits of the `stretch`, but cuts one short only past `limits`.
    pub(crate) fn train_stretch(&mut self, games: u64, stretch: Limits, limits: Limits) -> Result<CurvePoint, Error> {
        let threads = thread_count(self.training.threads);
        let chance = self.puzzle.chance().ok_or_else(not_learnable)?;
        let learnable = chance.learnable().ok_or_else(not_learnable)?;
        let discount = self.training.discount.unwrap_or_else(|| learnable.discount());
        require(discount > 0.0 && discount <= 1.0, "`discount` must be above 0 and at most 1")?;
        must_have_clock(&limits)?;
        let lesson = Lesson {
            puzzle: self.puzzle,
            chance,
            learnable,
            openings: &openings_of(self.puzzle),
            table: &self.table,
            rate: self.training.rate as f32,
            lambda: self.training.lambda as f32,
            discount: discount as f32,
            restarts: self.training.restarts,
            detours: self.training.detours,
            most_steps: limits.steps.unwrap_or(DEFAULT_STEPS).try_into().unwrap_or(usize::MAX),
            most_bytes: self
                .spare_bytes
                .and_then(|bytes| (bytes / threads as u64).try_into().ok())
                .unwrap_or(usize::MAX),
        };
        let (started, claimed, moves) = (Stopwatch::start(), AtomicU64::new(0), AtomicU64::new(0));
        let is_past = |limits: Limits, unbooked: u64| {
            self.cancel.is_cancelled()
                || limits.time.is_some_and(|limit| started.elapsed() >= limit)
                || limits.nodes.is_some_and(|limit| moves.load(Relaxed) + unbooked >= limit)
        };
        let next_game = || {
            let is_done = is_past(stretch, 0);
            claimed.fetch_update(Relaxed, Relaxed, |game| (!is_done && game < games).then_some(game + 1)).ok()
        };
        // The sum of the scores, and their number.
        let work = || {
            let (mut episode, mut scores, mut late_since) = (Episode::default(), (0.0, 0), None);
            let mut is_overdue =
                |made| is_past(limits, made) && late_since.get_or_insert_with(Stopwatch::start).elapsed() > GRACE;
            while let Some(game) = next_game() {
                let seed = Dice::new(self.seed).bits() ^ Dice::new(self.experience.games + game).bits().rotate_left(32);
                let outcome = lesson.game(&mut episode, Dice::new(seed), &mut is_overdue)?;
                scores = outcome.score.map_or(scores, |score| (scores.0 + score, scores.1 + 1));
                moves.fetch_add(outcome.moves.max(1), Relaxed);
            }
            Ok(scores)
        };
        let scores = std::thread::scope(|scope| {
            let helpers: Vec<_> = (1..threads).map(|_| scope.spawn(|| catch_panic(work)?)).collect();
            let own = catch_panic(work).and_then(|scores| scores);
            helpers.into_iter().filter_map(|helper| helper.join().ok()).chain([own]).collect::<Result<Vec<_>, Error>>()
        })?;
        let (total, games) = scores.into_iter().fold((0.0, 0), |sum, own| (sum.0 + own.0, sum.1 + own.1));
        self.experience.games += games;
        self.experience.moves += moves.into_inner();
        Ok(CurvePoint { games, mean_score: total / games as f64, elapsed: started.elapsed() })
    }

    /// The games played in all, those before a checkpoint included.
    pub fn games(&self) -> u64 {
        self.experience.games
    }

    /// The moves made in all, those of restarts included.
    pub fn moves(&self) -> u64 {
        self.experience.moves
    }

    /// The weights so far, ready for play.
    pub fn weights(&self) -> Weights {
        self.table.quantise(self.training.file_bytes)
    }

    /// All that is needed to go on later, unrounded, with a version and a checksum.
    pub fn checkpoint(&self) -> Vec<u8> {
        let mut file = Vec::new();
        // A vector takes any bytes.
        let _ = self.write_checkpoint(&mut file);
        file
    }

    pub(crate) fn write_checkpoint(&self, out: &mut dyn Write) -> io::Result<()> {
        self.table.write_checkpoint(self.experience, out)
    }

    /// Goes on from a [`checkpoint`](Trainer::checkpoint).
    pub fn resume(mut self, checkpoint: &[u8]) -> Result<Self, FileError> {
        self.experience = self.table.restore(checkpoint)?;
        Ok(self)
    }
}

pub(crate) fn not_learnable() -> Error {
    Error::BadOption("this puzzle has nothing to learn: training needs a game with `Chance` and `Learnable`".to_owned())
}
