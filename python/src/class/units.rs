//! The type of cost for a puzzle that declares none.
//!
//! The engines count in `i64` or in `f64`, and a fraction is a count of equal parts. A search begins with whole numbers. If it meets a
//! number that its units cannot hold, it begins again with units that can. That nearly always happens in its first state.

use std::num::NonZeroU64;
use std::sync::{Mutex, PoisonError};

use num_integer::Integer;
use puzzle_search::Cost;
use pyo3::exceptions::{PyOverflowError, PyTypeError};
use pyo3::prelude::*;

use crate::call::Object;
use crate::number::Number;
use crate::scope::{OrHalt, halt};

pyo3::create_exception!(puzzle_search._native, BeginAgain, pyo3::exceptions::PyException);

/// Floats that differ by one part in 10¹² count as equal, so sums of larger integers than this are not left to them.
const SMALL: u64 = 1 << 20;

/// What the searches of one call have met.
#[derive(Clone, Copy, PartialEq)]
pub struct Seen {
    has_float: bool,
    has_fraction: bool,
    has_large_integer: bool,
    /// Rounding it would be safe, but would guide the search worse.
    has_fractional_estimate: bool,
    denominator: i64,
    /// Whether every state could be written to disk.
    pub can_pack: bool,
}

impl Seen {
    pub fn nothing(can_pack: bool) -> Self {
        Self {
            has_float: false,
            has_fraction: false,
            has_large_integer: false,
            has_fractional_estimate: false,
            denominator: 1,
            can_pack,
        }
    }

    pub fn needs_floats(self) -> bool {
        self.has_float || (self.has_fractional_estimate && !self.has_fraction && !self.has_large_integer)
    }

    pub fn denominator(self) -> NonZeroU64 {
        NonZeroU64::new(self.denominator as u64).filter(|_| !self.needs_floats()).unwrap_or(NonZeroU64::MIN)
    }
}

/// The units of one attempt.
pub struct Units {
    pub chosen_for: Seen,
    seen: Mutex<Seen>,
}

impl Units {
    pub fn new(seen: Seen) -> Self {
        Self { chosen_for: seen, seen: Mutex::new(seen) }
    }

