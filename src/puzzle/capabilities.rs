//! The capabilities of a puzzle without chance.

use std::hash::Hash;

use super::Moves;
use super::absent::Absent;

/// A numbering of the states, so that engines use bit sets and arrays in place of hashing.
#[diagnostic::on_unimplemented(note = "`Puzzle::dense` returns `Some(self)` only beside `impl Dense<{S}> for {Self}`")]
pub trait Dense<S>: Sync {
    /// One more than the largest index. Engines go back to hashing if an array this long would not fit.
    fn index_count(&self) -> usize;

    /// A number below [`index_count`](Dense::index_count) that no other state has.
    fn index(&self, state: &S) -> usize;
}

/// Equivalent states, such as mirror images, of which engines need store only one.
#[diagnostic::on_unimplemented(
    note = "`Puzzle::symmetry` returns `Some(self)` only beside `impl Symmetry<{S}> for {Self}`"
)]
pub trait Symmetry<S>: Sync {
    /// The one state that stands for all that are equivalent to `state`. Equivalent states are goals alike, and have
    /// moves of the same costs to equivalent states. Answers are still given from the real start.
    fn canonical(&self, state: &S) -> S;

    /// Turns `state` into its [`canonical`](Symmetry::canonical) form. Override it if that can be done in place, as by
    /// sorting, and no child is cloned for it.
    ///
    /// ```
    /// use puzzle_search::puzzle::Symmetry;
    ///
    /// /// Piles whose order does not matter.
    /// struct Piles;
    ///
    /// impl Symmetry<Vec<u32>> for Piles {
    ///     fn canonical(&self, piles: &Vec<u32>) -> Vec<u32> {
    ///         let mut sorted = piles.clone();
    ///         self.canonicalize(&mut sorted);
    ///         sorted
    ///     }
    ///     fn canonicalize(&self, piles: &mut Vec<u32>) {
    ///         piles.sort();
    ///     }
    /// }
    /// ```
    #[inline]
    fn canonicalize(&self, state: &mut S) {
        *state = self.canonical(state);
    }
}

/// Says when one state is at least as good as another, so that a search can drop the worse.
///
/// A state is dropped if one with the same [`key`](Dominance::key) [`dominates`](Dominance::dominates) it, and was reached at
/// no greater cost or with no less reward. The engine compares those, so leave them out of the state. The best-first
/// engines, `Beam`, `BranchAndBound` and `Auto` use it, and their proofs rest on it. [`check`](crate::check::check) tests it.
///
/// ```
/// use std::hash::Hash;
///
/// use puzzle_search::puzzle::Dominance;
///
/// struct Car {
///     town: usize,
///     fuel: u32,
/// }
///
/// /// In the same town, more fuel is never worse.
/// struct Journey;
///
/// impl Dominance<Car> for Journey {
///     fn key(&self, car: &Car) -> impl Hash + Eq {
///         car.town
///     }
///     fn dominates(&self, car: &Car, other: &Car) -> bool {
///         car.fuel >= other.fuel
///     }
/// }
/// ```
#[diagnostic::on_unimplemented(
    note = "`Puzzle::dominance` returns `Some(self)` only beside `impl Dominance<{S}> for {Self}`"
)]
pub trait Dominance<S>: Sync {
    /// The part of a state in which two must agree to be compared. A state is compared with all the undominated ones
    /// of its key, so the more that this holds, the quicker each test is.
    fn key(&self, state: &S) -> impl Hash + Eq;

    /// Whether `state` can do whatever `other` can: for each route from `other` to a goal, it has one that is as cheap or
    /// earns as much. Where the two tie, that must take no more moves. A state dominates itself.
    ///
    /// Both have the same key, and neither is a goal.
    fn dominates(&self, state: &S, other: &S) -> bool;

    /// What counts as the cost of the way to a state, which for a puzzle that maximises lies in the state.
    #[doc(hidden)]
    #[inline(always)]
    fn standing(&self, _state: &S, cost: u64) -> u64 {
        cost
    }
}

/// The puzzle run backwards, for [`Bidirectional`](crate::engines::Bidirectional) and for
/// [derived heuristics](crate::heuristics).
#[diagnostic::on_unimplemented(
    note = "`Puzzle::reverse` returns `Some(self)` only beside `impl Reverse<{S}, {M}> for {Self}`"
)]
pub trait Reverse<S, M>: Sync {
    /// Every goal state.
    fn goals(&self) -> Vec<S>;

    /// Calls `out.add(mv, previous)` for every move `mv` that leads from `previous` to `state`. A move that
    /// [`Puzzle::moves`](super::Puzzle::moves) adds with its cost needs that cost here too.
    fn predecessors(&self, state: &S, out: &mut impl Moves<M, S>);
}

/// The small numbered facts that hold in a state, for [`Novelty`](crate::engines::Novelty) and
/// [`BestFirstWidth`](crate::engines::BestFirstWidth).
#[diagnostic::on_unimplemented(
    note = "`Puzzle::features` returns `Some(self)` only beside `impl Features<{S}> for {Self}`"
)]
pub trait Features<S>: Sync {
    /// One more than the largest fact.
    fn fact_count(&self) -> usize;

    /// Pushes the facts that hold in `state`, such as "a box is on square 12", in any order.
    fn facts(&self, state: &S, out: &mut Vec<u32>);
}

/// Rules out sequences of moves that cancel, or that only do in another order what some other sequence does.
/// [`IdaStar`](crate::engines::IdaStar), which cannot notice that by itself, then walks each only once.
///
/// It is an automaton over the moves, whose own state is a number: the *history*. A sequence may be ruled out only if one
/// that is allowed leads from the same state to the same state, in no more moves and at no more cost.
/// [`check`](crate::check::check) tests that. It is not used beside a [`Symmetry`].
///
/// ```
/// use puzzle_search::puzzle::Pruning;
///
/// /// Switches that may be flipped in any order, and so need only be flipped in rising order.
/// struct Switches;
///
/// impl Pruning<u32> for Switches {
///     fn after(&self, history: u32, &switch: &u32) -> Option<u32> {
///         (switch >= history).then_some(switch + 1)
///     }
/// }
/// ```
#[diagnostic::on_unimplemented(
    note = "`Puzzle::pruning` returns `Some(self)` only beside `impl Pruning<{M}> for {Self}`"
)]
pub trait Pruning<M>: Sync {
    /// The history once `mv` has been made, or `None` if it need not be. A route begins with the history 0.
    fn after(&self, history: u32, mv: &M) -> Option<u32>;
}

impl<M> Pruning<M> for Absent {
    fn after(&self, _: u32, _: &M) -> Option<u32> {
        match self.0 {}
    }
}

impl<S> Dense<S> for Absent {
    fn index_count(&self) -> usize {
        match self.0 {}
    }
    fn index(&self, _: &S) -> usize {
        match self.0 {}
    }
}

impl<S> Symmetry<S> for Absent {
    fn canonical(&self, _: &S) -> S {
        match self.0 {}
    }
}

impl<S> Dominance<S> for Absent {
    fn key(&self, _: &S) -> impl Hash + Eq {}
    fn dominates(&self, _: &S, _: &S) -> bool {
        match self.0 {}
    }
}

impl<S, M> Reverse<S, M> for Absent {
    fn goals(&self) -> Vec<S> {
        match self.0 {}
    }
    fn predecessors(&self, _: &S, _: &mut impl Moves<M, S>) {}
}

impl<S> Features<S> for Absent {
    fn fact_count(&self) -> usize {
        match self.0 {}
    }
    fn facts(&self, _: &S, _: &mut Vec<u32>) {}
}
