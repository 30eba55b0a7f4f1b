//! Tests the hooks that a search of a game rests on, in a sample of the states that it expands.

use super::game::Game;
use crate::Puzzle;
use crate::contracts::{Breach, opponent, packing, symmetry};
use crate::engine::{Halt, Meter, Sample, blame};
use crate::machine::HashMap;
use crate::puzzle::{Dice, Opponent, WON, if_offered, moves_from};

/// The place of these tests among a context's schedules.
const SCHEDULE: usize = 6;
/// A test takes about as long as this many of a route's.
const WEIGHT: u64 = 8;
/// A test of the bounds lists about this many moves.
const GLANCE: usize = 64;
/// A key is compared with those of up to this many earlier states.
const MOST_KEYS: usize = 4096;

pub(super) struct Sampler<S> {
    left: u64,
    keys: HashMap<u64, S>,
}

impl<S: Clone + Eq + std::fmt::Debug> Sampler<S> {
    pub fn new() -> Self {
        Self { left: 0, keys: HashMap::default() }
    }

    /// Call with each state that is expanded.
    #[inline(always)]
    pub fn visit<P: Puzzle<State = S>, O: Opponent<S, P::Move>>(
        &mut self,
        game: Game<'_, P, O>,
        state: &S,
        meter: &Meter<'_>,
    ) -> Result<(), Halt> {
        match self.left.checked_sub(1) {
            Some(left) => self.left = left,
            None => self.sample(game, state, meter)?,
        }
        Ok(())
    }

    #[cold]
    #[inline(never)]
    fn sample<P: Puzzle<State = S>, O: Opponent<S, P::Move>>(
        &mut self,
        game: Game<'_, P, O>,
        state: &S,
        meter: &Meter<'_>,
    ) -> Result<(), Halt> {
        let (context, kind) = (meter.context(), std::any::type_name::<Game<'_, P, O>>().as_ptr().addr());
        let schedule = &context.schedules[SCHEDULE];
        let sample;
        (sample, self.left) = schedule.next(meter.expanded_in_all(), kind, WEIGHT);
        let Some(Sample { number, moves }) = sample else { return Ok(()) };
        schedule.afford(context.elapsed(), &mut || {
            // What a move of a game of chance gives need not be a state of the game.
            let mut children = if game.has_chance() { Vec::new() } else { moves_from(game.puzzle, state) };
            Dice::new(number).shuffle(&mut children);
            for tested in std::iter::once(state).chain(children.iter().take(moves).map(|(_, next)| next)) {
                context.check()?;
                blame(tested, self.test(game, tested))?;
            }
            Ok(())
        })
    }

    fn test<P: Puzzle<State = S>, O: Opponent<S, P::Move>>(
        &mut self,
        game: Game<'_, P, O>,
        state: &S,
    ) -> Result<(), Breach> {
        let Game { puzzle, opponent } = game;
        if_offered(puzzle.packing(), |own| packing::test(own, state)).transpose()?;
        if game.has_chance() {
            return Ok(());
        }
        if_offered(puzzle.symmetry(), |own| symmetry::test(puzzle, own, state)).transpose()?;
        if puzzle.is_goal(state) {
            return Ok(());
        }
        if game.bounds(state) != (-WON, WON) {
            opponent::test_bounds(opponent, state, opponent::glance(puzzle, opponent, state, GLANCE))?;
        }
        let form = game.stored(state.clone());
        let Some(key) = game.key(&form) else { return Ok(()) };
        if let Some(earlier) = self.keys.get(&key) {
            return opponent::test_key(key, &form, earlier);
        }
        if self.keys.len() < MOST_KEYS {
            self.keys.insert(key, form);
        }
        Ok(())
    }
}
