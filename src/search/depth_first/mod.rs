//! The loop of depth-first search: take the newest node that waits, and push those of its children that are within a bound.
//!
//! IDA* walks again and again under a bound that rises. Branch and bound walks once, under one that falls.

mod cache;

use std::borrow::Cow;
use std::hash::Hash;
use std::num::NonZeroU32;

use cache::Cache;

use crate::Reason;
use crate::engine::Halt;
use crate::machine::HashSet;
use crate::registry::{Account, Budget, reserve};

/// From this depth on the path is also kept as a set, so that every cycle is cut even if the cache has forgotten it.
const GUARDED_DEPTH: usize = 128;
const COUNTED_DEPTHS: usize = 64;

/// A space with a heuristic, during one iteration. Like a `Space`, it asks as little of states and costs as a walk needs.
pub(crate) trait Descent {
    type State: Clone + Eq + Hash;
    type Cost: Copy;
    /// A cost plus heuristic, in a form that is quick to compare.
    type Total: Copy + Ord;

    fn budget(&self) -> impl Budget;

    /// The number of the iteration, or `None` for a walk that has no use for the cache.
    fn iteration(&self) -> Option<NonZeroU32>;

    /// The greatest total to walk, or `None` to stop. The walk can go on later.
    fn bound(&self) -> Option<Self::Total>;

    /// Whether `cost` is less than `other` by enough to matter.
    fn beats(cost: Self::Cost, other: Self::Cost) -> bool;

    fn total(node: &Waiting<Self::State, Self::Cost>) -> Self::Total;

    /// Whether the moves from a state depend on the way to it.
    #[inline(always)]
    fn has_history(&self) -> bool {
        false
    }

    /// Calls `visit` with each child that is no dead end and does not lead straight back along the `path`, and with its cost, its heuristic, their total and its
    /// history.
    fn children(
        &mut self,
        node: &Waiting<Self::State, Self::Cost>,
        path: &[Self::State],
        visit: impl FnMut(Cow<'_, Self::State>, Self::Cost, Self::Cost, Self::Total, u32),
    ) -> Result<(), Halt>;

    /// May change the order in which the children within the bound are tried.
    #[inline(always)]
    fn arrange(_children: &mut [Waiting<Self::State, Self::Cost>]) {}

    fn is_goal(&mut self, state: &Self::State) -> bool;

    /// Hears of a goal at the end of `path`.
    fn record(&mut self, path: &[Self::State], goal: &Waiting<Self::State, Self::Cost>) -> Result<(), Reason>;

    /// Whether a node whose turn has come is still worth a visit.
    #[inline(always)]
    fn admits(&mut self, _node: &Waiting<Self::State, Self::Cost>) -> Result<bool, Halt> {
        Ok(true)
    }

    /// Hears of each node, while `path` still leads through the one before.
    #[inline(always)]
    fn enter(&mut self, _path: &[Self::State], _node: &Waiting<Self::State, Self::Cost>) {}

    fn heap_bytes(&self, _state: &Self::State) -> usize {
        0
    }
}

/// What a walk saw.
pub(crate) struct Tally<T> {
    /// The least total beyond the bound.
    pub least_beyond: Option<T>,
    /// The least total that the limit on depth cut off.
    pub least_too_deep: Option<T>,
    /// The states expanded at each depth. The last also counts all deeper ones.
    widths: [u64; COUNTED_DEPTHS],
}

impl<T> Default for Tally<T> {
    fn default() -> Self {
        Self { least_beyond: None, least_too_deep: None, widths: [0; COUNTED_DEPTHS] }
    }
}

#[inline(always)]
fn lower<T: Copy + Ord>(least: &mut Option<T>, total: T) {
    *least = Some(least.unwrap_or(total).min(total));
}

impl<T: Copy + Ord> Tally<T> {
    pub fn add(&mut self, other: Self) {
        other.least_beyond.into_iter().for_each(|total| lower(&mut self.least_beyond, total));
        other.least_too_deep.into_iter().for_each(|total| lower(&mut self.least_too_deep, total));
        self.widths.iter_mut().zip(other.widths).for_each(|(width, more)| *width += more);
    }

    pub fn expanded(&self) -> u64 {
        self.widths.iter().sum()
    }

