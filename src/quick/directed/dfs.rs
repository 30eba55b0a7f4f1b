//! Depth-first search.

use std::borrow::Cow;
use std::fmt;
use std::hash::Hash;
use std::iter::FusedIterator;

use crate::machine::HashSet;
use crate::quick::space::unhalted;
use crate::registry::{Indexing, NodeId, Table, Unlimited, Values};

/// The states that have been visited and those that wait, each with a `T` that says where it came from.
#[derive(Clone)]
struct Visits<N: Eq + Hash + Clone, T> {
    seen: Table<Values<N>, T>,
    waiting: Vec<(N, T)>,
}

impl<N: Eq + Hash + Clone, T: Copy> Visits<N, T> {
    #[inline(always)]
    fn new(start: N, origin: T) -> Self {
        let mut waiting = Vec::with_capacity(32);
        waiting.push((start, origin));
        Self { seen: Table::new(Values::new(), Indexing::Ids, &Unlimited), waiting }
    }

    /// Visits the newest state that waits and has not been seen.
    #[inline(always)]
    fn next(&mut self) -> Option<NodeId> {
        loop {
            let (state, origin) = self.waiting.pop()?;
            if let (node, true) = unhalted(self.seen.insert(Cow::Owned(state), origin, &Unlimited)) {
                return Some(node);
            }
        }
    }

    /// The first child is the next to be visited.
    #[inline(always)]
    fn push(&mut self, children: impl IntoIterator<Item = N>, origin: T) {
        let floor = self.waiting.len();
        // A neighbour that has been seen is in the cache now, and will not be when its turn comes. But a state that owns a heap is
        // too slow to hash twice.
        let may_be_new = |child: &N| std::mem::needs_drop::<N>() || self.seen.find(child).is_none();
        for child in children {
            if may_be_new(&child) {
                self.waiting.push((child, origin));
            }
        }
        self.waiting[floor..].reverse();
    }
}

/// Some route from `start` to a state that has `success`, with both its ends. It follows the first of the `successors` as far as that
/// leads before it tries the second, and visits no state twice. The route may be far longer than the shortest.
///
/// ```
/// let route = puzzle_search::quick::dfs(1, |&n| [n + 1, n * 2].into_iter().filter(|&n| n <= 4), |&n| n == 4);
/// assert_eq!(route, Some(vec![1, 2, 3, 4]));
/// ```
#[must_use]
pub fn dfs<N, FN, IN, FS>(start: N, mut successors: FN, mut success: FS) -> Option<Vec<N>>
where
    N: Clone + Eq + Hash,
    FN: FnMut(&N) -> IN,
    IN: IntoIterator<Item = N>,
    FS: FnMut(&N) -> bool,
{
    let mut visits = Visits::new(start, None);
    loop {
        let node = visits.next()?;
        let state = visits.seen.value(node)?;
        if success(state) {
            return Some(visits.seen.route_to(node, |node| visits.seen.data()[node.index()]));
        }
        let children = successors(state);
        visits.push(children, Some(node));
    }
}

/// Every state that can be reached from `start`, in the order of [`dfs`]. It is lazy, so the space may be endless.
///
/// ```
/// let reached = puzzle_search::quick::dfs_reach(1, |&n| [n * 2, n * 3].into_iter().filter(|&n| n < 7));
/// assert_eq!(reached.collect::<Vec<_>>(), [1, 2, 4, 6, 3]);
/// ```
pub fn dfs_reach<N, FN, IN>(start: N, successors: FN) -> DfsReachable<N, FN>
where
    N: Eq + Hash + Clone,
    FN: FnMut(&N) -> IN,
    IN: IntoIterator<Item = N>,
{
    DfsReachable { visits: Visits::new(start, ()), successors }
}

/// The iterator of [`dfs_reach`].
#[must_use = "it searches only when it is iterated"]
#[derive(Clone)]
pub struct DfsReachable<N: Eq + Hash + Clone, FN> {
    visits: Visits<N, ()>,
    successors: FN,
}

impl<N: Eq + Hash + Clone, FN> DfsReachable<N, FN> {
    /// At least this many states are still to come.
    #[must_use]
    pub fn remaining_nodes_low_bound(&self) -> usize {
        let Visits { seen, waiting } = &self.visits;
        HashSet::from_iter(waiting.iter().map(|(state, ())| state).filter(|state| seen.find(state).is_none())).len()
    }
}

impl<N, FN, IN> Iterator for DfsReachable<N, FN>
where
    N: Eq + Hash + Clone,
    FN: FnMut(&N) -> IN,
    IN: IntoIterator<Item = N>,
{
    type Item = N;

    #[inline]
    fn next(&mut self) -> Option<N> {
        let node = self.visits.next()?;
        let state = self.visits.seen.value(node)?.clone();
        self.visits.push((self.successors)(&state), ());
        Some(state)
    }
}

impl<N, FN, IN> FusedIterator for DfsReachable<N, FN>
where
    N: Eq + Hash + Clone,
    FN: FnMut(&N) -> IN,
    IN: IntoIterator<Item = N>,
{
}

impl<N: Eq + Hash + Clone, FN> fmt::Debug for DfsReachable<N, FN> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("DfsReachable").field("given", &self.visits.seen.len()).finish_non_exhaustive()
    }
}
