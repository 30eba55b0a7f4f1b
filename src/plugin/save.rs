//! Writing files so that nothing is lost.

use std::fs::OpenOptions;
use std::io::{self, Write};
use std::path::{Component, Path, PathBuf, Prefix};

use atomic_write_file::AtomicWriteFile;
use same_file::Handle;

use crate::machine::storage::unless_unsupported;

/// As many links in a row as Linux follows.
const MOST_LINKS: usize = 40;

/// Writes a file atomically: a reader sees the old contents or the new, never a part. A link is followed. A device, a
/// pipe or an open stream such as `/dev/stdout` is written directly, after what it holds.
pub fn save(path: &Path, contents: &[u8]) -> io::Result<()> {
    let mut output = Output::open(path)?;
    output.write_all(contents)?;
    output.finish()
}

/// What a path names, once its links are followed.
#[derive(PartialEq)]
pub(crate) enum Place {
    StandardOutput,
    StandardError,
    /// A device, a pipe or another of the process's open files. It cannot be replaced, or read twice.
    Stream(PathBuf),
    /// An ordinary file, which may not exist yet.
    File(PathBuf),
}

impl Place {
    pub fn of(path: &Path) -> io::Result<Self> {
        let mut path = std::path::absolute(path)?;
        if matches!(path.components().next(), Some(Component::Prefix(prefix)) if matches!(prefix.kind(), Prefix::DeviceNS(_)))
        {
            return Ok(Self::Stream(path));
        }
        for _ in 0..MOST_LINKS {
            let Some((folder, name)) = path.parent().zip(path.file_name()).filter(|_| !path.is_dir()) else {
                return Err(io::ErrorKind::IsADirectory.into());
            };
            let folder = folder.canonicalize()?;
            // These links stand for open files. Following one would lose the place in the file, or replace it.
            if folder.ends_with("fd") && (folder.starts_with("/dev") || folder.starts_with("/proc")) {
                return Ok(match name.to_str() {
                    Some("1") => Self::StandardOutput,
                    Some("2") => Self::StandardError,
                    _ => Self::Stream(path),
                });
            }
            match path.read_link() {
                Ok(target) => path = folder.join(target),
                Err(_) if path.exists() && !path.is_file() => return Ok(Self::Stream(path)),
                Err(_) => return Ok(Self::file(folder.join(name))),
            }
        }
        Err(io::Error::other("too many links"))
    }

    /// The shell may have sent a standard stream to this very file.
    fn file(path: PathBuf) -> Self {
        match Handle::from_path(&path).ok() {
            file @ Some(_) if file == Handle::stdout().ok() => Self::StandardOutput,
            file @ Some(_) if file == Handle::stderr().ok() => Self::StandardError,
            _ => Self::File(path),
        }
    }
}

/// A file that is being saved. If it is dropped unfinished, an ordinary file stays as it was.
pub(crate) enum Output {
    Draft(AtomicWriteFile),
    Direct(Box<dyn Write>),
}

impl Output {
    pub fn open(path: &Path) -> io::Result<Self> {
        Ok(match Place::of(path)? {
            Place::StandardOutput => Self::Direct(Box::new(io::stdout())),
            Place::StandardError => Self::Direct(Box::new(io::stderr())),
            Place::Stream(path) => Self::Direct(Box::new(OpenOptions::new().append(true).open(path)?)),
            Place::File(path) => Self::Draft(AtomicWriteFile::open(path)?),
        })
    }

    pub fn finish(self) -> io::Result<()> {
        match self {
            // Once the file is synced, only the folder can refuse to be.
            Self::Draft(draft) => draft.sync_all().and_then(|()| unless_unsupported(draft.commit())),
            Self::Direct(mut stream) => stream.flush(),
        }
    }

    fn writer(&mut self) -> &mut dyn Write {
        match self {
            Self::Draft(draft) => draft,
            Self::Direct(stream) => stream,
        }
    }
}

impl Write for Output {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.writer().write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.writer().flush()
    }
}
