//! Preparing a space for many queries: its states as a numbered graph, and a contraction hierarchy or landmarks on that.
//!
//! Only `listing`, `atlas` and `batch` know the puzzle's types.

mod atlas;
mod batch;
#[cfg_attr(not(feature = "cache"), path = "no_cache.rs")]
mod cache;
mod chunks;
mod contraction;
mod front;
mod graph;
mod guide;
mod hierarchy;
mod landmarks;
mod listing;
mod record;
mod workspace;

pub(crate) use atlas::{Atlas, AtlasOf};
pub(crate) use batch::Batch;
pub(crate) use guide::Method;
pub(crate) use landmarks::MOST_LANDMARKS;
pub(crate) use workspace::Pace;
