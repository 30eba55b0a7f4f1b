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

mod outcomes;
mod space;
mod trip;

/// The version of `petgraph` whose types this module uses.
pub use petgraph;
pub(crate) use space::state_space_with;
pub use space::{StateSpace, state_space, state_space_past_goals};
pub use trip::{Trip, from_graph};

pub use crate::explore::Count;
