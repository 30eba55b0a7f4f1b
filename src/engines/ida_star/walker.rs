//! The depth-first walk of iterative-deepening A*.

use std::num::NonZeroU32;
use std::sync::Mutex;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use super::cache::Cache;
use crate::engine::{Context, Halt, Memory, bad_cost};
use crate::kernel::{Expander, HashSet};
use crate::puzzle::Arithmetic;
use crate::{Cost, Puzzle, Reason};

/// From this depth on the path is also kept as a set, so that every cycle is cut even if the cache has forgotten it.
const GUARDED_DEPTH: usize = 128;
const COUNTED_DEPTHS: usize = 64;

/// What the threads of one iteration share.
#[repr(align(128))]
pub(super) struct Iteration<S, C> {
    /// From 1.
    pub number: u32,
    /// No route costs less, so one that costs this ends the search.
    pub proved: C,
    /// A state is walked only if the key of its cost plus heuristic is below this. 0 means quit.
    pub ceiling: AtomicU64,
    pub best: Mutex<Option<(C, Vec<S>)>>,
}

/// What a walk saw. Costs are held as their sort keys.
pub(super) struct Tally {
    /// The least cost plus heuristic beyond the bound.
    pub least_beyond: u64,
    /// The least cost plus heuristic that the limit on depth cut off.
    pub least_too_deep: u64,
    /// The states expanded at each depth. The last also counts all deeper ones.
    widths: [u64; COUNTED_DEPTHS],
}

impl Default for Tally {
    fn default() -> Self {
        Self { least_beyond: u64::MAX, least_too_deep: u64::MAX, widths: [0; COUNTED_DEPTHS] }
    }
}

impl Tally {
    pub fn add(&mut self, other: Self) {
        self.least_beyond = self.least_beyond.min(other.least_beyond);
        self.least_too_deep = self.least_too_deep.min(other.least_too_deep);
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
pub(super) struct Waiting<S, C> {
    pub state: S,
    pub cost: C,
    /// Its heuristic.
    pub estimate: C,
    pub depth: u32,
}

/// Aligned, and with roomy vectors, so that no two threads write to one cache line.
#[repr(align(128))]
pub(super) struct Walker<'a, P: Puzzle> {
    puzzle: &'a P,
    context: &'a Context,
    /// The children within the bound of the states on the path.
    stack: Vec<Waiting<P::State, P::Cost>>,
    path: Vec<P::State>,
    guarded: HashSet<P::State>,
    guarded_depth: usize,
    /// The greatest depth and the greatest height of the stack that `memory` covers.
    deepest: usize,
    tallest: usize,
    memory: Memory,
    cache: Cache<P>,
    tally: Tally,
}

impl<'a, P: Puzzle> Walker<'a, P> {
    pub fn new(puzzle: &'a P, context: &'a Context, walkers: usize) -> Self {
        Self {
            puzzle,
            context,
            stack: Vec::with_capacity(256),
            path: Vec::with_capacity(256),
            guarded: HashSet::default(),
            deepest: 0,
            tallest: 0,
            memory: context.memory(),
            guarded_depth: context.threshold(GUARDED_DEPTH),
            cache: Cache::new(context, walkers),
            tally: Tally::default(),
        }
    }

    /// Prepares to walk the subtree of a state that `path` reaches.
    pub fn begin(&mut self, path: &[P::State], root: Waiting<P::State, P::Cost>) {
        self.guarded.clear();
        self.stack.clear();
        path.clone_into(&mut self.path);
        self.stack.push(root);
    }

    pub fn path(&self) -> &[P::State] {
        &self.path
    }

    pub fn take_tally(&mut self) -> Tally {
        std::mem::take(&mut self.tally)
    }

