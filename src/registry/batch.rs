//! Children on their way into a table.

use std::collections::VecDeque;
use std::ops::Range;

/// A child, with the key that finds it and what the search knows of it.
#[derive(Clone)]
pub(crate) struct Entry<S, D> {
    pub key: u64,
    pub state: S,
    pub data: D,
}

/// Gathering children lets a table load their slots from memory all at once.
#[derive(Clone)]
pub(crate) struct Batch<S, D> {
    pub(super) values: Vec<Entry<S, D>>,
    /// What those states own.
    pub(super) heap_bytes: usize,
    /// For packed states, in place of `values`. Each holds its length in `bytes`.
    pub(super) packed: Vec<Entry<usize, D>>,
    pub(super) bytes: Vec<u8>,
}

impl<S, D> Default for Batch<S, D> {
    #[inline]
    fn default() -> Self {
        Self { values: Vec::new(), heap_bytes: 0, packed: Vec::new(), bytes: Vec::new() }
    }
}

impl<S, D> Batch<S, D> {
    #[inline(always)]
    pub fn is_empty(&self) -> bool {
        self.values.is_empty() && self.packed.is_empty()
    }

    /// The bytes of the children, with what they own.
    #[inline(always)]
    pub fn size(&self) -> usize {
        size_of_val(&self.values[..]) + self.heap_bytes + size_of_val(&self.packed[..]) + self.bytes.len()
    }
}

/// How many of its latest states a thread remembers by their keys.
pub(super) const REMEMBERED: usize = 1 << 13;

/// The children that one thread did not find in the table, with their keys. They are numbered on from the table's last id.
pub(crate) struct Fresh<S> {
    pub(super) values: VecDeque<(u64, S)>,
    /// For packed states, in place of `values`.
    pub(super) packed: VecDeque<(u64, Range<usize>)>,
    pub(super) bytes: Vec<u8>,
    /// By some bits of a key, the place of the last state that had them. It may be stale.
    pub(super) remembered: Vec<u32>,
    /// Those that another thread had found too. The allocator is quickest if they are dropped where they were made.
    pub(super) duplicates: Vec<S>,
    /// The bytes of the states, with what they own.
    pub size: usize,
}

impl<S> Fresh<S> {
    pub fn new() -> Self {
        let (values, packed, remembered) = (VecDeque::new(), VecDeque::new(), vec![0; REMEMBERED]);
        Self { values, packed, bytes: Vec::new(), remembered, duplicates: Vec::new(), size: 0 }
    }

    pub fn len(&self) -> usize {
        self.values.len() + self.packed.len()
    }

    pub fn clear(&mut self) {
        self.values.clear();
        self.packed.clear();
        self.bytes.clear();
        self.duplicates.clear();
        self.size = 0;
    }
}
