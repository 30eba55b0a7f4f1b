use std::fmt;
use std::panic::AssertUnwindSafe;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

/// Stops a search from another thread. Clones share one switch.
#[derive(Clone, Default)]
pub struct Cancel(Arc<Switch>);

#[derive(Default)]
struct Switch {
    is_set: AtomicBool,
    test: Option<AssertUnwindSafe<Box<dyn Fn() -> bool + Send + Sync>>>,
}

impl Cancel {
    /// A switch that also sets itself once `test` is true. A searching thread asks whenever it tests the limits, which may
    /// be thousands of times a second.
    ///
    /// ```
    /// use puzzle_search::{Cancel, Reason, Solver, Status, engines::Bfs, puzzle::from_fn};
    ///
    /// let endless = from_fn(&0u64, |&n| [n + 1], |_| false);
    /// let report = Solver::new(Bfs::default()).cancel(Cancel::when(|| true)).solve(&endless)?;
    /// assert_eq!(report.status, Status::Stopped(Reason::Cancelled));
    /// # Ok::<(), puzzle_search::Error>(())
    /// ```
    pub fn when(test: impl Fn() -> bool + Send + Sync + 'static) -> Self {
        Self(Arc::new(Switch { is_set: AtomicBool::new(false), test: Some(AssertUnwindSafe(Box::new(test))) }))
    }

    /// Asks every search that holds this switch to stop and report.
    pub fn cancel(&self) {
        self.0.is_set.store(true, Relaxed);
    }

    /// Whether the switch is set.
    pub fn is_cancelled(&self) -> bool {
        let is_set = || self.0.is_set.load(Relaxed);
        if self.0.test.as_ref().is_some_and(|test| !is_set() && test.0()) {
            self.cancel();
        }
        is_set()
    }
}

impl fmt::Debug for Cancel {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Cancel").field(&self.0.is_set).finish()
    }
}
