//! Whether threads pay. The clock decides that, which is safe since it changes no result.
//!
//! They do not if the states are cheap, if a batch is short, or if the cores have other work.

use std::ops::Range;
use std::sync::atomic::{AtomicI64, Ordering::Relaxed};
use std::time::Duration;

/// A search runs alone for this long first, so that it can repay starting the threads.
const WARM_UP: Duration = Duration::from_micros(500);
/// A batch that one thread would finish sooner is not shared, in seconds.
const SHORTEST_SHARED: f64 = 6e-6;
/// States that another core has made are slower to use later, so shared work must be this much quicker.
const WORTH_OF_SHARED_WORK: f64 = 0.9;
/// While the states lie in one core's cache, moving them to another costs about this much for each, in seconds.
const MOVING_A_STATE: f64 = 30e-9;
/// While states are too cheap for that, after each timed batch so many are not even timed.
const UNTIMED: u32 = 15;
/// What sharing may lose at each try, and at most after a long gain, in seconds.
const FIRST_CREDIT: f64 = 0.0005;
const MOST_CREDIT: f64 = 0.005;
const SHORTEST_REST: Duration = Duration::from_millis(2);
const LONGEST_REST: Duration = Duration::from_millis(256);
/// After a batch on one thread, the next may wait this many times as long. It shows how quick one thread now is.
const SHARED_PER_ALONE: u32 = 128;

/// A shared batch that loses more than this, in seconds, has *stalled*: a thread has lost its core, or its allocator has had
/// to tidy up.
const STALL: f64 = 0.0004;
/// Stalls may take this share of the time on one thread, beside what sharing has gained.
const STALL_SHARE: f64 = 0.02;
/// The least and the most that is left for them, in nanoseconds.
const LEAST_FOR_STALLS: i64 = -5_000_000;
const MOST_FOR_STALLS: i64 = 40_000_000;

/// What is left for stalls. All searches have one such fund, since each may be too short to learn that the machine is busy.
pub(super) static FOR_STALLS: AtomicI64 = AtomicI64::new(1_000_000);

/// Compares each shared batch with the time that one thread would have taken. When the losses outweigh the gains, the
/// helpers rest, and for twice as long if their last turn gained nothing.
pub(super) struct Sharing {
    for_stalls: &'static AtomicI64,
    /// Fading sums over the batches on one thread: seconds, parents, and parents with their children.
    alone: [f64; 3],
    /// When it is time for another such batch.
    next_alone: Duration,
    /// The seconds that sharing has saved of late.
    credit: f64,
    rest: Duration,
    rests_until: Duration,
    untimed: u32,
}

impl Sharing {
    pub fn new(for_stalls: &'static AtomicI64) -> Self {
        Self {
            for_stalls,
            alone: [0.0; 3],
            next_alone: Duration::ZERO,
            credit: FIRST_CREDIT,
            rest: SHORTEST_REST,
            rests_until: WARM_UP,
            untimed: 0,
        }
    }

    /// Whether the next batch is to run on one thread without a look at the clock, which a short one would notice.
    pub fn skips_clock(&mut self) -> bool {
        self.untimed.checked_sub(1).inspect(|&left| self.untimed = left).is_some()
    }

    /// Whether to share a batch of this many parents among the `threads`.
    pub fn pays(&mut self, parents: usize, (threads, is_in_cache): (usize, bool), now: Duration) -> bool {
        let [seconds, timed_parents, timed_states] = self.alone;
        let saved = seconds * (1.0 - 1.0 / threads as f64);
        if is_in_cache && saved < MOVING_A_STATE * timed_states {
            self.untimed = UNTIMED;
            return false;
        }
        self.for_stalls.load(Relaxed) > 0
            && (self.rests_until..self.next_alone).contains(&now)
            && seconds * parents as f64 > SHORTEST_SHARED * timed_parents
    }

    /// Notes a batch of this many parents and children.
    pub fn note(&mut self, was_shared: bool, (parents, children): (usize, u64), time: Range<Duration>) {
        let (took, states) = (time.end.saturating_sub(time.start), parents as f64 + children as f64);
        if !was_shared {
            let kept = 0.75f64.max(1.0 - took.as_secs_f64() / 4e-4);
            let batch = [took.as_secs_f64(), parents as f64, states];
            self.alone = std::array::from_fn(|sum| self.alone[sum] * kept + batch[sum]);
            self.next_alone = self.next_alone.max(time.end + (took * SHARED_PER_ALONE).max(SHORTEST_REST));
            return self.fund_stalls(STALL_SHARE * took.as_secs_f64());
        }
        let gain = self.alone[0] / self.alone[2] * states * WORTH_OF_SHARED_WORK - took.as_secs_f64();
        self.fund_stalls(if gain < -STALL { gain } else { gain.max(0.0) / 2.0 });
        self.credit += gain.max(-STALL);
        if self.credit > 4.0 * FIRST_CREDIT {
            (self.credit, self.rest) = (self.credit.min(MOST_CREDIT), SHORTEST_REST);
        } else if self.credit < 0.0 {
            (self.credit, self.rests_until) = (FIRST_CREDIT, time.end + self.rest);
            self.rest = LONGEST_REST.min(2 * self.rest);
        }
    }

    /// Another search's change may be lost, which does no harm.
    fn fund_stalls(&self, seconds: f64) {
        let left = self.for_stalls.load(Relaxed).saturating_add((seconds * 1e9) as i64);
        self.for_stalls.store(left.clamp(LEAST_FOR_STALLS, MOST_FOR_STALLS), Relaxed);
    }
}

#[test]
fn helpers_rest_only_while_they_slow_the_batches() {
    static FUND: AtomicI64 = AtomicI64::new(1);
    let (mut sharing, mut now, work) = (Sharing::new(&FUND), Duration::ZERO, Duration::from_micros(500));
    let mut shared_batches = |shared_time: Duration| {
        let is_shared = |_: &u32| {
            let (began, is_shared) = (now, sharing.pays(100, (2, true), now));
            now += if is_shared { shared_time } else { work };
            sharing.note(is_shared, (100, 400), began..now);
            is_shared
        };
        (0..4000).filter(is_shared).count()
    };
    assert!(shared_batches(work / 2) > 3950);
    assert!(shared_batches(work + work / 4) < 200);
    assert!(shared_batches(10 * work) < 25);
    assert!(shared_batches(work / 2) > 3400);
}
