//! How an engine gets the better of the puzzle's heuristic and the derived one.

use std::sync::Arc;

use super::Tables;
use crate::contracts::Step;
use crate::engine::{Claim, Context, Error, Halt, Memory, add_cost, first_excess, replay_from_any, try_copy};
use crate::kernel::backward;
use crate::puzzle::{Dice, if_offered};
use crate::{Cost, Puzzle};

/// A puzzle's estimates, raised by the tables that [`Derived`](crate::engines::Derived) or
/// [`Auto`](crate::engines::Auto) has given the search, if any. An informed engine asks this in place of the puzzle.
pub struct Estimator<'a, P> {
    puzzle: &'a P,
    guide: Option<Arc<Guide>>,
}

struct Guide {
    tables: Arc<Tables>,
    /// An engine may search some other puzzle in the same context.
    owner: Identity,
    _memory: Memory,
}

type Identity = (usize, &'static str);

fn identity<P>(puzzle: &P) -> Identity {
    (std::ptr::from_ref(puzzle).addr(), std::any::type_name::<P>())
}

/// While this lives, each new [`Estimator`] of the search uses its tables.
pub(crate) struct Guidance<'a> {
    context: &'a Context,
    pub tables: Arc<Tables>,
    /// What it has replaced.
    outer: Option<Arc<dyn std::any::Any + Send + Sync>>,
}

impl<'a> Guidance<'a> {
    pub(super) fn new<P>(puzzle: &P, tables: Arc<Tables>, context: &'a Context) -> Result<Self, Halt> {
        let mut memory = context.memory();
        memory.adopt(tables.bytes())?;
        let guide = Guide { tables: Arc::clone(&tables), owner: identity(puzzle), _memory: memory };
        Ok(Self { context, tables, outer: context.replace_guide(Some(Arc::new(guide))) })
    }

    /// Fails if the tables overestimate along the route that is claimed, or along one that was offered.
    pub fn certify<P: Puzzle>(
        &self,
        puzzle: &P,
        starts: &[P::State],
        claim: Option<&Claim<P::State>>,
    ) -> Result<(), Halt> {
        let claimed = match claim {
            Some(Claim::Route(states, _)) => Some(replay_from_any(puzzle, starts, try_copy(states)?)?),
            _ => None,
        };
        for route in claimed.into_iter().chain(self.context.offered_route::<P>()?) {
            if let Some((step, estimate, rest)) =
                first_excess(puzzle, &route, |state| self.tables.estimate(puzzle, state))
            {
                let mut dice = Dice::new(1);
                Step::<P>::along(&route.states, &route.moves)
                    .try_for_each(|step| backward::test_step(puzzle, &step, true, &mut dice))?;
                let causes =
                    "`reverse`, `abstraction` or `labels` breaks its contract, or `fingerprint` leaves out a rule";
                let why =
                    format!("they give {estimate} at {:?}, but a route from there costs {rest}", route.states[step]);
                return Err(Error::BadPuzzle(format!("the derived tables overestimate: {why}; {causes}")).into());
            }
        }
        Ok(())
    }
}

impl Drop for Guidance<'_> {
    fn drop(&mut self) {
        self.context.replace_guide(self.outer.take());
    }
}

impl<'a, P: Puzzle> Estimator<'a, P> {
    /// The estimator for this search of `puzzle`.
    #[inline]
    pub fn new(puzzle: &'a P, context: &Context) -> Self {
        let guide = if_offered(puzzle.reverse(), |_| context.guide()?.downcast::<Guide>().ok()).flatten();
        Self { puzzle, guide: guide.filter(|guide| guide.owner == identity(puzzle)) }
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
