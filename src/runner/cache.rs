//! What a [`Solver`] offers for the cache.

use std::sync::Arc;

use super::Solver;
use crate::engine::{Engine, SharedTables};

impl<E: Engine> Solver<E> {
    /// Keeps derived tables that are slow to build in a [`Cache`](crate::engine::Cache) in this folder, for puzzles with a
    /// [`Fingerprint`](crate::puzzle::Fingerprint). Needs the feature `cache`.
    #[must_use]
    pub fn cache(mut self, folder: impl Into<std::path::PathBuf>) -> Self {
        self.setup.tables = Some(Arc::new(SharedTables::with_cache(Some(folder.into()))));
        self
    }
}
