//! Monte Carlo tree search on a puzzle without chance.

use super::lookahead::Learnt;
use super::pace::Pace;
use crate::Puzzle;
use crate::engine::{Context, Halt, Meter, Player, Turn};
use crate::machine::HashMap;
use crate::puzzle::{Priced, priced_moves_from};
use crate::registry::Estimator;

const LONGEST_TRIAL: usize = 64;
const DEFAULT_TRIALS: u64 = 32;

/// Each trial descends by upper confidence bounds to a new state. Nothing is random, so it backs up the best value and
/// not the mean, into estimates that last the whole game.
pub(super) struct Trials<'a, P: Puzzle> {
    puzzle: &'a P,
    iterations: Option<u64>,
    exploration: f64,
    learnt: Learnt<'a, P>,
    pace: Pace,
}

impl<'a, P: Puzzle> Trials<'a, P> {
    pub fn new(puzzle: &'a P, iterations: Option<u64>, exploration: f64) -> Self {
        Self { puzzle, iterations, exploration, learnt: Learnt::new(puzzle), pace: Pace::default() }
    }

    /// The cost to go by each move.
    fn values(&self, state: &P::State, moves: &[Priced<P>], meter: &mut Meter<'_>) -> Result<Vec<f64>, Halt> {
        let value = |(_, next, cost): &Priced<P>| {
            meter.check()?;
            Ok(Learnt::<P>::price(state, *cost)? + self.learnt.estimate(next)?)
        };
        moves.iter().map(value).collect()
    }

    /// Raises the state's estimate to that of its best move, and returns the move, unless all are dead ends.
    fn back_up(
        &mut self,
        state: &P::State,
        moves: &[Priced<P>],
        meter: &mut Meter<'_>,
        context: &Context,
    ) -> Result<Option<usize>, Halt> {
        let best = self.values(state, moves, meter)?.into_iter().enumerate().min_by(|a, b| a.1.total_cmp(&b.1));
        self.learnt.raise(state, best.map_or(f64::INFINITY, |(_, value)| value), context)?;
        Ok(best.filter(|(_, value)| value.is_finite()).map(|(place, _)| place))
    }
}

impl<P: Puzzle> Player<P> for Trials<'_, P> {
    fn new_game(&mut self) {
        *self = Self::new(self.puzzle, self.iterations, self.exploration);
    }

    fn choose(&mut self, turn: &Turn<'_, P>, context: &Context) -> Result<Option<usize>, Halt> {
        self.learnt.estimator = Estimator::new(self.puzzle, context);
        let (mut meter, mut memory) = (context.meter(), context.memory());
        let mut visits = HashMap::<P::State, f64>::default();
        let (allowance, mut expanded) = (self.pace.begin(context, 1e-3, 0), 0);
        for trial in 0..self.iterations.unwrap_or(DEFAULT_TRIALS) {
            if trial > 0 && self.iterations.is_none() && !allowance.affords(context, expanded, 1.0) {
                break;
            }
            memory.set(3 * visits.capacity() * size_of::<(P::State, f64)>())?;
            let (mut line, mut state) = (Vec::<(P::State, Vec<_>)>::new(), Some(turn.state.clone()));
            while let Some(here) = state.take().filter(|state| !self.puzzle.is_goal(state)) {
                meter.expand()?;
                expanded += 1;
                let moves = priced_moves_from(self.puzzle, &here);
                meter.generate(moves.len());
                let own_visits = *visits.entry(here.clone()).and_modify(|visits| *visits += 1.0).or_insert(1.0);
                if own_visits > 1.0 && line.len() < LONGEST_TRIAL {
                    let values = self.values(&here, &moves, &mut meter)?;
                    let finite = || values.iter().copied().filter(|value| value.is_finite());
                    let range = finite().fold(0.0, f64::max) - finite().fold(f64::INFINITY, f64::min);
                    let bound = |place: usize| {
                        let tries = visits.get(&moves[place].1).unwrap_or(&0.0) + 1.0;
                        values[place] / range.max(1e-9) - self.exploration * (own_visits.ln() / tries).sqrt()
                    };
                    let is_open =
                        |&place: &usize| values[place].is_finite() && line.iter().all(|(on, _)| *on != moves[place].1);
                    let place = (0..moves.len()).filter(is_open).min_by(|&a, &b| bound(a).total_cmp(&bound(b)));
                    state = place.map(|place| moves[place].1.clone());
                }
                line.push((here, moves));
            }
            for (state, moves) in line.iter().rev() {
                self.back_up(state, moves, &mut meter, context)?;
            }
        }
        self.pace.end(context, &allowance, expanded);
        self.back_up(turn.state, &priced_moves_from(self.puzzle, turn.state), &mut meter, context)
    }
}
