//! Opens the work folders of all the processes, at the last checkpoint that is whole. Nothing is deleted or changed until every
//! share of that has proved sound.

use std::hash::{BuildHasher, RandomState};
use std::path::Path;

use super::folder::{Folder, Found, folder_of, has_checkpoint, lock_folder, must_have_no_states, ranks_in, retire};
use super::identity::Identity;
use super::position::Position;
use super::reshard::reshard;
use super::rules::Rules;
use super::shares::{Checkpoint, Share, latest_whole};
use super::store::Store;
use super::team::Team;
use crate::engine::{Halt, guarded};

/// Takes this process's folder, and gives its share of the saved position, if there is one.
pub(super) fn resume(
    work_dir: &Path,
    (identity, rules): (Identity, &dyn Rules),
    store: &Store,
    team: Team<'_>,
) -> Result<(Folder, Option<Position>), Halt> {
    let found = team.barrier(guarded(|| find_manifests(work_dir, (&identity, rules), store, team)))?;
    let shares = team.all_gather(Ok(Vec::from_iter(found.iter().map(|found| found.share))))?;
    let latest = latest_whole(&shares.concat(), team.size)?;

    let is_own = |found: &Found| {
        let Share { rank, checkpoint, .. } = found.share;
        Some(checkpoint) == latest && reader_of(rank, &checkpoint, &shares) == Some(team.rank)
    };
    let mut locks = Vec::new();
    let load = |found: Found| {
        let rank = found.share.rank;
        locks.extend((rank != team.rank).then(|| lock_folder(&folder_of(work_dir, rank))).transpose()?);
        Ok((rank, found.load(store, team.context)?))
    };
    let loaded: Vec<_> = team.barrier(guarded(|| found.into_iter().filter(is_own).map(load).collect()))?;

    let new_run = team.all_gather(Ok(random_number()))?[0];
    let since = latest.map_or((new_run, 0), |latest| (latest.stamp.run, latest.generation));
    let kept = loaded.iter().find(|(rank, _)| *rank == team.rank).map(|(_, share)| share);
    let folder = Folder::take_over(folder_of(work_dir, team.rank), identity, since, kept, &store.files);
    let mut folder = team.barrier(folder)?;

    let Some(mut latest) = latest else { return Ok((folder, None)) };
    let mut positions: Vec<_> = loaded.into_iter().map(|(_, share)| share.position).collect();
    if latest.processes != team.size {
        positions = vec![reshard(&positions, rules.traits().method, store, team)?];
        latest = folder.save(&positions[0], &store.files, team)?;
        store.files.roll();
    }
    drop(locks);
    // Only now may the folders of ranks that are no more be deleted.
    for own in shares[team.rank].chunk_by(|one, other| one.rank == other.rank) {
        let Share { rank, checkpoint, .. } = own[0];
        let is_spent = rank >= team.size && own.iter().all(|share| share.is_spent(&latest));
        if is_spent && reader_of(rank, &checkpoint, &shares) == Some(team.rank) {
            retire(&folder_of(work_dir, rank), &store.files);
        }
    }
    Ok((folder, positions.pop()))
}

/// Locks this process's folder. Gives its manifests, and those of any ranks that are no more.
fn find_manifests(
    work_dir: &Path,
    search: (&Identity, &dyn Rules),
    store: &Store,
    team: Team<'_>,
) -> Result<Vec<Found>, Halt> {
    let folder = folder_of(work_dir, team.rank);
    let lock = lock_folder(&folder)?;
    store.files.lock.get_or_init(|| lock);
    let mut found = Found::all_in(work_dir, team.rank, search, team.context)?;
    if found.is_empty() {
        must_have_no_states(&folder, &store.files)?;
    }
    let needed = found.iter().filter(|found| found.share.is_committed).map(|found| found.share.checkpoint.processes);
    let needed = needed.max().unwrap_or(0);
    for &rank in ranks_in(work_dir).range(team.size..) {
        // A process of the last run may still be dying there. One of these waits for it, so that they do not contend.
        let folder = folder_of(work_dir, rank);
        let waited = (rank % team.size == team.rank && has_checkpoint(&folder)).then(|| lock_folder(&folder).map(drop));
        match waited.transpose().and_then(|_| Found::all_in(work_dir, rank, search, team.context)) {
            Ok(more) => found.extend(more),
            Err(halt) if rank < needed => return Err(halt),
            Err(_) => {}
        }
    }
    Ok(found)
}

/// The process that is to read this rank's share, among those that have `found` it. On a shared disk they take turns.
fn reader_of(rank: usize, checkpoint: &Checkpoint, found: &[Vec<Share>]) -> Option<usize> {
    let has =
        |&process: &usize| found[process].iter().any(|share| share.rank == rank && share.checkpoint == *checkpoint);
    [rank % found.len()].into_iter().chain(0..found.len()).find(has)
}

/// The standard library seeds its hashers from the system's randomness.
fn random_number() -> u128 {
    let half = || u128::from(RandomState::new().hash_one(std::time::SystemTime::now()));
    half() << 64 | half()
}
