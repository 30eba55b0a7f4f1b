//! Games between two engines.

use std::ops::RangeInclusive;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use super::run::Runner;
use super::solver::Solver;
use crate::engine::{
    Context, Engine, Error, Halt, Player, Setup, Stopwatch, Turn, after_chance, ask_even_late, catch_panic,
    draw_opening,
};
use crate::machine::{HashMap, hash_of, lock};
use crate::puzzle::{Dice, Opponent, Side, legal_moves, openings_of};
use crate::{Cancel, Effort, Puzzle, Reason};

/// A game without chance begins with this many random moves, or two engines would always play the same one.
const RANDOM_PLIES: usize = 2;
/// A game is a draw after this many plies, unless the limit on steps says otherwise.
const MOST_PLIES: u64 = 1000;
/// So is one without chance in which a position comes this often.
const REPETITIONS: u8 = 3;

/// One engine's results against another.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Match {
    /// The games that it won.
    pub wins: u64,
    /// Those that nobody won.
    pub draws: u64,
    /// Those that it lost.
    pub losses: u64,
}

impl Match {
    /// How many games were played.
    pub fn games(&self) -> u64 {
        self.wins + self.draws + self.losses
    }

    /// Its share of the points, from 0 to 1. A draw is worth half of a win.
    pub fn score(&self) -> f64 {
        if self.games() == 0 { 0.5 } else { (self.wins as f64 + self.draws as f64 / 2.0) / self.games() as f64 }
    }

    /// Wilson's 95% interval for that share. Draws only make it wider than it need be.
    pub fn interval(&self) -> RangeInclusive<f64> {
        const Z: f64 = 1.959_964;
        let (games, score) = (self.games() as f64, self.score());
        let (middle, margin) = (games * score + Z * Z / 2.0, Z * (games * score * (1.0 - score) + Z * Z / 4.0).sqrt());
        ((middle - margin) / (games + Z * Z)).max(0.0)..=((middle + margin) / (games + Z * Z)).min(1.0)
    }

    /// Counts a game from its points.
    pub(crate) fn add(&mut self, points: f64) {
        *match points {
            1.0 => &mut self.wins,
            0.0 => &mut self.losses,
            _ => &mut self.draws,
        } += 1;
    }
}

impl<E: Engine> Solver<E> {
    /// Plays so many games of a puzzle with an [`Opponent`] against a `rival`.
    ///
    /// Games come in pairs that begin alike, with the sides swapped. Each solver's limits are for all its moves in one game, and a solver that
    /// reaches one without a move loses. A game without chance begins with two random moves, and is a draw when a position comes a third
    /// time. Any game is a draw after 1,000 plies, or this solver's limit on steps.
    pub fn play_match<P: Puzzle>(&self, rival: &Solver<impl Engine>, puzzle: &P, games: u64) -> Result<Match, Error> {
        let mut own = Runner(&self.engine).opposed_player(puzzle, &self.setup.limits)?;
        let mut other = Runner(&rival.engine).opposed_player(puzzle, &rival.setup.limits)?;
        let mut results = Match::default();
        for number in 0..games {
            let contestants = [(&mut *own, &self.setup), (&mut *other, &rival.setup)];
            results.add(play_match_game(puzzle, contestants, number)?.points);
        }
        Ok(results)
    }
}

type Contestant<'a, 'p, P> = (&'a mut (dyn Player<P> + 'p), &'a Setup);

/// One game of a match, as the first contestant sees it.
pub(crate) struct MatchGame<S, M> {
    pub states: Vec<S>,
    pub moves: Vec<M>,
    pub side: Side,
    /// 1, a half or 0.
    pub points: f64,
    /// The limit that left the loser without a move.
    pub forfeit: Option<Reason>,
    pub effort: Effort,
}

/// Runs only while its side thinks: the time of its earlier moves, and the stopwatch of this one.
type Clock = Arc<Mutex<(Duration, Option<Stopwatch>)>>;

