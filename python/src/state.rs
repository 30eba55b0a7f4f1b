//! Any hashable Python value as a state of the library.
//!
//! A plain value is kept [as bytes](crate::encoding). That takes a fraction of its memory, a lookup follows no pointer, and the garbage
//! collector has nothing to visit. Hashing and equality are still Python's, so `(1, 2)` is the same state as `(1.0, 2)`.

use std::fmt;
use std::hash::{Hash, Hasher};
use std::num::NonZeroU64;

use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;
use pyo3::types::PyBytes;

use crate::call::{Object, write_repr};
use crate::encoding::{Atoms, Sink};
use crate::recent;
use crate::scope::{Held, OrHalt, halt, halt_if_failed};
use crate::support::brief;

/// What a state of three words has room for.
const SHORT: usize = 20;
/// A longer value is kept as it is, since it may share most of itself with other states.
const LONG: usize = 96;

/// Its parts are whole words. Odd sizes would be copied in pieces, and the processor would stall when it read them back.
#[derive(Clone)]
pub enum State {
    /// The bytes, and in the upper half of the last word the hash.
    Short(u64, u64, NonZeroU64),
    /// The object is the value, or else a `bytes` that encodes it.
    Held { hash: u32, rest: Rest, object: Held },
}

#[derive(Clone, Copy, PartialEq)]
pub enum Rest {
    Encoded,
    /// With more bits of its hash, so that `==` is hardly ever asked about objects whose hashes differ.
    Value(u16),
}

struct Buffer {
    words: [u64; LONG / 8],
    len: usize,
}

impl Sink for Buffer {
    const IS_FOR_DISK: bool = false;

    #[inline(always)]
    fn push(&mut self, byte: u8) -> Option<()> {
        *self.words.get_mut(self.len / 8)? |= u64::from(byte) << (self.len % 8 * 8);
        self.len += 1;
        Some(())
    }
}

impl State {
    #[inline(always)]
    pub fn new(object: Object<'_>) -> Self {
        let (atoms, mut buffer) = (Atoms::get(object.py()), Buffer { words: [0; _], len: 0 });
        let encoded = atoms.encode(&object, &mut buffer);
        let ask_python = || object.hash().unwrap_or_else(|error| halt(explained(error, &object))) as u64;
        let mixed =
            encoded.filter(|_| atoms.knows_hashes).unwrap_or_else(ask_python).wrapping_mul(0x9e37_79b9_7f4a_7c15);
        let hash = (mixed >> 32) as u32 | 1;
        let [first, second, third, ..] = buffer.words;
        match NonZeroU64::new(third | u64::from(hash) << 32) {
            _ if encoded.is_none() => {
                Self::Held { hash, rest: Rest::Value((mixed >> 16) as u16), object: Held::new(object) }
            }
            Some(last) if buffer.len <= SHORT => {
                recent::keep([first, second, last.get()], object, None);
                Self::Short(first, second, last)
            }
            _ => Self::long(hash, &buffer, object),
        }
    }

    fn long(hash: u32, buffer: &Buffer, object: Object<'_>) -> Self {
        let bytes = buffer.words.map(u64::to_le_bytes);
        let bytes = PyBytes::new(object.py(), &bytes.as_flattened()[..buffer.len]).into_any();
        recent::keep(long_key(hash, &bytes), object, Some(bytes.clone()));
        Self::Held { hash, rest: Rest::Encoded, object: Held::new(bytes) }
    }

    /// The value, or one that equals it and has the same types.
    #[inline]
    pub fn object<'py>(&self, py: Python<'py>) -> Object<'py> {
        let decode = |key, mut bytes: &[u8], anchor: Option<&Object<'py>>| {
            let object = Atoms::get(py).decode(py, &mut bytes);
            recent::keep(key, object.clone(), anchor.cloned());
            object
        };
        match self {
            &Self::Short(first, second, last) => {
                let key = [first, second, last.get()];
                recent::find(py, key).unwrap_or_else(|| decode(key, key.map(u64::to_le_bytes).as_flattened(), None))
            }
            Self::Held { hash, rest: Rest::Encoded, object } => {
                let (key, bytes) = (long_key(*hash, object.bind(py)), object.bind(py));
                recent::find(py, key).unwrap_or_else(|| decode(key, contents(bytes), Some(bytes)))
            }
            Self::Held { object, .. } => object.bind(py).clone(),
        }
    }

    /// Whether it is kept as bytes.
    pub fn is_plain(&self) -> bool {
        !matches!(self, Self::Held { rest: Rest::Value(_), .. })
    }

    /// As far as they are known. The operating system tells of the rest.
    pub fn heap_bytes(&self) -> usize {
        if matches!(self, Self::Held { rest: Rest::Encoded, .. }) { 64 } else { 0 }
    }

    #[inline(always)]
    fn short_hash(&self) -> u32 {
        match self {
            Self::Short(.., last) => (last.get() >> 32) as u32,
            Self::Held { hash, .. } => *hash,
        }
    }

    #[inline(never)]
    fn equals_slowly(&self, other: &Self) -> bool {
        Python::attach(|py| match (self, other) {
            (
                Self::Held { rest: Rest::Value(own_bits), object: own, .. },
                Self::Held { rest: Rest::Value(bits), object, .. },
            ) => own_bits == bits && own.equals(object.bind(py)),
            (Self::Held { rest: Rest::Encoded, object: own, .. }, Self::Held { rest: Rest::Encoded, object, .. })
                if contents(own.bind(py)) == contents(object.bind(py)) =>
            {
                true
            }
            _ => {
                halt_if_failed();
                self.object(py).eq(other.object(py)).or_halt()
            }
        })
    }
}

/// No short state has it, since their hashes are odd.
fn long_key(hash: u32, bytes: &Object<'_>) -> recent::Key {
    [bytes.as_ptr().addr() as u64, 0, u64::from(hash - 1) << 32]
}

fn contents<'a>(bytes: &'a Object<'_>) -> &'a [u8] {
    bytes.cast_exact::<PyBytes>().expect("an encoded state is `bytes`").as_bytes()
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
        match (self, other) {
            (Self::Short(a, b, c), Self::Short(x, y, z)) if (a == x) & (b == y) & (c == z) => true,
            _ => self.short_hash() == other.short_hash() && self.equals_slowly(other),
        }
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
        Python::attach(|py| write_repr(&self.object(py), f))
    }
}

const _: () = assert!(size_of::<State>() <= 24);
