//! The record of the lines that a reader skipped, for the summary.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Mutex, PoisonError};

use super::Failure;

/// How many lines, and the first few.
#[derive(Clone, Debug, Default)]
pub(super) struct Skipped {
    pub count: usize,
    pub quotes: Vec<String>,
}

/// What became of the notes of an input. Its copies share this.
#[derive(Debug, Default)]
pub(crate) struct NoteLog {
    /// By the plugin.
    pub(super) chosen: Mutex<Option<Result<Skipped, Failure>>>,
    /// Around the drawings or tables.
    pub(super) left: Mutex<Option<Result<Skipped, Failure>>>,
    /// The plugin has had every line, so it may have understood those too.
    is_all_seen: AtomicBool,
}

impl NoteLog {
    pub(super) fn see_all(&self) {
        self.is_all_seen.store(true, Ordering::Relaxed);
    }

    /// What was skipped, in words. Fails if some of that may be part of the problem.
    pub(crate) fn summary(&self) -> Result<Option<String>, Failure> {
        let read = |slot: &Mutex<Option<_>>| slot.lock().unwrap_or_else(PoisonError::into_inner).clone();
        let left = || read(&self.left).filter(|_| !self.is_all_seen.load(Ordering::Relaxed));
        let Skipped { count, quotes } = read(&self.chosen).or_else(left).transpose()?.unwrap_or_default();
        let more = if count > quotes.len() { format!(" and {} more", count - quotes.len()) } else { String::new() };
        Ok((count > 0).then(|| format!("skipped {}{more}", quotes.join(", "))))
    }
}
