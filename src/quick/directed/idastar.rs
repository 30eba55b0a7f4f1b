//! Iterative-deepening A*.

use std::borrow::Cow;
use std::hash::Hash;
use std::num::NonZeroU32;

use num_traits::Zero;

use crate::engine::{Halt, Reason, without_loops};
use crate::quick::space::{hand_over, unhalted};
use crate::registry::{Budget, Unlimited};
use crate::search::{Descent, Waiting, Walker};

/// As [`astar`](super::astar::astar), in almost no memory: the current route, and a cache of recent states of at most 16 MiB. This is
/// IDA* (Korf 1985). It suits large spaces with a good heuristic and few different costs.
///
/// ```
/// let found = puzzle_search::quick::idastar(&0i32, |&n| [(n - 1, 1), (n + 1, 1)], |&n| (7 - n).abs(), |&n| n == 7);
/// assert_eq!(found.unwrap().1, 7);
/// ```
#[must_use]
pub fn idastar<N, C, FN, IN, FH, FS>(start: &N, successors: FN, mut heuristic: FH, success: FS) -> Option<(Vec<N>, C)>
where
    N: Eq + Hash + Clone,
    C: Zero + Ord + Copy,
    FN: FnMut(&N) -> IN,
    IN: IntoIterator<Item = (N, C)>,
    FH: FnMut(&N) -> C,
    FS: FnMut(&N) -> bool,
{
    let estimate = heuristic(start);
    let root = [Waiting { state: start.clone(), cost: C::zero(), estimate, depth: 0, history: 0 }];
    let mut closures =
        Closures { successors, heuristic, success, iteration: NonZeroU32::MIN, bound: estimate, found: None };
    let mut walker = Walker::new(&Unlimited, u64::MAX);
    loop {
        walker.begin(&closures, &[], &root);
        unhalted(walker.walk(&mut closures, u32::MAX));
        if closures.found.is_some() {
            return closures.found;
        }
        closures.bound = walker.take_tally().least_beyond?;
        closures.iteration = closures.iteration.saturating_add(1);
    }
}

struct Closures<N, C, FN, FH, FS> {
    successors: FN,
    heuristic: FH,
    success: FS,
    iteration: NonZeroU32,
    bound: C,
    found: Option<(Vec<N>, C)>,
}

impl<N, C, FN, IN, FH, FS> Descent for Closures<N, C, FN, FH, FS>
where
    N: Eq + Hash + Clone,
    C: Zero + Ord + Copy,
    FN: FnMut(&N) -> IN,
    IN: IntoIterator<Item = (N, C)>,
    FH: FnMut(&N) -> C,
    FS: FnMut(&N) -> bool,
{
    type State = N;
    type Cost = C;
    type Total = C;

    fn budget(&self) -> impl Budget {
        Unlimited
    }

    fn iteration(&self) -> Option<NonZeroU32> {
        Some(self.iteration)
    }

    #[inline(always)]
    fn bound(&self) -> Option<C> {
        self.found.is_none().then_some(self.bound)
    }

    #[inline(always)]
    fn beats(cost: C, other: C) -> bool {
        cost < other
    }

    fn total(node: &Waiting<N, C>) -> C {
        node.cost + node.estimate
    }

    #[inline(always)]
    fn children(
        &mut self,
        node: &Waiting<N, C>,
        parent: Option<&N>,
        mut visit: impl FnMut(Cow<'_, N>, C, C, C, u32),
    ) -> Result<(), Halt> {
        for (child, step) in (self.successors)(&node.state) {
            if parent != Some(&child) {
                let (cost, estimate) = (node.cost + step, (self.heuristic)(&child));
                hand_over(
                    child,
                    #[inline(always)]
                    |child| visit(child, cost, estimate, cost + estimate, 0),
                );
            }
        }
        Ok(())
    }

    /// The order is `pathfinding`'s.
    #[inline(always)]
    fn arrange(children: &mut [Waiting<N, C>]) {
        if !children.is_sorted_by_key(Self::total) {
            children.sort_by_key(Self::total);
        }
    }

    #[inline(always)]
    fn is_goal(&mut self, state: &N) -> bool {
        (self.success)(state)
    }

    fn record(&mut self, path: &[N], goal: &Waiting<N, C>) -> Result<(), Reason> {
        // A cycle of free moves slips through if the cache has forgotten where it began.
        self.found = Some((without_loops(path.iter().chain([&goal.state]).cloned().collect()), goal.cost));
        Ok(())
    }
}
