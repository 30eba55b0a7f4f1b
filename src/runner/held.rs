//! A search that is held between calls.
//!
//! The search borrows its puzzle and its context, and all three must be stored as one value. An `async` block is safe
//! Rust's way to do that. It is polled by hand, and needs no executor.

use std::future::poll_fn;
use std::pin::Pin;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::task::{Poll, Waker};
use std::time::Duration;

use super::certify::{ReportOf, conclude};
use super::rewards::{conclude_rewards, set_up};
use crate::Puzzle;
use crate::engine::{
    Claim, Context, Engine, Error, Halt, Limits, Progress, Reason, Regret, Report, Setup, Status, Stopwatch,
    catch_panic, hopeful, must_have_clock,
};
use crate::puzzle::starts_of;
use crate::registry::{Role, Sampler};
use crate::search::{Outcome, Planner, Search};

/// An engine whose search can be [held](HeldSearch): `Bfs`, `Dijkstra`, `AStar`, `Greedy`, `IdaStar`, `Bidirectional`, `Beam`,
/// `Dfs`, `BranchAndBound`, `Novelty`, `BestFirstWidth` or `Anytime`. Sealed.
#[diagnostic::on_unimplemented(
    message = "a search by `{Self}` cannot be held",
    note = "every built-in planner in memory can, but for `Auto`, `Portfolio`, `Derived` and `Reference`"
)]
pub trait Resumable: Engine + Planner + Clone + Send + 'static {}

#[diagnostic::do_not_recommend]
impl<E: Engine + Planner + Clone + Send + 'static> Resumable for E {}

type Ended<S, M, C> = Result<Report<S, M, C>, Error>;

/// A search that advances by a budget and goes on later, as a game needs in each frame. No work is done twice.
///
/// [`Solver::begin`](crate::Solver::begin) makes one. It runs on the caller's thread, whatever the engine's `threads`.
/// The solver's limits apply to the whole search, and only the time inside these methods counts.
///
/// ```
/// use puzzle_search::{Solver, engines::Bfs, puzzle::from_fn};
///
/// let mut search = Solver::new(Bfs::default()).begin(from_fn(&0, |&n| [n + 1], |&n| n == 25))?;
/// assert_eq!((search.advance(10)?, search.advance(10)?), (None, None));
/// assert_eq!(search.advance(10)?.unwrap().route()?.cost, 25);
/// # Ok::<(), puzzle_search::Error>(())
/// ```
#[must_use = "it searches only when it is advanced"]
pub struct HeldSearch<'a, S, M, C> {
    shared: Arc<Shared>,
    clock: Arc<Clock>,
    /// The task, until it has ended. The lock is never contended, and only makes this `Sync`.
    task: Mutex<Option<Pin<Box<dyn Future<Output = Ended<S, M, C>> + Send + 'a>>>>,
    ended: Option<Ended<S, M, C>>,
}

struct Shared {
    context: Context,
    /// The nodes that the task may expand when it is next polled. 0 tells it to stop.
    allowance: AtomicUsize,
}

/// The time of the earlier polls, and the stopwatch of the current one.
#[derive(Default)]
struct Clock(Mutex<(Duration, Option<Stopwatch>)>);

impl Clock {
    fn lock(&self) -> MutexGuard<'_, (Duration, Option<Stopwatch>)> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn elapsed(&self) -> Duration {
        let (earlier, current) = *self.lock();
        earlier + current.map_or(Duration::ZERO, Stopwatch::elapsed)
    }

    fn set_running(&self, is_running: bool) {
        let elapsed = self.elapsed();
        *self.lock() = (elapsed, is_running.then(Stopwatch::start));
    }
}

impl<'a, S: Clone, M: Clone, C: Clone> HeldSearch<'a, S, M, C> {
    pub(super) fn new<P>(engine: &impl Resumable, puzzle: P, setup: Setup) -> Result<Self, Error>
    where
        P: Puzzle<State = S, Move = M, Cost = C> + Send + 'a,
        S: Send + Sync,
        C: Send,
    {
        let setup = if P::MAXIMIZE { set_up(&puzzle, setup)? } else { setup };
        let clock = Arc::new(Clock::default());
        let own_clock = Arc::clone(&clock);
        let context = Context::for_puzzle(
            &puzzle,
            Setup { clock: Some(Arc::new(move || own_clock.elapsed())), most_threads: 1, ..setup },
        );
        let shared = Arc::new(Shared { context, allowance: AtomicUsize::new(0) });
        let task = Box::pin(search(puzzle, engine.clone(), Arc::clone(&shared)));
        Ok(Self { shared, clock, task: Mutex::new(Some(task)), ended: None })
    }

