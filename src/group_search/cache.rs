//! Finished tables as files in the cache. `docs/groups.md` has the format.

use std::io::{self, Read, Write};
use std::sync::atomic::Ordering::Relaxed;

use xxhash_rust::xxh3::xxh3_128;

use super::marks::Marks;
use super::table::{Table, WIDEST};
use crate::engine::{Cache, Context, Halt};
use crate::envelope::{Body, Format};
use crate::puzzle::Fingerprint;

const FORMAT: Format = Format { magic: b"PSMOD_3", latest_version: 1 };
/// Tables of less work than this are not worth their room on the disk.
const SLOW: u64 = 150_000_000;
const WORDS_A_CHUNK: usize = 1 << 13;

/// `subject` gives all that decides the table.
pub(super) fn finish(table: &mut Table, subject: &dyn Fn() -> Fingerprint, context: &Context) -> Result<(), Halt> {
    let folder = context.shared_tables().and_then(|shared| shared.cache.as_ref());
    let is_slow = Table::price(table.space.entries(), table.space.moves) >= SLOW;
    let Some(cache) = folder.filter(|_| is_slow).map(Cache::new) else { return table.finish(context) };
    // The moves of some rows and columns show whether this program numbers the states as the file's did.
    let space = &table.space;
    let (next_rows, maps) = (space.next_rows.iter().rev().take(1024), space.maps.iter().rev().take(1024));
    let subject = subject().and((space.rows, space.columns, Vec::from_iter(next_rows), Vec::from_iter(maps))).bytes;
    let name = format!("{:032x}.derived", xxh3_128(&subject));
    let header = [&(subject.len() as u64).to_le_bytes(), &subject[..]].concat();
    if let Some(file) = cache.open(&name) {
        match FORMAT.read(file, |body| load(body, &header, &table.marks, context)) {
            Some((radius, work)) => {
                table.set_radius(radius);
                (table.is_finished, table.work) = (true, work);
            }
            None => table.clear(),
        }
    }
    if !table.is_finished {
        table.finish(context)?;
        cache.save(&name, |file| FORMAT.write(1, file, |body| save(body, &header, table, context)));
    }
    Ok(())
}

fn save(body: &mut dyn Write, header: &[u8], table: &Table, context: &Context) -> io::Result<()> {
    body.write_all(&[header, &table.radius.to_le_bytes(), &table.work.to_le_bytes()].concat())?;
    table.marks.words.chunks(WORDS_A_CHUNK).try_for_each(|words| {
        context.check().map_err(|_| io::ErrorKind::TimedOut)?;
        body.write_all(Vec::from_iter(words.iter().map(|word| word.load(Relaxed).to_le_bytes())).as_flattened())
    })
}

/// Returns the radius, and the work that the table took.
fn load(body: &mut Body, header: &[u8], marks: &Marks, context: &Context) -> Option<(u16, u64)> {
    let (mut start, mut chunk) = (vec![0; header.len() + 10], vec![[0; 8]; WORDS_A_CHUNK]);
    body.read_exact(&mut start).ok()?;
    let (&radius, work) = start.strip_prefix(header)?.split_first_chunk()?;
    let (radius, work) = (u16::from_le_bytes(radius), u64::from_le_bytes(work.try_into().ok()?));
    for words in marks.words.chunks(WORDS_A_CHUNK) {
        context.check().ok()?;
        body.read_exact(chunk[..words.len()].as_flattened_mut()).ok()?;
        words.iter().zip(&chunk).for_each(|(word, &bytes)| word.store(u64::from_le_bytes(bytes), Relaxed));
    }
    (radius <= WIDEST).then_some((radius, work))
}
