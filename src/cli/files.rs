//! The files that commands save.

use std::io::{self, BufWriter, ErrorKind, Write};
use std::path::Path;

use super::console::Console;
use crate::plugin::{Exit, Failure, Output, Place};

/// Fails before the work if its result could not be saved at `path`.
pub(super) fn ensure_writable(path: Option<&Path>) -> Result<(), Failure> {
    let Some(path) = path else { return Ok(()) };
    // Opening a pipe would wait for its reader, and closing it would end that.
    let probe = |place| if matches!(place, Place::File(_)) { Output::open(path).map(drop) } else { Ok(()) };
    Place::of(path).and_then(probe).map_err(|error| unwritable(path, &error))
}

pub(super) fn unwritable(path: &Path, error: &io::Error) -> Failure {
    match error.kind() {
        ErrorKind::BrokenPipe => Failure::quiet(Exit::Success),
        _ => Failure::new(format!("cannot write {}: {error}", path.display())),
    }
}

pub(super) fn finish(file: BufWriter<Output>) -> io::Result<()> {
    file.into_inner()?.finish()
}

/// Saves what `write` gives. A failure is shown and counted, and the command goes on to its other outputs. True if saved.
pub(super) fn save_with(console: &Console, path: &Path, write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> bool {
    let saved =
        Output::open(path).map(BufWriter::new).and_then(|mut file| write(&mut file).and_then(|()| finish(file)));
    saved.inspect_err(|error| console.fail(&unwritable(path, error))).is_ok()
}

pub(super) fn save(console: &Console, path: &Path, contents: &[u8]) -> bool {
    save_with(console, path, |file| file.write_all(contents))
}

impl crate::engine::Cache {
    /// The command's own: `puzzle-search` under the system's cache folder. Needs the feature `cli`.
    pub fn of_user() -> Option<Self> {
        Some(Self::new(dirs::cache_dir()?.join("puzzle-search")))
    }
}
