//! One thread's games against chance, and what it learns from them.

use super::file::Shape;
use super::link::Link;
use super::options::{Phase, Training};
use super::table::Table;
use crate::Puzzle;
use crate::engine::{Error, draw_opening, require, roll};
use crate::puzzle::{Chance, Dice, Learnable, for_each_move, if_offered, openings_of};

/// An episode shorter than this is not worth a restart.
const SHORTEST_RESTART: usize = 20;
/// How many moves are played between two questions whether to go on.
const MOVES_UNASKED: usize = 256;
/// How many moves ahead of an update its weights are prefetched.
const PREFETCH_AHEAD: usize = 3;

/// What all threads and all the games of a mix share.
pub(crate) struct Course<'a> {
    pub(super) table: &'a Table,
    pub(super) training: &'a Training,
    pub(super) most_steps: usize,
    /// The most bytes for the buffers of one [`Pupil`].
    pub(super) most_bytes: usize,
}

/// Plays one game, its restarts and its detours, and learns from each.
type Pupil<'a> = Box<dyn FnMut(Phase, Dice, IsOverdue<'_>) -> Result<Outcome, Error> + 'a>;

/// A game without its types, so that a mix can hold any.
pub(crate) trait SelfPlay: Sync {
    fn shape(&self) -> Result<Shape, Error>;
    fn pupil<'a>(&'a self, course: &'a Course<'a>) -> Result<Pupil<'a>, Error>;
}

impl<P: Puzzle> SelfPlay for P {
    fn shape(&self) -> Result<Shape, Error> {
        self.chance().and_then(|chance| chance.learnable()).map(Shape::of).ok_or_else(not_learnable)
    }

    fn pupil<'a>(&'a self, course: &'a Course<'a>) -> Result<Pupil<'a>, Error> {
        let pupil = if_offered(self.chance(), |chance| {
            if_offered(chance.learnable(), |learnable| -> Result<Pupil<'a>, Error> {
                let discount = course.training.discount.unwrap_or_else(|| learnable.discount());
                require(discount > 0.0 && discount <= 1.0, "`discount` must be above 0 and at most 1")?;
                if !Link::of(learnable).is_valid() {
                    return Err(Error::BadPuzzle("`value_range` must be finite, and wider than one value".to_owned()));
                }
                let (openings, mut episode) = (openings_of(self), Episode::default());
                Ok(Box::new(move |phase, dice, is_overdue| {
                    let (puzzle, openings, discount) = (self, &openings, discount as f32);
                    let lesson = Lesson { puzzle, chance, learnable, openings, course, discount, phase };
                    lesson.game(&mut episode, dice, is_overdue)
                }))
            })
        });
        pupil.flatten().ok_or_else(not_learnable)?
    }
}

pub(crate) fn not_learnable() -> Error {
    Error::BadOption("this puzzle has nothing to learn: training needs a game with `Chance` and `Learnable`".to_owned())
}

/// One game of self-play.
struct Lesson<'a, P: Puzzle, C, L> {
    puzzle: &'a P,
    chance: &'a C,
    learnable: &'a L,
    openings: &'a [(f64, P::State)],
    course: &'a Course<'a>,
    discount: f32,
    phase: Phase,
}

/// A move that was made or considered.
struct Step<A> {
    after: A,
    /// The game's own reward.
    reward: f64,
    /// With the bonus.
    gain: f32,
    /// Where its active weights lie in the episode's list.
    active: std::ops::Range<usize>,
}

/// One thread's buffers.
struct Episode<A> {
    /// The afterstates from the opening to where a restart began.
    line: Vec<A>,
    steps: Vec<Step<A>>,
    active: Vec<u32>,
    options: Vec<Step<A>>,
    options_active: Vec<u32>,
}

impl<A> Default for Episode<A> {
    fn default() -> Self {
        let (steps, options) = (Vec::new(), Vec::new());
        Self { line: Vec::new(), steps, active: Vec::new(), options, options_active: Vec::new() }
    }
}

