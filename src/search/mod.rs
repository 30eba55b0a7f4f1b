//! The loops of search, over node ids. Nothing here knows a puzzle's types.
//!
//! There is one loop for each idea. The engines run it on a registry, and most of `quick` runs it on closures.

mod best_first;
mod breadth_first;
mod closest;
mod costs;
mod depth_first;
mod dive;
mod frontier;
mod open;
mod order;
mod paths;
mod routes;
mod step;
mod ways;
mod yen;

pub(crate) use best_first::{BestFirst, UniformCost};
pub(crate) use breadth_first::BreadthFirst;
pub(crate) use closest::Closest;
pub(crate) use costs::{Costs, KeyCosts};
pub(crate) use depth_first::{Descent, Tally, Waiting, Walker};
pub(crate) use frontier::{ByTotal, Frontier, Opens};
pub(crate) use open::Queue;
pub(crate) use order::{Order, Ordered};
pub(crate) use paths::Paths;
pub(crate) use routes::{Counts, InMemory, Layer, Layers, Number, Repeats, Total, count_by_layers, count_in_order};
pub(crate) use step::{Outcome, run_to_end};
pub use step::{Planner, Search};
pub(crate) use ways::{Ways, cheapest_goals};
pub(crate) use yen::{Found, Yen};
