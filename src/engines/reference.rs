//! The `pathfinding` crate as an engine. This file uses only what is public, as an outsider's engine would.

use std::cell::{Cell, RefCell};
use std::cmp::Ordering;
use std::collections::{HashMap, VecDeque};
use std::marker::PhantomData;

use pathfinding::NodeRefs;
use pathfinding::num_traits::Zero;
use pathfinding::prelude::{astar, bfs, dijkstra, fringe};

use crate::engine::{Claim, Context, Halt, Memory};
use crate::heuristics::Estimator;
use crate::registry::Expander;
use crate::{Cost, Engine, Error, Proof, Puzzle, Reason};

/// Runs the [`pathfinding`] crate on a puzzle, so that `solve compare` shows what the other engines gain over it.
///
/// It obeys the limits, though it can only estimate that crate's memory.
///
/// ```
/// use puzzle_search::engines::{Algorithm, Reference};
/// use puzzle_search::{puzzle::from_fn, solve};
///
/// let puzzle = from_fn(&1, |&n| [n * 2, n + 1], |&n| n == 10);
/// assert_eq!(solve(&puzzle, Reference::default().algorithm(Algorithm::Fringe))?.route()?.cost, 4);
/// # Ok::<(), puzzle_search::Error>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(default, deny_unknown_fields))]
pub struct Reference {
    algorithm: Algorithm,
}

/// Which of the `pathfinding` crate's searches [`Reference`] runs.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub enum Algorithm {
    /// `bfs`, which proves the fewest moves.
    #[cfg_attr(feature = "serde", serde(alias = "bfs", alias = "BFS"))]
    Bfs,
    /// `dijkstra`, which proves the cheapest route.
    #[cfg_attr(feature = "serde", serde(alias = "dijkstra"))]
    Dijkstra,
    /// `astar`, which proves the cheapest route.
    #[default]
    #[cfg_attr(feature = "serde", serde(alias = "astar", alias = "Astar"))]
    AStar,
    /// `fringe`, which proves the cheapest route.
    #[cfg_attr(feature = "serde", serde(alias = "fringe"))]
    Fringe,
}

impl Reference {
    /// Runs this search. The default is A*.
    #[must_use]
    pub fn algorithm(self, algorithm: Algorithm) -> Self {
        Self { algorithm }
    }
}

impl Engine for Reference {
    fn name(&self) -> &'static str {
        "Reference"
    }

    fn about(&self) -> &'static str {
        "Runs the `pathfinding` crate, for comparison. `algorithm` is Bfs, Dijkstra, AStar or Fringe."
    }

    fn search_from_any<P: Puzzle>(
        &self,
        puzzle: &P,
        starts: &[P::State],
        context: &Context,
    ) -> Result<Claim<P::State>, Halt> {
        let is_informed = matches!(self.algorithm, Algorithm::AStar | Algorithm::Fringe);
        if !is_informed {
            context.ignore_heuristic();
        }
        let expander = Expander::new(puzzle, context);
        let mut starts: Vec<_> = starts.iter().map(|start| expander.canonical(start)).collect();
        let has_limit = context.limits().depth.is_some() || !context.allows_cost(P::Cost::INFINITE);
        let mut watch = Watch {
            puzzle,
            estimator: Estimator::new(puzzle, context),
            context,
            is_informed,
            expander,
            memory: context.memory(),
            stored_before: STORED.get(),
            ways: has_limit.then(|| starts.iter().map(|start| (start.clone(), (0, P::Cost::ZERO))).collect()),
            successors: VecDeque::new(),
            is_too_deep: false,
            least_over_limit: None,
            halt: None,
        };
        starts.sort_by_cached_key(|start| Total(watch.estimate(start)));
        let first_estimate = starts.first().map_or(P::Cost::INFINITE, |start| watch.estimate(start));
        if first_estimate == P::Cost::INFINITE {
            return Ok(Claim::Unsolvable);
        }
        if watch.halt.is_none() {
            context.prove_lower_bound(first_estimate);
        }

        let (watch, starts): (_, Vec<_>) = (RefCell::new(watch), starts.into_iter().map(Counted::new).collect());
        let successors = |node: &Counted<P::State>| {
            watch.borrow_mut().expand(&node.0);
            std::iter::from_fn(|| watch.borrow_mut().successors.pop_front())
        };
        // Only its `bfs` takes several starts. For the others, the most promising start has a free move to the rest.
        let (start, mut others) = (&starts[0], &starts[1..]);
        let with_others = |node: &Counted<P::State>| {
            let moves = successors(node);
            for other in std::mem::take(&mut others) {
                watch.borrow_mut().successors.push_back((other.clone(), Total::zero()));
            }
            moves
        };
        let estimate = |node: &Counted<P::State>| Total(watch.borrow_mut().estimate(&node.0));
        // The crate cannot be interrupted, so after a halt the next state is called a goal.
        let is_end = |node: &Counted<P::State>| watch.borrow().halt.is_some() || puzzle.is_goal(&node.0);
        let route = match self.algorithm {
            Algorithm::Bfs => bfs(NodeRefs::from_iter(&starts), |node| successors(node).map(|(next, _)| next), is_end),
            Algorithm::Dijkstra => dijkstra(start, with_others, is_end).map(|found| found.0),
            Algorithm::AStar => astar(start, with_others, estimate, is_end).map(|found| found.0),
            Algorithm::Fringe => fringe(start, with_others, estimate, is_end).map(|found| found.0),
        };

        let watch = watch.into_inner();
        let proof = match self.algorithm {
            // The limit on depth cuts only what is longer than any route that breadth-first search can find.
            Algorithm::Bfs if watch.least_over_limit.is_none() => Proof::FewestMoves,
            Algorithm::Bfs => Proof::Unproved,
            _ if watch.is_too_deep => Proof::Unproved,
            _ => Proof::Cheapest,
        };
        match (watch.halt, route, watch.least_over_limit) {
            (Some(halt), ..) => Err(halt),
            (None, Some(route), _) => {
                let free_moves = usize::from(route.get(1).is_some_and(|second| starts.contains(second)));
                Ok(Claim::Route(route[free_moves..].iter().map(|node| node.0.clone()).collect(), proof))
            }
            _ if watch.is_too_deep => Err(Reason::Depth.into()),
            (None, None, Some(Total(least))) => {
                if self.algorithm != Algorithm::Bfs {
                    context.prove_lower_bound(least);
                }
                Err(Reason::Cost.into())
            }
            (None, None, None) => Ok(Claim::Unsolvable),
        }
    }
}

