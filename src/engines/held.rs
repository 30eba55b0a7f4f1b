//! A search that works in turns.

use crate::engine::{Claim, Halt};

/// A planner on one thread that can be held between turns, and so can race others.
pub(super) trait Held<S> {
    /// Expands up to this many states, and says whether the search is over.
    fn take_turn(&mut self, nodes: usize) -> Result<bool, Halt>;

    /// What this search alone has proved that any route costs.
    fn bound(&self) -> f64;

    /// The claim of a search that is over, or that `ended` with a halt.
    fn finish(&mut self, ended: Result<(), Halt>) -> Result<Claim<S>, Halt>;

    /// Whether its tables fit in the processor's cache.
    fn is_light(&self) -> bool {
        false
    }
}
