//! Breadth-first search.

use std::fmt;
use std::hash::Hash;
use std::iter::FusedIterator;

use crate::machine::HashSet;
use crate::quick::node_refs::NodeRefs;
use crate::quick::space::{Discoveries, States, Unpriced, states_of, unhalted};
use crate::registry::{NodeId, Unlimited};
use crate::search::BreadthFirst;

#[inline(always)]
fn route_to<N: Eq + Hash + Clone>(states: &States<N, ()>, search: &BreadthFirst, last: NodeId) -> Vec<N> {
    states.table.route_to(last, |node| search.parents()[node.index()])
}

/// A route of the fewest moves from a `start` to a state that has `success`, with both its ends. This is breadth-first search.
///
/// `start` is a reference to a state, or [`NodeRefs`] for several. Of equal routes it gives the first in the order of
/// `successors`.
///
/// ```
/// assert_eq!(puzzle_search::quick::bfs(&1, |&n| [n * 2, n + 1], |&n| n == 10), Some(vec![1, 2, 4, 5, 10]));
/// ```
#[must_use]
pub fn bfs<'a, N, S, FN, IN, FS>(start: S, successors: FN, mut success: FS) -> Option<Vec<N>>
where
    N: Eq + Hash + Clone + 'a,
    S: Into<NodeRefs<'a, N>>,
    FN: FnMut(&N) -> IN,
    IN: IntoIterator<Item = N>,
    FS: FnMut(&N) -> bool,
{
    let starts = start.into();
    if let Some(goal) = starts.iter().find(|start| success(start)) {
        return Some(vec![goal.clone()]);
    }
    first_child(&starts, successors, success)
}

/// As [`bfs`], but it asks `success` once for each state, and not for each move. That suits a slow test. The `pathfinding`
/// crate has no such function.
///
/// A large search expands a `batch` of states before it looks their children up, so that the waits for memory overlap. It may then
/// expand a few after the goal's parent.
///
/// ```
/// let mut asked = Vec::new();
/// let route = puzzle_search::quick::bfs_distinct(&0, |&n| [n / 2, n + 1], |&n| { asked.push(n); n == 3 }, 1);
/// assert_eq!((route.unwrap(), asked), (vec![0, 1, 2, 3], vec![0, 1, 2, 3]));
/// ```
#[must_use]
pub fn bfs_distinct<'a, N, S, FN, IN, FS>(start: S, successors: FN, mut success: FS, batch: usize) -> Option<Vec<N>>
where
    N: Eq + Hash + Clone + 'a,
    S: Into<NodeRefs<'a, N>>,
    FN: FnMut(&N) -> IN,
    IN: IntoIterator<Item = N>,
    FS: FnMut(&N) -> bool,
{
    let mut states = states_of(start.into().iter().cloned());
    let (mut search, mut tested) = (BreadthFirst::new(states.table.len()), 0);
    let mut space = Unpriced { states: &mut states, successors, success: |_: &N| false, goal: None };
    loop {
        let table = &space.states.table;
        if let Some(goal) = (tested..table.len()).map(NodeId::at).find(|&node| success(&table.state(node))) {
            return Some(route_to(space.states, &search, goal));
        }
        tested = table.len();
        let most = if table.is_large() { batch.max(1) } else { 1 };
        search.has_next().then_some(())?;
        unhalted(search.step(&mut space, most));
    }
}

/// A route of the fewest moves, and at least one, from a `start` back to a start, with both its ends. `start` is as in [`bfs`].
///
/// ```
/// assert_eq!(puzzle_search::quick::bfs_loop(&0, |&n| [(n + 2) % 6]), Some(vec![0, 2, 4, 0]));
/// ```
#[must_use]
pub fn bfs_loop<'a, N, S, FN, IN>(start: S, successors: FN) -> Option<Vec<N>>
where
    N: Eq + Hash + Clone + 'a,
    S: Into<NodeRefs<'a, N>>,
    FN: FnMut(&N) -> IN,
    IN: IntoIterator<Item = N>,
{
    let starts = start.into();
    let others = HashSet::from_iter(starts.iter().skip(1));
    first_child(&starts, successors, |state| starts.iter().next() == Some(state) || others.contains(state))
}

/// The route to the first child of any state that has `success`.
#[inline(always)]
fn first_child<N: Eq + Hash + Clone, IN: IntoIterator<Item = N>>(
    starts: &NodeRefs<'_, N>,
    successors: impl FnMut(&N) -> IN,
    success: impl FnMut(&N) -> bool,
) -> Option<Vec<N>> {
    let mut states = states_of(starts.iter().cloned());
    let mut search = BreadthFirst::new(states.table.len());
    let mut space = Unpriced { states: &mut states, successors, success, goal: None };
    while search.has_next() {
        let stepped = search.step(&mut space, usize::MAX);
        if let Some((parent, goal)) = space.goal {
            let mut route = route_to(&states, &search, parent);
            route.push(goal);
            return Some(route);
        }
        unhalted(stepped);
    }
    None
}

