//! Depth-first search.

use std::borrow::Cow;
use std::fmt;
use std::hash::Hash;
use std::iter::FusedIterator;

use crate::machine::HashSet;
use crate::quick::space::unhalted;
use crate::registry::{Indexing, Table, Unlimited, Values};

/// Stacks the `children` so that the first is on top.
#[inline(always)]
fn stack<T>(waiting: &mut Vec<T>, children: impl Iterator<Item = T>) {
    let floor = waiting.len();
    children.for_each(|child| waiting.push(child));
    waiting[floor..].reverse();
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
    let (mut seen, mut waiting) = (Table::new(Values::new(), Indexing::Ids, &Unlimited), Vec::with_capacity(32));
    waiting.push((start, None));
    loop {
        let (state, parent) = waiting.pop()?;
        let (node, true) = unhalted(seen.insert(Cow::Owned(state), parent, &Unlimited)) else { continue };
        let state = seen.value(node)?;
        if success(state) {
            return Some(seen.route_to(node, |node| seen.data()[node.index()]));
        }
        // A neighbour that has been seen is in the cache now, and will not be when its turn comes. But a state that owns a heap is
        // too slow to hash twice.
        let may_be_new = |child: &N| std::mem::needs_drop::<N>() || seen.find(child).is_none();
        stack(&mut waiting, successors(state).into_iter().filter(may_be_new).map(|child| (child, Some(node))));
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
    DfsReachable { seen: HashSet::with_capacity_and_hasher(32, Default::default()), waiting: vec![start], successors }
}

/// The iterator of [`dfs_reach`].
#[must_use = "it searches only when it is iterated"]
#[derive(Clone)]
pub struct DfsReachable<N: Eq + Hash + Clone, FN> {
    /// With no parents to keep and no lookups to batch, this is quicker than a `Table`.
    seen: HashSet<N>,
    waiting: Vec<N>,
    successors: FN,
}

impl<N: Eq + Hash + Clone, FN> DfsReachable<N, FN> {
    /// At least this many states are still to come.
    #[must_use]
    pub fn remaining_nodes_low_bound(&self) -> usize {
        HashSet::from_iter(self.waiting.iter().filter(|&state| !self.seen.contains(state))).len()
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
        let state = std::iter::from_fn(|| self.waiting.pop()).find(|state| self.seen.insert(state.clone()))?;
        stack(&mut self.waiting, (self.successors)(&state).into_iter().filter(|child| !self.seen.contains(child)));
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
        f.debug_struct("DfsReachable").field("given", &self.seen.len()).finish_non_exhaustive()
    }
}
