//! Gets a search its tables: from the last search of the batch, from the cache, or by building them.

use std::sync::Arc;

use super::build::{Builder, Plan};
use super::estimator::Guidance;
use super::tables::Tables;
use crate::contracts::Projection;
use crate::engine::{Context, Halt};
use crate::kernel::backward;
use crate::puzzle::{Fingerprint, if_offered};
use crate::{Cost, Puzzle};

/// What a batch keeps on its shelf.
struct Kept {
    fingerprint: Fingerprint,
    /// The tables, after the size that was asked for.
    tables: Option<(u64, Arc<Tables>)>,
    /// What its searches have done, in the caller's own units.
    work: u64,
}

pub(crate) struct Supply<'a, P: Puzzle> {
    builder: Builder<'a, P>,
    context: &'a Context,
    /// If the tables may be shared.
    fingerprint: Option<Fingerprint>,
}

impl<'a, P: Puzzle> Supply<'a, P> {
    /// `None` without `Reverse`. It clears the shelf of another puzzle's tables.
    pub fn new(puzzle: &'a P, context: &'a Context) -> Option<Self> {
        let builder = if_offered(puzzle.reverse(), |_| Builder::new(puzzle))??;
        let shelf = context.shelf();
        let fingerprint = shelf.and_then(|_| puzzle.fingerprint()).map(|given| with_sample(given, &builder));
        if let Some(mut kept) = shelf.map(|shelf| shelf.lock())
            && kept.as_ref().and_then(|kept| kept.downcast_ref()).map(|kept: &Kept| &kept.fingerprint)
                != fingerprint.as_ref()
        {
            *kept = fingerprint.clone().map(|fingerprint| Box::new(Kept { fingerprint, tables: None, work: 0 }) as _);
        }
        Some(Self { builder, context, fingerprint })
    }

    /// Another thread's puzzle may have taken the shelf since.
    fn on_shelf<T>(&self, action: impl FnOnce(&mut Kept) -> T) -> Option<T> {
        let mut kept = self.context.shelf()?.lock();
        let kept = kept.as_mut()?.downcast_mut::<Kept>()?;
        (Some(&kept.fingerprint) == self.fingerprint.as_ref()).then(|| action(kept))
    }

    /// The size that an earlier search of the batch asked for.
    pub fn kept_size(&self) -> Option<u64> {
        self.on_shelf(|kept| Some(kept.tables.as_ref()?.0))?
    }

    /// Adds to the batch's work, and returns the sum.
    pub fn add_work(&self, work: u64) -> u64 {
        self.on_shelf(|kept| {
            kept.work += work;
            kept.work
        })
        .unwrap_or(work)
    }

    /// How many states the tables of this size would hold in all, within the limits, and whether they would be arrays.
    pub fn quote(&self, states: u64) -> (u64, bool) {
        let plan = self.builder.plan(states, self.context);
        match plan.scheme {
            Some(scheme) => (scheme.most_states() * scheme.groups.len() as u64, true),
            None => (plan.states.saturating_mul(self.builder.table_count() as u64), false),
        }
    }

    /// Gives the search from the `starts` tables of at most `states` each.
    pub fn guide(&self, states: u64, starts: &[P::State]) -> Result<Guidance<'a>, Halt> {
        // Those on the shelf count against the limit on memory already, and would make a new plan smaller.
        let kept = self.on_shelf(|kept| kept.tables.take()).flatten();
        let tables = match kept {
            Some((size, tables)) if size == states => tables,
            other => {
                drop(other);
                self.context.review_memory();
                Arc::new(self.load_or_build(&self.builder.plan(states, self.context))?)
            }
        };
        self.on_shelf(|kept| kept.tables = Some((states, Arc::clone(&tables))));
        // A search samples the states that it expands, but it expands none that the tables call dead ends.
        let is_written_off = |start: &&P::State| tables.estimate(self.builder.puzzle, start) == P::Cost::INFINITE;
        backward::test_near(self.builder.puzzle, starts.iter().filter(is_written_off), true, self.context)?;
        Guidance::new(self.builder.puzzle, tables, self.context)
    }

    fn load_or_build(&self, plan: &Plan) -> Result<Tables, Halt> {
        let build = || self.builder.build(plan, self.context);
        #[cfg(feature = "cache")]
        if let Some(cache) = self.context.shelf().and_then(|shelf| shelf.cache.as_ref())
            && let Some(fingerprint) = &self.fingerprint
        {
            let probe = crate::kernel::hash_of(&self.builder.goals.first());
            return super::cache::load_or_build(cache, (fingerprint, plan), probe, self.context, &build);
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
        let previous = builder.predecessors(&state);
        let spread = previous.iter().step_by(previous.len() / 16 + 1);
        let moves: Vec<_> = spread.map(|(mv, from)| (from, bits(puzzle.cost(from, mv, &state)))).collect();
        fingerprint = fingerprint.and((previous.len(), moves));
        for projection in (0..patterns).map(Projection::Pattern) {
            let to = projection.apply(puzzle, &state);
            let share = |(mv, from): &(_, _)| projection.share(puzzle, from, mv, &to).map(bits);
            fingerprint = fingerprint.and((&to, builder.predecessors(&to).iter().map(share).collect::<Vec<_>>()));
        }
    }
    fingerprint
}