    /// Walks on to the end, or to the next state at `split_depth`, which it returns for another walker.
    pub fn walk(
        &mut self,
        iteration: &Iteration<P::State, P::Cost>,
        split_depth: u32,
        expander: &mut Expander<'_, P>,
    ) -> Result<Option<Waiting<P::State, P::Cost>>, Halt> {
        let number = NonZeroU32::new(iteration.number).unwrap_or(NonZeroU32::MAX);
        let depth_limit = self.context.limits().depth.unwrap_or(u64::MAX);
        while let Some(node) = self.stack.pop() {
            let (ceiling, depth) = (iteration.ceiling.load(Relaxed), node.depth as usize);
            if ceiling == 0 {
                break;
            }
            if self.cache.rules_out(&node.state, node.cost, number) {
                continue;
            }
            let is_deep = depth.max(self.path.len()) >= self.deepest.min(self.guarded_depth);
            if is_deep && !self.go_deep(&node.state, depth)? {
                continue;
            }
            self.path.truncate(depth);
            if node.depth == split_depth {
                return Ok(Some(node));
            }
            if self.puzzle.is_goal(&node.state) {
                self.record(iteration, &node.state, node.cost);
            } else if u64::from(node.depth) >= depth_limit {
                // The sum was tested before the node was pushed.
                let total = node.cost.plus(node.estimate).unwrap_or(node.cost);
                self.tally.least_too_deep = self.tally.least_too_deep.min(total.key());
            } else {
                self.push_children(&node, ceiling, expander)?;
            }
            self.path.push(node.state);
        }
        Ok(None)
    }

    /// Pushes the children whose total is below `ceiling`, and notes the least total of the others.
    #[inline(always)]
    fn push_children(
        &mut self,
        node: &Waiting<P::State, P::Cost>,
        ceiling: u64,
        expander: &mut Expander<'_, P>,
    ) -> Result<(), Halt> {
        let (puzzle, parent, floor) = (self.puzzle, self.path.last(), self.stack.len());
        let (mut least_beyond, mut refused) = (self.tally.least_beyond, None);
        expander.expand(
            &node.state,
            node.cost,
            #[inline(always)]
            |mv, child, cost| {
                if parent == Some(&*child) {
                    return;
                }
                // A canonical form is not where the move leads.
                let estimate = match puzzle.symmetry() {
                    Some(_) => puzzle.heuristic(&child),
                    None => puzzle.heuristic_after(&node.state, node.estimate, &mv, &child),
                };
                match cost.plus(estimate) {
                    Some(total) if total.key() < ceiling => {
                        self.stack.push(Waiting { state: child.into_owned(), cost, estimate, depth: node.depth + 1 });
                    }
                    Some(total) => least_beyond = least_beyond.min(total.key()),
                    None if estimate == P::Cost::INFINITE => {}
                    None => refused = Some((cost, estimate)),
                }
            },
        )?;
        if let Some((cost, estimate)) = refused {
            return Err(bad_cost(cost, estimate, &node.state));
        }
        self.tally.least_beyond = least_beyond;
        self.tally.widths[(node.depth as usize).min(COUNTED_DEPTHS - 1)] += 1;
        // The puzzle's first move is tried first.
        if self.stack.len() > floor + 1 {
            self.stack[floor..].reverse();
        }
        if self.stack.len() > self.tallest {
            self.count_bytes(&node.state)?;
        }
        if self.cache.is_crowded() {
            self.cache.review(puzzle.heap_bytes(&node.state))?;
        }
        Ok(())
    }

    /// Declares the stack, the path and the guarded set, with room to grow. `state` is a typical one.
    #[cold]
    fn count_bytes(&mut self, state: &P::State) -> Result<(), Reason> {
        self.tallest = self.stack.len() + self.stack.len() / 16 + 16;
        let each = size_of::<Waiting<P::State, P::Cost>>() + self.puzzle.heap_bytes(state);
        self.memory.set(each * (self.tallest + 4 * self.deepest))
    }

    /// Keeps the guarded set and the memory account up to date. False if `state` would close a cycle.
    #[cold]
    fn go_deep(&mut self, state: &P::State, depth: usize) -> Result<bool, Reason> {
        if depth >= self.deepest {
            self.deepest = depth + depth / 8 + 16;
            self.count_bytes(state)?;
        }
        while self.path.len() > depth.max(self.guarded_depth) {
            self.path.pop().map(|left| self.guarded.remove(&left));
        }
        Ok(depth < self.guarded_depth || self.guarded.insert(state.clone()))
    }

    #[cold]
    fn record(&self, iteration: &Iteration<P::State, P::Cost>, goal: &P::State, cost: P::Cost) {
        let Ok(mut best) = iteration.best.lock() else { return };
        if best.as_ref().is_none_or(|(known, _)| cost < *known) {
            *best = Some((cost, self.path.iter().chain([goal]).cloned().collect()));
            // After a skipped bound the rest of the iteration must show that nothing is cheaper.
            iteration.ceiling.fetch_min(if iteration.proved.beats(cost) { cost.key() } else { 0 }, Relaxed);
        }
    }
}
