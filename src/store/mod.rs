//! The visited sets and open lists that engines share.

mod crew;
mod hints;
mod ladder;
mod open;
mod tree;
mod visited;

use std::hash::{BuildHasher, Hash};

pub(crate) use crew::{Crew, Seat, thread_count};
use foldhash::fast::FixedState;
pub(crate) use hints::{prefer_huge_pages, prefetch};
pub(crate) use open::Open;
pub(crate) use tree::{Offer, Priority, Tree};
pub(crate) use visited::{Keys, NO_PARENT, Visited, route_to};

use crate::Reason;

pub(crate) type HashMap<K, V> = std::collections::HashMap<K, V, FixedState>;
pub(crate) type HashSet<K> = std::collections::HashSet<K, FixedState>;

/// The same on every run, so that searches repeat.
#[inline(always)]
pub(crate) fn hash_of(value: &impl Hash) -> u64 {
    FixedState::default().hash_one(value)
}

/// Pushes `item` if `is_wanted`, without the branch, for when that cannot be predicted.
#[inline(always)]
pub(crate) fn push_if<T>(items: &mut Vec<T>, item: T, is_wanted: bool) {
    let length = items.len() + usize::from(is_wanted);
    items.push(item);
    items.truncate(length);
}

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
