use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use super::bound::Bound;
use super::memory::Ledger;
use super::{Cancel, Effort, Limits, Memory, Meter, Progress, Reason, Stopwatch};
use crate::Cost;

/// How often the operating system is asked about memory.
const AUDIT_EVERY: Duration = Duration::from_millis(10);
const PROGRESS_EVERY: Duration = Duration::from_millis(100);

/// All that a caller decides about a run, apart from the puzzle and the engine.
#[derive(Clone, Default)]
pub(crate) struct Setup {
    pub limits: Limits,
    pub seed: u64,
    pub cancel: Cancel,
    pub on_progress: Option<Arc<dyn Fn(&Progress) + Send + Sync>>,
    /// If set, all that the process holds beyond this many bytes counts towards the memory limit.
    pub process_baseline: Option<u64>,
    /// The time used so far, for a caller that counts something other than wall time.
    pub clock: Option<Arc<dyn Fn() -> Duration + Send + Sync>>,
}

/// The limits, cancellation, counters and progress of one search, shared by all its threads.
///
/// An engine takes a [`Meter`] for each thread and a [`Memory`] for each table, and stops when either says so.
pub struct Context {
    shared: Arc<Shared>,
    limits: Limits,
    /// A stage of a portfolio also ends at this count of generated states.
    most_generated: u64,
    /// False for a search of part of the puzzle, whose bounds say nothing about the whole.
    is_proving: bool,
    stopwatch: Stopwatch,
}

struct Shared {
    setup: Setup,
    ledger: Arc<Ledger>,
    /// Expansions done or promised to a meter, so that the limit on nodes is exact across threads.
    granted: AtomicU64,
    expanded: AtomicU64,
    generated: AtomicU64,
    steps: AtomicU64,
    lower_bound: Mutex<Bound>,
    rests_on_heuristic: AtomicBool,
    next_audit_micros: AtomicU64,
    next_progress_micros: AtomicU64,
}

impl Context {
    pub(crate) fn new(setup: &Setup) -> Self {
        let shared = Shared {
            ledger: Arc::new(Ledger::new(setup.limits.memory, setup.process_baseline)),
            setup: setup.clone(),
            granted: AtomicU64::new(0),
            expanded: AtomicU64::new(0),
            generated: AtomicU64::new(0),
            steps: AtomicU64::new(0),
            lower_bound: Mutex::default(),
            rests_on_heuristic: AtomicBool::new(true),
            next_audit_micros: AtomicU64::new(AUDIT_EVERY.as_micros() as u64),
            next_progress_micros: AtomicU64::new(PROGRESS_EVERY.as_micros() as u64),
        };
        Self {
            shared: Arc::new(shared),
            limits: setup.limits,
            most_generated: u64::MAX,
            is_proving: true,
            stopwatch: Stopwatch::start(),
        }
    }

    /// The limits. A [`Meter`] and a [`Memory`] enforce time, nodes and memory; depth is the engine's job.
    pub fn limits(&self) -> &Limits {
        &self.limits
    }

    /// The seed for any random choices.
    pub fn seed(&self) -> u64 {
        self.shared.setup.seed
    }

    /// The time that counts against the limit so far.
    pub fn elapsed(&self) -> Duration {
        self.shared.setup.clock.as_ref().map_or_else(|| self.stopwatch.elapsed(), |clock| clock())
    }

