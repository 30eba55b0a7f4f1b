//! The options that spread a search over disks and processes.

use std::path::PathBuf;
use std::time::Duration;

use clap::Args;

use crate::config::{Config, Spec, parse_time};
use crate::plugin::Failure;

const HAS_NO_CLUSTER: bool = !cfg!(feature = "cluster");

/// The commands that take these options.
#[derive(Clone, Copy, serde::Serialize, serde::Deserialize)]
pub(super) enum Task {
    Solve,
    Count,
}

#[derive(Args, Clone, Default, PartialEq)]
#[command(next_help_heading = "For DiskBfs, DiskAStar and count (each overrides the config)")]
pub(super) struct Spread {
    /// Keep the search's files in this folder; the same command then goes on from them
    #[arg(long, value_name = "DIR")]
    pub work_dir: Option<PathBuf>,
    /// Run as a cluster of this many processes on this machine
    #[arg(long, value_name = "N", conflicts_with = "hosts", hide = HAS_NO_CLUSTER)]
    pub processes: Option<usize>,
    /// Run as one process of a cluster; the file has a host:port on each line
    #[arg(long, value_name = "FILE", hide = HAS_NO_CLUSTER)]
    pub hosts: Option<PathBuf>,
    /// Which of the hosts this process is, from 0
    #[arg(long, value_name = "N", hide = HAS_NO_CLUSTER)]
    pub rank: Option<usize>,
    /// A file with the key that the hosts share [default: the variable PUZZLE_SEARCH_KEY holds the key]
    #[arg(long, value_name = "FILE", hide = HAS_NO_CLUSTER)]
    pub key_file: Option<PathBuf>,
    /// How long to wait for a process that has not come, or is silent [default: 30s]
    #[arg(long, value_name = "T", value_parser = parse_time, hide = HAS_NO_CLUSTER)]
    pub peer_timeout: Option<Duration>,
}

impl Spread {
    pub fn or(self, config: &Config) -> Self {
        let is_cluster_flagged = self.processes.is_some() || self.hosts.is_some();
        let (processes, hosts) =
            if is_cluster_flagged { (self.processes, self.hosts) } else { (config.processes, config.hosts.clone()) };
        Self {
            work_dir: self.work_dir.or(config.work_dir.clone()),
            processes,
            hosts,
            rank: self.rank,
            key_file: self.key_file.or(config.key_file.clone()),
            peer_timeout: self.peer_timeout.or(config.peer_timeout),
        }
    }

    pub fn validate(&self) -> Result<(), Failure> {
        Err(Failure::new(match (self.processes, &self.hosts, self.rank) {
            _ if self.work_dir.as_ref().is_some_and(|folder| folder.as_os_str().is_empty()) => "`work_dir` is empty",
            (None, None, None) => return Ok(()),
            _ if HAS_NO_CLUSTER => "this program has no cluster; build it with `--features cluster`",
            (Some(_), Some(_), _) => "both `processes` and `hosts` are given; keep one",
            (_, None, Some(_)) => "--rank needs --hosts, the file whose line it names",
            (_, Some(_), None) => "--hosts needs --rank, which says which of its lines this process is, from 0",
            (Some(0), ..) => "--processes must be at least 1",
            _ => return Ok(()),
        }))
    }

    pub fn is_cluster(&self) -> bool {
        self.processes.is_some_and(|count| count > 1) || self.hosts.is_some()
    }
}

pub(super) fn is_on_disk(engine: &Spec) -> bool {
    engine.is_named("DiskBfs") || engine.is_named("DiskAStar")
}
