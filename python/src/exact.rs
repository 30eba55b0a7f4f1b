//! The costs of the plain functions: any `int`, `float` or `Fraction` from zero up, in one word.
//!
//! Floats add as floats do, and so does a float with an integer while no whole unit is lost. Every other sum is exact.

use std::cell::RefCell;
use std::cmp::Ordering;
use std::ops::Add;

use indexmap::IndexSet;
use num_integer::Integer;
use puzzle_search::quick::num_traits::Zero;
use pyo3::exceptions::PyOverflowError;
use pyo3::prelude::*;

use crate::call::Object;
use crate::number::Number;
use crate::scope::{OrHalt, halt};
use crate::state::State;
use crate::support::EXACT_SUM;

/// The highest bits give the kind. A float has no sign, so its own bits come below these.
const INTEGER: u64 = 0b100 << 61;
const FRACTION: u64 = 0b110 << 61;
const LARGE: u64 = 0b111 << 61;
const DENOMINATOR_BITS: u32 = 24;
/// Below this a float holds every integer.
const WHOLE_FLOATS: u64 = 1 << 53;

#[derive(Clone, Copy)]
pub struct Exact(u64);

/// The numbers that are too large for a word, each once. An [`Exact`] has the place of one.
pub type LargeNumbers = IndexSet<State>;

thread_local! {
    static LARGE_NUMBERS: RefCell<Option<LargeNumbers>> = const { RefCell::new(None) };
}

/// Runs a search whose costs refer to these `numbers`.
pub fn with_large_numbers<T>(numbers: &mut Option<LargeNumbers>, search: impl FnOnce() -> T) -> T {
    /// Gives an outer search its own numbers back, however this one ends.
    struct Lent<'a>(&'a mut Option<LargeNumbers>);

    impl Drop for Lent<'_> {
        fn drop(&mut self) {
            *self.0 = LARGE_NUMBERS.replace(self.0.take());
        }
    }

    *numbers = LARGE_NUMBERS.replace(numbers.take());
    let _lent = Lent(numbers);
    search()
}

impl Exact {
    pub const INFINITE: Self = Self(f64::INFINITY.to_bits());

    #[inline(always)]
    pub fn read(value: &Object<'_>) -> Self {
        match Number::read_cost(value) {
            Number::Integer(whole) if (whole as u64) < FRACTION - INTEGER => Self(INTEGER + whole as u64),
            Number::Float(float) => Self(float.abs().to_bits()),
            Number::Fraction(top, bottom) if let Some(small) = Self::fraction(top as u128, bottom as u128) => small,
            other => Self::large(other.into_object(value.py())),
        }
    }

    fn fraction(numerator: u128, denominator: u128) -> Option<Self> {
        let fits = numerator < ((LARGE - FRACTION) >> DENOMINATOR_BITS).into() && denominator < 1 << DENOMINATOR_BITS;
        fits.then(|| Self(FRACTION + ((numerator as u64) << DENOMINATOR_BITS) + denominator as u64))
    }

    fn large(number: Object<'_>) -> Self {
        // Comparing runs Python code, in which another search may begin.
        let (number, mut numbers) = (State::new(number), LARGE_NUMBERS.take().unwrap_or_default());
        let place = numbers.insert_full(number).0;
        LARGE_NUMBERS.set(Some(numbers));
        Self(LARGE + place as u64)
    }

    pub fn is_infinite(self) -> bool {
        self.0 == Self::INFINITE.0
    }

    /// The numerator and the denominator of an integer or a small fraction.
    #[inline(always)]
    fn terms(self) -> Option<(u128, u128)> {
        match self.0 {
            INTEGER..FRACTION => Some(((self.0 - INTEGER).into(), 1)),
            FRACTION..LARGE => {
                Some((((self.0 - FRACTION) >> DENOMINATOR_BITS).into(), (self.0 % (1 << DENOMINATOR_BITS)).into()))
            }
            _ => None,
        }
    }

