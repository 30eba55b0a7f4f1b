//! How a halt in one thread, or in another process, stops all the threads of this one.

use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, Ordering::SeqCst};

use super::error::{Halt, catch_panic};
use crate::machine::lock;

/// Once it is raised, it stays so until the search ends.
#[derive(Default)]
pub(crate) struct Alarm {
    is_raised: AtomicBool,
    halt: Mutex<Option<Halt>>,
}

impl Alarm {
    /// The first halt stands, except that a fault says more than a limit does.
    pub fn raise(&self, halt: Halt) {
        let mut first = lock(&self.halt);
        if matches!((&*first, &halt), (None, _) | (Some(Halt::Stopped(_)), Halt::Fault(_))) {
            *first = Some(halt);
        }
        self.is_raised.store(true, SeqCst);
    }

    pub fn check(&self) -> Result<(), Halt> {
        self.is_raised.load(SeqCst).then(|| lock(&self.halt).clone()).flatten().map_or(Ok(()), Err)
    }

    pub fn fault(&self) -> Option<Halt> {
        self.check().err().filter(|halt| matches!(halt, Halt::Fault(_)))
    }

    /// Does the `work` unless the alarm is raised, and raises it if the work halts or panics.
    pub fn watch<T>(&self, work: impl FnOnce() -> Result<T, Halt>) -> Result<T, Halt> {
        self.check()?;
        guarded(work).inspect_err(|halt| self.raise(halt.clone()))
    }
}

/// Turns a panic in the puzzle into a halt, which other threads and processes can be told.
pub(crate) fn guarded<T>(work: impl FnOnce() -> Result<T, Halt>) -> Result<T, Halt> {
    catch_panic(work)?
}
