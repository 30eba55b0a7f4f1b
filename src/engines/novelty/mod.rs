//! Searches that keep only the states whose [`Features`](crate::puzzle::Features) show something new.

mod best_first_width;
mod iterated_width;
mod pairs;
mod partitions;

pub use best_first_width::BestFirstWidth;
pub(super) use best_first_width::WidthSearch;
pub use iterated_width::Novelty;
