//! The part of a space that has been met, as numbered nodes. Each state is expanded once, however many searches cross it.

use std::borrow::Cow;
use std::ops::Range;

use crate::engine::Halt;
use crate::kernel::{Budget, Indexing, Layout, NodeId, Space, Table};

/// A space whose costs can be added outside an expansion, and estimated.
pub(crate) trait Informed: Space {
    fn sum(cost: Self::Cost, other: Self::Cost) -> Result<Self::Cost, Halt>;

    /// The heuristic, or `None` for a dead end.
    fn estimate(&mut self, state: &Self::State) -> Result<Option<Self::Cost>, Halt>;

    /// Whether a route may cost this much.
    fn allows(&self, cost: Self::Cost) -> bool;
}

#[derive(Clone, Copy)]
pub(super) struct Edge<C> {
    pub to: NodeId,
    pub cost: C,
}

/// A state of a route, with the cost up to it, and the edge that led there.
#[derive(Clone, Copy)]
pub(super) struct Stop<C> {
    pub node: NodeId,
    pub cost: C,
    /// Its place among all the edges. That of a first stop means nothing.
    pub edge: usize,
}

pub(super) struct Known<C> {
    pub is_goal: bool,
    pub estimate: Option<C>,
    /// Its places among the edges, once it has been expanded.
    edges: Option<Range<usize>>,
}

pub(super) struct Graph<L: Layout, C> {
    pub table: Table<L, Known<C>>,
    pub edges: Vec<Edge<C>>,
    children: Vec<(L::State, C)>,
}

impl<L: Layout, C: Copy> Graph<L, C> {
    pub fn new(layout: L, budget: &impl Budget) -> Self {
        Self { table: Table::new(layout, Indexing::CompactIds, budget), edges: Vec::new(), children: Vec::new() }
    }

    #[inline(always)]
    pub fn known(&self, node: NodeId) -> &Known<C> {
        &self.table.data()[node.index()]
    }

    pub fn add(
        &mut self,
        space: &mut impl Informed<State = L::State, Cost = C>,
        state: L::State,
    ) -> Result<NodeId, Halt> {
        let unknown = Known { is_goal: false, estimate: None, edges: None };
        let (node, is_new) = self.table.insert(Cow::Owned(state), unknown, &space.budget())?;
        if is_new {
            let state = self.table.state(node);
            let (is_goal, estimate) = (space.is_goal(&state), space.estimate(&state)?);
            self.table.data_mut()[node.index()] = Known { is_goal, estimate, edges: None };
        }
        Ok(node)
    }

    /// The places of a node's edges, which are in the order of its moves.
    #[inline(always)]
    pub fn edges_from<Sp: Informed<State = L::State, Cost = C>>(
        &mut self,
        space: &mut Sp,
        node: NodeId,
    ) -> Result<Range<usize>, Halt> {
        match &self.known(node).edges {
            Some(edges) => Ok(edges.clone()),
            None => self.expand(space, node),
        }
    }

    #[inline(never)]
    fn expand<Sp: Informed<State = L::State, Cost = C>>(
        &mut self,
        space: &mut Sp,
        node: NodeId,
    ) -> Result<Range<usize>, Halt> {
        let (first, mut children) = (self.edges.len(), std::mem::take(&mut self.children));
        space
            .successors(&self.table.state(node), Sp::zero(), |child, cost| children.push((child.into_owned(), cost)))?;
        self.table.count_bytes(children.len() * size_of::<Edge<C>>());
        for (child, cost) in children.drain(..) {
            let to = self.add(space, child)?;
            self.edges.push(Edge { to, cost });
        }
        self.children = children;
        self.table.data_mut()[node.index()].edges = Some(first..self.edges.len());
        Ok(first..self.edges.len())
    }
}
