//! The limits, as tables and open lists see them.

use crate::Reason;
use crate::engine::{Context, Memory};
use crate::machine::spare_bytes;

/// The limits of a search. Every default says that there are none, and compiles to nothing.
pub(crate) trait Budget {
    /// Declares a table's size, and returns the size up to which it need not do so again.
    #[inline]
    fn charge(&self, _account: &mut Option<Memory>, _bytes: usize) -> Result<usize, Reason> {
        Ok(usize::MAX)
    }

    /// Whether an array of this size, which the search could do without, is worth its memory.
    fn can_spare(&self, _bytes: usize) -> bool {
        true
    }

    /// Fails if the search must stop. Called during long work.
    #[inline]
    fn check(&self) -> Result<(), Reason> {
        Ok(())
    }

    /// The most moves in a route.
    #[inline]
    fn depth_limit(&self) -> Option<u64> {
        None
    }

    /// The size from which some way of working pays, which is `usual` except in tests.
    #[inline]
    fn threshold(&self, usual: usize) -> usize {
        usual
    }
}

/// No limits at all.
#[derive(Clone, Copy)]
pub(crate) struct Unlimited;

impl Budget for Unlimited {}

impl Budget for &Context {
    #[inline]
    fn charge(&self, account: &mut Option<Memory>, bytes: usize) -> Result<usize, Reason> {
        Context::charge(self, account, bytes)
    }

    fn can_spare(&self, bytes: usize) -> bool {
        let is_third_of = |room: Option<u64>| room.is_none_or(|room| bytes as u64 <= room / 3);
        is_third_of(self.memory_left()) && (bytes < 1 << 26 || is_third_of(spare_bytes()))
    }

    fn check(&self) -> Result<(), Reason> {
        Context::check(self)
    }

    #[inline]
    fn depth_limit(&self) -> Option<u64> {
        self.limits().depth
    }

    #[inline]
    fn threshold(&self, usual: usize) -> usize {
        Context::threshold(self, usual)
    }
}

/// What a table has declared. It never shrinks, so most calls are one comparison.
#[derive(Default)]
pub(crate) struct Account {
    memory: Option<Memory>,
    covered: usize,
}

/// A copy has declared nothing yet.
impl Clone for Account {
    fn clone(&self) -> Self {
        Self::default()
    }
}

impl Account {
    #[inline(always)]
    pub fn cover(&mut self, bytes: usize, budget: &(impl Budget + ?Sized)) -> Result<(), Reason> {
        if bytes > self.covered {
            self.covered = budget.charge(&mut self.memory, bytes)?;
        }
        Ok(())
    }
}
