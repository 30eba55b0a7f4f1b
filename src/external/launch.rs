//! Sets a search up: its memory, its peers and its folder.

use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;

use super::budget::Budget;
use super::expansion::Expansion;
use super::files::Files;
use super::folder::folder_of;
use super::identity::Identity;
use super::position::Tally;
use super::resume::resume;
use super::rules::Rules;
use super::search::{Prove, Search};
use super::store::Store;
use super::team::{Dataflow, Team};
use crate::engine::{Alarm, Cluster, Context, Effort, Error, Halt, guarded};

/// Runs a search. `tally` gets what it had found, however it ends.
pub(super) fn launch(
    rules: &dyn Rules,
    threads: usize,
    (context, prove): (&Context, Prove<'_>),
    tally: &mut Tally,
) -> Result<(), Halt> {
    let work_dir = context.take_work_dir();
    let work_dir = work_dir.as_deref();
    let cluster = context.site().and_then(|site| site.cluster.as_deref());
    let (rank, size, neighbours) = cluster.map_or((0, 1, 1), Cluster::place);
    let files =
        Files::new(work_dir.map(|dir| folder_of(dir, rank)), context.limits().disk, Arc::clone(context.gauge()));
    let budget = Budget::new(context, threads, size - 1, neighbours);
    let (store, alarm) = (Store::new(budget, files, rules.traits().width, context.memory()), Arc::<Alarm>::default());
    let expansion = Expansion::new(rules, &store, (context, &alarm), (rank, size));
    let mut run_in = |dataflow: Option<&dyn Dataflow>| {
        let team = Team { rank, size, dataflow, context, alarm: &alarm };
        run((rules, &expansion), (&store, work_dir), team, prove, tally)
    };
    let Some(cluster) = cluster.filter(|_| size > 1) else { return run_in(None) };
    context.share_nodes(size as u64);
    super::cluster::join(cluster, &expansion, (context, &alarm), &mut |dataflow| run_in(Some(dataflow)))
}

fn run(
    (rules, expansion): (&dyn Rules, &Expansion<'_>),
    (store, work_dir): (&Store, Option<&Path>),
    team: Team<'_>,
    prove: Prove<'_>,
    tally: &mut Tally,
) -> Result<(), Halt> {
    let (mut folder, mut saved) = (None, None);
    if work_dir.is_some() || team.size > 1 {
        let identity = agree_on_search(rules, team, work_dir.is_some())?;
        if let Some(work_dir) = work_dir {
            let (opened, position) = resume(work_dir, (identity, rules), store, team)?;
            (folder, saved) = (Some(opened), position);
        }
    }
    let mut search = Search::new(rules, store, team, folder);
    match saved {
        Some(position) => search.position = position,
        None => search.begin()?,
    }
    let before = team.context.effort();
    let ended = search.run(expansion, prove);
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
    let mut all =
        team.all_gather(guarded(|| Ok((Identity::of(rules, team.size, has_folder, team.context)?, options))))?;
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
    let all =
        team.all_gather(Ok((own.expanded - before.expanded, own.generated - before.generated, own.disk_bytes)))?;
    for (_, (expanded, generated, disk_bytes)) in all.into_iter().enumerate().filter(|&(rank, _)| rank != team.rank) {
        team.context.book(expanded, generated, 0);
        team.context.gauge().peak_bytes.fetch_max(disk_bytes, Relaxed);
    }
    Ok(())
}
