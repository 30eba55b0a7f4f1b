//! Alpha-beta, for games with an opponent.

use crate::Puzzle;
use crate::engine::{Claim, Context, Engine, Error, Halt, Player, play, require};
use crate::game_search::{DEEPEST, Solver, against};

/// Solves a game with an [`Opponent`](crate::puzzle::Opponent): its [outcome](crate::Report::outcome), the plies to the end, and a line of
/// best play. This is alpha-beta (Knuth and Moore 1975) with null windows, on every core.
///
/// Its table holds whole states or exact keys, so no collision of hashes can change an outcome. If the game can repeat a position, or
/// lasts more than 500 plies, it also tries [`Retrograde`](super::Retrograde), which alone can prove that endless play is best.
///
/// Under a limit on time, nodes or depth, part of the work goes to deepening iteratively on the game's
/// [evaluation](crate::puzzle::Opponent::evaluate). If no proof comes, the report is stopped and unproved. Its `moves` then begin with the best
/// move so far, and its [`bounds`](crate::Report::bounds) say what is certain.
///
/// The outcome does not depend on the threads. The counts, and which of several best lines is given, may.
#[derive(Clone, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(default, deny_unknown_fields))]
pub struct AlphaBeta {
    depth: Option<u32>,
    threads: usize,
}

impl AlphaBeta {
    /// Looks no further than this many plies, from 1 to 200.
    #[must_use]
    pub fn depth(self, plies: u32) -> Self {
        Self { depth: Some(plies), ..self }
    }

    /// Uses at most this many threads. The default, 0, is every core.
    #[must_use]
    pub fn threads(self, threads: usize) -> Self {
        Self { threads, ..self }
    }
}

impl Engine for AlphaBeta {
    fn name(&self) -> &'static str {
        "AlphaBeta"
    }

    fn about(&self) -> &'static str {
        "Solves a game with an opponent: the outcome, the plies and a line of best play. Under a limit, or with a `depth` in \
         plies, it gives the best move so far. `threads: 0` means every core."
    }

    fn validate(&self) -> Result<(), Error> {
        require(self.depth.is_none_or(|depth| (1..=DEEPEST).contains(&depth)), "`depth` must be from 1 to 200")
    }

    fn misfit<P: Puzzle>(&self, puzzle: &P) -> Option<String> {
        misfit(puzzle)
    }

    fn search<P: Puzzle>(&self, puzzle: &P, start: &P::State, context: &Context) -> Result<Claim<P::State>, Halt> {
        play(self, puzzle, start, context)
    }

    fn player<'a, P: Puzzle>(&'a self, puzzle: &'a P) -> Option<Box<dyn Player<P> + 'a>> {
        against(puzzle.opponent(), puzzle, |game| Solver::new(game, self.depth, self.threads, None))
    }

    fn paces_itself(&self) -> bool {
        self.depth.is_none()
    }
}

/// Why a puzzle has no outcome to prove.
pub(super) fn misfit<P: Puzzle>(puzzle: &P) -> Option<String> {
    let lack = puzzle.opponent().is_none().then_some("needs a game with the `Opponent` capability");
    lack.or(puzzle.chance().map(|_| "proves an outcome, which a game of chance does not have")).map(str::to_owned)
}
