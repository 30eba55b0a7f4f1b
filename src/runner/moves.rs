//! What each move of a game with an opponent is worth.

use super::run::Runner;
use super::solver::Solver;
use crate::Puzzle;
use crate::engine::{Analysis, Context, Engine, Error, Halt, Player, analyse, catch_panic};
use crate::game_search::{Game, by_move};
use crate::puzzle::{Opponent, bounds_before_move, if_offered, moves_from};

impl<E: Engine> Solver<E> {
    /// The [`Analysis`] of each move from a state of a game with an opponent, for the side that makes it. The moves share the limits.
    ///
    /// Each line begins with its own move, and each outcome counts that ply. With chance, the evaluation is the mean over what may follow.
    pub fn analyse_moves<P: Puzzle>(&self, puzzle: &P, state: &P::State) -> Result<Vec<(P::Move, Analysis)>, Error> {
        let mut player = Runner(&self.engine).opposed_player(puzzle, &self.setup.limits)?;
        catch_panic(|| analyse_moves(&mut *player, puzzle, state, &Context::for_puzzle(puzzle, self.setup.clone())))?
    }
}

/// There are none without an opponent, or at the end of the game.
pub(crate) fn analyse_moves<P: Puzzle>(
    player: &mut dyn Player<P>,
    puzzle: &P,
    state: &P::State,
    context: &Context,
) -> Result<Vec<(P::Move, Analysis)>, Error> {
    let opponent = puzzle.opponent().filter(|_| !puzzle.is_goal(state));
    let Some(analyses) =
        if_offered(opponent, |opponent| analyse_each(player, Game { puzzle, opponent }, state, context))
    else {
        return Ok(Vec::new());
    };
    Ok(moves_from(puzzle, state).into_iter().map(|(mv, _)| mv).zip(analyses?).collect())
}

fn analyse_each<P: Puzzle>(
    player: &mut dyn Player<P>,
    game: Game<'_, P, impl Opponent<P::State, P::Move>>,
    state: &P::State,
    context: &Context,
) -> Result<Vec<Analysis>, Halt> {
    let (mut successors, mut analyses) = (Vec::new(), Vec::new());
    game.successors(state, &mut successors)?;
    let mut shares = (1..=successors.len() as u64).rev();
    for outcomes in by_move(&successors) {
        let mut own = Analysis {
            evaluation: Some(0.0),
            stopped: None,
            ..Analysis::unproved(vec![outcomes[0].place], crate::Reason::Incomplete)
        };
        for (next, shares) in outcomes.iter().zip(&mut shares) {
            let after = match context
                .share(shares, |share| analyse(player, (game.puzzle, game.opponent), &next.state, share))
            {
                Err(Halt::Stopped(reason)) => Analysis::unproved(Vec::new(), reason),
                after => after?,
            };
            let result = after.outcome().filter(|_| game.has_chance()).map(|outcome| outcome.score().signum().into());
            let value = after.evaluation.or(result).map(|value| next.probability * next.for_mover(value));
            own.evaluation = own.evaluation.zip(value).map(|(sum, value)| sum + value);
            own.stopped = own.stopped.or(after.stopped);
            if !game.has_chance() {
                own = own.with_scores(bounds_before_move(after.scores(), next.keeps_turn));
                own.line.extend(after.line);
            }
        }
        analyses.push(own);
    }
    Ok(analyses)
}
