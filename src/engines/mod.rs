//! The built-in engines. The manual's page on engines says which to pick.
//!
//! | engine | proves | needs |
//! | --- | --- | --- |
//! | [`Bfs`] | fewest moves | |
//! | [`Dijkstra`] | cheapest | |
//! | [`AStar`], [`IdaStar`] | cheapest | gain from a heuristic |
//! | [`Bidirectional`] | cheapest | [`Reverse`](crate::puzzle::Reverse) |
//! | [`Greedy`], [`Beam`] | nothing | gain from a guess |
//! | [`Novelty`] | nothing | [`Features`](crate::puzzle::Features) |
//! | [`Portfolio`] | what its stages do | |
//! | [`Expectimax`], [`Mcts`] | nothing | play with or without chance |
//! | [`ValueIteration`] | the expected score of perfect play | [`Chance`](crate::puzzle::Chance) |

mod beam;
mod best_first;
mod bfs;
mod bidirectional;
mod expectimax;
mod ida_star;
mod lookahead;
mod mcts;
mod novelty;
mod pace;
mod portfolio;
#[cfg(feature = "reference")]
mod reference;
mod shorten;
mod table;
mod trials;
mod value_iteration;
#[cfg(test)]
mod weakest_bounds;

pub use beam::Beam;
pub use best_first::{AStar, Dijkstra, Greedy};
pub(crate) use best_first::{Frontier, Order, Ordered};
pub use bfs::Bfs;
pub use bidirectional::Bidirectional;
pub use expectimax::Expectimax;
pub use ida_star::IdaStar;
pub use mcts::Mcts;
pub use novelty::Novelty;
pub use portfolio::{Portfolio, Stages};
#[cfg(feature = "reference")]
pub use reference::{Algorithm, Reference};
pub(crate) use table::fitting;
#[cfg(feature = "cli")]
pub(crate) use table::{AnyBuiltIn, OptionsReader};
pub use value_iteration::ValueIteration;
