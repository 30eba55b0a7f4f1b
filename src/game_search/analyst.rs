//! What the searches of a game have in common, and how one becomes a player.

use super::game::Game;
use crate::Puzzle;
use crate::engine::{Analysis, Context, Halt, Player, Turn};
use crate::puzzle::{Opponent, Side, if_offered};

/// The first move of a game gets one of this many shares of its limits.
const FIRST_SHARES: u64 = 12;

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Wanted {
    Move,
    /// The outcome, and a whole line of best play.
    Line,
}

pub(crate) trait Analyst<S> {
    /// Uses all of the context's limits on a state that has moves. If it has a move to give, a limit is no error.
    fn analyse(&mut self, state: &S, wanted: Wanted, context: &Context) -> Result<Analysis, Halt>;

    /// With chance, the odds of a win for the side to move less those of a loss, if they can be worked out exactly.
    fn expected_result(&mut self, state: &S, context: &Context) -> Result<Option<f64>, Halt> {
        let _ = (state, context);
        Ok(None)
    }

    /// Forgets whatever would let one game change the next.
    fn new_game(&mut self);

    /// Whether it would use any time that it was given, so that a move must get only a share of a game's.
    fn paces_itself(&self) -> bool;
}

/// The player that is made of an analyst, if the puzzle has an `opponent`. Nothing is compiled for one that never has.
pub(crate) fn against<'a, P: Puzzle, O: Opponent<P::State, P::Move>, A: Analyst<P::State> + 'a>(
    opponent: Option<&'a O>,
    puzzle: &'a P,
    analyst: impl FnOnce(Game<'a, P, O>) -> A,
) -> Option<Box<dyn Player<P> + 'a>> {
    if_offered(opponent, |opponent| -> Box<dyn Player<P>> {
        Box::new(Paced { opponent, analyst: Box::new(analyst(Game { puzzle, opponent })), moves: 0 })
    })
}

struct Paced<'a, S, O> {
    opponent: &'a O,
    analyst: Box<dyn Analyst<S> + 'a>,
    /// Its own, in this game.
    moves: u64,
}

impl<P: Puzzle, O: Opponent<P::State, P::Move>> Player<P> for Paced<'_, P::State, O> {
    fn choose(&mut self, turn: &Turn<'_, P>, context: &Context) -> Result<Option<usize>, Halt> {
        if turn.moves.len() == 1 {
            return Ok(Some(0));
        }
        // The longer a game has lasted, the longer it is likely to go on.
        let shares = if self.analyst.paces_itself() { (FIRST_SHARES + self.moves / 2).min(turn.steps_left) } else { 1 };
        self.moves += 1;
        let analysis = context.share(shares, |share| self.analyst.analyse(turn.state, Wanted::Move, share))?;
        Ok(analysis.line.first().copied())
    }

    fn analyse(&mut self, turn: &Turn<'_, P>, context: &Context) -> Result<Analysis, Halt> {
        self.analyst.analyse(turn.state, Wanted::Line, context)
    }

    fn expected_score(&mut self, state: &P::State, context: &Context) -> Result<Option<f64>, Halt> {
        let sign = if self.opponent.turn(state) == Side::First { 1.0 } else { -1.0 };
        Ok(self.analyst.expected_result(state, context)?.map(|result| sign * result + 0.0))
    }

    fn new_game(&mut self) {
        self.moves = 0;
        self.analyst.new_game();
    }
}
