//! Any hashable Python value as a state of the library.
//!
//! A plain value is kept [as bytes](crate::encoding). That takes a fraction of its memory, a lookup follows no pointer, and the garbage
//! collector has nothing to visit. Hashing and equality are still Python's, so `(1, 2)` is the same state as `(1.0, 2)`.

use std::cell::RefCell;
use std::fmt;
use std::hash::{Hash, Hasher};

use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;
use pyo3::types::PyBytes;

use crate::call::Object;
use crate::encoding::{Atoms, Sink};
use crate::scope::{Held, OrHalt, halt, halt_if_failed};
use crate::support::brief;

/// What a state of three words has room for.
const SHORT: usize = 19;
/// A longer value is kept as it is, since it may share most of itself with other states.
const LONG: usize = 96;

#[derive(Clone)]
pub enum State {
    Short { hash: u32, bytes: [u8; SHORT] },
    Long { hash: u32, bytes: Held },
    Object { hash: u32, whole_hash: isize, object: Held },
}

struct Buffer {
    bytes: [u8; LONG],
    len: usize,
}

impl Sink for Buffer {
    const IS_FOR_DISK: bool = false;

    #[inline(always)]
    fn push(&mut self, byte: u8) -> Option<()> {
        *self.bytes.get_mut(self.len)? = byte;
        self.len += 1;
        Some(())
    }
}

impl State {
    #[inline]
    pub fn new(object: Object<'_>) -> Self {
        let (py, whole_hash) = (object.py(), object.hash().unwrap_or_else(|error| halt(explained(error, &object))));
        let hash = ((whole_hash as u64).wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 32) as u32;
        let mut buffer = Buffer { bytes: [0; LONG], len: 0 };
        let state = match Atoms::get(py).encode(&object, &mut buffer) {
            None => return Self::Object { hash, whole_hash, object: Held::new(object) },
            Some(()) if buffer.len <= SHORT => {
                Self::Short { hash, bytes: std::array::from_fn(|place| buffer.bytes[place]) }
            }
            Some(()) => Self::Long { hash, bytes: Held::new(PyBytes::new(py, &buffer.bytes[..buffer.len]).into_any()) },
        };
        Recent::keep(&state, object);
        state
    }

    /// The value, or one that equals it and has the same types.
    #[inline]
    pub fn object<'py>(&self, py: Python<'py>) -> Object<'py> {
        if let Self::Object { object, .. } = self {
            return object.bind(py).clone();
        }
        Recent::find(py, self).unwrap_or_else(|| {
            let object = Atoms::get(py).decode(py, &mut self.bytes(py));
            Recent::keep(self, object.clone());
            object
        })
    }

    /// As far as they are known. The operating system tells of the rest.
    pub fn heap_bytes(&self) -> usize {
        if matches!(self, Self::Long { .. }) { 48 + SHORT } else { 0 }
    }

    /// Empty if it is kept as an object.
    #[inline(always)]
    fn bytes<'a>(&'a self, py: Python<'a>) -> &'a [u8] {
        match self {
            Self::Short { bytes, .. } => bytes,
            Self::Long { bytes, .. } => bytes.bind(py).cast_exact::<PyBytes>().map_or(&[], |bytes| bytes.as_bytes()),
            Self::Object { .. } => &[],
        }
    }

    #[inline(always)]
    fn short_hash(&self) -> u32 {
        let (Self::Short { hash, .. } | Self::Long { hash, .. } | Self::Object { hash, .. }) = self;
        *hash
    }

    #[inline(always)]
    fn has_same_bytes(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Short { bytes: own, .. }, Self::Short { bytes: other, .. }) => own == other,
            (Self::Long { .. }, Self::Long { .. }) => Python::attach(|py| self.bytes(py) == other.bytes(py)),
            _ => false,
        }
    }

    #[inline(never)]
    fn equals_in_python(&self, other: &Self) -> bool {
        Python::attach(|py| match (self, other) {
            (Self::Object { whole_hash: own_hash, object: own, .. }, Self::Object { whole_hash, object, .. }) => {
                own_hash == whole_hash && own.equals(object.bind(py))
            }
            _ => {
                halt_if_failed();
                self.object(py).eq(other.object(py)).or_halt()
            }
        })
    }
}

/// The error of `hash`, with advice if it is the interpreter's own.
#[cold]
fn explained(error: PyErr, state: &Object<'_>) -> PyErr {
    let py = state.py();
    if !error.get_type(py).is(py.get_type::<PyTypeError>())
        || !error.value(py).to_string().starts_with("unhashable type")
    {
        return error;
    }
    let advice = PyTypeError::new_err(format!(
        "a state must be hashable, and {} is not ({}); use a tuple in place of a list, and a frozenset in place of a set",
        brief(state),
        error.value(py)
    ));
    advice.set_cause(py, error.traceback(py).map(|_| error));
    advice
}

impl PartialEq for State {
    #[inline(always)]
    fn eq(&self, other: &Self) -> bool {
        self.short_hash() == other.short_hash() && (self.has_same_bytes(other) || self.equals_in_python(other))
    }
}

impl Eq for State {}

impl Hash for State {
    #[inline(always)]
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        hasher.write_usize(self.short_hash() as usize);
    }
}

impl fmt::Debug for State {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        Python::attach(|py| f.write_str(&self.object(py).repr().or_halt().to_string_lossy()))
    }
}

/// The objects of the last plain states. A new state is soon tested and estimated, and this spares decoding it.
pub struct Recent {
    slots: [Option<(State, Py<PyAny>)>; u128::BITS as usize],
    /// A bit for each slot in use.
    used: u128,
}

thread_local! {
    static RECENT: RefCell<Recent> = const { RefCell::new(Recent { slots: [const { None }; _], used: 0 }) };
}

impl Recent {
    #[inline(always)]
    fn slot(state: &State) -> usize {
        (state.short_hash() >> 25) as usize
    }

    #[inline(always)]
    fn keep(state: &State, object: Object<'_>) {
        let _evicted = RECENT.with_borrow_mut(|recent| {
            recent.used |= 1 << Self::slot(state);
            recent.slots[Self::slot(state)].replace((state.clone(), object.unbind()))
        });
    }

    #[inline(always)]
    fn find<'py>(py: Python<'py>, state: &State) -> Option<Object<'py>> {
        RECENT.with_borrow(|recent| {
            let (kept, object) = recent.slots[Self::slot(state)].as_ref()?;
            (kept.short_hash() == state.short_hash() && kept.has_same_bytes(state)).then(|| object.bind(py).clone())
        })
    }

    /// Call this after a search, so that none of its objects is kept.
    pub fn clear() {
        let take = |recent: &mut Recent| {
            let slot = recent.slots.get_mut(recent.used.trailing_zeros() as usize)?;
            recent.used &= recent.used - 1;
            slot.take()
        };
        while RECENT.with_borrow_mut(take).is_some() {}
    }
}
