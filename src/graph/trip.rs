//! A graph as a puzzle.

use std::fmt::Debug;
use std::hash::Hash;

use petgraph::visit::{EdgeRef, GraphBase, IntoEdges};

use crate::engine::Route;
use crate::puzzle::{Fingerprint, Network, Successor};
use crate::{Cost, Moves, Puzzle};

/// The puzzle of getting from `start` to `goal` in any `petgraph` graph, directed or not. Its states are the nodes, and
/// [`edge_ids`](Trip::edge_ids) gives a route's edges.
///
/// ```
/// use puzzle_search::{engines::Dijkstra, graph::from_graph, solve};
///
/// let roads = petgraph::Graph::<(), u32>::from_edges([(0, 2, 5), (0, 1, 1), (1, 2, 1)]);
/// let trip = from_graph(&roads, 0.into(), 2.into(), |edge| *edge.weight());
/// let route = solve(&trip, Dijkstra::default())?.route()?;
/// assert_eq!((route.cost, trip.edge_ids(&route)), (2, vec![1.into(), 2.into()]));
/// # Ok::<(), puzzle_search::Error>(())
/// ```
pub fn from_graph<G, C>(
    graph: G,
    start: G::NodeId,
    goal: G::NodeId,
    cost: impl Fn(G::EdgeRef) -> C + Sync,
) -> Trip<G, impl Fn(G::EdgeRef) -> C + Sync>
where
    G: IntoEdges + Sync,
    G::NodeId: Eq + Hash + Debug + Send + Sync + 'static,
    C: Cost,
{
    Trip { graph, start, goal, cost }
}

/// The puzzle that [`from_graph`] makes.
pub struct Trip<G: GraphBase, F> {
    graph: G,
    start: G::NodeId,
    goal: G::NodeId,
    cost: F,
}

impl<G: IntoEdges, F> Trip<G, F> {
    /// The edges that a route takes, which tell parallel edges apart.
    ///
    /// # Panics
    ///
    /// If the route is another graph's.
    pub fn edge_ids<C>(&self, route: &Route<G::NodeId, Successor<C>, C>) -> Vec<G::EdgeId> {
        let edge =
            |(&node, mv): (_, &Successor<C>)| self.graph.edges(node).nth(mv.place).expect("a route of this graph");
        route.states.iter().zip(&route.moves).map(|step| edge(step).id()).collect()
    }
}

impl<G, C, F> Puzzle for Trip<G, F>
where
    G: IntoEdges + Sync,
    G::NodeId: Eq + Hash + Debug + Send + Sync + 'static,
    C: Cost,
    F: Fn(G::EdgeRef) -> C + Sync,
{
    type State = G::NodeId;
    type Move = Successor<C>;
    type Cost = C;

    fn start(&self) -> G::NodeId {
        self.start
    }
    #[inline(always)]
    fn moves(&self, &node: &G::NodeId, out: &mut impl Moves<Successor<C>, G::NodeId>) {
        for (place, edge) in self.graph.edges(node).enumerate() {
            out.add(Successor { place, cost: (self.cost)(edge) }, edge.target());
        }
    }
    fn is_goal(&self, &node: &G::NodeId) -> bool {
        node == self.goal
    }
    fn cost(&self, _: &G::NodeId, mv: &Successor<C>, _: &G::NodeId) -> C {
        mv.cost
    }
    fn network(&self) -> Option<&impl Network<G::NodeId>> {
        Some(self)
    }
}

impl<G, F: Sync> Network<G::NodeId> for Trip<G, F>
where
    G: IntoEdges + Sync,
    G::NodeId: Sync,
{
    fn nodes(&self) -> Vec<G::NodeId> {
        let mut nodes = Vec::from_iter(self.graph.edge_references().map(|edge| edge.source()));
        nodes.dedup();
        nodes
    }
    fn targets(&self) -> Vec<G::NodeId> {
        vec![self.goal]
    }
    /// Nothing says whether the graph or its costs are another trip's.
    fn identity(&self) -> Option<Fingerprint> {
        None
    }
}
