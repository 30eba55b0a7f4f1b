//! The searches of a game with an opponent. Every score and value is for the side to move.

mod analyst;
mod game;
mod room;
mod sampler;

// Tables that can forget, and the threads that share them.
mod crew;
mod slots;
mod table;
mod words;

// Proofs by alpha-beta.
mod history;
mod proof;
mod prover;

// Every position at once.
mod odds;
mod positions;
mod retrograde;
mod tablebase;

// Play without a proof, and the choice between all these.
mod lookahead;
mod solver;
mod tree;

pub(crate) use analyst::against;
pub(crate) use game::{Game, by_move};
pub(crate) use lookahead::{DEEPEST, Lookahead};
pub(crate) use retrograde::{Node, bounds_in_graph};
pub(crate) use solver::Solver;
pub(crate) use tablebase::Tablebase;
pub(crate) use tree::{Tree, TreeOptions};