    /// The first depth with this many states, or else the widest.
    pub fn depth_as_wide_as(&self, states: u64) -> u32 {
        (1..COUNTED_DEPTHS - 1).rev().max_by_key(|&depth| self.widths[depth].min(states)).unwrap_or(1) as u32
    }
}

/// A state that is still to be walked.
#[derive(Clone)]
pub(crate) struct Waiting<S, C> {
    pub state: S,
    pub cost: C,
    /// Its heuristic.
    pub estimate: C,
    pub depth: u32,
    /// See [`Pruning`](crate::puzzle::Pruning).
    pub history: u32,
}

/// Aligned, and with roomy vectors, so that no two threads write to one cache line.
#[repr(align(128))]
pub(crate) struct Walker<S, C, T> {
    /// The children within the bound of the states on the path.
    stack: Vec<Waiting<S, C>>,
    path: Vec<S>,
    guarded: HashSet<S>,
    guarded_depth: usize,
    has_met_cycle: bool,
    /// The greatest depth and the greatest height of the stack that `account` covers.
    deepest: usize,
    tallest: usize,
    account: Account,
    cache: Cache<S, C>,
    tally: Tally<T>,
}

impl<S: Clone + Eq + Hash, C: Copy, T: Copy + Ord> Walker<S, C, T> {
    /// A walker whose cache takes at most `cache_bytes`.
    pub fn new(budget: &impl Budget, cache_bytes: u64) -> Self {
        Self {
            stack: Vec::with_capacity(1024 / size_of::<Waiting<S, C>>()),
            path: Vec::with_capacity(1024 / size_of::<S>().max(1)),
            guarded: HashSet::default(),
            deepest: 0,
            tallest: 0,
            account: Account::default(),
            guarded_depth: budget.threshold(GUARDED_DEPTH),
            has_met_cycle: false,
            cache: Cache::new(cache_bytes),
            tally: Tally::default(),
        }
    }

    /// Prepares to walk the subtrees of the `roots`, which `path` reaches, in their order.
    pub fn begin<D: Descent<State = S, Cost = C, Total = T>>(
        &mut self,
        descent: &D,
        path: &[S],
        roots: &[Waiting<S, C>],
    ) {
        self.guarded.clear();
        self.stack.clear();
        path.clone_into(&mut self.path);
        for root in roots.iter().rev() {
            if Some(D::total(root)) <= descent.bound() {
                self.stack.push(root.clone());
            } else {
                lower(&mut self.tally.least_beyond, D::total(root));
            }
        }
    }

    /// Prepares to walk the whole trees of the `roots`, in their order, whatever the bound.
    pub fn restart(&mut self, roots: impl DoubleEndedIterator<Item = Waiting<S, C>>) {
        self.guarded.clear();
        self.path.clear();
        self.stack.clear();
        self.stack.extend(roots.rev());
    }

    /// Cuts every cycle that lies below this depth.
    pub fn guard_from(&mut self, depth: usize) {
        self.guarded_depth = depth.min(usize::MAX / 2);
    }

    /// Whether it has cut a cycle. It may have been round that many times on its way to the guarded depth.
    pub fn has_met_cycle(&self) -> bool {
        self.has_met_cycle
    }

    /// The nodes that wait for their turn.
    pub fn waiting(&self) -> &[Waiting<S, C>] {
        &self.stack
    }

    /// Gives an `idle` walker the next of the shallowest nodes that wait, whose subtree is likely to be the largest.
    pub fn share_with(&mut self, idle: &mut Self) {
        let Some(depth) = self.stack.first().map(|shallowest| shallowest.depth) else { return };
        let node = self.stack.remove(self.stack.partition_point(|node| node.depth == depth) - 1);
        idle.guarded.clear();
        self.path[..depth as usize].clone_into(&mut idle.path);
        idle.stack.push(node);
    }

    pub fn path(&self) -> &[S] {
        &self.path
    }

    pub fn tally(&self) -> &Tally<T> {
        &self.tally
    }

    pub fn take_tally(&mut self) -> Tally<T> {
        std::mem::take(&mut self.tally)
    }

    pub fn has_small_cache(&self) -> bool {
        self.cache.is_small()
    }

