//! Iterative-deepening A*.

use std::borrow::Cow;
use std::hash::Hash;
use std::num::NonZeroU32;

use num_traits::Zero;

use crate::engine::{Halt, Reason};
use crate::machine::hash_of;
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
    let mut closures = Closures {
        successors,
        heuristic,
        success,
        iteration: NonZeroU32::MIN,
        bound: estimate,
        line: Line::default(),
        found: None,
    };
    let mut walker = Walker::new(&Unlimited, u64::MAX);
    walker.guard_from(usize::MAX);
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

/// Finds the states of the current route by their hashes, so that no closure is called for a cycle.
#[derive(Default)]
struct Line {
    /// By some bits of a hash, the greatest depth that has them, plus 1.
    heads: Vec<u32>,
    /// By depth, the hash, and what its head was before.
    entries: Vec<(u64, u32)>,
}

impl Line {
    #[inline(always)]
    fn slot(&self, hash: u64) -> usize {
        (hash >> 32) as usize & (self.heads.len() - 1)
    }

    /// Makes a state with this hash the last of the route.
    #[inline(always)]
    fn reach(&mut self, depth: usize, hash: u64) {
        while self.entries.len() > depth
            && let Some((hash, before)) = self.entries.pop()
        {
            let slot = self.slot(hash);
            self.heads[slot] = before;
        }
        if 8 * depth >= self.heads.len() {
            self.heads = vec![0; (4 * self.heads.len()).max(128)];
            std::mem::take(&mut self.entries).into_iter().for_each(|(hash, _)| self.push(hash));
        }
        self.push(hash);
    }

    #[inline(always)]
    fn push(&mut self, hash: u64) {
        let slot = self.slot(hash);
        self.entries.push((hash, self.heads[slot]));
        self.heads[slot] = self.entries.len() as u32;
    }

    /// Whether some depth has this hash and passes the test.
    #[inline(always)]
    fn has(&self, hash: u64, is_at: impl Fn(usize) -> bool) -> bool {
        let depth = |number: u32| (number as usize).checked_sub(1);
        let mut alike = std::iter::successors(depth(self.heads[self.slot(hash)]), |&last| depth(self.entries[last].1));
        alike.any(|depth| self.entries[depth].0 == hash && is_at(depth))
    }
}

struct Closures<N, C, FN, FH, FS> {
    successors: FN,
    heuristic: FH,
    success: FS,
    iteration: NonZeroU32,
    bound: C,
    line: Line,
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
        path: &[N],
        mut visit: impl FnMut(Cow<'_, N>, C, C, C, u32),
    ) -> Result<(), Halt> {
        self.line.reach(path.len(), hash_of(&node.state));
        for (child, step) in (self.successors)(&node.state) {
            let is_at = |depth| *path.get(depth).unwrap_or(&node.state) == child;
            if path.last() != Some(&child) && !self.line.has(hash_of(&child), is_at) {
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
        self.found = Some((path.iter().chain([&goal.state]).cloned().collect(), goal.cost));
        Ok(())
    }
}
