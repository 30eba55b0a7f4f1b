//! Preparing a space once, for many queries.

use std::fmt;
use std::ops::Deref;
use std::slice::from_ref;

use super::Solver;
use crate::Puzzle;
use crate::engine::{Engine, Error, Route, Setup};
use crate::engines::{Contraction, LandmarkAStar};
use crate::heuristics::Landmarks;
use crate::network::{Atlas, AtlasOf, Method, Pace};

type State<D> = <<D as Deref>::Target as Puzzle>::State;
type Move<D> = <<D as Deref>::Target as Puzzle>::Move;
type Cost<D> = <<D as Deref>::Target as Puzzle>::Cost;

/// Prepares a puzzle's space on every core, so that the cheapest route between any two states then takes microseconds.
///
/// ```
/// use puzzle_search::{prepare, puzzle::from_fn_with_costs};
///
/// // A ring road that is slower one way round.
/// let roads = from_fn_with_costs(&0, |&n| [((n + 1) % 100, 1), ((n + 99) % 100, 3)], |_| false);
/// let prepared = prepare(&roads)?;
/// assert_eq!(prepared.cost(&10, &50)?, Some(40));
/// assert_eq!(prepared.route(&10, &8)?.unwrap().states, [10, 9, 8]);
/// assert_eq!(prepared.cost_table(&[0, 1], &[1, 2])?, [[Some(1), Some(2)], [Some(0), Some(1)]]);
/// # Ok::<(), puzzle_search::Error>(())
/// ```
///
/// It lists every state that moves lead to from the puzzle's starts and from the nodes of its [`Network`](crate::puzzle::Network), or else
/// only its [`Subgoals`](crate::puzzle::Subgoals). Those must fit in memory. The puzzle's goals and symmetry play no part.
/// [`Solver::prepare`] adds limits, progress, cancellation and the cache.
///
/// `puzzle` is a reference, or a `Box` or an `Arc` if the result is to own it.
pub fn prepare<D: Deref<Target: Puzzle + Sized>>(puzzle: D) -> Result<Prepared<D>, Error> {
    Prepared::new(puzzle, 0, Setup::default())
}

impl Solver<Contraction> {
    /// As [`prepare`], with this solver's limits, progress, cancellation and cache. The limit on nodes bounds the states that are listed. A
    /// stop is an [`Error::Stopped`].
    ///
    /// ```
    /// use puzzle_search::{Error, Limits, Reason, Solver, engines::Contraction, puzzle::from_fn};
    ///
    /// let solver = Solver::new(Contraction::default()).limits(Limits::default().nodes(1000));
    /// let endless = from_fn(&0u64, |&n| [n + 1], |_| false);
    /// assert_eq!(solver.prepare(&endless).err(), Some(Error::Stopped(Reason::Nodes)));
    /// ```
    pub fn prepare<D: Deref<Target: Puzzle + Sized>>(&self, puzzle: D) -> Result<Prepared<D>, Error> {
        Prepared::new(puzzle, self.engine.threads, self.setup.clone())
    }
}

impl Solver<LandmarkAStar> {
    /// As [`Landmarks::build`], with this solver's options, limits, progress, cancellation and cache.
    pub fn landmarks<P: Puzzle>(&self, puzzle: &P) -> Result<Landmarks<P::State, P::Move, P::Cost>, Error> {
        self.engine.validate()?;
        Landmarks::build_with(puzzle, (self.engine.landmarks, self.engine.threads), self.setup.clone())
    }
}

/// A space with its contraction hierarchy, which [`prepare`] makes. `Display` says what it holds.
///
/// Many threads can query it at once. Each gets a workspace at its first query, and once that has grown a query allocates only its answer.
///
/// A query gives `None` if there is no route. It fails if the cost overflows, or if it begins at a state that has moves but was not listed.
pub struct Prepared<D: Deref<Target: Puzzle + Sized>> {
    puzzle: D,
    atlas: AtlasOf<D::Target>,
}

impl<D: Deref<Target: Puzzle + Sized>> Prepared<D> {
    fn new(puzzle: D, threads: usize, setup: Setup) -> Result<Self, Error> {
        Ok(Self { atlas: Atlas::of(&*puzzle, (Method::Contraction, threads), setup)?, puzzle })
    }

    /// The cost of the cheapest route.
    pub fn cost(&self, from: &State<D>, to: &State<D>) -> Result<Option<Cost<D>>, Error> {
        Ok(self.atlas.cost(&*self.puzzle, [from_ref(from), from_ref(to)])?)
    }

    /// The cheapest route, with every state and move.
    pub fn route(&self, from: &State<D>, to: &State<D>) -> Result<Option<Route<State<D>, Move<D>, Cost<D>>>, Error> {
        self.route_between(from_ref(from), from_ref(to))
    }

    /// The cheapest route from any of the `starts` to any of the `goals`, such as that to the nearest of some depots.
    pub fn route_between(
        &self,
        starts: &[State<D>],
        goals: &[State<D>],
    ) -> Result<Option<Route<State<D>, Move<D>, Cost<D>>>, Error> {
        Ok(self.atlas.route(&*self.puzzle, [starts, goals], &mut Pace(None))?)
    }

    /// The least cost from one state to each of the `goals`.
    pub fn costs_from(&self, from: &State<D>, goals: &[State<D>]) -> Result<Vec<Option<Cost<D>>>, Error> {
        let mut costs = Vec::new();
        self.atlas.table(&*self.puzzle, [from_ref(from), goals], |row| costs = row)?;
        Ok(costs)
    }

    /// A row for each of the `starts`, with its least cost to each of the `goals`. It takes one search for each state, and not for each pair.
    pub fn cost_table(&self, starts: &[State<D>], goals: &[State<D>]) -> Result<Vec<Vec<Option<Cost<D>>>>, Error> {
        let mut rows = Vec::with_capacity(starts.len());
        self.atlas.table(&*self.puzzle, [starts, goals], |row| rows.push(row))?;
        Ok(rows)
    }

    /// The puzzle that was prepared.
    pub fn puzzle(&self) -> &D::Target {
        &self.puzzle
    }

    /// About the memory that it takes, with one thread's workspace.
    pub fn bytes(&self) -> usize {
        self.atlas.bytes()
    }
}

impl<D: Deref<Target: Puzzle + Sized>> fmt::Display for Prepared<D> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.atlas.fmt(f)
    }
}

impl<D: Deref<Target: Puzzle + Sized>> fmt::Debug for Prepared<D> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Prepared({self})")
    }
}
