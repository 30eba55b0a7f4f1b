use std::io::{self, Write};
use std::path::Path;

/// Writes a file atomically: a reader sees the old contents or the new, never a part. A link is followed, and a device
/// or a pipe is written directly.
pub fn save(path: &Path, contents: &[u8]) -> io::Result<()> {
    let old = path.metadata().ok();
    if old.as_ref().is_some_and(|old| !old.is_file()) {
        return std::fs::write(path, contents);
    }
    let path = path.canonicalize().or_else(|_| std::path::absolute(path))?;
    // `File::create_new` gives the permissions of an ordinary file, where a temporary one would be private.
    let folder = path.parent().unwrap_or(&path);
    let mut draft = tempfile::Builder::new().make_in(folder, |draft| std::fs::File::create_new(draft))?;
    if let Some(old) = old {
        draft.as_file().set_permissions(old.permissions())?;
    }
    draft.write_all(contents)?;
    draft.as_file().sync_all()?;
    draft.persist(&path).map(drop).map_err(|refusal| refusal.error)
}