    pub fn seen(&self) -> Seen {
        *self.seen.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Ends the attempt if its units no longer do.
    fn note(&self, change: impl FnOnce(&mut Seen)) {
        let mut seen = self.seen();
        change(&mut seen);
        *self.seen.lock().unwrap_or_else(PoisonError::into_inner) = seen;
        let units = |seen: Seen| (seen.needs_floats(), seen.has_float, seen.denominator(), seen.can_pack);
        if units(seen) != units(self.chosen_for) {
            halt(BeginAgain::new_err(()));
        }
    }

    pub fn give_up_packing(&self) {
        self.note(|seen| seen.can_pack = false);
    }

    /// Notes a cost or a reward that is no small integer.
    fn note_price(&self, number: &Number<'_>) {
        self.note(|seen| match *number {
            Number::Float(_) => seen.has_float = true,
            Number::Fraction(_, bottom) if !seen.has_float => {
                let factor = bottom / seen.denominator.gcd(&bottom);
                (seen.has_fraction, seen.denominator) =
                    (true, seen.denominator.checked_mul(factor).unwrap_or_else(|| overflow()));
            }
            _ => seen.has_large_integer = true,
        });
    }
}

#[cold]
fn overflow() -> ! {
    halt(PyOverflowError::new_err(
        "the engines need each cost, as a multiple of the least common denominator, to fit in 63 bits; \
         the functions `dijkstra` and `astar` take costs of any size",
    ))
}

/// A type in which the engines count.
pub trait Amount: Cost {
    /// A cost or a reward, exactly.
    fn price(number: Number<'_>, units: &Units) -> Self;
    /// An estimate, which is rounded up if it `is_upper` bound, and otherwise down.
    fn estimate(number: Number<'_>, is_upper: bool, units: &Units) -> Self;
    /// As the type that a sum of the puzzle's own numbers would have.
    fn object(self, py: Python<'_>, seen: Seen) -> Object<'_>;
}

impl Amount for i64 {
    #[inline(always)]
    fn price(number: Number<'_>, units: &Units) -> Self {
        if !matches!(number, Number::Integer(whole) if whole.unsigned_abs() < SMALL) {
            units.note_price(&number);
        }
        let parts = match number {
            Number::Integer(whole) => whole.checked_mul(units.chosen_for.denominator),
            Number::Fraction(top, bottom) => top.checked_mul(units.chosen_for.denominator / bottom),
            _ => None,
        };
        parts.filter(|&parts| parts < Self::INFINITE).unwrap_or_else(|| overflow())
    }

    #[inline(always)]
    fn estimate(number: Number<'_>, is_upper: bool, units: &Units) -> Self {
        let denominator = units.chosen_for.denominator;
        let (parts, is_whole) = match number {
            Number::Integer(whole) => (whole.checked_mul(denominator), true),
            Number::Float(f64::INFINITY) => return Self::INFINITE,
            Number::Float(f64::NEG_INFINITY) => return Self::MIN,
            Number::Float(float) => {
                let parts = float * denominator as f64;
                // The product may have been rounded the wrong way.
                let slack = if denominator > 1 && parts.abs() >= 1e15 { parts.abs() * f64::EPSILON } else { 0.0 };
                let rounded = if is_upper { (parts + slack).ceil() } else { (parts - slack).floor() };
                (Self::try_from(rounded as i128).ok(), rounded == parts)
            }
            Number::Fraction(top, bottom) => {
                let (floor, rest) = (i128::from(top) * i128::from(denominator)).div_mod_floor(&bottom.into());
                (Self::try_from(floor + i128::from(is_upper && rest > 0)).ok(), rest == 0)
            }
            Number::Large(large) => {
                let parts = large
                    .mul(denominator)
                    .and_then(|parts| parts.call_method0(if is_upper { "__ceil__" } else { "__floor__" }));
                (parts.or_halt().extract().ok(), false)
            }
        };
        if !is_whole && !units.chosen_for.has_fractional_estimate {
            units.note(|seen| seen.has_fractional_estimate = true);
        }
        // The largest value would say that there is no route.
        parts.filter(|&parts| parts < Self::INFINITE).unwrap_or_else(|| overflow())
    }

    fn object(self, py: Python<'_>, seen: Seen) -> Object<'_> {
        match self {
            Self::INFINITE => Number::Float(f64::INFINITY),
            parts if seen.has_fraction => Number::Fraction(parts, seen.denominator),
            whole => Number::Integer(whole),
        }
        .into_object(py)
    }
}

impl Amount for f64 {
    #[inline(always)]
    fn price(number: Number<'_>, units: &Units) -> Self {
        const WHOLE_FLOATS: u64 = 1 << 53;
        if !units.chosen_for.has_float && !matches!(number, Number::Integer(whole) if whole.unsigned_abs() < SMALL) {
            units.note_price(&number);
        }
        match number {
            Number::Float(float) => float,
            Number::Integer(whole) if whole.unsigned_abs() <= WHOLE_FLOATS => whole as Self,
            Number::Fraction(top, bottom) if top.unsigned_abs() <= WHOLE_FLOATS && bottom.count_ones() == 1 => {
                top as Self / bottom as Self
            }
            exact => halt(PyTypeError::new_err(format!(
                "some costs are floats, and no float equals the cost {}; make them all floats, or all int and Fraction",
                Python::attach(|py| exact.into_object(py).to_string()),
            ))),
        }
    }

    #[inline(always)]
    fn estimate(number: Number<'_>, _: bool, _: &Units) -> Self {
        match number {
            Number::Float(float) => float,
            Number::Integer(whole) => whole as Self,
            Number::Fraction(top, bottom) => top as Self / bottom as Self,
            Number::Large(large) => large.extract().or_halt(),
        }
    }

    fn object(self, py: Python<'_>, seen: Seen) -> Object<'_> {
        let is_whole = !seen.has_float && self == self as i64 as Self;
        if is_whole { Number::Integer(self as i64) } else { Number::Float(self) }.into_object(py)
    }
}
