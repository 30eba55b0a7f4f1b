//! Dijkstra's search and A*.

use std::collections::HashMap;
use std::fmt;
use std::hash::Hash;
use std::iter::FusedIterator;

use num_traits::Zero;

use super::space::{Priced, States, blind, states_of, unhalted};
use crate::registry::{NodeId, Space, Unlimited};
use crate::search::{BestFirst, ByCost, ByTotal, Frontier, Opens};

/// A search from the first state of its space.
#[inline(always)]
pub(super) fn begin<C: Zero + Ord + Copy, F: Frontier<Cost = C>>(frontier: F) -> BestFirst<Vec<C>, F> {
    let mut search = BestFirst::new(Vec::with_capacity(128), frontier, &Unlimited);
    unhalted(search.paths.add_root(NodeId::at(0), C::zero()));
    search
}

/// Searches until it takes a goal, and gives its route and cost. The search never leaves this call, so it is not copied.
#[inline(always)]
fn cheapest<'s, N, C, F, FN, FH, FS>(frontier: F, mut space: Priced<'s, N, C, FN, FH, FS>) -> Option<(Vec<N>, C)>
where
    N: Eq + Hash + Clone,
    C: Zero + Ord + Copy,
    F: Opens<Priced<'s, N, C, FN, FH, FS>, Cost = C>,
    Priced<'s, N, C, FN, FH, FS>: Space<Cost = C>,
{
    let mut search = BestFirst::new(Vec::with_capacity(128), frontier, &Unlimited);
    unhalted(search.paths.add_root(NodeId::at(0), C::zero()));
    while !unhalted(search.step(&mut space, usize::MAX)) {}
    let (_, goal) = search.goal?;
    Some((space.states.table.route_to(goal, |node| search.paths.parents()[node.index()]), search.paths.cost(goal)))
}

/// A cheapest route from `start` to a state that has `success`, with both its ends, and its cost. This is A*.
///
/// `successors` gives each next state with the cost of the move. `heuristic` must never exceed the true cost from a state to
/// a goal. It need not be consistent.
///
/// ```
/// let found = puzzle_search::quick::astar(&0usize, |&n| [(n + 1, 2), (n + 5, 7)], |&n| 6usize.saturating_sub(n), |&n| n == 6);
/// assert_eq!(found.unwrap().1, 9);
/// ```
#[must_use]
pub fn astar<N, C, FN, IN, FH, FS>(start: &N, successors: FN, heuristic: FH, success: FS) -> Option<(Vec<N>, C)>
where
    N: Eq + Hash + Clone,
    C: Zero + Ord + Copy,
    FN: FnMut(&N) -> IN,
    IN: IntoIterator<Item = (N, C)>,
    FH: FnMut(&N) -> C,
    FS: FnMut(&N) -> bool,
{
    cheapest(ByTotal::new(), Priced { states: &mut states_of([start.clone()]), successors, heuristic, success })
}

/// The same without a heuristic. This is Dijkstra's search.
///
/// ```
/// let found = puzzle_search::quick::dijkstra(&"a", |&at| (at == "a").then_some(("b", 3)), |&at| at == "b");
/// assert_eq!(found, Some((vec!["a", "b"], 3)));
/// ```
#[must_use]
pub fn dijkstra<N, C, FN, IN, FS>(start: &N, successors: FN, success: FS) -> Option<(Vec<N>, C)>
where
    N: Eq + Hash + Clone,
    C: Zero + Ord + Copy,
    FN: FnMut(&N) -> IN,
    IN: IntoIterator<Item = (N, C)>,
    FS: FnMut(&N) -> bool,
{
    cheapest(ByCost::new(), blind(&mut states_of([start.clone()]), successors, success))
}

/// Every state that can be reached from `start`, but not `start` itself, with its parent on a cheapest route and that
/// route's cost. [`build_path`] gives the route.
///
/// ```
/// use puzzle_search::quick::{build_path, dijkstra_all};
///
/// let parents = dijkstra_all(&0, |&n| [((n + 1) % 4, 5)]);
/// assert_eq!((parents[&3], build_path(&3, &parents)), ((2, 15), vec![0, 1, 2, 3]));
/// ```
#[must_use]
pub fn dijkstra_all<N, C, FN, IN>(start: &N, successors: FN) -> HashMap<N, (N, C)>
where
    N: Eq + Hash + Clone,
    C: Zero + Ord + Copy,
    FN: FnMut(&N) -> IN,
    IN: IntoIterator<Item = (N, C)>,
{
    dijkstra_partial(start, successors, |_| false).0
}

