//! The built-in engines. The manual's page on engines says which to pick.
//!
//! For a puzzle that [maximises](crate::Puzzle::MAXIMIZE), "cheapest" is the route that earns the most.
//!
//! | engine | proves | needs |
//! | --- | --- | --- |
//! | [`Auto`] | cheapest, if the limits allow | picks among the others |
//! | [`Bfs`] | fewest moves | |
//! | [`Dijkstra`] | cheapest | |
//! | [`AStar`], [`IdaStar`] | cheapest | gain from a heuristic |
//! | [`Bidirectional`] | cheapest | [`Reverse`](crate::puzzle::Reverse) |
//! | [`JumpAStar`] | cheapest | [`Jumps`](crate::puzzle::Jumps) |
//! | [`Contraction`], [`LandmarkAStar`] | cheapest | [`Network`](crate::puzzle::Network); they prepare it once for many queries |
//! | [`BranchAndBound`] | cheapest in the end, and a bound before | gains from a heuristic |
//! | [`Dfs`] | nothing | gains from a guess |
//! | [`Greedy`], [`Beam`] | nothing | gain from a guess |
//! | [`Novelty`], [`BestFirstWidth`] | nothing | [`Features`](crate::puzzle::Features) |
//! | [`Anytime`] | cheapest in the end, and a bound before | gains from a heuristic |
//! | [`PatternIdaStar`] | cheapest | [`Permutations`](crate::puzzle::Permutations) |
//! | [`Phases`] | nothing | `Permutations` |
//! | `DiskBfs`, `DiskAStar` | fewest moves, and cheapest, past the memory limit | [`Packing`](crate::puzzle::Packing) |
//! | [`Portfolio`] | what its stages do | |
//! | [`Derived`] | what its engine does | `Reverse` |
//! | [`Expectimax`], [`Mcts`] | nothing, but `Mcts` proves an outcome where it can | play with or without chance or an opponent |
//! | [`ValueIteration`] | the expected score of perfect play | [`Chance`](crate::puzzle::Chance) |
//! | [`AlphaBeta`], [`Retrograde`] | the outcome of best play | [`Opponent`](crate::puzzle::Opponent), and no chance |

mod alpha_beta;
mod anytime;
mod auto;
mod beam;
mod best_first;
mod bfs;
mod bidirectional;
mod depth_first;
mod derived;
#[cfg(feature = "disk")]
mod disk;
mod expectimax;
mod ida_star;
mod jumps;
mod lookahead;
mod mcts;
mod nearest;
mod novelty;
mod on_group;
mod opening;
mod pace;
mod pattern_ida_star;
mod phases;
mod portfolio;
mod prepared;
#[cfg(feature = "reference")]
mod reference;
mod retrograde;
mod shorten;
mod table;
mod trials;
mod value_iteration;

pub use alpha_beta::AlphaBeta;
pub use anytime::Anytime;
pub use auto::{Auto, Want};
pub use beam::Beam;
pub use best_first::{AStar, Dijkstra, Greedy};
pub use bfs::Bfs;
pub use bidirectional::Bidirectional;
pub use depth_first::{BranchAndBound, Dfs};
pub use derived::Derived;
#[cfg(feature = "disk")]
pub use disk::{DiskAStar, DiskBfs};
pub use expectimax::Expectimax;
pub use ida_star::IdaStar;
pub use jumps::JumpAStar;
pub use mcts::Mcts;
pub use novelty::{BestFirstWidth, Novelty};
pub use pattern_ida_star::PatternIdaStar;
pub use phases::Phases;
pub use portfolio::{Portfolio, Stages};
pub use prepared::{Contraction, LandmarkAStar};
#[cfg(feature = "reference")]
pub use reference::{Algorithm, Reference};
pub use retrograde::Retrograde;
#[cfg(feature = "cli")]
pub(crate) use table::{AnyBuiltIn, OptionsReader};
pub(crate) use table::{fitting, why_misfit};
pub use value_iteration::ValueIteration;
