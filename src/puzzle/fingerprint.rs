//! What tells one puzzle's rules from another's.

use std::hash::{Hash, Hasher};
use std::sync::Arc;

/// All the data that decides a puzzle's moves, costs, goals and patterns, but not its start. Puzzles with the same
/// fingerprint share their [derived tables](crate::heuristics), within a batch and through the cache. A work folder
/// knows its puzzle by it.
///
/// The rest of the rules is code, so a table in the cache or a work folder serves only the build of the program that made it, unless you say [otherwise](Fingerprint::in_any_build).
///
/// ```
/// use puzzle_search::puzzle::Fingerprint;
///
/// let of_hanoi = |discs: u8| Fingerprint::of(("Hanoi", discs));
/// assert_ne!(of_hanoi(12), of_hanoi(13));
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Fingerprint {
    /// Shared, so that a clone is quick to make and to compare.
    pub(crate) bytes: Arc<Vec<u8>>,
    pub(crate) suits_any_build: bool,
}

impl Fingerprint {
    /// The fingerprint of this data. Put a name in it if one program has several kinds of puzzle.
    pub fn of(data: impl Hash) -> Self {
        Self { bytes: Arc::default(), suits_any_build: false }.and(data)
    }

    /// Promises that the data changes whenever the code of the rules does, as a version number in it would. Cached tables
    /// and work folders then outlive a new build of the program.
    #[must_use]
    pub fn in_any_build(self) -> Self {
        Self { suits_any_build: true, ..self }
    }

    /// With more data.
    pub(crate) fn and(mut self, data: impl Hash) -> Self {
        data.hash(&mut Recorder(Arc::make_mut(&mut self.bytes)));
        self
    }
}

/// Keeps all that it is given.
struct Recorder<'a>(&'a mut Vec<u8>);

impl Hasher for Recorder<'_> {
    fn write(&mut self, bytes: &[u8]) {
        self.0.extend_from_slice(bytes);
    }
    fn finish(&self) -> u64 {
        0
    }
}
