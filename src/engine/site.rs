//! Where a search by layers runs.

use std::path::PathBuf;

/// A search's folder and its peers.
#[derive(Clone, Default)]
pub(crate) struct Site {
    /// Without one, files are temporary.
    pub work_dir: Option<PathBuf>,
    /// Stands in for a missing fingerprint.
    pub source: Option<Source>,
    #[cfg(feature = "cluster")]
    pub cluster: Option<std::sync::Arc<super::Cluster>>,
}

/// What a command read its puzzle from: the options, the input and the instance's number.
#[derive(Clone, Copy)]
pub(crate) struct Source {
    pub hash: u128,
    /// As work folders of format 1 have it.
    pub checksum: u32,
}

impl Site {
    pub fn is_alone(&self) -> bool {
        #[cfg(feature = "cluster")]
        if self.cluster.is_some() {
            return false;
        }
        true
    }
}
