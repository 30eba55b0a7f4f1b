//! Children on their way into a table.

/// A child, with the key that finds it and what the search knows of it.
#[derive(Clone)]
pub(super) struct Entry<S, D> {
    pub key: u64,
    pub state: S,
    pub data: D,
}

/// Gathering children lets a table load their slots from memory all at once, and lets a thread send them to another.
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

    /// The bytes that the batch keeps when it is emptied.
    #[inline(always)]
    pub(super) fn capacity(&self) -> usize {
        self.values.capacity() * size_of::<Entry<S, D>>()
            + self.packed.capacity() * size_of::<Entry<usize, D>>()
            + self.bytes.capacity()
    }
}
