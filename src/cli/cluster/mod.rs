//! Makes a command one process of a cluster.

mod hosts;
mod local;

use std::io::Read;
use std::path::Path;
use std::sync::Arc;

pub(super) use local::be_peer;

use super::catalog::Catalog;
use super::run::Run;
use super::spread::{Task, is_on_disk};
use crate::external::Cluster;
use crate::plugin::{Failure, Input};

const KEY_VARIABLE: &str = "PUZZLE_SEARCH_KEY";
const LONGEST_KEY: u64 = 1 << 16;

/// Joins or starts the cluster that the run asks for, if any. Keep the result until the command is over.
pub(super) fn enter(catalog: &dyn Catalog, run: &mut Run<'_>, task: Task) -> Result<local::Children, Failure> {
    let (spread, engine) = (run.spread.clone(), run.engine("")?);
    if spread.is_cluster() && matches!(task, Task::Solve) && !is_on_disk(&engine) {
        return Err(Failure::new("only DiskBfs and DiskAStar run on a cluster; name one with --engine"));
    }
    let (cluster, children) = match (spread.processes, spread.hosts, spread.rank) {
        (Some(count @ 2..), ..) => local::start(catalog, run, task, count)?,
        (_, Some(file), Some(rank)) => {
            let hosts = hosts::read(&Input::open(&file)?, rank)?;
            (Cluster::listen(hosts, rank, read_key(spread.key_file.as_deref())?)?, local::Children::default())
        }
        _ => return Ok(local::Children::default()),
    };
    run.enter(cluster);
    Ok(children)
}

/// White space around a key is no part of it, so a file and the variable give the same one.
fn read_key(file: Option<&Path>) -> Result<Vec<u8>, Failure> {
    let (name, mut key) = (file.map_or(KEY_VARIABLE.to_owned(), |file| file.display().to_string()), Vec::new());
    if let Some(file) = file {
        let read = std::fs::File::open(file).and_then(|file| file.take(LONGEST_KEY + 1).read_to_end(&mut key));
        read.map_err(|error| Failure::new(format!("{name}: {error}")))?;
    } else {
        let missing =
            format!("a cluster needs a key that all its hosts share; set {KEY_VARIABLE}, or give --key-file FILE");
        key = std::env::var_os(KEY_VARIABLE).ok_or(Failure::new(missing))?.into_encoded_bytes();
    }
    if key.len() as u64 > LONGEST_KEY {
        return Err(Failure::new(format!("{name} is too long for a key; the most is 64 KiB")));
    }
    let key = key.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&key).trim_ascii();
    Cluster::check_key(key, &format!("the key in {name}"))?;
    Ok(key.to_owned())
}

impl Run<'_> {
    /// Makes this one process of a cluster. Only the first prints.
    fn enter(&mut self, cluster: Cluster) {
        self.console.is_quiet.set(cluster.rank() > 0);
        self.site.cluster = Some(Arc::new(self.spread.peer_timeout.into_iter().fold(cluster, Cluster::timeout)));
    }
}