impl<A: Clone> Episode<A> {
    fn bytes(&self) -> usize {
        size_of_val(&self.line[..]) + size_of_val(&self.steps[..]) + size_of_val(&self.active[..])
    }

    /// Makes the line lead to where the next restart begins, and returns its end, unless there is too little to replay.
    fn take_back(&mut self, rewind: Option<u32>, dice: &mut Dice) -> Option<&A> {
        let (before, played) = (self.line.len(), self.steps.len());
        let kept = match rewind {
            None if played < SHORTEST_RESTART => return None,
            None => before + played / 2 + 1,
            // The median is `moves`. The long tail leads out of positions that were lost long ago.
            Some(moves) => {
                let taken_back = (f64::from(moves) / 2.0 / dice.fraction()).ceil() as usize;
                (before + played).checked_sub(taken_back).filter(|&kept| kept > 0)?
            }
        };
        self.line.truncate(kept);
        self.line.extend(self.steps[..kept.saturating_sub(before)].iter().map(|step| step.after.clone()));
        self.line.last()
    }
}

/// What came of a game.
#[derive(Default)]
pub(crate) struct Outcome {
    /// `None` if it was abandoned before its first end.
    pub score: Option<f64>,
    /// With those of its restarts and detours.
    pub moves: u64,
}

/// Hears the moves of a game so far, and says whether to abandon it.
type IsOverdue<'a> = &'a mut dyn FnMut(u64) -> bool;