    /// Expands at most this many states. Gives the report once the search has ended, and `None` until then.
    pub fn advance(&mut self, nodes: u64) -> Result<Option<Report<S, M, C>>, Error> {
        if nodes > 0 {
            self.poll(nodes.try_into().unwrap_or(usize::MAX));
        }
        self.ended.clone().transpose()
    }

    /// The same for about this long, and at least one state. A call in which a large table doubles takes longer.
    pub fn advance_for(&mut self, time: Duration) -> Result<Option<Report<S, M, C>>, Error> {
        must_have_clock(&Limits::default().time(time))?;
        let (stopwatch, mut done) = (Stopwatch::start(), 0usize);
        while self.ended.is_none() && (done == 0 || stopwatch.elapsed() < time) {
            // A small share of the work so far, so that the last round overshoots little.
            let nodes = (done / 16).clamp(1, 512);
            self.poll(nodes);
            done += nodes;
        }
        self.ended.clone().transpose()
    }

    /// The work so far, and the bound that it has proved.
    pub fn progress(&self) -> Progress {
        self.shared.context.progress()
    }

    /// Ends the search. If it had not ended yet it is cancelled, and its report has the bound and any closest route.
    pub fn stop(mut self) -> Result<Report<S, M, C>, Error> {
        self.poll(0);
        self.ended.expect("a task that is told to stop ends")
    }

    fn poll(&mut self, nodes: usize) {
        let slot = self.task.get_mut().unwrap_or_else(PoisonError::into_inner);
        let Some(task) = slot else { return };
        self.shared.allowance.store(nodes, Relaxed);
        self.clock.set_running(true);
        let polled = catch_panic(|| task.as_mut().poll(&mut std::task::Context::from_waker(Waker::noop())));
        self.clock.set_running(false);
        if let Poll::Ready(ended) = polled.unwrap_or_else(|panic| Poll::Ready(Err(panic))) {
            (self.ended, *slot) = (Some(ended), None);
        }
    }
}

async fn search<P: Puzzle>(puzzle: P, engine: impl Planner, shared: Arc<Shared>) -> Result<ReportOf<P>, Error> {
    let starts = starts_of(&puzzle);
    if const { P::MAXIMIZE } {
        let regret = Regret::new(&puzzle);
        let starts = regret.begin_at(&starts);
        conclude_rewards((&regret, &starts), plan(&regret, &starts, engine, &shared).await, &shared.context)
    } else {
        let (claim, mut report) = (plan(&puzzle, &starts, engine, &shared).await, Report::new(Status::Unsolvable));
        conclude((&puzzle, &starts), claim, Vec::new(), &shared.context, &mut report).map(|()| report)
    }
}

async fn plan<P: Puzzle>(
    puzzle: &P,
    all_starts: &[P::State],
    engine: impl Planner,
    Shared { context, allowance }: &Shared,
) -> Result<Claim<P::State>, Halt> {
    Sampler::visit_starts(puzzle, all_starts, Role::Forward, true)?;
    let hopeful = hopeful(puzzle, all_starts, context);
    let starts = if hopeful.is_empty() && context.wants_closest() { all_starts } else { &*hopeful };
    let claim = match engine.begin(puzzle, starts, context) {
        Ok(mut search) => step_when_told(&mut search, allowance).await.map(Outcome::into_claim),
        Err(halt) => Err(halt),
    };
    if hopeful.is_empty() && matches!(claim, Err(Halt::Stopped(_))) { Ok(Claim::Unsolvable) } else { claim }
}

async fn step_when_told(search: &mut dyn Search, allowance: &AtomicUsize) -> Result<Outcome, Halt> {
    loop {
        let is_over = match allowance.load(Relaxed) {
            0 => Err(Reason::Cancelled.into()),
            nodes => search.step(nodes),
        };
        if is_over != Ok(false) {
            return search.finish(is_over.map(drop));
        }
        let mut has_paused = false;
        poll_fn(|_| if std::mem::replace(&mut has_paused, true) { Poll::Ready(()) } else { Poll::Pending }).await;
    }
}
