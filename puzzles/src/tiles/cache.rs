//! Pattern tables in the user's cache folder. Any trouble with it only costs the time to build again.

use std::io::Read;

use puzzle_search::engine::Cache;
use puzzle_search::heuristics::PatternDatabase;

pub(super) fn load(name: &str, entries: usize) -> Option<PatternDatabase> {
    let cache = Cache::of_user()?;
    PatternDatabase::load(&cache, name, entries).or_else(|| load_first_format(&cache, name, entries))
}

pub(super) fn save(name: &str, table: &PatternDatabase) {
    Cache::of_user().inspect(|cache| table.save(cache, name));
}

/// Releases up to 9169ae7 wrote the table, `PSTILES`, the version 1, and a CRC-32 of the table's name and all those bytes.
fn load_first_format(cache: &Cache, name: &str, entries: usize) -> Option<PatternDatabase> {
    const MAGIC: &[u8] = b"PSTILES\x01";
    let mut moves = Vec::with_capacity(entries + 64);
    cache.open(&format!("{name}.table"))?.take(entries as u64 + 64).read_to_end(&mut moves).ok()?;
    let (table, trailer) = moves.split_at_checked(entries)?;
    let mut checksum = crc32fast::Hasher::new();
    [name.as_bytes(), table, MAGIC].into_iter().for_each(|part| checksum.update(part));
    (trailer.strip_prefix(MAGIC)? == checksum.finalize().to_le_bytes()).then_some(())?;
    moves.truncate(entries);
    Some(PatternDatabase { moves })
}
