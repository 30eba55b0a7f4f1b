//! Lets slow work in a puzzle's own code obey the limits of the search that waits for it.

use std::borrow::Cow;
use std::cell::RefCell;

use super::clock::Stopwatch;
use super::{Cancel, Context, Limits};
use crate::Puzzle;
use crate::machine::resident_bytes;

struct Allowance {
    limits: Limits,
    cancel: Option<Cancel>,
    /// The clock and the size of the process, from the first question.
    began: Option<(Stopwatch, u64)>,
}

thread_local! {
    static ALLOWANCE: RefCell<Option<Allowance>> = const { RefCell::new(None) };
}

/// Whether the search that called [`Puzzle::is_unsolvable`](crate::Puzzle::is_unsolvable) has been cancelled, or has no more
/// time or memory for it. A test that can take long should ask every millisecond or so, and answer `false` once this is true.
///
/// Anywhere else it is false.
pub fn must_stop() -> bool {
    ALLOWANCE.with_borrow_mut(|allowance| {
        let Some(Allowance { limits, cancel, began }) = allowance else { return false };
        let held = limits.memory.map_or(0, |_| resident_bytes());
        let (stopwatch, held_before) = began.get_or_insert_with(|| (Stopwatch::start(), held));
        cancel.as_ref().is_some_and(Cancel::is_cancelled)
            || limits.time.is_some_and(|time| stopwatch.elapsed() >= time)
            || limits.memory.is_some_and(|memory| held.saturating_sub(*held_before) > memory)
    })
}

/// While this lives, [`must_stop`] answers for a search.
struct Patience(Option<Allowance>);

impl Patience {
    /// `None` if nothing could stop the search.
    #[inline(always)]
    fn of(context: &Context) -> Option<Self> {
        let (limits, cancel) = (context.limits(), &context.setup.cancel);
        (limits.time.is_some() || limits.memory.is_some() || cancel.is_some()).then(|| {
            let limits = Limits { memory: context.memory_left(), ..*limits };
            Self(ALLOWANCE.replace(Some(Allowance { limits, cancel: cancel.clone(), began: None })))
        })
    }
}

impl Drop for Patience {
    fn drop(&mut self) {
        ALLOWANCE.set(self.0.take());
    }
}

/// The starts that the puzzle does not know to be unsolvable.
#[inline(always)]
pub(crate) fn hopeful<'a, P: Puzzle>(puzzle: &P, starts: &'a [P::State], context: &Context) -> Cow<'a, [P::State]> {
    let _patience = Patience::of(context);
    let Some(first) = starts.iter().position(|start| puzzle.is_unsolvable(start)) else { return starts.into() };
    let later = starts[first + 1..].iter().filter(|start| !puzzle.is_unsolvable(start));
    starts[..first].iter().chain(later).cloned().collect()
}
