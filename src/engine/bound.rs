use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use super::limits::CostLimit;
use crate::Cost;

/// The highest lower bound that was proved. An engine may state one in any type of cost, not only the puzzle's.
///
/// Integers and floats are kept apart, since neither type holds all the other's values. Each is its sort key plus 1,
/// or 0 for none.
#[derive(Default)]
pub(super) struct Bound {
    integer: AtomicU64,
    float: AtomicU64,
}

impl Bound {
    /// A bound that is negative or NaN says nothing.
    pub fn raise<C: Cost>(&self, bound: C) {
        if bound >= C::ZERO {
            let known = if C::IS_INTEGER { &self.integer } else { &self.float };
            known.fetch_max(bound.key().saturating_add(1), Relaxed);
        }
    }

    pub fn raise_to(&self, other: &Self) {
        self.integer.fetch_max(other.integer.load(Relaxed), Relaxed);
        self.float.fetch_max(other.float.load(Relaxed), Relaxed);
    }

    /// Whether it rules out every route within `limit`, however coarse the puzzle's floats are.
    pub fn exceeds(&self, limit: CostLimit) -> bool {
        self.integer.load(Relaxed) > limit.ceiling::<u64>() || self.float.load(Relaxed) > limit.ceiling::<f32>()
    }

    /// Rounded down to a `C`.
    pub fn get<C: Cost>(&self) -> Option<C> {
        let from_integer = |bound: u64| match bound as f64 {
            _ if C::IS_INTEGER => C::from_key(bound),
            nearest if nearest as u128 > bound.into() => C::from_f64(nearest.next_down()),
            nearest => C::from_f64(nearest),
        };
        let integer = self.integer.load(Relaxed).checked_sub(1).map(from_integer);
        let float = self.float.load(Relaxed).checked_sub(1).map(|key| C::from_f64(f64::from_bits(key)));
        integer.into_iter().chain(float).max_by_key(|bound| bound.key())
    }
}
