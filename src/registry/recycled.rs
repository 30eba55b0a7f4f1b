//! Small vectors that a thread keeps from one search to the next. Allocating them is much of a small search.

use std::cell::Cell;
use std::ops::{Deref, DerefMut};
use std::thread::LocalKey;

use super::NodeId;

/// The size of a new vector, and of the largest that is kept.
const FIRST_BYTES: usize = 1024;
const MOST_BYTES: usize = 4096;

/// An item of which each thread keeps two empty vectors.
pub(crate) trait Recyclable: Copy + 'static {
    const SPARES: &'static LocalKey<[Cell<Vec<Self>>; 2]>;
}

macro_rules! recyclable {
    ($($item:ty),*) => {$(
        impl Recyclable for $item {
            const SPARES: &'static LocalKey<[Cell<Vec<Self>>; 2]> = {
                thread_local!(static SPARES: [Cell<Vec<$item>>; 2] = const { [const { Cell::new(Vec::new()) }; 2] });
                &SPARES
            };
        }
    )*};
}

recyclable!(u8, u32, u64, NodeId, Option<NodeId>);

/// A vector that goes back to its thread when it is dropped. The default has no room, and costs nothing.
#[derive(Clone)]
pub(crate) struct Recycled<T: Recyclable>(Vec<T>);

impl<T: Recyclable> Recycled<T> {
    /// An empty one with some room.
    #[inline(always)]
    pub fn new() -> Self {
        let take = |spares: &[Cell<Vec<T>>; 2]| spares[0].replace(spares[1].take());
        let spare = T::SPARES.try_with(take).ok().filter(|spare| spare.capacity() > 0);
        Self(spare.unwrap_or_else(|| Vec::with_capacity(FIRST_BYTES / size_of::<T>())))
    }
}

impl<T: Recyclable> Default for Recycled<T> {
    #[inline(always)]
    fn default() -> Self {
        Self(Vec::new())
    }
}

impl<T: Recyclable> Drop for Recycled<T> {
    #[inline]
    fn drop(&mut self) {
        if (1..=MOST_BYTES / size_of::<T>()).contains(&self.0.capacity()) {
            self.0.clear();
            let _ = T::SPARES.try_with(|spares| spares[1].set(spares[0].replace(std::mem::take(&mut self.0))));
        }
    }
}

impl<T: Recyclable> Deref for Recycled<T> {
    type Target = Vec<T>;

    #[inline(always)]
    fn deref(&self) -> &Vec<T> {
        &self.0
    }
}

impl<T: Recyclable> DerefMut for Recycled<T> {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut Vec<T> {
        &mut self.0
    }
}
