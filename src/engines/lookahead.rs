//! Playing a puzzle without chance: what `Expectimax` and `Mcts` remember, and the former's search.

use super::pace::Pace;
use crate::engine::{Context, Halt, Memory, Meter, Player, Turn, add_cost, checked_estimate};
use crate::machine::HashMap;
use crate::puzzle::{Priced, priced_moves_from};
use crate::registry::Estimator;
use crate::{Cost, Puzzle};

/// Estimates of the cost to go that only rise, as in LRTA* (Korf 1990). Each visit to a dead end makes it look
/// worse, so a player that follows them cannot circle there for ever.
pub(super) struct Learnt<'a, P: Puzzle> {
    puzzle: &'a P,
    /// Each game's context may have other tables.
    pub estimator: Estimator<'a, P>,
    raised: HashMap<P::State, f64>,
    memory: Option<Memory>,
}

impl<'a, P: Puzzle> Learnt<'a, P> {
    pub fn new(puzzle: &'a P) -> Self {
        Self { puzzle, estimator: Estimator::plain(puzzle), raised: HashMap::default(), memory: None }
    }

    /// Infinite for a state that is known to reach no goal.
    pub fn estimate(&self, state: &P::State) -> Result<f64, Halt> {
        if self.puzzle.is_goal(state) {
            // A hair below nothing, so that a goal in sight wins a tie with the unknown.
            return Ok(-1e-9);
        }
        if let Some(&raised) = self.raised.get(state) {
            return Ok(raised);
        }
        let guess = checked_estimate(self.estimator.guess(state), state)?;
        let is_dead = guess == P::Cost::INFINITE && self.estimator.heuristic(state) == guess;
        Ok(if is_dead { f64::INFINITY } else { guess.to_f64().min(1e15) })
    }

    /// A move's cost, but never nothing: a loop of free moves would raise no estimate.
    pub fn price(from: &P::State, cost: P::Cost) -> Result<f64, Halt> {
        let cost = add_cost(P::Cost::ZERO, cost, from)?.to_f64();
        Ok(if cost > 0.0 { cost } else { 0.125 })
    }

    /// Records that `state` is worth at least `value`, and returns its estimate.
    pub fn raise(&mut self, state: &P::State, value: f64, context: &Context) -> Result<f64, Halt> {
        let known = self.estimate(state)?;
        if value > known {
            // While a hash map grows it holds its old table beside one of twice the size.
            let slots = self.raised.capacity() * if self.raised.len() == self.raised.capacity() { 7 } else { 3 } / 2;
            let bytes = slots * size_of::<(P::State, f64)>() + self.raised.len() * self.puzzle.heap_bytes(state);
            self.memory.get_or_insert_with(|| context.memory()).set(bytes)?;
            self.raised.insert(state.clone(), value);
        }
        Ok(known.max(value))
    }
}

/// Minimises cost over a few moves, and backs each value up into what it has learnt.
pub(super) struct Lookahead<'a, P: Puzzle> {
    puzzle: &'a P,
    depth: Option<u32>,
    learnt: Learnt<'a, P>,
    pace: Pace,
}

impl<'a, P: Puzzle> Lookahead<'a, P> {
    pub fn new(puzzle: &'a P, depth: Option<u32>) -> Self {
        Self { puzzle, depth, learnt: Learnt::new(puzzle), pace: Pace::default() }
    }

    /// The best of `moves` and its value.
    fn best(
        &mut self,
        (state, moves): (&P::State, &[Priced<P>]),
        depth: u32,
        pass: &mut Pass<'_, P::State>,
    ) -> Result<(usize, f64), Halt> {
        pass.meter.expand()?;
        pass.meter.generate(moves.len());
        pass.memory.set(3 * pass.searched.capacity() * size_of::<(P::State, u32)>())?;
        let mut best = (0, f64::INFINITY);
        for (place, (_, next, cost)) in moves.iter().enumerate() {
            pass.meter.check()?;
            let price = Learnt::<P>::price(state, *cost)?;
            let mut value = self.learnt.estimate(next)?;
            // Looking further only raises a value, so a move that is already no better needs no look.
            let is_open = price + value < best.1 && !self.puzzle.is_goal(next);
            if is_open && depth > 1 && pass.searched.get(next).is_none_or(|&done| done < depth - 1) {
                value = self.best((next, &priced_moves_from(self.puzzle, next)), depth - 1, pass)?.1;
            }
            if price + value < best.1 {
                best = (place, price + value);
            }
        }
        // Only now: until its value is backed up, a line that returns here must look further too.
        pass.searched.insert(state.clone(), depth);
        Ok((best.0, self.learnt.raise(state, best.1, pass.context)?))
    }
}

struct Pass<'a, S> {
    context: &'a Context,
    meter: Meter<'a>,
    /// How deep each state has been searched for this move.
    searched: HashMap<S, u32>,
    memory: Memory,
}

impl<P: Puzzle> Player<P> for Lookahead<'_, P> {
    fn new_game(&mut self) {
        *self = Self::new(self.puzzle, self.depth);
    }

    fn choose(&mut self, turn: &Turn<'_, P>, context: &Context) -> Result<Option<usize>, Halt> {
        self.learnt.estimator = Estimator::new(self.puzzle, context);
        let mut pass = Pass { context, meter: context.meter(), searched: HashMap::default(), memory: context.memory() };
        let moves = priced_moves_from(self.puzzle, turn.state);
        let mut best = self.best((turn.state, &moves), self.depth.unwrap_or(1), &mut pass)?;
        if self.depth.is_none() {
            // A walk may take very many steps, so each gets little.
            let allowance = self.pace.begin(context, 1e-3, 0);
            for depth in 2..=8 {
                let done = pass.searched.len();
                if done > 200 || !allowance.affords(context, done as u64, 2.0 * done as f64) {
                    break;
                }
                best = self.best((turn.state, &moves), depth, &mut pass)?;
            }
            self.pace.end(context, &allowance, pass.searched.len() as u64);
        }
        Ok(best.1.is_finite().then_some(best.0))
    }
}
