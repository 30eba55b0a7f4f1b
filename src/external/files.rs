//! The files that hold blocks of states, and the limit on their size. `docs/disk.md` has the format.

use std::fs::{File, OpenOptions};
use std::io::{self, ErrorKind, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, AtomicU32, AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, Mutex, OnceLock};

use serde::{Deserialize, Serialize};

use super::lock::Lock;
use super::scratch::temporary_file;
use crate::engine::{Error, Gauge, Halt, Reason};
use crate::machine::{lock, storage::most_file_bytes};

/// The last byte is the format's version.
const MAGIC: &[u8] = b"PSSTATE\x01";
/// A file takes the blocks of layer after layer until it has this size, and this share of all the files.
const SMALLEST_FILE: u64 = 1 << 20;
const FILE_SHARES: u64 = 16;

/// A full disk stops a search as the limit does. Any other trouble is an error.
pub(super) fn trouble(path: &Path, error: &io::Error) -> Halt {
    match error.kind() {
        ErrorKind::StorageFull | ErrorKind::QuotaExceeded | ErrorKind::FileTooLarge => Reason::Disk.into(),
        _ => Error::Storage(format!("{}: {error}", path.display())).into(),
    }
}

pub(super) fn corrupt(path: &Path, how: &str) -> Halt {
    let fix = "restore it from a copy, or begin again in an empty folder";
    Error::Storage(format!("{} is corrupt: {how}; {fix}", path.display())).into()
}

/// Blocks that are dropped at about the same time share files, since only a whole file can be deleted.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub(super) enum Kind {
    Open,
    Closed,
    Merged,
}

/// A file to which blocks are only ever added. It is deleted with its last block, unless a manifest names it.
pub(super) struct Segment {
    pub number: u32,
    pub kind: Kind,
    pub is_named: AtomicBool,
    /// A temporary file has only its folder, for messages.
    path: PathBuf,
    is_temporary: bool,
    file: Mutex<File>,
    len: AtomicU64,
    synced_len: AtomicU64,
    gauge: Arc<Gauge>,
}

impl Segment {
    pub fn len(&self) -> u64 {
        self.len.load(Relaxed)
    }

    /// Cuts off what was added after the checkpoint that names it.
    pub fn trim(&self) -> Result<(), Halt> {
        lock(&self.file).set_len(self.len()).map_err(|error| trouble(&self.path, &error))
    }

    pub fn sync(&self) -> Result<(), Halt> {
        if self.synced_len.load(Relaxed) < self.len() {
            lock(&self.file).sync_all().map_err(|error| trouble(&self.path, &error))?;
            self.synced_len.store(self.len(), Relaxed);
        }
        Ok(())
    }
}

impl Drop for Segment {
    fn drop(&mut self) {
        self.gauge.bytes.fetch_sub(self.len(), Relaxed);
        if !self.is_temporary && !self.is_named.load(Relaxed) {
            let _ = std::fs::remove_file(&self.path);
        }
    }
}

/// Where a block is on disk.
pub(super) struct Extent {
    pub segment: Arc<Segment>,
    pub offset: u64,
    pub len: u32,
    pub checksum: u32,
}

impl Extent {
    pub fn read(&self, out: &mut Vec<u8>) -> Result<(), Halt> {
        let Segment { file, path, .. } = &*self.segment;
        out.resize(self.len as usize, 0);
        let mut file = lock(file);
        let read = file.seek(SeekFrom::Start(self.offset)).and_then(|_| file.read_exact(out));
        drop(file);
        match read {
            Err(error) if error.kind() == ErrorKind::UnexpectedEof => Err(corrupt(path, "it is cut short")),
            Err(error) => Err(trouble(path, &error)),
            Ok(()) if crc32fast::hash(out) == self.checksum => Ok(()),
            Ok(()) => Err(corrupt(path, &format!("the block at byte {} fails its checksum", self.offset))),
        }
    }
}

fn name(number: u32) -> String {
    format!("puzzle-search-{number:06}.states")
}

fn number_in(file_name: &str) -> Option<u32> {
    let number = file_name.strip_prefix("puzzle-search-")?.strip_suffix(".states")?.parse().ok()?;
    (name(number) == file_name).then_some(number)
}

/// As much of the start of a file as its magic would take.
fn head_of(file: &File) -> io::Result<Vec<u8>> {
    let mut head = Vec::new();
    file.take(MAGIC.len() as u64).read_to_end(&mut head).map(|_| head)
}

/// All the files of one process's search.
pub(super) struct Files {
    /// Without one, files have no names, and so go with the process however it ends.
    folder: Option<PathBuf>,
    limit: u64,
    /// What the system allows one file.
    pub most_each: u64,
    gauge: Arc<Gauge>,
    next_number: AtomicU32,
    /// The file that takes each kind of block.
    current: [Mutex<Option<Arc<Segment>>>; 3],
    /// The folder's lock, which is last so that it outlives the files.
    pub lock: OnceLock<Lock>,
}

impl Files {
    pub fn new(folder: Option<PathBuf>, limit: Option<u64>, gauge: Arc<Gauge>) -> Self {
        Self {
            folder,
            limit: limit.unwrap_or(u64::MAX),
            most_each: most_file_bytes(),
            gauge,
            next_number: 1.into(),
            current: Default::default(),
            lock: OnceLock::new(),
        }
    }

