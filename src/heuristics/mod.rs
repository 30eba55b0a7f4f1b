//! Heuristics that the library derives, for a puzzle that has none or a weak one.
//!
//! | the puzzle gives | it gets |
//! | --- | --- |
//! | [`Reverse`](crate::puzzle::Reverse) | a table of the states near the goals; any other state is at least its radius away |
//! | also an [`Abstraction`](crate::puzzle::Abstraction) | a pattern database for each projection, and their maximum |
//! | also each move's [share](crate::puzzle::Abstraction::share) | their sum |
//! | `Reverse` and [`Labels`](crate::puzzle::Labels) | pattern databases whose projections are chosen for it |
//! | a space that fits in memory | [`Landmarks`], which bound the cost between any two states |
//!
//! [`Auto`](crate::engines::Auto) builds them when they would pay, and [`Derived`](crate::engines::Derived) gives them to
//! any informed engine. A puzzle with a [`Fingerprint`](crate::puzzle::Fingerprint) shares them with the others that one
//! [`Solver`](crate::Solver) is given. [`Tables`] are the same for your own use, and an engine asks an [`Estimator`].
//! A puzzle that can number its abstract states itself may fill a [`PatternDatabase`] with the builder that the library uses.

mod build;
#[cfg_attr(not(feature = "cache"), path = "no_cache.rs")]
mod cache;
mod flood;
mod groups;
mod guidance;
mod landmarks;
mod pattern_database;
#[cfg(feature = "cache")]
mod pattern_file;
mod placements;
mod supply;

pub(crate) use build::DEFAULT_STATES;
pub(crate) use guidance::Guidance;
pub use landmarks::Landmarks;
pub(crate) use landmarks::guide_by_landmarks;
pub use pattern_database::{Pattern, PatternDatabase};
pub(crate) use supply::Supply;

pub use crate::registry::Estimator;
pub use crate::tables::Tables;
