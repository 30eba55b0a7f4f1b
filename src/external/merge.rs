//! Delayed duplicate detection: runs are merged, and the states of earlier layers are taken out.

use super::files::Kind;
use super::keys::{Key, Keys, Spare};
use super::store::{Run, Store};
use crate::engine::Halt;

/// Output is gathered for this many blocks, so that few are short.
const GATHERED_BLOCKS: usize = 3;

/// One merge.
#[derive(Clone, Copy)]
pub(super) struct Job<'a> {
    pub runs: &'a [&'a Run],
    /// No state of these is kept.
    pub known: &'a [&'a Run],
    pub kind: Kind,
    pub block_size: usize,
}

/// A place in a run, and the block that is there.
struct Cursor<'a> {
    run: &'a Run,
    /// How many blocks are read or skipped.
    passed: usize,
    keys: Keys,
    at: usize,
}

impl<'a> Cursor<'a> {
    fn load(&mut self, block: usize, bytes: &mut Vec<u8>) -> Result<(), Halt> {
        self.keys.decode(self.run.blocks[block].read(bytes)?);
        (self.passed, self.at) = (block + 1, 0);
        Ok(())
    }

    fn last(&self) -> Key<'a> {
        self.run.lasts.get(self.passed - 1)
    }

    /// Goes on to the block that would hold `key`, and says whether there is one.
    fn seek(&mut self, key: Key<'_>, bytes: &mut Vec<u8>) -> Result<bool, Halt> {
        let block = self.run.lasts.first_from(self.passed.saturating_sub(1), key);
        if (self.passed..self.run.blocks.len()).contains(&block) {
            self.load(block, bytes)?;
        }
        Ok(block < self.run.blocks.len())
    }

    /// Appends to `out` those of the sorted `keys` that the run lacks. Only the blocks that could hold one are read.
    fn sift(&mut self, keys: &Keys, out: &mut Keys, bytes: &mut Vec<u8>) -> Result<(), Halt> {
        let mut at = 0;
        while at < keys.len() && self.seek(keys.get(at), bytes)? {
            let end = keys.first_above(at, self.last());
            keys.sift(at..end, &self.keys, out);
            at = end;
        }
        out.append(keys, at..keys.len());
        Ok(())
    }
}

/// One thread's buffers for merging. A narrow search would otherwise spend its time allocating them.
pub(super) struct Merger<'a> {
    store: &'a Store,
    unused: Vec<Keys>,
    spare: Spare,
    bytes: Vec<u8>,
}

impl<'a> Merger<'a> {
    pub fn new(store: &'a Store) -> Self {
        Self { store, unused: Vec::new(), spare: Spare::default(), bytes: Vec::new() }
    }

    fn keys(&mut self) -> Keys {
        self.unused.pop().unwrap_or_else(|| self.store.keys())
    }

    fn cursor<'r>(&mut self, run: &'r Run) -> Cursor<'r> {
        Cursor { run, passed: 0, keys: self.keys(), at: 0 }
    }

    fn reuse(&mut self, mut keys: Keys) {
        keys.clear();
        self.unused.push(keys);
    }

    /// Frees the buffers, which large blocks have made large.
    pub fn shrink(&mut self) {
        *self = Self::new(self.store);
    }

    /// Those of the sorted `keys` that `run` has.
    pub fn found_in(&mut self, run: &Run, keys: &Keys) -> Result<Keys, Halt> {
        let (mut cursor, mut found) = (self.cursor(run), self.store.keys());
        for key in (0..keys.len()).map(|place| keys.get(place)) {
            if cursor.seek(key, &mut self.bytes)? && cursor.keys.get(cursor.keys.first_from(0, key)) == key {
                found.push(key);
            }
        }
        self.reuse(cursor.keys);
        Ok(found)
    }

    /// Does the part of the job that is above one key and up to another.
    pub fn merge(
        &mut self,
        job: Job<'_>,
        (above, up_to): (Option<Key<'_>>, Option<Key<'_>>),
        check: &mut dyn FnMut() -> Result<(), Halt>,
    ) -> Result<Run, Halt> {
        let mut cursors = Vec::with_capacity(job.runs.len());
        for run in job.runs {
            let first = above.map_or(0, |key| run.lasts.first_above(0, key));
            if first < run.blocks.len() {
                let mut cursor = self.cursor(run);
                cursor.load(first, &mut self.bytes)?;
                cursor.at = above.map_or(0, |key| cursor.keys.first_above(0, key));
                cursors.push(cursor);
            }
        }
        let mut known: Vec<_> = job.known.iter().map(|run| self.cursor(run)).collect();
        let (mut gathered, mut sifted, mut kept) = (self.keys(), self.keys(), self.keys());
        let mut merged = self.store.run();

        // Every state up to the end of the block that ends first is in a block at hand.
        while let Some(end) = cursors.iter().map(Cursor::last).min() {
            check()?;
            let end = up_to.map_or(end, |up_to| end.min(up_to));
            gathered.clear();
            self.gather(&mut cursors, end, &mut gathered)?;
            for cursor in &mut known {
                if gathered.len() == 0 {
                    break;
                }
                sifted.clear();
                cursor.sift(&gathered, &mut sifted, &mut self.bytes)?;
                std::mem::swap(&mut gathered, &mut sifted);
            }
            kept.append(&gathered, 0..gathered.len());
            if kept.size() >= GATHERED_BLOCKS * job.block_size {
                self.store.extend(&mut merged, &kept, (job.kind, job.block_size), &mut self.bytes)?;
                kept.clear();
            }
            if Some(end) == up_to {
                break;
            }
        }
        self.store.extend(&mut merged, &kept, (job.kind, job.block_size), &mut self.bytes)?;
        // In this order the next merge gets each buffer for the same use.
        [kept, sifted, gathered].into_iter().for_each(|keys| self.reuse(keys));
        known.into_iter().chain(cursors).for_each(|cursor| self.reuse(cursor.keys));
        Ok(merged)
    }

    /// Takes all the states up to `end`, sorted, and drops the cursors that have no more.
    fn gather(&mut self, cursors: &mut Vec<Cursor<'_>>, end: Key<'_>, out: &mut Keys) -> Result<(), Halt> {
        let mut stretches = 0;
        for place in (0..cursors.len()).rev() {
            let cursor = &mut cursors[place];
            if cursor.keys.get(cursor.at) > end {
                continue;
            }
            let to = cursor.keys.first_above(cursor.at, end);
            out.append(&cursor.keys, cursor.at..to);
            (cursor.at, stretches) = (to, stretches + 1);
            if to < cursor.keys.len() {
                continue;
            }
            if cursor.passed < cursor.run.blocks.len() {
                cursor.load(cursor.passed, &mut self.bytes)?;
            } else {
                self.reuse(cursors.swap_remove(place).keys);
            }
        }
        if stretches > 1 {
            out.merge(&mut self.spare);
        }
        Ok(())
    }
}
