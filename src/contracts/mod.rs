//! Tests of a puzzle's contracts, each on one state or one move. `check` runs them all over a survey of the states, and
//! every search runs those that its claim rests on over a sample.

pub(crate) mod dense;
pub(crate) mod estimates;
mod fault;
pub(crate) mod opponent;
pub(crate) mod packing;
pub(crate) mod patterns;
pub(crate) mod permutations;
mod projection;
pub(crate) mod pruning;
pub(crate) mod reverse;
mod step;
pub(crate) mod symmetry;

pub(crate) use fault::Breach;
pub use fault::Fault;
pub(crate) use projection::Projection;
pub(crate) use step::Step;
