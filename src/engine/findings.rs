//! What a search has found before its end. A context does not know the puzzle's types, so they are erased.

use std::any::Any;
use std::collections::{HashMap, HashSet};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use super::gauge::Gauge;
use super::{Choice, Guide};

/// What a search and its stages have found so far.
#[derive(Default)]
pub(super) struct Findings {
    /// A `Route`, by its cost.
    pub route: Least,
    /// The states of a partial route, by the guess at its end.
    pub closest: Least,
    pub choice: Mutex<Option<Choice>>,
    /// The derived tables that are in use.
    pub guide: Mutex<Option<Arc<Guide>>>,
    pub gauge: Arc<Gauge>,
    /// How many parts of the work folder have been handed out.
    pub work_dirs: std::sync::atomic::AtomicU32,
    /// The hashes of the first states that a depth-first search sampled.
    pub walked: Mutex<HashSet<u64>>,
    /// The packed bytes of the first states that were sampled, by their hashes.
    pub packed: Mutex<HashMap<u64, Vec<u8>>>,
}

/// Keeps the value that came with the least number.
#[derive(Default)]
pub(super) struct Least(Mutex<Option<Kept>>);

struct Kept {
    /// The number's sort key.
    key: u64,
    number: f64,
    value: Box<dyn Any + Send>,
}

impl Least {
    fn lock(&self) -> MutexGuard<'_, Option<Kept>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Says whether the value is kept. `hear` sees it first, and no other thread's value can come between.
    pub fn offer(&self, (key, number): (u64, f64), value: Box<dyn Any + Send>, hear: &dyn Fn(&dyn Any)) -> bool {
        let mut kept = self.lock();
        let is_less = kept.as_ref().is_none_or(|kept| key < kept.key);
        if is_less {
            hear(&*value);
            *kept = Some(Kept { key, number, value });
        }
        is_less
    }

    pub fn key(&self) -> Option<u64> {
        self.lock().as_ref().map(|kept| kept.key)
    }

    pub fn number(&self) -> Option<f64> {
        self.lock().as_ref().map(|kept| kept.number)
    }

    /// A copy of the value, if it is a `T`.
    pub fn read<T: Any, R>(&self, read: impl FnOnce(&T) -> R) -> Option<R> {
        self.lock().as_ref()?.value.downcast_ref().map(read)
    }
}
