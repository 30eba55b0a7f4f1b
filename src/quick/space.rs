//! Closures as the kernel's spaces.

use std::borrow::Cow;
use std::hash::Hash;
use std::marker::PhantomData;

use num_traits::Zero;

use crate::Reason;
use crate::engine::Halt;
use crate::engines::Informed;
use crate::kernel::{Space, Unlimited};

/// With no limits, a search halts only if it can store no more.
#[inline(always)]
pub(super) fn unhalted<T>(result: Result<T, Halt>) -> T {
    result.unwrap_or_else(|_| panic!("the search has no room for more states"))
}

/// Calls `visit` with a state that it may keep. A plain one is lent, for the reason that `MoveSink` gives.
#[inline(always)]
pub(super) fn hand_over<N: Clone>(state: N, visit: impl FnOnce(Cow<'_, N>)) {
    if const { std::mem::needs_drop::<N>() } { visit(Cow::Owned(state)) } else { visit(Cow::Borrowed(&state)) }
}

/// Moves with costs.
pub(super) struct Priced<N, FN, FS> {
    successors: FN,
    is_goal: FS,
    state: PhantomData<fn(&N)>,
}

impl<N, FN, FS: FnMut(&N) -> bool> Priced<N, FN, FS> {
    #[inline(always)]
    pub fn new(successors: FN, is_goal: FS) -> Self {
        Self { successors, is_goal, state: PhantomData }
    }
}

impl<N, C, FN, IN, FS> Space for Priced<N, FN, FS>
where
    N: Eq + Hash + Clone,
    C: Zero + Ord + Copy,
    FN: FnMut(&N) -> IN,
    IN: IntoIterator<Item = (N, C)>,
    FS: FnMut(&N) -> bool,
{
    type State = N;
    type Cost = C;
    type Budget = Unlimited;

    #[inline(always)]
    fn budget(&self) -> Unlimited {
        Unlimited
    }

    #[inline(always)]
    fn zero() -> C {
        C::zero()
    }

    #[inline(always)]
    fn is_goal(&mut self, state: &N) -> bool {
        (self.is_goal)(state)
    }

    #[inline(always)]
    fn successors(&mut self, state: &N, so_far: C, mut visit: impl FnMut(Cow<'_, N>, C)) -> Result<(), Halt> {
        for (child, step) in (self.successors)(state) {
            hand_over(
                child,
                #[inline(always)]
                |child| visit(child, so_far + step),
            );
        }
        Ok(())
    }
}

impl<N, C, FN, IN, FS> Informed for Priced<N, FN, FS>
where
    N: Eq + Hash + Clone,
    C: Zero + Ord + Copy,
    FN: FnMut(&N) -> IN,
    IN: IntoIterator<Item = (N, C)>,
    FS: FnMut(&N) -> bool,
{
    fn sum(cost: C, other: C) -> Result<C, Halt> {
        Ok(cost + other)
    }

    fn estimate(&mut self, _: &N) -> Result<Option<C>, Halt> {
        Ok(Some(C::zero()))
    }

    fn allows(&self, _: C) -> bool {
        true
    }
}

/// Moves without costs. A goal is caught as it is generated, and halts the search before it is stored. So no state is
/// expanded after the goal's parent.
pub(super) struct Unpriced<N, FN, FS> {
    successors: FN,
    is_goal: FS,
    pub goal: Option<N>,
}

impl<N, FN, FS: FnMut(&N) -> bool> Unpriced<N, FN, FS> {
    #[inline(always)]
    pub fn new(successors: FN, is_goal: FS) -> Self {
        Self { successors, is_goal, goal: None }
    }
}

impl<N, FN, IN, FS> Space for Unpriced<N, FN, FS>
where
    N: Eq + Hash + Clone,
    FN: FnMut(&N) -> IN,
    IN: IntoIterator<Item = N>,
    FS: FnMut(&N) -> bool,
{
    type State = N;
    type Cost = ();
    type Budget = Unlimited;

    #[inline(always)]
    fn budget(&self) -> Unlimited {
        Unlimited
    }

    #[inline(always)]
    fn zero() {}

    #[inline(always)]
    fn is_goal(&mut self, _: &N) -> bool {
        false
    }

    #[inline(always)]
    fn successors(&mut self, state: &N, (): (), mut visit: impl FnMut(Cow<'_, N>, ())) -> Result<(), Halt> {
        for child in (self.successors)(state) {
            if (self.is_goal)(&child) {
                self.goal = Some(child);
                return Err(Reason::Cancelled.into());
            }
            hand_over(
                child,
                #[inline(always)]
                |child| visit(child, ()),
            );
        }
        Ok(())
    }
}
