//! The `Puzzle` trait.

use std::fmt::Debug;
use std::hash::Hash;

use super::absent::Absent;
use super::{
    Abstraction, Chance, Cost, Dense, Dominance, Features, Fingerprint, Jumps, Labels, Moves, Network, Opponent,
    Packing, Permutations, Pruning, Reverse, Subgoals, Symmetry,
};

/// A state space: where it starts, how it moves on, and when it is solved.
///
/// Start with four methods. [`start`](Puzzle::start), [`moves`](Puzzle::moves) and [`is_goal`](Puzzle::is_goal) make a
/// puzzle, and [`heuristic`](Puzzle::heuristic) usually makes it much quicker to solve.
///
/// ```
/// use puzzle_search::{Moves, Puzzle, engines::Bfs, solve};
///
/// /// Get from 1 to the target by doubling and adding one.
/// struct Reach(u32);
///
/// impl Puzzle for Reach {
///     type State = u32;
///     type Move = &'static str;
///     type Cost = u32;
///
///     fn start(&self) -> u32 {
///         1
///     }
///     fn moves(&self, n: &u32, out: &mut impl Moves<&'static str, u32>) {
///         out.add("double", n * 2);
///         out.add("add one", n + 1);
///     }
///     fn is_goal(&self, n: &u32) -> bool {
///         *n == self.0
///     }
/// }
///
/// let report = solve(&Reach(10), Bfs::default())?;
/// assert_eq!(report.route()?.states, [1, 2, 4, 5, 10]);
/// # Ok::<(), puzzle_search::Error>(())
/// ```
///
/// Every other method has a default. Come back for one when you need it:
///
/// | when | add |
/// | --- | --- |
/// | moves differ in cost | [`Moves::add_with_cost`], or [`cost`](Puzzle::cost) |
/// | you want the greatest score | [`MAXIMIZE`](Puzzle::MAXIMIZE) and [`Moves::add_with_reward`] |
/// | some states are plainly worse than others | [`dominance`](Puzzle::dominance) |
/// | many states are mirror images, or differ only in the order of like pieces | [`symmetry`](Puzzle::symmetry) |
/// | a state owns vectors, or the states do not fit in memory | [`packing`](Puzzle::packing) |
/// | the states can be numbered, as on a grid | [`dense`](Puzzle::dense) |
/// | you can list the goals and undo a move | [`reverse`](Puzzle::reverse), and then [`labels`](Puzzle::labels) or [`abstraction`](Puzzle::abstraction) |
/// | every move is a fixed permutation, as on a twisty puzzle | [`permutations`](Puzzle::permutations) |
/// | routes run straight for long, as on an open map | [`jumps`](Puzzle::jumps) |
/// | many puzzles differ only in their starts and goals | [`network`](Puzzle::network), and then [`subgoals`](Puzzle::subgoals) |
/// | any route will do | [`guess`](Puzzle::guess) and [`features`](Puzzle::features) |
/// | dice or cards decide what happens | [`chance`](Puzzle::chance) |
/// | two sides take turns, and each wants to win | [`opponent`](Puzzle::opponent) |
///
/// Every search samples the contracts that its claim rests on, and [`check`](crate::check::check) tests them all.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a puzzle",
    note = "write `impl Puzzle for {Self}` with `start`, `moves` and `is_goal`, or wrap closures in `puzzle::from_fn`"
)]
pub trait Puzzle: Sync {
    /// A position. Engines store millions of these, so smaller is faster.
    type State: Clone + Eq + Hash + Debug + Send + Sync + 'static;
    /// The name of a step from one state to the next.
    type Move: Clone + Eq + Debug + Send + Sync + 'static;
    /// What moves cost or earn: any integer or float type, such as `u32`.
    type Cost: Cost;

    /// Asks for the route that earns the most, in place of the one that costs the least.
    ///
    /// Give each move its reward with [`Moves::add_with_reward`]. A route still ends at its first goal. The
    /// [`heuristic`](Puzzle::heuristic) is then an optimistic bound: never less than what can still be earned. No cycle of moves may
    /// earn anything, or there is no best route.
    ///
    /// ```
    /// use puzzle_search::{Moves, Proof, Puzzle, engines::Auto, solve};
    ///
    /// /// Take coins from a row, but never two that are neighbours.
    /// struct Coins(Vec<u32>);
    ///
    /// impl Puzzle for Coins {
    ///     type State = usize;
    ///     type Move = &'static str;
    ///     type Cost = u32;
    ///     const MAXIMIZE: bool = true;
    ///
    ///     fn start(&self) -> usize {
    ///         0
    ///     }
    ///     fn moves(&self, &next: &usize, out: &mut impl Moves<&'static str, usize>) {
    ///         out.add_with_reward("take", next + 2, self.0[next]);
    ///         out.add("skip", next + 1);
    ///     }
    ///     fn is_goal(&self, &next: &usize) -> bool {
    ///         next >= self.0.len()
    ///     }
    /// }
    ///
    /// let report = solve(&Coins(vec![5, 1, 2, 10, 6, 2]), Auto::default())?;
    /// assert_eq!((report.route()?.reward(), report.proof), (17, Proof::MostReward));
    /// # Ok::<(), puzzle_search::Error>(())
    /// ```
    const MAXIMIZE: bool = false;

