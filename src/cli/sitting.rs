//! A person's game against an engine.

use super::outcome::named_analyses;
use crate::Reason;
use crate::engine::{Analysis, Context, Error, Player, Setup, Turn, after_chance, ask, draw_opening, move_at};
use crate::plugin::{Failure, Frame, Notation};
use crate::puzzle::{Dice, Opponent, Side, legal_moves, openings_of};

/// A game in progress, without its types. A move is its place among those of the last position.
pub(super) trait Sitting {
    fn picture(&self) -> Frame;
    fn turn(&self) -> Side;
    /// None once the game is over.
    fn move_names(&self) -> Vec<String>;
    fn winner(&self) -> Option<Side>;
    fn make(&mut self, place: usize) -> Result<(), Failure>;
    /// Goes back to the last position in which it was this side's turn, if there is one.
    fn take_back(&mut self, side: Side) -> bool;
    fn engines_move(&mut self, setup: Setup) -> Result<usize, Failure>;
    fn analyse_moves(&mut self, setup: Setup) -> Result<Vec<(String, Analysis)>, Failure>;
}

pub(super) struct Seated<'a, P: Notation, O> {
    puzzle: &'a P,
    opponent: &'a O,
    player: Box<dyn Player<P> + 'a>,
    dice: Dice,
    earlier: Vec<P::State>,
    state: P::State,
}

impl<'a, P: Notation, O> Seated<'a, P, O> {
    pub fn new((puzzle, opponent): (&'a P, &'a O), player: Box<dyn Player<P> + 'a>, seed: u64) -> Self {
        let mut dice = Dice::new(seed);
        Self {
            puzzle,
            opponent,
            player,
            state: draw_opening(&openings_of(puzzle), &mut dice),
            dice,
            earlier: Vec::new(),
        }
    }
}

impl<P: Notation, O: Opponent<P::State, P::Move>> Sitting for Seated<'_, P, O> {
    fn picture(&self) -> Frame {
        self.puzzle.draw_state(&self.state)
    }

    fn turn(&self) -> Side {
        self.opponent.turn(&self.state)
    }

    fn move_names(&self) -> Vec<String> {
        legal_moves(self.puzzle, &self.state)
            .iter()
            .map(|(mv, next)| self.puzzle.name_step(&self.state, mv, next))
            .collect()
    }

    fn winner(&self) -> Option<Side> {
        self.opponent.winner(&self.state)
    }

    fn make(&mut self, place: usize) -> Result<(), Failure> {
        let (mv, next) = move_at(self.puzzle, &self.state, place)?;
        let next = after_chance(self.puzzle, &mv, next, &mut self.dice)?;
        self.earlier.push(std::mem::replace(&mut self.state, next));
        Ok(())
    }

    fn take_back(&mut self, side: Side) -> bool {
        let Some(ply) = self.earlier.iter().rposition(|state| self.opponent.turn(state) == side) else { return false };
        self.state = self.earlier.split_off(ply).swap_remove(0);
        true
    }

    fn engines_move(&mut self, setup: Setup) -> Result<usize, Failure> {
        // The limits are for this move alone.
        let turn = Turn { state: &self.state, moves: &legal_moves(self.puzzle, &self.state), steps_left: 1 };
        let chosen = ask(&mut *self.player, &turn, &Context::for_puzzle(self.puzzle, setup)).map_err(Error::from)?;
        Ok(chosen.ok_or(Error::Stopped(Reason::Incomplete))?)
    }

    fn analyse_moves(&mut self, setup: Setup) -> Result<Vec<(String, Analysis)>, Failure> {
        Ok(named_analyses(&mut *self.player, self.puzzle, &self.state, setup)?)
    }
}
