//! A work folder: its lock, and the steps by which a checkpoint replaces the last on all processes or on none.
//!
//! A process syncs its files and then writes the *next* manifest. Only when all have done so does that become the manifest,
//! and are the last one's files deleted. So whenever they are killed, there is a generation that all of them have.

use std::fs::{self, File, OpenOptions, TryLockError};
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::time::{Duration, Instant};

use super::files::{Files, Segment, trouble};
use super::identity::Identity;
use super::manifest::Manifest;
use super::position::Position;
use super::store::Store;
use super::team::Team;
use crate::engine::{Error, Halt};

const LOCK: &str = "puzzle-search.lock";
const MANIFEST: &str = "puzzle-search.manifest";
const NEXT: &str = "puzzle-search.next";
const PARTIAL: &str = "puzzle-search.partial";
/// A process that was just killed may keep its lock for this long.
const DYING: Duration = Duration::from_secs(1);

/// Where the process of this rank keeps its files. They differ, in case processes share a disk.
pub(super) fn folder_of(work_dir: &Path, rank: usize) -> PathBuf {
    if rank == 0 { work_dir.to_owned() } else { work_dir.join(format!("rank-{rank}")) }
}

/// Whether some search has begun there.
pub(crate) fn has_checkpoint(work_dir: &Path) -> bool {
    [MANIFEST, NEXT].iter().any(|name| work_dir.join(name).exists())
}

pub(super) struct Folder {
    path: PathBuf,
    identity: Identity,
    generation: u64,
    /// The files that the manifest names, and its own length.
    named: Vec<Arc<Segment>>,
    manifest_len: u64,
}

/// A manifest that was found.
struct Found {
    name: &'static str,
    len: u64,
    manifest: Manifest,
}

impl Folder {
    /// Takes the folder, and gives the last position that every process has saved.
    pub fn open(
        path: &Path,
        identity: Identity,
        store: &Store,
        team: Team<'_>,
    ) -> Result<(Self, Option<Position>), Halt> {
        let opened =
            Self::lock(path, identity, &store.files).and_then(|folder| Ok((folder.manifests(team.rank)?, folder)));
        let generations = |found: &[Found]| found.iter().map(|found| found.manifest.generation).collect::<Vec<_>>();
        let held = team.agree(opened.as_ref().map(|(found, _)| generations(found)).map_err(Halt::clone))?;
        let (found, mut folder) = opened?;

        // A process with no manifest but the first `next` can begin again.
        let has = |held: &[u64], generation| {
            held.contains(&generation) || generation == 0 && held.iter().all(|&own| own <= 1)
        };
        let latest = |held: &Vec<u64>| held.iter().copied().max().unwrap_or(0);
        folder.generation = held.iter().map(latest).min().unwrap_or(0);
        if !held.iter().all(|held| has(held, folder.generation)) {
            let behind = held.iter().position(|held| latest(held) == folder.generation).unwrap_or(0);
            return Err(Error::Storage(format!(
                "the folder of process {behind} lacks the checkpoint that the others have; give each process the folder \
                 that it had, or begin again in empty ones"
            ))
            .into());
        }
        let chosen = found.into_iter().find(|found| found.manifest.generation == folder.generation);
        let restored = folder.restore(chosen, store, team);
        team.agree(restored.as_ref().map(drop).map_err(Halt::clone))?;
        Ok((folder, restored?))
    }

    fn lock(path: &Path, identity: Identity, files: &Files) -> Result<Self, Halt> {
        if path.is_file() {
            return Err(Error::Storage(format!("{} is a file, and not a folder", path.display())).into());
        }
        let open = |()| OpenOptions::new().create(true).truncate(false).write(true).open(path.join(LOCK));
        let lock = fs::create_dir_all(path).and_then(open).map_err(|error| trouble(path, &error))?;
        let (lock, began) = (files.lock.get_or_init(|| lock), Instant::now());
        let mut taken = lock.try_lock();
        while matches!(taken, Err(TryLockError::WouldBlock)) && began.elapsed() < DYING {
            std::thread::sleep(DYING / 100);
            taken = lock.try_lock();
        }
        match taken {
            Ok(()) => Ok(Self { path: path.to_owned(), identity, generation: 0, named: Vec::new(), manifest_len: 0 }),
            Err(TryLockError::WouldBlock) => {
                Err(Error::Storage(format!("{} is in use by another search; name another folder", path.display()))
                    .into())
            }
            Err(TryLockError::Error(error)) => Err(trouble(&path.join(LOCK), &error)),
        }
    }

