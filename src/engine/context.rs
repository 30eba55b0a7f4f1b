//! What all the threads of one search share.

use std::any::Any;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, OnceLock};
use std::time::Duration;

use super::bound::Bound;
use super::findings::Findings;
use super::memory::{Counted, LONGEST_AUDIT, Ledger, SHORTEST_AUDIT};
use super::{Cancel, Effort, Limits, Memory, Progress, Reason, Schedule, SharedTables, Stopwatch};
use crate::puzzle::{CostKind, Key};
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
    /// Hears of each `Route` that is cheaper than the last.
    pub on_route: Option<Arc<dyn Fn(&dyn Any) + Send + Sync>>,
    pub wants_closest: bool,
    /// If the puzzle maximises, what a cost or a bound of its [`Regret`](super::Regret) stands for.
    pub reward_of: Option<fn(Key) -> Option<f64>>,
    /// Whether a game's first move should be the best for a game that goes on, with the value of each.
    pub wants_advice: bool,
    pub counted: Counted,
    /// The time used so far, for a caller that counts something other than wall time.
    pub clock: Option<Arc<dyn Fn() -> Duration + Send + Sync>>,
    /// Lowers every [threshold](Context::threshold) to this, so that a test's small graphs take every path.
    pub highest_threshold: Option<usize>,
    /// The most threads of any part of the search, or 0 for no such limit.
    pub most_threads: usize,
    pub tables: Option<Arc<SharedTables>>,
    pub site: Option<Arc<super::Site>>,
    /// How many searches of its batch are known to follow this one.
    pub searches_to_come: Option<u64>,
}

/// The limits, cancellation, counters and progress of one search, shared by all its threads.
///
/// The parts of the [`kernel`](crate::kernel) take a context and obey it. Beyond them, an engine takes a
/// [`Meter`](super::Meter) for each thread and a [`Memory`] for each table, and stops when either says so.
pub struct Context {
    pub(super) setup: Setup,
    pub(super) stopwatch: Stopwatch,
    /// Made when it is first needed, which in a small search is never.
    pub(super) ledger: OnceLock<Arc<Ledger>>,
    /// The same.
    pub(super) findings: OnceLock<Arc<Findings>>,
    /// The largest table that had no account.
    pub(super) small_peak: AtomicU64,
    /// Expansions done or promised to a meter, so that the limit on nodes is exact across threads.
    pub(super) granted: AtomicU64,
    pub(super) expanded: AtomicU64,
    pub(super) generated: AtomicU64,
    /// A stage also ends at this count of generated states.
    pub(super) most_generated: u64,
    /// The moves of a game, or the states of a table that is being built.
    pub(super) steps: AtomicU64,
    pub(super) building: Option<Box<Building>>,
    pub(super) lower_bound: Bound,
    /// How many searches from one of several starts this one lies within.
    pub(super) nesting: u8,
    /// False in a side search, whose bounds say nothing about the puzzle.
    pub(super) is_proving: bool,
    pub(super) rests_on_heuristic: AtomicBool,
    /// Whether some estimates came from `heuristic_after`.
    pub(super) rests_on_updates: AtomicBool,
    /// One for each set of contracts that engines may rest on side by side.
    pub(crate) schedules: [Schedule; 7],
    pub(super) next_audit_micros: AtomicU64,
    pub(super) next_progress_micros: AtomicU64,
}

/// Which of several tables a context is building, and how many states that may get.
pub(super) struct Building {
    pub number: usize,
    pub count: usize,
    pub states: u64,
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
    pub(super) fn with_stopwatch(setup: Setup, stopwatch: Stopwatch) -> Self {
        let first_audit = if setup.counted == Counted::OwnGrowth { SHORTEST_AUDIT } else { LONGEST_AUDIT };
        Self {
            setup,
            stopwatch,
            ledger: OnceLock::new(),
            findings: OnceLock::new(),
            small_peak: AtomicU64::new(0),
            granted: AtomicU64::new(0),
            expanded: AtomicU64::new(0),
            generated: AtomicU64::new(0),
            most_generated: u64::MAX,
            steps: AtomicU64::new(0),
            building: None,
            lower_bound: Bound::default(),
            nesting: 0,
            is_proving: true,
            rests_on_heuristic: AtomicBool::new(true),
            rests_on_updates: AtomicBool::new(false),
            schedules: Default::default(),
            next_audit_micros: AtomicU64::new(first_audit.as_micros() as u64),
            next_progress_micros: AtomicU64::new(PROGRESS_EVERY.as_micros() as u64),
        }
    }