fn read(clock: &Clock) -> Duration {
    let (before, running) = *lock(clock);
    before + running.map_or(Duration::ZERO, Stopwatch::elapsed)
}

/// Plays the game of this `number`, from 0. The first contestant has the first side in the even ones.
pub(crate) fn play_match_game<'p, P: Puzzle>(
    puzzle: &P,
    mut contestants: [Contestant<'_, 'p, P>; 2],
    number: u64,
) -> Result<MatchGame<P::State, P::Move>, Error> {
    let opponent =
        puzzle.opponent().ok_or_else(|| Error::BadOption("a match needs a game with an opponent".to_owned()))?;
    let (seed, most_plies) = (contestants[0].1.seed, contestants[0].1.limits.steps.unwrap_or(MOST_PLIES));
    let (mut dice, side) =
        (Dice::new(hash_of(&(seed, number / 2))), if number.is_multiple_of(2) { Side::First } else { Side::Second });
    let clocks = [Clock::default(), Clock::default()];
    let contexts = [0, 1].map(|seat| {
        let (clock, setup) = (Arc::clone(&clocks[seat]), contestants[seat].1.clone());
        let seed = hash_of(&(setup.seed, number, seat));
        Context::for_puzzle(puzzle, Setup { seed, clock: Some(Arc::new(move || read(&clock))), ..setup })
    });
    let play = || {
        contestants.iter_mut().for_each(|(player, _)| player.new_game());
        let (mut states, mut moves) = (vec![draw_opening(&openings_of(puzzle), &mut dice)], Vec::new());
        let mut visits = HashMap::<P::State, u8>::default();
        let (winner, forfeit) = loop {
            let state = &states[moves.len()];
            let mut legal = legal_moves(puzzle, state);
            let visits = puzzle
                .chance()
                .is_none()
                .then(|| *visits.entry(state.clone()).and_modify(|count| *count += 1).or_insert(1));
            if legal.is_empty() {
                break (opponent.winner(state), None);
            } else if visits == Some(REPETITIONS) || moves.len() as u64 >= most_plies {
                break (None, None);
            }
            if contexts.iter().filter_map(Context::cancel).any(Cancel::is_cancelled) {
                return Err(Error::Stopped(Reason::Cancelled));
            }
            let seat = usize::from(opponent.turn(state) != side);
            let place = if moves.len() < RANDOM_PLIES && puzzle.chance().is_none() {
                dice.below(legal.len())
            } else {
                let turn = Turn { state, moves: &legal, steps_left: most_plies - moves.len() as u64 + 1 };
                lock(&clocks[seat]).1 = Some(Stopwatch::start());
                let chosen = ask_even_late(contestants[seat].0, &turn, &contexts[seat]);
                let used = read(&clocks[seat]);
                *lock(&clocks[seat]) = (used, None);
                match chosen.and_then(|chosen| chosen.ok_or(Reason::Incomplete.into())) {
                    Err(Halt::Stopped(reason)) if reason != Reason::Cancelled => {
                        break (Some(!opponent.turn(state)), Some(reason));
                    }
                    chosen => chosen?,
                }
            };
            let (mv, next) = legal.swap_remove(place);
            states.push(after_chance(puzzle, &mv, next, &mut dice)?);
            moves.push(mv);
        };
        let points = winner.map_or(0.5, |winner| f64::from(u8::from(winner == side)));
        Ok(MatchGame { states, moves, side, points, forfeit, effort: contexts[0].effort() })
    };
    catch_panic(play)?
}

#[test]
fn the_interval_is_wilsons() {
    let percent = |wins, draws, losses| {
        let interval = Match { wins, draws, losses }.interval();
        [interval.start(), interval.end()].map(|end| (1000.0 * end).round() / 10.0)
    };
    assert_eq!([percent(10, 0, 0), percent(7, 2, 1), percent(0, 0, 0)], [[72.2, 100.0], [49.0, 94.3], [0.0, 100.0]]);
}
