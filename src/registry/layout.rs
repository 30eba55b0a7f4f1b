//! How a table may hold and find its states.

use std::hash::Hash;
use std::marker::PhantomData;

use crate::Puzzle;
use crate::contracts::dense;
use crate::engine::{Halt, breached};
use crate::puzzle::{Absent, Dense, Packing};

/// The capabilities that a table uses. It is a small handle, so a table can keep one while a search changes its space.
pub(crate) trait Layout: Copy {
    type State: Clone + Eq + Hash;

    #[inline(always)]
    fn packing(&self) -> Option<&impl Packing<Self::State>> {
        None::<&Absent>
    }

    #[inline(always)]
    fn dense(&self) -> Option<&impl Dense<Self::State>> {
        None::<&Absent>
    }

    #[inline(always)]
    fn heap_bytes(&self, _state: &Self::State) -> usize {
        0
    }

    /// A state's dense index, if it has one.
    #[inline(always)]
    fn dense_key(&self, state: &Self::State) -> Option<u64> {
        let dense = self.dense()?;
        let index = dense.index(state);
        if index >= dense.index_count() {
            // A reference would keep every state in memory on the quick path.
            self.overflow(state.clone(), index, dense.index_count());
        }
        Some(index as u64)
    }

    /// Panics for a dense index that is out of range.
    fn overflow(&self, _state: Self::State, index: usize, count: usize) -> ! {
        unreachable!("the library's own index {index} is not below {count}")
    }

    /// The error for two states with one dense index.
    fn collision(&self, _state: &Self::State, _other: &Self::State) -> Halt {
        unreachable!("the library's own indices never collide")
    }
}

impl<P: Puzzle> Layout for &P {
    type State = P::State;

    #[inline(always)]
    fn packing(&self) -> Option<&impl Packing<P::State>> {
        P::packing(self)
    }

    #[inline(always)]
    fn dense(&self) -> Option<&impl Dense<P::State>> {
        P::dense(self)
    }

    #[inline(always)]
    fn heap_bytes(&self, state: &P::State) -> usize {
        P::heap_bytes(self, state)
    }

    #[cold]
    fn overflow(&self, state: P::State, index: usize, count: usize) -> ! {
        panic!("{}", dense::overflow(index, count).explain(&state))
    }

    fn collision(&self, state: &P::State, other: &P::State) -> Halt {
        breached(&dense::collision(self.dense_key(state).unwrap_or(0) as usize, other), state)
    }
}

/// States as they are, found by their hash.
pub(crate) struct Values<S>(PhantomData<fn(&S)>);

impl<S> Values<S> {
    pub fn new() -> Self {
        Self(PhantomData)
    }
}

impl<S> Clone for Values<S> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<S> Copy for Values<S> {}

impl<S: Clone + Eq + Hash> Layout for Values<S> {
    type State = S;
}
