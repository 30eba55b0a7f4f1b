//! Work in rounds, for a search that divides it by itself.

use std::ops::ControlFlow;
use std::sync::Mutex;

use super::pool::{Helpers, MOST_THREADS, cores};
use crate::engine::{Alarm, Halt, guarded};
use crate::machine::lock;

/// How many threads an option `threads` means: 0 is every core, and 256 is the most.
#[inline]
pub fn thread_count(threads: usize) -> usize {
    if threads == 0 { cores() } else { threads }.min(MOST_THREADS)
}

/// Calls `work` on all the `parts`, with up to a thread of `rayon`'s pool for each, and then `between` on this thread alone. It repeats
/// that until `between` breaks. A halt or a panic in any part ends it once the others have finished the round.
///
/// No part may wait for another within a round: on a busy machine, one thread takes them in turn.
///
/// ```
/// use std::ops::ControlFlow;
///
/// let mut counts = [1, 2, 3];
/// let double = |count: &mut u32| Ok(*count *= 2);
/// puzzle_search::kernel::in_rounds(&mut counts, double, |counts| {
///     Ok(if *counts[0] < 8 { ControlFlow::Continue(()) } else { ControlFlow::Break(()) })
/// })?;
/// assert_eq!(counts, [8, 16, 24]);
/// # Ok::<(), puzzle_search::engine::Halt>(())
/// ```
pub fn in_rounds<T: Send>(
    parts: &mut [T],
    work: impl Fn(&mut T) -> Result<(), Halt> + Sync,
    mut between: impl FnMut(&mut [&mut T]) -> Result<ControlFlow<()>, Halt>,
) -> Result<(), Halt> {
    let cells: Vec<Mutex<&mut T>> = parts.iter_mut().map(Mutex::new).collect();
    run(cells.len(), &|part| work(&mut lock(&cells[part])), &mut || {
        let mut guards: Vec<_> = cells.iter().map(lock).collect();
        between(&mut guards.iter_mut().map(|guard| &mut ***guard).collect::<Vec<_>>())
    })
}

fn run(
    parts: usize,
    task: &(dyn Fn(usize) -> Result<(), Halt> + Sync),
    between: &mut dyn FnMut() -> Result<ControlFlow<()>, Halt>,
) -> Result<(), Halt> {
    let (mut helpers, alarm) = (Helpers::default(), Alarm::default());
    loop {
        helpers.share(parts, &|part| guarded(|| task(part)).unwrap_or_else(|halt| alarm.raise(halt)));
        alarm.check()?;
        if guarded(&mut *between)?.is_break() {
            return Ok(());
        }
    }
}
