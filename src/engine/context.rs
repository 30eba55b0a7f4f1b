//! What all the threads of one search share.

use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, OnceLock};
use std::time::Duration;

use super::bound::Bound;
use super::memory::{Counted, LONGEST_AUDIT, Ledger, SHORTEST_AUDIT};
use super::{Cancel, Effort, Halt, Limits, Memory, Progress, Reason, Stopwatch};
use crate::{Cost, Puzzle};

const PROGRESS_EVERY: Duration = Duration::from_millis(100);
/// With no limit on memory, a table needs no account until it is this large.
const SMALL_TABLE: usize = 64 << 10;

/// All that a caller decides about a run, apart from the puzzle and the engine.
#[derive(Clone, Default)]
pub(crate) struct Setup {
    pub limits: Limits,
    pub seed: u64,
    pub cancel: Option<Cancel>,
    pub on_progress: Option<Arc<dyn Fn(&Progress) + Send + Sync>>,
    pub counted: Counted,
    /// The time used so far, for a caller that counts something other than wall time.
    pub clock: Option<Arc<dyn Fn() -> Duration + Send + Sync>>,
    /// Lowers every [threshold](Context::threshold) to this, so that a test's small graphs take every path.
    pub highest_threshold: Option<usize>,
}

/// The limits, cancellation, counters and progress of one search, shared by all its threads.
///
/// The parts of the [`kernel`](crate::kernel) take a context and obey it. Beyond them, an engine takes a
/// [`Meter`](super::Meter) for each thread and a [`Memory`] for each table, and stops when either says so.
pub struct Context {
    setup: Setup,
    stopwatch: Stopwatch,
    /// Made when it is first needed, which in a small search is never.
    ledger: OnceLock<Arc<Ledger>>,
    /// The largest table that had no account.
    small_peak: AtomicU64,
    /// Expansions done or promised to a meter, so that the limit on nodes is exact across threads.
    granted: AtomicU64,
    expanded: AtomicU64,
    generated: AtomicU64,
    /// A stage also ends at this count of generated states.
    most_generated: u64,
    steps: AtomicU64,
    lower_bound: Bound,
    /// False in a side search, whose bounds say nothing about the puzzle.
    is_proving: bool,
    rests_on_heuristic: AtomicBool,
    next_audit_micros: AtomicU64,
    next_progress_micros: AtomicU64,
}

impl Context {
    #[inline]
    pub(crate) fn new(setup: Setup) -> Self {
        Self::with_stopwatch(setup, Stopwatch::start())
    }

    /// A context whose limit on memory also counts whatever the puzzle's states may own.
    #[inline]
    pub(crate) fn for_puzzle<P: Puzzle>(puzzle: &P, mut setup: Setup) -> Self {
        let may_own_heap = std::mem::needs_drop::<(P::State, P::Move)>() || puzzle.chance().is_some();
        if may_own_heap && setup.limits.memory.is_some() && setup.counted == Counted::TablesOnly {
            setup.counted = Counted::OwnGrowth;
        }
        Self::new(setup)
    }

    #[inline]
    fn with_stopwatch(setup: Setup, stopwatch: Stopwatch) -> Self {
        let first_audit = if setup.counted == Counted::OwnGrowth { SHORTEST_AUDIT } else { LONGEST_AUDIT };
        Self {
            setup,
            stopwatch,
            ledger: OnceLock::new(),
            small_peak: AtomicU64::new(0),
            granted: AtomicU64::new(0),
            expanded: AtomicU64::new(0),
            generated: AtomicU64::new(0),
            most_generated: u64::MAX,
            steps: AtomicU64::new(0),
            lower_bound: Bound::default(),
            is_proving: true,
            rests_on_heuristic: AtomicBool::new(true),
            next_audit_micros: AtomicU64::new(first_audit.as_micros() as u64),
            next_progress_micros: AtomicU64::new(PROGRESS_EVERY.as_micros() as u64),
        }
    }

    /// The limits. A [`Meter`](super::Meter) and a [`Memory`] enforce time, nodes and memory; depth is the engine's job.
    #[inline]
    pub fn limits(&self) -> &Limits {
        &self.setup.limits
    }

    /// Whether a route of this many moves is within the limit on depth.
    #[inline]
    pub fn allows_depth(&self, moves: usize) -> bool {
        self.setup.limits.depth.is_none_or(|depth| moves as u64 <= depth)
    }

    /// The seed for any random choices.
    #[inline]
    pub fn seed(&self) -> u64 {
        self.setup.seed
    }

    /// The time that counts against the limit so far.
    #[inline]
    pub fn elapsed(&self) -> Duration {
        self.setup.clock.as_ref().map_or_else(|| self.stopwatch.elapsed(), |clock| clock())
    }

