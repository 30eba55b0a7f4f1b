//! Delayed duplicate detection: runs are merged, and the states of earlier layers are taken out.

use super::files::Kind;
use super::keys::{Key, Keys, Spare};
use super::store::{Run, Store};
use crate::engine::Halt;

/// Output waits until it fills this many blocks, so that few are short.
const KEPT_BLOCKS: usize = 2;
/// A round gathers at most one in this many shares of the memory for merging, since sorting takes several times as much.
const GATHERED_SHARES: usize = 16;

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
    /// For cursors.
    unused: Vec<Keys>,
    /// The states of one round: as they are gathered, as they are sifted, and the last of them.
    gathered: Keys,
    sifted: Keys,
    end: Keys,
    /// Those that wait to be written.
    kept: Keys,
    spare: Spare,
    bytes: Vec<u8>,
}

impl<'a> Merger<'a> {
    pub fn new(store: &'a Store) -> Self {
        let [gathered, sifted, end, kept] = [(); 4].map(|()| store.keys());
        Self { store, unused: Vec::new(), gathered, sifted, end, kept, spare: Spare::default(), bytes: Vec::new() }
    }

    fn cursor<'r>(&mut self, run: &'r Run) -> Cursor<'r> {
        Cursor { run, passed: 0, keys: self.unused.pop().unwrap_or_else(|| self.store.keys()), at: 0 }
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
        self.unused.push(cursor.keys);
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
        let (mut merged, blocks) = (self.store.run(), (job.kind, job.block_size));
        self.kept.clear();
        while !cursors.is_empty() {
            check()?;
            let is_last = self.gather(&mut cursors, up_to)?;
            for cursor in &mut known {
                if self.gathered.len() == 0 {
                    break;
                }
                self.sifted.clear();
                cursor.sift(&self.gathered, &mut self.sifted, &mut self.bytes)?;
                std::mem::swap(&mut self.gathered, &mut self.sifted);
            }
            self.kept.append(&self.gathered, 0..self.gathered.len());
            if self.kept.size() >= KEPT_BLOCKS * job.block_size {
                self.store.extend(&mut merged, &self.kept, blocks, &mut self.bytes)?;
                self.kept.clear();
            }
            if is_last {
                break;
            }
        }
        self.store.extend(&mut merged, &self.kept, blocks, &mut self.bytes)?;
        self.unused.extend(known.into_iter().chain(cursors).map(|cursor| cursor.keys));
        Ok(merged)
    }

    /// Gathers the next states of all the cursors, sorted, and drops the cursors that have no more. Says whether it has
    /// reached `up_to`.
    fn gather(&mut self, cursors: &mut Vec<Cursor<'_>>, up_to: Option<Key<'_>>) -> Result<bool, Halt> {
        // It ends within the block at hand of every cursor, and takes no more than a share of the memory from any.
        let share = self.store.budget.merging / GATHERED_SHARES / cursors.len();
        let ends = cursors.iter().map(|Cursor { keys, at, .. }| match keys.size() {
            size if size <= share => keys.get(keys.len() - 1),
            size => keys.get((at + share / size.div_ceil(keys.len())).min(keys.len() - 1)),
        });
        self.end.clear();
        self.end.push(ends.chain(up_to).min().expect("a cursor"));
        let (end, mut stretches) = (self.end.get(0), 0);

        self.gathered.clear();
        for place in (0..cursors.len()).rev() {
            let cursor = &mut cursors[place];
            if cursor.keys.get(cursor.at) > end {
                continue;
            }
            let to = cursor.keys.first_above(cursor.at, end);
            self.gathered.append(&cursor.keys, cursor.at..to);
            (cursor.at, stretches) = (to, stretches + 1);
            if to < cursor.keys.len() {
                continue;
            }
            if cursor.passed < cursor.run.blocks.len() {
                cursor.load(cursor.passed, &mut self.bytes)?;
            } else {
                self.unused.push(cursors.swap_remove(place).keys);
            }
        }
        if stretches > 1 {
            self.gathered.merge(&mut self.spare);
        }
        Ok(Some(end) == up_to)
    }
}
