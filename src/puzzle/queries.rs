//! The capabilities of a space that gets many queries, or whose routes run straight for long.

use super::Fingerprint;
use super::absent::Absent;

/// Long moves that skip the states at which no cheapest route needs to stop, as in jump point search.
/// [`JumpAStar`](crate::engines::JumpAStar) and [`Auto`](crate::engines::Auto) then search by those alone.
///
/// From any start, some cheapest route must be a chain of jumps. So a jump stops at any goal on its way. A state is expanded with
/// just one of the `previous` states that reach it at the least cost, and the promise must hold whichever that is.
/// [`check`](crate::check::check) tests it.
///
/// ```
/// use puzzle_search::puzzle::Jumps;
/// use puzzle_search::{Moves, Puzzle, engines::JumpAStar, solve};
///
/// /// Walk along a line to this place.
/// struct Line(u32);
///
/// impl Puzzle for Line {
///     // ...
/// #   type State = u32;
/// #   type Move = ();
/// #   type Cost = u32;
/// #   fn start(&self) -> u32 { 0 }
/// #   fn moves(&self, at: &u32, out: &mut impl Moves<(), u32>) { out.add((), at + 1) }
/// #   fn is_goal(&self, &at: &u32) -> bool { at == self.0 }
///     fn jumps(&self) -> Option<&impl Jumps<u32, (), u32>> {
///         Some(self)
///     }
/// }
///
/// impl Jumps<u32, (), u32> for Line {
///     fn jumps_from(&self, _: Option<&u32>, &at: &u32, mut add: impl FnMut(u32, u32)) {
///         if at < self.0 {
///             add(self.0, self.0 - at);
///         }
///     }
///     fn expand_jump(&self, &from: &u32, &to: &u32, mut add: impl FnMut((), u32)) {
///         (from + 1..=to).for_each(|at| add((), at));
///     }
/// }
///
/// let report = solve(&Line(500), JumpAStar::default())?;
/// assert_eq!((report.moves.len(), report.effort.expanded), (500, 1));
/// # Ok::<(), puzzle_search::Error>(())
/// ```
#[diagnostic::on_unimplemented(
    note = "`Puzzle::jumps` returns `Some(self)` only beside `impl Jumps<{S}, {M}, {C}> for {Self}`"
)]
pub trait Jumps<S, M, C>: Sync {
    /// Calls `add` with the end and the cost of each jump from `state`, which a jump from `previous` has reached. A start has no
    /// `previous`.
    fn jumps_from(&self, previous: Option<&S>, state: &S, add: impl FnMut(S, C));

    /// Calls `add` with each move of the cheapest jump between these states, and with the state that the move leads to.
    fn expand_jump(&self, from: &S, to: &S, add: impl FnMut(M, S));

    /// Whether the jumps skip enough states to beat a plain search of this puzzle. If not, `Auto` leaves them unused.
    fn jumps_pay(&self) -> bool {
        true
    }
}

/// One space that many puzzles share, which differ only in their starts and goals: a road network, say, or a game's map.
///
/// It lets [`Contraction`](crate::engines::Contraction), [`LandmarkAStar`](crate::engines::LandmarkAStar) and
/// [`Auto`](crate::engines::Auto) prepare the space once for a whole batch. [`prepare`](crate::prepare) works without it.
#[diagnostic::on_unimplemented(
    note = "`Puzzle::network` returns `Some(self)` only beside `impl Network<{S}> for {Self}`"
)]
pub trait Network<S>: Sync {
    /// The states at which a query may begin. Those that moves lead to from the others may be left out.
    fn nodes(&self) -> Vec<S>;

    /// Every goal state of this puzzle.
    fn targets(&self) -> Vec<S>;

    /// All the data that decides the moves and their costs, but not the starts or the goals. Puzzles share what is prepared only
    /// if they have the same identity. Each query asks for it, so keep a large one and give a clone, which copies nothing.
    fn identity(&self) -> Option<Fingerprint>;
}

/// The few states at which cheapest routes turn, such as the corners of a map's obstacles, and the *links* between them.
/// [`prepare`](crate::prepare) and the engines that prepare then work on those alone (Uras, Koenig and Hernández 2013).
///
/// Between any two states, some cheapest route must be a direct link, or a chain of links that stops only at subgoals. None of this may
/// depend on the puzzle's starts or goals. [`check`](crate::check::check) tests it.
#[diagnostic::on_unimplemented(
    note = "`Puzzle::subgoals` returns `Some(self)` only beside `impl Subgoals<{S}, {M}, {C}> for {Self}`"
)]
pub trait Subgoals<S, M, C>: Sync {
    /// Every subgoal.
    fn all_subgoals(&self) -> Vec<S>;

    /// Calls `add` with the end and the cost of each link from `state`, which may be any, to a subgoal.
    fn links_from(&self, state: &S, add: impl FnMut(S, C));

    /// Calls `add` with the beginning and the cost of each link from a subgoal to `state`, which is no subgoal.
    fn links_into(&self, state: &S, add: impl FnMut(S, C));

    /// The cost of a link between two different states, if there is one. It is needed only if one of them is no subgoal.
    fn direct_link(&self, from: &S, to: &S) -> Option<C>;

    /// Calls `add` with each move of the cheapest link between these states, and with the state that the move leads to.
    fn expand_link(&self, from: &S, to: &S, add: impl FnMut(M, S));
}

impl<S, M, C> Jumps<S, M, C> for Absent {
    fn jumps_from(&self, _: Option<&S>, _: &S, _: impl FnMut(S, C)) {
        match self.0 {}
    }
    fn expand_jump(&self, _: &S, _: &S, _: impl FnMut(M, S)) {
        match self.0 {}
    }
}

impl<S> Network<S> for Absent {
    fn nodes(&self) -> Vec<S> {
        match self.0 {}
    }
    fn targets(&self) -> Vec<S> {
        match self.0 {}
    }
    fn identity(&self) -> Option<Fingerprint> {
        match self.0 {}
    }
}

impl<S, M, C> Subgoals<S, M, C> for Absent {
    fn all_subgoals(&self) -> Vec<S> {
        match self.0 {}
    }
    fn links_from(&self, _: &S, _: impl FnMut(S, C)) {
        match self.0 {}
    }
    fn links_into(&self, _: &S, _: impl FnMut(S, C)) {
        match self.0 {}
    }
    fn direct_link(&self, _: &S, _: &S) -> Option<C> {
        match self.0 {}
    }
    fn expand_link(&self, _: &S, _: &S, _: impl FnMut(M, S)) {
        match self.0 {}
    }
}
