//! Gets a search its tables: from the last search of the batch, from the cache, or by building them.

use std::sync::Arc;

use super::build::{Builder, Plan};
use super::guidance::Guidance;
use crate::contracts::Projection;
use crate::engine::{Context, Halt, Kept};
use crate::machine::hash_of;
use crate::puzzle::priced_moves_into;
use crate::puzzle::{Fingerprint, if_offered};
use crate::registry::backward;
use crate::tables::Tables;
use crate::{Cost, Puzzle};

pub(crate) struct Supply<'a, P: Puzzle> {
    builder: Builder<'a, P>,
    context: &'a Context,
    /// If the tables may be shared.
    fingerprint: Option<Fingerprint>,
}

impl<'a, P: Puzzle> Supply<'a, P> {
    /// `None` without `Reverse`. It drops any tables that were kept for another puzzle.
    pub fn new(puzzle: &'a P, threads: usize, context: &'a Context) -> Option<Self> {
        let builder = if_offered(puzzle.reverse(), |_| Builder::new(puzzle, threads))??;
        let shared = context.shared_tables();
        let fingerprint = shared.and_then(|_| puzzle.fingerprint()).map(|given| with_sample(given, &builder));
        if let Some(mut kept) = shared.map(|shared| shared.lock())
            && kept.as_ref().map(|kept| &kept.fingerprint) != fingerprint.as_ref()
        {
            *kept = fingerprint.clone().map(|fingerprint| Kept { fingerprint, tables: None, work: 0 });
        }
        Some(Self { builder, context, fingerprint })
    }

    /// Another thread's puzzle may have taken the place since.
    fn with_kept<T>(&self, action: impl FnOnce(&mut Kept) -> T) -> Option<T> {
        let mut kept = self.context.shared_tables()?.lock();
        kept.as_mut().filter(|kept| Some(&kept.fingerprint) == self.fingerprint.as_ref()).map(action)
    }

    /// The size that an earlier search of the batch asked for.
    pub fn kept_size(&self) -> Option<u64> {
        self.with_kept(|kept| Some(kept.tables.as_ref()?.0))?
    }

    /// Adds to the batch's work, and returns the sum.
    pub fn add_work(&self, work: u64) -> u64 {
        self.with_kept(|kept| {
            kept.work += work;
            kept.work
        })
        .unwrap_or(work)
    }

    /// How many states the tables of this size would hold in all, within the limits, and whether they would be arrays.
    pub fn size(&self, states: u64) -> (u64, bool) {
        let plan = self.builder.plan(states, self.context);
        match plan.scheme {
            Some(scheme) => (scheme.most_states() * scheme.groups.len() as u64, true),
            None => (plan.states.saturating_mul(self.builder.table_count() as u64), false),
        }
    }

    /// Gives the search from the `starts` tables of at most `states` each.
    pub fn guide(&self, states: u64, starts: &[P::State]) -> Result<Guidance<'a>, Halt> {
        // Those that were kept count against the limit on memory already, and would make a new plan smaller.
        let kept = self.with_kept(|kept| kept.tables.take()).flatten();
        let tables = match kept {
            Some((size, tables)) if size == states => tables,
            other => {
                drop(other);
                self.context.review_memory();
                Arc::new(self.load_or_build(&self.builder.plan(states, self.context))?)
            }
        };
        self.with_kept(|kept| kept.tables = Some((states, Arc::clone(&tables))));
        // A search samples the states that it expands, but it expands none that the tables call dead ends.
        let is_written_off = |start: &&P::State| tables.estimate(self.builder.puzzle, start) == P::Cost::INFINITE;
        backward::test_near(self.builder.puzzle, starts.iter().filter(is_written_off), true, self.context)?;
        Guidance::new(self.builder.puzzle, tables, self.context)
    }

    fn load_or_build(&self, plan: &Plan) -> Result<Tables, Halt> {
        let build = || self.builder.build(plan, self.context);
        if let Some(folder) = self.context.shared_tables().and_then(|shared| shared.cache.as_ref())
            && let Some(fingerprint) = &self.fingerprint
        {
            let probe = hash_of(&self.builder.goals.first());
            return super::cache::load_or_build(folder, (fingerprint, plan), probe, self.context, &build);
        }
        Ok(build()?.0)
    }
}

/// Adds the goals, and what the rules do in some states near them. That catches most data that a fingerprint forgot.
fn with_sample<P: Puzzle>(given: Fingerprint, builder: &Builder<'_, P>) -> Fingerprint {
    let (puzzle, patterns) = (builder.puzzle, builder.pattern_count());
    let mut fingerprint = given.and((&builder.goals, patterns, puzzle.labels().is_some(), puzzle.symmetry().is_some()));
    let bits = |cost: P::Cost| cost.to_f64().to_bits();
    for state in builder.sample() {
        // A state may have thousands of moves.
        let previous = priced_moves_into(puzzle, &state);
        let spread = previous.iter().step_by(previous.len() / 16 + 1);
        let moves: Vec<_> = spread.map(|(_, from, cost)| (from, bits(*cost))).collect();
        fingerprint = fingerprint.and((previous.len(), moves));
        for projection in (0..patterns).map(Projection::Pattern) {
            let to = projection.apply(puzzle, &state);
            let share = |(mv, from, _): &(_, _, _)| projection.share(puzzle, from, mv, &to).map(bits);
            fingerprint = fingerprint.and((&to, priced_moves_into(puzzle, &to).iter().map(share).collect::<Vec<_>>()));
        }
    }
    fingerprint
}
