//! An updated heuristic is the one that a new sum would give.

use super::Step;
use super::fault::{Breach, Fault, breach};
use crate::puzzle::Arithmetic;
use crate::{Cost, Puzzle};

/// Whether `estimate` exceeds `cost` by more than the rounding of a long sum.
pub(crate) fn exceeds<C: Cost>(estimate: C, cost: C) -> bool {
    estimate > cost && (C::IS_INTEGER || estimate.to_f64() > cost.to_f64() * (1.0 + C::DRIFT) + C::TOLERANCE)
}

/// Tests `heuristic_after` over one move.
pub(crate) fn test_update<P: Puzzle>(puzzle: &P, step: &Step<'_, P>) -> Result<(), Breach> {
    let (before, after) = (puzzle.heuristic(step.from), puzzle.heuristic(step.to));
    // No search goes on from a dead end, and a bad estimate is another fault.
    if !((P::Cost::ZERO..P::Cost::INFINITE).contains(&before) && after >= P::Cost::ZERO) {
        return Ok(());
    }
    let updated = puzzle.heuristic_after(step.from, before, step.mv, step.to);
    // An update keeps the rounding of the estimate that it began with.
    let is_rounding =
        !P::Cost::IS_INTEGER && (updated.to_f64() - after.to_f64()).abs() <= before.to_f64() * P::Cost::DRIFT;
    if is_rounding || !(exceeds(updated, after) || exceeds(after, updated) || updated.partial_cmp(&after).is_none()) {
        return Ok(());
    }
    let Step { mv, to, .. } = step;
    breach(Fault::BadUpdate, format_args!("over {mv:?} to {to:?} it gives {updated}, but `heuristic` gives {after}"))
}