impl<P: Puzzle, C: Chance<P::State, P::Move>, L: Learnable<P::State, C::After>> Lesson<'_, P, C, L> {
    fn game(
        &self,
        episode: &mut Episode<C::After>,
        mut dice: Dice,
        is_overdue: IsOverdue<'_>,
    ) -> Result<Outcome, Error> {
        let (mut outcome, mut replays) = (Outcome::default(), 0u32);
        // Gives whether the game ran to its end, or `None` if it was abandoned.
        let mut play = |episode: &mut Episode<C::After>, from, steps_left, dice: &mut Dice| {
            let before = outcome.moves;
            let ended =
                self.play_and_learn(episode, from, steps_left, dice, &mut |moves| is_overdue(before + moves))?;
            outcome.moves += episode.steps.len() as u64;
            outcome.score = outcome.score.or(ended.map(|(score, _)| score));
            replays = replays.wrapping_add(1);
            let is_abandoned = replays % 8 == 0 && is_overdue(outcome.moves);
            Ok::<_, Error>(ended.filter(|_| !is_abandoned).map(|(_, is_over)| is_over))
        };
        let (opening, mut steps_left) = (draw_opening(self.openings, &mut dice), self.course.most_steps);
        episode.line.clear();
        let mut is_over = play(episode, (opening, false), steps_left, &mut dice)?;
        for _ in 0..self.course.training.restarts {
            if is_over != Some(true) {
                break;
            }
            let Some(last) = episode.take_back(self.course.training.rewind, &mut dice) else { break };
            let state = roll(self.chance, last, &mut dice)?;
            steps_left = self.course.most_steps - episode.line.len();
            is_over = play(episode, (state, false), steps_left, &mut dice)?;
        }
        for _ in 0..self.course.training.detours {
            if is_over.is_none() {
                break;
            }
            let kept = dice.below(episode.steps.len());
            steps_left = if kept == 0 { self.course.most_steps } else { steps_left - kept };
            let state = match kept.checked_sub(1) {
                Some(last) => roll(self.chance, &episode.steps[last].after, &mut dice)?,
                None => draw_opening(self.openings, &mut dice),
            };
            is_over = play(episode, (state, true), steps_left, &mut dice)?;
        }
        Ok(outcome)
    }

    /// Returns the score, and whether the game ran to its end rather than to a known value. An abandoned game has neither,
    /// and teaches nothing.
    fn play_and_learn(
        &self,
        episode: &mut Episode<C::After>,
        (mut state, begins_at_random): (P::State, bool),
        steps_left: usize,
        dice: &mut Dice,
        is_overdue: IsOverdue<'_>,
    ) -> Result<Option<(f64, bool)>, Error> {
        episode.steps.clear();
        episode.active.clear();
        let (mut score, mut known_end) = (0.0, None);
        while known_end.is_none() && episode.steps.len() < steps_left && !self.puzzle.is_goal(&state) {
            if episode.steps.len() % MOVES_UNASKED == MOVES_UNASKED - 1 {
                if is_overdue(episode.steps.len() as u64) {
                    return Ok(None);
                }
                if episode.bytes() > self.course.most_bytes {
                    let steps = episode.steps.len();
                    return Err(Error::BadOption(format!(
                        "a game of {steps} moves does not fit in memory; limit the steps"
                    )));
                }
            }
            let Some(best) = self.best_option(episode, &state) else { break };
            let is_random = begins_at_random && episode.steps.is_empty();
            let mut step =
                episode.options.swap_remove(if is_random { dice.below(episode.options.len()) } else { best });
            score += step.reward;
            state = roll(self.chance, &step.after, dice)?;
            known_end = self.learnable.known_value(&step.after).map(|value| step.gain + value as f32);
            if known_end.is_none() {
                let first = episode.active.len();
                episode.active.extend_from_slice(&episode.options_active[step.active]);
                step.active = first..episode.active.len();
                episode.steps.push(step);
            }
        }
        let payoff = self.chance.payoff(&state);
        let end = known_end.unwrap_or_else(|| self.learnable.final_value(&state).unwrap_or(payoff) as f32);
        self.learn(episode, end)?;
        Ok(Some((score + payoff, known_end.is_none())))
    }

    /// Lists the state's moves as the episode's options, and returns the place of the best.
    #[inline]
    fn best_option(&self, episode: &mut Episode<C::After>, state: &P::State) -> Option<usize> {
        let Episode { options, options_active, .. } = episode;
        options.clear();
        options_active.clear();
        // All the indices first, so that the loads of all the moves overlap.
        for_each_move(self.puzzle, state, |mv, next| {
            let (after, first) = (self.chance.afterstate(&mv, next), options_active.len());
            self.learnable.active_weights(&after, options_active);
            let reward = self.chance.reward(state, &mv, &after);
            let bonus = if self.phase.bonus > 0.0 { self.phase.bonus * self.learnable.bonus(&after) } else { 0.0 };
            let gain = (reward + bonus) as f32;
            options.push(Step { after, reward, gain, active: first..options_active.len() });
        });
        let (mut best, mut best_value) = (0, f32::NEG_INFINITY);
        for (place, option) in options.iter().enumerate() {
            let learnt =
                || Link::of(self.learnable).value(self.course.table.sum(&options_active[option.active.clone()]));
            let value =
                option.gain + self.learnable.known_value(&option.after).map_or_else(learnt, |known| known as f32);
            if value > best_value {
                (best, best_value) = (place, value);
            }
        }
        (!options.is_empty()).then_some(best)
    }

    /// TD(λ), backwards, so that the end of a game reaches its opening in one pass.
    fn learn(&self, episode: &Episode<C::After>, end: f32) -> Result<(), Error> {
        let active = |step: &Step<C::After>| &episode.active[step.active.clone()];
        let (table, link, rate) = (self.course.table, Link::of(self.learnable), self.course.training.rate as f32);
        let (mut target, lambda) = (end, self.course.training.lambda as f32);
        for (place, step) in episode.steps.iter().enumerate().rev() {
            if !target.is_finite() {
                return Err(Error::BadPuzzle(format!("the value after {:?} is {target}", step.after)));
            }
            table.prefetch_for_update(active(&episode.steps[place.saturating_sub(PREFETCH_AHEAD)]));
            target *= self.discount;
            let error = link.error(table.sum(active(step)), target);
            let value = link.value(table.update(active(step), error, rate, self.phase.least_coherence));
            target = step.gain + lambda * target + (1.0 - lambda) * value;
        }
        Ok(())
    }
}
