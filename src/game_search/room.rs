//! How large a table that can forget should be.

use crate::engine::{Context, Memory};

/// A table begins with this many entries, and grows by this factor.
const FIRST_ENTRIES: usize = 1 << 10;
const GROWTH: usize = 4;
/// It grows after this many stores for each entry. What it forgets sooner costs less than the cache misses of a larger one.
const STORES_EACH: u64 = 3;
/// With no limit on memory, a larger table than this seldom repays the time that it takes to fill.
const MOST_BYTES: usize = 1 << 31;

/// The size of a table, and its account.
#[derive(Default)]
pub(super) struct Room {
    pub entries: usize,
    memory: Option<Memory>,
    is_largest: bool,
}

impl Room {
    /// Pays for the next size, if there is room for it beside the present one.
    pub fn enlarge(&mut self, bytes_each: usize, context: &Context) -> Option<usize> {
        let most = context.memory_left().map_or(MOST_BYTES, |left| usize::try_from(left / 4 * 3).unwrap_or(usize::MAX));
        let wanted = (self.entries * GROWTH).max(context.threshold(FIRST_ENTRIES).next_power_of_two().max(4));
        let mut memory = context.memory();
        let mut sizes = std::iter::successors(Some(wanted), |entries| Some(entries / 2));
        let is_paid = |&entries: &usize| {
            entries <= self.entries.max(2)
                || entries.checked_mul(bytes_each).is_some_and(|bytes| bytes <= most && memory.set(bytes).is_ok())
        };
        let entries = sizes.find(is_paid).filter(|&entries| entries > self.entries.max(2));
        self.is_largest = entries != Some(wanted);
        (self.entries, self.memory) = (entries?, Some(memory));
        entries
    }

    /// After how many more stores the table should grow, if it has had `stored` already.
    pub fn stores_left(&self, stored: u64) -> u64 {
        if self.is_largest { u64::MAX } else { (STORES_EACH * self.entries as u64).saturating_sub(stored) }
    }
}
