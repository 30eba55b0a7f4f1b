//! Any engine, with a heuristic that is derived first.

use crate::Puzzle;
use crate::engine::{
    Claim, Context, Engine, Error, Halt, Reason, broken_promise_of_game, planner_misfit, require, search_from,
};
use crate::heuristics::{DEFAULT_STATES, Supply, guide_by_landmarks};
use crate::network::MOST_LANDMARKS;
use crate::puzzle::{if_offered, is_always_game};

/// Derives [tables](crate::heuristics) from the puzzle's capabilities, and runs an engine with the larger of their estimate
/// and the puzzle's own. It needs [`Reverse`](crate::puzzle::Reverse), and proves what that engine does.
///
/// The tables take at most half of any limit on time or memory. The states that are expanded for them do not count as the
/// search's.
///
/// ```
/// use puzzle_search::engines::{AStar, Derived};
/// use puzzle_search::puzzle::{from_fn, with_predecessors};
///
/// let steps = |&n: &i32| [n - 1, n + 1];
/// let line = with_predecessors(from_fn(&0, steps, |&n| n == 90), [90], steps);
/// let report = puzzle_search::solve(&line, Derived::new(AStar::default()).states(1000))?;
/// assert_eq!((report.route()?.cost, report.effort.expanded), (90, 90));
/// # Ok::<(), puzzle_search::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct Derived<E> {
    engine: E,
    states: u64,
    landmarks: usize,
}

impl<E: Engine> Derived<E> {
    /// `engine`, with tables of the default size.
    pub fn new(engine: E) -> Self {
        Self { engine, states: DEFAULT_STATES, landmarks: 0 }
    }

    /// Sets about the most states in each table. The default, 6 million, takes some seconds to build.
    #[must_use]
    pub fn states(self, states: u64) -> Self {
        Self { states, ..self }
    }

    /// Derives so many [`Landmarks`](crate::heuristics::Landmarks), at most 32, in place of the tables. They need the whole space in memory, and serve
    /// any goals, so the puzzles on one [`Network`](crate::puzzle::Network) share them. The default, 0, is none.
    #[must_use]
    pub fn landmarks(self, landmarks: usize) -> Self {
        Self { landmarks, ..self }
    }
}

impl<E: Engine> Engine for Derived<E> {
    fn name(&self) -> &'static str {
        "Derived"
    }

    fn about(&self) -> &'static str {
        "Runs an engine with a heuristic that is derived first: pattern databases, or a table of the states near the goals. \
         Each table holds at most about `states`. With `landmarks` it derives so many of those instead. Needs `Reverse`."
    }

    fn validate(&self) -> Result<(), Error> {
        require(self.states > 0, "`states` must be at least 1")?;
        require(self.landmarks <= MOST_LANDMARKS, "`landmarks` must be at most 32")?;
        self.engine.validate()
    }

    fn misfit<P: Puzzle>(&self, puzzle: &P) -> Option<String> {
        let lack = || puzzle.reverse().is_none().then(|| "needs a puzzle with the `Reverse` capability".to_owned());
        let inner = || Some(format!("holds {}, which {}", self.engine.name(), self.engine.misfit(puzzle)?));
        planner_misfit(puzzle).or_else(lack).or_else(inner)
    }

    fn paces_itself(&self) -> bool {
        self.engine.paces_itself()
    }

    fn search_from_any<P: Puzzle>(
        &self,
        puzzle: &P,
        starts: &[P::State],
        context: &Context,
    ) -> Result<Claim<P::State>, Halt> {
        if const { is_always_game::<P>() } {
            return Err(broken_promise_of_game::<P>());
        }
        let guidance = match self.landmarks {
            0 => Some(Supply::new(puzzle, 0, context).ok_or(Reason::Incomplete)?.guide(self.states, starts)?),
            count => if_offered(puzzle.reverse(), |_| guide_by_landmarks((puzzle, starts), count, context))
                .ok_or(Reason::Incomplete)??,
        };
        let claim = search_from(&self.engine, puzzle, starts, context);
        guidance.iter().try_for_each(|guidance| guidance.certify(puzzle, starts, claim.as_ref().ok()))?;
        claim
    }
}