    /// A float, or an integer that one can hold.
    #[inline(always)]
    fn float(self) -> Option<f64> {
        match self.0.checked_sub(INTEGER) {
            None => Some(f64::from_bits(self.0)),
            Some(whole) => (whole < WHOLE_FLOATS).then_some(whole as i64 as f64),
        }
    }

    #[inline(always)]
    fn is_float(self) -> bool {
        self.0 < INTEGER
    }

    #[inline(always)]
    fn is_integer(self) -> bool {
        (INTEGER..FRACTION).contains(&self.0)
    }

    pub fn object(self, py: Python<'_>) -> Object<'_> {
        match self.terms() {
            Some((whole, _)) if self.is_integer() => Number::Integer(whole as i64).into_object(py),
            Some((top, bottom)) => Number::Fraction(top as i64, bottom as i64).into_object(py),
            None if self.is_float() => Number::Float(f64::from_bits(self.0)).into_object(py),
            None => LARGE_NUMBERS
                .with_borrow(|numbers| Some(numbers.as_ref()?.get_index((self.0 - LARGE) as usize)?.clone()))
                .expect("a cost belongs to the search that is running")
                .object(py),
        }
    }

    #[inline(never)]
    fn add_slowly(self, other: Self) -> Self {
        if self.0 == INTEGER || other.is_infinite() {
            return other;
        }
        if self.is_float() && other.is_float() {
            halt(PyOverflowError::new_err("a sum of costs is too large for a float"));
        }
        let small = self.terms().zip(other.terms()).filter(|_| !(self.is_integer() && other.is_integer()));
        let sum = small.and_then(|((top, bottom), (other_top, other_bottom))| {
            let (top, bottom) =
                (u64::try_from(top * other_bottom + other_top * bottom).ok()?, (bottom * other_bottom) as u64);
            let common = top.gcd(&bottom);
            Self::fraction((top / common).into(), (bottom / common).into())
        });
        sum.or((other.0 == INTEGER).then_some(self)).unwrap_or_else(|| {
            Python::attach(|py| {
                Self::read(&EXACT_SUM.get(py).and_then(|sum| sum.call1((self.object(py), other.object(py)))).or_halt())
            })
        })
    }

    #[inline(never)]
    fn compare_slowly(self, other: Self) -> Ordering {
        if self.0 == other.0 {
            Ordering::Equal
        } else if let Some((own, other)) = self.float().zip(other.float()) {
            own.total_cmp(&other)
        } else if let Some(((top, bottom), (other_top, other_bottom))) = self.terms().zip(other.terms()) {
            (top * other_bottom).cmp(&(other_top * bottom))
        } else {
            Python::attach(|py| self.object(py).compare(other.object(py)).or_halt())
        }
    }
}

impl Add for Exact {
    type Output = Self;

    #[inline(always)]
    fn add(self, other: Self) -> Self {
        if self.is_integer() && other.is_integer() {
            let sum = Self(self.0 + (other.0 - INTEGER));
            if sum.is_integer() {
                return sum;
            }
        } else if let Some((own, more)) = self.float().zip(other.float()) {
            let end = if self.is_float() && other.is_float() { f64::INFINITY } else { WHOLE_FLOATS as f64 };
            if own + more < end {
                return Self((own + more).to_bits());
            }
        }
        self.add_slowly(other)
    }
}

impl Zero for Exact {
    #[inline(always)]
    fn zero() -> Self {
        Self(INTEGER)
    }

    fn is_zero(&self) -> bool {
        *self == Self::zero()
    }
}

impl Ord for Exact {
    #[inline(always)]
    fn cmp(&self, other: &Self) -> Ordering {
        // Two floats, or two integers, sort as their bits do.
        let are_alike = (self.0 ^ other.0) < INTEGER && self.0.max(other.0) < FRACTION;
        if are_alike { self.0.cmp(&other.0) } else { self.compare_slowly(*other) }
    }
}

impl PartialOrd for Exact {
    #[inline(always)]
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl PartialEq for Exact {
    #[inline(always)]
    fn eq(&self, other: &Self) -> bool {
        self.cmp(other).is_eq()
    }
}

impl Eq for Exact {}
