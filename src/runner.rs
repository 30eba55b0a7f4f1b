//! Runs an engine and certifies what it claims.

use std::sync::Arc;

use crate::Puzzle;
use crate::engine::{
    Cancel, Claim, Context, Engine, Error, Halt, Limits, Played, Player, Progress, Proof, Reason, Report, Route, Setup,
    Status, catch_panic, draw_opening, must_have_clock, overestimate, play_with, replay,
};
use crate::engines::fitting;
use crate::puzzle::{Dice, moves_from, openings_of};

/// Solves a puzzle, or plays one game, with no limits. [`Solver`] adds limits, cancellation and progress.
pub fn solve<P: Puzzle>(puzzle: &P, engine: impl Engine) -> Result<Report<P::State, P::Move, P::Cost>, Error> {
    Solver::new(engine).solve(puzzle)
}

/// An engine with its limits, seed, cancellation and progress.
///
/// ```
/// use puzzle_search::{Limits, Reason, Solver, Status, engines::Dijkstra, puzzle::from_fn};
///
/// let endless = from_fn(&0u64, |&n| [n + 1], |_| false);
/// let report = Solver::new(Dijkstra::default()).limits(Limits::default().nodes(100)).solve(&endless)?;
/// assert_eq!(report.status, Status::Stopped(Reason::Nodes));
/// assert_eq!(report.lower_bound, Some(100));
/// # Ok::<(), puzzle_search::Error>(())
/// ```
#[derive(Clone)]
pub struct Solver<E> {
    engine: E,
    setup: Setup,
}

impl<E: Engine> Solver<E> {
    /// A solver with no limits, and 1 as its seed.
    pub fn new(engine: E) -> Self {
        Self::with_setup(engine, Setup { seed: 1, ..Setup::default() })
    }

    pub(crate) fn with_setup(engine: E, setup: Setup) -> Self {
        Self { engine, setup }
    }

    /// Sets the limits of each search or game.
    #[must_use]
    pub fn limits(mut self, limits: Limits) -> Self {
        self.setup.limits = limits;
        self
    }

    /// Sets the seed of the game's chance and of the engine's random choices.
    #[must_use]
    pub fn seed(mut self, seed: u64) -> Self {
        self.setup.seed = seed;
        self
    }

    /// Lets another thread stop the search.
    #[must_use]
    pub fn cancel(mut self, cancel: Cancel) -> Self {
        self.setup.cancel = Some(cancel);
        self
    }

    /// Calls `observer` about ten times a second, from a searching thread.
    #[must_use]
    pub fn on_progress(mut self, observer: impl Fn(&Progress) + Send + Sync + 'static) -> Self {
        self.setup.on_progress = Some(Arc::new(observer));
        self
    }

    /// Searches from the puzzle's start, or plays one game from a random opening.
    pub fn solve<P: Puzzle>(&self, puzzle: &P) -> Result<Report<P::State, P::Move, P::Cost>, Error> {
        self.run(puzzle, None, &mut None, 0)
    }

    /// Searches or plays from any state.
    pub fn solve_from<P: Puzzle>(
        &self,
        puzzle: &P,
        start: &P::State,
    ) -> Result<Report<P::State, P::Move, P::Cost>, Error> {
        self.run(puzzle, Some(start), &mut None, 0)
    }

    /// Plays game after game without end, with seeds that count up. Tables that suit every game are built once.
    pub fn games<'a, P: Puzzle>(
        &'a self,
        puzzle: &'a P,
    ) -> impl Iterator<Item = Result<Report<P::State, P::Move, P::Cost>, Error>> {
        let mut player = None;
        (0..).map(move |game| self.run(puzzle, None, &mut player, game))
    }

    fn run<'a, P: Puzzle>(
        &'a self,
        puzzle: &'a P,
        start: Option<&P::State>,
        player: &mut Option<Box<dyn Player<P> + 'a>>,
        game: u64,
    ) -> Result<Report<P::State, P::Move, P::Cost>, Error> {
        self.engine.validate()?;
        must_have_clock(&self.setup.limits)?;
        if let Some(why) = self.engine.misfit(puzzle) {
            return Err(Error::Misfit { engine: self.engine.name(), why, fitting: fitting(puzzle) });
        }
        let seed = self.setup.seed.wrapping_add(game);
        let context = Context::for_puzzle(puzzle, Setup { seed, ..self.setup.clone() });
        let certified = catch_panic(|| {
            let openings = || start.map_or_else(|| openings_of(puzzle), |start| vec![(1.0, start.clone())]);
            let start = match puzzle.chance() {
                Some(_) => draw_opening(&openings(), &mut Dice::new(seed)),
                None => start.map_or_else(|| puzzle.start(), Clone::clone),
            };
            if puzzle.chance().is_none() && puzzle.is_unsolvable(&start) {
                return Ok(Report::new(Status::Unsolvable));
            }
            if player.is_none() {
                *player = self.engine.player(puzzle);
            }
            let mut made = Vec::new();
            let claim = match player {
                Some(player) => play_with(&mut **player, puzzle, &openings(), &context, &mut made),
                None => self.engine.search(puzzle, &start, &context),
            };
            certify(puzzle, &start, claim?, made, &context)
        });
        let mut report = match certified.unwrap_or_else(|panic| Err(panic.into())) {
            Ok(report) => report,
            Err(Halt::Stopped(reason)) => {
                Report { lower_bound: context.lower_bound(), ..Report::new(Status::Stopped(reason)) }
            }
            Err(Halt::Fault(error)) => {
                *player = None;
                return Err(*error);
            }
        };
        report.effort = context.effort();
        Ok(report)
    }
}

/// `made` holds a game's moves if the runner played it. Otherwise they are listed again, which takes time past the limit.
fn certify<P: Puzzle>(
    puzzle: &P,
    start: &P::State,
    claim: Claim<P::State>,
    made: Vec<P::Move>,
    context: &Context,
) -> Result<Report<P::State, P::Move, P::Cost>, Halt> {
    match claim {
        Claim::Unsolvable => Ok(Report::new(Status::Unsolvable)),
        Claim::Route(states, proof) => {
            let route = replay(puzzle, start, states)?;
            if !context.allows_depth(route.moves.len()) {
                return Err(Reason::Depth.into());
            }
            let needs_test = proof == Proof::Cheapest && context.rests_on_heuristic();
            let warning = needs_test.then(|| overestimate(puzzle, &route)).flatten();
            let proof = if warning.is_some() { Proof::Unproved } else { proof };
            let Route { states, moves, cost } = route;
            Ok(Report { states, moves, cost: Some(cost), proof, warning, ..Report::new(Status::Solved) })
        }
        Claim::Game(Played { states, choices, score, expected_score, stopped }) => {
            let name = |(state, &choice)| Some(moves_from(puzzle, state).into_iter().nth(choice)?.0);
            let moves = if made.is_empty() { states.iter().zip(&choices).map(name).collect() } else { Some(made) };
            let moves = moves.ok_or_else(|| Error::BadPuzzle("a state's moves differ between calls".to_owned()))?;
            let status = stopped.map_or(Status::Played, Status::Stopped);
            Ok(Report { states, moves, score: Some(score), expected_score, ..Report::new(status) })
        }
    }
}
