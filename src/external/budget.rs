//! How a search divides its memory.

use crate::engine::Context;
use crate::machine::spare_bytes;
use crate::registry::thread_count;

/// What the code and the stacks may add to a process.
const OVERHEAD: usize = 2 << 20;
/// The least that makes a thread worth having. On a cluster it takes more, since each batch is cut into a run for every process.
const THREAD_BYTES: usize = 2 << 20;
const CLUSTER_THREAD_BYTES: usize = 16 << 20;
/// What each peer's buffers take for receiving, and again for each thread that sends.
const PEER_BYTES: usize = 2 << 20;
/// Taken where neither a limit nor the system says.
const GUESSED_MEMORY: u64 = 2 << 30;
/// Larger batches sort more slowly, and a sort cannot be interrupted. They are used only to keep down the number of runs.
const USUAL_BATCH: usize = 96 << 20;
const LARGEST_BATCH: usize = 768 << 20;
/// A batch is sorted in a twentieth of the limit on time, at the slowest rate in bytes a second.
const SLOWEST_SORT: f64 = 600e6;
const USUAL_BLOCK: usize = 32 << 10;

/// Sizes in bytes. Those of batches and blocks are before compression.
#[derive(Clone, Copy)]
pub(super) struct Budget {
    pub threads: usize,
    /// For each thread, the children that it sorts at once.
    batch: usize,
    /// For each thread, the blocks that it merges at once. A large merge takes the place of the batch.
    pub merging: usize,
    /// The compressed blocks that stay in memory, and the index of all blocks.
    pub blocks: usize,
    /// The index may take this much more, once blocks go to disk.
    pub index: usize,
    /// A block, while the index is small.
    pub block: usize,
    /// Neither batches nor blocks grow into this last part of the limit, whatever has taken the rest.
    pub slack: usize,
}

impl Budget {
    /// `neighbours` is the number of processes on this machine. They share its cores if `threads` is 0.
    pub fn new(context: &Context, threads: usize, peers: usize, neighbours: usize) -> Self {
        // The input may hold much of the limit already.
        context.review_memory();
        let machine = spare_bytes().map(|spare| spare / 2 / neighbours as u64);
        let memory = context.memory_left().into_iter().chain(machine).min().unwrap_or(GUESSED_MEMORY);
        let memory = usize::try_from(memory).unwrap_or(usize::MAX);
        let memory = memory.saturating_sub(OVERHEAD).max(memory / 2);
        let threads = thread_count(context.threads(threads)) / if threads == 0 { neighbours } else { 1 };
        let thread_bytes = if peers == 0 { THREAD_BYTES } else { CLUSTER_THREAD_BYTES + 2 * peers * PEER_BYTES };
        let threads = threads.min(memory / thread_bytes).max(1);
        let memory = memory.saturating_sub((threads + 1) * peers * PEER_BYTES).max(memory / 3);
        let (batches, merging, blocks, index) = (memory / 3, memory / 4, memory / 4, memory / 10);
        let in_time =
            context.limits().time.map_or(usize::MAX, |time| (time.as_secs_f64() / 20.0 * SLOWEST_SORT) as usize);
        let small = |bytes: usize, factor: usize| bytes.min(context.threshold(usize::MAX).saturating_mul(factor));
        Self {
            threads,
            batch: small(batches / threads, 64).min(in_time),
            merging: small(merging / threads, 64),
            blocks: small(blocks, 1 << 10),
            index: index.max(1),
            slack: memory / 4,
            block: small((merging / threads / 64).clamp(512, USUAL_BLOCK), 8).max(1),
        }
    }

    /// The size of a batch, for a layer of this many states.
    pub fn batch(&self, states: u64) -> usize {
        self.batch.min(states.clamp(USUAL_BATCH as u64, LARGEST_BATCH as u64) as usize)
    }
}
