//! IDA*'s transposition table: recent states, one in each slot.
//!
//! # Why it is safe
//!
//! It rules out a visit to a state in two cases, and neither can hide the cheapest route or raise the next bound past it.
//!
//! 1. The state has been reached more cheaply, in any iteration. Then this way to it lies on no cheapest route. The
//!    cheapest way is never ruled out like this, so each iteration still walks it, or cuts it and notes its total.
//! 2. This iteration has walked the state, or is walking it, at the same cost. Then all that lies below it within the
//!    bound is covered by that visit, whose cuts have been or will be noted. That fails if the moves depend on
//!    the history, so under a `Pruning` only the first case applies.
//!
//! Only costs from the start are stored, never backed-up estimates, which cycles would make depend on the path. A
//! forgotten entry merely causes repeated work. Each walker has its own cache, and an iteration's tally is the sum of all.
//! A limit on depth may cut the visit that was kept and spare one that was ruled out. But that cut is noted too, and the
//! search then claims no more than the cut allows.

use std::hash::Hash;
use std::num::NonZeroU32;

use crate::Reason;
use crate::machine::hash_of;
use crate::registry::{Account, Budget, reserve};

/// The cache grows to this many entries freely, and beyond only while it often hits.
const CHEAP_ENTRIES: usize = 1 << 14;
const MOST_BYTES: u64 = 16 << 20;

/// A state, the least cost at which it was reached, and the last iteration that walked it at that cost.
type Entry<S, C> = Option<(S, C, NonZeroU32)>;

pub(super) struct Cache<S, C> {
    entries: Vec<Entry<S, C>>,
    most_bytes: u64,
    account: Account,
    lookups: usize,
    hits: usize,
    evictions: usize,
}

impl<S: Clone + Eq + Hash, C: Copy> Cache<S, C> {
    /// A cache that takes no more than its `share` of the memory.
    pub fn new(share: u64) -> Self {
        let most_bytes = MOST_BYTES.min(share);
        Self { entries: vec![None], most_bytes, account: Account::default(), lookups: 0, hits: 0, evictions: 0 }
    }

    /// Whether this visit is needless. If not, it is remembered.
    #[inline(always)]
    pub fn rules_out(
        &mut self,
        state: &S,
        cost: C,
        (iteration, has_history): (NonZeroU32, bool),
        beats: impl Fn(C, C) -> bool,
    ) -> bool {
        let slot = (hash_of(state) >> 32) as usize & (self.entries.len() - 1);
        self.lookups += 1;
        match &mut self.entries[slot] {
            Some((known, least, walked)) if known == state => {
                if beats(*least, cost) || (!has_history && *walked == iteration && !beats(cost, *least)) {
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

    #[inline(always)]
    pub fn is_crowded(&self) -> bool {
        self.evictions > self.entries.len() / 4
    }

    pub fn is_small(&self) -> bool {
        self.entries.len() <= CHEAP_ENTRIES
    }

    /// Grows a crowded cache if that is likely to pay. `heap_bytes` is what a typical state owns.
    #[cold]
    pub fn review(&mut self, heap_bytes: usize, budget: &impl Budget) -> Result<(), Reason> {
        let (slots, pays) = (2 * self.entries.len(), self.hits * 6 > self.lookups);
        let bytes = slots * (size_of::<Entry<S, C>>() + heap_bytes);
        (self.lookups, self.hits, self.evictions) = (0, 0, 0);
        if bytes as u64 <= self.most_bytes && (slots <= CHEAP_ENTRIES || pays) {
            self.account.cover(bytes, budget)?;
            reserve(&mut self.entries, slots / 2)?;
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
