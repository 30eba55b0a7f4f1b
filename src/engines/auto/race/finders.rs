//! Looking for some route beside the race: so that a limit leaves one in hand, or because any route will do.

use super::{Finding, Race};
use crate::engine::{Choice, Effort, Error, Halt, Reason, guarded};
use crate::engines::auto::contender::End;
use crate::engines::auto::contest::{FIRST_DIVE, Finder, Want};

const FINDER_TURN: usize = 32;
/// Where any route will do, each finder generates this many states for one of the race's, after a head start.
const SHARES: [(Finder, u64); 3] = [(Finder::Dfs, 6), (Finder::Greedy, 3), (Finder::BestFirstWidth, 2)];
const HEAD_START: u64 = 256;
/// With no limit on time or nodes a stop is less likely, and the first look for a route comes after this many openings.
const LATE_LOOK: u64 = 8;

impl Race<'_, '_> {
    /// Gives the finders their shares of the work so far, and stops the race once one has a route. Says whether they have
    /// settled the puzzle.
    pub(super) fn race_finders(&mut self) -> Result<bool, Halt> {
        let due = self.generated + HEAD_START;
        for (finder, share) in SHARES {
            let done = self.finders.iter().find(|known| known.finder == finder).map(|known| known.generated);
            let fits = || match finder {
                Finder::Greedy => self.derivation.is_some() || self.searches.has_guess(),
                Finder::BestFirstWidth => self.traits.has_features,
                _ => true,
            };
            if done.is_none() && !fits() {
                self.finders.push(Finding { finder, search: None, generated: u64::MAX });
            } else if let Some(wanted @ 1..) = (share * due).checked_sub(done.unwrap_or(0)) {
                let end = self.context.effort().generated + wanted;
                if self.try_finder(finder, &|now| now.generated >= end)? == Some(End::Proof) {
                    return Ok(true);
                }
            }
            if self.searches.best().is_some() {
                return Err(Reason::Incomplete.into());
            }
        }
        Ok(false)
    }

    /// Spends a small share of the work so far on finding some route, if one could be of use. Says whether that settled the puzzle.
    pub(super) fn keep_route_in_hand(&mut self, opening: u64) -> Result<bool, Halt> {
        let own_work = self.contenders.iter().map(|contender| contender.work).sum::<u64>();
        self.next_look = self.work + 3 * own_work.max(opening);
        let is_wanted = self.context.may_be_stopped() || self.context.is_watched();
        if self.searches.best().is_some() && !self.has_only_dived() {
            Ok(false)
        } else if self.context.is_limited() {
            self.look_for_route((own_work / 48).max(opening / 2))
        } else if own_work >= LATE_LOOK * opening && is_wanted && cfg!(panic = "unwind") {
            self.look_for_route(own_work / 256)
        } else {
            Ok(false)
        }
    }

    /// Whether the best route is that of `Dfs`, which may be far longer than it need be.
    fn has_only_dived(&self) -> bool {
        self.finder.as_ref().is_some_and(|(engine, _)| *engine == self.name_of(Finder::Dfs))
    }

    fn name_of(&self, finder: Finder) -> String {
        if finder == Finder::Dfs {
            format!("Dfs(restart_after: {FIRST_DIVE})")
        } else {
            self.with_tables(&format!("{finder:?}"))
        }
    }

    /// Once the race has stopped, improves the route in hand or looks for one. Says whether that settled the puzzle.
    pub(super) fn use_what_is_left(&mut self) -> Result<bool, Halt> {
        if self.traits.want == Want::AnyRoute {
            return Ok(false);
        }
        self.context.review_memory();
        if self.has_only_dived() {
            if let Err(fault @ Halt::Fault(_)) = self.searches.shorten_best() {
                return Err(fault);
            }
            self.note_route(format!("Portfolio([{}])", self.name_of(Finder::Dfs)));
        }
        if self.context.is_limited() { self.look_for_route(u64::MAX) } else { Ok(false) }
    }