/// As [`dijkstra_all`], until it comes to a state for which `stop` is true. It returns that state too.
///
/// The map has every state that was met. One that costs more than the last may have a cheaper route than the map's.
///
/// ```
/// let (parents, last) = puzzle_search::quick::dijkstra_partial(&0, |&n| [(n + 1, 1)], |&n| n == 3);
/// assert_eq!((parents.len(), last), (3, Some(3)));
/// ```
#[must_use]
pub fn dijkstra_partial<N, C, FN, IN, FS>(start: &N, successors: FN, stop: FS) -> (HashMap<N, (N, C)>, Option<N>)
where
    N: Eq + Hash + Clone,
    C: Zero + Ord + Copy,
    FN: FnMut(&N) -> IN,
    IN: IntoIterator<Item = (N, C)>,
    FS: FnMut(&N) -> bool,
{
    let (mut search, mut states) = (begin(ByCost::new()), states_of([start.clone()]));
    let mut space = blind(&mut states, successors, stop);
    while !unhalted(search.step(&mut space, usize::MAX)) {}
    let (states, paths) = (states.table.into_values(), &search.paths);
    let last = search.goal.map(|(_, node)| states[node.index()].clone());
    let way =
        |index: usize| (states[paths.parents()[index].map_or(0, NodeId::index)].clone(), paths.cost(NodeId::at(index)));
    let ways = Vec::from_iter((1..states.len()).map(way));
    (states.into_iter().skip(1).zip(ways).collect(), last)
}

/// The route to `target` in the `parents` that [`dijkstra_all`] or [`dijkstra_partial`] gave. For a state that is not among
/// them, that is the state alone. It does not end if the parents form a cycle.
#[must_use]
pub fn build_path<N, C>(target: &N, parents: &HashMap<N, (N, C)>) -> Vec<N>
where
    N: Eq + Hash + Clone,
{
    let line = std::iter::successors(Some(target), |&state| parents.get(state).map(|(parent, _)| parent));
    let mut route: Vec<_> = line.cloned().collect();
    route.reverse();
    route
}

/// Every state that can be reached from `start`, cheapest first. It is lazy, so the space may be endless.
///
/// ```
/// let mut reached = puzzle_search::quick::dijkstra_reach(&1, |&n| [(n * 2, 5), (n * 3, 2)]);
/// let second = reached.nth(1).unwrap();
/// assert_eq!((second.node, second.parent, second.total_cost), (3, Some(1), 2));
/// ```
pub fn dijkstra_reach<N, C, FN, IN>(start: &N, successors: FN) -> DijkstraReachable<N, C, FN>
where
    N: Eq + Hash + Clone,
    C: Zero + Ord + Copy,
    FN: FnMut(&N) -> IN,
    IN: IntoIterator<Item = (N, C)>,
{
    DijkstraReachable { search: begin(ByCost::new()), states: states_of([start.clone()]), successors }
}

/// The iterator of [`dijkstra_reach`].
#[must_use = "it searches only when it is iterated"]
#[derive(Clone)]
pub struct DijkstraReachable<N: Eq + Hash + Clone, C: Ord + Copy, FN> {
    search: BestFirst<Vec<C>, ByCost<C>>,
    states: States<N, C>,
    successors: FN,
}

/// A state that [`dijkstra_reach`] has reached. Its fields are all public, as in `pathfinding`, so it will gain none.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct DijkstraReachableItem<N, C> {
    /// The state.
    pub node: N,
    /// The one before it on a cheapest route, unless it is the start.
    pub parent: Option<N>,
    /// The cost of that route.
    pub total_cost: C,
}

impl<N, C, FN, IN> Iterator for DijkstraReachable<N, C, FN>
where
    N: Eq + Hash + Clone,
    C: Zero + Ord + Copy,
    FN: FnMut(&N) -> IN,
    IN: IntoIterator<Item = (N, C)>,
{
    type Item = DijkstraReachableItem<N, C>;

    #[inline]
    fn next(&mut self) -> Option<Self::Item> {
        let mut space = blind(&mut self.states, &mut self.successors, |_| false);
        let (total_cost, node) = unhalted(self.search.take_next(&mut space))?;
        unhalted(self.search.expand(&mut space, node));
        let state = |node| self.states.table.state(node).into_owned();
        let parent = self.search.paths.parents()[node.index()].map(state);
        Some(DijkstraReachableItem { node: state(node), parent, total_cost })
    }
}

impl<N, C, FN, IN> FusedIterator for DijkstraReachable<N, C, FN>
where
    N: Eq + Hash + Clone,
    C: Zero + Ord + Copy,
    FN: FnMut(&N) -> IN,
    IN: IntoIterator<Item = (N, C)>,
{
}

impl<N: Eq + Hash + Clone, C: Ord + Copy, FN> fmt::Debug for DijkstraReachable<N, C, FN> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("DijkstraReachable").field("met", &self.states.table.len()).finish_non_exhaustive()
    }
}
