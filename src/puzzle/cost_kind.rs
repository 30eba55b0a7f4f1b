//! Costs without their types, so that an engine is compiled once.

use super::{Arithmetic, Cost};

/// A cost as an integer that sorts as the cost does. A float's is its bits as an `f64`. No cost is 0 in every type.
pub(crate) type Key = u64;

/// The arithmetic of one type of cost, on its keys.
#[derive(Clone, Copy, Debug)]
pub(crate) struct CostKind {
    pub is_integer: bool,
    is_f32: bool,
    /// The least key that is no finite cost.
    infinite: Key,
    /// Sums that differ by no more than this share count as equal.
    pub tolerance: f64,
}

impl CostKind {
    #[inline(always)]
    pub fn of<C: Cost>() -> Self {
        let is_f32 = !C::IS_INTEGER && size_of::<C>() == 4;
        Self { is_integer: C::IS_INTEGER, is_f32, infinite: C::INFINITE.key(), tolerance: C::TOLERANCE }
    }

    /// The same, but any difference counts.
    pub fn exact(self) -> Self {
        Self { tolerance: 0.0, ..self }
    }

    /// The share by which rounding may change a long sum.
    pub fn drift(self) -> f64 {
        match (self.is_integer, self.is_f32) {
            (true, _) => 0.0,
            (false, false) => f64::DRIFT,
            (false, true) => f32::DRIFT,
        }
    }

    /// The greatest cost that is finite.
    #[inline]
    pub fn greatest(self) -> Key {
        if self.is_f32 { f64::from(f32::MAX).to_bits() } else { self.infinite - 1 }
    }

    /// The sum, unless it overflows.
    #[inline(always)]
    pub fn plus(self, cost: Key, other: Key) -> Option<Key> {
        let sum = match (self.is_integer, self.is_f32) {
            (true, _) => cost.saturating_add(other),
            (false, false) => (f64::from_bits(cost) + f64::from_bits(other)).to_bits(),
            (false, true) => f64::from(f64::from_bits(cost) as f32 + f64::from_bits(other) as f32).to_bits(),
        };
        (sum < self.infinite).then_some(sum)
    }

    /// Less, by more than rounding could explain. Every cost beats the greatest key.
    #[inline(always)]
    pub fn beats(self, cost: Key, other: Key) -> bool {
        cost < other && (self.is_integer || cost < self.least_tie(other))
    }

    /// The least key that does not beat `cost`.
    #[inline(always)]
    pub fn least_tie(self, cost: Key) -> Key {
        if self.is_integer || cost >= self.infinite {
            cost
        } else {
            (f64::from_bits(cost) * (1.0 - self.tolerance)).to_bits()
        }
    }

    /// The least key that `cost` beats.
    #[inline]
    pub fn above(self, cost: Key) -> Key {
        if self.is_integer {
            cost.saturating_add(1)
        } else {
            (f64::from_bits(cost) * (1.0 + self.tolerance)).to_bits() + 1
        }
    }

    #[inline]
    pub fn to_f64(self, cost: Key) -> f64 {
        if self.is_integer { cost as f64 } else { f64::from_bits(cost.min(self.infinite)) }
    }

    /// The cost that is nearest below a number from zero up. It saturates.
    #[inline]
    pub fn round_down(self, value: f64) -> Key {
        match (self.is_integer, self.is_f32) {
            (true, _) => (value as u64).min(self.infinite),
            (false, false) => value.key(),
            (false, true) => f32::from_f64(value).key(),
        }
    }
}

#[test]
fn keys_add_and_compare_as_their_costs_do() {
    fn agree<C: Cost>(costs: &[C]) {
        let kind = CostKind::of::<C>();
        for (&cost, &other) in costs.iter().flat_map(|cost| costs.iter().map(move |other| (cost, other))) {
            assert_eq!(kind.plus(cost.key(), other.key()), cost.plus(other).map(C::key), "{cost} + {other}");
            assert_eq!(kind.beats(cost.key(), other.key()), cost.beats(other), "{cost} < {other}");
            assert!(kind.beats(cost.key(), Key::MAX) && cost.key() <= kind.greatest());
        }
    }
    agree::<i8>(&[0, 1, 63, 64, 126]);
    agree::<u128>(&[0, 7, 1 << 63, u64::MAX as u128 - 1]);
    agree::<f32>(&[0.0, 1e-45, 0.1, 0.2, 0.3, 0.30000004, 1e7, f32::MAX]);
    agree::<f64>(&[0.0, 5e-324, 0.1, 0.2, 0.3, 0.1 + 0.2, 1e17, f64::MAX]);
}
