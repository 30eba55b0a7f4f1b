//! The one way to hold a search.

use crate::Puzzle;
use crate::engine::{Claim, Context, Halt, Proof};
use crate::registry::Trail;

/// A planner at work. Holding it is not calling [`step`](Search::step), so searches can take turns.
#[expect(private_interfaces, reason = "it is public only for the sealed trait `Resumable`")]
pub trait Search: Send {
    /// Expands up to this many states, and says whether the search is over.
    fn step(&mut self, nodes: usize) -> Result<bool, Halt>;

    /// What a search has found that is over, or that `ended` with a halt. It also hands the context its lower bound, and
    /// whatever else a report of a stop can use.
    fn finish(&mut self, ended: Result<(), Halt>) -> Result<Outcome, Halt>;
}

/// An engine whose search steps.
pub trait Planner {
    /// A search from the `starts` that has expanded nothing.
    fn begin<'a, P: Puzzle>(
        &self,
        puzzle: &'a P,
        starts: &'a [P::State],
        context: &'a Context,
    ) -> Result<impl Search, Halt>;
}

/// A [`Claim`] whose states may be of any type.
pub(crate) enum Outcome {
    Route(Trail, Proof),
    Unsolvable,
}

impl Outcome {
    #[inline]
    pub fn into_claim<S: 'static>(self) -> Claim<S> {
        match self {
            Self::Route(route, proof) => Claim::Route(route.into_states(), proof),
            Self::Unsolvable => Claim::Unsolvable,
        }
    }
}

/// Runs a search to its end.
pub(crate) fn run_to_end<S: 'static>(search: &mut dyn Search) -> Result<Claim<S>, Halt> {
    let ended = search.step(usize::MAX);
    search.finish(ended.map(drop)).map(Outcome::into_claim)
}
