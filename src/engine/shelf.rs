//! Where derived tables are kept between searches. This layer does not know their type.

use std::any::Any;
use std::sync::{Mutex, MutexGuard, PoisonError};

/// What the searches of one solver, or of one command, share.
#[derive(Default)]
pub(crate) struct Shelf {
    #[cfg(feature = "cache")]
    pub cache: Option<super::Cache>,
    kept: Mutex<Option<Box<dyn Any + Send>>>,
}

impl Shelf {
    #[cfg(feature = "cache")]
    pub fn with_cache(cache: Option<super::Cache>) -> Self {
        Self { cache, kept: Mutex::default() }
    }

    pub fn lock(&self) -> MutexGuard<'_, Option<Box<dyn Any + Send>>> {
        self.kept.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
