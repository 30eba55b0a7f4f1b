//! Where the children of an expansion go.

use std::borrow::Cow;

use super::batch::{Batch, Entry};
use super::{Layout, NodeId, Table};
use crate::puzzle::if_packed;

/// A batch for the same table, or the mailboxes of the shards.
pub(crate) trait Outbox<S: Clone, D> {
    /// Whether the table is the search's only one.
    const IS_LOCAL: bool;

    /// May drop a child that `table` is quick to know, unless it `improves` on what is known.
    fn send<L: Layout<State = S>, T>(
        &mut self,
        table: &Table<L, T>,
        child: Cow<'_, S>,
        data: D,
        improves: impl Fn(&T) -> bool,
    );

    /// The whole search's name for a node of this table.
    fn name(&self, id: NodeId) -> NodeId;

    /// The bytes of the children that were sent.
    fn size(&self) -> usize;
}

impl<S: Clone, D> Outbox<S, D> for Batch<S, D> {
    const IS_LOCAL: bool = true;

    #[inline(always)]
    fn send<L: Layout<State = S>, T>(
        &mut self,
        table: &Table<L, T>,
        child: Cow<'_, S>,
        data: D,
        improves: impl Fn(&T) -> bool,
    ) {
        if table.is_packed() {
            if_packed(table.layout().packing(), |packing| {
                let from = self.bytes.len();
                let key = table.pack(packing, &child, &mut self.bytes);
                table.prefetch_slot(key);
                self.packed.push(Entry { key, state: self.bytes.len() - from, data });
            });
            return;
        }
        let key = table.key_of_value(&child);
        // A child that is dropped at once costs no clone if it was lent, and its memory is reused at once if not.
        if const { !Table::<L, T>::OWNS_HEAP } || table.is_large() {
            table.prefetch_slot(key);
        } else if table.probe_value(key, 0, &child).is_ok_and(|known| !improves(&table.data()[known.index()])) {
            return;
        }
        let state = child.into_owned();
        self.heap_bytes += table.layout().heap_bytes(&state);
        self.values.push(Entry { key, state, data });
    }

    #[inline(always)]
    fn name(&self, id: NodeId) -> NodeId {
        id
    }

    #[inline(always)]
    fn size(&self) -> usize {
        Batch::size(self)
    }
}

/// A table, while one of its states is being expanded.
pub(crate) enum Access<'t, L: Layout, T> {
    /// The state is borrowed from it.
    Shared(&'t Table<L, T>),
    /// The state is a copy, so its children may go straight in.
    Exclusive(&'t mut Table<L, T>),
}

impl<L: Layout, T> Access<'_, L, T> {
    /// Calls `expand` with a state of `table`, and what is then left of the table.
    #[inline(always)]
    pub fn beside<R>(table: &mut Table<L, T>, id: NodeId, expand: impl FnOnce(&L::State, Access<'_, L, T>) -> R) -> R {
        if const { Table::<L, T>::OWNS_HEAP } {
            expand(&table.state(id), Access::Shared(table))
        } else {
            let copy = table.state(id).into_owned();
            expand(&copy, Access::Exclusive(table))
        }
    }

    #[inline(always)]
    pub fn table(&self) -> &Table<L, T> {
        match self {
            Self::Shared(table) => table,
            Self::Exclusive(table) => table,
        }
    }

    /// The table, if a child that is meant for an `O` should be [inserted directly](Table::insert_directly) instead.
    #[inline(always)]
    pub fn direct<D, O: Outbox<L::State, D>>(&mut self) -> Option<&mut Table<L, T>> {
        match self {
            Self::Exclusive(table) if O::IS_LOCAL && table.has_direct_room() => Some(table),
            _ => None,
        }
    }
}