/// A route of the fewest moves from a `start` to an `end`, found from both sides. Each is a reference to a state, or
/// [`NodeRefs`] for several. `predecessors_fn` gives the states that have a move to a given one.
///
/// ```
/// let route = puzzle_search::quick::bfs_bidirectional(&0, &6, |&n| [n + 1, n + 3], |&n| [n - 1, n - 3]);
/// assert_eq!(route, Some(vec![0, 3, 6]));
/// ```
#[must_use]
pub fn bfs_bidirectional<'a, N, S, E, FNS, FNP, IN>(
    start: S,
    end: E,
    mut successors_fn: FNS,
    mut predecessors_fn: FNP,
) -> Option<Vec<N>>
where
    N: Eq + Hash + Clone + 'a,
    E: Into<NodeRefs<'a, N>>,
    S: Into<NodeRefs<'a, N>>,
    FNS: FnMut(&N) -> IN,
    FNP: FnMut(&N) -> IN,
    IN: IntoIterator<Item = N>,
{
    let mut states = [start.into(), end.into()].map(|roots| states_of(roots.iter().cloned()));
    let mut searches = states.each_ref().map(|states| BreadthFirst::new(states.table.len()));
    // The side that has just been expanded, and its first state that the other has not been asked about.
    let (mut side, mut first_new) = (1, 0);
    loop {
        // The other side's layers are whole, and no earlier one was met. So the first meeting is a best one.
        if let Some((own, other)) = states[1 - side].table.find_any_from(&states[side].table, first_new) {
            let [forward, backward] = if side == 0 { [own, other] } else { [other, own] };
            let mut route = route_to(&states[0], &searches[0], forward);
            route.extend(route_to(&states[1], &searches[1], backward).into_iter().rev().skip(1));
            return Some(route);
        }
        let rest = searches[side].rest_of_layer();
        if rest.is_empty() || rest.start == 0 {
            searches.iter_mut().all(BreadthFirst::has_next).then_some(())?;
            side = usize::from(searches[1].rest_of_layer().len() < searches[0].rest_of_layer().len());
        }
        first_new = states[side].table.len();
        let successors = |state: &N| if side == 0 { successors_fn(state) } else { predecessors_fn(state) };
        let mut space = Unpriced { states: &mut states[side], successors, success: |_: &N| false, goal: None };
        unhalted(searches[side].step(&mut space, 1));
    }
}

/// Every state that can be reached from `start`, in order of the fewest moves. It is lazy, so the space may be endless.
///
/// ```
/// let first: Vec<_> = puzzle_search::quick::bfs_reach(1, |&n| [n * 2, n * 3]).take(5).collect();
/// assert_eq!(first, [1, 2, 3, 4, 6]);
/// ```
pub fn bfs_reach<N, FN, IN>(start: N, successors: FN) -> BfsReachable<N, FN>
where
    N: Eq + Hash + Clone,
    FN: FnMut(&N) -> IN,
    IN: IntoIterator<Item = N>,
{
    BfsReachable { states: states_of([start]), parents: vec![None], given: 0, successors }
}

/// The iterator of [`bfs_reach`].
#[must_use = "it searches only when it is iterated"]
#[derive(Clone)]
pub struct BfsReachable<N: Eq + Hash + Clone, FN> {
    states: States<N, ()>,
    parents: Vec<Option<NodeId>>,
    given: usize,
    successors: FN,
}

impl<N: Eq + Hash + Clone, FN> BfsReachable<N, FN> {
    /// At least this many states are still to come.
    #[must_use]
    pub fn remaining_nodes_low_bound(&self) -> usize {
        self.states.table.len() - self.given
    }
}

impl<N, FN, IN> Iterator for BfsReachable<N, FN>
where
    N: Eq + Hash + Clone,
    FN: FnMut(&N) -> IN,
    IN: IntoIterator<Item = N>,
{
    type Item = N;

    #[inline]
    fn next(&mut self) -> Option<N> {
        let (node, sink) = (NodeId::at(self.given), &mut Discoveries(&mut self.parents));
        let state = self.states.table.value(node)?.clone();
        let (states, successors) = (&mut self.states, &mut self.successors);
        unhalted(Unpriced { states, successors, success: |_: &N| false, goal: None }.expand(node, sink));
        self.given += 1;
        // In a large search the children wait, so that many are looked up at once.
        if self.given == self.states.table.len() {
            unhalted(self.states.flush(sink, &Unlimited));
        }
        Some(state)
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        (self.remaining_nodes_low_bound(), None)
    }
}

impl<N, FN, IN> FusedIterator for BfsReachable<N, FN>
where
    N: Eq + Hash + Clone,
    FN: FnMut(&N) -> IN,
    IN: IntoIterator<Item = N>,
{
}

impl<N: Eq + Hash + Clone, FN> fmt::Debug for BfsReachable<N, FN> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("BfsReachable").field("given", &self.given).finish_non_exhaustive()
    }
}
