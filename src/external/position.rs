//! All that a search knows between two steps, which is what a checkpoint holds.

use std::collections::BTreeMap;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::packed::Packed;
use super::rules::{Bucket, Reached};
use super::seen::Seen;
use super::store::{Run, Store};
use super::trail::Trail;

/// What every process knows alike.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(super) struct Tally {
    /// The bucket of the frontier, the fewest moves to one of its states, and how many it has on all processes.
    pub bucket: Bucket,
    pub depth: u64,
    pub states: u64,
    /// The highest total of any frontier.
    pub bound: u64,
    /// The sort key of the cheapest move that was seen.
    pub cheapest_move: Option<u64>,
    /// The states at each depth, for a count.
    pub layers: Vec<u64>,
    /// The cheapest goal that was met.
    pub goal: Option<Reached>,
    pub phase: Phase,
}

#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub(super) enum Phase {
    #[default]
    Searching,
    /// The goal is proved the best, and its route is still to be recovered.
    Reached,
    /// The states from the goal back to a start.
    Solved(Packed),
    /// No state is left, and no goal was met.
    Exhausted,
}

/// Children that wait for their bucket's turn.
pub(super) struct Waiting {
    pub depth: u64,
    pub runs: Vec<Arc<Run>>,
}

pub(super) struct Position {
    pub tally: Tally,
    /// This process's share of the layer that is to be expanded next.
    pub frontier: Arc<Run>,
    pub is_frontier_in_trail: bool,
    pub open: BTreeMap<Bucket, Waiting>,
    pub seen: Seen,
    pub trail: Trail,
}

impl Position {
    /// With no states.
    pub fn new(tally: Tally, store: &Store) -> Self {
        Self {
            tally,
            frontier: Arc::new(store.run()),
            is_frontier_in_trail: true,
            open: BTreeMap::new(),
            seen: Seen::default(),
            trail: Trail::default(),
        }
    }

    /// Returns all the runs of the bucket.
    pub fn add_open(&mut self, bucket: Bucket, depth: u64, run: Run) -> &[Arc<Run>] {
        let waiting = self.open.entry(bucket).or_insert(Waiting { depth, runs: Vec::new() });
        waiting.depth = waiting.depth.min(depth);
        waiting.runs.push(Arc::new(run));
        &waiting.runs
    }
}
