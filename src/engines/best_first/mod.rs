//! Best-first search: A*, Dijkstra and greedy search.

mod search;

pub(super) use search::{BestFirstRun, ErasedSearch};
use search::{BestFirstSearch, search};

use crate::Puzzle;
use crate::engine::{Claim, Context, Engine, Error, Halt, require};
use crate::registry::Instance;
use crate::search::{Order, Planner, Search};

/// Finds a cheapest route, guided by [`Puzzle::heuristic`], or proves that there is none.
///
/// This is A* (Hart, Nilsson and Raphael 1968), with Pohl's weight (1970). The deepest of equal nodes goes first.
///
/// The heuristic must never overestimate. It need not be consistent: a state is expanded again when a cheaper way to it
/// turns up. With a weight above 1 the search is quicker and proves nothing, though its route costs at most that many
/// times the cheapest.
///
/// ```
/// use puzzle_search::{Proof, engines::AStar, puzzle::from_fn_with_heuristic, solve};
///
/// let puzzle = from_fn_with_heuristic(&0i32, |&n| [(n - 1, 1), (n + 1, 1)], |&n| n.abs_diff(7), |&n| n == 7);
/// let report = solve(&puzzle, AStar::default())?;
/// assert_eq!((report.route()?.cost, report.proof, report.effort.expanded), (7, Proof::Cheapest, 7));
/// # Ok::<(), puzzle_search::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(default, deny_unknown_fields))]
pub struct AStar {
    weight: f64,
    threads: usize,
}

impl Default for AStar {
    fn default() -> Self {
        Self { weight: 1.0, threads: 1 }
    }
}

impl AStar {
    /// Multiplies the heuristic by this, which is 1 by default.
    #[must_use]
    pub fn weight(self, weight: f64) -> Self {
        Self { weight, ..self }
    }

    /// Searches on up to this many threads. 0 means every core. Several threads need larger batches of nodes than one does, so
    /// they expand a few more, and may find another route of the same cost.
    #[must_use]
    pub fn threads(self, threads: usize) -> Self {
        Self { threads, ..self }
    }

    #[inline]
    fn order(&self, context: &Context) -> Result<Order, Error> {
        if self.weight == 1.0 {
            return Ok(Order::Estimate);
        }
        require(!context.is_maximizing(), "a `weight` needs costs; for a quick route that earns much, use `Beam`")?;
        Ok(Order::Weighted(self.weight))
    }
}

impl Engine for AStar {
    fn name(&self) -> &'static str {
        "AStar"
    }

    fn about(&self) -> &'static str {
        "Best-first search by cost plus heuristic. Proves the cheapest route, unless a `weight` above 1 trades that for \
         speed. `threads: 0` means every core."
    }

    fn validate(&self) -> Result<(), Error> {
        require(
            self.weight >= 0.0 && self.weight.is_finite(),
            "`weight` must be a finite number from 0 up, such as 1.5",
        )
    }

    fn search_from_any<P: Puzzle>(
        &self,
        puzzle: &P,
        starts: &[P::State],
        context: &Context,
    ) -> Result<Claim<P::State>, Halt> {
        search(Instance { puzzle, starts }, self.order(context)?, self.threads, context)
    }
}

impl Planner for AStar {
    #[inline]
    fn begin<'a, P: Puzzle>(
        &self,
        puzzle: &'a P,
        starts: &'a [P::State],
        context: &'a Context,
    ) -> Result<impl Search, Halt> {
        BestFirstSearch::new(Instance { puzzle, starts }, self.order(context)?, self.threads, context)
    }
}

/// Finds a cheapest route without a heuristic, or proves that there is none. This is Dijkstra's algorithm (1959).
///
/// ```
/// use puzzle_search::{engines::Dijkstra, puzzle::from_fn_with_costs, solve};
///
/// let puzzle = from_fn_with_costs(&0, |&n| [(n + 1, 0.5), (n + 2, 1.25)], |&n| n == 4);
/// assert_eq!(solve(&puzzle, Dijkstra::default())?.route()?.cost, 2.0);
/// # Ok::<(), puzzle_search::Error>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(deny_unknown_fields))]
#[non_exhaustive]
pub struct Dijkstra {}

impl Engine for Dijkstra {
    fn name(&self) -> &'static str {
        "Dijkstra"
    }

    fn about(&self) -> &'static str {
        "Best-first search by cost alone. Proves the cheapest route."
    }

    fn search_from_any<P: Puzzle>(
        &self,
        puzzle: &P,
        starts: &[P::State],
        context: &Context,
    ) -> Result<Claim<P::State>, Halt> {
        context.ignore_heuristic();
        search(Instance { puzzle, starts }, Order::Cost, 1, context)
    }
}

impl Planner for Dijkstra {
    #[inline]
    fn begin<'a, P: Puzzle>(
        &self,
        puzzle: &'a P,
        starts: &'a [P::State],
        context: &'a Context,
    ) -> Result<impl Search, Halt> {
        context.ignore_heuristic();
        BestFirstSearch::new(Instance { puzzle, starts }, Order::Cost, 1, context)
    }
}

/// Always expands the state with the least [`Puzzle::guess`]. Its route is unproved, but it drops no state, so it can
/// prove that there is none. This is greedy best-first search (Doran and Michie 1966).
///
/// ```
/// use puzzle_search::{Proof, engines::Greedy, puzzle::from_fn_with_heuristic, solve};
///
/// let puzzle = from_fn_with_heuristic(&0i32, |&n| [(n + 1, 1), (n + 4, 9)], |&n| n.abs_diff(4), |&n| n == 4);
/// let report = solve(&puzzle, Greedy::default())?;
/// assert_eq!((report.route()?.cost, report.proof), (9, Proof::Unproved));
/// # Ok::<(), puzzle_search::Error>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(deny_unknown_fields))]
#[non_exhaustive]
pub struct Greedy {}

impl Engine for Greedy {
    fn name(&self) -> &'static str {
        "Greedy"
    }

    fn about(&self) -> &'static str {
        "Best-first search by the guess alone. Often the quickest to some route, and proves nothing about it."
    }

    fn search_from_any<P: Puzzle>(
        &self,
        puzzle: &P,
        starts: &[P::State],
        context: &Context,
    ) -> Result<Claim<P::State>, Halt> {
        search(Instance { puzzle, starts }, Order::Guess, 1, context)
    }
}

impl Planner for Greedy {
    #[inline]
    fn begin<'a, P: Puzzle>(
        &self,
        puzzle: &'a P,
        starts: &'a [P::State],
        context: &'a Context,
    ) -> Result<impl Search, Halt> {
        BestFirstSearch::new(Instance { puzzle, starts }, Order::Guess, 1, context)
    }
}
