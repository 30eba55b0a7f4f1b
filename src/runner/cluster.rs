//! What a [`Solver`] offers for a cluster.

use std::sync::Arc;

use super::Solver;
use crate::engine::{Cluster, Engine};

impl<E: Engine> Solver<E> {
    /// Shares each search on disk with the other processes of a cluster. Needs the feature `cluster`.
    #[must_use]
    pub fn cluster(mut self, cluster: Cluster) -> Self {
        self.site().cluster = Some(Arc::new(cluster));
        self
    }
}
