//! Work on a range of items by several threads, with a result that does not depend on them.

use std::ops::{ControlFlow, Range};
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use crate::engine::{Context, Halt};
use crate::registry::in_rounds;

/// What `work` makes of each `chunk` of the `items`, in their order. Each thread has one of the `workers`.
pub(super) fn map_chunks<W: Send, R: Send>(
    workers: &mut [W],
    (items, chunk): (Range<usize>, usize),
    context: &Context,
    work: &(dyn Fn(&mut W, Range<usize>) -> Result<R, Halt> + Sync),
) -> Result<Vec<R>, Halt> {
    let next = AtomicUsize::new(items.start);
    let busy = workers.iter_mut().take(items.len().div_ceil(chunk));
    let mut parts = Vec::from_iter(busy.map(|worker| (worker, Vec::new())));
    let take_chunks = |(worker, done): &mut (&mut W, Vec<_>)| loop {
        let first = next.fetch_add(chunk, Relaxed);
        if first >= items.end {
            return Ok(());
        }
        context.check()?;
        done.push((first, work(worker, first..items.end.min(first + chunk))?));
    };
    if !parts.is_empty() {
        in_rounds(&mut parts, take_chunks, |_| Ok(ControlFlow::Break(())))?;
    }
    let mut done = Vec::from_iter(parts.into_iter().flat_map(|(_, done)| done));
    done.sort_unstable_by_key(|&(first, _)| first);
    Ok(done.into_iter().map(|(_, result)| result).collect())
}
