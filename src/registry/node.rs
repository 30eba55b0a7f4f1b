use std::num::NonZeroU32;

/// Names a state in one [`Store`](crate::kernel::Store) or [`Tree`](crate::kernel::Tree). An `Option` of it takes four bytes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct NodeId(NonZeroU32);

impl NodeId {
    /// Its place in the order in which the states were first stored, from 0. Use it to index tables of your own.
    #[inline(always)]
    pub fn index(self) -> usize {
        self.0.get() as usize - 1
    }

    #[inline(always)]
    pub(crate) fn at(index: usize) -> Self {
        Self(NonZeroU32::MIN.saturating_add(index as u32))
    }

    /// From the index plus 1, or 0 for none.
    #[inline(always)]
    pub(super) fn from_number(number: u32) -> Option<Self> {
        NonZeroU32::new(number).map(Self)
    }

    #[inline(always)]
    pub(super) fn number(self) -> u32 {
        self.0.get()
    }
}
