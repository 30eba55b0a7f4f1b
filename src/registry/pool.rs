//! Helpers on `rayon`'s pool, for rounds that may last only microseconds.
//!
//! A scope of `rayon`'s would put the caller to sleep in each round, and make it wait for tasks that no thread has begun. That
//! costs more than most batches take. Here the caller works too, and waits only for helpers that have joined the round.
//! A helper spins briefly between rounds, and then goes back to the pool.
#![allow(unsafe_code)]

use std::error::Error;
use std::sync::atomic::{AtomicBool, AtomicPtr, AtomicU64, Ordering::SeqCst};
use std::sync::{Arc, LazyLock};
use std::thread;
use std::time::Duration;

use crate::engine::Stopwatch;

/// More threads than this are not used. WebAssembly cannot start any.
pub(super) const MOST_THREADS: usize = if cfg!(target_family = "wasm") { 1 } else { 256 };
/// As on a main thread, so that a puzzle that recurses has as much room on any.
pub(crate) const STACK_BYTES: usize = 8 << 20;
/// A thread spins for this long before it yields its core, and a helper waits for this long before it leaves.
const SPIN: Duration = Duration::from_micros(30);
const IDLE: Duration = Duration::from_micros(200);

/// The parts of [`Shared::gate`]: the helpers that are in the round, whether more may join, and the round's number.
const INSIDE: u64 = OPEN - 1;
const OPEN: u64 = 1 << 16;
const ROUND: u64 = 2 * OPEN;
const DISMISSED: u64 = !(ROUND - 1);

/// Gets the number of its thread. The caller's is 0.
type Task<'a> = &'a (dyn Fn(usize) + Sync);

/// How many threads this process can run at once.
pub(super) fn cores() -> usize {
    static CORES: LazyLock<usize> = LazyLock::new(|| thread::available_parallelism().map_or(1, Into::into));
    MOST_THREADS.min(*CORES)
}

/// The threads of the pool that the caller is in, or else of the global one. 0 if the system refuses to start that.
fn pool_size() -> usize {
    // Only a failure to start a thread has a source. Any other says that the program has built the pool already.
    static HAS_GLOBAL_POOL: LazyLock<bool> = LazyLock::new(|| {
        let built = rayon_core::ThreadPoolBuilder::new().stack_size(STACK_BYTES).build_global();
        built.err().is_none_or(|error| error.source().is_none())
    });
    let has_pool = MOST_THREADS > 1 && (rayon_core::current_thread_index().is_some() || *HAS_GLOBAL_POOL);
    if has_pool { rayon_core::current_num_threads() } else { 0 }
}

#[derive(Default)]
pub(super) struct Helpers {
    shared: Arc<Shared>,
    /// For each helper, whether it has been spawned and has not left.
    seats: Vec<Arc<AtomicBool>>,
}

#[derive(Default)]
struct Shared {
    gate: AtomicU64,
    /// Points to the task and the number of helpers that it is for, while any may be inside.
    round: AtomicPtr<(Task<'static>, usize)>,
}

impl Helpers {
    /// Calls `task` on this thread, and on up to `count` others that are free in time. It must not panic on those.
    pub fn run(&mut self, count: usize, task: Task<'_>) {
        // The caller takes the place of one of the pool's threads.
        let count = if count == 0 { 0 } else { count.min(pool_size().saturating_sub(1)) };
        let (round, shared) = ((task, count), &self.shared);
        shared.round.store(std::ptr::from_ref(&round).cast_mut().cast(), SeqCst);
        shared.gate.fetch_add(ROUND + OPEN, SeqCst);
        let _close = Close(shared);
        self.seats.resize_with(count.max(self.seats.len()), Arc::default);
        for (seat, number) in self.seats.iter().zip(1..=count) {
            if !seat.load(SeqCst) && !seat.swap(true, SeqCst) {
                let (shared, seat) = (Arc::clone(shared), Arc::clone(seat));
                rayon_core::spawn(move || shared.help(number, &seat));
            }
        }
        task(0);
    }

