//! Sets a search up: its memory, its peers and its folder.

use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;

use super::budget::Budget;
use super::files::Files;
use super::folder::{Folder, folder_of};
use super::identity::Identity;
use super::position::Tally;
use super::rules::Rules;
use super::search::{Prove, Search};
use super::store::Store;
use super::team::{Team, guarded};
use crate::engine::{Context, Effort, Error, Halt};

/// Runs a search. `tally` gets what it had found, however it ends.
pub(super) fn launch(
    rules: &dyn Rules,
    threads: usize,
    (context, prove): (&Context, Prove<'_>),
    tally: &mut Tally,
) -> Result<(), Halt> {
    let work_dir = context.take_work_dir();
    let work_dir = work_dir.as_deref();
    let new_store = |rank: usize, peers: usize, neighbours: usize| {
        let folder = work_dir.map(|work_dir| folder_of(work_dir, rank));
        let files = Files::new(folder, context.limits().disk, Arc::clone(context.gauge()));
        Store::new(Budget::new(context, threads, peers, neighbours), files, rules.traits().width, context.memory())
    };
    let as_member = &mut |store: &Store, team: Team<'_>| run(rules, (store, work_dir), team, prove, tally);
    if let Some(ended) = super::cluster::join(context, &new_store, as_member) {
        return ended;
    }
    run(rules, (&new_store(0, 0, 1), work_dir), Team { rank: 0, size: 1, peers: None, context }, prove, tally)
}

fn run(
    rules: &dyn Rules,
    (store, work_dir): (&Store, Option<&Path>),
    team: Team<'_>,
    prove: Prove<'_>,
    tally: &mut Tally,
) -> Result<(), Halt> {
    let (mut folder, mut saved) = (None, None);
    if work_dir.is_some() || team.size > 1 {
        let identity = agree_on_search(rules, team, work_dir.is_some())?;
        if let Some(work_dir) = work_dir {
            let (opened, position) = Folder::open(&folder_of(work_dir, team.rank), (identity, rules), store, team)?;
            (folder, saved) = (Some(opened), position);
        }
    }
    let mut search = Search::new(rules, store, team, folder);
    match saved {
        Some(position) => search.position = position,
        None => search.begin()?,
    }
    let before = team.context.effort();
    let ended = search.run(prove);
    *tally = std::mem::take(&mut search.position.tally);
    if team.size > 1 && !matches!(ended, Err(Halt::Fault(_))) {
        add_up_effort(team, before)?;
    }
    ended
}

/// Fails unless all the processes are about to do the same search.
fn agree_on_search(rules: &dyn Rules, team: Team<'_>, has_folder: bool) -> Result<Identity, Halt> {
    let limits = team.context.limits();
    let options = (limits.depth, limits.cost, has_folder);
    let mut all = team.agree(guarded(|| Ok((Identity::of(rules, team.size, has_folder, team.context)?, options))))?;
    for (rank, (identity, options)) in all.iter().enumerate() {
        let other_options = || "with another limit on depth or cost, or only one of them has a work folder".to_owned();
        if let Some(difference) = all[0].0.difference(identity).or_else(|| (*options != all[0].1).then(other_options)) {
            return Err(Error::BadOption(format!(
                "process {rank} does not agree with process 0: it runs a search {difference}"
            ))
            .into());
        }
    }
    Ok(all.swap_remove(team.rank).0)
}

fn add_up_effort(team: Team<'_>, before: Effort) -> Result<(), Halt> {
    let own = team.context.effort();
    let all = team.agree(Ok((own.expanded - before.expanded, own.generated - before.generated, own.disk_bytes)))?;
    for (_, (expanded, generated, disk_bytes)) in all.into_iter().enumerate().filter(|&(rank, _)| rank != team.rank) {
        team.context.book(expanded, generated, 0);
        team.context.gauge().peak_bytes.fetch_max(disk_bytes, Relaxed);
    }
    Ok(())
}