    /// Promises that [`chance`](Puzzle::chance) is never `None`. A command then builds no planner for this type, which
    /// saves most of the time that it takes to compile.
    const ALWAYS_HAS_CHANCE: bool = false;

    /// The same promise about [`opponent`](Puzzle::opponent).
    const ALWAYS_HAS_OPPONENT: bool = false;

    /// False in a wrapper that changes the rules, for which its opponent's `bounds` and `key` were not made.
    #[doc(hidden)]
    const HAS_OWN_RULES: bool = true;

    /// The state to search from.
    fn start(&self) -> Self::State;

    /// More states at which a route may begin. A planner searches from all the starts at once. A game of chance has
    /// [openings](Chance::openings) instead.
    fn other_starts(&self) -> Vec<Self::State> {
        Vec::new()
    }

    /// Calls `out.add(mv, next)` for each legal move, or [`add_with_cost`](Moves::add_with_cost). The same state must give the same moves in the same order.
    fn moves(&self, state: &Self::State, out: &mut impl Moves<Self::Move, Self::State>);

    /// Whether the puzzle is solved. A game ends here, or when it has no move.
    fn is_goal(&self, state: &Self::State) -> bool;

    /// The cost of a move that was added without one, 1 by default. It must be finite and not negative.
    ///
    /// If the puzzle [maximises](Puzzle::MAXIMIZE), this is the reward of such a move, 0 by default.
    fn cost(&self, from: &Self::State, mv: &Self::Move, to: &Self::State) -> Self::Cost {
        let _ = (from, mv, to);
        if Self::MAXIMIZE { Cost::ZERO } else { Cost::ONE }
    }

    /// Promises that no move costs more than this. Under a limit on depth, [`Auto`](crate::engines::Auto) can then stop
    /// once its lower bound rules out every route that is short enough.
    fn dearest_move(&self) -> Option<Self::Cost> {
        None
    }

    /// Never more than the true cost from here to a goal. [`Cost::INFINITE`] says that no goal can be reached.
    ///
    /// If the puzzle [maximises](Puzzle::MAXIMIZE), this is never less than the most that can still be earned on the way to a goal.
    /// `INFINITE`, the default, then says that no bound is known.
    fn heuristic(&self, state: &Self::State) -> Self::Cost {
        let _ = state;
        if Self::MAXIMIZE { Cost::INFINITE } else { Cost::ZERO }
    }

    /// The [`heuristic`](Puzzle::heuristic) of `to`, where `mv` leads from `from`, whose heuristic is `estimate`.
    ///
    /// Override it if an update is quicker than a new sum. It must give the same value as `heuristic`.
    fn heuristic_after(
        &self,
        from: &Self::State,
        estimate: Self::Cost,
        mv: &Self::Move,
        to: &Self::State,
    ) -> Self::Cost {
        let _ = (from, estimate, mv);
        self.heuristic(to)
    }

    /// Any estimate of the remaining cost or reward, for engines that prove nothing.
    fn guess(&self, state: &Self::State) -> Self::Cost {
        self.heuristic(state)
    }

    /// Whether an argument such as parity proves that no goal can be reached. Asked once a search, about each start.
    ///
    /// If it can take long, ask [`must_stop`](crate::engine::must_stop) as it goes.
    fn is_unsolvable(&self, state: &Self::State) -> bool {
        let _ = state;
        false
    }

    /// Promises that every move can be undone by one move, at any cost. A breadth-first search on disk then compares new
    /// states with only two layers, and a count keeps no others.
    fn is_reversible(&self) -> bool {
        false
    }

    /// The bytes that a state owns on the heap. A memory limit then counts them before they are stored. Otherwise it
    /// learns of them from the operating system, a little later.
    fn heap_bytes(&self, state: &Self::State) -> usize {
        let _ = state;
        0
    }

