//! What a [`Solver`] offers for searches on disk.

use std::path::Path;
use std::sync::Arc;

use super::Solver;
use crate::Puzzle;
use crate::engine::{Context, Engine, Error, Site, catch_panic, must_have_clock};
use crate::engines::DiskBfs;
use crate::external::{Count, count};

impl<E: Engine> Solver<E> {
    /// Keeps the files of a search on disk in this folder, which is made if need be. Needs the feature `disk`.
    ///
    /// The same search then goes on from its last finished layer, however it was ended, and once it is over gives its answer
    /// at once. Limits and threads may differ between runs. The puzzle needs a [`Fingerprint`](crate::puzzle::Fingerprint),
    /// and the folder of another search is an [`Error::Storage`]. Without a folder, files are temporary.
    #[must_use]
    pub fn work_dir(mut self, folder: impl AsRef<Path>) -> Self {
        self.site().work_dir = Some(folder.as_ref().to_owned());
        self
    }

    pub(super) fn site(&mut self) -> &mut Site {
        Arc::make_mut(self.setup.site.get_or_insert_default())
    }
}

impl Solver<DiskBfs> {
    /// Counts the states at each depth from the puzzle's starts. It goes on past goals, and applies no symmetry. If the puzzle
    /// [is reversible](Puzzle::is_reversible), it keeps only the last layers. With no [`packing`](Puzzle::packing) it stays in memory. Needs the feature `disk`.
    ///
    /// ```
    /// use puzzle_search::puzzle::{ByBytes, from_fn, with_packing};
    /// use puzzle_search::{Solver, engines::DiskBfs};
    ///
    /// let flips = from_fn(&0u8, |&bits| [1, 2, 4, 8].map(|bit| bits ^ bit), |_| false);
    /// let count = Solver::new(DiskBfs::default()).count(&with_packing(flips, ByBytes))?;
    /// assert_eq!((count.states(), count.layers, count.stopped), (16, vec![1, 4, 6, 4, 1], None));
    /// # Ok::<(), puzzle_search::Error>(())
    /// ```
    pub fn count<P: Puzzle>(&self, puzzle: &P) -> Result<Count, Error> {
        must_have_clock(&self.setup.limits)?;
        let context = Context::for_puzzle(puzzle, self.setup.clone());
        catch_panic(|| count(puzzle, self.engine.threads, &context)).flatten()
    }
}