    /// Walks on to the end, or to the next state at `split_depth`, which it returns for another walker.
    pub fn walk<D: Descent<State = S, Cost = C, Total = T>>(
        &mut self,
        descent: &mut D,
        split_depth: u32,
    ) -> Result<Option<Waiting<S, C>>, Halt> {
        let (iteration, depth_limit) = (descent.iteration(), descent.budget().depth_limit().unwrap_or(u64::MAX));
        while let Some(bound) = descent.bound()
            && let Some(node) = self.stack.pop()
        {
            let visit = iteration.map(|iteration| (iteration, descent.has_history()));
            if visit.is_some_and(|visit| self.cache.rules_out(&node.state, node.cost, visit, D::beats))
                || !descent.admits(&node)?
            {
                continue;
            }
            descent.enter(&self.path, &node);
            let depth = node.depth as usize;
            let is_deep = depth.max(self.path.len()) >= self.deepest.min(self.guarded_depth);
            if is_deep && !self.go_deep(descent, &node.state, depth)? {
                continue;
            }
            self.path.truncate(depth);
            if node.depth == split_depth {
                // It never joins this walker's path.
                self.guarded.remove(&node.state);
                return Ok(Some(node));
            }
            if descent.is_goal(&node.state) {
                descent.record(&self.path, &node)?;
            } else if u64::from(node.depth) >= depth_limit {
                lower(&mut self.tally.least_too_deep, D::total(&node));
            } else {
                self.push_children(descent, &node, bound)?;
            }
            self.path.push(node.state);
        }
        Ok(None)
    }

    /// Pushes the children whose total is within `bound`, and notes the least total of the others.
    #[inline(always)]
    fn push_children<D: Descent<State = S, Cost = C, Total = T>>(
        &mut self,
        descent: &mut D,
        node: &Waiting<S, C>,
        bound: T,
    ) -> Result<(), Halt> {
        let (floor, mut least_beyond) = (self.stack.len(), self.tally.least_beyond);
        descent.children(
            node,
            &self.path,
            #[inline(always)]
            |child, cost, estimate, total, history| {
                if total <= bound {
                    let (state, depth) = (child.into_owned(), node.depth + 1);
                    self.stack.push(Waiting { state, cost, estimate, depth, history });
                } else if least_beyond.is_none_or(|least| total < least) {
                    std::hint::cold_path();
                    least_beyond = Some(total);
                }
            },
        )?;
        self.tally.least_beyond = least_beyond;
        self.tally.widths[(node.depth as usize).min(COUNTED_DEPTHS - 1)] += 1;
        // The first move is tried first.
        if self.stack.len() > floor + 1 {
            D::arrange(&mut self.stack[floor..]);
            self.stack[floor..].reverse();
        }
        if self.stack.len() > self.tallest {
            self.count_bytes(descent, &node.state)?;
        }
        if self.cache.is_crowded() {
            self.cache.review(descent.heap_bytes(&node.state), &descent.budget())?;
        }
        Ok(())
    }

    /// Declares the stack, the path and the guarded set, and gives them room to grow. `state` is a typical one.
    #[cold]
    fn count_bytes(&mut self, descent: &impl Descent<State = S>, state: &S) -> Result<(), Reason> {
        self.tallest = self.stack.len() + self.stack.len() / 16 + 16;
        let each = size_of::<Waiting<S, C>>() + descent.heap_bytes(state);
        self.account.cover(each * (self.tallest + 4 * self.deepest), &descent.budget())?;
        let [taller, deeper, more_guarded] = [
            self.tallest - self.stack.len(),
            self.deepest.saturating_sub(self.path.len()),
            self.deepest.saturating_sub(self.guarded_depth + self.guarded.len()),
        ];
        reserve(&mut self.stack, taller)?;
        reserve(&mut self.path, deeper)?;
        self.guarded.try_reserve(more_guarded).map_err(|_| Reason::Memory)
    }

    /// Keeps the guarded set and the memory account up to date. False if `state` would close a cycle.
    #[cold]
    fn go_deep(&mut self, descent: &impl Descent<State = S>, state: &S, depth: usize) -> Result<bool, Reason> {
        if depth >= self.deepest {
            self.deepest = depth + depth / 8 + 16;
            self.count_bytes(descent, state)?;
        }
        while self.path.len() > depth.max(self.guarded_depth) {
            self.path.pop().map(|left| self.guarded.remove(&left));
        }
        let is_new = depth < self.guarded_depth || self.guarded.insert(state.clone());
        self.has_met_cycle |= !is_new;
        Ok(is_new)
    }
}
