//! What the operating system says about files.

/// The size that `ulimit -f` allows a file. A write beyond it would end the process.
pub(crate) fn most_file_bytes() -> u64 {
    #[cfg(unix)]
    {
        use nix::sys::resource::{RLIM_INFINITY, Resource, getrlimit};
        let limit = getrlimit(Resource::RLIMIT_FSIZE).ok().filter(|&(soft, _)| soft != RLIM_INFINITY);
        limit.map_or(u64::MAX, |(soft, _)| soft as _)
    }
    #[cfg(not(unix))]
    u64::MAX
}

/// Whether the files in this folder are known to be kept in memory.
pub(crate) fn is_in_memory(folder: &std::path::Path) -> bool {
    #[cfg(target_os = "linux")]
    {
        const TMPFS: u32 = 0x0102_1994;
        const RAMFS: u32 = 0x8584_58f6;
        nix::sys::statfs::statfs(folder).is_ok_and(|system| matches!(system.filesystem_type().0 as u32, TMPFS | RAMFS))
    }
    #[cfg(not(target_os = "linux"))]
    {
        let _ = folder;
        false
    }
}

/// Passes on what came of syncing a folder, unless the file system has no such call. Network file systems that lack it
/// make a change to a folder last before they answer.
pub(crate) fn unless_unsupported(synced: std::io::Result<()>) -> std::io::Result<()> {
    use std::io::ErrorKind::{InvalidInput, Unsupported};
    synced.or_else(|error| if matches!(error.kind(), InvalidInput | Unsupported) { Ok(()) } else { Err(error) })
}
