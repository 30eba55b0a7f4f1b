//! The parts of an engine of your own.
//!
//! They are the typed faces of what the built-in planners are made of. They use the puzzle's dense index, packing and
//! symmetry, sample the contracts of those, obey the limits of their [`Context`](crate::engine::Context), and count
//! their own memory.
//!
//! | to | use |
//! | --- | --- |
//! | keep the cheapest way to each state, as A* and its relatives do | [`Tree`] |
//! | take nodes in order of priority | [`OpenList`], with an [`Estimator`](crate::heuristics::Estimator) |
//! | list a state's children, priced and in canonical form | [`Expander`] |
//! | keep each state once, with data of your own | [`Store`] |
//! | work on several threads | [`in_rounds`] |
//!
//! This is Dijkstra's search. `examples/own_engine.rs` is a whole engine.
//!
//! ```
//! use puzzle_search::engine::{Claim, Context, Halt};
//! use puzzle_search::kernel::{OpenList, Tree};
//! use puzzle_search::{Cost, Proof, Puzzle, Reason};
//!
//! fn search<P: Puzzle>(puzzle: &P, start: &P::State, context: &Context) -> Result<Claim<P::State>, Halt> {
//!     let (mut tree, mut open) = (Tree::new(puzzle, start, context), OpenList::new(context));
//!     loop {
//!         tree.relax(|node, _, cost| Ok(open.push(node, cost, Cost::ZERO)?))?;
//!         let Some(node) = open.pop() else { break };
//!         if puzzle.is_goal(&tree.state(node)) {
//!             let proof = if tree.is_cut() { Proof::Unproved } else { Proof::Cheapest };
//!             return Ok(Claim::Route(tree.try_route_to(node)?, proof));
//!         }
//!         tree.expand(node)?;
//!     }
//!     if tree.is_cut() { Err(Reason::Depth.into()) } else { Ok(Claim::Unsolvable) }
//! }
//! ```

mod open_list;
mod store;
mod tree;

pub use open_list::OpenList;
pub use store::Store;
pub use tree::Tree;

pub use crate::registry::{Expander, NodeId, in_rounds, thread_count};
