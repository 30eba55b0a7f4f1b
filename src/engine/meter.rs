use std::time::Duration;

use super::{Context, Reason};

/// The most expansions between two looks at the clock.
const LONGEST_STRIDE: u64 = 1024;
/// A slow puzzle gets a shorter stride, so that it looks about this often.
const POLL_EVERY: Duration = Duration::from_micros(250);

/// Counts one thread's work, and says when to stop. A call costs about as much as a decrement.
pub struct Meter<'a> {
    context: &'a Context,
    /// Expansions left before the next poll.
    left: u64,
    granted: u64,
    generated: u64,
    /// What is left of a stage's budget. Tested at every expansion, so that where it ends never depends on the clock.
    may_generate: u64,
    last_poll: Duration,
}

impl<'a> Meter<'a> {
    pub(super) fn new(context: &'a Context) -> Self {
        Self { context, left: 0, granted: 0, generated: 0, may_generate: 0, last_poll: Duration::ZERO }
    }

    /// Call before listing a state's moves. Fails when a limit is reached or the search is cancelled.
    #[inline(always)]
    pub fn expand(&mut self) -> Result<(), Reason> {
        if self.left == 0 || self.generated >= self.may_generate {
            self.poll()?;
        }
        self.left -= 1;
        Ok(())
    }

    /// Counts states that moves led to.
    #[inline(always)]
    pub fn generate(&mut self, states: usize) {
        self.generated += states as u64;
    }

    #[cold]
    fn poll(&mut self) -> Result<(), Reason> {
        let now = self.context.elapsed();
        let is_quick = now.saturating_sub(self.last_poll) < POLL_EVERY;
        let stride = if is_quick { self.granted * 2 } else { self.granted / 2 };
        self.last_poll = now;
        self.settle();
        self.context.check_at(now)?;
        self.granted = self.context.grant(stride.clamp(1, LONGEST_STRIDE));
        self.left = self.granted;
        self.may_generate = self.context.may_generate();
        if self.left == 0 || self.may_generate == 0 { Err(Reason::Nodes) } else { Ok(()) }
    }

    fn settle(&mut self) {
        self.context.book(self.granted - self.left, self.generated, self.left);
        (self.granted, self.left, self.generated) = (0, 0, 0);
    }
}

impl Drop for Meter<'_> {
    fn drop(&mut self) {
        self.settle();
    }
}
