//! Describe a puzzle once, and search it with every engine: BFS, A*, IDA*, alpha-beta, expectimax and more.
//!
//! ```
//! use puzzle_search::{Moves, Proof, Puzzle, engines::Auto, solve};
//!
//! /// Measure 4 litres with a jug of 3 and a jug of 5.
//! struct Jugs;
//!
//! impl Puzzle for Jugs {
//!     type State = (u8, u8);
//!     type Move = &'static str;
//!     type Cost = u32;
//!
//!     fn start(&self) -> (u8, u8) {
//!         (0, 0)
//!     }
//!     fn moves(&self, &(small, big): &(u8, u8), out: &mut impl Moves<&'static str, (u8, u8)>) {
//!         let poured = big.min(3 - small);
//!         out.add("fill the big jug", (small, 5));
//!         out.add("pour it into the small one", (small + poured, big - poured));
//!         out.add("empty the small one", (0, big));
//!     }
//!     fn is_goal(&self, &(_, big): &(u8, u8)) -> bool {
//!         big == 4
//!     }
//! }
//!
//! let report = solve(&Jugs, Auto::default())?;
//! assert_eq!((report.route()?.moves.len(), report.proof), (6, Proof::Cheapest));
//! # Ok::<(), puzzle_search::Error>(())
//! ```
//!
//! | to | see |
//! | --- | --- |
//! | use the functions of the `pathfinding` crate, faster | [`quick`] |
//! | describe a puzzle or a game, or wrap closures | [`Puzzle`], [`puzzle`] |
//! | solve or play a game with an opponent | [`Opponent`](puzzle::Opponent), [`AlphaBeta`](engines::AlphaBeta) |
//! | have the engine picked, or pick one | [`Auto`](engines::Auto), [`engines`] |
//! | answer many queries on one map or network in microseconds | [`prepare`] |
//! | have a heuristic derived | [`heuristics`] |
//! | solve a twisty puzzle, or another whose moves are permutations | [`group`] |
//! | set limits, cancel, watch progress, or search a little in each frame | [`Solver`] |
//! | test a puzzle against the contracts | [`check`] |
//! | find any solution | [`Want::AnyRoute`](engines::Want::AnyRoute), [`Dfs`](engines::Dfs) |
//! | find the best score | [`Puzzle::MAXIMIZE`], [`Dominance`](puzzle::Dominance) |
//! | count routes, or list all states, their distances, or many routes | [`explore`] |
//! | replay moves that came from elsewhere | [`verify`] |
//! | write an engine, and test it | [`engine`], [`kernel`], [`conformance`] |
//!
//! # Features
//!
//! With `default-features = false` you get all of the above and few dependencies.
//!
//! | feature | adds |
//! | --- | --- |
//! | `cli` (default) | `App`, `plugin` and `embed`: the whole `solve` command over your puzzles. Implies the next seven |
//! | `cache` | `Solver::cache`: derived tables that are slow to build are kept on disk |
//! | `disk` | `DiskBfs`, `DiskAStar` and `Solver::count`, which go on past the memory limit and can be resumed |
//! | `graph` | `graph`: state spaces as `petgraph` graphs, and back |
//! | `learn` | `learn`: a game's evaluation by self-play |
//! | `pathfinding` | the rest of that crate in [`quick`]: `Matrix`, `Grid`, flows, matchings and so on |
//! | `reference` | the `Reference` engine, which runs the `pathfinding` crate |
//! | `serde` | the `BySerde` packing; `Serialize` and `Deserialize` for the engines' options and for [`Limits`] |
//! | `cluster` | `external::Cluster`: the searches of `disk` across processes and machines |
//! | `wasm-bindgen` | JavaScript's clock on `wasm32-unknown-unknown`, where a limit on time is otherwise an error |

// A feature switches whole folders, so without it some of the rest has no caller.
#![cfg_attr(not(all(feature = "cli", feature = "cluster")), allow(dead_code, unused_imports))]

pub mod check;
pub mod conformance;
pub mod engine {
    //! What an engine is, what it runs under, and how its claims are certified.
    //!
    //! Using an engine needs none of this: see [`solve`] and [`Solver`]. Build one from the [`kernel`](crate::kernel).

    // The runner knows the built-in engines, so it is a later layer. Only its public path is here.
    #[path = "mod.rs"]
    mod layer;

    pub use layer::*;

    pub use crate::runner::{HeldSearch, Match, Resumable, Solver, solve};
}
pub mod engines;
pub mod explore;
#[cfg(feature = "disk")]
pub mod external;
#[cfg(feature = "graph")]
pub mod graph;
pub mod group;
pub mod heuristics;
pub mod kernel;
#[cfg(feature = "learn")]
pub mod learn;
#[cfg(feature = "cli")]
pub mod plugin;
pub mod puzzle;
pub mod quick;
pub mod verify;

#[cfg(feature = "cli")]
mod cli;
#[cfg(feature = "cli")]
mod config;
mod contracts;
#[cfg(any(feature = "cache", feature = "disk", feature = "learn"))]
mod envelope;
mod game_search;
mod group_search;
mod machine;
mod network;
mod registry;
mod runner;
mod search;
mod tables;

#[cfg(feature = "cli")]
pub use cli::{App, embed};
pub use engine::{Cancel, Effort, Engine, Error, Limits, Progress, Proof, Reason, Report, Status};
pub use puzzle::{Cost, Moves, Puzzle};
pub use runner::{Prepared, Solver, prepare, solve};
