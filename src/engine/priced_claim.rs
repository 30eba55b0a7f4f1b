//! A route that was priced by jumps, links or shortcuts, held to the puzzle's own moves.

use std::fmt::Display;

use super::{Claim, Error, Halt, Proof, replay_from_any};
use crate::puzzle::Arithmetic;
use crate::{Cost, Puzzle};

/// The claim of a route that a search has priced by other means than its moves. It fails, and blames the `cause`, unless they
/// cost that much. The route ends at its first goal.
pub(crate) fn claim_at_cost<P: Puzzle>(
    (puzzle, starts): (&P, &[P::State]),
    (states, cost, proof): (Vec<P::State>, P::Cost, Proof),
    cause: &str,
) -> Result<Claim<P::State>, Halt> {
    let blame = |what: &dyn Display| Halt::from(Error::BadPuzzle(format!("{what}; {cause}")));
    let mut route = replay_from_any(puzzle, starts, states).map_err(|halt| match halt {
        Halt::Fault(fault) if matches!(*fault, Error::BadAnswer(_)) => blame(&fault),
        other => other,
    })?;
    let gap = (route.cost.to_f64() - cost.to_f64()).abs();
    if route.cost != cost && (P::Cost::IS_INTEGER || gap > cost.to_f64() * P::Cost::DRIFT) {
        return Err(blame(&format_args!("the search put a route at {cost}, but its moves cost {}", route.cost)));
    }
    let first_goal = route.states.iter().position(|state| puzzle.is_goal(state));
    route.states.truncate(first_goal.map_or(usize::MAX, |place| place + 1));
    Ok(Claim::Route(route.states, proof))
}
