//! The race between the optimal engines. It knows none of the puzzle's types, and so is compiled once.
//!
//! Every contender is a search that is held between turns, so no work is done twice. The *leader* is the one that has needed
//! the least work for its lower bound. The others get a share of its work that falls the further they lag. That bounds the
//! loss from a wrong first impression, and lets A* prove a finite puzzle unsolvable where IDA* would go on for ever.

mod finders;
mod tables;

use super::contender::{Contender, End, Method};
use super::contest::{Finder, Searches, Traits, Want};
use crate::engine::{Choice, Context, Error, Halt, Reason};
use crate::search::Search;

/// The probe runs alone for this much work, which settles most puzzles. Each other contender gets a quarter as much.
const OPENING: usize = 120_000;
/// IDA* with a pruning joins then. After this many times as much work, which is a few hundred thousand states, so does `Bfs` on a
/// dense index, and IDA* if the states are plain and this share of the probe's children were new, as in a tree.
const SECOND_ENTRY: u64 = 48;
const TREE_LIKE: f64 = 0.6;
/// Otherwise IDA* repeats too much work, and joins only when memory begins to matter.
const LATE_ENTRY: u64 = 128;
/// A contender that does not lag gets one part in this many of the leader's work.
const SHARE: f64 = 8.0;
/// A turn is a small part of a contender's work so far, and at most this many expansions.
const LONGEST_TURN: u64 = 16_384;
/// Under a limit on time or nodes, the race ends at this share of it. The rest goes to improving a route.
const RACE_SHARE: f64 = 0.8;
/// Or at this share, if there is no route yet and a search by novelty might find one.
const RACE_SHARE_WITHOUT_ROUTE: f64 = 0.5;
/// IDA*'s cache takes one of this many shares of the memory, beside the other contenders.
const CACHE_SHARES: u64 = 8;
/// A search that stores states, and lags by less than this, goes on to disk.
const DISK_LAG: f64 = 4.0;
/// The size of the first tables.
const FIRST_STATES: usize = 100_000;

/// The tables that are in use.
struct Derivation {
    states: u64,
    description: String,
}

/// A finder at work.
struct Finding<'a> {
    finder: Finder,
    /// `None` once it has ended.
    search: Option<Box<dyn Search + 'a>>,
    generated: u64,
}

pub(super) struct Race<'a, 's> {
    searches: &'s dyn Searches<'a>,
    context: &'a Context,
    traits: Traits,
    /// The leader first.
    contenders: Vec<Contender<'a>>,
    /// Of all the contenders that there have been, and of the batch's earlier searches.
    work: u64,
    /// The states that the contenders have generated since the finders began.
    generated: u64,
    derivation: Option<Derivation>,
    /// The size of the next tables, and the work at which to think of them again.
    next_tables: Option<(u64, u64)>,
    /// The work at which to look for a route, if there is none in hand.
    next_look: u64,
    /// The engines that are still to join, each with the work at which it does.
    entries: Vec<(Method, u64)>,
    /// The searches for some route that have begun.
    finders: Vec<Finding<'a>>,
    /// Who found the best route so far, and its cost.
    finder: Option<(String, f64)>,
    was_short_of_memory: bool,
}

impl<'a, 's> Race<'a, 's> {
    /// Runs to the end, and says what was chosen. `Ok` means that a claim or a route is in hand.
    pub fn run(searches: &'s dyn Searches<'a>, context: &'a Context) -> Result<(), Halt> {
        let mut race = Self {
            searches,
            context,
            traits: searches.traits(),
            contenders: Vec::new(),
            work: 0,
            generated: 0,
            derivation: None,
            next_tables: None,
            next_look: 0,
            entries: Vec::new(),
            finders: Vec::new(),
            finder: None,
            was_short_of_memory: false,
        };
        let ended = race.prove();
        if let Err(Halt::Stopped(reason)) = ended {
            race.contenders.first().inspect(|leader| race.tell(leader.method, "was ahead when the search stopped"));
            while !race.contenders.is_empty() {
                race.retire(0)?;
            }
            if matches!(reason, Reason::Time | Reason::Nodes | Reason::Memory | Reason::Disk)
                && race.use_what_is_left()?
            {
                return Ok(());
            }
            race.drop_finders()?;
            if let Some((engine, _)) = race.finder.take() {
                let reason = match race.traits.want {
                    Want::AnyRoute => "it was the first to find a route",
                    Want::Cheapest if race.is_proved() => "it found the best route, and the others proved it cheapest",
                    Want::Cheapest => "it found the best route, and no proof came in time",
                };
                context.offer_choice(Choice { reason: reason.to_owned(), engine });
                return Ok(());
            }
        }
        ended
    }

