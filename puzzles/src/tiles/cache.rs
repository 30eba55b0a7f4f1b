//! Pattern tables in the user's cache folder. Any trouble with it only costs the time to build again.

use std::io::Read;
use std::path::PathBuf;

use puzzle_search::plugin::{Failure, save};

/// The last byte is the format's version.
const MAGIC: &[u8] = b"PSTILES\x01";

fn path(name: &str) -> Option<PathBuf> {
    Some(dirs::cache_dir()?.join("puzzle-search").join(name).with_added_extension("table"))
}

/// Whether there is a file of the right length.
pub(super) fn has(name: &str, entries: usize) -> bool {
    let length = path(name).and_then(|path| path.metadata().ok()).map(|file| file.len());
    length == Some((entries + trailer(name, &[]).len()) as u64)
}

/// What follows the table in its file. The checksum covers the name, so a file for another table is refused too.
fn trailer(name: &str, table: &[u8]) -> Vec<u8> {
    let mut checksum = crc32fast::Hasher::new();
    [name.as_bytes(), table, MAGIC].into_iter().for_each(|part| checksum.update(part));
    [MAGIC, &checksum.finalize().to_le_bytes()].concat()
}

/// Two runs at once may both build a table. Each renames a whole file into place, and both files are the same.
pub(super) fn load_or_build(
    name: &str,
    entries: usize,
    build: impl FnOnce() -> Result<Vec<u8>, Failure>,
) -> Result<Vec<u8>, Failure> {
    let Some(path) = path(name) else { return build() };
    let mut file = Vec::with_capacity(entries + 64);
    let is_read = has(name, entries)
        && std::fs::File::open(&path)
            .and_then(|stored| stored.take(entries as u64 + 64).read_to_end(&mut file))
            .is_ok();
    if !(is_read && file.split_at_checked(entries).is_some_and(|(table, rest)| rest == trailer(name, table))) {
        drop(file);
        file = build()?;
        file.extend(trailer(name, &file));
        let _ = path.parent().map_or(Ok(()), std::fs::create_dir_all).and_then(|()| save(&path, &file));
    }
    file.truncate(entries);
    Ok(file)
}
