//! Keeps a large search diving among nodes of equal priority, as one that takes the deepest first would.
//!
//! A batch of nodes is expanded before any of their children can have a turn, so a dive in batches of `k` takes `k` times
//! the work. Batches therefore shrink while the search is reaching new depths, and grow again while it is not. Ties matter
//! only at the last priority, so each may waste a small share of the work before it.

/// A window lasts for one in this many of the nodes so far, and for at least so many.
const WINDOW_SHARE: usize = 8;
const SHORTEST_WINDOW: usize = 64;
/// In each window, and at each new priority, a dive may waste one in this many of the nodes so far.
const WASTE_SHARE: usize = 128;
/// A batch is one in this many of what may be wasted, or of the nodes since the search last got deeper.
const BATCH_SHARE: usize = 4;

/// Time is counted in nodes taken.
#[derive(Clone)]
pub(super) struct Dive<C> {
    window_end: usize,
    /// The least priority when this window began.
    window_priority: Option<C>,
    highest: Option<C>,
    /// How often that has risen.
    pub rises: usize,
    /// The best node in this window: of the least priority, and then the greatest cost.
    record: Option<(C, C)>,
    record_at: usize,
    may_waste: usize,
}

impl<C: Copy + PartialOrd> Dive<C> {
    #[inline(always)]
    pub fn new() -> Self {
        Self {
            window_end: SHORTEST_WINDOW,
            window_priority: None,
            highest: None,
            rises: 0,
            record: None,
            record_at: 0,
            may_waste: 0,
        }
    }

    /// Whether a window has just ended that passed wholly at this `priority`. Its ties are then worth sorting.
    #[inline(always)]
    pub fn is_stuck_at(&mut self, priority: C, now: usize) -> bool {
        if now < self.window_end {
            return false;
        }
        self.window_end = now + SHORTEST_WINDOW.max(now / WINDOW_SHARE);
        self.renew(now);
        self.window_priority.replace(priority) == Some(priority)
    }

    /// How many nodes the next batch may have.
    #[inline(always)]
    pub fn batch_size(&self, now: usize) -> usize {
        1 + self.may_waste.max(now - self.record_at) / BATCH_SHARE
    }

    /// Notes a batch of this `size`, by the priority and the cost of its first node.
    #[inline(always)]
    pub fn note(&mut self, (priority, cost): (C, C), size: usize, now: usize) {
        if self.highest.is_none_or(|highest| highest < priority) {
            (self.highest, self.rises) = (Some(priority), self.rises + 1);
            self.renew(now);
        }
        if self.record.is_none_or(|(least, deepest)| priority < least || (priority == least && cost > deepest)) {
            (self.record, self.record_at) = (Some((priority, cost)), now);
            self.may_waste = self.may_waste.saturating_sub(size);
        }
    }

    fn renew(&mut self, now: usize) {
        (self.record, self.record_at, self.may_waste) = (None, now, now / WASTE_SHARE);
    }
}
