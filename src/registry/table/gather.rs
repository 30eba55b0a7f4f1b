//! Gathering children for a table.

use std::borrow::Cow;

use super::Table;
use crate::puzzle::if_packed;
use crate::registry::batch::{Batch, Entry};
use crate::registry::{Layout, NodeId};

/// A batch of this size hides the latency of memory, and still stays in the cache.
const LARGE_BYTES: usize = 12 << 10;
/// Children that own a heap wait in a smaller one, since an allocator is quickest when blocks come back soon.
const OWNING_BYTES: usize = 4 << 10;

impl<S: Clone, D> Batch<S, D> {
    /// Gathers a child for `table`, or gives its id if the table is quick to know it. Such a child costs no clone if it
    /// was lent, and its memory is reused at once if not.
    #[inline(always)]
    pub fn add<L: Layout<State = S>, T>(&mut self, table: &Table<L, T>, child: Cow<'_, S>, data: D) -> Option<NodeId> {
        if table.is_packed() {
            if_packed(table.layout().packing(), |packing| {
                let from = self.bytes.len();
                let key = table.pack(packing, &child, &mut self.bytes);
                table.prefetch_slot(key);
                self.packed.push(Entry { key, state: self.bytes.len() - from, data });
            });
            return None;
        }
        let key = table.key_of_value(&child);
        if const { !Table::<L, T>::OWNS_HEAP } || table.is_large() {
            table.prefetch_slot(key);
        } else if let Ok(known) = table.probe_value(key, 0, &child) {
            return Some(known);
        }
        let state = child.into_owned();
        self.heap_bytes += table.layout().heap_bytes(&state);
        self.values.push(Entry { key, state, data });
        None
    }

    /// Whether it is time for `table` to absorb it.
    #[inline(always)]
    pub fn is_full<L: Layout<State = S>, T>(&self, table: &Table<L, T>) -> bool {
        self.size() > if Table::<L, T>::OWNS_HEAP && !table.is_packed() { OWNING_BYTES } else { LARGE_BYTES }
    }
}
