//! Whether helpers pay. On a busy machine a round waits for whichever thread has lost its core, and one thread is quicker.

use std::time::Duration;

/// Work takes about a third longer when its data passes between cores.
const WORTH_OF_SHARED_WORK: f64 = 0.75;
/// Past gains excuse at most this much loss, in seconds.
const MOST_CREDIT: f64 = 0.02;
const FIRST_CREDIT: f64 = 0.001;
const SHORTEST_REST: Duration = Duration::from_millis(4);
const LONGEST_REST: Duration = Duration::from_millis(256);

/// Compares each shared round with the time that one thread would have taken. When the losses outweigh the gains, the
/// helpers rest, and for twice as long if their last turn gained nothing.
pub(super) struct Sharing {
    /// The seconds that sharing has saved of late.
    credit: f64,
    rest: Duration,
    rests_until: Duration,
}

impl Sharing {
    pub fn new() -> Self {
        Self { credit: FIRST_CREDIT, rest: SHORTEST_REST, rests_until: Duration::ZERO }
    }

    pub fn pays(&self, now: Duration) -> bool {
        now >= self.rests_until
    }

    /// Notes a shared round whose tasks had cores for `work` in all.
    pub fn note(&mut self, work: Duration, began: Duration, ended: Duration) {
        self.credit += work.as_secs_f64() * WORTH_OF_SHARED_WORK - ended.saturating_sub(began).as_secs_f64();
        if self.credit > MOST_CREDIT {
            (self.credit, self.rest) = (MOST_CREDIT, SHORTEST_REST);
        } else if self.credit < 0.0 {
            (self.credit, self.rests_until) = (FIRST_CREDIT, ended + self.rest);
            self.rest = LONGEST_REST.min(2 * self.rest);
        }
    }
}

#[test]
fn helpers_rest_only_while_they_slow_the_rounds() {
    let (mut sharing, mut now, work) = (Sharing::new(), Duration::ZERO, Duration::from_millis(1));
    let mut shared_rounds = |shared_time: Duration| {
        let is_shared = |_: &u32| {
            let (began, is_shared) = (now, sharing.pays(now));
            now += if is_shared { shared_time } else { work };
            if is_shared {
                sharing.note(work, began, now);
            }
            is_shared
        };
        (0..2000).filter(is_shared).count()
    };
    assert_eq!(shared_rounds(work / 2), 2000);
    assert!(shared_rounds(3 * work) < 30);
    assert!(shared_rounds(work / 2) > 1700);
}