    /// Counts bytes that are about to be written, unless they would pass the limit.
    pub fn reserve(&self, bytes: u64) -> Result<(), Reason> {
        let add = |held: u64| Some(held + bytes).filter(|&sum| sum <= self.limit);
        let before = self.gauge.bytes.fetch_update(Relaxed, Relaxed, add).map_err(|_| Reason::Disk)?;
        self.gauge.peak_bytes.fetch_max(before + bytes, Relaxed);
        Ok(())
    }

    /// Counts bytes that are there already.
    pub fn adopt(&self, bytes: u64) {
        self.gauge.peak_bytes.fetch_max(self.gauge.bytes.fetch_add(bytes, Relaxed) + bytes, Relaxed);
    }

    pub fn release(&self, bytes: u64) {
        self.gauge.bytes.fetch_sub(bytes, Relaxed);
    }

    pub fn write(&self, kind: Kind, block: &[u8]) -> Result<Extent, Halt> {
        let checksum = crc32fast::hash(block);
        let mut current = lock(&self.current[kind as usize]);
        let segment = match &*current {
            Some(segment) => segment,
            None => current.insert(self.create(kind)?),
        };
        let offset = self.append(segment, block)?;
        Ok(Extent { segment: Arc::clone(segment), offset, len: block.len() as u32, checksum })
    }

    fn append(&self, segment: &Segment, bytes: &[u8]) -> Result<u64, Halt> {
        let (mut file, offset) = (lock(&segment.file), segment.len());
        if offset + bytes.len() as u64 > self.most_each {
            return Err(Reason::Disk.into());
        }
        self.reserve(bytes.len() as u64)?;
        if let Err(error) = file.seek(SeekFrom::Start(offset)).and_then(|_| file.write_all(bytes)) {
            self.release(bytes.len() as u64);
            return Err(trouble(&segment.path, &error));
        }
        Ok(segment.len.fetch_add(bytes.len() as u64, Relaxed))
    }

    fn create(&self, kind: Kind) -> Result<Arc<Segment>, Halt> {
        let number = self.next_number.fetch_add(1, Relaxed);
        let (path, file) = match &self.folder {
            Some(folder) => (folder.join(name(number)), File::create_new(folder.join(name(number)))),
            None => temporary_file(),
        };
        let segment = self.segment(number, kind, file.map_err(|error| trouble(&path, &error))?, path);
        self.append(&segment, MAGIC)?;
        Ok(segment)
    }

    fn segment(&self, number: u32, kind: Kind, file: File, path: PathBuf) -> Arc<Segment> {
        Arc::new(Segment {
            number,
            kind,
            is_named: false.into(),
            path,
            is_temporary: self.folder.is_none(),
            file: file.into(),
            len: 0.into(),
            synced_len: 0.into(),
            gauge: Arc::clone(&self.gauge),
        })
    }

    /// Opens a file that a manifest names, and leaves it unchanged.
    pub fn reopen(&self, folder: &Path, number: u32, kind: Kind, len: u64) -> Result<Arc<Segment>, Halt> {
        let path = folder.join(name(number));
        let failed = |error: io::Error| match error.kind() {
            ErrorKind::NotFound => corrupt(&path, "it is missing"),
            _ => trouble(&path, &error),
        };
        let file = OpenOptions::new().read(true).write(true).open(&path).map_err(failed)?;
        if file.metadata().map_err(failed)?.len() < len {
            return Err(corrupt(&path, "it is cut short"));
        }
        if head_of(&file).map_err(failed)? != MAGIC {
            return Err(corrupt(&path, "it does not begin as a file of states does"));
        }
        let segment = self.segment(number, kind, file, path);
        segment.is_named.store(true, Relaxed);
        segment.len.store(len, Relaxed);
        segment.synced_len.store(len, Relaxed);
        self.adopt(len);
        *lock(&self.current[kind as usize]) = Some(Arc::clone(&segment));
        Ok(segment)
    }

    /// The files of states in `folder` that are not `named`: those with our kind of name and of start.
    pub fn strays(&self, folder: &Path, named: &[Arc<Segment>]) -> Result<Vec<PathBuf>, Halt> {
        let mut strays = Vec::new();
        for entry in folder.read_dir().map_err(|error| trouble(folder, &error))?.flatten() {
            let Some(number) = entry.file_name().to_str().and_then(number_in) else { continue };
            let is_stray = named.iter().all(|segment| segment.number != number)
                && entry.file_type().is_ok_and(|kind| kind.is_file())
                && File::open(entry.path()).and_then(|file| head_of(&file)).is_ok_and(|head| MAGIC.starts_with(&head));
            if is_stray {
                strays.push(entry.path());
            } else {
                self.next_number.fetch_max(number.saturating_add(1), Relaxed);
            }
        }
        Ok(strays)
    }

    /// Lets later blocks begin new files, where the present ones are large enough.
    pub fn roll(&self) {
        let held = self.gauge.bytes.load(Relaxed);
        if held > 0 {
            self.roll_from((held / FILE_SHARES).max(SMALLEST_FILE.min(self.limit / FILE_SHARES)));
        }
    }

    pub fn roll_all(&self) {
        self.roll_from(0);
    }

    fn roll_from(&self, len: u64) {
        for current in &self.current {
            lock(current).take_if(|segment| segment.len() >= len);
        }
    }
}