    fn manifests(&self, rank: usize) -> Result<Vec<Found>, Halt> {
        let mut found = Vec::new();
        for name in [MANIFEST, NEXT] {
            let path = self.path.join(name);
            let bytes = match fs::read(&path) {
                Err(error) if error.kind() == ErrorKind::NotFound => continue,
                read => read.map_err(|error| trouble(&path, &error))?,
            };
            let manifest = Manifest::from_bytes(&bytes, &path)?;
            let other_rank =
                (manifest.rank != rank).then(|| format!("by process {}, and this is {rank}", manifest.rank));
            if let Some(difference) = self.identity.difference(&manifest.identity).or(other_rank) {
                let folder = self.path.display();
                return Err(Error::Storage(format!("{folder} holds a search {difference}; name another folder")).into());
            }
            found.push(Found { name, len: bytes.len() as u64, manifest });
        }
        Ok(found)
    }

    /// Nothing is deleted until the checkpoint has proved sound.
    fn restore(&mut self, chosen: Option<Found>, store: &Store, team: Team<'_>) -> Result<Option<Position>, Halt> {
        let mut position = None;
        if let Some(Found { name, len, manifest }) = chosen {
            let (restored, named) = manifest.restore(&self.path.join(name), store, team.context)?;
            (position, self.named, self.manifest_len) = (Some(restored), named, len);
            store.files.adopt(len);
            if name == NEXT {
                self.promote()?;
            }
        }
        let unfinished = if position.is_some() { &[NEXT, PARTIAL][..] } else { &[NEXT, PARTIAL, MANIFEST] };
        for path in unfinished.iter().map(|name| self.path.join(name)).filter(|path| path.exists()) {
            fs::remove_file(&path).map_err(|error| trouble(&path, &error))?;
        }
        self.sync().map_err(|error| trouble(&self.path, &error))?;
        store.files.delete_strays(&self.path, &self.named)?;
        Ok(position)
    }

    /// About the bytes that each checkpoint must write again.
    pub fn manifest_len(&self) -> u64 {
        self.manifest_len
    }

    /// If it fails, the last checkpoint stands, and the search must end.
    pub fn save(&mut self, position: &Position, files: &Files, team: Team<'_>) -> Result<(), Halt> {
        let written = self.write_next(position, files, team.rank);
        team.agree(written.as_ref().map(drop).map_err(Halt::clone))?;
        let (named, len) = written?;
        self.promote()?;
        self.named.iter().for_each(|segment| segment.is_named.store(false, Relaxed));
        named.iter().for_each(|segment| segment.is_named.store(true, Relaxed));
        files.release(self.manifest_len);
        (self.named, self.manifest_len, self.generation) = (named, len, self.generation + 1);
        Ok(())
    }

    fn write_next(&self, position: &Position, files: &Files, rank: usize) -> Result<(Vec<Arc<Segment>>, u64), Halt> {
        let (manifest, named) = Manifest::of(position, (self.identity.clone(), rank, self.generation + 1), files)?;
        let bytes = manifest.to_bytes();
        drop(manifest);
        named.iter().try_for_each(|segment| segment.sync())?;
        files.reserve(bytes.len() as u64)?;
        let partial = self.path.join(PARTIAL);
        let write = || {
            let mut file = File::create(&partial)?;
            file.write_all(&bytes)?;
            file.sync_all()?;
            self.sync()?;
            fs::rename(&partial, self.path.join(NEXT))?;
            named.iter().for_each(|segment| segment.is_named.store(true, Relaxed));
            self.sync()
        };
        if let Err(error) = write() {
            let _ = fs::remove_file(&partial);
            return Err(trouble(&partial, &error));
        }
        Ok((named, bytes.len() as u64))
    }

    fn promote(&self) -> Result<(), Error> {
        let manifest = self.path.join(MANIFEST);
        fs::rename(self.path.join(NEXT), &manifest)
            .map_err(|error| Error::Storage(format!("{}: {error}", manifest.display())))
    }

    /// Makes the names in the folder last. Only Unix can open a folder.
    fn sync(&self) -> io::Result<()> {
        if cfg!(unix) { File::open(&self.path)?.sync_all() } else { Ok(()) }
    }
}
