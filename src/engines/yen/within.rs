//! The graph as one branch may use it.

use std::borrow::Cow;
use std::cell::RefCell;
use std::ops::Range;

use super::graph::{Graph, Informed, Stop};
use crate::Reason;
use crate::engine::Halt;
use crate::kernel::{Layout, NodeId, Space};
use crate::puzzle::Dense;

/// Nodes whose indices are below this, so that a search of them needs no hashing.
#[derive(Clone, Copy)]
pub(super) struct Numbered(pub usize);

impl Layout for Numbered {
    type State = NodeId;

    #[inline(always)]
    fn dense(&self) -> Option<&impl Dense<NodeId>> {
        Some(self)
    }
}

impl Dense<NodeId> for Numbered {
    #[inline(always)]
    fn index_count(&self) -> usize {
        self.0
    }

    #[inline(always)]
    fn index(&self, node: &NodeId) -> usize {
        node.index()
    }
}

pub(super) struct Within<'a, Sp: Space, L: Layout> {
    pub space: &'a mut Sp,
    graph: &'a RefCell<Graph<L, Sp::Cost>>,
    /// Each node's place on the trunk. Those below `first_free` must not be met again.
    places: &'a [u32],
    first_free: u32,
    spur: Option<NodeId>,
    barred: &'a [usize],
    /// Whether a node beyond `places` was left out, so that the search must begin again with more room.
    pub is_outgrown: bool,
}

impl<'a, Sp: Informed, L: Layout<State = Sp::State>> Within<'a, Sp, L> {
    pub fn new(
        space: &'a mut Sp,
        graph: &'a RefCell<Graph<L, Sp::Cost>>,
        places: &'a [u32],
        spur: Option<NodeId>,
        barred: &'a [usize],
    ) -> Self {
        let first_free = spur.map_or(0, |spur| places[spur.index()] + 1);
        Self { space, graph, places, first_free, spur, barred, is_outgrown: false }
    }

    /// A node's edges, and those of them that are barred.
    #[inline(always)]
    fn edges_from(&mut self, node: NodeId) -> Result<(Range<usize>, &'a [usize]), Halt> {
        Ok((
            self.graph.borrow_mut().edges_from(self.space, node)?,
            if self.spur == Some(node) { self.barred } else { &[] },
        ))
    }

    pub fn cheapest_step(&mut self, from: Stop<Sp::Cost>, node: NodeId) -> Result<Stop<Sp::Cost>, Halt> {
        let graph = self.graph;
        let (places, barred) = self.edges_from(from.node)?;
        let edges = &graph.borrow().edges;
        let arriving = places.filter(|place| edges[*place].to == node && !barred.contains(place));
        let edge =
            arriving.reduce(|a, b| if edges[b].cost < edges[a].cost { b } else { a }).expect("the search took one");
        Ok(Stop { node, cost: Sp::sum(from.cost, edges[edge].cost)?, edge })
    }
}

impl<Sp: Informed, L: Layout<State = Sp::State>> Space for Within<'_, Sp, L> {
    type State = NodeId;
    type Cost = Sp::Cost;
    type Budget = Sp::Budget;

    fn budget(&self) -> Sp::Budget {
        self.space.budget()
    }

    fn zero() -> Sp::Cost {
        Sp::zero()
    }

    #[inline(always)]
    fn beats(cost: Sp::Cost, other: Sp::Cost) -> bool {
        Sp::beats(cost, other)
    }

    #[inline(always)]
    fn is_goal(&mut self, &node: &NodeId) -> bool {
        self.graph.borrow().known(node).is_goal
    }

    #[inline(always)]
    fn successors(
        &mut self,
        &node: &NodeId,
        so_far: Sp::Cost,
        mut visit: impl FnMut(Cow<'_, NodeId>, Sp::Cost),
    ) -> Result<(), Halt> {
        let (edges, barred) = self.edges_from(node)?;
        for (index, edge) in edges.clone().zip(&self.graph.borrow().edges[edges]) {
            match self.places.get(edge.to.index()) {
                None => self.is_outgrown = true,
                Some(&place) if place < self.first_free || barred.contains(&index) => {}
                Some(_) => visit(Cow::Borrowed(&edge.to), Sp::sum(so_far, edge.cost)?),
            }
        }
        Ok(())
    }

    #[inline(always)]
    fn check(&mut self) -> Result<(), Reason> {
        self.space.check()
    }
}
