//! Sorted runs of states, as compressed blocks that stay in memory while there is room, and otherwise go to disk.

use std::ops::Range;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, Mutex, OnceLock};

use super::budget::Budget;
use super::files::{Extent, Files, Kind};
use super::keys::{Key, Keys};
use crate::engine::{Halt, Memory};
use crate::machine::lock;

/// What the index takes for a block beside its last key, and for a run, with the allocator's share.
const BLOCK_ENTRY: usize = 100;
const RUN_ENTRY: usize = 300;
/// A run that takes less than this gains nothing by going to disk.
const TINY_RUN: usize = 128;

/// The bytes that all blocks have in memory.
#[derive(Default)]
struct Held {
    blocks: AtomicUsize,
    index: AtomicUsize,
}

pub(super) struct Block {
    bytes: Option<Box<[u8]>>,
    /// Set for a block that is not in memory, or that a checkpoint has written.
    extent: OnceLock<Extent>,
    index_bytes: u32,
    held: Arc<Held>,
}

impl Block {
    /// Its bytes, which may be put in `spare`.
    pub fn read<'a>(&'a self, spare: &'a mut Vec<u8>) -> Result<&'a [u8], Halt> {
        match (&self.bytes, self.extent.get()) {
            (Some(bytes), _) => Ok(bytes),
            (None, extent) => extent.expect("a block in memory or on disk").read(spare).map(|()| &spare[..]),
        }
    }

    /// Writes it, unless it is on disk already.
    pub fn save(&self, files: &Files, kind: Kind) -> Result<&Extent, Halt> {
        if let Some(extent) = self.extent.get() {
            return Ok(extent);
        }
        let extent = files.write(kind, self.read(&mut Vec::new())?)?;
        Ok(self.extent.get_or_init(|| extent))
    }
}

impl Drop for Block {
    fn drop(&mut self) {
        self.held.blocks.fetch_sub(self.bytes.as_ref().map_or(0, |bytes| bytes.len()), Relaxed);
        self.held.index.fetch_sub(self.index_bytes as usize, Relaxed);
    }
}

/// Distinct states in rising order.
pub(super) struct Run {
    pub blocks: Vec<Block>,
    /// The last state of each block.
    pub lasts: Keys,
    pub len: u64,
    /// About the most that one of its blocks takes when it is decoded.
    pub widest: usize,
}

impl Run {
    /// Adds a run whose states are all above this one's.
    pub fn join(&mut self, mut other: Self) {
        self.blocks.append(&mut other.blocks);
        self.lasts.append(&other.lasts, 0..other.lasts.len());
        self.len += other.len;
        self.widest = self.widest.max(other.widest);
    }
}

pub(super) struct Store {
    pub budget: Budget,
    pub files: Files,
    /// An empty list of the puzzle's kind of state.
    keys: Keys,
    held: Arc<Held>,
    account: Mutex<Memory>,
}

impl Store {
    pub fn new(budget: Budget, files: Files, width: Option<usize>, account: Memory) -> Self {
        Self { budget, files, keys: Keys::new(width), held: Arc::default(), account: account.into() }
    }

    pub fn keys(&self) -> Keys {
        self.keys.fresh()
    }

    pub fn run(&self) -> Run {
        Run { blocks: Vec::new(), lasts: self.keys(), len: 0, widest: 0 }
    }

    /// The size for new blocks. It doubles as the index fills, so that little memory can still index a large disk.
    pub fn block_size(&self) -> usize {
        let Budget { block, index, merging, .. } = self.budget;
        let doublings = (self.held.index.load(Relaxed) / index.div_ceil(12)).min(12);
        (block << doublings).min(merging / 16).max(block)
    }

    /// A smaller size, for a run of `size` bytes in which single states will be looked up.
    pub fn fine_block_size(&self, size: u64) -> usize {
        let most_blocks = (self.budget.index / BLOCK_ENTRY / 64).clamp(1, 1 << 16);
        (size / most_blocks as u64).max(256).min(self.block_size() as u64) as usize
    }

    /// Keeps bytes that belong to no run.
    pub fn keep(&self, kind: Kind, bytes: &[u8]) -> Result<Block, Halt> {
        self.place(kind, bytes, BLOCK_ENTRY)
    }

    fn place(&self, kind: Kind, bytes: &[u8], index_bytes: usize) -> Result<Block, Halt> {
        let total = self.held_bytes() + index_bytes + bytes.len();
        let is_tiny = index_bytes > RUN_ENTRY && bytes.len() < TINY_RUN.min(self.budget.block);
        let slack = if is_tiny { 0 } else { self.budget.slack };
        if (total <= self.budget.blocks || is_tiny) && lock(&self.account).grow_if_roomy(total, slack) {
            self.held.blocks.fetch_add(bytes.len(), Relaxed);
            return Ok(self.block(Some(bytes.into()), OnceLock::new(), index_bytes));
        }
        self.on_disk(self.files.write(kind, bytes)?, index_bytes - BLOCK_ENTRY)
    }

    /// The block that is at `extent`. The index holds `more_bytes` for it than for any block.
    pub fn on_disk(&self, extent: Extent, more_bytes: usize) -> Result<Block, Halt> {
        lock(&self.account).set(self.held_bytes() + BLOCK_ENTRY + more_bytes)?;
        Ok(self.block(None, extent.into(), BLOCK_ENTRY + more_bytes))
    }

    fn block(&self, bytes: Option<Box<[u8]>>, extent: OnceLock<Extent>, index_bytes: usize) -> Block {
        self.held.index.fetch_add(index_bytes, Relaxed);
        Block { bytes, extent, index_bytes: index_bytes as u32, held: Arc::clone(&self.held) }
    }

    fn held_bytes(&self) -> usize {
        self.held.blocks.load(Relaxed) + self.held.index.load(Relaxed)
    }

    /// Adds sorted `keys` that are all above those of `run`, as blocks of about `block_size`.
    pub fn extend(
        &self,
        run: &mut Run,
        keys: &Keys,
        (kind, block_size): (Kind, usize),
        spare: &mut Vec<u8>,
    ) -> Result<(), Halt> {
        for Range { start, end } in keys.stretches(block_size) {
            spare.clear();
            keys.encode(start..end, spare);
            self.add_block(run, kind, spare, keys.get(end - 1), Shape::of(keys, end - start))?;
        }
        Ok(())
    }

    /// Adds a block that is encoded already.
    pub fn add_block(&self, run: &mut Run, kind: Kind, bytes: &[u8], last: Key<'_>, shape: Shape) -> Result<(), Halt> {
        let is_first = run.blocks.is_empty();
        let block =
            self.place(kind, bytes, BLOCK_ENTRY + shape.size / shape.len + if is_first { RUN_ENTRY } else { 0 })?;
        // Most runs of a narrow search have one block.
        run.blocks.reserve_exact(is_first.into());
        run.blocks.push(block);
        run.lasts.push(last);
        (run.len, run.widest) = (run.len + shape.len as u64, run.widest.max(shape.size));
        Ok(())
    }
}

/// A block once it is decoded.
#[derive(Clone, Copy, serde::Serialize, serde::Deserialize)]
pub(super) struct Shape {
    pub len: usize,
    pub size: usize,
}

impl Shape {
    /// That of `len` of the `keys`, if they are of average size.
    pub fn of(keys: &Keys, len: usize) -> Self {
        Self { len, size: keys.size().div_ceil(keys.len()) * len }
    }
}
