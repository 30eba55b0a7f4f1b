//! Gives a search its tables, and tests them along its route.

use std::sync::Arc;

use crate::Puzzle;
use crate::contracts::Step;
use crate::engine::{Claim, Context, Error, Guide, Halt, Pricing, first_excess, replay_from_any, try_copy};
use crate::puzzle::Dice;
use crate::registry::backward;
use crate::tables::Tables;

/// While this lives, each new [`Estimator`](super::Estimator) of the search uses its tables.
pub(crate) struct Guidance<'a> {
    context: &'a Context,
    pub tables: Arc<Tables>,
    /// What it has replaced.
    outer: Option<Arc<Guide>>,
}

impl<'a> Guidance<'a> {
    pub(super) fn new<P>(puzzle: &P, tables: Arc<Tables>, context: &'a Context) -> Result<Self, Halt> {
        let mut memory = context.memory();
        memory.adopt(tables.bytes())?;
        let guide = Guide::new(puzzle, Arc::clone(&tables), memory);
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
                first_excess(puzzle, &route, Pricing::ByMoves, |state| self.tables.estimate(puzzle, state))
            {
                let mut dice = Dice::new(1);
                Step::along(puzzle, &route.states, &route.moves)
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