    /// The limits. A [`Meter`](super::Meter) and a [`Memory`] enforce time, nodes and memory; depth and cost are
    /// the engine's job.
    #[inline]
    pub fn limits(&self) -> &Limits {
        &self.setup.limits
    }

    /// Whether a route of this many moves is within the limit on depth.
    #[inline]
    pub fn allows_depth(&self, moves: usize) -> bool {
        self.setup.limits.depth.is_none_or(|depth| moves as u64 <= depth)
    }

    /// Whether a route of this cost is within the limit on cost.
    ///
    /// The runner refuses one that is not, and a search is stopped soon after its
    /// [lower bound](Context::prove_lower_bound) has passed the limit. So an engine asks only to save work.
    #[inline]
    pub fn allows_cost<C: Cost>(&self, cost: C) -> bool {
        self.setup.limits.cost.is_none_or(|limit| cost.key() < limit.ceiling::<C>())
    }

    /// The least sort key of a cost beyond the limit, or the greatest key if there is none.
    #[inline]
    pub(crate) fn cost_ceiling<C: Cost>(&self) -> u64 {
        self.setup.limits.cost.map_or(u64::MAX, |limit| limit.ceiling::<C>())
    }

    /// The same for a cost whose type is erased.
    #[inline]
    pub(crate) fn ceiling(&self, kind: CostKind) -> Key {
        self.setup.limits.cost.map_or(u64::MAX, |limit| limit.ceiling_of(kind))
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
            disk_bytes: self.findings.get().map_or(0, |findings| findings.gauge.peak_bytes.load(Relaxed)),
        }
    }

    /// The expansions that have been handed in.
    #[inline]
    pub(crate) fn expanded(&self) -> u64 {
        self.expanded.load(Relaxed)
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

    /// Records the proof that every route costs at least `bound`. A stopped search reports the highest one, and so
    /// does one whose route is unproved.
    pub fn prove_lower_bound<C: Cost>(&self, bound: C) {
        if self.is_proving {
            self.lower_bound.raise(bound);
        }
    }

    /// The same for a cost whose type is erased.
    pub(crate) fn prove_bound(&self, kind: CostKind, bound: Key) {
        if kind.is_integer { self.prove_lower_bound(bound) } else { self.prove_lower_bound(kind.to_f64(bound)) }
    }

    pub(crate) fn proved_bound(&self, kind: CostKind) -> Option<Key> {
        if kind.is_integer { self.lower_bound() } else { self.lower_bound().map(|bound| kind.round_down(bound)) }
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

    /// Fails if the search was cancelled or has reached a limit. For long work that expands no states.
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
        if self.limits().cost.is_some_and(|limit| self.lower_bound.exceeds(limit)) {
            return Err(Reason::Cost);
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
            on_progress(&self.progress());
        }
        Ok(())
    }

    pub(crate) fn progress(&self) -> Progress {
        let steps = self.steps.load(Relaxed);
        let fraction = |&Building { number, count, states }: &Building| {
            (number as f64 + (steps as f64 / states as f64).min(1.0)) / count as f64
        };
        let as_reward = |rank: Option<Key>| self.setup.reward_of?(rank?);
        Progress {
            effort: self.effort(),
            lower_bound: self.lower_bound().filter(|_| !self.is_maximizing()),
            best_cost: self
                .findings
                .get()
                .and_then(|findings| findings.route.number())
                .filter(|_| !self.is_maximizing()),
            upper_bound: as_reward(self.lower_bound()),
            best_reward: as_reward(self.offered_cost()),
            steps: if self.building.is_some() { 0 } else { steps },
            tables_built: self.building.as_deref().map(fraction),
            layer: self.findings.get().and_then(|findings| findings.gauge.read(&self.effort())),
        }
    }

    /// Whether the puzzle stands for one that maximises. All its cost then lies in the move into a goal.
    #[inline]
    pub(crate) fn is_maximizing(&self) -> bool {
        self.setup.reward_of.is_some()
    }

    /// Counts states of the table that is being built.
    pub(crate) fn add_built(&self, states: u64) {
        self.steps.fetch_add(states, Relaxed);
    }

    pub(crate) fn shared_tables(&self) -> Option<&SharedTables> {
        self.setup.tables.as_deref()
    }

    pub(crate) fn searches_to_come(&self) -> Option<u64> {
        self.setup.searches_to_come
    }

    /// What becomes of an option `threads` in this search. 0 is still every core.
    #[inline]
    pub(crate) fn threads(&self, wanted: usize) -> usize {
        match (wanted, self.setup.most_threads) {
            (0, most) | (most, 0) => most,
            (wanted, most) => wanted.min(most),
        }
    }

    /// Where the search's files and its peers are.
    pub(crate) fn site(&self) -> Option<&super::Site> {
        self.setup.site.as_deref()
    }

    /// The folder of the next search on disk. The first has the work folder itself, and each later stage one within it.
    pub(crate) fn next_work_dir(&self) -> Option<std::path::PathBuf> {
        let folder = self.site()?.work_dir.as_ref()?;
        let earlier = self.findings().work_dirs.load(Relaxed);
        Some(if earlier == 0 { folder.clone() } else { folder.join(format!("stage-{}", earlier + 1)) })
    }

    /// Gives that folder to the caller alone.
    pub(crate) fn take_work_dir(&self) -> Option<std::path::PathBuf> {
        self.next_work_dir().inspect(|_| _ = self.findings().work_dirs.fetch_add(1, Relaxed))
    }

    pub(crate) fn gauge(&self) -> &Arc<super::Gauge> {
        &self.findings().gauge
    }

    pub(crate) fn cancel(&self) -> Option<&Cancel> {
        self.setup.cancel.as_ref()
    }

    /// Leaves this process its share of the limit on nodes.
    pub(crate) fn share_nodes(&self, processes: u64) {
        self.grant_share(|left| left - left / processes);
    }

    /// Makes the memory of tables that were dropped count as free at once.
    pub(crate) fn review_memory(&self) {
        if self.limits().memory.is_some() {
            self.ledger().review();
        }
    }

    pub(super) fn findings(&self) -> &Arc<Findings> {
        self.findings.get_or_init(Arc::default)
    }

    #[inline]
    pub(crate) fn rests_on_heuristic(&self) -> bool {
        self.rests_on_heuristic.load(Relaxed)
    }

    /// Has the runner test `heuristic_after` along the route too.
    pub(crate) fn rely_on_updates(&self) {
        self.rests_on_updates.store(true, Relaxed);
    }

    #[inline]
    pub(crate) fn rests_on_updates(&self) -> bool {
        self.rests_on_updates.load(Relaxed)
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
    pub(super) fn grant_share(&self, share_of: impl Fn(u64) -> u64) -> Option<u64> {
        let limit = self.limits().nodes?;
        let share = |granted: u64| share_of(limit.saturating_sub(granted));
        self.granted.fetch_update(Relaxed, Relaxed, |granted| Some(granted + share(granted))).ok().map(share)
    }

    /// How many more states may be expanded and generated, unless there is no limit on either.
    #[inline]
    pub(crate) fn work_left(&self) -> Option<(u64, u64)> {
        let nodes = self.limits().nodes.map(|limit| limit.saturating_sub(self.granted.load(Relaxed)));
        (nodes.is_some() || self.most_generated < u64::MAX).then(|| (nodes.unwrap_or(u64::MAX), self.may_generate()))
    }

    /// Promises all of these expansions, or none.
    pub(crate) fn grant_all(&self, wanted: u64) -> Result<(), Reason> {
        let is_granted =
            self.may_generate() > 0 && self.grant_share(|left| if left < wanted { 0 } else { wanted }) != Some(0);
        if is_granted { Ok(()) } else { Err(Reason::Nodes) }
    }

    pub(super) fn may_generate(&self) -> u64 {
        self.most_generated.saturating_sub(self.generated.load(Relaxed))
    }

    /// Books work, and takes back promised expansions that were not used.
    #[inline]
    pub(crate) fn book(&self, expanded: u64, generated: u64, unused: u64) {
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

/// True for one caller in each period.
fn is_due(next_micros: &AtomicU64, elapsed: Duration, period: Duration) -> bool {
    let due = next_micros.load(Relaxed);
    elapsed.as_micros() as u64 >= due
        && next_micros.compare_exchange(due, (elapsed + period).as_micros() as u64, Relaxed, Relaxed).is_ok()
}
