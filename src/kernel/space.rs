//! What the one-thread loops search.

use std::borrow::Cow;
use std::hash::Hash;

use super::Budget;
use super::layout::Layout;
use crate::Reason;
use crate::engine::Halt;

/// A state space with the weakest bounds that a search needs: `&mut self`, states that may borrow and need no `Debug` or
/// `Sync`, and costs that need only an order. A puzzle is one through its [`Expander`](super::Expander).
pub(crate) trait Space {
    type State: Clone + Eq + Hash;
    type Cost: Copy + PartialOrd;
    type Layout: Layout<State = Self::State>;
    type Budget: Budget + Copy;

    fn layout(&self) -> Self::Layout;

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
