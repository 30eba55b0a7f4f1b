//! Reads a cost or an estimate, of whatever numeric type.

use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use pyo3::types::{PyFloat, PyInt};

use crate::call::{Object, call};
use crate::raw::small_integer;
use crate::scope::{OrHalt, halt};
use crate::support::{FRACTION, PLAIN_NUMBER, brief};

pub enum Number<'py> {
    Integer(i64),
    /// Never NaN.
    Float(f64),
    /// In its lowest terms, with a positive denominator.
    Fraction(i64, i64),
    /// An `int` or a `Fraction` that does not fit the others.
    Large(Object<'py>),
}

impl<'py> Number<'py> {
    #[inline(always)]
    pub fn read(value: &Object<'py>) -> Self {
        if value.is_exact_instance_of::<PyInt>() {
            value.cast_exact().ok().and_then(small_integer).map_or_else(|| Self::Large(value.clone()), Self::Integer)
        } else if value.is_exact_instance_of::<PyFloat>() {
            match value.extract::<f64>().or_halt() {
                float if float.is_nan() => halt(PyValueError::new_err("a cost or an estimate is NaN")),
                float => Self::Float(float),
            }
        } else {
            Self::read_other(value)
        }
    }

    /// The same, unless it is negative.
    #[inline(always)]
    pub fn read_cost(value: &Object<'py>) -> Self {
        let number = Self::read(value);
        let is_negative = match &number {
            Self::Integer(whole) | Self::Fraction(whole, _) => *whole < 0,
            Self::Float(float) => *float < 0.0,
            Self::Large(large) => large.lt(0).or_halt(),
        };
        if is_negative {
            halt(PyValueError::new_err(format!("costs and estimates cannot be negative, and one is {}", brief(value))));
        }
        number
    }

    fn read_other(value: &Object<'py>) -> Self {
        let plain = call(PLAIN_NUMBER.get(value.py()).or_halt(), value);
        let Ok(terms) = plain.extract::<(Object<'py>, Object<'py>)>() else { return Self::read(&plain) };
        match (terms.0.extract(), terms.1.extract()) {
            (Ok(numerator), Ok(denominator)) => Self::Fraction(numerator, denominator),
            _ => Self::Large(FRACTION.get(value.py()).and_then(|fraction| fraction.call1(terms)).or_halt()),
        }
    }

    pub fn into_object<'any>(self, py: Python<'any>) -> Object<'any> {
        match self {
            Self::Integer(whole) => PyInt::new(py, whole).into_any(),
            Self::Float(float) => PyFloat::new(py, float).into_any(),
            Self::Fraction(top, bottom) => {
                FRACTION.get(py).and_then(|fraction| fraction.call1((top, bottom))).or_halt()
            }
            Self::Large(large) => large.unbind().into_bound(py),
        }
    }
}