    /// A counter of work for one thread.
    pub fn meter(&self) -> Meter<'_> {
        Meter::new(self)
    }

    /// An account for the bytes of one table.
    pub fn memory(&self) -> Memory {
        Memory::new(Arc::clone(&self.shared.ledger))
    }

    /// Records the proof that every route costs at least `bound`. A stopped search reports the highest one.
    pub fn prove_lower_bound<C: Cost>(&self, bound: C) {
        if self.is_proving
            && let Ok(mut known) = self.shared.lower_bound.lock()
        {
            known.raise(bound);
        }
    }

    /// Says that this search's proof owes nothing to the heuristic. Otherwise the runner tests the heuristic along a
    /// route that is called cheapest, and withdraws the proof if it overestimates.
    pub fn ignore_heuristic(&self) {
        self.set_rests_on_heuristic(false);
    }

    pub(crate) fn set_rests_on_heuristic(&self, rests: bool) {
        self.shared.rests_on_heuristic.store(rests, Relaxed);
    }

    pub(super) fn rests_on_heuristic(&self) -> bool {
        self.shared.rests_on_heuristic.load(Relaxed)
    }

    /// Fails if the search was cancelled or is out of time or memory. For long work that expands no states.
    pub fn check(&self) -> Result<(), Reason> {
        self.check_at(self.elapsed())
    }

    pub(super) fn check_at(&self, elapsed: Duration) -> Result<(), Reason> {
        let shared = &*self.shared;
        if shared.setup.cancel.is_cancelled() {
            return Err(Reason::Cancelled);
        }
        if self.limits.time.is_some_and(|limit| elapsed >= limit) {
            return Err(Reason::Time);
        }
        if is_due(&shared.next_audit_micros, elapsed, AUDIT_EVERY) {
            shared.ledger.audit()?;
        }
        if let Some(on_progress) = &shared.setup.on_progress
            && is_due(&shared.next_progress_micros, elapsed, PROGRESS_EVERY)
        {
            let lower_bound = self.lower_bound();
            on_progress(&Progress { effort: self.effort(), lower_bound, steps: shared.steps.load(Relaxed) });
        }
        Ok(())
    }

    /// Promises up to `wanted` more expansions.
    pub(super) fn grant(&self, wanted: u64) -> u64 {
        let Some(limit) = self.limits.nodes else { return wanted };
        let share = |granted: u64| wanted.min(limit.saturating_sub(granted).div_ceil(16));
        let before = self.shared.granted.fetch_update(Relaxed, Relaxed, |granted| Some(granted + share(granted)));
        before.map_or(0, share)
    }

    pub(super) fn may_generate(&self) -> u64 {
        self.most_generated.saturating_sub(self.shared.generated.load(Relaxed))
    }

    /// Books work, and takes back promised expansions that were not used.
    pub(super) fn book(&self, expanded: u64, generated: u64, unused: u64) {
        self.shared.expanded.fetch_add(expanded, Relaxed);
        self.shared.generated.fetch_add(generated, Relaxed);
        if unused > 0 && self.limits.nodes.is_some() {
            self.shared.granted.fetch_sub(unused, Relaxed);
        }
    }

    pub(super) fn set_steps(&self, steps: u64) {
        self.shared.steps.store(steps, Relaxed);
    }

    pub(crate) fn lower_bound<C: Cost>(&self) -> Option<C> {
        self.shared.lower_bound.lock().ok()?.get()
    }

    pub(crate) fn effort(&self) -> Effort {
        Effort {
            expanded: self.shared.expanded.load(Relaxed),
            generated: self.shared.generated.load(Relaxed),
            elapsed: self.elapsed(),
            peak_bytes: self.shared.ledger.peak(),
        }
    }

    /// The bytes that tables may still take, if there is a limit.
    pub(crate) fn memory_left(&self) -> Option<u64> {
        self.shared.ledger.left()
    }

    /// A context for one stage of this search, which gets `generated` more states and at most half of the time and the
    /// nodes that are left.
    pub(crate) fn stage(&self, generated: u64) -> Self {
        let used = self.effort();
        let limits = Limits {
            time: self.limits.time.map(|limit| limit - limit.saturating_sub(used.elapsed) / 2),
            nodes: self.limits.nodes.map(|limit| limit - limit.saturating_sub(used.expanded) / 2),
            ..self.limits
        };
        let most_generated = self.most_generated.min(used.generated.saturating_add(generated));
        Self { shared: Arc::clone(&self.shared), limits, most_generated, ..*self }
    }

    /// Whether a route of this many moves is within the limit on depth.
    pub(crate) fn allows_depth(&self, moves: usize) -> bool {
        self.limits.depth.is_none_or(|depth| moves as u64 <= depth)
    }

    pub(crate) fn without_proofs(self) -> Self {
        Self { is_proving: false, ..self }
    }

    /// Whether the machine could give this many more bytes.
    pub(crate) fn has_room_for(&self, bytes: u64) -> bool {
        super::machine::spare_bytes().is_none_or(|spare| bytes <= spare)
    }
}

/// True for one caller in each period.
fn is_due(next_micros: &AtomicU64, elapsed: Duration, period: Duration) -> bool {
    let due = next_micros.load(Relaxed);
    elapsed.as_micros() as u64 >= due
        && next_micros.compare_exchange(due, (elapsed + period).as_micros() as u64, Relaxed, Relaxed).is_ok()
}
