//! The graph as one branch may use it.

use std::borrow::Cow;
use std::cell::RefCell;
use std::ops::Range;

use super::graph::{Graph, Informed, Stop};
use crate::Reason;
use crate::engine::Halt;
use crate::kernel::{HashMap, Layout, NodeId, Space};
use crate::puzzle::Dense;

/// A node, and under a limit on depth the moves that led to it. Otherwise those count as 0.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Visit {
    pub node: NodeId,
    pub moves: u32,
}

/// If each node has one visit, a bound on their indices, so that a search of them needs no hashing.
#[derive(Clone, Copy)]
pub(super) struct Numbered(pub Option<usize>);

impl Layout for Numbered {
    type State = Visit;

    #[inline(always)]
    fn dense(&self) -> Option<&impl Dense<Visit>> {
        self.0.map(|_| self)
    }
}

impl Dense<Visit> for Numbered {
    #[inline(always)]
    fn index_count(&self) -> usize {
        self.0.unwrap_or(0)
    }

    #[inline(always)]
    fn index(&self, visit: &Visit) -> usize {
        visit.node.index()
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
    most_moves: Option<u32>,
    /// Under that limit, the cost and the moves with which each node has been expanded.
    expanded: HashMap<NodeId, Vec<(Sp::Cost, u32)>>,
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
        most_moves: Option<u32>,
    ) -> Self {
        let first_free = spur.map_or(0, |spur| places[spur.index()] + 1);
        Self {
            space,
            graph,
            places,
            first_free,
            spur,
            barred,
            most_moves,
            expanded: HashMap::default(),
            is_outgrown: false,
        }
    }

    /// Whether the visit is neither shorter nor cheaper than some earlier one, as is true of every loop.
    fn is_dominated(&mut self, Visit { node, moves }: Visit, cost: Sp::Cost) -> bool {
        let earlier = self.expanded.entry(node).or_default();
        let is_dominated = earlier.iter().any(|&(least, fewest)| fewest <= moves && !Sp::beats(cost, least));
        earlier.extend((!is_dominated).then_some((cost, moves)));
        is_dominated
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
    type State = Visit;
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
    fn is_goal(&mut self, visit: &Visit) -> bool {
        self.graph.borrow().known(visit.node).is_goal
    }

    #[inline(always)]
    fn successors(
        &mut self,
        &from: &Visit,
        so_far: Sp::Cost,
        mut visit: impl FnMut(Cow<'_, Visit>, Sp::Cost),
    ) -> Result<(), Halt> {
        if self.most_moves.is_some_and(|most| from.moves >= most || self.is_dominated(from, so_far)) {
            return Ok(());
        }
        let moves = from.moves + u32::from(self.most_moves.is_some());
        let (edges, barred) = self.edges_from(from.node)?;
        for (index, edge) in edges.clone().zip(&self.graph.borrow().edges[edges]) {
            match self.places.get(edge.to.index()) {
                None => self.is_outgrown = true,
                Some(&place) if place < self.first_free || barred.contains(&index) => {}
                Some(_) => visit(Cow::Borrowed(&Visit { node: edge.to, moves }), Sp::sum(so_far, edge.cost)?),
            }
        }
        Ok(())
    }

    #[inline(always)]
    fn check(&mut self) -> Result<(), Reason> {
        self.space.check()
    }
}
