//! Derived tables as files in the cache. `docs/heuristics.md` has the format.

use std::fs::File;
use std::io::{self, BufReader, Read, Write};
use std::time::Duration;

use crc32fast::Hasher;
use xxhash_rust::xxh3::xxh3_128;

use super::build::{Built, Plan};
use crate::contracts::Projection;
use crate::engine::{Cache, Context, Halt, Memory, Stopwatch};
use crate::machine::prefer_huge_pages;
use crate::puzzle::Fingerprint;
use crate::tables::{Database, Kind, Placements, Signatures, Tables};

/// The last byte is the format's version.
const MAGIC: &[u8] = b"PSDERIV\x01";
/// Tables that take less than this to build are not worth their room on the disk.
const SLOW: Duration = Duration::from_millis(200);

/// `probe` is a state's hash, which shows whether hashed tables still suit this program.
pub(super) fn load_or_build(
    cache: &Cache,
    (fingerprint, plan): (&Fingerprint, &Plan),
    probe: u64,
    context: &Context,
    build: &dyn Fn() -> Result<Built, Halt>,
) -> Result<Tables, Halt> {
    let Some(program) = (if fingerprint.suits_any_build { Some((0, 0)) } else { this_program() }) else {
        return Ok(build()?.0);
    };
    // A new build of the program gets the same name, and so replaces the file.
    let subject = fingerprint.clone().and(plan);
    let name = format!("{:032x}.derived", xxh3_128(&subject.bytes));
    let short_name = format!("{:08x}.derived", crc32fast::hash(&subject.bytes));
    let subject = subject.and(program).bytes;
    let header = [MAGIC, &(subject.len() as u64).to_le_bytes(), &subject].concat();
    let load = |name: &str| load(cache.open(name)?, &header, (plan, probe), context);
    // Files were first named by a hash of 32 bits.
    if let Some(tables) = load(&name).or_else(|| load(&short_name).inspect(|_| cache.rename(&short_name, &name))) {
        return Ok(tables);
    }
    let stopwatch = Stopwatch::start();
    let (tables, is_cut) = build()?;
    if !is_cut && stopwatch.elapsed() >= SLOW {
        cache.save(&name, |file| save(file, &header, &tables, probe));
    }
    Ok(tables)
}

/// The length of the running program's file, and when that was written.
fn this_program() -> Option<(u64, u128)> {
    // On Linux this names the file that is running, even if another has replaced it.
    let file = std::fs::metadata("/proc/self/exe").or_else(|_| std::env::current_exe()?.metadata()).ok()?;
    Some((file.len(), file.modified().ok()?.duration_since(std::time::UNIX_EPOCH).ok()?.as_nanos()))
}

fn save(file: &mut dyn Write, header: &[u8], tables: &Tables, probe: u64) -> io::Result<()> {
    let mut checksum = Hasher::new();
    let mut put = |bytes: &[u8]| {
        checksum.update(bytes);
        file.write_all(bytes)
    };
    let words = |words: &[u64]| words.iter().flat_map(|word| word.to_le_bytes()).collect::<Vec<_>>();
    put(header)?;
    match &tables.0 {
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
    file.write_all(&checksum.finalize().to_le_bytes())
}

struct Reader {
    file: BufReader<File>,
    checksum: Hasher,
    /// The bytes that are left in the file, so that a damaged length allocates nothing.
    left: u64,
    memory: Memory,
}

impl Reader {
    fn items<T: bytemuck::Pod>(&mut self, count: usize) -> Option<Vec<T>> {
        let bytes = count.checked_mul(size_of::<T>())?;
        self.left = self.left.checked_sub(bytes as u64)?;
        self.memory.set(self.memory.covered() + bytes).ok()?;
        let mut items = bytemuck::zeroed_vec(count);
        prefer_huge_pages(&items);
        self.file.read_exact(bytemuck::cast_slice_mut(&mut items)).ok()?;
        self.checksum.update(bytemuck::cast_slice(&items));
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
}

fn load(file: File, header: &[u8], (plan, probe): (&Plan, u64), context: &Context) -> Option<Tables> {
    let (left, file) = (file.metadata().ok()?.len(), BufReader::new(file));
    let mut reader = Reader { file, checksum: Hasher::new(), left, memory: context.memory() };
    (reader.items::<u8>(header.len())? == header).then_some(())?;
    let kind = match reader.word()? {
        0 => {
            let mut placements = Placements::new(plan.scheme.clone()?);
            placements.tables =
                placements.scheme.lengths().map(|length| reader.items(length)).collect::<Option<_>>()?;
            Kind::Placed(placements)
        }
        count => {
            (reader.word()? == probe).then_some(())?;
            Kind::Hashed((0..count as usize).map(|number| reader.database(number)).collect::<Option<_>>()?)
        }
    };
    let checksum = reader.checksum.clone().finalize();
    (reader.items::<u8>(4)? == checksum.to_le_bytes() && reader.left == 0).then_some(Tables(kind))
}
