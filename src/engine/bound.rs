use crate::Cost;

/// The highest lower bound that was proved. An engine may state one in any type of cost, not only the puzzle's.
#[derive(Clone, Copy, Default)]
pub(super) struct Bound {
    // Apart, since neither type holds all the other's values.
    integer: Option<u64>,
    float: Option<f64>,
}

impl Bound {
    /// A bound that is negative or NaN says nothing.
    pub fn raise<C: Cost>(&mut self, bound: C) {
        if C::IS_INTEGER {
            self.integer = self.integer.max(Some(bound.key()));
        } else if bound >= C::ZERO {
            self.float = Some(bound.to_f64().abs().max(self.float.unwrap_or(0.0)));
        }
    }

    /// Rounded down to a `C`.
    pub fn get<C: Cost>(self) -> Option<C> {
        let from_integer = |bound: u64| match bound as f64 {
            _ if C::IS_INTEGER => C::from_key(bound),
            nearest if nearest as u128 > bound.into() => C::from_f64(nearest.next_down()),
            nearest => C::from_f64(nearest),
        };
        let bounds = self.integer.map(from_integer).into_iter().chain(self.float.map(C::from_f64));
        bounds.max_by_key(|bound| bound.key())
    }
}
