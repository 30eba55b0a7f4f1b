//! Landmarks as a heuristic for any engine.

use std::any::Any;
use std::fmt::{self, Debug};
use std::hash::Hash;
use std::marker::PhantomData;
use std::panic::AssertUnwindSafe;
use std::sync::Arc;

use super::guidance::Guidance;
use crate::engine::{Context, Error, Halt, Reason, Setup, require};
use crate::network::{Atlas, Batch, MOST_LANDMARKS, Method};
use crate::puzzle::Reverse;
use crate::tables::{Aimed, Kind, Tables, as_cost};
use crate::{Cost, Limits, Puzzle};

/// A lower bound on the cost between any two states, from the distances to and from a few of them (Goldberg and Harrelson 2005).
///
/// It stays a lower bound when costs rise or moves are taken away. So build it once from the lowest costs, and use it under any traffic.
/// `Display` says what it holds.
///
/// ```
/// use puzzle_search::puzzle::{from_fn_with_costs, with_heuristic};
/// use puzzle_search::{Limits, engines::AStar, heuristics::Landmarks, solve};
///
/// let ring = |toll: u32| from_fn_with_costs(&0, move |&n| [((n + 1) % 100, 2 + toll), ((n + 99) % 100, 2)], |&n| n == 30);
/// let landmarks = Landmarks::build(&ring(0), 4, Limits::default())?;
/// assert_eq!(landmarks.estimate(&0, &30), 60);
///
/// let dearer = with_heuristic(ring(1), |state| landmarks.estimate(state, &30));
/// assert_eq!(solve(&dearer, AStar::default())?.route()?.cost, 90);
/// # Ok::<(), puzzle_search::Error>(())
/// ```
pub struct Landmarks<S, M, C> {
    atlas: Atlas<S, M>,
    cost: PhantomData<C>,
}

impl<S: Clone + Eq + Hash + Debug, M: Clone, C: Cost> Landmarks<S, M, C> {
    /// Lists the states that [`prepare`](crate::prepare) would without subgoals, and searches from `count` of them, which is from 1 to 32.
    /// It uses every core. [`Solver::landmarks`](crate::Solver::landmarks) adds progress, cancellation and the cache.
    pub fn build<P: Puzzle<State = S, Move = M, Cost = C>>(
        puzzle: &P,
        count: usize,
        limits: Limits,
    ) -> Result<Self, Error> {
        Self::build_with(puzzle, (count, 0), Setup { limits, ..Setup::default() })
    }

    pub(crate) fn build_with<P: Puzzle<State = S, Move = M, Cost = C>>(
        puzzle: &P,
        (count, threads): (usize, usize),
        setup: Setup,
    ) -> Result<Self, Error> {
        require((1..=MOST_LANDMARKS).contains(&count), "there must be from 1 to 32 landmarks")?;
        Ok(Self { atlas: Atlas::of(puzzle, (Method::Landmarks(count), threads), setup)?, cost: PhantomData })
    }

    /// Never more than the cost of a route between the two, and [`Cost::INFINITE`] only if there is none. It is 0 for a state that was not listed.
    pub fn estimate(&self, from: &S, to: &S) -> C {
        as_cost(self.atlas.bound(from, to))
    }
}

/// Gives a search so many landmarks, aimed at the goals of the puzzle's `Reverse`. They take at most half of any limit on time or nodes, and
/// if that is too little the search goes without.
pub(crate) fn guide_by_landmarks<'a, P: Puzzle>(
    (puzzle, starts): (&P, &[P::State]),
    count: usize,
    context: &'a Context,
) -> Result<Option<Guidance<'a>>, Halt> {
    let (batch, method) = (Batch::shared_or_new(puzzle, false, context), Method::Landmarks(count));
    let how = (method, context.limits().nodes.map_or(u64::MAX, |nodes| nodes / 2));
    let prepare = || context.whole_preparation((false, 0), |own| batch.prepare((puzzle, starts), how, own));
    let atlas = match batch.atlas().filter(|atlas| atlas.method == method).map_or_else(prepare, Ok) {
        Err(Halt::Stopped(Reason::Time | Reason::Nodes | Reason::Memory)) => {
            batch.forget();
            context.review_memory();
            return Ok(None);
        }
        other => AssertUnwindSafe(other?),
    };
    let (aim, bytes, about) =
        (atlas.aim(&puzzle.reverse().map(Reverse::goals).unwrap_or_default()), atlas.bytes(), atlas.to_string());
    let estimate = move |state: &dyn Any| state.downcast_ref().map_or(0.0, |state| atlas.bound_to(state, &aim));
    let tables = Tables(Kind::Aimed(Aimed { estimate: Box::new(estimate), bytes, about }));
    Guidance::new(puzzle, Arc::new(tables), context).map(Some)
}

impl<S, M, C> fmt::Display for Landmarks<S, M, C> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.atlas.fmt(f)
    }
}

impl<S, M, C> Debug for Landmarks<S, M, C> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Landmarks({self})")
    }
}
