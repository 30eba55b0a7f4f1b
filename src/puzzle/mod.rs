//! The [`Puzzle`] trait and the optional capabilities that unlock more engines.

mod absent;
mod abstraction;
mod adapters;
#[cfg(feature = "serde")]
mod by_serde;
mod capabilities;
mod chance;
mod closures;
mod cost;
mod cost_kind;
mod definition;
mod dice;
mod fingerprint;
mod opponent;
mod packing;
mod permutations;
mod queries;
mod sinks;
mod visit;
mod wrapper;

pub(crate) use absent::{Absent, if_offered};
pub use abstraction::{Abstraction, ByLabels, ByLabelsWithBlank, Labels};
pub(crate) use adapters::same_heuristic;
pub use adapters::{
    by_ref, with_fingerprint, with_heuristic, with_other_starts, with_packing, with_predecessors, with_start,
};
#[cfg(feature = "serde")]
pub use by_serde::BySerde;
pub use capabilities::{Dense, Dominance, Features, Pruning, Reverse, Symmetry};
pub use chance::{Chance, Learnable, for_each_outcome};
pub use closures::{Successor, from_fn, from_fn_with_costs, from_fn_with_heuristic, from_moves};
pub use cost::Cost;
pub(crate) use cost::add_reward;
pub(crate) use cost::sealed::{Amount, Arithmetic};
pub(crate) use cost_kind::{CostKind, Key};
pub use definition::Puzzle;
pub(crate) use definition::{canonical, is_always_game, is_game};
pub use dice::Dice;
pub use fingerprint::Fingerprint;
pub use opponent::{Opponent, Outcome, Side};
pub(crate) use opponent::{Score, WON, before_move, bounds_before_move, final_score};
pub use packing::{ByBytes, Packing};
pub(crate) use packing::{if_packed, in_memory};
pub use permutations::Permutations;
pub use queries::{Jumps, Network, Subgoals};
pub(crate) use sinks::{Given, MoveSink, Receiver};
pub use sinks::{Moves, Outcomes};
pub(crate) use visit::{
    Priced, is_better, legal_moves, openings_of, price, price_again, priced_moves_from, priced_moves_into, starts_of,
};
pub use visit::{for_each_move, for_each_move_with_cost, for_each_predecessor, moves_from};
pub use wrapper::{Rules, Wrapped, Wrapper};
