//! Every function and type, for `use puzzle_search::quick::prelude::*`.

// The names below take the place of that crate's own.
#[cfg(feature = "pathfinding")]
#[doc(no_inline)]
pub use pathfinding::prelude::*;

pub use super::directed::astar::{AstarSolution, astar, astar_bag, astar_bag_collect};
pub use super::directed::bfs::{BfsReachable, bfs, bfs_bidirectional, bfs_distinct, bfs_loop, bfs_reach};
pub use super::directed::count_paths::count_paths;
pub use super::directed::dfs::{DfsReachable, dfs, dfs_reach};
pub use super::directed::dijkstra::{
    DijkstraReachable, DijkstraReachableItem, build_path, dijkstra, dijkstra_all, dijkstra_bidirectional,
    dijkstra_partial, dijkstra_reach,
};
pub use super::directed::fringe::fringe;
pub use super::directed::idastar::idastar;
pub use super::directed::iddfs::iddfs;
pub use super::directed::yen::yen;
