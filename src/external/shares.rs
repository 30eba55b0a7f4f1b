//! Which checkpoint a search goes on from. Each rank saves a share of one, and only shares with the same stamp belong together.

use std::cmp::Reverse;

use serde::{Deserialize, Serialize};

use crate::engine::Error;

/// What all the shares of a checkpoint have alike.
#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub(super) struct Stamp {
    /// Drawn when the search begins, and kept however often it goes on.
    pub run: u128,
    /// A hash of every rank's manifest.
    pub digest: u128,
}

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub(super) struct Checkpoint {
    /// Counts the checkpoints, from 1. The first has only the starts.
    pub generation: u64,
    pub processes: usize,
    pub stamp: Stamp,
}

/// A manifest that some process has found.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub(super) struct Share {
    pub rank: usize,
    pub checkpoint: Checkpoint,
    /// Whether its process knew that all the others had saved theirs.
    pub is_committed: bool,
}

impl Share {
    /// Whether the run had no more use for it once it had the `latest` checkpoint.
    pub fn is_spent(&self, latest: &Checkpoint) -> bool {
        let Checkpoint { generation, stamp, .. } = self.checkpoint;
        self.is_false_start() || stamp.run == latest.stamp.run && (!self.is_committed || generation < latest.generation)
    }

    fn is_false_start(&self) -> bool {
        !self.is_committed && self.checkpoint.generation == 1
    }
}

/// The latest whole checkpoint among the `shares`, for this many `processes` to go on from. `None` if they can begin afresh. It
/// fails if going on would overwrite anything else of worth.
pub(super) fn latest_whole(shares: &[Share], processes: usize) -> Result<Option<Checkpoint>, Error> {
    let missing = |checkpoint: &Checkpoint| {
        let has = |rank| shares.iter().any(|share| share.rank == rank && share.checkpoint == *checkpoint);
        (0..checkpoint.processes).find(|&rank| !has(rank))
    };
    let mut in_use: Vec<_> = shares.iter().filter(|share| share.rank < processes && !share.is_false_start()).collect();
    in_use.sort_by_key(|share| (Reverse(share.checkpoint.generation), share.rank));
    let mut candidates = in_use.clone();
    candidates.dedup_by_key(|share| share.checkpoint);

    if let Some(whole) = candidates.iter().find(|share| missing(&share.checkpoint).is_none()) {
        let is_foreign =
            |share: &&&Share| share.rank >= whole.checkpoint.processes && !share.is_spent(&whole.checkpoint);
        return in_use.iter().find(is_foreign).map_or(Ok(Some(whole.checkpoint)), |other| Err(mixed(whole, other)));
    }
    let Some(latest) = in_use.iter().find(|share| share.is_committed).or(in_use.first()) else { return Ok(None) };
    let (checkpoint, rank) = (latest.checkpoint, missing(&latest.checkpoint).unwrap_or(0));
    match in_use.iter().find(|share| share.rank == rank) {
        Some(other) => Err(mixed(latest, other)),
        None if in_use.iter().all(|share| share.checkpoint == checkpoint) && checkpoint.generation == 1 => Ok(None),
        None if rank < processes => Err(Error::Storage(format!(
            "the folder of process {rank} lacks the checkpoint that the others have; {FIX}"
        ))),
        None => Err(Error::Storage(format!(
            "the checkpoint is of {} processes, and none of these has a folder `rank-{rank}` with its share; copy that into \
             the work folder of any of them",
            checkpoint.processes
        ))),
    }
}

const FIX: &str = "give each process the folder that it had, or begin again in empty ones";

fn mixed(one: &Share, other: &Share) -> Error {
    let how = match one.checkpoint.stamp.run == other.checkpoint.stamp.run {
        true => "hold different checkpoints of one run",
        false => "are from different runs",
    };
    let (first, second) = (one.rank.min(other.rank), one.rank.max(other.rank));
    Error::Storage(format!(
        "the folders of process {first} and process {second} {how}, and are left as they are; {FIX}"
    ))
}