    /// The work so far. A meter hands in its counts about every thousand expansions, and when it is dropped.
    #[inline]
    pub fn effort(&self) -> Effort {
        Effort {
            expanded: self.expanded.load(Relaxed),
            generated: self.generated.load(Relaxed),
            elapsed: self.elapsed(),
            peak_bytes: self.small_peak.load(Relaxed).max(self.ledger.get().map_or(0, |ledger| ledger.peak())),
        }
    }

    /// An account for the bytes of one table.
    pub fn memory(&self) -> Memory {
        Memory::new(Arc::clone(self.ledger()))
    }

    /// The bytes that tables may still take, if there is a limit.
    #[inline]
    pub fn memory_left(&self) -> Option<u64> {
        self.ledger.get().map_or(self.setup.limits.memory, |ledger| ledger.left())
    }

    /// Records the proof that every route costs at least `bound`. A stopped search reports the highest one.
    pub fn prove_lower_bound<C: Cost>(&self, bound: C) {
        if self.is_proving {
            self.lower_bound.raise(bound);
        }
    }

    /// The highest bound that this search has proved, in any of its stages.
    pub fn lower_bound<C: Cost>(&self) -> Option<C> {
        self.lower_bound.get()
    }

    /// Says that this search's proof owes nothing to the heuristic. Otherwise the runner tests the heuristic along a
    /// route that is called cheapest, and withdraws the proof if it overestimates.
    #[inline]
    pub fn ignore_heuristic(&self) {
        self.rests_on_heuristic.store(false, Relaxed);
    }

    /// Takes back [`ignore_heuristic`](Context::ignore_heuristic), for an engine that runs another and then goes on.
    pub fn rely_on_heuristic(&self) {
        self.rests_on_heuristic.store(true, Relaxed);
    }

    /// Runs one stage of this search, in a context that stops it after `generated` more states, or when it has used
    /// half of the time or the nodes that are left. Its work and its lower bounds count for the whole search.
    ///
    /// ```
    /// use puzzle_search::engine::{Claim, Context, Halt};
    /// use puzzle_search::engines::{AStar, Greedy};
    /// use puzzle_search::{Engine, Puzzle};
    ///
    /// fn hurried<P: Puzzle>(puzzle: &P, start: &P::State, context: &Context) -> Result<Claim<P::State>, Halt> {
    ///     match context.stage(100_000, |stage| AStar::default().search(puzzle, start, stage)) {
    ///         Err(Halt::Stopped(_)) => Greedy::default().search(puzzle, start, context),
    ///         ended => ended,
    ///     }
    /// }
    /// ```
    pub fn stage<T>(&self, generated: u64, search: impl FnOnce(&Self) -> Result<T, Halt>) -> Result<T, Halt> {
        let stage = self.begin_stage(generated, self.is_proving);
        let ended = search(&stage.context);
        if ended.is_ok() {
            self.rests_on_heuristic.store(stage.context.rests_on_heuristic(), Relaxed);
        }
        self.end_stage(&stage);
        ended
    }

    /// As [`stage`](Context::stage), for a search of some other puzzle, such as a part of this one. Only its work counts.
    pub fn side_search<T>(&self, generated: u64, search: impl FnOnce(&Self) -> Result<T, Halt>) -> Result<T, Halt> {
        let stage = self.begin_stage(generated, false);
        let ended = search(&stage.context);
        self.end_stage(&stage);
        ended
    }

    /// The stage's counters go on from this context's, and its nodes are granted at once.
    fn begin_stage(&self, generated: u64, is_proving: bool) -> Stage {
        let before = self.effort();
        let nodes = self.grant_share(|left| left.div_ceil(2));
        let limits = Limits {
            time: self.limits().time.map(|limit| limit - limit.saturating_sub(before.elapsed) / 2),
            nodes: nodes.map(|nodes| before.expanded + nodes),
            ..*self.limits()
        };
        let context = Self {
            ledger: Arc::clone(self.ledger()).into(),
            granted: before.expanded.into(),
            expanded: before.expanded.into(),
            generated: before.generated.into(),
            most_generated: self.most_generated.min(before.generated.saturating_add(generated)),
            is_proving,
            next_audit_micros: self.next_audit_micros.load(Relaxed).into(),
            next_progress_micros: self.next_progress_micros.load(Relaxed).into(),
            ..Self::with_stopwatch(Setup { limits, ..self.setup.clone() }, self.stopwatch)
        };
        context.lower_bound.raise_to(&self.lower_bound);
        Stage { context, before, nodes: nodes.unwrap_or(0) }
    }

    fn end_stage(&self, Stage { context, before, nodes }: &Stage) {
        let after = context.effort();
        let expanded = after.expanded - before.expanded;
        self.book(expanded, after.generated - before.generated, nodes.saturating_sub(expanded));
        self.lower_bound.raise_to(&context.lower_bound);
        self.small_peak.fetch_max(context.small_peak.load(Relaxed), Relaxed);
        self.next_audit_micros.fetch_max(context.next_audit_micros.load(Relaxed), Relaxed);
        self.next_progress_micros.fetch_max(context.next_progress_micros.load(Relaxed), Relaxed);
    }

