//! What the one-thread loops search.

use std::borrow::Cow;
use std::hash::Hash;

use super::Budget;
use crate::Reason;
use crate::engine::Halt;

/// A state space with the weakest bounds that a search needs: `&mut self`, states that may borrow and need no `Debug` or
/// `Sync`, and costs that need only an order. A puzzle is one through its [`Expander`](super::Expander).
pub(crate) trait Space {
    type State: Clone + Eq + Hash;
    type Cost: Copy + PartialOrd;
    type Budget: Budget + Copy;

    /// Whether [`Paths`](super::Paths) records every way that is as cheap as the best, and not only the first.
    const KEEPS_TIES: bool = false;

    fn budget(&self) -> Self::Budget;

    /// The cost of no moves.
    fn zero() -> Self::Cost;

    /// Whether `cost` is less than `other` by enough to matter.
    #[inline(always)]
    fn beats(cost: Self::Cost, other: Self::Cost) -> bool {
        cost < other
    }

    fn is_goal(&mut self, state: &Self::State) -> bool;

    /// Calls `visit` with each child of `state`, and `so_far` plus the cost of the move to it.
    fn successors(
        &mut self,
        state: &Self::State,
        so_far: Self::Cost,
        visit: impl FnMut(Cow<'_, Self::State>, Self::Cost),
    ) -> Result<(), Halt>;

    /// Fails if the search must stop. Called before each use of the space's code on a stored state.
    #[inline(always)]
    fn check(&mut self) -> Result<(), Reason> {
        Ok(())
    }
}

/// A space in which a search goes on through goals. It keeps ties if `TIES`.
pub(crate) struct Goalless<'s, Sp, const TIES: bool = false>(pub &'s mut Sp);

impl<Sp: Space, const TIES: bool> Space for Goalless<'_, Sp, TIES> {
    type State = Sp::State;
    type Cost = Sp::Cost;
    type Budget = Sp::Budget;

    const KEEPS_TIES: bool = TIES;

    #[inline(always)]
    fn budget(&self) -> Sp::Budget {
        self.0.budget()
    }

    #[inline(always)]
    fn zero() -> Sp::Cost {
        Sp::zero()
    }

    #[inline(always)]
    fn beats(cost: Sp::Cost, other: Sp::Cost) -> bool {
        Sp::beats(cost, other)
    }

    #[inline(always)]
    fn is_goal(&mut self, _: &Sp::State) -> bool {
        false
    }

    #[inline(always)]
    fn successors(
        &mut self,
        state: &Sp::State,
        so_far: Sp::Cost,
        visit: impl FnMut(Cow<'_, Sp::State>, Sp::Cost),
    ) -> Result<(), Halt> {
        self.0.successors(state, so_far, visit)
    }

    #[inline(always)]
    fn check(&mut self) -> Result<(), Reason> {
        self.0.check()
    }
}
