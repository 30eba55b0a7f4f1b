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
mod ida_walker;
mod lookahead;
mod mcts;
mod novelty;
mod pace;
mod portfolio;
#[cfg(feature = "reference")]
mod reference;
mod shorten;
mod trials;
mod value_iteration;

pub use beam::Beam;
pub use best_first::{AStar, Dijkstra, Greedy};
pub use bfs::Bfs;
pub use bidirectional::Bidirectional;
pub use expectimax::Expectimax;
pub use ida_star::IdaStar;
pub use mcts::Mcts;
pub use novelty::Novelty;
pub use portfolio::{Portfolio, Stages};
#[cfg(feature = "reference")]
pub use reference::{Algorithm, Reference};
pub use value_iteration::ValueIteration;

use crate::{Engine, Error, Puzzle};

/// Refuses a bad option.
pub(crate) fn require(holds: bool, otherwise: &str) -> Result<(), Error> {
    if holds { Ok(()) } else { Err(Error::BadOption(otherwise.to_owned())) }
}

/// Why no planner can run `puzzle`.
pub(crate) fn planner_misfit<P: Puzzle>(puzzle: &P) -> Option<String> {
    puzzle.chance().map(|_| "plans a whole route, which a game of chance does not allow".to_owned())
}

/// The built-in engines that can run `puzzle`.
pub(crate) fn fitting<P: Puzzle>(puzzle: &P) -> Vec<&'static str> {
    macro_rules! that_fit {
        ($($engine:ident)*) => {
            [$($engine::default().misfit(puzzle).is_none().then(|| $engine::default().name())),*]
        };
    }
    let names = that_fit!(Bfs Dijkstra AStar Greedy IdaStar Beam Bidirectional Novelty Expectimax Mcts ValueIteration);
    names.into_iter().flatten().collect()
}

/// How many children a thread gathers before it stores them: enough to hide the latency of memory, or with several
/// threads that of a round, and few enough to stay in the cache.
fn batch_size<S>(threads: usize) -> usize {
    ((if threads == 1 { 12 << 10 } else { 192 << 10 }) / (size_of::<S>() + 16)).max(32)
}
