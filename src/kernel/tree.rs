use std::borrow::Cow;

use super::{Arrival, Batch, Expander, NodeId, Paths};
use crate::engine::{Context, Halt, Reason};
use crate::{Cost, Puzzle};

/// The cheapest known way from a start to each state that a search has met. The engine chooses what to expand next.
///
/// [`expand`](Tree::expand) gathers a node's children, and [`relax`](Tree::relax) stores them and says which nodes are
/// now *open*: new, or reached more cheaply than before. In a large search, expand until
/// [`is_batch_full`](Tree::is_batch_full) before you relax. The tree then waits for memory once a batch, not once a child.
///
/// After a halt its nodes still give their states, costs and routes, but it must not search on.
pub struct Tree<'a, P: Puzzle> {
    expander: Expander<'a, P>,
    paths: Paths<&'a P, P::Cost>,
    batch: Batch<P::State, Arrival<P::Cost>>,
    is_cut: bool,
}

impl<'a, P: Puzzle> Tree<'a, P> {
    /// A tree whose first [`relax`](Tree::relax) opens `start`.
    #[inline]
    pub fn new(puzzle: &'a P, start: &P::State, context: &'a Context) -> Self {
        let expander = Expander::new(puzzle, context);
        let mut paths = Paths::new(puzzle, &context, 1, true);
        let mut batch = paths.table().batch();
        paths.add_root(expander.canonical(start), P::Cost::ZERO, &mut batch);
        Self { expander, paths, batch, is_cut: false }
    }

    /// Adds another start, before the first [`relax`](Tree::relax).
    pub fn add_start(&mut self, start: &P::State) {
        self.paths.add_root(self.expander.canonical(start), P::Cost::ZERO, &mut self.batch);
    }

    /// Gathers the children of an open node, and closes it. For a closed node it does nothing, so your lists may hold a
    /// node twice. A node at the limit on depth has no children, and [`is_cut`](Tree::is_cut) says so afterwards.
    #[inline]
    pub fn expand(&mut self, node: NodeId) -> Result<(), Halt> {
        if !self.paths.close(node) {
            return Ok(());
        }
        if self.paths.is_at_depth_limit(node) {
            self.is_cut = true;
            return Ok(());
        }
        self.paths.expand(&mut self.expander, node, &mut self.batch)
    }

    /// Whether it is time to [`relax`](Tree::relax). In a small search it is as soon as there is a child.
    #[inline]
    pub fn is_batch_full(&self) -> bool {
        self.paths.is_due(&self.batch, self.paths.table().batch_size())
    }

    /// Stores the gathered children, and calls `opened` with each node that is now open, its state and its cost.
    #[inline]
    pub fn relax(
        &mut self,
        mut opened: impl FnMut(NodeId, &P::State, P::Cost) -> Result<(), Halt>,
    ) -> Result<(), Halt> {
        self.paths.relax(
            &mut self.expander,
            (&mut self.batch, 0),
            #[inline(always)]
            |reached| opened(reached.id, &reached.state(), reached.cost),
        )
    }

    /// The node's state, in canonical form. A packed one is unpacked.
    #[inline]
    pub fn state(&self, node: NodeId) -> Cow<'_, P::State> {
        self.paths.table().state(node)
    }

    /// The cost of the cheapest known way to the node.
    #[inline]
    pub fn cost(&self, node: NodeId) -> P::Cost {
        self.paths.cost(node)
    }

    /// The states of that way, as a [`Claim`](crate::engine::Claim) wants them.
    pub fn route_to(&self, node: NodeId) -> Vec<P::State> {
        self.paths.route_to(node)
    }

    /// The same, unless the machine has no room for so long a route.
    pub fn try_route_to(&self, node: NodeId) -> Result<Vec<P::State>, Reason> {
        self.paths.try_route_to(node)
    }

    /// Whether the limit on depth has hidden anything. The search then proves no route cheapest, nor that there is none.
    pub fn is_cut(&self) -> bool {
        self.is_cut
    }
}
