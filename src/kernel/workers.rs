//! A pool of threads that work in rounds.
//!
//! A round is one task for each part. A worker takes its own part first, for the sake of its cache, and then any that
//! nobody has begun. So no round waits for a thread that the system has not run, and one core is enough for any number
//! of workers. What a task does never depends on who runs it, so results repeat.

use std::ops::ControlFlow;
use std::sync::atomic::Ordering::{AcqRel, Acquire, Relaxed, Release};
use std::sync::atomic::{AtomicU64, AtomicUsize};
use std::sync::{Mutex, MutexGuard, OnceLock, PoisonError};
use std::thread::{self, Thread};
use std::time::Duration;

use super::sharing::Sharing;
use crate::engine::{Halt, Stopwatch, catch_panic, thread_clock};

/// More threads than this are not started. WebAssembly cannot start any.
const MOST_THREADS: usize = if cfg!(target_family = "wasm") { 1 } else { 256 };
/// A worker waits this long before it sleeps, which is about what waking costs.
const SPIN: Duration = Duration::from_micros(60);
const CLOSED: u64 = u64::MAX;

/// How many threads an option `threads` means: 0 is every core, and 256 is the most.
#[inline]
pub fn thread_count(threads: usize) -> usize {
    if threads == 0 { cores() } else { threads }.min(MOST_THREADS)
}

fn cores() -> usize {
    thread::available_parallelism().map_or(1, Into::into)
}

/// Calls `work` on all the `parts`, with up to a thread for each, and then `between` on this thread alone. It repeats
/// that until `between` breaks. A halt or a panic in any part ends it once the others have finished the round.
///
/// No part may wait for another within a round: on a busy machine, one thread takes them in turn.
///
/// ```
/// use std::ops::ControlFlow;
///
/// let mut counts = [1, 2, 3];
/// let double = |count: &mut u32| Ok(*count *= 2);
/// puzzle_search::kernel::in_rounds(&mut counts, double, |counts| {
///     Ok(if *counts[0] < 8 { ControlFlow::Continue(()) } else { ControlFlow::Break(()) })
/// })?;
/// assert_eq!(counts, [8, 16, 24]);
/// # Ok::<(), puzzle_search::engine::Halt>(())
/// ```
pub fn in_rounds<T: Send>(
    parts: &mut [T],
    work: impl Fn(&mut T) -> Result<(), Halt> + Sync,
    mut between: impl FnMut(&mut [&mut T]) -> Result<ControlFlow<()>, Halt>,
) -> Result<(), Halt> {
    let cells: Vec<Mutex<&mut T>> = parts.iter_mut().map(Mutex::new).collect();
    run(cells.len(), &|part| work(&mut lock(&cells[part])), &mut || {
        let mut guards: Vec<_> = cells.iter().map(lock).collect();
        between(&mut guards.iter_mut().map(|guard| &mut ***guard).collect::<Vec<_>>())
    })
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

type Task<'a> = &'a (dyn Fn(usize) -> Result<(), Halt> + Sync);

struct Pool<'a> {
    task: Task<'a>,
    /// The current round, from 1.
    round: AtomicU64,
    /// For each part, the last round in which a worker took it.
    taken: Vec<AtomicU64>,
    unfinished: AtomicUsize,
    /// For how long this round's tasks have had a core.
    work_nanos: AtomicU64,
    /// The first is the caller's.
    threads: OnceLock<Vec<Thread>>,
    /// Spinning helps only if every thread has a core.
    spins: bool,
    halt: Mutex<Option<Halt>>,
}

fn run(parts: usize, task: Task<'_>, between: &mut dyn FnMut() -> Result<ControlFlow<()>, Halt>) -> Result<(), Halt> {
    let pool = &Pool {
        task,
        round: AtomicU64::new(0),
        taken: (0..parts).map(|_| AtomicU64::new(0)).collect(),
        unfinished: AtomicUsize::new(0),
        work_nanos: AtomicU64::new(0),
        threads: OnceLock::new(),
        spins: parts > 1 && parts <= cores(),
        halt: Mutex::new(None),
    };
    thread::scope(|scope| {
        // If the system refuses a thread, the others do its work.
        let spawn = |number| thread::Builder::new().spawn_scoped(scope, move || pool.help(number)).ok();
        let helpers = (1..parts.min(MOST_THREADS)).map_while(spawn).map(|helper| helper.thread().clone());
        let threads = pool.threads.get_or_init(|| std::iter::once(thread::current()).chain(helpers).collect());
        let ended = catch_panic(|| pool.lead(between));
        pool.round.store(CLOSED, Release);
        threads[1..].iter().for_each(Thread::unpark);
        ended?
    })
}

impl Pool<'_> {
    fn lead(&self, between: &mut dyn FnMut() -> Result<ControlFlow<()>, Halt>) -> Result<(), Halt> {
        let (stopwatch, mut sharing) = (Stopwatch::start(), Sharing::new());
        loop {
            let began = stopwatch.elapsed();
            if sharing.pays(began) {
                self.unfinished.store(self.taken.len(), Release);
                self.work(0, self.round.fetch_add(1, Release) + 1);
                self.wait_until(&|| self.unfinished.load(Acquire) == 0);
                // Where the system does not say, the helpers never rest.
                if let work @ 1.. = self.work_nanos.swap(0, Relaxed) {
                    sharing.note(Duration::from_nanos(work), began, stopwatch.elapsed());
                }
            } else {
                (0..self.taken.len()).for_each(|part| self.run_task(part));
            }
            if let Some(halt) = lock(&self.halt).take() {
                return Err(halt);
            }
            if between()?.is_break() {
                return Ok(());
            }
        }
    }

    fn help(&self, number: usize) {
        let mut round = 0;
        loop {
            self.wait_until(&|| self.round.load(Acquire) != round);
            round = self.round.load(Acquire);
            if round == CLOSED {
                return;
            }
            self.work(number, round);
        }
    }

    fn work(&self, number: usize, round: u64) {
        let threads = self.threads.get().map_or(&[][..], Vec::as_slice);
        // Each worker wakes two more, so a short round ends before it has disturbed them all.
        if self.unfinished.load(Acquire) > 0 {
            threads.iter().skip(2 * number + 1).take(2).for_each(Thread::unpark);
        }
        for part in (number..self.taken.len()).chain(0..number) {
            if self.taken[part].load(Acquire) >= round || self.taken[part].fetch_max(round, AcqRel) >= round {
                continue;
            }
            let began = thread_clock();
            self.run_task(part);
            self.work_nanos.fetch_add(thread_clock().zip(began).map_or(0, |(ended, began)| ended - began), Relaxed);
            if self.unfinished.fetch_sub(1, AcqRel) == 1 && number > 0 {
                threads[0].unpark();
            }
        }
    }

    fn run_task(&self, part: usize) {
        if let Err(halt) = catch_panic(|| (self.task)(part)).unwrap_or_else(|panic| Err(panic.into())) {
            // A fault says more than a limit does.
            let mut first = lock(&self.halt);
            if first.is_none() || matches!((&*first, &halt), (Some(Halt::Stopped(_)), Halt::Fault(_))) {
                *first = Some(halt);
            }
        }
    }

    fn wait_until(&self, is_ready: &dyn Fn() -> bool) {
        let stopwatch = Stopwatch::start();
        while !is_ready() {
            if self.spins && stopwatch.elapsed() < SPIN {
                std::hint::spin_loop();
            } else {
                thread::park();
            }
        }
    }
}
