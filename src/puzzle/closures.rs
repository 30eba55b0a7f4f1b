//! Puzzles made of closures with the shapes that the `pathfinding` crate takes.

use std::fmt::Debug;
use std::hash::Hash;

use super::{Cost, Moves, Puzzle};

/// A puzzle whose moves all cost 1, from the arguments of `pathfinding`'s `bfs`. A move is its place among the
/// successors.
///
/// ```
/// use puzzle_search::{engines::Bfs, puzzle::from_fn, solve};
///
/// let puzzle = from_fn(&1, |&n| [n * 2, n + 1], |&n| n == 10);
/// assert_eq!(solve(&puzzle, Bfs::default())?.route()?.states, [1, 2, 4, 5, 10]);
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
    let moves = move |state: &S| successors(state).into_iter().enumerate();
    Closures { start: start.clone(), moves, heuristic: |_: &S| 0, is_goal, cost: |_: &usize| 1, dearest_move: Some(1) }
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
/// assert_eq!(solve(&puzzle, AStar::default())?.route()?.cost, 18);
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
    let name = |(place, (next, cost))| (Successor { place, cost }, next);
    let moves = move |state: &S| successors(state).into_iter().enumerate().map(name);
    Closures { start: start.clone(), moves, heuristic, is_goal, cost: |mv: &Successor<C>| mv.cost, dearest_move: None }
}

/// A puzzle whose moves have names. `moves` gives each name with the state that it leads to, and `cost` prices a name.
///
/// ```
/// use puzzle_search::{engines::Bfs, puzzle::from_moves, solve};
///
/// let puzzle = from_moves(&1, |&n| [("double", n * 2), ("add one", n + 1)], |_| 1, |&n| n == 5);
/// assert_eq!(solve(&puzzle, Bfs::default())?.route()?.moves, ["double", "double", "add one"]);
/// # Ok::<(), puzzle_search::Error>(())
/// ```
pub fn from_moves<S, M, C, I, F, K, G>(
    start: &S,
    moves: F,
    cost: K,
    is_goal: G,
) -> impl Puzzle<State = S, Move = M, Cost = C> + use<S, M, C, I, F, K, G>
where
    F: Fn(&S) -> I + Sync,
    K: Fn(&M) -> C + Sync,
    G: Fn(&S) -> bool + Sync,
    S: Clone + Eq + Hash + Debug + Send + Sync + 'static,
    M: Clone + Eq + Debug + Send + Sync + 'static,
    C: Cost,
    I: IntoIterator<Item = (M, S)>,
{
    Closures { start: start.clone(), moves, heuristic: |_: &S| C::ZERO, is_goal, cost, dearest_move: None }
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

struct Closures<S, C, MovesFrom, Heuristic, IsGoal, CostOf> {
    start: S,
    moves: MovesFrom,
    heuristic: Heuristic,
    is_goal: IsGoal,
    cost: CostOf,
    dearest_move: Option<C>,
}

impl<S, M, C, I, MovesFrom, Heuristic, IsGoal, CostOf> Puzzle for Closures<S, C, MovesFrom, Heuristic, IsGoal, CostOf>
where
    S: Clone + Eq + Hash + Debug + Send + Sync + 'static,
    M: Clone + Eq + Debug + Send + Sync + 'static,
    C: Cost,
    I: IntoIterator<Item = (M, S)>,
    MovesFrom: Fn(&S) -> I + Sync,
    Heuristic: Fn(&S) -> C + Sync,
    IsGoal: Fn(&S) -> bool + Sync,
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
        for (mv, next) in (self.moves)(state) {
            out.add(mv, next);
        }
    }
    fn is_goal(&self, state: &S) -> bool {
        (self.is_goal)(state)
    }
    fn cost(&self, _: &S, mv: &M, _: &S) -> C {
        (self.cost)(mv)
    }
    fn dearest_move(&self) -> Option<C> {
        self.dearest_move
    }
    fn heuristic(&self, state: &S) -> C {
        (self.heuristic)(state)
    }
}