/// Applies the limits from inside the crate's callbacks.
struct Watch<'a, P: Puzzle> {
    puzzle: &'a P,
    estimator: Estimator<'a, P>,
    context: &'a Context,
    is_informed: bool,
    expander: Expander<'a, P>,
    memory: Memory,
    stored_before: usize,
    /// Under a limit on depth or cost, the fewest moves and the least cost that are known for each state.
    ways: Option<HashMap<P::State, (usize, P::Cost)>>,
    /// Of the state last expanded. One queue serves all, so that the crate pays for no allocation.
    successors: VecDeque<(Counted<P::State>, Total<P::Cost>)>,
    is_too_deep: bool,
    /// The least cost of a way that was beyond the limit.
    least_over_limit: Option<Total<P::Cost>>,
    halt: Option<Halt>,
}

impl<P: Puzzle> Watch<'_, P> {
    fn estimate(&mut self, state: &P::State) -> P::Cost {
        if let Err(reason) = self.expander.check() {
            self.halt.get_or_insert(reason.into());
        }
        let estimate =
            if self.is_informed && self.halt.is_none() { self.estimator.heuristic(state) } else { P::Cost::ZERO };
        if estimate >= P::Cost::ZERO {
            return estimate;
        }
        self.halt = Some(Error::BadCost(format!("the estimate at {state:?} is {estimate}")).into());
        P::Cost::ZERO
    }

    fn expand(&mut self, state: &P::State) {
        self.successors.clear();
        let way = self.ways.as_ref().and_then(|ways| ways.get(state).copied());
        if way.is_some_and(|(moves, _)| !self.context.allows_depth(moves + 1)) {
            self.is_too_deep = true;
            return;
        }
        // An entry of the crate's map, its index while that doubles, and a share of its queue.
        let copies = if way.is_some() { 2 } else { 1 };
        let each = copies * (size_of::<P::State>() + self.puzzle.heap_bytes(state) + 56);
        if let Err(reason) = self.memory.set((STORED.get() - self.stored_before) * each) {
            self.halt.get_or_insert(reason.into());
            return;
        }
        let expanded = self.expander.expand(state, P::Cost::ZERO, |_, next, cost| {
            let next = next.into_owned();
            if let (Some(ways), Some((moves, so_far))) = (&mut self.ways, way) {
                let total = Total(so_far) + Total(cost);
                if !self.context.allows_cost(total.0) {
                    self.least_over_limit = Some(self.least_over_limit.map_or(total, |least| least.min(total)));
                    return;
                }
                let known = ways.entry(next.clone()).or_insert((moves + 1, total.0));
                *known = (known.0.min(moves + 1), Total(known.1).min(total).0);
            }
            self.successors.push_back((Counted::new(next), Total(cost)));
        });
        if let Err(halt) = expanded {
            self.halt.get_or_insert(halt);
        }
    }
}

thread_local! {
    static STORED: Cell<usize> = const { Cell::new(0) };
}

/// A state that counts its live copies, which is the only way to learn how many the crate has stored.
#[derive(PartialEq, Eq, Hash)]
struct Counted<S>(S, PhantomData<*const ()>);

impl<S> Counted<S> {
    fn new(state: S) -> Self {
        STORED.set(STORED.get() + 1);
        Self(state, PhantomData)
    }
}

impl<S: Clone> Clone for Counted<S> {
    fn clone(&self) -> Self {
        Self::new(self.0.clone())
    }
}

impl<S> Drop for Counted<S> {
    fn drop(&mut self) {
        STORED.set(STORED.get() - 1);
    }
}

/// A cost with the order and the arithmetic that the crate needs. An overflow shows when the route is replayed.
///
/// Floats that differ only by rounding tie, as they do for the other engines. The crate then breaks ties towards the
/// goal, as it does with integers.
#[derive(Clone, Copy)]
struct Total<C>(C);

impl<C: Cost> PartialEq for Total<C> {
    fn eq(&self, other: &Self) -> bool {
        self.cmp(other).is_eq()
    }
}

impl<C: Cost> Eq for Total<C> {}

impl<C: Cost> PartialOrd for Total<C> {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl<C: Cost> Ord for Total<C> {
    fn cmp(&self, other: &Self) -> Ordering {
        other.0.beats(self.0).cmp(&self.0.beats(other.0))
    }
}

impl<C: Cost> std::ops::Add for Total<C> {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self(self.0.plus(other.0).unwrap_or(C::INFINITE))
    }
}

impl<C: Cost> Zero for Total<C> {
    fn zero() -> Self {
        Self(C::ZERO)
    }
    fn is_zero(&self) -> bool {
        self.0 == C::ZERO
    }
}

impl<C: Cost> pathfinding::num_traits::Bounded for Total<C> {
    fn min_value() -> Self {
        Self(C::ZERO)
    }
    fn max_value() -> Self {
        Self(C::INFINITE)
    }
}
