//! Two calls of Python's stable ABI that are quicker than PyO3's own ways.
#![allow(unsafe_code)]

use pyo3::ffi;
use pyo3::prelude::*;
use pyo3::types::PyInt;

/// As `call1`, which makes and frees a tuple of arguments for each call.
#[inline(always)]
pub fn call_one<'py>(function: &Bound<'py, PyAny>, argument: &Bound<'py, PyAny>) -> PyResult<Bound<'py, PyAny>> {
    let end = std::ptr::null_mut::<ffi::PyObject>();
    // SAFETY: a `Bound` shows that this thread is attached, and keeps its object alive. The list of arguments ends with a null
    // pointer. The result is a new reference, or null with an exception set.
    unsafe {
        let result = ffi::PyObject_CallFunctionObjArgs(function.as_ptr(), argument.as_ptr(), end);
        Bound::from_owned_ptr_or_err(function.py(), result)
    }
}

/// The value of an `int`, unless it is too large. `extract` would make an exception to say so, for every state that is a long mask of bits.
#[inline(always)]
pub fn small_integer(whole: &Bound<'_, PyInt>) -> Option<i64> {
    let mut overflow = 0;
    // SAFETY: as above, and `overflow` outlives the call. It sets no exception for an `int`.
    let value = unsafe { ffi::PyLong_AsLongLongAndOverflow(whole.as_ptr(), &raw mut overflow) };
    (overflow == 0).then_some(value)
}
