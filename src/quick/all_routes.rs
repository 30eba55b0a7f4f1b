//! The functions that give more than one route.

use std::hash::Hash;
use std::iter::FusedIterator;

use num_traits::Zero;

use super::best_first::{begin, dijkstra};
use super::space::{Priced, blind, states_of, unhalted};
use crate::search::{ByTotal, Ways, Yen, cheapest_goals};

/// Every cheapest route that visits no state twice, and their cost. The arguments are those of [`astar`](super::astar).
///
/// The routes come lazily, since there may be astronomically many. They may end at different goals.
///
/// ```
/// let (routes, cost) = puzzle_search::quick::astar_bag(&0, |&n| [(n + 1, 1), (n + 2, 1)], |_| 0, |&n| n == 3).unwrap();
/// assert_eq!((routes.count(), cost), (2, 2));
/// ```
#[must_use]
pub fn astar_bag<N, C, FN, IN, FH, FS>(
    start: &N,
    successors: FN,
    heuristic: FH,
    success: FS,
) -> Option<(AstarSolution<N>, C)>
where
    N: Eq + Hash + Clone,
    C: Zero + Ord + Copy,
    FN: FnMut(&N) -> IN,
    IN: IntoIterator<Item = (N, C)>,
    FH: FnMut(&N) -> C,
    FS: FnMut(&N) -> bool,
{
    let (mut search, mut states) = (begin(ByTotal::new()), states_of([start.clone()]));
    let mut space = Priced { states: &mut states, successors, heuristic, success };
    let goals = unhalted(cheapest_goals(&mut search, &mut space, true));
    let cost = search.paths.cost(*goals.first()?);
    let ways = Ways::new(
        &mut search.paths,
        &goals,
        |node| states.table.state(node).into_owned(),
        |_, add| {
            add(());
            Ok(())
        },
    );
    Some((AstarSolution(unhalted(ways)), cost))
}

/// As [`astar_bag`], with all the routes in a vector.
#[must_use]
pub fn astar_bag_collect<N, C, FN, IN, FH, FS>(
    start: &N,
    successors: FN,
    heuristic: FH,
    success: FS,
) -> Option<(Vec<Vec<N>>, C)>
where
    N: Eq + Hash + Clone,
    C: Zero + Ord + Copy,
    FN: FnMut(&N) -> IN,
    IN: IntoIterator<Item = (N, C)>,
    FH: FnMut(&N) -> C,
    FS: FnMut(&N) -> bool,
{
    let (routes, cost) = astar_bag(start, successors, heuristic, success)?;
    Some((Vec::from_iter(routes), cost))
}

/// The routes of [`astar_bag`].
#[must_use = "it gives routes only when it is iterated"]
#[derive(Clone, Debug)]
pub struct AstarSolution<N>(Ways<N, ()>);

impl<N: Clone + Eq + Hash> Iterator for AstarSolution<N> {
    type Item = Vec<N>;

    fn next(&mut self) -> Option<Vec<N>> {
        self.0.advance().map(|()| self.0.states())
    }
}

impl<N: Clone + Eq + Hash> FusedIterator for AstarSolution<N> {}

/// Up to `k` routes that visit no state twice, with their costs: the cheapest, in order of cost and then of length. This is
/// Yen's algorithm (1971).
///
/// A route ends at its first goal. Of several moves between two states, only the cheapest counts. `successors` is called at
/// most once for each state.
///
/// ```
/// let routes = puzzle_search::quick::yen(&0, |&n| [(n + 1, 1), (n + 2, 3)].into_iter().filter(|&(n, _)| n <= 2), |&n| n == 2, 5);
/// assert_eq!(routes, [(vec![0, 1, 2], 2), (vec![0, 2], 3)]);
/// ```
#[must_use]
pub fn yen<N, C, FN, IN, FS>(start: &N, successors: FN, success: FS, k: usize) -> Vec<(Vec<N>, C)>
where
    N: Eq + Hash + Clone,
    C: Zero + Ord + Copy,
    FN: FnMut(&N) -> IN,
    IN: IntoIterator<Item = (N, C)>,
    FS: FnMut(&N) -> bool,
{
    // One route needs no record of the moves.
    if k == 1 {
        return Vec::from_iter(dijkstra(start, successors, success));
    }
    let mut states = states_of([start.clone()]);
    let mut space = blind(&mut states, successors, success);
    let mut search = Yen::new(&mut space, false, None);
    let found = Vec::from_iter(std::iter::from_fn(|| unhalted(search.next(&mut space))).take(k));
    let mut routes =
        Vec::from_iter(found.iter().map(|(nodes, _, cost)| (unhalted(states.table.try_states(nodes)), *cost)));
    routes.sort_by_key(|(states, cost)| (*cost, states.len()));
    routes
}
