//! The functions of the `pathfinding` crate, on this library's loops. To move over, change the `use` line.
//!
//! ```
//! use puzzle_search::quick::astar; // Was: use pathfinding::prelude::astar;
//!
//! let steps = |&(x, y): &(i32, i32)| [(x + 1, y), (x - 1, y), (x, y + 1), (x, y - 1)].map(|next| (next, 1));
//! let (route, cost) = astar(&(0, 0), steps, |&(x, y)| (3 - x).abs() + (2 - y).abs(), |&at| at == (3, 2)).unwrap();
//! assert_eq!((route.len(), cost), (6, 5));
//! ```
//!
//! They have that crate's names, arguments, bounds and results. Closures may be `FnMut`, states may borrow, and a cost is
//! any type that has a zero, an order and a sum. Costs must not be negative.
//!
//! [`bfs`] and [`bfs_reach`] give just what that crate's do. The others give the same costs, but may choose another of
//! several equally good routes.
//!
//! There are no limits here, and nothing is replayed: for those, [make a puzzle](crate::puzzle::from_fn) of the same
//! closures. A function panics if the allocator refuses its tables, or beyond about three billion states.

mod all_routes;
mod best_first;
mod breadth_first;
mod deepening;
mod node_refs;
mod space;

pub use all_routes::{AstarSolution, astar_bag, astar_bag_collect, yen};
pub use best_first::{
    DijkstraReachable, DijkstraReachableItem, astar, build_path, dijkstra, dijkstra_all, dijkstra_partial,
    dijkstra_reach,
};
pub use breadth_first::{BfsReachable, bfs, bfs_bidirectional, bfs_reach};
pub use deepening::idastar;
pub use node_refs::NodeRefs;
/// The crate whose `Zero` a cost must implement.
pub use num_traits;
