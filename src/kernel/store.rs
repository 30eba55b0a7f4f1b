use std::borrow::Cow;

use crate::Puzzle;
use crate::engine::{Context, Halt, Reason};
use crate::registry::{Indexing, NodeId, Table};

/// Each state once, with a `T` of the engine's own.
///
/// It holds states as values or packed, and finds them by hash or by dense index, as the puzzle allows. It makes its own
/// room and charges its own bytes to the memory limit. It applies no symmetry: an [`Expander`](super::Expander) does that.
pub struct Store<'a, P: Puzzle, T> {
    table: Table<&'a P, T>,
    context: &'a Context,
}

impl<'a, P: Puzzle, T> Store<'a, P, T> {
    /// An empty store.
    pub fn new(puzzle: &'a P, context: &'a Context) -> Self {
        Self { table: Table::new(puzzle, Indexing::CompactIds, &context), context }
    }

    /// How many states it holds.
    #[inline]
    pub fn len(&self) -> usize {
        self.table.len()
    }

    /// Whether it holds none.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// The state's node, and whether it is new. A known state keeps its data, and a borrowed one is cloned only if it
    /// must be kept.
    ///
    /// It fails at a limit, or if two states have one dense index. The nodes then still give their states and data, but the
    /// store must not be searched again.
    #[inline]
    pub fn insert(&mut self, state: Cow<'_, P::State>, data: T) -> Result<(NodeId, bool), Halt> {
        self.table.insert(state, data, &self.context)
    }

    /// The node of a known state.
    #[inline]
    pub fn find(&self, state: &P::State) -> Option<NodeId> {
        self.table.find(state)
    }

    /// The node with this [index](NodeId::index). In that order the nodes are a queue for a breadth-first search.
    #[inline]
    pub fn nth(&self, index: usize) -> Option<NodeId> {
        (index < self.len()).then(|| NodeId::at(index))
    }

    /// The node's state. A packed one is unpacked.
    #[inline]
    pub fn state(&self, node: NodeId) -> Cow<'_, P::State> {
        self.table.state(node)
    }

    /// The node's data.
    #[inline]
    pub fn data(&self, node: NodeId) -> &T {
        &self.table.data()[node.index()]
    }

    /// The node's data, to change.
    #[inline]
    pub fn data_mut(&mut self, node: NodeId) -> &mut T {
        &mut self.table.data_mut()[node.index()]
    }

    /// The states from a root to `node`, where `parent` reads a node's parent from its data.
    pub fn route_to(&self, node: NodeId, parent: impl Fn(&T) -> Option<NodeId>) -> Vec<P::State> {
        self.table.route_to(node, |node| parent(self.data(node)))
    }

    /// The same, unless the machine has no room for so long a route.
    pub fn try_route_to(&self, node: NodeId, parent: impl Fn(&T) -> Option<NodeId>) -> Result<Vec<P::State>, Reason> {
        self.table.try_route_to(node, |node| parent(self.data(node)))
    }
}
