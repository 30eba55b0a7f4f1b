//! A work folder, and the steps by which a checkpoint replaces the last on all processes or on none.
//!
//! A process syncs its files and then writes the *next* manifest. Only when all have done so does that become the manifest,
//! and are the last one's files deleted. So whenever they are killed, there is a generation that all of them have.

use std::collections::BTreeSet;
use std::fs::{self, File};
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;

use xxhash_rust::xxh3::xxh3_128;

use super::files::{Files, Segment, trouble};
use super::identity::Identity;
use super::lock::Lock;
use super::manifest::Manifest;
use super::position::Position;
use super::rules::Rules;
use super::shares::{Checkpoint, Share, Stamp};
use super::store::Store;
use super::team::Team;
use crate::engine::{Context, Error, Halt, Reason};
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

/// The ranks above the first that have a folder there.
pub(super) fn ranks_in(work_dir: &Path) -> BTreeSet<usize> {
    let entries = work_dir.read_dir().into_iter().flatten().flatten();
    entries.filter_map(|entry| entry.file_name().to_str()?.strip_prefix("rank-")?.parse().ok()).collect()
}

/// Whether some search has begun there.
pub(crate) fn has_checkpoint(work_dir: &Path) -> bool {
    [MANIFEST, NEXT].iter().any(|name| work_dir.join(name).exists())
}

/// A manifest that was found.
pub(super) struct Found {
    pub share: Share,
    path: PathBuf,
    len: u64,
    manifest: Manifest,
}

/// A share whose files are open, and have proved sound.
pub(super) struct Loaded {
    pub position: Position,
    named: Vec<Arc<Segment>>,
    manifest_len: u64,
    is_committed: bool,
}

impl Found {
    /// The manifests in the folder of this `rank`, which must be of the same search.
    pub fn all_in(
        work_dir: &Path,
        rank: usize,
        (identity, rules): (&Identity, &dyn Rules),
        context: &Context,
    ) -> Result<Vec<Self>, Halt> {
        let (folder, mut found) = (folder_of(work_dir, rank), Vec::new());
        for name in [MANIFEST, NEXT] {
            let path = folder.join(name);
            let bytes = match fs::read(&path) {
                Err(error) if error.kind() == ErrorKind::NotFound => continue,
                read => read.map_err(|error| trouble(&path, &error))?,
            };
            let (owner, manifest, stamp) = Manifest::from_bytes(&bytes, &path)?;
            let other_rank =
                (manifest.rank != rank).then(|| format!("by process {}, and this is {rank}", manifest.rank));
            if let Some(difference) = identity.difference_from(&owner, rules, context)?.or(other_rank) {
                let folder = folder.display();
                return Err(Error::Storage(format!("{folder} holds a search {difference}; name another folder")).into());
            }
            let checkpoint = Checkpoint { generation: manifest.generation, processes: owner.processes(), stamp };
            let share = Share { rank, checkpoint, is_committed: name == MANIFEST };
            found.push(Self { share, path, len: bytes.len() as u64, manifest });
        }
        Ok(found)
    }

    /// It changes no file.
    pub fn load(self, store: &Store, context: &Context) -> Result<Loaded, Halt> {
        let (position, named) = self.manifest.restore(&self.path, store, context)?;
        Ok(Loaded { position, named, manifest_len: self.len, is_committed: self.share.is_committed })
    }
}

pub(super) fn lock_folder(path: &Path) -> Result<Lock, Halt> {
    if path.is_file() {
        return Err(Error::Storage(format!("{} is a file, and not a folder", path.display())).into());
    }
    Ok(fs::create_dir_all(path).and_then(|()| Lock::take(path)).map_err(|error| trouble(path, &error))??)
}

/// Fails if the folder has states that no manifest accounts for. It is for a folder that has none.
pub(super) fn must_have_no_states(path: &Path, files: &Files) -> Result<(), Halt> {
    if path.join(BEGUN).exists() || files.strays(path, &[])?.is_empty() {
        return Ok(());
    }
    let (folder, fix) = (path.display(), "restore that from a copy, or name another folder");
    Err(Error::Storage(format!("{folder} holds a search's states, but its {MANIFEST} is missing; {fix}")).into())
}

/// Deletes the search's files from the folder of a rank that is no more, and then the folder if it is empty. The manifests go
/// last, so that what a kill leaves is still known to be spent.
pub(super) fn retire(path: &Path, files: &Files) {
    let Ok(Ok(lock)) = Lock::take(path) else { return };
    let others = [PARTIAL, BEGUN, NEXT, MANIFEST].map(|name| path.join(name));
    if files.strays(path, &[]).and_then(|states| states.into_iter().chain(others).try_for_each(remove)).is_ok() {
        lock.delete(path);
        let _ = fs::remove_dir(path);
    }
}