    /// Lets each finder generate this many states, or with `u64::MAX` use all that is left. Says whether that settled the puzzle.
    fn look_for_route(&mut self, generated: u64) -> Result<bool, Halt> {
        let (is_last, limits) = (generated == u64::MAX, self.context.limits());
        let mut finders = [Finder::Anytime, Finder::BestFirstWidth, Finder::Dfs];
        finders.rotate_left(usize::from(is_last));
        for finder in finders {
            let is_needless = finder != Finder::Anytime && self.searches.best().is_some();
            if is_needless || (finder == Finder::BestFirstWidth && !self.traits.has_features) {
                continue;
            }
            // Any but the very last leaves half of what is left, or most of it.
            let (before, takes_all) = (self.context.effort(), is_last && finder == Finder::Anytime);
            let shares = if finder == Finder::Dfs && self.searches.has_guess() { 8 } else { 2 };
            let is_spent = |now: Effort| {
                now.generated - before.generated >= generated / u64::from(shares / 2)
                    || limits.time.is_some_and(|limit| {
                        now.elapsed > before.elapsed + limit.saturating_sub(before.elapsed) / shares
                    })
                    || limits.nodes.is_some_and(|limit| {
                        now.expanded - before.expanded >= limit.saturating_sub(before.expanded).div_ceil(shares.into())
                    })
            };
            match self.try_finder(finder, &|now| !takes_all && is_spent(now))? {
                Some(End::Proof) => return Ok(true),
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

    /// As [`run_finder`](Race::run_finder), but a fault is an error, and a proof is credited.
    fn try_finder(&mut self, finder: Finder, is_spent: &dyn Fn(Effort) -> bool) -> Result<Option<End>, Halt> {
        match self.run_finder(finder, is_spent) {
            Some(End::Proof) => {
                let reason = "it was looking for some route, and settled the puzzle".to_owned();
                self.context.offer_choice(Choice { engine: self.name_of(finder), reason });
                Ok(Some(End::Proof))
            }
            // A finder goes deep, to sums and states that no search of short routes meets. The puzzle may not be written for those.
            Some(End::Halt(Halt::Fault(error))) if matches!(*error, Error::BadCost(_) | Error::Panic(_)) => Ok(None),
            Some(End::Halt(fault @ Halt::Fault(_))) => Err(fault),
            end => Ok(end),
        }
    }

    /// Goes on with a finder until its work `is_spent`, and says how it has ended if it has.
    fn run_finder(&mut self, finder: Finder, is_spent: &dyn Fn(Effort) -> bool) -> Option<End> {
        let place = self.finders.iter().position(|known| known.finder == finder).unwrap_or(self.finders.len());
        if place == self.finders.len() {
            match self.searches.begin_finder(finder) {
                Ok(search) => self.finders.push(Finding { finder, search: Some(search), generated: 0 }),
                Err(halt) => return Some(End::Halt(halt)),
            }
        }
        let (finding, before) = (&mut self.finders[place], self.context.effort().generated);
        let (search, mut ended) = (finding.search.as_mut()?, Ok(false));
        while ended == Ok(false) && !is_spent(self.context.effort()) {
            ended = guarded(|| search.step(FINDER_TURN));
        }
        finding.generated += self.context.effort().generated - before;
        let end = (ended != Ok(false)).then(|| finding.search.take()).flatten();
        let end = end.map(|mut search| match ended {
            Err(fault @ Halt::Fault(_)) => End::Halt(fault),
            ended => self.searches.judge_finder(finder, search.finish(ended.map(drop))),
        });
        self.note_route(self.name_of(finder));
        end
    }

    /// Frees the finders' memory. They begin again if they are needed.
    pub(super) fn drop_finders(&mut self) -> Result<(), Halt> {
        self.generated = 0;
        for mut search in self.finders.drain(..).filter_map(|finding| finding.search) {
            if let Err(fault @ Halt::Fault(_)) = search.finish(Err(Reason::Incomplete.into())) {
                return Err(fault);
            }
        }
        Ok(())
    }
}
