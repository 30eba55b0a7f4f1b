//! Where a search without a work folder keeps its files.

use std::fs::File;
use std::io;
use std::path::PathBuf;

use crate::machine::storage::is_in_memory;

/// A file with no name, on a disk, and its folder. That is the system's temporary folder, unless that is in memory.
pub(super) fn temporary_file() -> (PathBuf, io::Result<File>) {
    let usual = tempfile::env::temp_dir();
    if !is_in_memory(&usual) {
        let file = tempfile::tempfile_in(&usual);
        return (usual, file);
    }
    let others =
        ["/var/tmp".into(), std::env::current_dir().unwrap_or_default()].into_iter().chain(std::env::home_dir());
    let mut on_disk = others.filter(|folder| !is_in_memory(folder));
    let made = on_disk.find_map(|folder| tempfile::tempfile_in(&folder).ok().map(|file| (folder, Ok(file))));
    let why = "this folder is in memory, and none on a disk could be written; name one in TMPDIR, or as a work folder";
    made.unwrap_or_else(|| (usual, Err(io::Error::other(why))))
}
