//! Calling the user's functions, and taking their answers apart.

use std::fmt;

use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;
use pyo3::types::iter::BoundListIterator;
use pyo3::types::{PyIterator, PyList, PyTuple};

use crate::raw::call_one;
use crate::scope::{OrHalt, halt, halt_if_failed};
use crate::support::{ITEMS, brief};

pub type Object<'py> = Bound<'py, PyAny>;

pub const PRICED: &str = "`successors` must give pairs of a state and a cost";

#[inline(always)]
pub fn call<'py>(function: &Object<'py>, argument: &Object<'py>) -> Object<'py> {
    halt_if_failed();
    call_one(function, argument).or_halt()
}

#[inline(always)]
pub fn is_true(answer: &Object<'_>) -> bool {
    answer.is_truthy().or_halt()
}

pub fn write_repr(object: &Object<'_>, out: &mut fmt::Formatter<'_>) -> fmt::Result {
    halt_if_failed();
    out.write_str(&object.repr().or_halt().to_string_lossy())
}

/// The items of what a function has returned.
pub enum Items<'py> {
    List(BoundListIterator<'py>),
    Other(Bound<'py, PyIterator>),
}

impl<'py> Items<'py> {
    /// `name` is that of the function.
    #[inline(always)]
    pub fn of(answer: Object<'py>, name: &str) -> Self {
        match answer.cast_exact::<PyList>() {
            Ok(list) => Self::List(list.iter()),
            Err(_) if answer.is_none() => halt(PyTypeError::new_err(format!(
                "`{name}` returned None; return a list, which may be empty, or yield the items"
            ))),
            Err(_) => Self::Other(answer.try_iter().or_halt()),
        }
    }

    /// The same where the items are pairs. A mapping gives its own, since its keys alone might be taken for pairs.
    #[inline(always)]
    pub fn of_pairs(answer: Object<'py>, name: &str) -> Self {
        let is_plain = answer.is_exact_instance_of::<PyList>() || answer.is_instance_of::<PyIterator>();
        Self::of(if is_plain { answer } else { call(ITEMS.get(answer.py()).or_halt(), &answer) }, name)
    }
}

impl<'py> Iterator for Items<'py> {
    type Item = Object<'py>;

    #[inline(always)]
    fn next(&mut self) -> Option<Object<'py>> {
        match self {
            Self::List(items) => items.next(),
            Self::Other(items) => items.next().map(OrHalt::or_halt),
        }
    }
}

/// The two parts of an item, and its third if it `may_have_third`. `expected` says what the item should be.
#[inline(always)]
pub fn parts<'py>(
    item: &Object<'py>,
    may_have_third: bool,
    expected: &str,
) -> (Object<'py>, Object<'py>, Option<Object<'py>>) {
    let copy;
    let tuple = match item.cast_exact::<PyTuple>().or_else(|_| item.cast::<PyTuple>()) {
        Ok(tuple) => tuple,
        Err(_) => {
            copy = item.cast::<PyList>().map_or_else(|_| misshapen(item, expected), |list| list.to_tuple());
            &copy
        }
    };
    let part = |place| tuple.get_item(place).or_halt();
    match tuple.len() {
        2 => (part(0), part(1), None),
        3 if may_have_third => (part(0), part(1), Some(part(2))),
        _ => misshapen(item, expected),
    }
}

#[cold]
fn misshapen(item: &Object<'_>, expected: &str) -> ! {
    halt(PyTypeError::new_err(format!("{expected}, but gave {}", brief(item))))
}
