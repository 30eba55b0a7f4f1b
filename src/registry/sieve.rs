//! Dominance for a search that does not know the puzzle's types.

use std::any::Any;

use super::{Account, Applicant, Fronts, NodeId, Typed};
use crate::Puzzle;
use crate::engine::{Context, Reason};
use crate::puzzle::{Key, if_offered};

/// One search's [`Fronts`]. Searches that share a registry reach its states at other costs, so each has its own.
#[derive(Default)]
pub(crate) struct Sieve {
    fronts: Option<Box<dyn Any + Send>>,
    account: Account,
    /// The tags and the costs of the states that later ones have dominated, until the search takes them.
    pub evicted: Vec<(u32, Key)>,
}

impl<P: Puzzle> Typed<'_, P> {
    pub(super) fn sift(
        &self,
        sieve: &mut Sieve,
        (node, cost, tag): (NodeId, Key, u32),
        context: &Context,
    ) -> Result<bool, Reason> {
        let puzzle = self.rules.puzzle;
        let sift = |dominance| {
            let Sieve { fronts, account, evicted } = sieve;
            let fronts = fronts.get_or_insert_with(|| Box::new(Fronts::<P::State>::default()));
            let fronts: &mut Fronts<P::State> = fronts.downcast_mut().expect("a search has one type of state");
            account.cover(fronts.size(), &context)?;
            let state = self.table.state(node);
            let applicant = Applicant { tag, ..Applicant::new(dominance, &*state, cost, puzzle.heap_bytes(&state)) };
            fronts.admit(dominance, applicant, |tag, cost| evicted.push((tag, cost)))
        };
        if_offered(puzzle.dominance(), sift).unwrap_or(Ok(true))
    }
}