    /// Fails if the search was cancelled or is out of time or memory. For long work that expands no states.
    pub fn check(&self) -> Result<(), Reason> {
        if self.setup.counted == Counted::OwnGrowth {
            self.ledger().count_thread();
        }
        self.check_at(self.elapsed())
    }

    pub(super) fn check_at(&self, elapsed: Duration) -> Result<(), Reason> {
        if self.setup.cancel.as_ref().is_some_and(Cancel::is_cancelled) {
            return Err(Reason::Cancelled);
        }
        if self.limits().time.is_some_and(|limit| elapsed >= limit) {
            return Err(Reason::Time);
        }
        if is_due(&self.next_audit_micros, elapsed, LONGEST_AUDIT) {
            let audit = self.ledger().audit();
            // After a failure the other threads ask too, and so stop.
            self.next_audit_micros.store((elapsed + audit.unwrap_or_default()).as_micros() as u64, Relaxed);
            audit?;
        }
        if let Some(on_progress) = &self.setup.on_progress
            && is_due(&self.next_progress_micros, elapsed, PROGRESS_EVERY)
        {
            let lower_bound = self.lower_bound();
            on_progress(&Progress { effort: self.effort(), lower_bound, steps: self.steps.load(Relaxed) });
        }
        Ok(())
    }

    #[inline]
    pub(crate) fn rests_on_heuristic(&self) -> bool {
        self.rests_on_heuristic.load(Relaxed)
    }

    /// The size from which some way of working pays, which is `usual` except in tests.
    #[inline]
    pub(crate) fn threshold(&self, usual: usize) -> usize {
        self.setup.highest_threshold.map_or(usual, |highest| usual.min(highest))
    }

    /// Declares a table's size, and returns the size up to which it need not do so again.
    #[inline]
    pub(crate) fn charge(&self, account: &mut Option<Memory>, bytes: usize) -> Result<usize, Reason> {
        if bytes < SMALL_TABLE && account.is_none() && self.setup.limits.memory.is_none() {
            let covered = 2 * bytes + 2048;
            self.small_peak.store(self.small_peak.load(Relaxed).max(covered as u64), Relaxed);
            return Ok(covered);
        }
        let memory = account.get_or_insert_with(|| self.memory());
        memory.set(bytes)?;
        Ok(memory.covered())
    }

    pub(super) fn ledger(&self) -> &Arc<Ledger> {
        self.ledger.get_or_init(|| Arc::new(Ledger::new(self.setup.limits.memory, self.setup.counted)))
    }

    #[inline]
    pub(super) fn tick(&self) -> u64 {
        self.stopwatch.tick()
    }

    /// Whether nothing has been done yet, and only a full machine could stop the search.
    #[inline]
    pub(super) fn is_fresh_and_unlimited(&self) -> bool {
        let Limits { time, memory, nodes, .. } = self.setup.limits;
        let has_limit = time.is_some() || memory.is_some() || nodes.is_some() || self.most_generated < u64::MAX;
        !has_limit && self.setup.cancel.is_none() && self.expanded.load(Relaxed) == 0
    }

    /// Promises up to `wanted` more expansions.
    pub(super) fn grant(&self, wanted: u64) -> u64 {
        self.grant_share(|left| wanted.min(left.div_ceil(16))).unwrap_or(wanted)
    }

    /// Promises a share of the expansions that are left, if there is a limit.
    fn grant_share(&self, share_of: impl Fn(u64) -> u64) -> Option<u64> {
        let limit = self.limits().nodes?;
        let share = |granted: u64| share_of(limit.saturating_sub(granted));
        self.granted.fetch_update(Relaxed, Relaxed, |granted| Some(granted + share(granted))).ok().map(share)
    }

    pub(super) fn may_generate(&self) -> u64 {
        self.most_generated.saturating_sub(self.generated.load(Relaxed))
    }

    /// Books work, and takes back promised expansions that were not used.
    #[inline]
    pub(super) fn book(&self, expanded: u64, generated: u64, unused: u64) {
        self.expanded.fetch_add(expanded, Relaxed);
        self.generated.fetch_add(generated, Relaxed);
        if unused > 0 && self.limits().nodes.is_some() {
            self.granted.fetch_sub(unused, Relaxed);
        }
    }

    pub(super) fn set_steps(&self, steps: u64) {
        self.steps.store(steps, Relaxed);
    }
}

struct Stage {
    context: Context,
    /// The whole search's work when the stage began.
    before: Effort,
    /// The expansions that it was promised.
    nodes: u64,
}

/// True for one caller in each period.
fn is_due(next_micros: &AtomicU64, elapsed: Duration, period: Duration) -> bool {
    let due = next_micros.load(Relaxed);
    elapsed.as_micros() as u64 >= due
        && next_micros.compare_exchange(due, (elapsed + period).as_micros() as u64, Relaxed, Relaxed).is_ok()
}
