//! Pattern tables in the user's cache folder. Any trouble with it only costs the time to build again.

use std::fs::File;
use std::io::Read;

use puzzle_search::engine::Cache;
use puzzle_search::plugin::Failure;

/// The last byte is the format's version.
const MAGIC: &[u8] = b"PSTILES\x01";

/// The table's file, if there is one of the right length.
pub(super) fn open(name: &str, entries: usize) -> Option<File> {
    let file = Cache::of_user()?.open(&format!("{name}.table"))?;
    (file.metadata().ok()?.len() == (entries + trailer(name, &[]).len()) as u64).then_some(file)
}

/// What follows the table in its file. The checksum covers the name, so a file for another table is refused too.
fn trailer(name: &str, table: &[u8]) -> Vec<u8> {
    let mut checksum = crc32fast::Hasher::new();
    [name.as_bytes(), table, MAGIC].into_iter().for_each(|part| checksum.update(part));
    [MAGIC, &checksum.finalize().to_le_bytes()].concat()
}

pub(super) fn load_or_build(
    name: &str,
    entries: usize,
    build: impl FnOnce() -> Result<Vec<u8>, Failure>,
) -> Result<Vec<u8>, Failure> {
    let mut file = Vec::with_capacity(entries + 64);
    let is_read =
        open(name, entries).is_some_and(|stored| stored.take(entries as u64 + 64).read_to_end(&mut file).is_ok());
    if !(is_read && file.split_at_checked(entries).is_some_and(|(table, rest)| rest == trailer(name, table))) {
        drop(file);
        file = build()?;
        file.extend(trailer(name, &file));
        Cache::of_user().inspect(|cache| cache.save(&format!("{name}.table"), |out| out.write_all(&file)));
    }
    file.truncate(entries);
    Ok(file)
}
