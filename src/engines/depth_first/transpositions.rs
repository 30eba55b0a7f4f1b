//! The states that the threads of a branch and bound have visited. Forgetting one only causes repeated work.

use std::hash::Hash;
use std::sync::Mutex;

use crate::Puzzle;
use crate::engine::{Context, lock};
use crate::puzzle::{Dominance, Key};
use crate::registry::{Account, Applicant, Fronts};

/// So many that threads seldom wait for each other.
const SHARDS: usize = 64;
/// The table grows to this size freely, and beyond only while it rules out one visit in so many.
const CHEAP_BYTES: usize = 1 << 20;
const USEFUL_SHARE: usize = 64;
/// With no limit on memory. Otherwise it takes half of what is left.
const MOST_BYTES: u64 = 1 << 30;
/// What a state that owns a heap is taken to own, at least.
const LEAST_HEAP: usize = 32;

pub(super) struct Transpositions<'a, P: Puzzle> {
    puzzle: &'a P,
    context: &'a Context,
    shards: Vec<Shard<P::State>>,
}

/// On cache lines of its own.
#[repr(align(128))]
struct Shard<S>(Mutex<Part<S>>);

struct Part<S> {
    fronts: Fronts<S>,
    account: Account,
    /// The size at which it next decides whether to grow, and the size that it never passes.
    allowance: usize,
    most_bytes: usize,
    is_capped: bool,
    /// Since it last decided.
    visits: usize,
    hits: usize,
}

/// For a puzzle without a dominance.
struct Identity;

impl<S: Hash + Eq> Dominance<S> for Identity {
    fn key(&self, state: &S) -> impl Hash + Eq {
        state
    }
    fn dominates(&self, _: &S, _: &S) -> bool {
        true
    }
}

impl<'a, P: Puzzle> Transpositions<'a, P> {
    pub fn new(puzzle: &'a P, threads: usize, context: &'a Context) -> Self {
        let count = if threads == 1 { 1 } else { SHARDS };
        let most_bytes =
            (context.memory_left().map_or(MOST_BYTES, |left| left / 2) / count as u64).try_into().unwrap_or(usize::MAX);
        let part = |_| Part {
            fronts: Fronts::default(),
            account: Account::default(),
            allowance: (CHEAP_BYTES / count).min(most_bytes),
            most_bytes,
            is_capped: false,
            visits: 0,
            hits: 0,
        };
        Self { puzzle, context, shards: (0..count).map(part).map(Mutex::new).map(Shard).collect() }
    }

    /// Whether no state that was visited at no greater cost is the same as this one, or dominates it.
    #[inline(always)]
    pub fn is_new(&self, state: &P::State, cost: Key) -> bool {
        match self.puzzle.dominance() {
            Some(dominance) => self.puzzle.is_goal(state) || self.admit(dominance, state, cost),
            None => self.admit(&Identity, state, cost),
        }
    }

    #[inline(always)]
    fn admit(&self, dominance: &impl Dominance<P::State>, state: &P::State, cost: Key) -> bool {
        let least_heap = if std::mem::needs_drop::<P::State>() { LEAST_HEAP } else { 0 };
        let applicant = Applicant::new(dominance, state, cost, self.puzzle.heap_bytes(state).max(least_heap));
        let part = &mut *lock(&self.shards[(applicant.hash >> 32) as usize & (self.shards.len() - 1)].0);
        part.make_room(self.context);
        let is_new = part.fronts.admit(dominance, applicant, |_, _| {}).unwrap_or(true);
        (part.visits, part.hits) = (part.visits + 1, part.hits + usize::from(!is_new));
        is_new
    }
}

impl<S: Clone + Eq> Part<S> {
    #[inline(always)]
    fn make_room(&mut self, context: &Context) {
        let size = self.fronts.size();
        // Only the system knows what states own that do not say.
        let is_short = |limit: u64| context.memory_left().is_some_and(|left| left < limit / 4);
        if !self.is_capped && context.limits().memory.is_some_and(is_short) {
            self.cap(size);
        }
        if size > self.allowance || self.account.cover(size, &context).is_err() {
            self.review(size, context);
        }
    }

    fn cap(&mut self, size: usize) {
        (self.most_bytes, self.allowance, self.is_capped) = (size, size, true);
    }

    /// Grows if that is likely to pay, and otherwise forgets everything.
    #[cold]
    fn review(&mut self, size: usize, context: &Context) {
        let pays = self.hits * USEFUL_SHARE >= self.visits && size <= self.most_bytes;
        (self.visits, self.hits) = (0, 0);
        if !pays {
            self.fronts = Fronts::default();
        } else if self.account.cover(size, &context).is_ok() {
            self.allowance = size.max(2 * self.allowance).min(self.most_bytes);
        } else {
            self.cap(size / 2);
            self.fronts = Fronts::default();
        }
    }
}
