//! States and their expansion for a caller that is compiled for its own types, as `quick` and `Tree` are.

use std::borrow::Cow;

use super::{Batch, Budget, Edge, EdgeSink, Indexing, Layout, NodeId, Table};
use crate::engine::{Halt, Reason};

/// A table, and the children that wait for it.
#[derive(Clone)]
pub(crate) struct Inline<L: Layout, C> {
    pub table: Table<L>,
    batch: Batch<L::State, (NodeId, C)>,
    edges: Vec<Edge<C>>,
}

/// A table, while one of its states is being expanded.
pub(super) enum Access<'t, L: Layout> {
    /// The state is borrowed from it, or other threads are reading it.
    Shared(&'t Table<L>),
    /// The state is a copy, so its children may go straight in.
    Exclusive(&'t mut Table<L>),
}

impl<L: Layout> Access<'_, L> {
    /// Calls `expand` with a state of the table, and what is then left of the table.
    #[inline(always)]
    pub fn beside<R>(&mut self, id: NodeId, expand: impl FnOnce(&L::State, Access<'_, L>) -> R) -> R {
        if const { Table::<L>::OWNS_HEAP } {
            return expand(&self.table().state(id), Access::Shared(self.table()));
        }
        let copy = self.table().state(id).into_owned();
        expand(
            &copy,
            match self {
                Self::Shared(table) => Access::Shared(table),
                Self::Exclusive(table) => Access::Exclusive(table),
            },
        )
    }

    #[inline(always)]
    pub fn table(&self) -> &Table<L> {
        match self {
            Self::Shared(table) => table,
            Self::Exclusive(table) => table,
        }
    }

    /// The table, if a child should be [inserted directly](Table::insert_directly).
    #[inline(always)]
    pub fn direct(&mut self) -> Option<&mut Table<L>> {
        match self {
            Self::Exclusive(table) if table.has_direct_room() => Some(table),
            _ => None,
        }
    }
}

/// Takes the children of one state.
pub(crate) struct Offspring<'i, L: Layout, C, K> {
    access: Access<'i, L>,
    batch: &'i mut Batch<L::State, (NodeId, C)>,
    parent: NodeId,
    sink: &'i mut K,
    /// A puzzle cannot be interrupted, so a failure is kept until it returns.
    added: Result<(), Reason>,
}

impl<L: Layout, C: Copy, K: EdgeSink<C>> Offspring<'_, L, C, K> {
    #[inline(always)]
    pub fn add(&mut self, child: Cow<'_, L::State>, cost: C) {
        let edge = |child| Edge { parent: self.parent, child, cost };
        let added = if let Some(table) = self.access.direct() {
            match table.insert_directly(child, ()) {
                (new, true) => self.sink.add_new(edge(new)),
                (known, false) => self.sink.add(edge(known)),
            }
        } else {
            self.batch
                .add(self.access.table(), child, (self.parent, cost))
                .map_or(Ok(()), |known| self.sink.add(edge(known)))
        };
        if added.is_err() {
            self.added = added;
        }
    }

    /// As [`Table::worth_comparing`].
    #[inline(always)]
    pub fn worth_comparing(&self, node: Option<NodeId>) -> Option<L::State> {
        self.access.table().worth_comparing(node)
    }
}

impl<L: Layout, C: Copy> Inline<L, C> {
    #[inline(always)]
    pub fn new(layout: L, budget: &impl Budget) -> Self {
        Self { table: Table::new(layout, Indexing::Ids, budget), batch: Batch::default(), edges: Vec::new() }
    }

    /// Calls `list` with the state of `parent`, to add its children. The edges to some reach the `sink` only when the rest
    /// are [flushed](Inline::flush).
    #[inline(always)]
    pub fn expand<K: EdgeSink<C>>(
        &mut self,
        parent: NodeId,
        sink: &mut K,
        list: impl FnOnce(&L::State, &mut Offspring<'_, L, C, K>) -> Result<(), Halt>,
    ) -> Result<(), Halt> {
        let batch = &mut self.batch;
        Access::Exclusive(&mut self.table).beside(
            parent,
            #[inline(always)]
            |state, access| {
                let mut offspring = Offspring { access, batch, parent, sink, added: Ok(()) };
                list(state, &mut offspring)?;
                Ok(offspring.added?)
            },
        )
    }

    /// Whether enough children are waiting. While the table is in the cache, one is enough.
    #[inline(always)]
    pub fn is_due(&self) -> bool {
        if self.table.is_large() { self.batch.is_full(&self.table) } else { !self.batch.is_empty() }
    }

    /// Stores the children that are waiting.
    #[inline(always)]
    pub fn flush(&mut self, sink: &mut impl EdgeSink<C>, budget: &impl Budget) -> Result<(), Halt> {
        if self.batch.is_empty() { self.table.must_not_collide() } else { self.absorb(sink, budget) }
    }

    #[inline(never)]
    fn absorb(&mut self, sink: &mut impl EdgeSink<C>, budget: &impl Budget) -> Result<(), Halt> {
        self.edges.clear();
        let note = |(parent, cost), child, _| self.edges.push(Edge { parent, child, cost });
        self.table.absorb(&mut self.batch, budget, || (), note)?;
        Ok(sink.add_all(&mut self.edges, self.table.len())?)
    }
}
