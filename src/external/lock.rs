//! Keeps a second search out of a work folder.

use std::fs::{self, File, TryLockError};
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use crate::engine::Error;

const LOCK: &str = "puzzle-search.lock";
const IN_USE: &str = "puzzle-search.in-use";
/// A process that was just killed may keep its lock for this long.
const DYING: Duration = Duration::from_secs(1);

pub(super) enum Lock {
    /// The system drops it however the process ends.
    System { _file: File },
    /// Where the file system has no locks, a file that only one search can make. A killed search leaves it behind.
    Marker(PathBuf),
}

impl Lock {
    /// The inner error says who has the folder.
    pub fn take(folder: &Path) -> io::Result<Result<Self, Error>> {
        Self::take_by(folder, File::try_lock)
    }

    /// Lets go of a folder that is about to be deleted.
    pub fn delete(self, folder: &Path) {
        drop(self);
        let _ = fs::remove_file(folder.join(LOCK));
    }

    fn take_by(folder: &Path, try_lock: fn(&File) -> Result<(), TryLockError>) -> io::Result<Result<Self, Error>> {
        let file = File::options().create(true).truncate(false).write(true).open(folder.join(LOCK))?;
        let (began, mut taken) = (Instant::now(), try_lock(&file));
        while matches!(taken, Err(TryLockError::WouldBlock)) && began.elapsed() < DYING {
            std::thread::sleep(DYING / 100);
            taken = try_lock(&file);
        }
        let marker = folder.join(IN_USE);
        let in_use =
            |fix: &str| Err(Error::Storage(format!("{} is in use by another search; {fix}", folder.display())));
        let is_marked =
            || in_use(&format!("if that was killed, delete {}, which stands in for a lock", marker.display()));
        Ok(match taken {
            // Another machine may share the folder without locks.
            Ok(()) if marker.exists() => is_marked(),
            Ok(()) => Ok(Self::System { _file: file }),
            Err(TryLockError::WouldBlock) => in_use("name another folder"),
            Err(TryLockError::Error(_)) => match File::create_new(&marker) {
                Err(error) if error.kind() == ErrorKind::AlreadyExists => is_marked(),
                made => Ok(made.map(|_| Self::Marker(marker))?),
            },
        })
    }
}

impl Drop for Lock {
    fn drop(&mut self) {
        if let Self::Marker(marker) = self {
            let _ = fs::remove_file(marker);
        }
    }
}

#[test]
fn a_file_system_without_locks_still_admits_one_search_at_a_time() {
    let folder = tempfile::tempdir().unwrap();
    let take = || Lock::take_by(folder.path(), |_| Err(TryLockError::Error(ErrorKind::Unsupported.into()))).unwrap();
    let first = take().unwrap();
    for second in [take(), Lock::take(folder.path()).unwrap()] {
        assert!(second.is_err_and(|refusal| refusal.to_string().contains(IN_USE)));
    }
    drop(first);
    assert!(take().is_ok());
}
