//! A search within a search, on a share of its limits.

use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use super::context::Building;
use super::{Context, Effort, Halt, Limits, Setup};

/// The steps of a whole preparation.
const WHOLE: u64 = 1000;

/// What an inner search is a search of, which decides what it tells the outer one.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Scope {
    /// The same puzzle. Its bounds and its routes count.
    Whole,
    /// The same puzzle from some of its starts. Only its routes count.
    SomeStarts,
    /// Another puzzle.
    Other,
}

pub(super) struct Stage {
    pub context: Context,
    scope: Scope,
    /// The whole search's work when the stage began.
    before: Effort,
    /// The expansions that it was promised.
    nodes: u64,
}

impl Context {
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
        let stage = self.begin_stage(Scope::Whole, generated, 2);
        let ended = search(&stage.context);
        if ended.is_ok() {
            self.rests_on_heuristic.store(stage.context.rests_on_heuristic(), Relaxed);
        }
        self.end_stage(&stage);
        ended
    }

    /// As [`stage`](Context::stage), for a search of some other puzzle, such as a part of this one. Only its work counts,
    /// and the limit on cost does not apply to it.
    pub fn side_search<T>(&self, generated: u64, search: impl FnOnce(&Self) -> Result<T, Halt>) -> Result<T, Halt> {
        let stage = self.begin_stage(Scope::Other, generated, 2);
        let ended = search(&stage.context);
        self.end_stage(&stage);
        ended
    }

    /// Runs a part of this search on one of so many `shares` of the time and the nodes that are left.
    pub(crate) fn share<T>(&self, shares: u64, search: impl FnOnce(&Self) -> Result<T, Halt>) -> Result<T, Halt> {
        if shares <= 1 || !self.is_limited() {
            return search(self);
        }
        let stage = self.begin_stage(Scope::Whole, u64::MAX, shares.try_into().unwrap_or(u32::MAX));
        let ended = search(&stage.context);
        self.end_stage(&stage);
        ended
    }

    /// A context with this one's clock and memory, for work that expands no new states.
    pub(crate) fn without_limit_on_nodes(&self) -> Self {
        let setup = Setup { limits: Limits { nodes: None, ..*self.limits() }, ..self.setup.clone() };
        Self { ledger: Arc::clone(self.ledger()).into(), ..Self::with_stopwatch(setup, self.stopwatch) }
    }

    /// Builds one of `count` tables, of at most `states` and on at most `threads`. Together they get half of the time that is left. Their work is not
    /// the search's, so that a report is the same whether they were built or found in the cache.
    pub(crate) fn preparation<T>(
        &self,
        (number, count): (usize, usize),
        (states, threads): (u64, usize),
        build: impl FnOnce(&Self) -> Result<T, Halt>,
    ) -> Result<T, Halt> {
        let now = self.elapsed();
        let share = |limit: Duration| now + limit.saturating_sub(now) / (2 * count - number) as u32;
        self.build_until(self.limits().time.map(share), Building { number, count, states }, threads, build)
    }

    /// The same for one table that may have all of the time, or else half. It tells its progress by [`set_built`](Context::set_built).
    pub(crate) fn whole_preparation<T>(
        &self,
        (has_all_time, threads): (bool, usize),
        build: impl FnOnce(&Self) -> Result<T, Halt>,
    ) -> Result<T, Halt> {
        if !has_all_time {
            return self.preparation((0, 1), (WHOLE, threads), build);
        }
        self.build_until(self.limits().time, Building { number: 0, count: 1, states: WHOLE }, threads, build)
    }

    /// Says what fraction of a whole preparation is done.
    pub(crate) fn set_built(&self, fraction: f64) {
        self.steps.fetch_max((fraction * WHOLE as f64) as u64, Relaxed);
    }

    fn build_until<T>(
        &self,
        time: Option<Duration>,
        building: Building,
        threads: usize,
        build: impl FnOnce(&Self) -> Result<T, Halt>,
    ) -> Result<T, Halt> {
        let limits = Limits { time, memory: self.limits().memory, ..Limits::default() };
        let setup = Setup { limits, most_threads: self.threads(threads), ..self.setup.clone() };
        let context = Self {
            ledger: Arc::clone(self.ledger()).into(),
            building: Some(Box::new(building)),
            next_progress_micros: self.next_progress_micros.load(Relaxed).into(),
            ..Self::with_stopwatch(setup, self.stopwatch)
        };
        let built = build(&context);
        self.next_progress_micros.fetch_max(context.next_progress_micros.load(Relaxed), Relaxed);
        built
    }

    /// The stage gets one of this many `shares` of the time and the nodes that are left. Its counters go on from this
    /// context's, and its nodes are granted at once.
    pub(super) fn begin_stage(&self, scope: Scope, generated: u64, shares: u32) -> Stage {
        let before = self.effort();
        let nodes = self.grant_share(|left| left.div_ceil(shares.into()));
        let limits = Limits {
            time: self
                .limits()
                .time
                .map(|limit| limit.min(before.elapsed + limit.saturating_sub(before.elapsed) / shares)),
            nodes: nodes.map(|nodes| before.expanded + nodes),
            ..*self.limits()
        };
        let mut setup = Setup { limits, ..self.setup.clone() };
        if scope == Scope::Other {
            (setup.limits.cost, setup.on_route, setup.wants_closest) = (None, None, false);
            setup.site = None;
        }
        let mut context = Self {
            ledger: Arc::clone(self.ledger()).into(),
            granted: before.expanded.into(),
            expanded: before.expanded.into(),
            generated: before.generated.into(),
            most_generated: self.most_generated.min(before.generated.saturating_add(generated)),
            nesting: self.nesting.saturating_add((scope == Scope::SomeStarts).into()),
            is_proving: self.is_proving && scope != Scope::Other,
            next_audit_micros: self.next_audit_micros.load(Relaxed).into(),
            next_progress_micros: self.next_progress_micros.load(Relaxed).into(),
            ..Self::with_stopwatch(setup, self.stopwatch)
        };
        if scope != Scope::Other {
            context.findings = Arc::clone(self.findings()).into();
        }
        context.lower_bound.raise_to(&self.lower_bound);
        Stage { context, scope, before, nodes: nodes.unwrap_or(0) }
    }

    pub(super) fn end_stage(&self, Stage { context, scope, before, nodes }: &Stage) {
        let after = context.effort();
        let expanded = after.expanded - before.expanded;
        self.book(expanded, after.generated - before.generated, nodes.saturating_sub(expanded));
        if *scope == Scope::Whole {
            self.lower_bound.raise_to(&context.lower_bound);
        }
        self.rests_on_updates.fetch_or(*scope != Scope::Other && context.rests_on_updates(), Relaxed);
        self.small_peak.fetch_max(context.small_peak.load(Relaxed), Relaxed);
        self.next_audit_micros.fetch_max(context.next_audit_micros.load(Relaxed), Relaxed);
        self.next_progress_micros.fetch_max(context.next_progress_micros.load(Relaxed), Relaxed);
    }
}
