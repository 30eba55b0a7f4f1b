//! Dijkstra's search.

use std::collections::HashMap;
use std::fmt;
use std::hash::Hash;
use std::iter::FusedIterator;

use num_traits::Zero;

use crate::quick::cheapest::Cheapest;
use crate::registry::NodeId;

/// A cheapest route from `start` to a state that has `success`, with both its ends, and its cost. `successors` gives each next state
/// with the cost of the move. This is Dijkstra's search.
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
    let mut search = Cheapest::<N, C, ()>::new(start);
    let goal = search.run(successors, |_, cost| cost, success)?;
    Some((search.route_to(goal), search.way(goal).cost))
}

/// A cheapest route from `start` to `end` and its cost, found from both sides. `predecessors` gives each state that has a move to a given
/// one, with the cost of that move.
///
/// ```
/// let found = puzzle_search::quick::dijkstra_bidirectional(&0, &6, |&n| [(n + 1, 2), (n + 3, 5)], |&n| [(n - 1, 2), (n - 3, 5)]);
/// assert_eq!(found, Some((vec![0, 3, 6], 10)));
/// ```
#[must_use]
pub fn dijkstra_bidirectional<N, C, FS, IS, FP, IP>(
    start: &N,
    end: &N,
    mut successors: FS,
    mut predecessors: FP,
) -> Option<(Vec<N>, C)>
where
    N: Eq + Hash + Clone,
    C: Zero + Ord + Copy,
    FS: FnMut(&N) -> IS,
    IS: IntoIterator<Item = (N, C)>,
    FP: FnMut(&N) -> IP,
    IP: IntoIterator<Item = (N, C)>,
{
    let [mut forward, mut backward] = [start, end].map(Cheapest::new);
    // The cost of the best route so far, and the nodes at which its halves meet.
    let mut best = (start == end).then_some((C::zero(), [NodeId::at(0); 2]));
    while let Some((ahead, behind)) = forward.next_cost().zip(backward.next_cost())
        && best.is_none_or(|(cost, _)| ahead + behind < cost)
    {
        step_towards((&mut forward, &backward), &mut successors, |cost, own, other| {
            keep_cheaper(&mut best, cost, [own, other])
        });
        step_towards((&mut backward, &forward), &mut predecessors, |cost, own, other| {
            keep_cheaper(&mut best, cost, [other, own])
        });
    }
    let (cost, [ahead, behind]) = best?;
    let mut route = forward.route_to(ahead);
    route.extend(backward.route_to(behind).into_iter().rev().skip(1));
    Some((route, cost))
}

/// Expands a node of one side. `meet` hears of each whole route through a child, with the child's nodes on the two sides.
#[inline(always)]
fn step_towards<N: Eq + Hash + Clone, C: Zero + Ord + Copy, I: IntoIterator<Item = (N, C)>>(
    (own, other): (&mut Cheapest<N, C, ()>, &Cheapest<N, C, ()>),
    neighbours: &mut impl FnMut(&N) -> I,
    mut meet: impl FnMut(C, NodeId, NodeId),
) {
    let Some(taken) = own.take() else { return };
    let children = neighbours(own.state(taken.0));
    own.open(taken, children, |child, state, cost| {
        other.table.find(state).inspect(|&twin| meet(cost + other.way(twin).cost, child, twin));
        cost
    });
}

fn keep_cheaper<C: Ord + Copy, T>(best: &mut Option<(C, T)>, cost: C, value: T) {
    if best.as_ref().is_none_or(|(least, _)| cost < *least) {
        *best = Some((cost, value));
    }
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
    let mut search = Cheapest::<N, C, ()>::new(start);
    let last = search.run(successors, |_, cost| cost, stop).map(|node| search.state(node).clone());
    let ways = search.table.data().iter().filter_map(|way| Some((search.state(way.parent?).clone(), way.cost)));
    let ways = Vec::from_iter(ways);
    (search.table.into_values().into_iter().skip(1).zip(ways).collect(), last)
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
    DijkstraReachable { search: Cheapest::new(start), successors }
}

/// The iterator of [`dijkstra_reach`].
#[must_use = "it searches only when it is iterated"]
#[derive(Clone)]
pub struct DijkstraReachable<N: Eq + Hash + Clone, C: Ord + Copy, FN> {
    search: Cheapest<N, C, ()>,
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
        let ((node, total_cost), search) = (self.search.take()?, &mut self.search);
        let (state, parent) =
            (search.state(node).clone(), search.way(node).parent.map(|parent| search.state(parent).clone()));
        search.open((node, total_cost), (self.successors)(&state), |_, _, cost| cost);
        Some(DijkstraReachableItem { node: state, parent, total_cost })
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
        f.debug_struct("DijkstraReachable").field("met", &self.search.table.len()).finish_non_exhaustive()
    }
}
