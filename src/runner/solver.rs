//! An engine with all that its caller has decided.

use std::any::Any;
use std::sync::{Arc, Mutex, PoisonError};

use super::held::{HeldSearch, Resumable};
use super::run::Runner;
use crate::Puzzle;
use crate::engine::{Cancel, Engine, Error, Limits, Progress, Report, Route, Setup};

/// Solves a puzzle, or plays one game, with no limits. [`Solver`] adds limits, cancellation and progress.
pub fn solve<P: Puzzle>(puzzle: &P, engine: impl Engine) -> Result<Report<P::State, P::Move, P::Cost>, Error> {
    Runner(&engine).run(puzzle, None, &mut None, Setup { seed: 1, ..Setup::default() })
}

/// An engine with its limits, seed, cancellation and progress. It keeps the [derived tables](crate::heuristics) of its last
/// puzzle for the next, if both have the same [`Fingerprint`](crate::puzzle::Fingerprint).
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
    pub(super) engine: E,
    pub(super) setup: Setup,
}

impl<E: Engine> Solver<E> {
    /// A solver with no limits, and 1 as its seed.
    pub fn new(engine: E) -> Self {
        Self::with_setup(engine, Setup { seed: 1, tables: Some(Arc::default()), ..Setup::default() })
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

    /// Asks that a report without a route has the [`closest`](Report::closest) that the search came.
    ///
    /// ```
    /// use puzzle_search::{Solver, Status, engines::AStar, puzzle::from_fn_with_heuristic};
    ///
    /// let evens = from_fn_with_heuristic(&0u32, |&n| [((n + 2) % 8, 2)], |&n| n.abs_diff(7), |&n| n == 7);
    /// let report = Solver::new(AStar::default()).closest(true).solve(&evens)?;
    /// assert_eq!((report.status, report.closest.unwrap().states), (Status::Unsolvable, vec![0, 2, 4, 6]));
    /// # Ok::<(), puzzle_search::Error>(())
    /// ```
    #[must_use]
    pub fn closest(mut self, is_wanted: bool) -> Self {
        self.setup.wants_closest = is_wanted;
        self
    }

    /// Searches from the puzzle's starts, or plays one game from a random opening.
    pub fn solve<P: Puzzle>(&self, puzzle: &P) -> Result<Report<P::State, P::Move, P::Cost>, Error> {
        Runner(&self.engine).run(puzzle, None, &mut None, self.setup.clone())
    }

    /// Searches or plays from any state.
    pub fn solve_from<P: Puzzle>(
        &self,
        puzzle: &P,
        start: &P::State,
    ) -> Result<Report<P::State, P::Move, P::Cost>, Error> {
        self.solve_from_any(puzzle, std::slice::from_ref(start))
    }

    /// Searches for a route from any of these states, of which there may be none. A game begins at a random one.
    ///
    /// ```
    /// use puzzle_search::{Solver, engines::Dijkstra, puzzle::from_fn};
    ///
    /// let puzzle = from_fn(&0, |&n| [n + 1], |&n| n == 9);
    /// assert_eq!(Solver::new(Dijkstra::default()).solve_from_any(&puzzle, &[2, 7, 10])?.route()?.states, [7, 8, 9]);
    /// # Ok::<(), puzzle_search::Error>(())
    /// ```
    pub fn solve_from_any<P: Puzzle>(
        &self,
        puzzle: &P,
        starts: &[P::State],
    ) -> Result<Report<P::State, P::Move, P::Cost>, Error> {
        Runner(&self.engine).run(puzzle, Some(starts), &mut None, self.setup.clone())
    }

    /// Solves a batch, one puzzle at each turn of the iterator. If the iterator knows its length, [`Auto`](crate::engines::Auto) can tell
    /// early whether the puzzles that are left will repay preparing their [`Network`](crate::puzzle::Network).
    ///
    /// ```
    /// use puzzle_search::{Solver, engines::Auto, puzzle::from_fn};
    ///
    /// let puzzles = [3, 10].map(|goal| from_fn(&1, |&n| [n * 2, n + 1], move |&n| n == goal));
    /// let costs = Vec::from_iter(Solver::new(Auto::default()).solve_all(puzzles).map(|report| report.unwrap().cost));
    /// assert_eq!(costs, [Some(2), Some(4)]);
    /// ```
    pub fn solve_all<P: Puzzle>(
        &self,
        puzzles: impl IntoIterator<Item = P>,
    ) -> impl Iterator<Item = Result<Report<P::State, P::Move, P::Cost>, Error>> {
        let mut puzzles = puzzles.into_iter();
        std::iter::from_fn(move || {
            let (puzzle, (least, most)) = (puzzles.next()?, puzzles.size_hint());
            let searches_to_come = (most == Some(least)).then_some(least as u64);
            Some(Runner(&self.engine).run(&puzzle, None, &mut None, Setup { searches_to_come, ..self.setup.clone() }))
        })
    }

    /// As [`solve`](Solver::solve), and calls `on_route` with each route that is better than the last, as soon as it is
    /// found. [`Anytime`](crate::engines::Anytime) and [`BranchAndBound`](crate::engines::BranchAndBound) find many, and most engines one.
    ///
    /// ```
    /// use puzzle_search::{Solver, engines::Anytime, puzzle::from_fn};
    ///
    /// let puzzle = from_fn(&1, |&n| [n * 2, n + 1], |&n| n == 10);
    /// let (sender, costs) = std::sync::mpsc::channel();
    /// Solver::new(Anytime::default()).solve_and_watch(&puzzle, move |route| drop(sender.send(route.cost)))?;
    /// assert_eq!(costs.iter().last(), Some(4));
    /// # Ok::<(), puzzle_search::Error>(())
    /// ```
    pub fn solve_and_watch<P: Puzzle>(
        &self,
        puzzle: &P,
        on_route: impl FnMut(&Route<P::State, P::Move, P::Cost>) + Send + 'static,
    ) -> Result<Report<P::State, P::Move, P::Cost>, Error> {
        let on_route = Mutex::new(on_route);
        let hear = move |route: &dyn Any| {
            route.downcast_ref().map(&mut *on_route.lock().unwrap_or_else(PoisonError::into_inner));
        };
        Runner(&self.engine).run(
            puzzle,
            None,
            &mut None,
            Setup { on_route: Some(Arc::new(hear)), ..self.setup.clone() },
        )
    }

    /// Begins a search that does its work only when it is told to, a little at a time. It takes the puzzle, so that the
    /// two can be stored together; [`by_ref`](crate::puzzle::by_ref) lends one instead.
    pub fn begin<'a, P: Puzzle + Send + 'a>(
        &self,
        puzzle: P,
    ) -> Result<HeldSearch<'a, P::State, P::Move, P::Cost>, Error>
    where
        E: Resumable,
    {
        Runner(&self.engine).must_fit(&puzzle, &self.setup.limits)?;
        HeldSearch::new(&self.engine, puzzle, self.setup.clone())
    }

    /// Plays game after game without end, with seeds that count up. Tables that suit every game are built once.
    pub fn games<'a, P: Puzzle>(
        &'a self,
        puzzle: &'a P,
    ) -> impl Iterator<Item = Result<Report<P::State, P::Move, P::Cost>, Error>> {
        let mut player = None;
        let setup = |game| Setup { seed: self.setup.seed.wrapping_add(game), ..self.setup.clone() };
        (0..).map(move |game| Runner(&self.engine).run(puzzle, None, &mut player, setup(game)))
    }
}
