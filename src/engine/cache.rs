//! A folder of tables that are slow to build. Any trouble with it only costs the time to build them again.

use std::fs::{self, File, TryLockError};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use atomic_write_file::AtomicWriteFile;

use crate::machine::storage::most_file_bytes;

const MOST_BYTES: u64 = 4 << 30;
/// Where there are no locks, a draft of this age is taken for a killed run's.
const OLDEST_DRAFT: Duration = Duration::from_secs(24 * 60 * 60);

/// A folder of tables, which is kept under 4 GiB by dropping those that were used least recently. Needs the feature `cache`.
///
/// ```
/// use std::io::read_to_string;
///
/// let folder = tempfile::tempdir()?;
/// let cache = puzzle_search::engine::Cache::new(folder.path());
/// cache.save("squares.table", |file| file.write_all(b"1 4 9"));
/// assert_eq!(cache.open("squares.table").map(read_to_string).transpose()?.as_deref(), Some("1 4 9"));
/// # Ok::<(), std::io::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Cache {
    folder: PathBuf,
    most_bytes: u64,
}

impl Cache {
    /// The cache in this folder, which is made when a table is saved. Its files are those whose names end in `.table` or
    /// `.derived`, and it leaves any others alone.
    pub fn new(folder: impl Into<PathBuf>) -> Self {
        Self { folder: folder.into(), most_bytes: MOST_BYTES }
    }

    pub(crate) fn into_folder(self) -> PathBuf {
        self.folder
    }

    /// Opens a table, and notes that it was used.
    pub fn open(&self, name: &str) -> Option<File> {
        self.tidy(name);
        // Opening a pipe would wait for ever.
        let path = Some(self.folder.join(name)).filter(|path| path.is_file())?;
        let _ = File::options().append(true).open(&path).and_then(|file| file.set_modified(SystemTime::now()));
        File::open(path).ok()
    }

    /// Saves what `write` gives, if it can. Runs may overlap, since each renames a whole file into place.
    pub fn save(&self, name: &str, write: impl FnOnce(&mut dyn Write) -> io::Result<()>) {
        let _ = fs::create_dir_all(&self.folder).and_then(|()| {
            let draft = AtomicWriteFile::open(self.folder.join(name))?;
            // The lock tells a draft that is being written from one that a killed run has left.
            let _ = draft.try_lock();
            let mut file = BufWriter::new(Bounded { draft, room: most_file_bytes() });
            write(&mut file)?;
            file.into_inner()?.draft.commit()
        });
        self.tidy(name);
    }

    /// Gives a table another name.
    pub(crate) fn rename(&self, old: &str, new: &str) {
        let _ = fs::rename(self.folder.join(old), self.folder.join(new));
    }

    /// Deletes abandoned drafts, and the tables that no longer fit beside the one that is `in_use`.
    fn tidy(&self, in_use: &str) {
        let is_table = |name: &str| name.ends_with(".table") || name.ends_with(".derived");
        let mut tables = Vec::new();
        for entry in self.folder.read_dir().into_iter().flatten().flatten() {
            let (Ok(name), Ok(file)) = (entry.file_name().into_string(), entry.metadata()) else { continue };
            let used = file.modified().unwrap_or(SystemTime::UNIX_EPOCH);
            let drafted = name.strip_prefix('.').and_then(|name| name.rsplit_once('.'));
            if file.is_file() && is_table(&name) {
                tables.push((name == in_use, used, file.len(), entry.path()));
            } else if file.is_file()
                && drafted.is_some_and(|(name, _)| is_table(name))
                && is_abandoned(&entry.path(), used)
            {
                let _ = fs::remove_file(entry.path());
            }
        }
        tables.sort();
        let mut held: u64 = tables.iter().map(|&(_, _, bytes, _)| bytes).sum();
        for (is_in_use, _, bytes, path) in tables {
            if held > self.most_bytes && !is_in_use && fs::remove_file(path).is_ok() {
                held -= bytes;
            }
        }
    }
}

fn is_abandoned(draft: &Path, written: SystemTime) -> bool {
    match File::open(draft).map(|file| file.try_lock_shared()) {
        Ok(Ok(())) => true,
        Ok(Err(TryLockError::WouldBlock)) => false,
        _ => written.elapsed().is_ok_and(|age| age > OLDEST_DRAFT),
    }
}

/// A draft that fails before it would pass the system's limit on the size of a file.
struct Bounded {
    draft: AtomicWriteFile,
    room: u64,
}

impl Write for Bounded {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.room = self.room.checked_sub(bytes.len() as u64).ok_or(io::ErrorKind::FileTooLarge)?;
        self.draft.write_all(bytes).map(|()| bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        self.draft.flush()
    }
}

#[test]
fn the_least_recently_used_tables_and_the_drafts_of_killed_runs_go() {
    let folder = tempfile::tempdir().unwrap();
    let cache = Cache { most_bytes: 350, ..Cache::new(folder.path()) };
    let names = || {
        let names = folder.path().read_dir().unwrap().map(|file| file.unwrap().file_name().into_string().unwrap());
        Vec::from_iter(std::collections::BTreeSet::from_iter(names))
    };
    for (name, age) in [("a.table", 3), ("b.derived", 2), ("c.table", 1), ("notes.txt", 9), (".b.derived.x7Kq2p", 0)] {
        fs::write(folder.path().join(name), [0; 100]).unwrap();
        let file = File::options().append(true).open(folder.path().join(name)).unwrap();
        file.set_modified(SystemTime::now() - Duration::from_secs(100 * age)).unwrap();
    }
    assert!(cache.open("a.table").is_some());
    // Another run that comes meanwhile leaves this draft alone.
    cache.save("d.table", |file| file.write_all(&[0; 100]).map(|()| drop(cache.open("none.table"))));
    assert_eq!(names(), ["a.table", "c.table", "d.table", "notes.txt"]);
    cache.save("e.table", |file| file.write_all(&[0; 400]));
    assert_eq!(names(), ["e.table", "notes.txt"]);
}
