//! The graph as one branch may use it.

use std::ops::Range;

use super::graph::{Graph, Stop};
use crate::engine::Halt;
use crate::machine::HashMap;
use crate::registry::{Budget, Edge, EdgeSink, Informed, NodeId, Parent, Space};

/// A node of the graph, and under a limit on depth the moves that led to it. Otherwise those count as 0.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Visit {
    pub node: NodeId,
    pub moves: u32,
}

/// A space whose states are visits.
pub(super) struct Within<'a, S: Space> {
    pub space: &'a mut S,
    graph: &'a mut Graph<S::Cost>,
    pub visits: Vec<Visit>,
    /// The nodes whose place on the trunk is below this must not be met again.
    first_free: u32,
    spur: Option<NodeId>,
    barred: &'a [usize],
    most_moves: Option<u32>,
    /// Under that limit, each visit's id, and the cost and the moves with which each node has been expanded.
    ids: HashMap<Visit, Option<NodeId>>,
    expanded: HashMap<NodeId, Vec<(S::Cost, u32)>>,
}

impl<'a, S: Informed> Within<'a, S> {
    pub fn new(
        (space, graph): (&'a mut S, &'a mut Graph<S::Cost>),
        spur: Option<NodeId>,
        barred: &'a [usize],
        most_moves: Option<u32>,
    ) -> Self {
        let first_free = spur.map_or(0, |spur| graph.nodes[spur.index()].place + 1);
        let (visits, ids, expanded) = (Vec::with_capacity(128), HashMap::default(), HashMap::default());
        Self { space, graph, visits, first_free, spur, barred, most_moves, ids, expanded }
    }

    #[inline(always)]
    pub fn id_of(&mut self, visit: Visit) -> NodeId {
        let known = match self.most_moves {
            None => &mut self.graph.nodes[visit.node.index()].visit,
            Some(_) => self.ids.entry(visit).or_default(),
        };
        *known.get_or_insert_with(|| {
            self.visits.push(visit);
            NodeId::at(self.visits.len() - 1)
        })
    }

    pub fn size(&self) -> usize {
        self.graph.size() + size_of_val(&self.visits[..]) + 64 * self.ids.len()
    }

    /// Whether the visit is neither shorter nor cheaper than some earlier one, as is true of every loop.
    fn is_dominated(&mut self, Visit { node, moves }: Visit, cost: S::Cost) -> bool {
        let earlier = self.expanded.entry(node).or_default();
        let is_dominated = earlier.iter().any(|&(least, fewest)| fewest <= moves && !self.space.beats(cost, least));
        earlier.extend((!is_dominated).then_some((cost, moves)));
        is_dominated
    }

    /// A node's edges, and those of them that are barred.
    #[inline(always)]
    fn edges_from(&mut self, node: NodeId) -> Result<(Range<usize>, &'a [usize]), Halt> {
        Ok((self.graph.edges_from(self.space, node)?, if self.spur == Some(node) { self.barred } else { &[] }))
    }

    pub fn cheapest_step(&mut self, from: Stop<S::Cost>, node: NodeId) -> Result<Stop<S::Cost>, Halt> {
        let (places, barred) = self.edges_from(from.node)?;
        let edges = &self.graph.edges;
        let arriving = places.filter(|place| edges[*place].child == node && !barred.contains(place));
        let edge =
            arriving.reduce(|a, b| if edges[b].cost < edges[a].cost { b } else { a }).expect("the search took one");
        Ok(Stop { node, cost: self.space.sum(from.cost, edges[edge].cost)?, edge })
    }
}

impl<S: Space> Drop for Within<'_, S> {
    fn drop(&mut self) {
        self.visits.iter().for_each(|visit| self.graph.nodes[visit.node.index()].visit = None);
    }
}

impl<S: Informed> Space for Within<'_, S> {
    type Cost = S::Cost;

    fn budget(&self) -> impl Budget {
        self.space.budget()
    }

    fn len(&self) -> usize {
        self.visits.len()
    }

    #[inline(always)]
    fn is_goal(&mut self, id: NodeId) -> bool {
        self.graph.nodes[self.visits[id.index()].node.index()].is_goal
    }

    fn batch_limit(&self) -> usize {
        1
    }

    #[inline(always)]
    fn expand(&mut self, parents: &[Parent<S::Cost>], sink: &mut impl EdgeSink<S::Cost>) -> Result<(), Halt> {
        for &Parent { node: parent, cost: so_far, .. } in parents {
            self.space.check()?;
            let from = self.visits[parent.index()];
            if self.most_moves.is_some_and(|most| from.moves >= most || self.is_dominated(from, so_far)) {
                continue;
            }
            let moves = from.moves + u32::from(self.most_moves.is_some());
            let (places, barred) = self.edges_from(from.node)?;
            for place in places.filter(|place| !barred.contains(place)) {
                let Edge { child: node, cost, .. } = self.graph.edges[place];
                if self.graph.nodes[node.index()].place >= self.first_free {
                    let cost = self.space.sum(so_far, cost)?;
                    let (next, edge) = (self.len(), Edge { parent, child: self.id_of(Visit { node, moves }), cost });
                    if edge.child.index() == next { sink.add_new(edge) } else { sink.add(edge) }?;
                }
            }
        }
        Ok(())
    }
}

impl<S: Informed> Informed for Within<'_, S> {
    fn zero() -> S::Cost {
        S::zero()
    }

    fn sum(&self, cost: S::Cost, other: S::Cost) -> Result<S::Cost, Halt> {
        self.space.sum(cost, other)
    }

    #[inline(always)]
    fn total(&mut self, id: NodeId, cost: S::Cost) -> Result<Option<S::Cost>, Halt> {
        self.space.total(self.visits[id.index()].node, cost)
    }
}
