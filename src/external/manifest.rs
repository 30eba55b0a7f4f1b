//! A position as the places of its blocks on disk. `docs/disk.md` has the format, which the order of the fields decides.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;

use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_128;

use super::files::{Extent, Files, Kind, Segment, corrupt};
use super::identity::{Identity, Owner};
use super::position::{Position, Tally, Waiting};
use super::rules::Bucket;
use super::seen::Closed;
use super::shares::Stamp;
use super::store::{Block, Run, Store};
use crate::engine::{Context, Error, Halt};
use crate::envelope::{Format, Refusal};

const FORMAT: Format = Format { magic: b"PSLAYER", latest_version: 3 };

#[derive(Serialize, Deserialize)]
pub(super) struct Manifest {
    pub rank: usize,
    /// Counts the checkpoints, from 1.
    pub generation: u64,
    tally: Tally,
    /// Each file's number, kind and length.
    files: Vec<(u32, Kind, u64)>,
    runs: Vec<SavedRun>,
    frontier: usize,
    is_frontier_in_trail: bool,
    /// Each run with its bucket and depth.
    open: Vec<(usize, Bucket, u64)>,
    /// Each run with its estimate and total.
    seen: Vec<(usize, Option<u64>, u64)>,
    fall: u64,
    pages: Vec<SavedBlock>,
    last_page: Vec<u8>,
    wide: Vec<usize>,
}

#[derive(Serialize, Deserialize)]
struct SavedRun {
    len: u64,
    widest: usize,
    /// Encoded as a block is.
    lasts: Vec<u8>,
    blocks: Vec<SavedBlock>,
}

#[derive(Serialize, Deserialize)]
struct SavedBlock {
    file: u32,
    offset: u64,
    len: u32,
    checksum: u32,
}

/// Writes blocks, and lists each run and file once.
struct Saver<'a> {
    files: &'a Files,
    segments: BTreeMap<u32, Arc<Segment>>,
    runs: Vec<SavedRun>,
    places: BTreeMap<*const Run, usize>,
}

impl Saver<'_> {
    fn blocks(&mut self, blocks: &[Block], kind: Kind) -> Result<Vec<SavedBlock>, Halt> {
        let mut saved = Vec::with_capacity(blocks.len());
        for block in blocks {
            let &Extent { ref segment, offset, len, checksum } = block.save(self.files, kind)?;
            self.segments.entry(segment.number).or_insert_with(|| Arc::clone(segment));
            saved.push(SavedBlock { file: segment.number, offset, len, checksum });
        }
        Ok(saved)
    }

    fn run(&mut self, run: &Arc<Run>, kind: Kind) -> Result<usize, Halt> {
        let place = *self.places.entry(Arc::as_ptr(run)).or_insert(self.runs.len());
        if place == self.runs.len() {
            let (blocks, mut lasts) = (self.blocks(&run.blocks, kind)?, Vec::new());
            run.lasts.encode(0..run.lasts.len(), &mut lasts);
            self.runs.push(SavedRun { len: run.len, widest: run.widest, lasts, blocks });
        }
        Ok(place)
    }
}

impl Manifest {
    /// Writes the blocks that are only in memory. Also returns the files that the manifest names.
    pub fn of(
        position: &Position,
        (rank, generation): (usize, u64),
        files: &Files,
    ) -> Result<(Self, Vec<Arc<Segment>>), Halt> {
        let Position { tally, trail, .. } = position;
        let mut saver = Saver { files, segments: BTreeMap::new(), runs: Vec::new(), places: BTreeMap::new() };
        let (mut open, mut seen, mut wide) = (Vec::new(), Vec::new(), Vec::new());
        let frontier = saver.run(&position.frontier, Kind::Closed)?;
        for run in &trail.wide {
            wide.push(saver.run(run, Kind::Closed)?);
        }
        for (&bucket, Waiting { depth, runs }) in &position.open {
            for run in runs {
                open.push((saver.run(run, Kind::Open)?, bucket, *depth));
            }
        }
        for (&estimate, group) in &position.seen.groups {
            for Closed { total, run } in group {
                seen.push((saver.run(run, Kind::Merged)?, estimate, *total));
            }
        }
        let pages = saver.blocks(&trail.pages, Kind::Closed)?;
        let segments: Vec<_> = saver.segments.into_values().collect();
        let manifest = Self {
            rank,
            generation,
            tally: tally.clone(),
            files: segments.iter().map(|segment| (segment.number, segment.kind, segment.len())).collect(),
            runs: saver.runs,
            frontier,
            is_frontier_in_trail: position.is_frontier_in_trail,
            open,
            seen,
            fall: position.seen.fall,
            pages,
            last_page: trail.last_page.clone(),
            wide,
        };
        Ok((manifest, segments))
    }

