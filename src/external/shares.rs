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
        self.has_only_starts()
            || stamp.run == latest.stamp.run && (!self.is_committed || generation < latest.generation)
    }

    /// Then nothing is lost with it. Fewer processes may have begun afresh without it, so it may be of another run.
    fn has_only_starts(&self) -> bool {
        self.checkpoint.generation == 1
    }

    fn is_false_start(&self) -> bool {
        !self.is_committed && self.has_only_starts()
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
        // A rank that is out of sight may have got further.
        _ if rank < processes && in_use.iter().all(|share| share.has_only_starts()) => Ok(None),
        Some(other) => Err(mixed(latest, other)),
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

#[cfg(test)]
mod tests {
    use super::*;
    use crate::puzzle::Dice;

    const RANKS: usize = 4;

    /// A rank's manifests.
    #[derive(Clone, Copy, Default)]
    struct Folder {
        committed: Option<Checkpoint>,
        next: Option<Checkpoint>,
    }

    impl Folder {
        fn shares(self, rank: usize) -> impl Iterator<Item = Share> {
            let both = [(self.committed, true), (self.next, false)].into_iter();
            both.filter_map(move |(checkpoint, is_committed)| {
                Some(Share { rank, checkpoint: checkpoint?, is_committed })
            })
        }

        fn commit(&mut self) {
            self.committed = self.next.take();
        }
    }

    /// What `resume` and `Folder::save` do to the manifests, in a cluster that is killed between any two of their steps.
    struct Model {
        folders: [Folder; RANKS],
        is_disk_shared: bool,
        dice: Dice,
        barriers_to_kill: isize,
    }

    impl Model {
        /// The steps of these ranks from one barrier to the next.
        fn stage(&mut self, ranks: std::ops::Range<usize>, steps: &[&dyn Fn(&mut Folder)]) {
            for folder in &mut self.folders[ranks] {
                let taken = match self.barriers_to_kill {
                    ..0 => 0,
                    0 => self.dice.below(steps.len() + 1),
                    1.. => steps.len(),
                };
                steps[..taken].iter().for_each(|step| step(folder));
            }
            self.barriers_to_kill -= 1;
        }

        fn save(&mut self, last: Checkpoint, processes: usize) -> Checkpoint {
            let stamp = Stamp { digest: self.dice.bits().into(), ..last.stamp };
            let checkpoint = Checkpoint { generation: last.generation + 1, processes, stamp };
            self.stage(0..processes, &[&|folder| folder.next = Some(checkpoint)]);
            self.stage(0..processes, &[&Folder::commit]);
            checkpoint
        }

        fn run(&mut self, processes: usize) -> Result<(), Error> {
            let seen = if self.is_disk_shared { RANKS } else { processes };
            let shares: Vec<_> = (0..seen).flat_map(|rank| self.folders[rank].shares(rank)).collect();
            let latest = latest_whole(&shares, processes)?;
            let committed = shares.iter().filter(|share| share.is_committed).map(|share| share.checkpoint.generation);
            assert!(latest.map_or(1, |latest| latest.generation) >= committed.max().unwrap_or(0), "work is lost");

            self.barriers_to_kill = self.dice.below(7) as isize;
            let keep = |folder: &mut Folder| match folder.next {
                Some(_) if folder.next == latest => folder.commit(),
                _ => folder.next = None,
            };
            self.stage(0..processes, &[&keep, &|folder| _ = folder.committed.take_if(|own| Some(*own) != latest)]);
            let stamp = Stamp { run: self.dice.bits().into(), digest: 0 };
            let mut last = latest.unwrap_or(Checkpoint { generation: 0, processes, stamp });
            if last.processes != processes {
                last = self.save(last, processes);
            }
            if latest.is_some() {
                let is_spent = |folder: &Folder| folder.shares(0).all(|share| share.is_spent(&last));
                let drop_next = |folder: &mut Folder| folder.next = folder.next.filter(|_| !is_spent(folder));
                let drop_rest = |folder: &mut Folder| folder.committed = folder.committed.filter(|_| !is_spent(folder));
                self.stage(processes..seen, &[&drop_next, &drop_rest]);
            }
            while self.barriers_to_kill >= 0 {
                last = self.save(last, processes);
            }
            Ok(())
        }
    }

    /// What a cluster was told, over many runs that each have any number of processes.
    fn refusals(is_disk_shared: bool) -> impl Iterator<Item = (u64, String)> {
        (0..50_000).flat_map(move |seed| {
            let mut model =
                Model { folders: Default::default(), is_disk_shared, dice: Dice::new(seed), barriers_to_kill: 0 };
            (0..8).filter_map(move |_| {
                let processes = 1 + model.dice.below(RANKS);
                model.run(processes).err().map(|refusal| (seed, refusal.to_string()))
            })
        })
    }

    #[test]
    fn no_kills_make_a_shared_folder_unusable() {
        assert_eq!(refusals(true).next(), None);
    }

    /// A rank's folder may be out of sight there, so other refusals are right.
    #[test]
    fn no_kills_split_a_search_on_separate_disks_into_two_runs() {
        assert_eq!(refusals(false).find(|(_, refusal)| refusal.contains("different runs")), None);
    }
}
