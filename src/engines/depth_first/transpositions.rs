//! The states that a branch and bound has visited. Forgetting one only causes repeated work.
//!
//! Each thread begins with a small table of its own, since sharing one costs more than most visits do. A table grows quickly only while it
//! rules out many visits, and threads then share it.

use std::hash::Hash;
use std::sync::{Mutex, OnceLock};

use crate::Puzzle;
use crate::engine::Context;
use crate::machine::lock;
use crate::puzzle::{Dominance, Key};
use crate::registry::{Account, Applicant, Fronts};

/// So many that threads seldom wait for each other.
const SHARDS: usize = 64;
/// A table grows to this size freely, and beyond while it rules out one visit in so many.
const CHEAP_BYTES: usize = 1 << 20;
const USEFUL_SHARE: usize = 6;
/// One that has ruled out less than one in so many then rests, for this many times as long as it took to fill.
const USELESS_SHARE: usize = 256;
const REST: usize = 16;
/// It also grows once it has been filled this often. Where repeats lie far apart, a small table sees none, and without a large one the
/// search would take exponential time.
const PATIENCE: u32 = 16;
/// With no limit on memory. Otherwise it takes half of what is left.
const MOST_BYTES: u64 = 1 << 30;
/// What a state that owns a heap is taken to own, at least.
const LEAST_HEAP: usize = 32;

/// What the threads share.
pub(super) struct Transpositions<'a, P: Puzzle> {
    puzzle: &'a P,
    context: &'a Context,
    threads: usize,
    most_bytes: usize,
    shards: OnceLock<Vec<Shard<P::State>>>,
}

/// On cache lines of its own.
#[repr(align(128))]
struct Shard<S>(Mutex<Part<S>>);

/// One thread's table, or a shard.
pub(super) struct Part<S> {
    fronts: Fronts<S>,
    account: Account,
    /// The size at which it next decides whether to grow, and the size that it never passes.
    allowance: usize,
    most_bytes: usize,
    is_capped: bool,
    /// Whether it would grow if it could.
    is_outgrown: bool,
    /// The visits that it has allowed, and those of them that a later one has shown to be needless.
    allowed: u64,
    wasted: u64,
    /// Since it last decided.
    visits: usize,
    hits: usize,
    /// How often it has been filled at this size.
    fills: u32,
    /// The visits that it is still to let through unseen.
    resting: usize,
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
        let most_bytes = context.memory_left().map_or(MOST_BYTES, |left| left / 2).try_into().unwrap_or(usize::MAX);
        Self { puzzle, context, threads, most_bytes, shards: OnceLock::new() }
    }

    /// A thread's own table.
    pub fn own_part(&self) -> Part<P::State> {
        let cheap = self.context.threshold(CHEAP_BYTES).max(1 << 10).min(self.most_bytes / self.threads / 2);
        Part::new(cheap, if self.threads == 1 { self.most_bytes } else { cheap })
    }

    /// Whether no state that was visited at no greater cost is the same as this one, or dominates it.
    #[inline(always)]
    pub fn is_new(&self, own: &mut Part<P::State>, state: &P::State, cost: Key) -> bool {
        if own.resting > 0 {
            own.resting -= 1;
            return true;
        }
        match self.puzzle.dominance() {
            Some(dominance) => self.puzzle.is_goal(state) || self.admit(own, dominance, state, cost),
            None => self.admit(own, &Identity, state, cost),
        }
    }

    #[inline(always)]
    fn admit(
        &self,
        own: &mut Part<P::State>,
        dominance: &impl Dominance<P::State>,
        state: &P::State,
        cost: Key,
    ) -> bool {
        let least_heap = if std::mem::needs_drop::<P::State>() { LEAST_HEAP } else { 0 };
        let applicant = Applicant::new(dominance, state, cost, self.puzzle.heap_bytes(state).max(least_heap));
        let mut shard = (own.is_outgrown && self.threads > 1).then(|| lock(self.shard(applicant.hash)));
        let part = shard.as_deref_mut().unwrap_or(own);
        part.make_room(self.context);
        let is_new = part.fronts.admit(dominance, applicant, |_| part.wasted += 1).unwrap_or(true);
        (part.visits, part.hits) = (part.visits + 1, part.hits + usize::from(!is_new));
        part.allowed += u64::from(is_new);
        if let Some(mut shard) = shard {
            own.resting = std::mem::take(&mut shard.resting);
        }
        is_new
    }

    fn shard(&self, hash: u64) -> &Mutex<Part<P::State>> {
        let most_bytes = self.most_bytes / 2 / SHARDS;
        let shard = |_| Shard(Mutex::new(Part::new((4 * CHEAP_BYTES / SHARDS).min(most_bytes), most_bytes)));
        &self.shards.get_or_init(|| (0..SHARDS).map(shard).collect())[(hash >> 32) as usize % SHARDS].0
    }
}

impl<S: Clone> Part<S> {
    fn new(allowance: usize, most_bytes: usize) -> Self {
        Self {
            fronts: Fronts::default(),
            account: Account::default(),
            allowance,
            most_bytes,
            is_capped: false,
            is_outgrown: false,
            allowed: 0,
            wasted: 0,
            visits: 0,
            hits: 0,
            fills: 0,
            resting: 0,
        }
    }

    /// The share of the visits so far that were to a state which a later one dominated.
    pub fn waste(&self) -> f64 {
        self.wasted as f64 / self.allowed.max(1) as f64
    }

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
        let (visits, hits) = (std::mem::take(&mut self.visits), std::mem::take(&mut self.hits));
        self.fills = self.fills.saturating_add(1);
        let (pays, has_room) = (hits * USEFUL_SHARE >= visits || self.fills > PATIENCE, size <= self.most_bytes);
        if pays && has_room {
            if self.account.cover(size, &context).is_ok() {
                self.allowance = size.max(2 * self.allowance).min(self.most_bytes);
                self.fills = 0;
                return;
            }
            self.cap(size / 2);
        }
        self.is_outgrown |= pays;
        self.resting = if hits * USELESS_SHARE < visits { REST * visits } else { 0 };
        self.fronts.clear();
        if self.fronts.size() > self.allowance {
            self.fronts = Fronts::default();
        }
    }
}
