//! A dense index is in range, and no two states share one.

use std::fmt::Debug;

use super::fault::{Breach, Fault};

/// The breach by a state whose `index` is not below `count`.
#[cold]
pub(crate) fn overflow(index: usize, count: usize) -> Breach {
    Breach { fault: Fault::DenseOverflow, detail: format!("its index is {index}, and `index_count` is {count}") }
}

/// The breach by a state that has the `index` of some `other`.
#[cold]
pub(crate) fn collision(index: usize, other: &dyn Debug) -> Breach {
    Breach { fault: Fault::DenseCollision, detail: format!("it shares the index {index} with {other:?}") }
}
