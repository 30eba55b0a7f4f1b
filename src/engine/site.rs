//! Where a search by layers runs.

use std::path::PathBuf;
use std::sync::Arc;

use super::cluster::Cluster;

/// A search's folder and its peers.
#[derive(Clone, Default)]
pub(crate) struct Site {
    /// Without one, files are temporary.
    pub work_dir: Option<PathBuf>,
    /// Stands in for a missing fingerprint.
    pub source: Option<Source>,
    pub cluster: Option<Arc<Cluster>>,
}

/// What a command read its puzzle from: the options, the input and the instance's number.
#[derive(Clone, Copy)]
pub(crate) struct Source {
    pub hash: u128,
    /// As work folders of format 1 have it.
    pub checksum: u32,
}
