//! How a process's threads share a list of work.

use std::ops::ControlFlow::Break;
use std::ops::Range;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use super::store::{Run, Store};
use crate::engine::{Context, Halt};
use crate::registry::in_rounds;

/// Fewer states than this do not repay starting threads.
pub(super) const SHARED_STATES: usize = 16_384;
/// Each thread gets about this many tasks, so that all end together.
pub(super) const TASKS_EACH: usize = 16;
/// A thread takes at most this many blocks at once. Neighbours share many children, so it should not take few.
const LONGEST_TASK: usize = 256;
const ENDED: usize = usize::MAX / 2;

pub(super) fn threads_for(states: u64, store: &Store, context: &Context) -> usize {
    if states >= context.threshold(SHARED_STATES) as u64 { store.budget.threads } else { 1 }
}

/// Does the `work` on each of the `parts`, side by side.
pub(super) fn in_parallel<T: Send>(
    parts: &mut [T],
    work: impl Fn(&mut T) -> Result<(), Halt> + Sync,
) -> Result<(), Halt> {
    if let [part] = parts { work(part) } else { in_rounds(parts, work, |_| Ok(Break(()))) }
}

/// Hands out stretches of a list, in order.
pub(super) struct Tasks {
    len: usize,
    each: usize,
    next: AtomicUsize,
}

impl Tasks {
    pub fn one_by_one(len: usize) -> Self {
        Self { len, each: 1, next: 0.into() }
    }

    pub fn blocks_of(run: &Run, threads: usize) -> Self {
        let len = run.blocks.len();
        Self { len, each: (len / (threads * TASKS_EACH)).clamp(1, LONGEST_TASK), next: 0.into() }
    }

    pub fn take(&self) -> Option<Range<usize>> {
        let start = self.next.fetch_add(self.each, Relaxed);
        (start < self.len).then(|| start..self.len.min(start + self.each))
    }

    /// No more are handed out. Those that are begun must be finished, so that the first find does not depend on the threads.
    pub fn end(&self) {
        self.next.store(ENDED, Relaxed);
    }

    pub fn is_ended(&self) -> bool {
        self.next.load(Relaxed) >= ENDED
    }
}
