//! All that a plugin has read, which stands in for the fingerprint of a puzzle that has none.

use std::cell::Cell;
use std::path::Path;

use xxhash_rust::xxh3::xxh3_128;

use crate::engine::Source;

#[derive(Default)]
pub(super) struct Sources {
    hash: Cell<u128>,
    /// Of the input alone.
    checksum: u32,
}

impl Sources {
    pub fn add_input(&mut self, text: &str) {
        self.add(text.trim_end().as_bytes());
        self.checksum = crc32fast::hash(text.trim_end().as_bytes());
    }

    /// Adds a file that the options name. A stream can be read only once, so that is left to the plugin.
    pub fn add_file(&self, path: &Path) {
        if path.is_file() {
            self.add(&std::fs::read(path).unwrap_or_default());
        }
    }

    fn add(&self, bytes: &[u8]) {
        self.hash.update(|hash| xxh3_128([hash, xxh3_128(bytes)].map(u128::to_le_bytes).as_flattened()));
    }

    /// The source of one instance of the puzzle that has this `label`.
    pub fn of(&self, label: &str, number: usize) -> Source {
        Source {
            hash: xxh3_128(format!("{label} {} {number}", self.hash.get()).as_bytes()),
            checksum: crc32fast::hash(format!("{label} {} {number}", self.checksum).as_bytes()),
        }
    }
}
