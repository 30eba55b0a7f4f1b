use std::fmt::{Debug, Display};

/// What a move costs: any integer type, `f32` or `f64`. A negative cost is an error, and so is a sum of 128-bit integers
/// that does not fit in 64 bits.
///
/// Sums of floats count as equal if they differ by less than one part in 10¹² for `f64`, or in 4 million for `f32`,
/// because the same moves in another order round differently.
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot be the cost of a move",
    note = "write `type Cost = u32;`, or another integer or float type; the functions in `quick` take any ordered type"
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
        /// Sums that differ by no more than this share count as equal.
        const TOLERANCE: f64;
        /// The share by which rounding may change a long sum.
        const DRIFT: f64;
        /// An integer that sorts as the cost does. A float's is its bits as an `f64`.
        fn key(self) -> u64;
        /// Rounds down and saturates.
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
                const END: $int = if <$int>::BITS > 64 { u64::MAX as $int } else { <$int>::MAX };
                Some(self.saturating_add(other)).filter(|&sum| (other >= Self::ZERO) & (sum < END))
            }
            #[inline]
            fn to_f64(self) -> f64 {
                self as f64
            }
        }

        impl sealed::Arithmetic for $int {
            const IS_INTEGER: bool = true;
            const TOLERANCE: f64 = 0.0;
            const DRIFT: f64 = 0.0;

            #[inline]
            fn key(self) -> u64 {
                self.max(0).try_into().unwrap_or(u64::MAX)
            }
            #[inline]
            fn from_key(key: u64) -> Self {
                key.try_into().ok().filter(|_| key < u64::MAX).unwrap_or(Self::INFINITE)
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

integer_cost!(u8 u16 u32 u64 u128 usize i8 i16 i32 i64 i128 isize);

macro_rules! float_cost {
    ($float:ty, $tolerance:expr, $drift:expr) => {
        impl Cost for $float {
            const ZERO: Self = 0.0;
            const ONE: Self = 1.0;
            const INFINITE: Self = <$float>::INFINITY;

            #[inline]
            fn plus(self, other: Self) -> Option<Self> {
                Some(self + other).filter(|&sum| (other >= 0.0) & (sum < Self::INFINITE))
            }
            #[inline]
            fn to_f64(self) -> f64 {
                self.into()
            }
        }

        impl sealed::Arithmetic for $float {
            const IS_INTEGER: bool = false;
            const TOLERANCE: f64 = $tolerance;
            const DRIFT: f64 = $drift;

            #[inline]
            fn key(self) -> u64 {
                self.to_f64().abs().to_bits() // `abs` for negative zero.
            }
            #[inline]
            fn from_key(key: u64) -> Self {
                Self::from_f64(f64::from_bits(key.min(f64::INFINITY.to_bits())))
            }
            #[inline]
            fn from_f64(value: f64) -> Self {
                let nearest = value as Self;
                if nearest.to_f64() > value { nearest.next_down() } else { nearest }
            }
            #[inline]
            fn beats(self, other: Self) -> bool {
                self.to_f64() < other.to_f64() * (1.0 - Self::TOLERANCE)
            }
        }
    };
}

float_cost!(f32, 2.5e-7, 1e-4);
float_cost!(f64, 1e-12, 1e-9);
