//! Derived tables as files in the cache. `docs/heuristics.md` has the format.

use std::io::{self, Read, Write};
use std::path::Path;
use std::time::Duration;

use xxhash_rust::xxh3::xxh3_128;

use super::build::{Built, Plan};
use crate::contracts::Projection;
use crate::engine::{Cache, Context, Halt, Memory, Stopwatch};
use crate::envelope::{Body, Format};
use crate::machine::prefer_huge_pages;
use crate::puzzle::Fingerprint;
use crate::tables::{Database, Kind, Placements, Signatures, Tables};

const FORMAT: Format = Format { magic: b"PSDERIV", latest_version: 1 };
/// Tables that take less than this to build are not worth their room on the disk.
const SLOW: Duration = Duration::from_millis(200);

/// `probe` is a state's hash, which shows whether hashed tables still suit this program.
pub(super) fn load_or_build(
    folder: &Path,
    (fingerprint, plan): (&Fingerprint, &Plan),
    probe: u64,
    context: &Context,
    build: &dyn Fn() -> Result<Built, Halt>,
) -> Result<Tables, Halt> {
    let Some(program) = (if fingerprint.suits_any_build { Some((0, 0)) } else { this_program() }) else {
        return Ok(build()?.0);
    };
    // A new build of the program gets the same name, and so replaces the file.
    let (cache, subject) = (Cache::new(folder), fingerprint.clone().and(plan));
    let name = format!("{:032x}.derived", xxh3_128(&subject.bytes));
    let short_name = format!("{:08x}.derived", crc32fast::hash(&subject.bytes));
    let subject = subject.and(program).bytes;
    let header = [&(subject.len() as u64).to_le_bytes(), &subject[..]].concat();
    let load = |name: &str| {
        FORMAT.read(cache.open(name)?, |body| Reader { body, memory: context.memory() }.tables(&header, plan, probe))
    };
    // Files were first named by a hash of 32 bits.
    if let Some(tables) = load(&name).or_else(|| load(&short_name).inspect(|_| cache.rename(&short_name, &name))) {
        return Ok(tables);
    }
    let stopwatch = Stopwatch::start();
    let (tables, is_cut) = build()?;
    if !is_cut && stopwatch.elapsed() >= SLOW {
        cache.save(&name, |file| FORMAT.write(1, file, |body| save(body, &header, &tables, probe)));
    }
    Ok(tables)
}

/// The length of the running program's file, and when that was written.
fn this_program() -> Option<(u64, u128)> {
    // On Linux this names the file that is running, even if another has replaced it.
    let file = std::fs::metadata("/proc/self/exe").or_else(|_| std::env::current_exe()?.metadata()).ok()?;
    Some((file.len(), file.modified().ok()?.duration_since(std::time::UNIX_EPOCH).ok()?.as_nanos()))
}

fn save(body: &mut dyn Write, header: &[u8], tables: &Tables, probe: u64) -> io::Result<()> {
    let mut put = |bytes: &[u8]| body.write_all(bytes);
    let words = |words: &[u64]| words.iter().flat_map(|word| word.to_le_bytes()).collect::<Vec<_>>();
    put(header)?;
    match &tables.0 {
        Kind::Aimed(_) => return Err(io::ErrorKind::Unsupported.into()),
        Kind::Placed(placements) => {
            put(&words(&[0]))?;
            placements.tables.iter().try_for_each(|table| put(table))?;
        }
        Kind::Hashed(databases) => {
            put(&words(&[databases.len() as u64, probe]))?;
            for Database { projection, distances: Signatures { slots, len, radius }, is_additive } in databases {
                match projection {
                    Projection::Whole => put(&words(&[0]))?,
                    Projection::Pattern(_) => put(&words(&[1]))?,
                    Projection::Merge(renaming) => put(&[&words(&[2]), &renaming[..]].concat())?,
                }
                put(&words(&[(*is_additive).into(), radius.to_bits().into(), *len, slots.len() as u64]))?;
                slots.chunks(1 << 13).try_for_each(|slots| put(&words(slots)))?;
            }
        }
    }
    Ok(())
}

struct Reader<'a> {
    body: &'a mut Body,
    memory: Memory,
}

impl Reader<'_> {
    fn items<T: bytemuck::Pod>(&mut self, count: usize) -> Option<Vec<T>> {
        // So that a damaged length allocates nothing.
        let bytes = count.checked_mul(size_of::<T>()).filter(|&bytes| bytes as u64 <= self.body.limit())?;
        self.memory.set(self.memory.covered() + bytes).ok()?;
        let mut items = bytemuck::zeroed_vec(count);
        prefer_huge_pages(&items);
        self.body.read_exact(bytemuck::cast_slice_mut(&mut items)).ok()?;
        Some(items)
    }

    fn word(&mut self) -> Option<u64> {
        Some(u64::from_le(self.items(1)?[0]))
    }

    fn database(&mut self, number: usize) -> Option<Database> {
        let projection = match self.word()? {
            0 => Projection::Whole,
            1 => Projection::Pattern(number),
            _ => Projection::Merge(self.items(256)?.try_into().ok()?),
        };
        let (is_additive, radius, len) = (self.word()? == 1, f32::from_bits(self.word()? as u32), self.word()?);
        let count = self.word()?.try_into().ok()?;
        let mut slots = self.items::<u64>(count)?;
        slots.iter_mut().for_each(|slot| *slot = u64::from_le(*slot));
        // A lookup ends at an empty slot.
        slots.contains(&0).then_some(Database { projection, distances: Signatures { slots, len, radius }, is_additive })
    }

    fn tables(&mut self, header: &[u8], plan: &Plan, probe: u64) -> Option<Tables> {
        (self.items::<u8>(header.len())? == header).then_some(())?;
        Some(Tables(match self.word()? {
            0 => {
                let mut placements = Placements::new(plan.scheme.clone()?);
                placements.tables =
                    placements.scheme.lengths().map(|length| self.items(length)).collect::<Option<_>>()?;
                Kind::Placed(placements)
            }
            count => {
                (self.word()? == probe).then_some(())?;
                Kind::Hashed((0..count as usize).map(|number| self.database(number)).collect::<Option<_>>()?)
            }
        }))
    }
}
