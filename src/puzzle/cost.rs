use std::fmt::{Debug, Display};

/// What a move costs: `u32`, `u64` or `f64`.
///
/// Sums of `f64` that differ by less than one part in 10¹² count as equal, because the same moves in another order
/// round differently.
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot be the cost of a move",
    note = "write `type Cost = u32;`, `u64` or `f64`"
)]
pub trait Cost: Copy + PartialOrd + Debug + Display + Send + Sync + 'static + sealed::Arithmetic {
    /// No cost.
    const ZERO: Self;
    /// The default cost of a move.
    const ONE: Self;
    /// The estimate for a state that can reach no goal: infinity, or an integer type's largest value.
    const INFINITE: Self;

    /// The sum, or `None` if `other` is negative or NaN, or if the sum is not below [`Cost::INFINITE`].
    fn plus(self, other: Self) -> Option<Self>;

    /// The nearest `f64`.
    fn to_f64(self) -> f64;
}

pub(super) mod sealed {
    pub trait Arithmetic {
        const IS_INTEGER: bool;
        /// An integer that sorts as the cost does.
        fn key(self) -> u64;
        fn from_key(key: u64) -> Self;
        /// Rounds down and saturates.
        fn from_f64(value: f64) -> Self;
        /// Less, by more than rounding could explain.
        fn beats(self, other: Self) -> bool;
    }
}

macro_rules! integer_cost {
    ($($int:ty)*) => {$(
        impl Cost for $int {
            const ZERO: Self = 0;
            const ONE: Self = 1;
            const INFINITE: Self = <$int>::MAX;

            #[inline]
            fn plus(self, other: Self) -> Option<Self> {
                Some(self.saturating_add(other)).filter(|&sum| sum != Self::INFINITE)
            }
            #[inline]
            fn to_f64(self) -> f64 {
                self as f64
            }
        }

        impl sealed::Arithmetic for $int {
            const IS_INTEGER: bool = true;

            #[inline]
            fn key(self) -> u64 {
                self.into()
            }
            #[inline]
            fn from_key(key: u64) -> Self {
                key.try_into().unwrap_or(Self::INFINITE)
            }
            #[inline]
            fn from_f64(value: f64) -> Self {
                value as Self
            }
            #[inline]
            fn beats(self, other: Self) -> bool {
                self < other
            }
        }
    )*};
}

integer_cost!(u32 u64);

impl Cost for f64 {
    const ZERO: Self = 0.0;
    const ONE: Self = 1.0;
    const INFINITE: Self = f64::INFINITY;

    #[inline]
    fn plus(self, other: Self) -> Option<Self> {
        Some(self + other).filter(|&sum| (other >= 0.0) & (sum < Self::INFINITE))
    }
    #[inline]
    fn to_f64(self) -> f64 {
        self
    }
}

impl sealed::Arithmetic for f64 {
    const IS_INTEGER: bool = false;

    #[inline]
    fn key(self) -> u64 {
        self.abs().to_bits() // `abs` for negative zero.
    }
    #[inline]
    fn from_key(key: u64) -> Self {
        f64::from_bits(key.min(Self::INFINITE.to_bits()))
    }
    #[inline]
    fn from_f64(value: f64) -> Self {
        value
    }
    #[inline]
    fn beats(self, other: Self) -> bool {
        self < other * (1.0 - 1e-12)
    }
}
