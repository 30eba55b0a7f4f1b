//! The depth-first walk of iterative-deepening A*.

use std::num::NonZeroU32;
use std::sync::Mutex;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use crate::engine::{Context, Halt, Memory, Meter, add_cost};
use crate::puzzle::{Arithmetic, canonical, for_each_move};
use crate::store::{HashSet, hash_of};
use crate::{Cost, Puzzle, Reason};

/// From this depth on the path is also kept as a set, so that every cycle is cut even if the cache has forgotten it.
const GUARDED_DEPTH: usize = 128;
/// The cache grows to this many entries freely, and beyond only while it often hits.
const CHEAP_ENTRIES: usize = 1 << 14;
const MOST_CACHE_BYTES: u64 = 16 << 20;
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

struct Waiting<S, C> {
    state: S,
    cost: C,
    depth: u32,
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
    /// The greatest depth that `memory` covers.
    deepest: usize,
    memory: Memory,
    cache: Cache<P>,
    tally: Tally,
}

impl<'a, P: Puzzle> Walker<'a, P> {
    pub fn new(puzzle: &'a P, context: &'a Context, walkers: usize) -> Self {
        let most_bytes =
            context.memory_left().map_or(MOST_CACHE_BYTES, |left| MOST_CACHE_BYTES.min(left / 3 / walkers as u64));
        Self {
            puzzle,
            context,
            stack: Vec::with_capacity(256),
            path: Vec::with_capacity(256),
            guarded: HashSet::default(),
            deepest: 0,
            memory: context.memory(),
            cache: Cache {
                entries: vec![None],
                most_bytes,
                memory: context.memory(),
                lookups: 0,
                hits: 0,
                evictions: 0,
            },
            tally: Tally::default(),
        }
    }

    /// Prepares to walk the subtree of a state that `path` reaches at some cost.
    pub fn begin(&mut self, path: &[P::State], (state, cost): (P::State, P::Cost)) {
        self.guarded.clear();
        self.stack.clear();
        path.clone_into(&mut self.path);
        self.stack.push(Waiting { state, cost, depth: path.len() as u32 });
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
        meter: &mut Meter<'_>,
    ) -> Result<Option<(P::State, P::Cost)>, Halt> {
        let puzzle = self.puzzle;
        let number = NonZeroU32::new(iteration.number).unwrap_or(NonZeroU32::MAX);
        let depth_limit = self.context.limits().depth.unwrap_or(u64::MAX);
        while let Some(Waiting { state, cost, depth }) = self.stack.pop() {
            let ceiling = iteration.ceiling.load(Relaxed);
            if ceiling == 0 {
                break;
            }
            if self.cache.rules_out(&state, cost, number) {
                continue;
            }
            if (depth as usize).max(self.path.len()) >= self.deepest.min(GUARDED_DEPTH)
                && !self.go_deep(&state, depth as usize)?
            {
                continue;
            }
            self.path.truncate(depth as usize);
            if depth == split_depth {
                return Ok(Some((state, cost)));
            }
            if puzzle.is_goal(&state) {
                self.record(iteration, &state, cost);
                self.path.push(state);
                continue;
            }
            if u64::from(depth) >= depth_limit {
                let estimate = add_cost(cost, puzzle.heuristic(&state), &state)?;
                self.tally.least_too_deep = self.tally.least_too_deep.min(estimate.key());
                self.path.push(state);
                continue;
            }

            meter.expand()?;
            self.tally.widths[(depth as usize).min(COUNTED_DEPTHS - 1)] += 1;
            let (parent, floor) = (self.path.last(), self.stack.len());
            let (mut count, mut bad_cost, mut least_beyond) = (0, None, self.tally.least_beyond);
            for_each_move(puzzle, &state, |mv, child| {
                count += 1;
                let step = puzzle.cost(&state, &mv, &child);
                let Some(cost) = cost.plus(step) else { return bad_cost = Some((cost, step)) };
                let child = canonical(puzzle, child);
                if parent == Some(&child) {
                    return;
                }
                let estimate = puzzle.heuristic(&child);
                match cost.plus(estimate) {
                    Some(total) if total.key() < ceiling => {
                        self.stack.push(Waiting { state: child, cost, depth: depth + 1 })
                    }
                    Some(total) => least_beyond = least_beyond.min(total.key()),
                    None if estimate == P::Cost::INFINITE => {}
                    None => bad_cost = Some((cost, estimate)),
                }
            });
            bad_cost.map(|(sum, cost)| add_cost(sum, cost, &state)).transpose()?;
            self.tally.least_beyond = least_beyond;
            meter.generate(count);
            // The puzzle's first move is tried first.
            if self.stack.len() > floor + 1 {
                self.stack[floor..].reverse();
            }
            if self.cache.evictions > self.cache.entries.len() / 4 {
                self.cache.review(puzzle.heap_bytes(&state))?;
            }
            self.path.push(state);
        }
        Ok(None)
    }

