//! The searches, each in the module that it has in `pathfinding`.

pub mod astar;
pub mod bfs;
pub mod count_paths;
pub mod dfs;
pub mod dijkstra;
pub mod fringe;
pub mod idastar;
pub mod iddfs;
pub mod yen;

#[cfg(feature = "pathfinding")]
#[doc(no_inline)]
pub use pathfinding::directed::{
    bellman_ford, cycle_detection, edmonds_karp, strongly_connected_components, topological_sort,
};
