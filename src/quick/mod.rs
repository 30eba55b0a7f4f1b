//! The `pathfinding` crate's names, with quicker searches behind them. To move over, change the `use` line.
//!
//! ```
//! use puzzle_search::quick::prelude::astar; // Was: use pathfinding::prelude::astar;
//!
//! let steps = |&(x, y): &(i32, i32)| [(x + 1, y), (x - 1, y), (x, y + 1), (x, y - 1)].map(|next| (next, 1));
//! let (route, cost) = astar(&(0, 0), steps, |&(x, y)| (3 - x).abs() + (2 - y).abs(), |&at| at == (3, 2)).unwrap();
//! assert_eq!((route.len(), cost), (6, 5));
//! ```
//!
//! Every path of that crate is here, such as [`directed::astar::astar`] and [`prelude`], and all of the prelude is also in this module itself.
//! The searches have its arguments, bounds and results, and call your closures no more often. Closures may be `FnMut`, states may
//! borrow, and a cost is any type that has a zero, an order and a sum. Costs must not be negative.
//!
//! The rest, such as `Matrix`, `Grid`, flows, matchings and components, is that crate's own code. It needs the feature `pathfinding`,
//! which is on by default.
//!
//! There are no limits here, and nothing is replayed: for those, [make a puzzle](crate::puzzle::from_fn) of the same
//! closures. A function panics if the allocator refuses its tables, or beyond about three billion states.

mod cheapest;
pub mod directed;
mod node_refs;
pub mod prelude;
mod space;

pub use node_refs::NodeRefs;
/// The crate whose `Zero` a cost must implement.
pub use num_traits;
#[cfg(feature = "pathfinding")]
#[doc(no_inline)]
pub use pathfinding::{directed::cycle_detection, grid, kuhn_munkres, matrix, undirected, utils};
pub use prelude::*;
