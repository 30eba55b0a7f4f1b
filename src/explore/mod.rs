//! More than one answer: all of a puzzle's states, their distances, and its routes. Only the count applies a symmetry.
//!
//! | for | call |
//! | --- | --- |
//! | the states one by one, nearest first | [`reachable`] |
//! | a table of distances and routes | [`distances_from`], [`distances_to_goals`] |
//! | the number of routes | [`count_routes`] |
//! | every route of the least cost | [`cheapest_routes`] |
//! | the k cheapest routes | [`routes_by_cost`] |

mod by_cost;
mod cheapest;
mod distances;
mod reachable;
mod route_count;
mod setup;
mod turned;

pub use by_cost::routes_by_cost;
pub use cheapest::cheapest_routes;
pub use distances::{Distances, distances_from, distances_to_goals};
pub use reachable::reachable;
pub(crate) use route_count::count_routes_with;
pub use route_count::{Count, RouteCount, Routes, count_routes};

pub use crate::engine::Route;
