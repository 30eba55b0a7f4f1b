//! Derived tables, as the searches of one solver share them and as one search is guided by them.

use std::any::Any;
use std::sync::{Arc, Mutex, MutexGuard};

use super::Memory;
use crate::machine::lock;
use crate::puzzle::Fingerprint;
use crate::tables::Tables;

/// What the searches of one solver, or of one command, share.
#[derive(Default)]
pub(crate) struct SharedTables {
    /// The folder of the cache.
    pub cache: Option<std::path::PathBuf>,
    kept: Mutex<Option<Kept>>,
    /// What a later layer keeps of the last permutation group.
    any: Mutex<Option<Box<dyn Any + Send>>>,
    /// The same of the last network.
    network: Mutex<Option<Arc<dyn Any + Send + Sync>>>,
}

/// What is kept of the last puzzle.
pub(crate) struct Kept {
    pub fingerprint: Fingerprint,
    /// The tables, after the size that was asked for.
    pub tables: Option<(u64, Arc<Tables>)>,
    /// What its searches have done, in the caller's own units.
    pub work: u64,
}

impl SharedTables {
    pub fn with_cache(cache: Option<std::path::PathBuf>) -> Self {
        Self { cache, ..Self::default() }
    }

    pub fn take_any(&self) -> Option<Box<dyn Any + Send>> {
        lock(&self.any).take()
    }

    pub fn keep_any(&self, kept: Box<dyn Any + Send>) {
        *lock(&self.any) = Some(kept);
    }

    pub fn lock_network(&self) -> MutexGuard<'_, Option<Arc<dyn Any + Send + Sync>>> {
        lock(&self.network)
    }

    pub fn lock(&self) -> MutexGuard<'_, Option<Kept>> {
        lock(&self.kept)
    }
}

/// The tables that are in use.
pub(crate) struct Guide {
    pub tables: Arc<Tables>,
    /// An engine may search some other puzzle in the same context.
    owner: (usize, &'static str),
    _memory: Memory,
}

impl Guide {
    pub fn new<P>(puzzle: &P, tables: Arc<Tables>, memory: Memory) -> Self {
        Self { tables, owner: identity(puzzle), _memory: memory }
    }

    pub fn is_for<P>(&self, puzzle: &P) -> bool {
        self.owner == identity(puzzle)
    }
}

fn identity<P>(puzzle: &P) -> (usize, &'static str) {
    (std::ptr::from_ref(puzzle).addr(), std::any::type_name::<P>())
}
