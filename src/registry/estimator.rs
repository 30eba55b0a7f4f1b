//! How an engine gets the better of the puzzle's heuristic and the derived one.

use std::sync::Arc;

use crate::engine::{Context, Guide, Halt, add_cost};
use crate::puzzle::if_offered;
use crate::tables::Tables;
use crate::{Cost, Puzzle};

/// A puzzle's estimates, raised by the tables that [`Derived`](crate::engines::Derived) or
/// [`Auto`](crate::engines::Auto) has given the search, if any. An informed engine asks this in place of the puzzle.
pub struct Estimator<'a, P> {
    puzzle: &'a P,
    guide: Option<Arc<Guide>>,
}

impl<'a, P: Puzzle> Estimator<'a, P> {
    /// The estimator for this search of `puzzle`.
    #[inline]
    pub fn new(puzzle: &'a P, context: &Context) -> Self {
        let guide = if_offered(puzzle.reverse(), |_| context.guide()).flatten();
        Self { puzzle, guide: guide.filter(|guide| guide.is_for(puzzle)) }
    }

    /// One that asks only the puzzle.
    pub(crate) fn plain(puzzle: &'a P) -> Self {
        Self { puzzle, guide: None }
    }

    #[inline(always)]
    pub(crate) fn tables(&self) -> Option<&Tables> {
        if_offered(self.puzzle.reverse(), |_| Some(&*self.guide.as_ref()?.tables))?
    }

    /// As [`Puzzle::heuristic`].
    #[inline(always)]
    pub fn heuristic(&self, state: &P::State) -> P::Cost {
        self.raise(self.puzzle.heuristic(state), state)
    }

    /// As [`Puzzle::guess`].
    #[inline(always)]
    pub fn guess(&self, state: &P::State) -> P::Cost {
        self.raise(self.puzzle.guess(state), state)
    }

    /// `cost` plus the heuristic of `state`, or `None` if that says that no goal can be reached.
    ///
    /// It fails if the heuristic is negative or NaN, or if the sum overflows.
    #[inline(always)]
    pub fn total(&self, state: &P::State, cost: P::Cost) -> Result<Option<P::Cost>, Halt> {
        let estimate = self.heuristic(state);
        if estimate == P::Cost::INFINITE { Ok(None) } else { add_cost(cost, estimate, state).map(Some) }
    }

    #[inline(always)]
    fn raise(&self, own: P::Cost, state: &P::State) -> P::Cost {
        let derived = if_offered(self.puzzle.reverse(), |_| Some(look_up(self.tables()?, self.puzzle, state)));
        derived.flatten().map_or(own, |derived| Self::larger(own, derived))
    }

    /// A bad estimate of the puzzle's `own` is passed on, to be reported.
    #[inline(always)]
    pub(crate) fn larger(own: P::Cost, derived: P::Cost) -> P::Cost {
        if (derived > own) & (own >= P::Cost::ZERO) { derived } else { own }
    }
}

/// Kept out of the loops that seldom need it.
#[inline(never)]
fn look_up<P: Puzzle>(tables: &Tables, puzzle: &P, state: &P::State) -> P::Cost {
    tables.estimate(puzzle, state)
}
