use std::fmt::{Debug, Display};

use sealed::Amount;

/// What a move costs or earns: any integer type, `f32` or `f64`. A negative cost is an error, and so is a sum of 128-bit
/// integers that does not fit in 64 bits. A [reward](super::Puzzle::MAXIMIZE) may be negative.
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
    /// A number of any type of cost. It is made and read in inlined code, so only the conversion is left of it.
    #[derive(Clone, Copy)]
    pub enum Amount {
        Integer(i128),
        Float(f64),
    }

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
        fn amount(self) -> Amount;
        /// The same number, or the nearest float. An integer type that cannot hold it gives its largest value.
        fn from_amount(amount: Amount) -> Self;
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
            #[inline(always)]
            fn amount(self) -> Amount {
                Amount::Integer(self.try_into().unwrap_or(i128::MAX))
            }
            #[inline(always)]
            fn from_amount(amount: Amount) -> Self {
                match amount {
                    Amount::Integer(whole) => whole.try_into().unwrap_or(Self::INFINITE),
                    Amount::Float(value) if value as Self as f64 == value => value as Self,
                    Amount::Float(_) => Self::INFINITE,
                }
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
            #[inline(always)]
            fn amount(self) -> Amount {
                Amount::Float(self.into())
            }
            #[inline(always)]
            fn from_amount(amount: Amount) -> Self {
                match amount {
                    Amount::Integer(whole) => whole as Self,
                    Amount::Float(value) => value as Self,
                }
            }
        }
    };
}

float_cost!(f32, 2.5e-7, 1e-4);
float_cost!(f64, 1e-12, 1e-9);

/// The sum of two rewards, which may be negative, unless a `C` cannot hold it.
#[inline(always)]
pub(crate) fn add_reward<C: Cost>(sum: C, reward: C) -> Option<C> {
    let total = C::from_amount(match (sum.amount(), reward.amount()) {
        (Amount::Integer(sum), Amount::Integer(reward)) => Amount::Integer(sum.checked_add(reward)?),
        _ => Amount::Float(sum.to_f64() + reward.to_f64()),
    });
    (reward != C::INFINITE && total != C::INFINITE && (C::IS_INTEGER || total.to_f64().is_finite())).then_some(total)
}

#[test]
fn a_number_keeps_its_value_or_is_infinite() {
    use sealed::Arithmetic;
    assert_eq!([7i32.amount(), 7f32.amount(), 7usize.amount()].map(u8::from_amount), [7; 3]);
    assert_eq!([(-1i32).amount(), 256i32.amount(), 0.5f64.amount(), f64::NAN.amount()].map(u8::from_amount), [255; 4]);
    assert_eq!((f32::from_amount(0.1f64.amount()), f64::from_amount((-3i8).amount())), (0.1, -3.0));
    assert_eq!([add_reward(100i8, -120), add_reward(-100, -120), add_reward(-5, i8::MAX)], [Some(-20), None, None]);
}
