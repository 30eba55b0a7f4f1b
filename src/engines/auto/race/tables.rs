//! When the race derives tables, and how large.

use super::{Derivation, Race};
use crate::engine::{Halt, Reason};
use crate::engines::auto::contender::Method;

/// How much larger each next set of tables is, and the largest.
const GROWTH: u64 = 8;
const MOST_STATES: u64 = 1 << 30;

impl Race<'_, '_> {
    /// Builds the next tables once the search has cost as much as they will.
    pub(super) fn consider_tables(&mut self) -> Result<(), Halt> {
        let Some((states, _)) = self.next_tables.filter(|&(_, due)| self.work >= due) else { return Ok(()) };
        let is_kept = self.derivation.is_none() && self.searches.kept_size() == Some(states);
        let size = self.searches.table_size(states);
        if !is_kept && self.derivation.as_ref().is_some_and(|last| self.searches.table_size(last.states) == size) {
            self.next_tables = (states < MOST_STATES).then_some((states * 2, 0));
            return Ok(());
        }
        // Tables that have not beaten a blind search are less likely to next time.
        let doubt = if self.derivation.is_some() && !self.contenders[0].method.is_informed() { 4 } else { 1 };
        let price =
            size.total_states.saturating_mul(self.branching() * doubt * if size.are_arrays { 3 } else { 12 }) / 4;
        if !is_kept && self.work < price {
            self.next_tables = Some((states, price));
            return Ok(());
        }

        while let Some(place) = self.contenders.iter().position(|contender| contender.method.is_informed()) {
            self.retire(place)?;
        }
        self.drop_finders()?;
        (self.derivation, self.next_tables) = (None, None);
        match self.searches.derive(states) {
            Ok((description, is_whole)) => {
                self.derivation = Some(Derivation { states, description });
                self.next_tables = (!is_whole && states < MOST_STATES).then_some((states * GROWTH, 0));
            }
            Err(Halt::Stopped(Reason::Memory)) => {}
            Err(halt) => return Err(halt),
        }
        self.enter(Method::IdaStar)?;
        self.contenders.rotate_right(1);
        if !self.was_short_of_memory {
            self.enter(Method::AStar)?;
        }
        Ok(())
    }
}
