//! What the extension takes from the package's Python files.

use puzzle_search::plugin::Failure;
use pyo3::prelude::*;
use pyo3::sync::PyOnceLock;

pyo3::import_exception!(puzzle_search._errors, Fault);
pyo3::import_exception!(puzzle_search._errors, InputError);
pyo3::import_exception!(puzzle_search._errors, Stopped);

/// A function of `_support.py`, which is looked up once.
pub struct Helper(&'static str, PyOnceLock<Py<PyAny>>);

pub static BREATHE: Helper = Helper("breathe", PyOnceLock::new());
pub static EXACT_SUM: Helper = Helper("exact_sum", PyOnceLock::new());
pub static FRACTION: Helper = Helper("fraction", PyOnceLock::new());
pub static ITEMS: Helper = Helper("items", PyOnceLock::new());
pub static PLAIN_NUMBER: Helper = Helper("plain_number", PyOnceLock::new());
pub static RELEASE_LATER: Helper = Helper("release_later", PyOnceLock::new());

impl Helper {
    pub fn get<'py>(&'static self, py: Python<'py>) -> PyResult<&'py Bound<'py, PyAny>> {
        self.1.import(py, "puzzle_search._support", self.0)
    }
}

pub fn exception(failure: Failure) -> PyErr {
    let mut message = failure.to_string();
    // The caller may have written keywords, and no line of RON.
    if let Some((source @ ("engine" | "puzzle"), rest)) = message.split_once(", line 1, column ")
        && let Some((_, why)) = rest.split_once(": ")
    {
        message = format!("{source}: {why}");
    }
    if failure.is_stop() {
        // Every such message has its reason in brackets.
        let reason = message.split(['(', ')']).nth(1).unwrap_or("incomplete").to_owned();
        Stopped::new_err((reason, message))
    } else if failure.is_fault() {
        Fault::new_err(message)
    } else {
        InputError::new_err(message)
    }
}

/// An object's `repr` for a message, cut to a length that can be read.
pub fn brief(object: &Bound<'_, PyAny>) -> String {
    const LONGEST: usize = 100;
    let text = format!("{object:?}");
    text.char_indices().nth(LONGEST).map_or_else(|| text.clone(), |(end, _)| format!("{}...", &text[..end]))
}
