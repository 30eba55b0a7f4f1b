//! Best-first search: one loop for A*, Dijkstra and greedy search, on any number of threads.

mod order;
mod parallel;
mod search;

pub(crate) use order::{Order, Ordered};
pub(super) use search::BestFirst;
pub(crate) use search::Frontier;

use crate::engine::{Claim, Context, Engine, Error, Halt, Proof, require};
use crate::kernel::{Expander, shard_count};
use crate::puzzle::canonical;
use crate::{Cost, Puzzle};

/// The lower bound is reported once in this many steps, for the progress line.
const STEPS_A_REPORT: u32 = 256;

/// Finds a cheapest route, guided by [`Puzzle::heuristic`], or proves that there is none.
///
/// This is A* (Hart, Nilsson and Raphael 1968), with Pohl's weight (1970), and on several threads HDA* (Kishimoto,
/// Fukunaga and Botea 2009). Ties are broken as in an [`OpenList`](crate::kernel::OpenList): towards the goal.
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
/// assert_eq!((report.cost, report.proof, report.effort.expanded), (Some(7), Proof::Cheapest, 7));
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

    /// Searches on this many threads. 0 means every core.
    #[must_use]
    pub fn threads(self, threads: usize) -> Self {
        Self { threads, ..self }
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

    fn search<P: Puzzle>(&self, puzzle: &P, start: &P::State, context: &Context) -> Result<Claim<P::State>, Halt> {
        let order = if self.weight == 1.0 { Order::Estimate } else { Order::Weighted(self.weight) };
        match shard_count(self.threads) {
            1 => search_alone(puzzle, start, context, order),
            shards => parallel::search(puzzle, start, context, order, shards),
        }
    }
}

/// Finds a cheapest route without a heuristic, or proves that there is none. This is Dijkstra's algorithm (1959).
///
/// ```
/// use puzzle_search::{engines::Dijkstra, puzzle::from_fn_with_costs, solve};
///
/// let puzzle = from_fn_with_costs(&0, |&n| [(n + 1, 0.5), (n + 2, 1.25)], |&n| n == 4);
/// assert_eq!(solve(&puzzle, Dijkstra::default())?.cost, Some(2.0));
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

    fn search<P: Puzzle>(&self, puzzle: &P, start: &P::State, context: &Context) -> Result<Claim<P::State>, Halt> {
        context.ignore_heuristic();
        search_alone(puzzle, start, context, Order::Cost)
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
/// assert_eq!((report.cost, report.proof), (Some(9), Proof::Unproved));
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

    fn search<P: Puzzle>(&self, puzzle: &P, start: &P::State, context: &Context) -> Result<Claim<P::State>, Halt> {
        search_alone(puzzle, start, context, Order::Guess)
    }
}

pub(super) fn search_alone<P: Puzzle>(
    puzzle: &P,
    start: &P::State,
    context: &Context,
    order: Order,
) -> Result<Claim<P::State>, Halt> {
    let frontier = Ordered::new(puzzle, order, context);
    let mut search = BestFirst::new(Expander::new(puzzle, context), frontier, order.reopens(), 1);
    let mut batch = search.paths.table().batch();
    search.paths.add_root(canonical(puzzle, start.clone()), P::Cost::ZERO, &mut batch);

    let mut steps = 0u32;
    let ended = loop {
        match search.step(&mut batch) {
            Ok(false) => steps = steps.wrapping_add(1),
            ended => break ended,
        }
        if steps.is_multiple_of(STEPS_A_REPORT) {
            order.prove_bound::<P::Cost>(context, [search.least, search.cut]);
        }
    };
    let found = search.goal.map(|(priority, id)| (priority, search.paths.route_to(id)));
    let claim = ended.and_then(|_| order.claim(found, search.cut));
    if !matches!(claim, Ok(Claim::Route(_, Proof::Cheapest))) {
        order.prove_bound::<P::Cost>(context, [search.least, search.cut]);
    }
    claim
}