    /// Opens the files and tests every block, so that damage shows now and not hours later. `path` is the manifest's own.
    pub fn restore(self, path: &Path, store: &Store, context: &Context) -> Result<(Position, Vec<Arc<Segment>>), Halt> {
        let (folder, mut segments) = (path.parent().unwrap_or(path), Vec::new());
        for (number, kind, len) in self.files {
            segments.push(store.files.reopen(folder, number, kind, len)?);
        }
        let nonsense = || corrupt(path, "it refers to something that it does not hold");
        let (mut meter, mut bytes) = (context.meter(), Vec::new());
        let mut blocks = |saved: Vec<SavedBlock>, key_bytes: usize| -> Result<Vec<Block>, Halt> {
            let mut blocks = Vec::with_capacity(saved.len());
            for SavedBlock { file, offset, len, checksum } in saved {
                meter.check()?;
                let segment = segments.iter().find(|segment| segment.number == file).ok_or_else(nonsense)?;
                let extent = Extent { segment: Arc::clone(segment), offset, len, checksum };
                extent.read(&mut bytes)?;
                blocks.push(store.on_disk(extent, key_bytes)?);
            }
            Ok(blocks)
        };
        let mut runs = Vec::new();
        for saved in self.runs {
            let mut lasts = store.keys();
            lasts.decode(&saved.lasts);
            let blocks = blocks(saved.blocks, lasts.size() / lasts.len().max(1))?;
            runs.push(Arc::new(Run { blocks, lasts, len: saved.len, widest: saved.widest }));
        }
        let run = |place: usize| runs.get(place).cloned().ok_or_else(nonsense);

        let mut position = Position::new(self.tally, store);
        (position.frontier, position.is_frontier_in_trail) = (run(self.frontier)?, self.is_frontier_in_trail);
        for (place, bucket, depth) in self.open {
            position.open.entry(bucket).or_insert(Waiting { depth, runs: Vec::new() }).runs.push(run(place)?);
        }
        for (place, estimate, total) in self.seen {
            position.seen.groups.entry(estimate).or_default().push(Closed { total, run: run(place)? });
        }
        for place in self.wide {
            position.trail.wide.push(run(place)?);
        }
        (position.trail.pages, position.trail.last_page) = (blocks(self.pages, 0)?, self.last_page);
        position.seen.fall = self.fall;
        Ok((position, segments))
    }

    /// The fields of its file, up to the stamp.
    pub fn fields(&self, identity: &Identity) -> Vec<u8> {
        postcard::to_allocvec(&(identity, self)).expect("plain data")
    }

    pub fn seal(fields: Vec<u8>, stamp: Stamp) -> Vec<u8> {
        FORMAT.seal(FORMAT.latest_version, &postcard::to_extend(&stamp, fields).expect("plain data"))
    }

    pub fn from_bytes(bytes: &[u8], path: &Path) -> Result<(Owner, Self, Stamp), Halt> {
        let (version, fields) = FORMAT.open(bytes).map_err(|refusal| match refusal {
            Refusal::OtherKind => corrupt(path, "it does not begin as a manifest does"),
            Refusal::Corrupt => corrupt(path, "it fails its checksum"),
            Refusal::Newer(_) => {
                Error::Storage(format!("{} has a later format; use a newer version", path.display())).into()
            }
        })?;
        let read = match version {
            1 => postcard::take_from_bytes(fields).map(|(owner, rest)| (Owner::First(owner), rest)),
            _ => postcard::take_from_bytes(fields).map(|(owner, rest)| (Owner::Current(owner), rest)),
        };
        let read = read.and_then(|(owner, rest)| {
            let (own, rest) = postcard::take_from_bytes::<Self>(rest)?;
            let stamp = if version < 3 { own.stamp_by_tally() } else { postcard::from_bytes(rest)? };
            Ok((owner, own, stamp))
        });
        read.map_err(|_| corrupt(path, "its fields cannot be read"))
    }

    /// Stands in for a stamp in the formats that have none. Shares of one search with the same tally hold the same layers.
    fn stamp_by_tally(&self) -> Stamp {
        let digest = xxh3_128(&postcard::to_allocvec(&self.tally).expect("plain data"));
        Stamp { run: digest, digest }
    }
}
