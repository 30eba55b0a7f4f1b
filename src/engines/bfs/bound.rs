//! What a breadth-first search proves about cost before it ends.

use crate::engine::Context;
use crate::{Cost, Reason};

/// Every state within `moves` moves has been met, and all nearer ones expanded. So every route begins with that many
/// moves that were seen, none of which costs less than `cheapest_move`. It fails if that is beyond the limit on cost.
pub(super) fn prove_bound<C: Cost>(context: &Context, moves: u64, cheapest_move: Option<C>) -> Result<(), Reason> {
    let product = moves as f64 * cheapest_move.map_or(0.0, C::to_f64);
    // A larger product could be rounded up.
    let bound = if product < 2f64.powi(53) { C::from_f64(product) } else { C::ZERO };
    context.prove_lower_bound(bound);
    // A long sum of floats may drift below the product.
    if context.allows_cost(C::from_f64(bound.to_f64() * (1.0 - C::DRIFT))) { Ok(()) } else { Err(Reason::Cost) }
}
