//! The ways in which a puzzle can break a contract.

use std::fmt::{self, Debug, Display};

/// A way in which a puzzle can break a contract.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Fault {
    /// The puzzle panicked.
    Panic,
    /// Two calls of `moves` on one state disagree.
    UnstableMoves,
    /// Equal states hash differently, or a state does not equal its clone.
    HashDisagreesWithEq,
    /// A cost or an estimate is negative or NaN, a sum of costs overflows, or a move costs more than `dearest_move`.
    BadCost,
    /// The heuristic, or `is_unsolvable`, claims more than a known route costs.
    Overestimate,
    /// Probabilities are negative or do not sum to 1, or `sample` draws something else.
    BadProbabilities,
    /// A reward, a payoff or an evaluation is not a number.
    BadScore,
    /// Two states have one dense index.
    DenseCollision,
    /// A dense index is not below `index_count`.
    DenseOverflow,
    /// A canonical form changes the moves, the goal or a cost.
    BadSymmetry,
    /// The predecessors or the goals do not match the moves.
    BadReverse,
    /// A fact or an active weight is not below its count.
    IndexOutOfRange,
    /// The heuristic falls by more than a move costs. Only a warning: answers stay right.
    Inconsistent,
    /// A state does not come back from its packed bytes, or equal states give different bytes.
    BadPacking,
    /// `heuristic_after` disagrees with `heuristic`.
    BadUpdate,
    /// A move maps to no move between the projections, or to one that costs more.
    BadProjection,
    /// The patterns' shares of a move add up to more than it costs, or one is negative or NaN.
    BadShare,
    /// A move does more than rearrange the labels, or looks at one that is not special.
    BadLabels,
    /// A sequence of moves is ruled out, and none that is allowed does as well.
    BadPruning,
    /// The puzzle says that it is reversible, and a move cannot be undone.
    Irreversible,
    /// A state dominates another that leads to a better route, or one that its own best route needs.
    BadDominance,
    /// The puzzle maximises, and its heuristic is less than a known route earns.
    BoundTooLow,
    /// The puzzle maximises, and a cycle of moves earns something, so no route is best.
    RewardCycle,
    /// The moves, their costs or the goal are not those of the permutation group.
    BadPermutations,
    /// The outcome of a state lies outside its `bounds`.
    BadBounds,
    /// Two states of a game with an opponent have one `key`.
    KeyCollision,
    /// The jumps miss the cheapest route, or do not match the moves.
    BadJumps,
    /// The links between subgoals miss the cheapest route, or do not match the moves.
    BadSubgoals,
    /// The network's targets are not the goals.
    BadNetwork,
}

impl Fault {
    /// Whether answers stay right in spite of it.
    pub fn is_warning(self) -> bool {
        self == Self::Inconsistent
    }

