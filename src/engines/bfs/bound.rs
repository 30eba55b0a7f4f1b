//! What a breadth-first search proves about cost before it ends.

use crate::engine::Context;
use crate::{Cost, Reason};

/// Every state within `moves` moves has been met, and all nearer ones expanded. So every route begins with that many
/// moves that were seen, none of which costs less than `cheapest_move`. It fails if that is beyond the limit on cost.
pub(crate) fn prove_bound<C: Cost>(context: &Context, moves: u64, cheapest_move: Option<C>) -> Result<(), Reason> {
    context.prove_lower_bound(least_cost(moves, cheapest_move));
    if is_too_dear(context, moves, cheapest_move) { Err(Reason::Cost) } else { Ok(()) }
}

/// Whether a route of this many moves that were seen is beyond the limit on cost. A search that has met such a goal
/// finishes its layer, which proves the same of every route unless a cheaper move turns up.
#[inline]
pub(super) fn is_too_dear<C: Cost>(context: &Context, moves: u64, cheapest_move: Option<C>) -> bool {
    // A long sum of floats may drift below the product.
    let least = || C::from_f64(least_cost(moves, cheapest_move).to_f64() * (1.0 - C::DRIFT));
    context.limits().cost.is_some() && !context.allows_cost(least())
}

pub(super) fn least_cost<C: Cost>(moves: u64, cheapest_move: Option<C>) -> C {
    let product = moves as f64 * cheapest_move.map_or(0.0, C::to_f64);
    // A larger product could be rounded up.
    if product < 2f64.powi(53) { C::from_f64(product) } else { C::ZERO }
}
