//! A puzzle's states as a [`petgraph`] graph, and such a graph as a puzzle.
//!
//! ```
//! use puzzle_search::{Limits, graph::state_space, puzzle::from_fn};
//!
//! // Step right or down across a 3x3 grid.
//! let steps = |&(x, y): &(u8, u8)| [(x + 1, y), (x, y + 1)].into_iter().filter(|&(x, y)| x < 3 && y < 3);
//! let space = state_space(&from_fn(&(0, 0), steps, |&at| at == (2, 2)), Limits::default())?;
//! assert_eq!(space.layers, [1, 2, 3, 2, 1]);
//! assert_eq!(space.shortest_routes.to_u64(), Some(6));
//! assert!(!petgraph::algo::is_cyclic_directed(&space.graph));
//! # Ok::<(), puzzle_search::Error>(())
//! ```

mod space;

use std::fmt::Debug;
use std::hash::Hash;

/// The version of `petgraph` whose types this module uses.
pub use petgraph;
use petgraph::visit::{EdgeRef, IntoEdges};
#[cfg(feature = "cli")]
pub(crate) use space::state_space_with;
pub use space::{Count, StateSpace, state_space};

use crate::puzzle::{Successor, from_fn_with_costs};
use crate::{Cost, Puzzle};

/// The puzzle of getting from `start` to `goal` in any `petgraph` graph, directed or not. Its states are the nodes.
///
/// ```
/// use puzzle_search::{engines::Dijkstra, graph::from_graph, solve};
///
/// let roads = petgraph::Graph::<(), u32>::from_edges([(0, 2, 5), (0, 1, 1), (1, 2, 1)]);
/// let puzzle = from_graph(&roads, 0.into(), 2.into(), |edge| *edge.weight());
/// assert_eq!(solve(&puzzle, Dijkstra::default())?.cost, Some(2));
/// # Ok::<(), puzzle_search::Error>(())
/// ```
pub fn from_graph<G, C>(
    graph: G,
    start: G::NodeId,
    goal: G::NodeId,
    cost: impl Fn(G::EdgeRef) -> C + Sync,
) -> impl Puzzle<State = G::NodeId, Move = Successor<C>, Cost = C>
where
    G: IntoEdges + Sync,
    G::NodeId: Eq + Hash + Debug + Send + Sync + 'static,
    C: Cost,
{
    let successors =
        move |&node: &G::NodeId| graph.edges(node).map(|edge| (edge.target(), cost(edge))).collect::<Vec<_>>();
    from_fn_with_costs(&start, successors, move |&node| node == goal)
}
