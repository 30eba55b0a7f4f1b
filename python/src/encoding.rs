//! Plain values as bytes: tuples of integers, characters, `None`, truth values and more such tuples.
//!
//! A value is a code of one byte, and whatever that code says will follow.

use pyo3::prelude::*;
use pyo3::sync::PyOnceLock;
use pyo3::types::{PyBool, PyInt, PyString, PyTuple};

use crate::call::Object;
use crate::scope::OrHalt;

/// The first codes are *atoms*, with nothing after them: small integers, and then printable characters.
const LEAST_SMALL: i64 = -2;
const FIRST_CHARACTER: u8 = 120;
const NONE: u8 = FIRST_CHARACTER + (b'~' - b' ' + 1);
/// `False` lies between.
const TRUE: u8 = NONE + 2;
/// A tuple's code is this plus its length, if that is short. Its items follow.
const EMPTY_TUPLE: u8 = NONE + 3;
/// A number follows each of these: the length, the value, or the count of bytes.
const LONG_TUPLE: u8 = 253;
const INTEGER: u8 = 254;
const STRING: u8 = 255;

const DEEPEST: u32 = 16;
const ADDRESS_SLOTS: usize = 1 << 13;

/// Where the bytes go.
pub trait Sink {
    /// On disk, states are equal only if their bytes are. That rules out `True`, which equals 1. But strings are
    /// taken there, which in memory are better shared than copied.
    const IS_FOR_DISK: bool;

    /// `None` if it is full.
    fn push(&mut self, byte: u8) -> Option<()>;
}

impl Sink for Vec<u8> {
    const IS_FOR_DISK: bool = true;

    fn push(&mut self, byte: u8) -> Option<()> {
        Vec::push(self, byte);
        Some(())
    }
}

/// The objects of the atoms. The interpreter keeps one of each, so most are known by their addresses.
pub struct Atoms {
    objects: Vec<Py<PyAny>>,
    /// By some bits of an address, the atom that may be there.
    codes: [u8; ADDRESS_SLOTS],
}

fn address_slot(address: *mut pyo3::ffi::PyObject) -> usize {
    address.addr() / 16 % ADDRESS_SLOTS
}

impl Atoms {
    #[inline(always)]
    pub fn get(py: Python<'_>) -> &Self {
        static ATOMS: PyOnceLock<Box<Atoms>> = PyOnceLock::new();
        ATOMS.get_or_init(py, || {
            let atom = |code: u8| match code {
                ..FIRST_CHARACTER => PyInt::new(py, i64::from(code) + LEAST_SMALL).into_any(),
                FIRST_CHARACTER..NONE => {
                    PyString::new(py, &char::from(code - FIRST_CHARACTER + b' ').to_string()).into_any()
                }
                NONE => py.None().into_bound(py),
                _ => PyBool::new(py, code == TRUE).to_owned().into_any(),
            };
            let objects = Vec::from_iter((0..EMPTY_TUPLE).map(|code| atom(code).unbind()));
            let mut codes = [0; ADDRESS_SLOTS];
            objects.iter().zip(0..EMPTY_TUPLE).for_each(|(object, code)| codes[address_slot(object.as_ptr())] = code);
            Box::new(Self { objects, codes })
        })
    }

    /// Writes a value, unless it is not plain or the sink is full. A subclass is never plain.
    #[inline(always)]
    pub fn encode(&self, value: &Object<'_>, out: &mut impl Sink) -> Option<()> {
        self.encode_compound(value, out, 0)
    }

    #[inline(always)]
    fn encode_item<K: Sink>(&self, value: &Object<'_>, out: &mut K, depth: u32) -> Option<()> {
        let code = self.codes[address_slot(value.as_ptr())];
        let is_atom = self.objects[usize::from(code)].as_ptr() == value.as_ptr();
        if is_atom && (!K::IS_FOR_DISK || code <= NONE) {
            out.push(code)
        } else {
            self.encode_compound(value, out, depth)
        }
    }

    fn encode_compound<K: Sink>(&self, value: &Object<'_>, out: &mut K, depth: u32) -> Option<()> {
        if value.is_exact_instance_of::<PyTuple>() && depth < DEEPEST {
            let items = value.cast_exact::<PyTuple>().ok()?.iter_borrowed();
            match items.len() {
                short if short < usize::from(LONG_TUPLE - EMPTY_TUPLE) => out.push(EMPTY_TUPLE + short as u8)?,
                long => push_number(out, LONG_TUPLE, long as u64)?,
            }
            for item in items {
                self.encode_item(&item, out, depth + 1)?;
            }
            Some(())
        } else if value.is_exact_instance_of::<PyInt>() {
            match value.extract::<i64>().ok()? {
                small if (LEAST_SMALL..LEAST_SMALL + i64::from(FIRST_CHARACTER)).contains(&small) => {
                    out.push((small - LEAST_SMALL) as u8)
                }
                other => push_number(out, INTEGER, ((other << 1) ^ (other >> 63)) as u64),
            }
        } else if value.is_exact_instance_of::<PyString>() {
            let string = value.cast_exact::<PyString>().ok()?;
            (K::IS_FOR_DISK || value.len().ok()? == 1).then_some(())?;
            match string.to_str().ok()?.as_bytes() {
                &[character @ b' '..=b'~'] => out.push(character - b' ' + FIRST_CHARACTER),
                bytes => {
                    push_number(out, STRING, bytes.len() as u64)?;
                    bytes.iter().try_for_each(|&byte| out.push(byte))
                }
            }
        } else {
            let last = if K::IS_FOR_DISK { NONE } else { TRUE };
            out.push((NONE..=last).find(|&code| value.is(&self.objects[usize::from(code)]))?)
        }
    }

    /// Takes the first value off `bytes`, which [`encode`](Atoms::encode) wrote.
    #[inline(always)]
    pub fn decode<'py>(&self, py: Python<'py>, bytes: &mut &[u8]) -> Object<'py> {
        let code = take_byte(bytes);
        self.objects
            .get(usize::from(code))
            .map_or_else(|| self.decode_compound(py, code, bytes), |atom| atom.bind(py).clone())
    }

    fn decode_compound<'py>(&self, py: Python<'py>, code: u8, bytes: &mut &[u8]) -> Object<'py> {
        let number = if code < LONG_TUPLE { u64::from(code - EMPTY_TUPLE) } else { take_number(bytes) };
        match code {
            INTEGER => PyInt::new(py, (number >> 1) as i64 ^ -((number & 1) as i64)).into_any(),
            STRING => {
                let text;
                (text, *bytes) = bytes.split_at(number as usize);
                PyString::new(py, &String::from_utf8_lossy(text)).into_any()
            }
            _ => PyTuple::new(py, (0..number as usize).map(|_| self.decode(py, bytes))).or_halt().into_any(),
        }
    }
}

/// A code, and then a number in groups of seven bits.
#[inline(always)]
fn push_number(out: &mut impl Sink, code: u8, mut number: u64) -> Option<()> {
    out.push(code)?;
    while number >= 0x80 {
        out.push(number as u8 | 0x80)?;
        number >>= 7;
    }
    out.push(number as u8)
}

#[inline(always)]
fn take_byte(bytes: &mut &[u8]) -> u8 {
    *bytes.split_off_first().expect("an encoded value is whole")
}

#[inline(always)]
fn take_number(bytes: &mut &[u8]) -> u64 {
    let (mut number, mut shift) = (0, 0);
    loop {
        let byte = take_byte(bytes);
        number |= u64::from(byte & 0x7f) << shift;
        if byte < 0x80 {
            return number;
        }
        shift += 7;
    }
}
