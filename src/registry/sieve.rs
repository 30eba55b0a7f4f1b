//! Dominance for a search that does not know the puzzle's types.

use std::any::Any;

use super::{Account, Applicant, Fronts};
use crate::Puzzle;
use crate::engine::{Context, Reason};
use crate::puzzle::{Key, if_offered};

/// One search's [`Fronts`]. Searches that share a registry reach its states at other costs, so each has its own.
#[derive(Default)]
pub(crate) struct Sieve {
    fronts: Option<Box<dyn Any + Send>>,
    account: Account,
    /// The tags of the states that later ones have dominated, until the search takes them.
    pub evicted: Vec<u32>,
}

impl Sieve {
    /// As [`Fronts::admit`]. Every state is admitted if the puzzle has no dominance.
    pub(super) fn admit<P: Puzzle>(
        &mut self,
        puzzle: &P,
        (state, cost, tag): (&P::State, Key, u32),
        context: &Context,
    ) -> Result<bool, Reason> {
        let admit = |dominance| {
            let fronts = self.fronts.get_or_insert_with(|| Box::new(Fronts::<P::State>::default()));
            let fronts: &mut Fronts<P::State> = fronts.downcast_mut().expect("a search has one type of state");
            self.account.cover(fronts.size(), &context)?;
            let applicant = Applicant { tag, ..Applicant::new(dominance, state, cost, puzzle.heap_bytes(state)) };
            fronts.admit(dominance, applicant, |tag| self.evicted.push(tag))
        };
        if_offered(puzzle.dominance(), admit).unwrap_or(Ok(true))
    }
}
