//! Processes that search together. Each owns the states of some hashes, and `timely` carries the others to their owners.

mod link;
mod messages;
mod socket;

use super::store::Store;
use super::team::Team;
use crate::engine::{Context, Halt};

/// Runs the `search` as one of its cluster's processes, if it has a cluster. `new_store` takes the rank, the number of peers, and how
/// many processes share the machine.
pub(super) fn join(
    context: &Context,
    new_store: &dyn Fn(usize, usize, usize) -> Store,
    search: &mut dyn FnMut(&Store, Team<'_>) -> Result<(), Halt>,
) -> Option<Result<(), Halt>> {
    let cluster = context.site()?.cluster.as_ref().filter(|cluster| cluster.size() > 1)?;
    let (rank, size) = (cluster.rank(), cluster.size());
    let store = new_store(rank, size - 1, cluster.neighbours());
    context.share_nodes(size as u64);
    Some(cluster.join(context.cancel(), |sockets, names, timeout| {
        link::run(sockets, (names, rank, timeout), &store, &mut |peers| {
            search(&store, Team { rank, size, peers: Some(peers), context })
        })
    }))
}