    /// Calls `task` once with each number below `parts`. A thread takes its own part first, for the sake of its cache, and then
    /// any that nobody has begun.
    pub fn share(&mut self, parts: usize, task: Task<'_>) {
        let are_taken = Vec::from_iter((0..parts).map(|_| AtomicBool::new(false)));
        let is_free = |&part: &usize| !are_taken[part].swap(true, SeqCst);
        self.run(parts.saturating_sub(1), &|number| (number..parts).chain(0..number).filter(is_free).for_each(task));
    }
}

impl Drop for Helpers {
    fn drop(&mut self) {
        self.shared.gate.store(DISMISSED, SeqCst);
    }
}

/// Ends a round, even if the caller's part of it has panicked.
struct Close<'a>(&'a Shared);

impl Drop for Close<'_> {
    fn drop(&mut self) {
        self.0.gate.fetch_and(!OPEN, SeqCst);
        let is_empty = || self.0.gate.load(SeqCst) & INSIDE == 0;
        if !wait_until(is_empty, 5 * IDLE) {
            while !is_empty() {
                thread::sleep(IDLE / 4);
            }
        }
    }
}

impl Shared {
    fn help(&self, number: usize, seat: &AtomicBool) {
        let mut last_round = 0;
        loop {
            let is_new = |gate: u64| gate & OPEN != 0 && gate / ROUND != last_round;
            let has_news = || [self.gate.load(SeqCst)].iter().any(|&gate| is_new(gate) || gate == DISMISSED);
            if !wait_until(has_news, IDLE) {
                seat.store(false, SeqCst);
                // The caller may have opened a round, and seen the seat still taken.
                if !has_news() || seat.swap(true, SeqCst) {
                    return;
                }
            }
            match self.gate.fetch_update(SeqCst, SeqCst, |gate| is_new(gate).then_some(gate + 1)) {
                Ok(gate) => last_round = gate / ROUND,
                Err(DISMISSED) => return,
                Err(_) => continue,
            }
            // SAFETY: this helper joined while the gate was open. `run` stored the pointer before it opened the gate, and
            // neither returns nor unwinds until it has closed the gate and every helper has left. So the pair, and all that
            // the task borrows, outlive this call. The task is `Sync`. If it panics, `rayon` aborts the process.
            let (task, count) = unsafe { *self.round.load(SeqCst) };
            let is_wanted = number <= count;
            if is_wanted {
                task(number);
            }
            self.gate.fetch_sub(1, SeqCst);
            if !is_wanted {
                return seat.store(false, SeqCst);
            }
        }
    }
}

/// Says whether it was ready within the `patience`.
fn wait_until(is_ready: impl Fn() -> bool, patience: Duration) -> bool {
    let stopwatch = Stopwatch::start();
    while !is_ready() {
        match stopwatch.elapsed() {
            waited if waited > patience => return false,
            waited if waited > SPIN => thread::yield_now(),
            _ => std::hint::spin_loop(),
        }
    }
    true
}

#[test]
fn no_helper_outlives_the_round_that_it_joined() {
    let (mut helpers, mut has_had_help) = (Helpers::default(), false);
    let pool = rayon_core::ThreadPoolBuilder::new().num_threads(4).build().unwrap();
    pool.install(|| {
        for round in 0..if cfg!(miri) { 30 } else { 3000 } {
            let (calls, count) = (Vec::from_iter((0..4).map(|_| AtomicU64::new(0))), 1 + round % 3);
            helpers.run(count, &|number| {
                // Long enough for a helper to come, and now and then for it to leave.
                thread::sleep(if round % 100 == 0 { 5 * IDLE } else { Duration::from_micros(1) });
                calls[number].fetch_add(1, SeqCst);
            });
            let calls = Vec::from_iter(calls.into_iter().map(AtomicU64::into_inner));
            assert!(calls[0] == 1 && calls[count + 1..].iter().all(|&calls| calls == 0), "{calls:?}");
            has_had_help |= calls[1] > 0;
        }
    });
    assert!(has_had_help);
}
