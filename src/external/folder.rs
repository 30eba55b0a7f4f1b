//! A work folder, and the steps by which a checkpoint replaces the last on all processes or on none.
//!
//! A process syncs its files and then writes the *next* manifest. Only when all have done so does that become the manifest,
//! and are the last one's files deleted. So whenever they are killed, there is a generation that all of them have.

use std::fs::{self, File};
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;

use super::files::{Files, Segment, trouble};
use super::identity::Identity;
use super::lock::Lock;
use super::manifest::Manifest;
use super::position::Position;
use super::rules::Rules;
use super::store::Store;
use super::team::{Team, guarded};
use crate::engine::{Error, Halt, Reason};
use crate::machine::storage::unless_unsupported;

const MANIFEST: &str = "puzzle-search.manifest";
const NEXT: &str = "puzzle-search.next";
const PARTIAL: &str = "puzzle-search.partial";
/// Stands from the start of a search until its first manifest does. Only then may there be states without a manifest.
const BEGUN: &str = "puzzle-search.begun";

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
        (identity, rules): (Identity, &dyn Rules),
        store: &Store,
        team: Team<'_>,
    ) -> Result<(Self, Option<Position>), Halt> {
        let opened = guarded(|| {
            let folder = Self::lock(path, identity, &store.files)?;
            Ok((folder.manifests(rules, &store.files, team)?, folder))
        });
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
        let lock =
            fs::create_dir_all(path).and_then(|()| Lock::take(path)).map_err(|error| trouble(path, &error))??;
        files.lock.get_or_init(|| lock);
        Ok(Self { path: path.to_owned(), identity, generation: 0, named: Vec::new(), manifest_len: 0 })
    }

    fn manifests(&self, rules: &dyn Rules, files: &Files, team: Team<'_>) -> Result<Vec<Found>, Halt> {
        let (rank, folder) = (team.rank, self.path.display());
        let mut found = Vec::new();
        for name in [MANIFEST, NEXT] {
            let path = self.path.join(name);
            let bytes = match fs::read(&path) {
                Err(error) if error.kind() == ErrorKind::NotFound => continue,
                read => read.map_err(|error| trouble(&path, &error))?,
            };
            let (owner, manifest) = Manifest::from_bytes(&bytes, &path)?;
            let other_rank =
                (manifest.rank != rank).then(|| format!("by process {}, and this is {rank}", manifest.rank));
            if let Some(difference) = self.identity.difference_from(&owner, rules, team.context)?.or(other_rank) {
                return Err(Error::Storage(format!("{folder} holds a search {difference}; name another folder")).into());
            }
            found.push(Found { name, len: bytes.len() as u64, manifest });
        }
        if found.is_empty() && !self.path.join(BEGUN).exists() && !files.strays(&self.path, &[])?.is_empty() {
            let fix = "restore that from a copy, or name another folder";
            return Err(Error::Storage(format!(
                "{folder} holds a search's states, but its {MANIFEST} is missing; {fix}"
            ))
            .into());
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
        if position.is_none() {
            File::create(self.path.join(BEGUN))
                .and_then(|_| self.sync())
                .map_err(|error| trouble(&self.path, &error))?;
        }
        let remove = |path: PathBuf| fs::remove_file(&path).map_err(|error| trouble(&path, &error));
        let unfinished = [NEXT, PARTIAL, if position.is_some() { BEGUN } else { MANIFEST }];
        unfinished.iter().map(|name| self.path.join(name)).filter(|path| path.exists()).try_for_each(remove)?;
        self.sync().map_err(|error| trouble(&self.path, &error))?;
        store.files.strays(&self.path, &self.named)?.into_iter().try_for_each(remove)?;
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
        if self.generation == 0 {
            let _ = fs::remove_file(self.path.join(BEGUN));
        }
        self.named.iter().for_each(|segment| segment.is_named.store(false, Relaxed));
        named.iter().for_each(|segment| segment.is_named.store(true, Relaxed));
        files.release(self.manifest_len);
        (self.named, self.manifest_len, self.generation) = (named, len, self.generation + 1);
        Ok(())
    }

    fn write_next(&self, position: &Position, files: &Files, rank: usize) -> Result<(Vec<Arc<Segment>>, u64), Halt> {
        let (manifest, named) = Manifest::of(position, (rank, self.generation + 1), files)?;
        let bytes = manifest.to_bytes(&self.identity);
        drop(manifest);
        named.iter().try_for_each(|segment| segment.sync())?;
        if bytes.len() as u64 > files.most_each {
            return Err(Reason::Disk.into());
        }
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
        if cfg!(unix) { unless_unsupported(File::open(&self.path)?.sync_all()) } else { Ok(()) }
    }
}
