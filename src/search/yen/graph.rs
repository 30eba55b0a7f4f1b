//! The part of a space that has been met. Each state is expanded once, however many searches cross it.

use std::ops::Range;

use crate::engine::Halt;
use crate::registry::{Edge, Informed, NodeId, Parent};

/// A node of a route, with the cost up to it, and the edge that led there.
#[derive(Clone, Copy)]
pub(super) struct Stop<C> {
    pub node: NodeId,
    pub cost: C,
    /// Its place among all the edges. That of a first stop means nothing.
    pub edge: usize,
}

pub(super) struct Known {
    pub is_goal: bool,
    /// Its place in the route that a branch follows, or the greatest number if it is not there.
    pub place: u32,
    /// Its node in the search of one branch.
    pub visit: Option<NodeId>,
    /// Its places among the edges, once it has been expanded.
    edges: Option<Range<usize>>,
}

pub(super) struct Graph<C> {
    pub nodes: Vec<Known>,
    pub edges: Vec<Edge<C>>,
}

impl<C: Copy> Graph<C> {
    /// Adds the states that the space has met since the last call.
    pub fn catch_up(&mut self, space: &mut impl Informed) {
        let new = self.nodes.len()..space.len();
        let known =
            |index| Known { is_goal: space.is_goal(NodeId::at(index)), place: u32::MAX, visit: None, edges: None };
        self.nodes.extend(new.map(known));
    }

    pub fn size(&self) -> usize {
        size_of_val(&self.nodes[..]) + size_of_val(&self.edges[..])
    }

    /// The places of a node's edges.
    #[inline(always)]
    pub fn edges_from(&mut self, space: &mut impl Informed<Cost = C>, node: NodeId) -> Result<Range<usize>, Halt> {
        self.nodes[node.index()].edges.clone().map_or_else(|| self.expand(space, node), Ok)
    }

    #[inline(never)]
    fn expand<S: Informed<Cost = C>>(&mut self, space: &mut S, node: NodeId) -> Result<Range<usize>, Halt> {
        let first = self.edges.len();
        space.expand(&[Parent { node, before: None, cost: S::zero() }], &mut self.edges)?;
        space.flush(&mut self.edges)?;
        self.catch_up(space);
        self.nodes[node.index()].edges = Some(first..self.edges.len());
        Ok(first..self.edges.len())
    }
}
