//! A pattern database as a file in the cache. `docs/heuristics.md` has the format.

use std::io::Read;

use super::pattern_database::PatternDatabase;
use crate::engine::Cache;
use crate::envelope::Format;
use crate::machine::prefer_huge_pages;

const FORMAT: Format = Format { magic: b"PSARRAY", latest_version: 1 };

impl PatternDatabase {
    /// The table of this many `entries` that was saved under this `name`, unless it is damaged. Needs the feature `cache`.
    pub fn load(cache: &Cache, name: &str, entries: usize) -> Option<Self> {
        FORMAT.read(cache.open(&format!("{name}.table"))?, |body| {
            (body.limit() == (entries + name.len()) as u64).then_some(())?;
            let mut moves = vec![0; entries];
            prefer_huge_pages(&moves);
            body.read_exact(&mut moves).ok()?;
            (std::io::read_to_string(body).ok()? == name).then_some(Self { moves })
        })
    }

    /// Saves it if it can, in a file whose name is `name` and `.table`. The name must say all that decides the table. Needs the
    /// feature `cache`.
    pub fn save(&self, cache: &Cache, name: &str) {
        cache.save(&format!("{name}.table"), |file| {
            FORMAT.write(1, file, |body| body.write_all(&self.moves).and_then(|()| body.write_all(name.as_bytes())))
        });
    }
}