fn remove(path: PathBuf) -> Result<(), Halt> {
    match fs::remove_file(&path) {
        Err(error) if error.kind() != ErrorKind::NotFound => Err(trouble(&path, &error)),
        _ => Ok(()),
    }
}

pub(super) struct Folder {
    path: PathBuf,
    identity: Identity,
    run: u128,
    generation: u64,
    /// The files that the manifest names, and its own length.
    named: Vec<Arc<Segment>>,
    manifest_len: u64,
}

impl Folder {
    /// Takes over a locked folder, for the checkpoints of a `run` that follow this `generation`. It deletes all of the search's
    /// that is there, except the share that is `kept`.
    pub fn take_over(
        path: PathBuf,
        identity: Identity,
        (run, generation): (u128, u64),
        kept: Option<&Loaded>,
        files: &Files,
    ) -> Result<Self, Halt> {
        let (named, manifest_len) = kept.map(|kept| (kept.named.clone(), kept.manifest_len)).unwrap_or_default();
        let folder = Self { path, identity, run, generation, named, manifest_len };
        let failed = |error: io::Error| trouble(&folder.path, &error);
        files.adopt(manifest_len);
        match kept {
            Some(Loaded { is_committed: true, .. }) => {}
            Some(_) => folder.commit()?,
            None => File::create(folder.path.join(BEGUN)).and_then(|_| folder.sync()).map_err(failed)?,
        }
        let unfinished = [NEXT, PARTIAL, if kept.is_some() { BEGUN } else { MANIFEST }];
        unfinished.iter().map(|name| folder.path.join(name)).try_for_each(remove)?;
        folder.sync().map_err(failed)?;
        folder.named.iter().try_for_each(|segment| segment.trim())?;
        files.strays(&folder.path, &folder.named)?.into_iter().try_for_each(remove)?;
        Ok(folder)
    }

    /// About the bytes that each checkpoint must write again.
    pub fn manifest_len(&self) -> u64 {
        self.manifest_len
    }

    /// If it fails, the last checkpoint stands, and the search must end.
    pub fn save(&mut self, position: &Position, files: &Files, team: Team<'_>) -> Result<Checkpoint, Halt> {
        let generation = self.generation + 1;
        let own = Manifest::of(position, (team.rank, generation), files);
        let own = own.map(|(manifest, named)| (manifest.fields(&self.identity), named));
        let hashes =
            team.all_gather(own.as_ref().map(|(fields, _)| xxh3_128(fields).to_le_bytes()).map_err(Halt::clone))?;
        let (stamp, (fields, named)) = (Stamp { run: self.run, digest: xxh3_128(hashes.as_flattened()) }, own?);
        let bytes = Manifest::seal(fields, stamp);
        team.barrier(self.write_next(&bytes, &named, files))?;

        self.commit()?;
        if self.manifest_len == 0 {
            let _ = fs::remove_file(self.path.join(BEGUN));
        }
        self.named.iter().for_each(|segment| segment.is_named.store(false, Relaxed));
        named.iter().for_each(|segment| segment.is_named.store(true, Relaxed));
        files.release(self.manifest_len);
        (self.named, self.manifest_len, self.generation) = (named, bytes.len() as u64, generation);
        Ok(Checkpoint { generation, processes: team.size, stamp })
    }

    fn write_next(&self, bytes: &[u8], named: &[Arc<Segment>], files: &Files) -> Result<(), Halt> {
        named.iter().try_for_each(|segment| segment.sync())?;
        if bytes.len() as u64 > files.most_each {
            return Err(Reason::Disk.into());
        }
        files.reserve(bytes.len() as u64)?;
        let partial = self.path.join(PARTIAL);
        let write = || {
            let mut file = File::create(&partial)?;
            file.write_all(bytes)?;
            file.sync_all()?;
            self.sync()?;
            fs::rename(&partial, self.path.join(NEXT))?;
            named.iter().for_each(|segment| segment.is_named.store(true, Relaxed));
            self.sync()
        };
        write().map_err(|error| {
            let _ = fs::remove_file(&partial);
            trouble(&partial, &error)
        })
    }

    fn commit(&self) -> Result<(), Error> {
        let manifest = self.path.join(MANIFEST);
        fs::rename(self.path.join(NEXT), &manifest)
            .map_err(|error| Error::Storage(format!("{}: {error}", manifest.display())))
    }

    /// Makes the names in the folder last. Only Unix can open a folder.
    fn sync(&self) -> io::Result<()> {
        if cfg!(unix) { unless_unsupported(File::open(&self.path)?.sync_all()) } else { Ok(()) }
    }
}
