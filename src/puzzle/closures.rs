//! Puzzles made of closures with the shapes that the `pathfinding` crate takes.

use std::fmt::Debug;
use std::hash::Hash;

use super::{Cost, Moves, Puzzle};

/// A puzzle whose moves all cost 1, from the arguments of `pathfinding`'s `bfs`. The route is in the report's `states`.
///
/// ```
/// use puzzle_search::{engines::Bfs, puzzle::from_fn, solve};
///
/// let puzzle = from_fn(&1, |&n| [n * 2, n + 1], |&n| n == 10);
/// assert_eq!(solve(&puzzle, Bfs::default())?.states, [1, 2, 4, 5, 10]);
/// # Ok::<(), puzzle_search::Error>(())
/// ```
pub fn from_fn<S, I, F, G>(
    start: &S,
    successors: F,
    is_goal: G,
) -> impl Puzzle<State = S, Move = usize, Cost = u32> + use<S, I, F, G>
where
    F: Fn(&S) -> I + Sync,
    G: Fn(&S) -> bool + Sync,
    S: Clone + Eq + Hash + Debug + Send + Sync + 'static,
    I: IntoIterator<Item = S>,
{
    let successors = move |state: &S| successors(state).into_iter().map(|next| (next, 1));
    let name = |place, _| place;
    Closures { start: start.clone(), successors, heuristic: |_: &S| 0, is_goal, name, cost: |_: &usize| 1 }
}

/// A puzzle from the arguments of `pathfinding`'s `dijkstra`.
pub fn from_fn_with_costs<S, C, I, F, G>(
    start: &S,
    successors: F,
    is_goal: G,
) -> impl Puzzle<State = S, Move = Successor<C>, Cost = C> + use<S, C, I, F, G>
where
    F: Fn(&S) -> I + Sync,
    G: Fn(&S) -> bool + Sync,
    S: Clone + Eq + Hash + Debug + Send + Sync + 'static,
    C: Cost,
    I: IntoIterator<Item = (S, C)>,
{
    from_fn_with_heuristic(start, successors, |_| C::ZERO, is_goal)
}

/// A puzzle from the arguments of `pathfinding`'s `astar`.
///
/// ```
/// use puzzle_search::{engines::AStar, puzzle::from_fn_with_heuristic, solve};
///
/// let puzzle = from_fn_with_heuristic(&0u32, |&n| [(n + 1, 2), (n + 5, 7)], |&n| 12u32.saturating_sub(n), |&n| n == 12);
/// assert_eq!(solve(&puzzle, AStar::default())?.cost, Some(18));
/// # Ok::<(), puzzle_search::Error>(())
/// ```
pub fn from_fn_with_heuristic<S, C, I, F, H, G>(
    start: &S,
    successors: F,
    heuristic: H,
    is_goal: G,
) -> impl Puzzle<State = S, Move = Successor<C>, Cost = C> + use<S, C, I, F, H, G>
where
    F: Fn(&S) -> I + Sync,
    H: Fn(&S) -> C + Sync,
    G: Fn(&S) -> bool + Sync,
    S: Clone + Eq + Hash + Debug + Send + Sync + 'static,
    C: Cost,
    I: IntoIterator<Item = (S, C)>,
{
    let name = |place, cost| Successor { place, cost };
    Closures { start: start.clone(), successors, heuristic, is_goal, name, cost: |mv: &Successor<C>| mv.cost }
}

/// A move in a puzzle made of closures with costs.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Successor<C> {
    /// Its place among the state's successors, from 0.
    pub place: usize,
    /// Its cost.
    pub cost: C,
}

impl<C> PartialEq for Successor<C> {
    fn eq(&self, other: &Self) -> bool {
        self.place == other.place
    }
}

impl<C> Eq for Successor<C> {}

struct Closures<S, Successors, Heuristic, IsGoal, Name, CostOf> {
    start: S,
    successors: Successors,
    heuristic: Heuristic,
    is_goal: IsGoal,
    name: Name,
    cost: CostOf,
}

impl<S, M, C, I, Successors, Heuristic, IsGoal, Name, CostOf> Puzzle
    for Closures<S, Successors, Heuristic, IsGoal, Name, CostOf>
where
    S: Clone + Eq + Hash + Debug + Send + Sync + 'static,
    M: Clone + Eq + Debug + Send + Sync + 'static,
    C: Cost,
    I: IntoIterator<Item = (S, C)>,
    Successors: Fn(&S) -> I + Sync,
    Heuristic: Fn(&S) -> C + Sync,
    IsGoal: Fn(&S) -> bool + Sync,
    Name: Fn(usize, C) -> M + Sync,
    CostOf: Fn(&M) -> C + Sync,
{
    type State = S;
    type Move = M;
    type Cost = C;

    fn start(&self) -> S {
        self.start.clone()
    }
    #[inline(always)]
    fn moves(&self, state: &S, out: &mut impl Moves<M, S>) {
        for (place, (next, cost)) in (self.successors)(state).into_iter().enumerate() {
            out.add((self.name)(place, cost), next);
        }
    }
    fn is_goal(&self, state: &S) -> bool {
        (self.is_goal)(state)
    }
    fn cost(&self, _: &S, mv: &M, _: &S) -> C {
        (self.cost)(mv)
    }
    fn heuristic(&self, state: &S) -> C {
        (self.heuristic)(state)
    }
}
