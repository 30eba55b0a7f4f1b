//! Puzzles whose moves are fixed permutations of some squares, as those of twisty puzzles are.
//!
//! Describe one by a [`PermutationGroup`], and return that from [`Puzzle::permutations`](crate::Puzzle::permutations). The
//! library finds its pieces, orientations and symmetries, and knows which positions are impossible.
//! [`PatternIdaStar`](crate::engines::PatternIdaStar) then proves shortest routes, [`Phases`](crate::engines::Phases) finds a
//! short one from any position, and [`Auto`](crate::engines::Auto) uses both.
//!
//! A permutation lists, for each square, the square whose label it receives.

mod automaton;
mod chain;
mod definition;
mod families;
mod lift;
mod move_set;
mod orbit;
mod permutation;
mod pieces;
mod symmetries;

pub(crate) use automaton::Automaton;
pub(crate) use chain::{Chain, Level, Patience};
pub use definition::{GroupError, PermutationGroup};
pub(crate) use families::{Families, Subgroup, Turn};
pub(crate) use lift::Lift;
pub use lift::Obstacle;
pub(crate) use move_set::MoveSet;
pub(crate) use permutation::{Permutation, orbits};
pub use permutation::{identity, inverse, order, power, product};
pub(crate) use pieces::{Orbit, Pieces};
pub(crate) use symmetries::{Conjugation, symmetries};