    /// Keeps the guarded set and the memory account up to date. False if `state` would close a cycle.
    #[cold]
    fn go_deep(&mut self, state: &P::State, depth: usize) -> Result<bool, Reason> {
        if depth >= self.deepest {
            self.deepest = depth + depth / 8 + 16;
            let each = size_of::<Waiting<P::State, P::Cost>>() + self.puzzle.heap_bytes(state);
            self.memory.set(each * (2 * self.stack.len() + 4 * self.deepest))?;
        }
        while self.path.len() > depth.max(GUARDED_DEPTH) {
            self.path.pop().map(|left| self.guarded.remove(&left));
        }
        Ok(depth < GUARDED_DEPTH || self.guarded.insert(state.clone()))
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

/// A state, the least cost at which it was reached, and the last iteration that walked it at that cost.
type Entry<P> = Option<(<P as Puzzle>::State, <P as Puzzle>::Cost, NonZeroU32)>;

/// Recent states, one in each slot. A dearer way to a state is on no cheapest route, in any iteration.
struct Cache<P: Puzzle> {
    entries: Vec<Entry<P>>,
    most_bytes: u64,
    memory: Memory,
    lookups: usize,
    hits: usize,
    evictions: usize,
}

impl<P: Puzzle> Cache<P> {
    #[inline(always)]
    fn rules_out(&mut self, state: &P::State, cost: P::Cost, iteration: NonZeroU32) -> bool {
        let slot = (hash_of(state) >> 32) as usize & (self.entries.len() - 1);
        self.lookups += 1;
        match &mut self.entries[slot] {
            Some((known, least, walked)) if known == state => {
                if least.beats(cost) || (*walked == iteration && !cost.beats(*least)) {
                    self.hits += 1;
                    return true;
                }
                (*least, *walked) = (cost, iteration);
            }
            entry => {
                self.evictions += usize::from(entry.is_some());
                *entry = Some((state.clone(), cost, iteration));
            }
        }
        false
    }

    /// Grows a crowded cache if that is likely to pay.
    #[cold]
    fn review(&mut self, heap_bytes: usize) -> Result<(), Reason> {
        let (slots, pays) = (2 * self.entries.len(), self.hits * 6 > self.lookups);
        let bytes = slots * (size_of::<Entry<P>>() + heap_bytes);
        (self.lookups, self.hits, self.evictions) = (0, 0, 0);
        if bytes as u64 <= self.most_bytes && (slots <= CHEAP_ENTRIES || pays) {
            self.memory.set(bytes)?;
            // Each entry stays or moves to the same place in the new half.
            self.entries.resize(slots, None);
            for slot in 0..slots / 2 {
                if self.entries[slot]
                    .as_ref()
                    .is_some_and(|(state, ..)| (hash_of(state) >> 32) as usize & (slots / 2) != 0)
                {
                    self.entries.swap(slot, slot + slots / 2);
                }
            }
        }
        Ok(())
    }
}
