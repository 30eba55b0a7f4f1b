//! Looking for some route beside the race, so that a limit leaves one in hand.

use super::Race;
use crate::engine::{Choice, Effort, Halt, Reason};
use crate::engines::auto::contender::End;
use crate::engines::auto::contest::Finder;

const FINDER_TURN: usize = 32;

impl Race<'_, '_> {
    /// Lets each finder generate this many states, or with `u64::MAX` use all that is left. Says whether that settled the puzzle.
    pub(super) fn look_for_route(&mut self, generated: u64) -> Result<bool, Halt> {
        let (is_last, limits) = (generated == u64::MAX, self.context.limits());
        let finders = [Finder::Anytime, Finder::BestFirstWidth];
        for finder in if is_last { [finders[1], finders[0]] } else { finders } {
            if finder == Finder::BestFirstWidth && (!self.traits.has_features || self.searches.best().is_some()) {
                continue;
            }
            // Any but the very last leaves half of what is left.
            let (before, takes_all) = (self.context.effort(), is_last && finder == Finder::Anytime);
            let is_spent = |now: Effort| {
                now.generated - before.generated >= generated
                    || limits
                        .time
                        .is_some_and(|limit| now.elapsed > before.elapsed + limit.saturating_sub(before.elapsed) / 2)
                    || limits.nodes.is_some_and(|limit| 2 * now.expanded >= limit.saturating_add(before.expanded))
            };
            match self.run_finder(finder, &|now| !takes_all && is_spent(now)) {
                Some(End::Proof) => {
                    let reason = "it was looking for some route to keep in hand, and settled the puzzle".to_owned();
                    self.context.offer_choice(Choice { engine: self.with_tables(&format!("{finder:?}")), reason });
                    return Ok(true);
                }
                Some(End::Halt(fault @ Halt::Fault(_))) => return Err(fault),
                Some(End::Halt(stop @ Halt::Stopped(reason)))
                    if takes_all && self.finder.is_none() && reason != Reason::Incomplete =>
                {
                    return Err(stop);
                }
                _ => {}
            }
        }
        Ok(false)
    }

    /// Goes on with a finder until its work `is_spent`, and says how it has ended if it has.
    fn run_finder(&mut self, finder: Finder, is_spent: &dyn Fn(Effort) -> bool) -> Option<End> {
        let place = self.finders.iter().position(|&(known, _)| known == finder).unwrap_or(self.finders.len());
        if place == self.finders.len() {
            match self.searches.begin_finder(finder) {
                Ok(search) => self.finders.push((finder, Some(search))),
                Err(halt) => return Some(End::Halt(halt)),
            }
        }
        let (search, mut ended) = (self.finders[place].1.as_mut()?, Ok(false));
        while ended == Ok(false) && !is_spent(self.context.effort()) {
            ended = search.step(FINDER_TURN);
        }
        let end = (ended != Ok(false)).then(|| self.finders[place].1.take()).flatten();
        let end =
            end.map(|mut search| search.finish(ended.map(drop))).map(|found| self.searches.judge_finder(finder, found));
        self.note_route(self.with_tables(&format!("{finder:?}")));
        end
    }

    /// Frees the finders' memory. They begin again if they are needed.
    pub(super) fn drop_finders(&mut self) -> Result<(), Halt> {
        for mut search in self.finders.drain(..).filter_map(|(_, search)| search) {
            if let Err(fault @ Halt::Fault(_)) = search.finish(Err(Reason::Incomplete.into())) {
                return Err(fault);
            }
        }
        Ok(())
    }
}
