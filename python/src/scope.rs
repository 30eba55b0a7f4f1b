//! One search of Python's objects: how an exception leaves it, and how its objects are released.
//!
//! The library's traits have no errors, and neither do `Hash`, `Eq` or `Add`. So an exception is kept here while the stack unwinds, as
//! for a panic, and is raised again at the boundary.

use std::cell::{Cell, RefCell};
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::time::{Duration, Instant};

use puzzle_search::Cancel;
use pyo3::exceptions::PyException;
use pyo3::prelude::*;

use crate::recent;
use crate::support::{BREATHE, Fault, RELEASE_LATER};

/// Releasing this many objects takes well under a millisecond, unless they are large.
const DROPS_A_LOOK: u32 = 256;
/// A search that is late still spends this long on releasing its objects, so a small one leaves none.
const GRACE: Duration = Duration::from_millis(5);

#[derive(Default)]
struct Scope {
    failure: Option<PyErr>,
    /// From when objects are left to another thread.
    hurry_from: Option<Instant>,
    leftovers: Vec<Py<PyAny>>,
}

/// What the quick paths ask. It needs no destructor, so it is quicker to reach.
#[derive(Clone, Copy)]
struct Flags {
    has_failed: bool,
    /// The objects to release before the next look at the clock. It is 0 while they go to the leftovers.
    drops_left: u32,
}

thread_local! {
    static SCOPE: RefCell<Option<Scope>> = const { RefCell::new(None) };
    static FLAGS: Cell<Flags> = const { Cell::new(Flags { has_failed: false, drops_left: DROPS_A_LOOK }) };
}

/// Runs a search that may [`halt`], and that should be over within `time`. Searches may nest.
pub fn run<T>(py: Python<'_>, time: Option<Duration>, search: impl FnOnce() -> T) -> PyResult<T> {
    let hurry_from = time.and_then(|time| Instant::now().checked_add(time.saturating_add(GRACE)));
    let outer = SCOPE.replace(Some(Scope { hurry_from, ..Scope::default() }));
    let outer_flags = FLAGS.replace(Flags { has_failed: false, drops_left: DROPS_A_LOOK });
    let ended = catch_unwind(AssertUnwindSafe(search));
    FLAGS.set(outer_flags);
    recent::clear();
    let Scope { failure, leftovers, .. } = SCOPE.replace(outer).unwrap_or_default();
    let released = if leftovers.is_empty() {
        Ok(())
    } else {
        RELEASE_LATER.get(py).and_then(|later| later.call1((Leftovers(leftovers),))).map(drop)
    };
    failure.map_or(released, Err)?;
    ended.map_err(|panic| {
        let message = panic.downcast_ref::<String>().map(String::as_str).or(panic.downcast_ref::<&str>().copied());
        Fault::new_err(format!("panic in the search: {}", message.unwrap_or("no message")))
    })
}

/// Keeps the first exception of the search.
fn fail(py: Python<'_>, error: PyErr) {
    let is_interrupt = !error.is_instance_of::<PyException>(py);
    FLAGS.set(Flags { has_failed: true, ..FLAGS.get() });
    // An exception that is dropped may run Python code, so that happens outside the borrow.
    let _later = SCOPE.with_borrow_mut(|scope| {
        let Some(scope) = scope.as_mut().filter(|scope| scope.failure.is_none()) else { return Some(error) };
        if is_interrupt {
            scope.hurry_from = Some(Instant::now() + GRACE);
        }
        scope.failure.replace(error)
    });
}

/// Ends the search with an exception. Unlike a panic, it prints nothing.
#[cold]
pub fn halt(error: PyErr) -> ! {
    Python::attach(|py| fail(py, error));
    resume_unwind(Box::new(()))
}

/// An engine may catch the unwinding and try something else. It must then call no more of the user's code.
#[inline(always)]
pub fn halt_if_failed() {
    if FLAGS.get().has_failed {
        resume_unwind(Box::new(()))
    }
}

pub trait OrHalt<T> {
    fn or_halt(self) -> T;
}

impl<T> OrHalt<T> for PyResult<T> {
    #[inline(always)]
    fn or_halt(self) -> T {
        self.unwrap_or_else(|error| halt(error))
    }
}

/// Lets the interpreter run its signal handlers and its other threads, and says whether the search has failed.
fn breathe() -> bool {
    if !FLAGS.get().has_failed {
        Python::attach(|py| {
            BREATHE.get(py).and_then(|own| own.call0()).map(drop).unwrap_or_else(|error| fail(py, error))
        });
    }
    FLAGS.get().has_failed
}

/// A switch that stops a search after an exception, or after Ctrl-C in work that calls no Python.
pub fn cancel() -> Cancel {
    Cancel::when(breathe)
}

/// A reference of which a search may hold millions. Releasing them all takes seconds, which neither Ctrl-C nor a limit on
/// time can wait for.
pub struct Held(Option<Py<PyAny>>);

impl Held {
    #[inline(always)]
    pub fn new(object: Bound<'_, PyAny>) -> Self {
        Self(Some(object.unbind()))
    }

    #[inline(always)]
    pub fn bind<'py>(&self, py: Python<'py>) -> &Bound<'py, PyAny> {
        self.0.as_ref().expect("only `drop` takes the object").bind(py)
    }

    /// Python's `==`, for which an object equals itself as it does in a `dict`.
    pub fn equals(&self, other: &Bound<'_, PyAny>) -> bool {
        let own = self.bind(other.py());
        own.is(other) || {
            halt_if_failed();
            own.eq(other).or_halt()
        }
    }
}

impl Clone for Held {
    #[inline]
    fn clone(&self) -> Self {
        Python::attach(|py| Self::new(self.bind(py).clone()))
    }
}

impl Drop for Held {
    #[inline]
    fn drop(&mut self) {
        match FLAGS.get() {
            flags @ Flags { drops_left: 2.., .. } => FLAGS.set(Flags { drops_left: flags.drops_left - 1, ..flags }),
            flags => release_or_leave(&mut self.0, flags.drops_left == 0),
        }
    }
}

fn release_or_leave(object: &mut Option<Py<PyAny>>, is_hurried: bool) {
    if is_hurried {
        return SCOPE.with_borrow_mut(|scope| scope.iter_mut().for_each(|scope| scope.leftovers.extend(object.take())));
    }
    // An iterator may be dropped outside any search, even as its thread ends.
    let is_searching = SCOPE.try_with(|scope| scope.borrow().is_some()) == Ok(true);
    let is_late = is_searching && {
        breathe();
        SCOPE.with_borrow(|scope| scope.as_ref()?.hurry_from).is_some_and(|from| Instant::now() >= from)
    };
    FLAGS.set(Flags { drops_left: if is_late { 0 } else { DROPS_A_LOOK }, ..FLAGS.get() });
}

/// The objects that a search had no time to release. A list would have the garbage collector visit them all.
#[pyclass(module = "puzzle_search._native")]
pub struct Leftovers(Vec<Py<PyAny>>);

#[pymethods]
impl Leftovers {
    /// Releases a few, and says whether any are left.
    fn release_some(&mut self) -> bool {
        self.0.truncate(self.0.len().saturating_sub(DROPS_A_LOOK as usize));
        !self.0.is_empty()
    }
}
