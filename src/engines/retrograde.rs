//! Retrograde analysis, for small games with an opponent.

use super::alpha_beta::misfit;
use crate::Puzzle;
use crate::engine::{Claim, Context, Engine, Halt, Player, play};
use crate::game_search::{Tablebase, against};

/// Solves a game with an [`Opponent`](crate::puzzle::Opponent) by listing every position, and working back from the ends (Ströhlein 1970).
///
/// Positions may repeat and games may be of any length. Endless play is a draw, whose line ends where a position comes again. All the positions
/// must fit in memory, and a [`Symmetry`](crate::puzzle::Symmetry), a [`Packing`](crate::puzzle::Packing) and a
/// [dense index](crate::puzzle::Dense) help with that as they do for routes. It uses none of the opponent's optional hooks for its proof.
#[derive(Clone, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(deny_unknown_fields))]
#[non_exhaustive]
pub struct Retrograde {}

impl Engine for Retrograde {
    fn name(&self) -> &'static str {
        "Retrograde"
    }

    fn about(&self) -> &'static str {
        "Works out every position of a small game with an opponent, from its ends backwards. Endless play is a draw."
    }

    fn misfit<P: Puzzle>(&self, puzzle: &P) -> Option<String> {
        misfit(puzzle)
    }

    fn search<P: Puzzle>(&self, puzzle: &P, start: &P::State, context: &Context) -> Result<Claim<P::State>, Halt> {
        play(self, puzzle, start, context)
    }

    fn player<'a, P: Puzzle>(&'a self, puzzle: &'a P) -> Option<Box<dyn Player<P> + 'a>> {
        against(puzzle.opponent(), puzzle, Tablebase::new)
    }
}
