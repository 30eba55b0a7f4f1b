//! Depth-first search: for any route, and under the best so far for the cheapest.

mod branch_and_bound;
mod descender;
mod dfs;
mod transpositions;

pub(super) use branch_and_bound::Bounding;
pub use branch_and_bound::BranchAndBound;
pub use dfs::Dfs;
