//! Plain values as bytes: tuples of integers, characters, `None`, truth values and more such tuples.
//!
//! A value is a code of one byte, and whatever that code says will follow.

use pyo3::prelude::*;
use pyo3::sync::PyOnceLock;
use pyo3::types::{PyBool, PyInt, PyString, PyTuple};

use crate::call::Object;
use crate::raw::small_integer;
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
    /// Each with its hash.
    objects: Vec<(Py<PyAny>, u64)>,
    /// By some bits of an address, the atom that may be there.
    codes: [u8; ADDRESS_SLOTS],
    /// Whether this interpreter hashes tuples as [`encode`](Atoms::encode) does.
    pub knows_hashes: bool,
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
            let with_hash = |atom: Object<'_>| (atom.clone().unbind(), atom.hash().or_halt() as u64);
            let mut atoms = Box::new(Self {
                objects: (0..EMPTY_TUPLE).map(atom).map(with_hash).collect(),
                codes: [0; _],
                knows_hashes: false,
            });
            for code in 0..EMPTY_TUPLE {
                atoms.codes[address_slot(atoms.objects[usize::from(code)].0.as_ptr())] = code;
            }
            let sample = (-1, (1i64 << 40, "a", PyTuple::empty(py)), -300, py.None()).into_pyobject(py).or_halt();
            atoms.knows_hashes = atoms.encode(&sample, &mut Vec::new()) == Some(sample.hash().or_halt() as u64);
            atoms
        })
    }

    /// Writes a value and gives its hash, unless it is not plain or the sink is full. A subclass is never plain.
    ///
    /// Asking Python for the hash would visit every item again, which took a twelfth of a search of sliding tiles.
    #[inline(always)]
    pub fn encode(&self, value: &Object<'_>, out: &mut impl Sink) -> Option<u64> {
        if value.is_exact_instance_of::<PyTuple>() {
            self.encode_tuple(value, out, 0)
        } else {
            self.encode_item(value, out, 0)
        }
    }

    #[inline(always)]
    fn encode_item<K: Sink>(&self, value: &Object<'_>, out: &mut K, depth: u32) -> Option<u64> {
        let code = self.codes[address_slot(value.as_ptr())];
        let (atom, hash) = &self.objects[usize::from(code)];
        if atom.as_ptr() == value.as_ptr() && (!K::IS_FOR_DISK || code <= NONE) {
            out.push(code).map(|()| *hash)
        } else {
            self.encode_other(value, out, depth)
        }
    }

    #[inline(always)]
    fn encode_tuple(&self, value: &Object<'_>, out: &mut impl Sink, depth: u32) -> Option<u64> {
        let items = value.cast_exact::<PyTuple>().ok().filter(|_| depth < DEEPEST)?.iter_borrowed();
        let (len, mut hash) = (items.len(), TupleHash::new());
        if len < usize::from(LONG_TUPLE - EMPTY_TUPLE) {
            out.push(EMPTY_TUPLE + len as u8)?;
        } else {
            push_number(out, LONG_TUPLE, len as u64)?;
        }
        for item in items {
            hash.add(self.encode_item(&item, out, depth + 1)?);
        }
        Some(hash.finish(len))
    }

    fn encode_other<K: Sink>(&self, value: &Object<'_>, out: &mut K, depth: u32) -> Option<u64> {
        if value.is_exact_instance_of::<PyTuple>() {
            return self.encode_tuple(value, out, depth);
        } else if value.is_exact_instance_of::<PyInt>() {
            let whole = small_integer(value.cast_exact().ok()?)?;
            if (LEAST_SMALL..LEAST_SMALL + i64::from(FIRST_CHARACTER)).contains(&whole) {
                out.push((whole - LEAST_SMALL) as u8)?;
            } else {
                push_number(out, INTEGER, ((whole << 1) ^ (whole >> 63)) as u64)?;
            }
            if whole != -1 && whole.unsigned_abs() < 1 << 60 {
                return Some(whole as u64);
            }
        } else if value.is_exact_instance_of::<PyString>() {
            (K::IS_FOR_DISK || value.len().ok()? == 1).then_some(())?;
            match value.cast_exact::<PyString>().ok()?.to_str().ok()?.as_bytes() {
                &[character @ b' '..=b'~'] => out.push(character - b' ' + FIRST_CHARACTER)?,
                bytes => {
                    push_number(out, STRING, bytes.len() as u64)?;
                    bytes.iter().try_for_each(|&byte| out.push(byte))?;
                }
            }
        } else {
            let last = if K::IS_FOR_DISK { NONE } else { TRUE };
            out.push((NONE..=last).find(|&code| value.is(&self.objects[usize::from(code)].0))?)?;
        }
        Some(value.hash().ok()? as u64)
    }

    /// Takes the first value off `bytes`, which [`encode`](Atoms::encode) wrote.
    #[inline(always)]
    pub fn decode<'py>(&self, py: Python<'py>, bytes: &mut &[u8]) -> Object<'py> {
        let code = take_byte(bytes);
        self.objects
            .get(usize::from(code))
            .map_or_else(|| self.decode_compound(py, code, bytes), |(atom, _)| atom.bind(py).clone())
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

/// How CPython combines the hashes of a tuple's items on 64 bits, which is by a round of xxHash for each.
struct TupleHash(u64);

impl TupleHash {
    const PRIMES: [u64; 3] = [11_400_714_785_074_694_791, 14_029_467_366_897_019_727, 2_870_177_450_012_600_261];

    #[inline(always)]
    fn new() -> Self {
        Self(Self::PRIMES[2])
    }

    #[inline(always)]
    fn add(&mut self, item: u64) {
        self.0 = self.0.wrapping_add(item.wrapping_mul(Self::PRIMES[1])).rotate_left(31).wrapping_mul(Self::PRIMES[0]);
    }

    #[inline(always)]
    fn finish(self, len: usize) -> u64 {
        match self.0.wrapping_add(len as u64 ^ Self::PRIMES[2] ^ 3_527_539) {
            // No hash is -1.
            u64::MAX => 1_546_275_796,
            hash => hash,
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
