//! Where a search by layers runs.

use std::path::PathBuf;

/// A search's folder and its peers.
#[derive(Clone, Default)]
pub(crate) struct Site {
    /// Without one, files are temporary.
    pub work_dir: Option<PathBuf>,
    /// A checksum of what the puzzle was read from, which stands in for a missing fingerprint.
    pub source: Option<u32>,
    /// The `Cluster`, whose type belongs to a later layer.
    #[cfg(feature = "cluster")]
    pub cluster: Option<std::sync::Arc<dyn std::any::Any + Send + Sync>>,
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
