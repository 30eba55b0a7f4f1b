//! What the race sees of a puzzle and its searches, without their types.

use super::contender::{Contestant, End, Method};
use crate::engine::Halt;
use crate::search::{Outcome, Search};

/// The nodes that `Dfs` expands in the order of the puzzle's moves, before it tries random ones.
pub(super) const FIRST_DIVE: u64 = 8192;

/// Which route [`Auto`](crate::engines::Auto) is to find.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub enum Want {
    /// The cheapest, or the one that earns the most, with a proof if the limits allow.
    #[default]
    Cheapest,
    /// The first that any engine finds.
    AnyRoute,
}

/// The engines that find routes without proving them.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Finder {
    Anytime,
    BestFirstWidth,
    Dfs,
    Greedy,
}

/// What the race needs to know of a puzzle.
#[derive(Clone, Copy)]
pub(super) struct Traits {
    pub has_reverse: bool,
    /// Patterns of its own, or labels.
    pub has_patterns: bool,
    pub has_features: bool,
    pub has_pruning: bool,
    pub want: Want,
    pub owns_heap: bool,
    /// The most that a move costs, if the puzzle says.
    pub dearest_move: Option<f64>,
    /// The size of its dense index, or `u64::MAX`.
    pub most_states: u64,
    /// Whether it fits `DiskAStar` and has a work folder, and whether a search has begun there.
    pub may_use_disk: bool,
    pub has_checkpoint: bool,
}

/// What tables of some size would be.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct TableSize {
    pub total_states: u64,
    /// Arrays are far quicker to fill than hash tables.
    pub are_arrays: bool,
}

/// The searches of one puzzle.
pub(super) trait Searches<'a> {
    fn traits(&self) -> Traits;
    fn begin(&self, method: Method, cache_shares: u64) -> Result<Box<dyn Contestant + 'a>, Halt>;
    fn begin_finder(&self, finder: Finder) -> Result<Box<dyn Search + 'a>, Halt>;
    /// Takes what a search has found, and says what that settles.
    fn judge(&self, outcome: Result<Outcome, Halt>, is_informed: bool) -> End;
    /// The same for a finder, whose route may need shortening.
    fn judge_finder(&self, finder: Finder, outcome: Result<Outcome, Halt>) -> End;
    /// Looks for short cuts in the best route so far.
    fn shorten_best(&self) -> Result<(), Halt>;
    /// Whether the guess at some start is not 0.
    fn has_guess(&self) -> bool;
    /// Runs `DiskAStar` to its end.
    fn search_on_disk(&self) -> End;
    /// The cost of the best route so far, and whether the lower bound has reached it.
    fn best(&self) -> Option<(f64, bool)>;
    /// The size of the tables that an earlier search of the batch has left.
    fn kept_size(&self) -> Option<u64>;
    /// Adds to the batch's work, and returns the sum.
    fn add_work(&self, work: u64) -> u64;
    fn table_size(&self, states: u64) -> TableSize;
    /// Replaces the tables. Says what the new ones are, and whether larger ones would say no more.
    fn derive(&self, states: u64) -> Result<(String, bool), Halt>;
}
