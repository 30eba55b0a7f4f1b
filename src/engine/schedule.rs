//! When a search tests the contracts that it rests on: in its first states, and then ever more rarely.
//!
//! A thread's searches of one type of puzzle count as one long search. Each tests fewer of its first states than the
//! last, so that a million tiny searches do not pay for a million openings. Any breach starts that count again.

use std::cell::Cell;
use std::fmt::Debug;
use std::sync::atomic::{AtomicU32, AtomicU64, Ordering::Relaxed};
use std::time::Duration;

use super::{Error, Halt, Stopwatch};
use crate::contracts::Breach;
use crate::machine::thread_clock;
use crate::puzzle::Dice;

/// How many of its first states a search tests, unless the thread has run many like it.
const FULL_OPENING: u32 = 32;
/// The opening has halved after this many searches.
const HALF_LIFE: u32 = 16;
/// After the opening, a test of one move takes about as long as five expansions, and comes once in at least this many.
const GAP: u64 = 1024;
/// However slow the puzzle, tests are left out while they have taken this long and a hundredth of the search's time.
const FREE_TIME: Duration = Duration::from_millis(20);

thread_local! {
    /// Some kinds of search, each with how many this thread has begun. A kind that loses its place is only tested more.
    static SEARCHES: [Cell<(usize, u32)>; 16] = const { [const { Cell::new((0, 0)) }; 16] };
}

/// The error for a contract that is broken at `state`. The thread's next searches get their full openings.
#[cold]
pub(crate) fn breached(breach: &Breach, state: &dyn Debug) -> Halt {
    SEARCHES.with(|searches| searches.iter().for_each(|place| place.set((0, 0))));
    Error::BadPuzzle(breach.explain(state)).into()
}

/// The same for whatever a test of `state` has found.
pub(crate) fn blame(state: &dyn Debug, tested: Result<(), Breach>) -> Result<(), Halt> {
    tested.map_err(|breach| breached(&breach, state))
}

/// How many searches of this kind the thread has begun before.
fn count_search(kind: usize) -> u32 {
    SEARCHES.with(|searches| {
        let place = &searches[Dice::new(kind as u64).below(searches.len())];
        let before = if place.get().0 == kind { place.get().1 } else { 0 };
        place.set((kind, before.checked_add(1).unwrap_or(u32::MAX / 2)));
        before
    })
}

/// The tests of one set of contracts in one search. Threads may race for it, which only moves a test.
#[derive(Default)]
pub(crate) struct Schedule {
    /// The search's count of expansions at which the next test is due.
    due: AtomicU64,
    /// The sum of the gaps so far.
    covered: AtomicU64,
    /// The length of the opening, plus 1. It is 0 until the first expansion.
    opening: AtomicU32,
    spent_nanos: AtomicU64,
}

/// What to test in one state.
#[derive(Clone, Copy)]
pub(crate) struct Sample {
    /// How many expansions came before it, about.
    pub number: u64,
    /// The most moves to test. It is above 1 only in the opening.
    pub moves: usize,
}

impl Schedule {
    /// The sample to take from expansion number `now`, if any, and how many expansions then need not ask. `kind` tells one
    /// type of puzzle and set of contracts from another, and `weight` says how many times dearer than usual a test is.
    #[inline]
    pub fn next(&self, now: u64, kind: usize, weight: u64) -> (Option<Sample>, u64) {
        let opening = self.opening.load(Relaxed).checked_sub(1).unwrap_or_else(|| self.begin(now, kind, weight));
        let (number, opening) = (self.covered.load(Relaxed), u64::from(opening));
        if let Some(wait) = self.due.load(Relaxed).checked_sub(now + 1).filter(|_| number >= opening) {
            return (None, wait);
        }
        let usual = weight * GAP + number / 256;
        let gap = match opening {
            _ if number < opening => 1,
            0 => usual,
            _ => usual.min(number.saturating_mul((u64::from(FULL_OPENING) / opening).pow(2)) / 4),
        };
        self.covered.store(number + gap, Relaxed);
        self.due.store(now + gap, Relaxed);
        (Some(Sample { number, moves: if number < opening { opening as usize } else { 1 } }), gap - 1)
    }

    /// Whether the search has begun its opening, and not yet finished it.
    pub fn is_in_opening(&self) -> bool {
        self.covered.load(Relaxed) + 1 < u64::from(self.opening.load(Relaxed))
    }

    /// Runs a test, if a search that has taken `elapsed` can afford it. Time without a core is not the test's.
    pub fn afford<E>(&self, elapsed: Duration, test: &mut dyn FnMut() -> Result<(), E>) -> Result<(), E> {
        if Duration::from_nanos(self.spent_nanos.load(Relaxed)) > FREE_TIME + elapsed / 100 {
            return Ok(());
        }
        let stopwatch = Stopwatch::start();
        let clock = || thread_clock().unwrap_or_else(|| stopwatch.elapsed().as_nanos() as u64);
        let (began, tested) = (clock(), test());
        self.spent_nanos.fetch_add(clock().saturating_sub(began), Relaxed);
        tested
    }

    fn begin(&self, now: u64, kind: usize, weight: u64) -> u32 {
        let before = count_search(kind);
        let opening = FULL_OPENING * HALF_LIFE / HALF_LIFE.saturating_add(before);
        if opening == 0 {
            self.due.store(now + Dice::new(before.into()).bits() % (weight * GAP), Relaxed);
        }
        self.opening.store(opening + 1, Relaxed);
        opening
    }
}

#[test]
fn the_first_states_are_tested_and_then_under_one_in_a_thousand() {
    let tested = |expansions: u64| {
        let schedule = Schedule::default();
        (0..expansions).filter(|&now| schedule.next(now, 7, 1).0.is_some()).collect::<Vec<_>>()
    };
    let long = tested(1_000_000);
    assert!(long.starts_with(&Vec::from_iter(0..32)) && (300..1000).contains(&long.len()), "{long:?}");
    assert!(long.windows(3).all(|three| three[2] - three[1] >= three[1] - three[0]));

    (0..1000).for_each(|_| drop(tested(30)));
    assert!((200..400).contains(&(0..10_000).flat_map(|_| tested(30)).count()));
    breached(&crate::contracts::dense::overflow(1, 1), &"a state");
    assert_eq!(tested(30).len(), 30);
}
