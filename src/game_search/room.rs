//! How large a table that can forget should be.

use std::time::Duration;

use crate::engine::{Context, Memory};

/// A table begins with this many entries, and grows by this factor.
const FIRST_ENTRIES: usize = 1 << 10;
const GROWTH: usize = 4;
const LEAST_ENTRIES: usize = 4;
/// It grows after this many stores for each entry. What it forgets sooner costs less than the cache misses of a larger one.
const STORES_EACH: u64 = 3;
/// With no limit on memory, a larger table than this seldom repays the time that it takes to fill.
const MOST_BYTES: usize = 1 << 31;
/// A table grows only while this much time is left for each of its new bytes. Nothing can stop it halfway.
const NANOS_EACH: u64 = 2;

/// The size of a table, and its account.
#[derive(Default)]
pub(super) struct Room {
    entries: usize,
    memory: Option<Memory>,
    /// The count of stores at which it is to grow.
    pub due: u64,
}

impl Room {
    /// Pays for the next size of a table that has had so many `stores`, if there is room for it beside the present one.
    pub fn enlarge(&mut self, stores: u64, bytes_each: usize, context: &Context) -> Option<usize> {
        let wanted = (self.entries * GROWTH).max(FIRST_ENTRIES);
        let needed = Duration::from_nanos(NANOS_EACH * wanted as u64 * bytes_each as u64);
        if self.entries > 0 && context.limits().time.is_some_and(|limit| context.elapsed() + needed > limit) {
            self.due = stores + self.entries as u64;
            return None;
        }
        let most = context.memory_left().map_or(MOST_BYTES, |left| usize::try_from(left / 4 * 3).unwrap_or(usize::MAX));
        let mut memory = context.memory();
        let is_paid = |entries: &usize| {
            entries.checked_mul(bytes_each).is_some_and(|bytes| bytes <= most && memory.set(bytes).is_ok())
        };
        let sizes = std::iter::successors(Some(wanted), |entries| Some(entries / 2));
        let entries = sizes.take_while(|&entries| entries > self.entries && entries >= LEAST_ENTRIES).find(is_paid);
        self.due = if entries == Some(wanted) { (STORES_EACH * wanted as u64).max(stores + 1) } else { u64::MAX };
        (self.entries, self.memory) = (entries?, Some(memory));
        entries
    }
}
