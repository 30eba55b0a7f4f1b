//! The `Player` trait.

use super::{Analysis, Context, Halt, Reason};
use crate::Puzzle;

/// Chooses one move at a time, and keeps its own memory through a game.
pub trait Player<P: Puzzle> {
    /// The place in `turn.moves` of the move to make, or `None` to give up on this state.
    ///
    /// On a puzzle without chance, giving up takes back the last move, as does a state with no moves.
    fn choose(&mut self, turn: &Turn<'_, P>, context: &Context) -> Result<Option<usize>, Halt>;

    /// Uses all of the limits on one position of a game with an opponent. The default gives what `choose` does, unproved.
    fn analyse(&mut self, turn: &Turn<'_, P>, context: &Context) -> Result<Analysis, Halt> {
        let choice = self.choose(&Turn { steps_left: 1, ..*turn }, context)?;
        Ok(Analysis::unproved(Vec::from_iter(choice), Reason::Incomplete))
    }

    /// Called before each game. Forget here whatever would let one game change the next.
    fn new_game(&mut self) {}

    /// The mean score of perfect play from `state`, if this player can work it out exactly. With an opponent, a win
    /// for the first side scores 1 and one for the second -1.
    fn expected_score(&mut self, state: &P::State, context: &Context) -> Result<Option<f64>, Halt> {
        let _ = (state, context);
        Ok(None)
    }

    /// Advice for a person: the place and the value of each move of a game of chance, the best first, or nothing if this
    /// player cannot tell. A value is the mean score from here on if the player has an
    /// [`expected_score`](Player::expected_score), and otherwise on the scale of [`evaluate`](crate::puzzle::Chance::evaluate).
    fn appraise(&mut self, turn: &Turn<'_, P>, context: &Context) -> Result<Vec<(usize, f64)>, Halt> {
        let _ = (turn, context);
        Ok(Vec::new())
    }
}

/// The position in which a [`Player`] must choose.
#[non_exhaustive]
pub struct Turn<'a, P: Puzzle> {
    /// The current state, which is not a goal.
    pub state: &'a P::State,
    /// Its moves, at least one, and the states that they lead to before chance acts.
    pub moves: &'a [(P::Move, P::State)],
    /// How many more moves the game may have, this one included.
    pub steps_left: u64,
}
