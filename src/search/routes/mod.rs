//! Counting routes, without listing them.

mod counts;
mod in_memory;
mod in_order;
mod layers;

pub(crate) use counts::{Counts, Number};
pub(crate) use in_memory::InMemory;
pub(crate) use in_order::count_in_order;
pub(crate) use layers::{Layer, Layers, Repeats, Total, count_by_layers};
