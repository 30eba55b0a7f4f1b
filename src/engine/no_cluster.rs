//! Stands in for `cluster` without that feature.

/// There is none.
pub(crate) enum Cluster {}

impl Cluster {
    pub fn is_broken(&self) -> bool {
        match *self {}
    }

    pub fn place(&self) -> (usize, usize, usize) {
        match *self {}
    }
}
