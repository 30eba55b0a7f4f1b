//! The functions whose moves have no costs.

use std::fmt;
use std::hash::Hash;
use std::iter::FusedIterator;

use super::NodeRefs;
use super::space::{Unpriced, unhalted};
use crate::engines::{BreadthFirst, Parent};
use crate::kernel::{Batch, NodeId, Unlimited, Values};

type Search<N> = (BreadthFirst<Values<N>, ()>, Batch<N, Parent>);

#[inline(always)]
fn begin<N: Eq + Hash + Clone>(starts: impl Iterator<Item = N>) -> Search<N> {
    let mut search = BreadthFirst::new(Values::new(), &Unlimited, 1);
    let mut batch = search.table().batch();
    starts.for_each(|start| search.add_root(start, &mut batch));
    (search, batch)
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
    let ((mut search, mut batch), mut space) = (begin(starts.iter().cloned()), Unpriced::new(successors, success));
    loop {
        let is_over = search.step(&mut space, &mut batch, usize::MAX);
        if let Some(goal) = space.goal.take() {
            let mut route = search.route_to(NodeId::at(search.expanded()));
            route.push(goal);
            return Some(route);
        }
        if unhalted(is_over) {
            return None;
        }
    }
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
    let mut sides = [start.into(), end.into()].map(|roots| begin(roots.iter().cloned()));
    // The first turn of each side only stores its roots, which may meet already.
    for turn in 0.. {
        let [forward, backward] = sides.each_ref().map(|(search, _)| search.table().len() - search.expanded());
        let side = if turn < 2 { turn } else { usize::from(backward < forward) };
        let [forward, backward] = &mut sides;
        let ((own, batch), (other, _)) = if side == 0 { (forward, &*backward) } else { (backward, &*forward) };
        let moves = |state: &N| if side == 0 { successors_fn(state) } else { predecessors_fn(state) };
        let mut space = Unpriced::new(moves, |_: &N| false);

        // The other side's layers are whole, and no earlier one was met. So the first meeting is a best one.
        let layer = own.layers();
        while own.layers() == layer {
            let known = if turn < 2 { 0 } else { own.table().len() };
            let is_over = unhalted(own.step(&mut space, batch, usize::MAX));
            if let Some((own_id, other_id)) = other.table().find_any_from(own.table(), known) {
                let mut route = own.route_to(own_id);
                route.extend(other.route_to(other_id).into_iter().rev().skip(1));
                if side == 1 {
                    route.reverse();
                }
                return Some(route);
            }
            if is_over {
                return None;
            }
        }
    }
    None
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
    let mut reachable = BfsReachable { search: begin(std::iter::once(start)), successors };
    reachable.absorb_if_due();
    reachable
}

/// The iterator of [`bfs_reach`].
#[must_use = "it searches only when it is iterated"]
#[derive(Clone)]
pub struct BfsReachable<N: Eq + Hash + Clone, FN> {
    search: Search<N>,
    successors: FN,
}

impl<N: Eq + Hash + Clone, FN> BfsReachable<N, FN> {
    /// At least this many states are still to come.
    #[must_use]
    pub fn remaining_nodes_low_bound(&self) -> usize {
        self.search.0.table().len() - self.search.0.expanded()
    }

    /// In a large search the children wait, so that many are looked up at once.
    #[inline(always)]
    fn absorb_if_due(&mut self) {
        let is_dry = self.remaining_nodes_low_bound() == 0;
        let (search, batch) = &mut self.search;
        if is_dry || batch.size() > search.table().batch_size() {
            unhalted(search.absorb(&mut Unpriced::new(|_: &N| None, |_: &N| false), batch));
        }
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
        let (search, batch) = &mut self.search;
        let state = search.table().value(NodeId::at(search.expanded()))?.clone();
        unhalted(search.expand_next(&mut Unpriced::new(&mut self.successors, |_: &N| false), batch));
        self.absorb_if_due();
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
        f.debug_struct("BfsReachable").field("given", &self.search.0.expanded()).finish_non_exhaustive()
    }
}
