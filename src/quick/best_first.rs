//! Dijkstra's search and A*.

use std::collections::HashMap;
use std::fmt;
use std::hash::Hash;
use std::iter::FusedIterator;

use num_traits::Zero;

use super::space::{Priced, unhalted};
use crate::engine::Halt;
use crate::engines::{BestFirst, ByCost, Compared, Frontier};
use crate::kernel::{Arrival, Batch, NodeId, Space, Unlimited, Values};

type Search<N, C, F> = (BestFirst<Values<N>, C, F>, Batch<N, Arrival<C>>);

#[inline(always)]
pub(super) fn begin<N, C, F>(start: &N, frontier: F) -> Search<N, C, F>
where
    N: Eq + Hash + Clone,
    C: Zero + Ord + Copy,
    F: Frontier<Values<N>, C>,
{
    let mut search = BestFirst::new(Values::new(), &Unlimited, frontier, true, 1);
    let mut batch = search.paths.table().batch();
    search.paths.add_root(start.clone(), C::zero(), &mut batch);
    (search, batch)
}

/// Searches until it takes a goal, and gives its route and cost. The search never leaves this call, so it is not copied.
#[inline(always)]
fn cheapest<N, C, F>(start: &N, frontier: F, space: &mut impl Space<State = N, Cost = C>) -> Option<(Vec<N>, C)>
where
    N: Eq + Hash + Clone,
    C: Zero + Ord + Copy,
    F: Frontier<Values<N>, C>,
{
    let mut search = BestFirst::new(Values::new(), &Unlimited, frontier, true, 1);
    let mut batch = search.paths.table().batch();
    search.paths.add_root(start.clone(), C::zero(), &mut batch);
    while !unhalted(search.step(space, &mut batch, usize::MAX)) {}
    search.goal.map(|(_, goal)| (search.paths.route_to(goal), search.paths.cost(goal)))
}

/// The order of A*. Of equal totals, the node that has come farthest goes first.
#[inline(always)]
pub(super) fn by_total<N, C: Zero + Ord + Copy>(
    mut heuristic: impl FnMut(&N) -> C,
) -> Compared<C, C, impl FnMut(&N, C) -> Result<Option<(C, C)>, Halt>> {
    Compared::new(
        #[inline(always)]
        move |state: &N, cost: C| Ok(Some((cost + heuristic(state), cost))),
    )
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
    cheapest(start, by_total(heuristic), &mut Priced::new(successors, success))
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
    cheapest(start, Compared::new(ByCost), &mut Priced::new(successors, success))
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
    let mut space = Priced::new(successors, stop);
    let (mut search, mut batch) = begin(start, Compared::new(ByCost));
    while !unhalted(search.step(&mut space, &mut batch, usize::MAX)) {}
    unhalted(search.absorb(&mut space, &mut batch));
    let last = search.goal.map(|(_, id)| search.paths.table().state(id).into_owned());
    let (states, nodes) = search.paths.into_table().into_parts();
    let ways: Vec<_> =
        nodes[1..].iter().map(|node| (states[node.parent.map_or(0, NodeId::index)].clone(), node.cost)).collect();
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
    DijkstraReachable { search: begin(start, Compared::new(ByCost)), successors }
}

/// The iterator of [`dijkstra_reach`].
#[must_use = "it searches only when it is iterated"]
#[derive(Clone)]
pub struct DijkstraReachable<N: Eq + Hash + Clone, C: Ord + Copy, FN> {
    search: Search<N, C, Compared<C, (), ByCost>>,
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
        let ((search, batch), mut space) = (&mut self.search, Priced::new(&mut self.successors, |_: &N| false));
        let (total_cost, id) = unhalted(search.take_next(&mut space, batch))?;
        unhalted(search.paths.expand(&mut space, id, batch));
        let table = search.paths.table();
        let state = |id| table.state(id).into_owned();
        Some(DijkstraReachableItem { node: state(id), parent: table.data()[id.index()].parent.map(state), total_cost })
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
        f.debug_struct("DijkstraReachable").field("met", &self.search.0.paths.table().len()).finish_non_exhaustive()
    }
}