    fn prove(&mut self) -> Result<(), Halt> {
        if self.traits.has_checkpoint {
            return self.go_to_disk("the work folder holds a search that it began");
        }
        let opening = self.context.threshold(OPENING) as u64;
        self.enter(Method::AStar)?;
        while self.work < opening && self.contenders[0].method != Method::IdaStar {
            if self.take_turn(0, "needed few states, so no other engine was tried")? {
                return Ok(());
            }
        }

        let (kept, mut booked) = (self.searches.kept_size(), self.searches.add_work(0));
        self.work += booked;
        self.next_look = self.work;
        if self.traits.has_patterns || kept.is_some() {
            self.next_tables = Some((kept.unwrap_or(self.context.threshold(FIRST_STATES).max(1) as u64), 0));
        }
        if !self.was_short_of_memory {
            let (probe, traits) = (&self.contenders[0], self.traits);
            let is_tree = !traits.owns_heap && probe.search.new_share() > TREE_LIKE;
            let openings = if is_tree { SECOND_ENTRY } else { LATE_ENTRY } * u64::from(!traits.has_pruning);
            self.entries.push((Method::IdaStar, self.work + openings * opening));
            // Without a dense index it is little quicker over a state than A* is.
            if traits.most_states < u64::MAX && probe.method != Method::Bfs {
                self.entries.push((Method::Bfs, self.work + SECOND_ENTRY * opening));
            }
            if traits.has_reverse {
                self.enter(Method::Bidirectional)?;
            }
        }
        let ended = self.take_turns(opening);
        booked = self.work - booked;
        self.searches.add_work(booked);
        ended
    }

