//! What every search shares: expansion, the state store, open lists and workers.
//!
//! The built-in planners are made of these parts, and so can yours be. They use the puzzle's dense index, packing and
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

// The private parts ask less of a state than `Puzzle` does: see `space`. `Store` is the public face of `Table`, and
// `Tree` is that of `Paths`.
mod arena;
pub(crate) mod backward;
mod batch;
mod budget;
mod closest;
mod expander;
mod hashing;
mod hints;
mod index;
mod layout;
mod mailbox;
mod node;
mod open;
mod outbox;
mod paths;
mod sampler;
mod sharing;
mod space;
mod store;
mod table;
mod tree;
mod vectors;
mod workers;

pub(crate) use batch::Batch;
pub(crate) use budget::{Account, Budget, Unlimited};
pub(crate) use closest::Closest;
pub(crate) use expander::Backwards;
pub use expander::Expander;
pub(crate) use hashing::{HashMap, HashSet, hash_of};
pub(crate) use hints::{prefer_huge_pages, prefetch};
pub(crate) use index::Indexing;
pub(crate) use layout::{Layout, Values};
pub(crate) use mailbox::{Mailbox, Post, Shard, route_across, shard_count};
pub use node::NodeId;
pub use open::OpenList;
pub(crate) use open::{Queue, Quickheap};
pub(crate) use outbox::{Access, Outbox};
pub(crate) use paths::{Arrival, Node, Paths, Reached};
pub(crate) use sampler::{Role, Sampler};
pub(crate) use space::{Goalless, Space};
pub use store::Store;
pub(crate) use table::Table;
pub use tree::Tree;
pub(crate) use vectors::reserve;
pub use workers::{in_rounds, thread_count};
