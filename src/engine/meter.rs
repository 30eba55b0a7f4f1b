//! Counting work, and deciding how often to ask about the limits.
//!
//! A *poll* reads the precise clock, hands in the counts and tests every limit. Its stride follows the puzzle's speed.
//! A puzzle may turn slow at once, though, so between polls a cheap *glance* sees whether the coarse clock has ticked.

use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use super::{Context, Reason};

/// The most expansions between two polls.
const LONGEST_STRIDE: u64 = 1024;
/// A slow puzzle gets a shorter stride, so that it polls about this often.
const POLL_EVERY: Duration = Duration::from_micros(250);
/// The most expansions between two glances. A search with no limit does this many before its first poll.
const LONGEST_GLANCE: u64 = 64;

/// Counts one thread's work, and says when to stop. A call costs about as much as a decrement.
pub struct Meter<'a> {
    context: &'a Context,
    /// Whether it hands in its counts, and keeps to the limits on them.
    is_counting: bool,
    /// Expansions left before the next glance.
    left: u64,
    /// Expansions granted beyond those.
    reserve: u64,
    granted: u64,
    generated: u64,
    /// What is left of a stage's budget. Tested at every expansion, so that where it ends never depends on the clock.
    may_generate: u64,
    glance_stride: u64,
    /// Calls of `check` left before its next glance.
    checks_left: u64,
    last_tick: u64,
    last_poll: Duration,
    /// When the memory audit last heard of this thread.
    last_count: Duration,
}

impl Context {
    /// A counter of work for one thread.
    #[inline]
    pub fn meter(&self) -> Meter<'_> {
        let head_start = if self.is_fresh_and_unlimited() { LONGEST_GLANCE } else { 0 };
        Meter {
            context: self,
            is_counting: true,
            left: head_start,
            reserve: 0,
            granted: head_start,
            generated: 0,
            may_generate: u64::MAX,
            glance_stride: head_start.max(1),
            checks_left: head_start,
            last_tick: 0,
            last_poll: Duration::ZERO,
            last_count: Duration::ZERO,
        }
    }

    /// One that watches the clock and the memory, for a caller that books whole batches itself.
    #[inline]
    pub(crate) fn watch(&self) -> Meter<'_> {
        let mut meter = self.meter();
        meter.is_counting = false;
        meter
    }
}

impl<'a> Meter<'a> {
    /// Call before listing a state's moves. Fails when a limit is reached or the search is cancelled.
    #[inline(always)]
    pub fn expand(&mut self) -> Result<(), Reason> {
        if self.left == 0 || self.generated >= self.may_generate {
            self.refill()?;
        }
        self.left -= 1;
        Ok(())
    }

    /// Counts states that moves led to.
    #[inline(always)]
    pub fn generate(&mut self, states: usize) {
        self.generated += states as u64;
    }

    /// As [`Context::check`], but cheap enough to call before each estimate or other step that is no expansion.
    #[inline(always)]
    pub fn check(&mut self) -> Result<(), Reason> {
        if self.checks_left == 0 {
            self.glance()?;
        }
        self.checks_left -= 1;
        Ok(())
    }

    #[inline]
    pub(crate) fn context(&self) -> &'a Context {
        self.context
    }

    /// The expansions of the whole search, as far as this thread knows.
    #[inline]
    pub(crate) fn expanded_in_all(&self) -> u64 {
        self.context.expanded.load(Relaxed) + self.expanded()
    }

    /// Tests the limits if the coarse clock has ticked.
    #[cold]
    pub(crate) fn glance(&mut self) -> Result<(), Reason> {
        self.checks_left = self.glance_stride;
        if self.has_ticked() { self.check_at(self.context.elapsed()) } else { Ok(()) }
    }

    #[cold]
    fn refill(&mut self) -> Result<(), Reason> {
        if self.has_ticked() || self.reserve == 0 || self.generated >= self.may_generate {
            self.poll()?;
        }
        self.left = self.reserve.min(self.glance_stride);
        self.reserve -= self.left;
        Ok(())
    }

    #[inline]
    fn has_ticked(&mut self) -> bool {
        let tick = self.context.tick();
        std::mem::replace(&mut self.last_tick, tick) != tick
    }

    fn poll(&mut self) -> Result<(), Reason> {
        let now = self.context.elapsed();
        let (spent, expanded) = (now.saturating_sub(self.last_poll), self.expanded());
        let stride = if spent < POLL_EVERY { self.granted * 2 } else { expanded / 2 };
        self.last_poll = now;
        self.glance_stride = glance_stride(self.context.limits().time, spent, expanded);
        self.settle();
        self.check_at(now)?;
        self.granted = stride.clamp(1, LONGEST_STRIDE);
        if self.is_counting {
            self.may_generate = self.context.may_generate();
            self.granted = if self.may_generate > 0 { self.context.grant(self.granted) } else { 0 };
        }
        self.reserve = self.granted;
        if self.granted == 0 { Err(Reason::Nodes) } else { Ok(()) }
    }

    fn check_at(&mut self, now: Duration) -> Result<(), Reason> {
        if now.saturating_sub(self.last_count) >= POLL_EVERY {
            self.last_count = now;
            self.context.ledger().count_thread();
        }
        self.context.check_at(now)
    }

    #[inline]
    fn expanded(&self) -> u64 {
        self.granted - self.left - self.reserve
    }

    #[inline]
    fn settle(&mut self) {
        if self.is_counting {
            self.context.book(self.expanded(), self.generated, self.left + self.reserve);
        }
        (self.granted, self.left, self.reserve, self.generated) = (0, 0, 0, 0);
    }
}

impl Drop for Meter<'_> {
    #[inline]
    fn drop(&mut self) {
        self.settle();
    }
}

/// So few expansions that they fit in a tenth of the limit even if each suddenly takes 100 ms.
///
/// A glance takes about 10 ns, which would slow the very fastest puzzles. They are taken to need at most 12.5 ms.
fn glance_stride(limit: Option<Duration>, spent: Duration, expanded: u64) -> u64 {
    let Some(limit) = limit else { return LONGEST_GLANCE };
    let is_very_fast = spent < Duration::from_nanos(100 * expanded);
    let slowest_micros = if is_very_fast { 12_500 } else { 100_000 };
    (limit.as_micros() / 10 / slowest_micros).clamp(1, LONGEST_GLANCE.into()) as u64
}
