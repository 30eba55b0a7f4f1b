//! Searches of a [`PermutationGroup`](crate::group::PermutationGroup), which never call the puzzle's own code.
//!
//! A *pattern* is some of what is known of a position, such as the corners' orientations. Its states are numbered in a
//! `Space`, where a move is two array lookups, and a `Table` has their distances in two bits each. A `Guide` owns the
//! tables of one goal and one set of moves, and buys larger ones as its searches repay them. The `Walker` is the one
//! depth-first loop, under both `optimal` and `phases`. Where those cannot reach, a `beam` over a table of `words` gives a route.
//!
//! Work is counted in units of about a nanosecond, and never by the clock, so that runs repeat.

mod band;
mod beam;
#[cfg_attr(not(feature = "cache"), path = "no_cache.rs")]
mod cache;
mod conjugates;
mod coordinate;
mod count;
mod guide;
mod iteration;
mod kinds;
mod marks;
mod optimal;
mod pattern;
mod phases;
mod quest;
mod ranking;
mod seeds;
mod selection;
mod space;
mod subgroups;
mod sweep;
mod table;
mod task;
mod walker;
mod words;

pub(crate) use count::count_layers;
pub(crate) use optimal::Proved;
pub(crate) use task::{SECOND, Task};