    /// Makes this a game of chance. Implement [`Chance`] and return `Some(self)`.
    fn chance(&self) -> Option<&impl Chance<Self::State, Self::Move>> {
        None::<&Absent>
    }

    /// Makes this a game between two sides. Implement [`Opponent`] and return `Some(self)`.
    fn opponent(&self) -> Option<&impl Opponent<Self::State, Self::Move>> {
        None::<&Absent>
    }

    /// Replaces hashing with arrays. Implement [`Dense`] and return `Some(self)`.
    fn dense(&self) -> Option<&impl Dense<Self::State>> {
        None::<&Absent>
    }

    /// Stores states as bytes, which saves much time and memory if they own vectors, and lets a search go on to disk.
    /// Return `Some(&BySerde)`, `Some(&ByBytes)` or your own [`Packing`].
    fn packing(&self) -> Option<&impl Packing<Self::State>> {
        None::<&Absent>
    }

    /// Stores one of each set of equivalent states. Implement [`Symmetry`] and return `Some(self)`.
    fn symmetry(&self) -> Option<&impl Symmetry<Self::State>> {
        None::<&Absent>
    }

    /// Drops states that are plainly worse than others. Implement [`Dominance`] and return `Some(self)`.
    fn dominance(&self) -> Option<&impl Dominance<Self::State>> {
        None::<&Absent>
    }

    /// Allows a search back from the goals, and derived heuristics. Implement [`Reverse`] and return `Some(self)`.
    fn reverse(&self) -> Option<&impl Reverse<Self::State, Self::Move>> {
        None::<&Absent>
    }

    /// Allows novelty search. Implement [`Features`] and return `Some(self)`.
    fn features(&self) -> Option<&impl Features<Self::State>> {
        None::<&Absent>
    }

    /// Gives pattern databases, beside [`reverse`](Puzzle::reverse). Implement [`Abstraction`] and return `Some(self)`.
    fn abstraction(&self) -> Option<&impl Abstraction<Self::State, Self::Move, Self::Cost>> {
        None::<&Absent>
    }

    /// Gives pattern databases that the library chooses, beside [`reverse`](Puzzle::reverse), if the moves only rearrange
    /// a row of bytes. Return `Some(&ByLabels)`, `Some(&ByLabelsWithBlank(0))` or your own [`Labels`].
    fn labels(&self) -> Option<&impl Labels<Self::State>> {
        None::<&Absent>
    }

    /// Gives far faster proofs and counts, and a short route from any position, if each move is a fixed permutation of some squares.
    /// Return a [`PermutationGroup`](crate::group::PermutationGroup), or your own [`Permutations`].
    fn permutations(&self) -> Option<&impl Permutations<Self::State>> {
        None::<&Absent>
    }

    /// Spares a depth-first search the sequences of moves that cancel or commute. Implement [`Pruning`] and return
    /// `Some(self)`.
    fn pruning(&self) -> Option<&impl Pruning<Self::Move>> {
        None::<&Absent>
    }

    /// Lets a search skip the states at which no cheapest route needs to stop. Implement [`Jumps`] and return `Some(self)`.
    fn jumps(&self) -> Option<&impl Jumps<Self::State, Self::Move, Self::Cost>> {
        None::<&Absent>
    }

    /// Lets a batch of puzzles on one space prepare it once. Implement [`Network`] and return `Some(self)`.
    fn network(&self) -> Option<&impl Network<Self::State>> {
        None::<&Absent>
    }

    /// Makes a space far smaller to prepare. Implement [`Subgoals`] and return `Some(self)`.
    fn subgoals(&self) -> Option<&impl Subgoals<Self::State, Self::Move, Self::Cost>> {
        None::<&Absent>
    }

    /// Lets puzzles with the same rules share their derived tables, and lets those be cached. A search in a work folder needs
    /// it, to tell its own states from another puzzle's.
    fn fingerprint(&self) -> Option<Fingerprint> {
        None
    }
}

/// Whether it has chance or an opponent, so that no route can be planned.
pub(crate) fn is_game<P: Puzzle>(puzzle: &P) -> bool {
    puzzle.chance().is_some() || puzzle.opponent().is_some()
}

/// Whether the type promises that no planner will be asked to search it.
pub(crate) const fn is_always_game<P: Puzzle>() -> bool {
    P::ALWAYS_HAS_CHANCE || P::ALWAYS_HAS_OPPONENT
}

/// The form in which engines store a state.
#[inline(always)]
pub(crate) fn canonical<P: Puzzle>(puzzle: &P, mut state: P::State) -> P::State {
    if let Some(symmetry) = puzzle.symmetry() {
        symmetry.canonicalize(&mut state);
    }
    state
}