    /// The mistake that usually causes it.
    pub fn likely_mistake(self) -> &'static str {
        self.texts().1
    }

    /// The method of `Puzzle` that is to blame, among those that a search samples.
    fn method(self) -> &'static str {
        match self {
            Self::DenseCollision | Self::DenseOverflow => "dense",
            Self::BadSymmetry => "symmetry",
            Self::BadReverse => "reverse",
            Self::BadPacking => "packing",
            Self::BadUpdate => "heuristic_after",
            Self::BadProjection | Self::BadShare => "abstraction",
            Self::BadLabels => "labels",
            Self::BadPermutations => "permutations",
            Self::BadPruning => "pruning",
            Self::BadBounds | Self::KeyCollision | Self::BadScore => "opponent",
            Self::Irreversible => "is_reversible",
            _ => "moves",
        }
    }

    fn texts(self) -> (&'static str, &'static str) {
        match self {
            Self::Panic => ("the puzzle panicked", "an index out of range, or a subtraction below zero"),
            Self::UnstableMoves => (
                "moves differ between calls",
                "`moves` walks a HashMap or a HashSet, draws a random number, or changes something; sort the moves",
            ),
            Self::HashDisagreesWithEq => (
                "Hash disagrees with Eq",
                "one of the two is derived, and the other skips a field; use the same fields in both",
            ),
            Self::BadCost => {
                ("bad cost", "a subtraction or a division went wrong, or `Cost` is too narrow; costs run from zero up")
            }
            Self::Overestimate => (
                "the heuristic overestimates",
                "it counts one move twice, or assumes that moves cost more than they do; put such an estimate in `guess`",
            ),
            Self::BadProbabilities => {
                ("bad probabilities", "an outcome is missing, or weights were not divided by their sum")
            }
            Self::BadScore => ("a score is not a number", "a division of zero by zero, or the logarithm of nothing"),
            Self::DenseCollision => {
                ("the dense index collides", "`index` leaves out a field, or multiplies by the wrong side's length")
            }
            Self::DenseOverflow => {
                ("the dense index overflows", "`index_count` must be one more than the largest index")
            }
            Self::BadSymmetry => (
                "the canonical form changes the puzzle",
                "the walls, the goal or the costs do not share the symmetry, or `canonical` picks by something that it changes",
            ),
            Self::BadReverse => (
                "predecessors or goals do not match the moves",
                "a move cannot be undone, or `predecessors` names the move backwards and not the one that leads here",
            ),
            Self::IndexOutOfRange => ("an index is out of range", "the count must be one more than the largest index"),
            Self::Inconsistent => (
                "the heuristic is inconsistent",
                "it takes the best of several estimates; A* stays right, but may expand states more than once",
            ),
            Self::BadPacking => (
                "the packing does not match the states",
                "it leaves out or cuts short a field, writes one that `Eq` ignores, or walks a HashSet; pack what `Eq` compares",
            ),
            Self::BadUpdate => (
                "heuristic_after disagrees with heuristic",
                "it misses a piece that the move affects, or mixes up `from` and `to`",
            ),
            Self::BadProjection => (
                "a projection loses a move",
                "the moves depend on something that `project` leaves out, or what it puts in its place gets in their way",
            ),
            Self::BadShare => (
                "the shares of a move exceed its cost",
                "two patterns keep the same piece and both pay for it; give each move's cost to one, or return `None`",
            ),
            Self::BadLabels => (
                "the moves do not merely rearrange the labels",
                "they look for a blank, which `ByLabelsWithBlank` would name, or the bytes are places and not pieces",
            ),
            Self::BadPermutations => (
                "the puzzle is not its permutation group",
                "the moves come in another order, or the group lists where each label goes and not where it comes from",
            ),
            Self::BadBounds => (
                "the bounds leave out the outcome",
                "they count one side's moves and not the plies of both, or are not for the side to move",
            ),
            Self::KeyCollision => {
                ("two states have one key", "`key` is a hash, or leaves out a field such as whose turn it is")
            }
            Self::BadJumps => (
                "the jumps lose a route",
                "a jump passes over a goal or a state where routes must turn, or its cost is not that of its moves",
            ),
            Self::BadSubgoals => (
                "the subgoals lose a route",
                "a state where routes must turn is no subgoal, or a link is missing or does not cost what its moves do",
            ),
            Self::BadNetwork => {
                ("the targets are not the goals", "`targets` must give each state for which `is_goal` holds")
            }
            Self::BadPruning => (
                "the pruning loses a state",
                "both orders of two moves are ruled out, or the moves do not commute in every state",
            ),
            Self::Irreversible => (
                "a move cannot be undone",
                "it removes a piece, goes one way only, or takes several moves to undo; `is_reversible` must be false",
            ),
            Self::BadDominance => (
                "the dominance drops a better state",
                "the comparison is the wrong way round, or something that matters is in neither `key` nor `dominates`",
            ),
            Self::BoundTooLow => (
                "the bound is too low",
                "it leaves out a way to earn; `heuristic` must be optimistic, so put a likely estimate in `guess`",
            ),
            Self::RewardCycle => (
                "a cycle of moves earns a reward",
                "the state does not record what a reward uses up, such as the time left or the places visited",
            ),
        }
    }
}

impl Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.texts().0)
    }
}

/// A broken contract.
pub(crate) struct Breach {
    pub fault: Fault,
    /// The values that show it. "It" is the state that was tested.
    pub detail: String,
}

impl Breach {
    /// The whole account, for a search that met the breach at `state`.
    #[cold]
    pub fn explain(&self, state: &dyn Debug) -> String {
        let Self { fault, detail } = self;
        format!(
            "`{}` breaks its contract at {state:?}: {detail}; likely mistake: {}",
            fault.method(),
            fault.likely_mistake()
        )
    }
}

/// Fails with this fault.
#[cold]
pub(super) fn breach(fault: Fault, detail: fmt::Arguments<'_>) -> Result<(), Breach> {
    Err(Breach { fault, detail: detail.to_string() })
}
