//! What a breadth-first search proves about cost before it ends.

use crate::Cost;
use crate::engine::Context;

/// Every state within `moves` moves has been met, and all nearer ones expanded. So every route begins with that many
/// moves that were seen, none of which costs less than `cheapest_move`.
pub(super) fn prove_bound<C: Cost>(context: &Context, moves: u64, cheapest_move: Option<C>) {
    let bound = moves as f64 * cheapest_move.map_or(0.0, C::to_f64);
    // A larger product could be rounded up.
    context.prove_lower_bound(if bound < 2f64.powi(53) { C::from_f64(bound) } else { C::ZERO });
}