    fn take_turns(&mut self, opening: u64) -> Result<(), Halt> {
        // What a route within the limit on depth costs at most. The margin is for the rounding of floats.
        let deepest = self.context.limits().depth.zip(self.traits.dearest_move);
        let deepest = deepest.map(|(depth, dearest)| depth as f64 * dearest * (1.0 + 1e-4));
        loop {
            if deepest.is_some_and(|cost| self.contenders[0].bound() > cost) {
                return Err(Reason::Depth.into());
            }
            self.consider_tables()?;
            if let Some(&(method, _)) = self.entries.iter().find(|&&(_, due)| self.work >= due) {
                self.enter(method)?;
            }
            if self.work >= self.next_look && self.traits.want == Want::Cheapest && self.keep_route_in_hand(opening)? {
                return Ok(());
            }
            if self.is_proved() {
                return Err(Reason::Incomplete.into());
            }
            self.spare_memory()?;

            let leader = &self.contenders[0];
            // `Bfs` is so quick on a dense index that it could have met every state by now.
            let could_have_swept = leader.work / self.branching() > self.traits.most_states;
            let is_due = |other: &Contender<'_>| {
                let lag = other.lag(leader);
                (other.work as f64) < (opening as f64 / 4.0 / lag.sqrt()).max(leader.work as f64 / SHARE / lag)
                    || (other.method == Method::Bfs && could_have_swept)
            };
            let place = (1..self.contenders.len()).find(|&place| is_due(&self.contenders[place])).unwrap_or(0);
            let why = if place == 0 { "raised its lower bound with the least work" } else { "was the first to finish" };
            if self.take_turn(place, why)? {
                return Ok(());
            }
            self.rank();
        }
    }

    fn enter(&mut self, method: Method) -> Result<(), Halt> {
        self.entries.retain(|&(other, _)| other != method);
        let search = self.searches.begin(method, if self.was_short_of_memory { 1 } else { CACHE_SHARES })?;
        self.contenders.push(Contender::new(search, self.traits.owns_heap));
        Ok(())
    }

    /// Ends a contender's search, and takes whatever it has found.
    fn retire(&mut self, place: usize) -> Result<(), Halt> {
        let mut contender = self.contenders.remove(place);
        let end = self.searches.judge(contender.search.finish(Err(Reason::Incomplete.into())), false);
        self.note_route(self.config(contender.method));
        if let End::Halt(fault @ Halt::Fault(_)) = end { Err(fault) } else { Ok(()) }
    }

    fn rank(&mut self) {
        let contenders = &self.contenders;
        if let Some(place) = (1..contenders.len()).find(|&place| contenders[place].is_ahead_of(&contenders[0])) {
            self.contenders[..=place].rotate_right(1);
        }
    }

    /// Says whether the puzzle is settled. `why` is the reason to give if this contender settles it.
    fn take_turn(&mut self, place: usize, why: &str) -> Result<bool, Halt> {
        if self.traits.want == Want::AnyRoute && self.race_finders()? {
            return Ok(true);
        }
        let (before, limits) = (self.context.effort(), self.context.limits());
        let share = match self.traits.want {
            Want::AnyRoute => 1.0,
            Want::Cheapest if self.traits.has_features && self.finder.is_none() => RACE_SHARE_WITHOUT_ROUTE,
            Want::Cheapest => RACE_SHARE,
        };
        if limits.time.is_some_and(|limit| before.elapsed > limit.mul_f64(share)) {
            return Err(Reason::Time.into());
        }
        // What is left of a small limit would find no route.
        if limits.nodes.is_some_and(|limit| limit >= 1000 && before.expanded as f64 > limit as f64 * share) {
            return Err(Reason::Nodes.into());
        }
        // Long turns suit threads, and short ones a limit that must leave time for a route.
        let is_alone = self.contenders.len() == 1 && self.traits.want == Want::Cheapest;
        let is_free = is_alone && !self.context.is_limited() && limits.depth.is_none();
        let contender = &mut self.contenders[place];
        let turn = if is_free { contender.expanded / 4 + 256 } else { contender.expanded / 16 + 8 };
        let is_over = contender.search.step(turn.min(LONGEST_TURN) as usize);
        let after = self.context.effort();
        self.work += contender.book(after.expanded - before.expanded, after.generated - before.generated);
        self.generated += after.generated - before.generated;
        if is_over == Ok(false) {
            return Ok(false);
        }

        let (method, suits_disk) = (contender.method, self.suits_disk());
        let end =
            self.searches.judge(self.contenders.remove(place).search.finish(is_over.map(drop)), method.is_informed());
        self.note_route(self.config(method));
        self.tell(method, if end == End::Proof { why } else { "was at work when the search stopped" });
        let others_go_on = !method.is_informed() && !self.contenders.is_empty();
        match end {
            End::Proof => return Ok(true),
            End::Halt(Halt::Stopped(Reason::Memory)) if suits_disk => {
                return self.go_to_disk("the best engine in memory ran out of it").map(|()| true);
            }
            End::Halt(Halt::Stopped(Reason::Memory)) => self.do_with_less_memory(method, place == 0)?,
            // A blind search meets sums, and routes beyond the limit on depth, that the others would not.
            End::Route if others_go_on => {}
            End::Halt(Halt::Fault(error)) if others_go_on && matches!(*error, Error::BadCost(_)) => {}
            End::Route | End::Halt(Halt::Stopped(Reason::Depth))
                if method != Method::Bfs && self.may_miss_short_route() =>
            {
                return self.settle_depth();
            }
            End::Route if !method.is_informed() => self.enter(Method::AStar)?,
            End::Route => return Err(if limits.depth.is_some() { Reason::Depth } else { Reason::Cost }.into()),
            End::Halt(halt) => return Err(halt),
        }
        Ok(false)
    }

    /// The other engines keep only the cheapest way to each state, which may be too long where a dearer one is not.
    fn may_miss_short_route(&self) -> bool {
        self.context.limits().depth.is_some() && self.searches.best().is_none()
    }

    /// Ends the race, and lets `Bfs` say whether any route is within the limit on depth.
    fn settle_depth(&mut self) -> Result<bool, Halt> {
        while !self.contenders.is_empty() {
            self.retire(0)?;
        }
        self.context.review_memory();
        self.enter(Method::Bfs)?;
        let mut bfs = self.contenders.remove(0).search;
        let ended = bfs.step(usize::MAX).map(drop);
        let end = self.searches.judge(bfs.finish(ended), false);
        self.note_route(self.config(Method::Bfs));
        self.tell(Method::Bfs, "is the one that finds every route within the limit on depth");
        end.as_last().map(|()| true)
    }

    /// Once a quarter of the memory is used, only one contender may go on storing states.
    fn spare_memory(&mut self) -> Result<(), Halt> {
        let (limit, left) = (self.context.limits().memory.unwrap_or(0), self.context.memory_left().unwrap_or(0));
        let storing = |race: &Self| {
            (0..race.contenders.len())
                .filter(|&place| race.contenders[place].method.stores_states())
                .collect::<Vec<_>>()
        };
        while left < limit - limit / 4
            && let [first, second, ..] = storing(self)[..]
        {
            let is_second_better = self.contenders[second].is_ahead_of(&self.contenders[first]);
            self.retire(if is_second_better { first } else { second })?;
            self.context.review_memory();
        }
        Ok(())
    }

    /// IDA* is the better hope with pattern databases, or if it is far ahead.
    fn suits_disk(&self) -> bool {
        let is_close =
            |other: &Contender<'_>| other.method.stores_states() && other.lag(&self.contenders[0]) < DISK_LAG;
        self.contenders.iter().any(is_close)
            && self.traits.may_use_disk
            && !self.traits.has_patterns
            && self.derivation.is_none()
    }

    /// Ends the race, and lets `DiskAStar` have all that is left.
    fn go_to_disk(&mut self, why: &str) -> Result<(), Halt> {
        while !self.contenders.is_empty() {
            self.retire(0)?;
        }
        self.context.review_memory();
        self.context.offer_choice(Choice { engine: "DiskAStar".to_owned(), reason: why.to_owned() });
        self.searches.search_on_disk().as_last()
    }

    /// After `method` has run out of memory.
    fn do_with_less_memory(&mut self, method: Method, was_leader: bool) -> Result<(), Halt> {
        if !method.stores_states() && self.contenders.is_empty() {
            return Err(Reason::Memory.into());
        }
        self.was_short_of_memory = true;
        self.entries.retain(|(method, _)| !method.stores_states());
        self.drop_finders()?;
        // An IDA* that was behind has little to lose, and begins again with a larger cache.
        while let Some(place) = self.contenders.iter().position(|other| was_leader || other.method.stores_states()) {
            self.retire(place)?;
        }
        self.context.review_memory();
        if self.contenders.is_empty() {
            self.enter(Method::IdaStar)?;
        }
        // The memory that is free again can hold the states near the goals.
        if self.traits.has_reverse && self.derivation.is_none() {
            self.next_tables.get_or_insert((self.context.threshold(FIRST_STATES).max(1) as u64, 0));
        }
        Ok(())
    }

    /// A state and its children, on average.
    fn branching(&self) -> u64 {
        let effort = self.context.effort();
        effort.generated / effort.expanded.max(1) + 1
    }

    fn is_proved(&self) -> bool {
        self.searches.best().is_some_and(|(_, is_proved)| is_proved)
    }

    /// Credits `engine` if the best route is new.
    fn note_route(&mut self, engine: String) {
        let best = self.searches.best().map(|(cost, _)| cost);
        if best != self.finder.as_ref().map(|&(_, cost)| cost) {
            self.finder = best.map(|cost| (engine, cost));
        }
    }

    fn with_tables(&self, engine: &str) -> String {
        match &self.derivation {
            Some(Derivation { states, .. }) => format!("Derived(engine: {engine}, states: {states})"),
            None => engine.to_owned(),
        }
    }

    fn config(&self, method: Method) -> String {
        let name = format!("{method:?}");
        if method.is_informed() { self.with_tables(&name) } else { name }
    }

    fn tell(&self, method: Method, why: &str) {
        let mut reason = match () {
            () if self.was_short_of_memory => "the engines that store states ran out of memory".to_owned(),
            () => format!("it {why}"),
        };
        if let Some(tables) = self.derivation.as_ref().filter(|_| method.is_informed()) {
            reason += &format!("; the heuristic is {}", tables.description);
        }
        self.context.offer_choice(Choice { engine: self.config(method), reason });
    }
}
