//! The layers that new states are compared with.
//!
//! A deep search has too many to read each time, so runs of like size are merged, as in a log-structured merge tree. A state
//! counts as seen only if its total was no higher then, which lets A* reopen it under an inconsistent heuristic.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::files::Kind;
use super::merge::Job;
use super::mergers::Mergers;
use super::rules::Bucket;
use super::store::{Run, Store};
use crate::engine::Halt;

/// This many runs of one tier are merged, and the next tier's runs are this many times as long.
const TIER_RUNS: usize = 4;
/// Runs that are shorter than this are all of the first tier.
const FIRST_TIER: u64 = 64;
/// Wide layers are merged only once there are this many, since that copies them.
const MANY_WIDE: usize = 24;

pub(super) struct Closed {
    /// The highest total of its states.
    pub total: u64,
    pub run: Arc<Run>,
}

#[derive(Default)]
pub(super) struct Seen {
    /// Wide layers by their estimate, which equal states share. Narrow ones are all under `None`.
    pub groups: BTreeMap<Option<u64>, Vec<Closed>>,
    /// The furthest that the total has ever fallen. Only runs that are this far behind are merged, so that a merged run
    /// always counts in the end, and the search ends.
    pub fall: u64,
}

impl Seen {
    /// The runs whose states are of no use in `bucket`. The latest, which hold most of the repeats, are first.
    pub fn known_to(&self, bucket: Bucket) -> Vec<&Run> {
        let groups = [None, Some(bucket.estimate())].map(|estimate| self.groups.get(&estimate));
        let closed = groups.into_iter().flatten().flatten().rev();
        closed.filter(|closed| closed.total <= bucket.total).map(|closed| &*closed.run).collect()
    }

    pub fn add(&mut self, bucket: Bucket, run: &Arc<Run>) {
        let estimate = (run.blocks.len() > 1).then(|| bucket.estimate());
        if run.len > 0 {
            self.groups.entry(estimate).or_default().push(Closed { total: bucket.total, run: Arc::clone(run) });
        }
    }

    /// Drops the layers of a breadth-first search that are nearer than `depth`.
    pub fn forget_before(&mut self, depth: u64) {
        self.groups.values_mut().for_each(|group| group.retain(|closed| closed.total >= depth));
    }

    /// Merges runs, after `bucket` was added. `bound` is the highest total so far.
    pub fn tidy(&mut self, bucket: Bucket, bound: u64, store: &Store, mergers: &mut Mergers<'_>) -> Result<(), Halt> {
        self.fall = self.fall.max(bound - bucket.total);
        let tier = |closed: &Closed| {
            let is_behind = closed.total.saturating_add(self.fall) <= bound;
            is_behind.then(|| (closed.run.len * TIER_RUNS as u64 / FIRST_TIER).max(1).ilog(TIER_RUNS as u64) as usize)
        };
        for (estimate, many) in [(None, TIER_RUNS), (Some(bucket.estimate()), MANY_WIDE)] {
            while let Some(group) = self.groups.get_mut(&estimate).filter(|group| group.len() >= many) {
                let mut counts = [0; 32];
                group.iter().filter_map(tier).for_each(|tier| counts[tier] += 1);
                let Some(full) = counts.iter().position(|&count| count >= TIER_RUNS) else { break };
                let members = || group.iter().filter(|closed| tier(closed) == Some(full));
                let runs: Vec<_> = members().map(|closed| &*closed.run).collect();
                let size = runs.iter().map(|run| run.len * (run.lasts.size() / run.lasts.len()) as u64).sum();
                let job = Job { runs: &runs, known: &[], kind: Kind::Merged, block_size: store.fine_block_size(size) };
                let run = Arc::new(mergers.merge(job)?);
                let total = members().map(|closed| closed.total).max().unwrap_or(0);
                group.retain(|closed| tier(closed) != Some(full));
                group.push(Closed { total, run });
            }
        }
        Ok(())
    }
}
