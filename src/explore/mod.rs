//! More than one answer: all of a puzzle's states, their distances, and its routes. Nothing here applies a symmetry.
//!
//! | for | call |
//! | --- | --- |
//! | the states one by one, nearest first | [`reachable`] |
//! | a table of distances and routes | [`distances_from`], [`distances_to_goals`] |
//! | every route of the least cost | [`cheapest_routes`] |
//! | the k cheapest routes | [`routes_by_cost`] |

mod by_cost;
mod cheapest;
mod distances;
mod reachable;
mod setup;
mod turned;

pub use by_cost::routes_by_cost;
pub use cheapest::cheapest_routes;
pub use distances::{Distances, distances_from, distances_to_goals};
pub use reachable::reachable;

pub use crate::engine::Route;
