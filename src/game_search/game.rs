//! A puzzle and its opponent, as the searches ask about them.

use crate::Puzzle;
use crate::contracts::opponent::test_evaluation;
use crate::engine::{Error, Halt, Meter, after_chance, blame};
use crate::puzzle::{
    Chance, Dice, Opponent, Score, Symmetry, WON, final_score, for_each_move, for_each_outcome, if_offered,
};

pub(crate) struct Game<'a, P, O> {
    pub puzzle: &'a P,
    pub opponent: &'a O,
}

impl<P, O> Clone for Game<'_, P, O> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<P, O> Copy for Game<'_, P, O> {}

/// A state that a move may lead to.
pub(crate) struct Successor<S> {
    /// The move's place among the moves of its state.
    pub place: usize,
    /// 1 unless chance acts after the move.
    pub probability: f64,
    /// Whether the same side is to move again.
    pub keeps_turn: bool,
    pub rank: i32,
    pub state: S,
}

impl<S> Successor<S> {
    /// A value of its state, as the side that made the move sees it.
    pub fn for_mover(&self, value: f64) -> f64 {
        if self.keeps_turn { value } else { -value }
    }
}

/// The successors of each move.
pub(crate) fn by_move<S>(successors: &[Successor<S>]) -> impl Iterator<Item = &[Successor<S>]> {
    successors.chunk_by(|one, next| one.place == next.place)
}

impl<P: Puzzle, O: Opponent<P::State, P::Move>> Game<'_, P, O> {
    pub fn has_chance(self) -> bool {
        self.puzzle.chance().is_some()
    }

    /// Turns a state into the form in which it is stored. No contract ties a symmetry to what chance does.
    #[inline(always)]
    pub fn make_stored(self, state: &mut P::State) {
        if_offered(self.puzzle.symmetry().filter(|_| !self.has_chance()), |symmetry| symmetry.canonicalize(state));
    }

    pub fn stored(self, mut state: P::State) -> P::State {
        self.make_stored(&mut state);
        state
    }

    /// The least and the greatest score that a state can have, without a look at its moves.
    #[inline(always)]
    pub fn bounds(self, state: &P::State) -> (Score, Score) {
        if self.puzzle.is_goal(state) {
            [final_score(self.opponent, state); 2].into()
        } else if self.has_chance() || !P::HAS_OWN_RULES {
            (-WON, WON)
        } else {
            let bounds = self.opponent.bounds(state);
            (bounds.start().score(), bounds.end().score())
        }
    }

    /// Of a state as it is stored.
    #[inline(always)]
    pub fn key(self, state: &P::State) -> Option<u64> {
        if P::HAS_OWN_RULES { self.opponent.key(state) } else { None }
    }

    /// For a state that is no goal. The states that it leads to are unused, so the compiler seldom makes them.
    #[inline]
    pub fn has_moves(self, state: &P::State) -> bool {
        let mut has_moves = false;
        for_each_move(self.puzzle, state, |_, _| has_moves = true);
        has_moves
    }

    /// The score of a game that is over.
    pub fn end(self, state: &P::State) -> Option<Score> {
        (self.puzzle.is_goal(state) || !self.has_moves(state)).then(|| final_score(self.opponent, state))
    }

    pub fn evaluate(self, state: &P::State) -> Result<f64, Halt> {
        let value = self.opponent.evaluate(state);
        blame(state, test_evaluation(value)).map(|()| value)
    }

    /// The state after a random move, or after one that `is_decisive`, and after chance has acted.
    #[inline]
    pub fn random_move(
        self,
        state: &P::State,
        is_decisive: impl Fn(&P::State) -> bool,
        dice: &mut Dice,
        meter: &mut Meter<'_>,
    ) -> Result<Option<P::State>, Error> {
        let (mut count, mut drawn, mut is_decided) = (0, None, false);
        for_each_move(self.puzzle, state, |mv, next| {
            count += 1;
            if !is_decided {
                is_decided = is_decisive(&next);
                if is_decided || dice.below(count) == 0 {
                    drawn = Some((mv, next));
                }
            }
        });
        meter.generate(count);
        drawn.map(|(mv, next)| after_chance(self.puzzle, &mv, next, dice)).transpose()
    }

    /// Adds all that can follow a state which is no goal, move by move.
    pub fn successors(self, from: &P::State, out: &mut Vec<Successor<P::State>>) -> Result<(), Halt> {
        let (side, mut place, mut listed) = (self.opponent.turn(from), 0, Ok(()));
        for_each_move(self.puzzle, from, |mv, next| {
            let rank = self.opponent.rank(from, &mv, &next);
            let mut add = |probability, state| {
                out.push(Successor { place, probability, keeps_turn: self.opponent.turn(&state) == side, rank, state });
            };
            if self.has_chance() {
                if_offered(self.puzzle.chance(), |chance| {
                    if let Err(fault) = outcomes(chance, &chance.afterstate(&mv, next), add) {
                        listed = Err(fault);
                    }
                });
            } else {
                add(1.0, next);
            }
            place += 1;
        });
        listed
    }
}

/// The outcomes that can happen, which must have all the probability.
fn outcomes<S, M, C: Chance<S, M>>(chance: &C, after: &C::After, mut add: impl FnMut(f64, S)) -> Result<(), Halt> {
    let mut total = 0.0;
    for_each_outcome(chance, after, |probability, state| {
        total += probability.abs();
        if probability > 0.0 {
            add(probability, state);
        }
    });
    Ok(Error::unless_certain(total, after)?)
}
