//! Growing a vector without aborting.

use crate::Reason;
use crate::machine::{HUGE_FROM, prefer_huge_pages};

/// Makes room for `extra` more items. A refusal by the allocator stops the search, not the process.
#[inline(always)]
pub(crate) fn reserve<T>(items: &mut Vec<T>, extra: usize) -> Result<(), Reason> {
    #[cold]
    fn grow<T>(items: &mut Vec<T>, extra: usize) -> Result<(), Reason> {
        items.try_reserve(extra).map_err(|_| Reason::Memory)?;
        prefer_huge_pages(items);
        Ok(())
    }
    if items.capacity() - items.len() < extra { grow(items, extra) } else { Ok(()) }
}

/// As [`Vec::push`], likewise.
#[inline(always)]
pub(crate) fn try_push<T>(items: &mut Vec<T>, item: T) -> Result<(), Reason> {
    #[cold]
    fn grow_and_push<T>(items: &mut Vec<T>, item: T) -> Result<(), Reason> {
        reserve(items, 1).map(|()| items.push(item))
    }
    if items.len() == items.capacity() {
        return grow_and_push(items, item);
    }
    items.push(item);
    Ok(())
}

/// What a vector may hold beyond its items, since its spare capacity is not real memory until it is touched.
pub(super) fn overhead<T>(items: &Vec<T>) -> usize {
    let capacity = items.capacity() * size_of::<T>();
    if !cfg!(target_os = "linux") {
        // Linux moves a large vector by remapping it. Elsewhere the old copy and the new exist together for a moment.
        capacity / 2
    } else if capacity >= HUGE_FROM {
        // Half of a huge page, on average.
        1 << 20
    } else {
        0
    }
}
