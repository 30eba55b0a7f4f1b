//! Threads that each own a shard of a search, and swap states in rounds.

use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use crate::engine::{Halt, Reason, catch_panic};

/// More threads than this are not started. WebAssembly cannot start any.
const MOST_THREADS: usize = if cfg!(target_family = "wasm") { 1 } else { 256 };

/// How many threads the option `threads` means.
pub(crate) fn thread_count(threads: usize) -> usize {
    let every_core = || std::thread::available_parallelism().map_or(1, Into::into);
    if threads == 0 { every_core() } else { threads }.min(MOST_THREADS)
}

/// What each thread says in a round. All then hear the least of each entry.
type Votes = [u64; 4];

/// What one thread hands over in a round.
struct Desk<T> {
    parcels: Vec<Vec<T>>,
    votes: Votes,
}

pub(crate) struct Crew<T> {
    size: usize,
    /// How long a thread waits before it sleeps. Not long, if threads outnumber cores.
    spins: u32,
    /// Two for each thread, used in turn, so that one barrier a round is enough.
    desks: Vec<Mutex<Desk<T>>>,
    arrivals: AtomicUsize,
    is_abandoned: AtomicBool,
    first_halt: Mutex<Option<Halt>>,
}

/// One thread's place in a crew.
pub(crate) struct Seat<'a, T> {
    crew: &'a Crew<T>,
    pub number: usize,
    pub crew_size: usize,
    rounds: usize,
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl<T: Send> Crew<T> {
    /// Runs `work` on `size` threads, this one included. The first halt or panic ends them all.
    pub fn run<R: Send>(size: usize, work: impl Fn(Seat<'_, T>) -> Result<R, Halt> + Sync) -> Result<Vec<R>, Halt> {
        let desk = |_| Mutex::new(Desk { parcels: (0..size).map(|_| Vec::new()).collect(), votes: [0; 4] });
        let crew = Self {
            size,
            spins: if size > 1 && size <= thread_count(0) { 20_000 } else { 100 },
            desks: (0..2 * size).map(desk).collect(),
            arrivals: AtomicUsize::new(0),
            is_abandoned: AtomicBool::new(false),
            first_halt: Mutex::new(None),
        };
        let abandon = |halt| {
            lock(&crew.first_halt).get_or_insert(halt);
            crew.is_abandoned.store(true, Ordering::Release);
        };
        let sit = |number| {
            let seat = Seat { crew: &crew, number, crew_size: size, rounds: 0 };
            catch_panic(|| work(seat)).unwrap_or_else(|panic| Err(panic.into())).map_err(abandon).ok()
        };
        let results: Option<Vec<R>> = std::thread::scope(|scope| {
            let spawn = |number| std::thread::Builder::new().spawn_scoped(scope, move || sit(number));
            let others: Vec<_> =
                (1..size).map(|number| spawn(number).map_err(|_| abandon(Reason::Memory.into()))).collect();
            let own = sit(0);
            let others: Vec<_> = others.into_iter().map(|thread| thread.ok()?.join().ok()?).collect();
            std::iter::once(own).chain(others).collect()
        });
        results.ok_or_else(|| lock(&crew.first_halt).take().unwrap_or(Reason::Cancelled.into()))
    }
}

impl<T> Seat<'_, T> {
    #[inline(always)]
    pub fn is_alone(&self) -> bool {
        self.crew_size == 1
    }

    /// Whether another thread has halted.
    pub fn is_abandoned(&self) -> bool {
        self.crew.is_abandoned.load(Ordering::Acquire)
    }

    /// The crew's name for this thread's state `id`.
    #[inline(always)]
    pub fn node(&self, id: u32) -> u32 {
        id * self.crew_size as u32 + self.number as u32
    }

    /// Sends `parcels[n]` to thread `n`, waits for all, and leaves there what thread `n` sent back.
    #[inline(always)]
    pub fn exchange(&mut self, parcels: &mut [Vec<T>], votes: Votes) -> Result<Votes, Reason> {
        if self.is_alone() { Ok(votes) } else { self.meet(parcels, votes) }
    }

    fn meet(&mut self, parcels: &mut [Vec<T>], mut votes: Votes) -> Result<Votes, Reason> {
        let crew = self.crew;
        let desks = &crew.desks[self.rounds % 2 * crew.size..][..crew.size];
        {
            let mut desk = lock(&desks[self.number]);
            desk.parcels.swap_with_slice(parcels);
            desk.votes = votes;
        }
        self.rounds += 1;
        crew.arrivals.fetch_add(1, Ordering::AcqRel);
        // A round is usually too short to sleep through. Yielding would give a busy machine's other work a whole slice.
        let mut tries = 0u32;
        while crew.arrivals.load(Ordering::Acquire) < self.rounds * crew.size {
            if self.is_abandoned() {
                return Err(Reason::Cancelled);
            }
            if tries < crew.spins {
                std::hint::spin_loop()
            } else {
                std::thread::sleep(Duration::from_micros(20))
            }
            tries = tries.saturating_add(1);
        }
        for (desk, parcel) in desks.iter().zip(parcels) {
            let mut desk = lock(desk);
            std::mem::swap(&mut desk.parcels[self.number], parcel);
            votes = std::array::from_fn(|entry| votes[entry].min(desk.votes[entry]));
        }
        Ok(votes)
    }
}
