use std::io::{self, Write};
use std::marker::PhantomData;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::Duration;

use super::file::MOST_WEIGHTS;
use super::options::Training;
use super::self_play::{Course, SelfPlay};
use super::table::{Experience, Table};
use super::weights::Weights;
use crate::engine::{Context, Setup, Stopwatch, catch_panic, must_have_clock};
use crate::puzzle::Dice;
use crate::registry::thread_count;
use crate::{Cancel, Error, Limits, Puzzle};

/// A game of self-play is cut here if no limit on steps is given.
const DEFAULT_STEPS: u64 = 1_000_000;
/// How long a game may go on once training should end. One that finishes keeps the run repeatable.
const GRACE: Duration = Duration::from_millis(100);
/// What saving takes for each weight beside the table: its level, or the trial files of a limit on their size.
const SAVING_BYTES: usize = 2;
const FITTING_BYTES: usize = 7;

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

#[derive(Clone, Copy, Default)]
pub(crate) struct Scores {
    total: f64,
    pub games: u64,
}

impl Scores {
    fn and(self, other: Self) -> Self {
        Self { total: self.total + other.total, games: self.games + other.games }
    }

    pub fn mean(self) -> f64 {
        self.total / self.games as f64
    }
}

/// Learns the weights of a [`Learnable`](crate::puzzle::Learnable) game by self-play.
///
/// On one thread the result depends only on the seed and the number of games, however they are split between calls and
/// checkpoints.
pub struct Trainer<'a, P> {
    /// The first is the `P`.
    mix: Vec<&'a dyn SelfPlay>,
    first: PhantomData<&'a P>,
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
}

impl<'a, P> Trainer<'a, P> {
    /// Fails at once unless training and saving fit the memory, also with a checkpoint of `resumed_bytes` to read.
    pub(crate) fn within(
        game: &'a dyn SelfPlay,
        training: Training,
        setup: &Setup,
        resumed_bytes: usize,
    ) -> Result<Self, Error> {
        training.validate()?;
        let shape = game.shape()?;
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
        let (mix, experience) = (vec![game], Experience::default());
        Ok(Self { mix, first: PhantomData, training, seed, cancel, table, spare_bytes, experience })
    }

    /// Adds a game to train the same weights on, such as the first with other odds. The games take turns, so one that is
    /// added twice gets twice the practice. It fails unless their layouts and counts of weights agree.
    pub fn mix(self, game: &'a impl Puzzle) -> Result<Self, Error> {
        self.mix_any(game)
    }

    pub(crate) fn mix_any(mut self, game: &'a dyn SelfPlay) -> Result<Self, Error> {
        let (first, other) = (self.table.shape(), game.shape()?);
        if *first != other {
            return Err(Error::BadOption(format!(
                "the games of a mix must share their weights, but one has {first} and another {other}"
            )));
        }
        self.mix.push(game);
        Ok(self)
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
        let started = Stopwatch::start();
        let all = self.train_stretch(games, limits, limits)?.into_iter().fold(Scores::default(), Scores::and);
        Ok(CurvePoint { games: all.games, mean_score: all.mean(), elapsed: started.elapsed() })
    }

    /// Starts no game past the limits of the `stretch`, but cuts one short only past `limits`. Returns the scores of each
    /// game of the mix.
    pub(crate) fn train_stretch(&mut self, games: u64, stretch: Limits, limits: Limits) -> Result<Vec<Scores>, Error> {
        must_have_clock(&limits)?;
        let threads = thread_count(self.training.threads);
        let pupil_bytes = self.spare_bytes.map(|bytes| bytes / (threads * self.mix.len()) as u64);
        let course = Course {
            table: &self.table,
            training: &self.training,
            most_steps: limits.steps.unwrap_or(DEFAULT_STEPS).try_into().unwrap_or(usize::MAX),
            most_bytes: pupil_bytes.and_then(|bytes| bytes.try_into().ok()).unwrap_or(usize::MAX),
        };
        let (mix, before, cancel, seed) = (&self.mix, self.experience, &self.cancel, self.seed);
        let (started, claimed, moves) = (Stopwatch::start(), AtomicU64::new(0), AtomicU64::new(0));
        let is_past = |limits: Limits, unbooked: u64| {
            cancel.is_cancelled()
                || limits.time.is_some_and(|limit| started.elapsed() >= limit)
                || limits.nodes.is_some_and(|limit| moves.load(Relaxed) + unbooked >= limit)
        };
        let next_game = || {
            let is_done = is_past(stretch, 0);
            claimed.fetch_update(Relaxed, Relaxed, |game| (!is_done && game < games).then_some(game + 1)).ok()
        };
        let work = || {
            let mut pupils = mix.iter().map(|game| game.pupil(&course)).collect::<Result<Vec<_>, _>>()?;
            let (mut scores, mut late_since) = (vec![Scores::default(); mix.len()], None);
            let mut is_overdue =
                |made| is_past(limits, made) && late_since.get_or_insert_with(Stopwatch::start).elapsed() > GRACE;
            while let Some(game) = next_game() {
                let (number, phase) = (before.games + game, course.training.phase(before.moves + moves.load(Relaxed)));
                let dice = Dice::new(Dice::new(seed).bits() ^ Dice::new(number).bits().rotate_left(32));
                let turn = (number % mix.len() as u64) as usize;
                let outcome = pupils[turn](phase, dice, &mut is_overdue)?;
                scores[turn] = outcome.score.map_or(scores[turn], |total| scores[turn].and(Scores { total, games: 1 }));
                moves.fetch_add(outcome.moves.max(1), Relaxed);
            }
            Ok(scores)
        };
        let scores = std::thread::scope(|scope| {
            let helpers: Vec<_> = (1..threads).map(|_| scope.spawn(|| catch_panic(work)?)).collect();
            let own = catch_panic(work).and_then(|scores| scores);
            helpers.into_iter().filter_map(|helper| helper.join().ok()).chain([own]).collect::<Result<Vec<_>, Error>>()
        })?;
        let of_game = |turn: usize| scores.iter().map(|own| own[turn]).fold(Scores::default(), Scores::and);
        let scores: Vec<_> = (0..mix.len()).map(of_game).collect();
        self.experience.games += scores.iter().map(|scores| scores.games).sum::<u64>();
        self.experience.moves += moves.into_inner();
        Ok(scores)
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
        let _ = self.write_checkpoint(&[], &mut file);
        file
    }

    /// The `note` is the caller's own, and is kept with it.
    pub(crate) fn write_checkpoint(&self, note: &[u8], out: &mut dyn Write) -> io::Result<()> {
        self.table.write_checkpoint(self.experience, note, out)
    }

    /// Goes on from a [`checkpoint`](Trainer::checkpoint).
    pub fn resume(mut self, checkpoint: &[u8]) -> Result<Self, Error> {
        self.experience = self.table.restore(checkpoint)?;
        Ok(self)
    }
}
