//! One engine in the race: the work that it has had, and how its lower bound rose with that.

use crate::Puzzle;
use crate::engine::{Halt, Reason};
use crate::engines::bidirectional::BothEnds;
use crate::engines::ida_star::Deepening;
use crate::search::Search;

/// Less work than this says little about an engine.
const LEAST_TELLING_WORK: u64 = 10_000;
/// The lead changes only for a difference in work of this many times.
const MARGIN: f64 = 1.125;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Method {
    AStar,
    IdaStar,
    Bidirectional,
    Bfs,
}

impl Method {
    /// Whether it asks the heuristic.
    pub fn is_informed(self) -> bool {
        matches!(self, Self::AStar | Self::IdaStar)
    }

    /// Whether it stores every state that it meets.
    pub fn stores_states(self) -> bool {
        self != Self::IdaStar
    }
}

/// How a search has ended. The route itself stays with those who know its type.
#[derive(Clone, Debug, PartialEq)]
pub(super) enum End {
    /// It proved a route cheapest, or that there is none.
    Proof,
    /// It has offered a route that it did not prove, or that is beyond a limit.
    Route,
    Halt(Halt),
}

impl End {
    /// How the race ends if this search was its last.
    pub fn as_last(&self) -> Result<(), Halt> {
        match self {
            Self::Proof => Ok(()),
            Self::Route => Err(Reason::Depth.into()),
            Self::Halt(halt) => Err(halt.clone()),
        }
    }
}

/// A search that proves its route cheapest.
pub(super) trait Contestant: Search {
    fn method(&self) -> Method;

    /// What this search alone has proved that any route costs.
    fn bound(&self) -> f64;

    /// Whether its tables fit in the processor's cache.
    fn is_light(&self) -> bool {
        false
    }

    /// The share of its children that were new, if it knows.
    fn new_share(&self) -> f64 {
        0.0
    }
}

impl<P: Puzzle> Contestant for Deepening<'_, P> {
    fn method(&self) -> Method {
        Method::IdaStar
    }
    fn bound(&self) -> f64 {
        self.bound()
    }
    fn is_light(&self) -> bool {
        self.has_small_cache()
    }
}

impl Contestant for BothEnds<'_> {
    fn method(&self) -> Method {
        Method::Bidirectional
    }
    fn bound(&self) -> f64 {
        self.bound()
    }
}

pub(super) struct Contender<'a> {
    pub method: Method,
    pub search: Box<dyn Contestant + 'a>,
    owns_heap: bool,
    pub expanded: u64,
    pub work: u64,
    /// Each new bound, with the work at which it was first proved.
    milestones: Vec<(f64, u64)>,
}

impl<'a> Contender<'a> {
    pub fn new(search: Box<dyn Contestant + 'a>, owns_heap: bool) -> Self {
        Self { method: search.method(), search, owns_heap, expanded: 0, work: 0, milestones: Vec::new() }
    }

    /// About how long it takes over a state. Most of that is waiting for memory, or the puzzle's own time, which is unknown
    /// but more for states that own a heap.
    fn weight(&self) -> u64 {
        match self.method {
            _ if self.search.is_light() => 2 + u64::from(self.owns_heap),
            Method::Bfs => 3,
            _ => 6,
        }
    }

    /// Books a turn, and returns its work.
    pub fn book(&mut self, expanded: u64, generated: u64) -> u64 {
        self.method = self.search.method();
        let work = (expanded + generated).max(1) * self.weight();
        (self.expanded, self.work) = (self.expanded + expanded, self.work + work);
        let bound = self.search.bound();
        if bound > self.bound() {
            self.milestones.push((bound, self.work));
        }
        work
    }

    pub fn bound(&self) -> f64 {
        self.milestones.last().map_or(0.0, |&(bound, _)| bound)
    }

    /// The work at which its bound first was no longer `too_low`.
    fn work_until(&self, too_low: impl Fn(f64) -> bool) -> Option<u64> {
        let place = self.milestones.partition_point(|&(bound, _)| too_low(bound));
        self.milestones.get(place).map(|&(_, work)| work.max(LEAST_TELLING_WORK))
    }

    /// Whether `other` is known to lag, or this reached its bound with less work than `other` did and may yet pass it with less.
    pub fn is_ahead_of(&self, other: &Self) -> bool {
        let to_reach = |contender: &Self| contender.work_until(|bound| bound < self.bound());
        let was_sooner =
            to_reach(self).is_some_and(|own| own as f64 * MARGIN < to_reach(other).unwrap_or(other.work) as f64);
        other.lag(self) > MARGIN || (was_sooner && self.lag(other) <= 1.0)
    }

    /// How many times as much work as `other` it is known to need.
    pub fn lag(&self, other: &Self) -> f64 {
        let to_pass = other.work_until(|bound| bound <= self.bound());
        to_pass.map_or(1.0, |theirs| (self.work as f64 / theirs as f64).max(1.0))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::search::Outcome;

    struct Idle;

    impl Search for Idle {
        fn step(&mut self, _: usize) -> Result<bool, Halt> {
            Ok(false)
        }
        fn finish(&mut self, _: Result<(), Halt>) -> Result<Outcome, Halt> {
            Err(Reason::Incomplete.into())
        }
    }

    impl Contestant for Idle {
        fn method(&self) -> Method {
            Method::AStar
        }
        fn bound(&self) -> f64 {
            0.0
        }
    }

    fn after(work: u64, milestones: &[(f64, u64)]) -> Contender<'static> {
        Contender { work, milestones: milestones.to_vec(), ..Contender::new(Box::new(Idle), false) }
    }

    #[test]
    fn a_newcomer_with_a_quick_start_loses_the_lead_as_soon_as_it_lags() {
        let veteran = after(15_000_000, &[(10.0, 20_000), (20.0, 100_000), (90.0, 14_000_000)]);
        let newcomer = |work| after(work, &[(10.0, 100)]);
        assert!(newcomer(5_000).is_ahead_of(&veteran) && !veteran.is_ahead_of(&newcomer(5_000)));
        assert!(veteran.is_ahead_of(&newcomer(200_000)) && !newcomer(200_000).is_ahead_of(&veteran));
    }
}
