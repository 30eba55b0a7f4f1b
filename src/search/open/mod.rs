//! Open lists: nodes by least priority.

mod buckets;
mod ladder;
mod queue;
mod quickheap;

pub(crate) use queue::Queue;
pub(super) use quickheap::Quickheap;
