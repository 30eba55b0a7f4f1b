use std::fmt;
use std::time::Duration;

/// The certified result of a search or a game, over a puzzle's state, move and cost types.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Report<S, M, C> {
    /// How it ended.
    pub status: Status,
    /// The moves of the route, or of the game so far.
    pub moves: Vec<M>,
    /// The states along the way, one more than the moves. Empty if there is no route and no game.
    pub states: Vec<S>,
    /// The cost of the route, summed by replay.
    pub cost: Option<C>,
    /// What was proved about the route.
    pub proof: Proof,
    /// Why the engine's proof was withdrawn: where the heuristic overestimates along the route.
    pub warning: Option<String>,
    /// What a stopped search proved that any route must cost.
    pub lower_bound: Option<C>,
    /// A game's rewards and final payoff.
    pub score: Option<f64>,
    /// The mean score of perfect play to the end of the game, if the engine worked it out.
    pub expected_score: Option<f64>,
    /// What it took.
    pub effort: Effort,
}

impl<S, M, C> Report<S, M, C> {
    pub(crate) fn new(status: Status) -> Self {
        Self {
            status,
            moves: Vec::new(),
            states: Vec::new(),
            cost: None,
            proof: Proof::Unproved,
            warning: None,
            lower_bound: None,
            score: None,
            expected_score: None,
            effort: Effort::default(),
        }
    }
}

/// How a search or a game ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Status {
    /// There is a route to a goal.
    Solved,
    /// A game of chance ran to its end, or to the limit on steps.
    Played,
    /// It is proved that there is no route.
    Unsolvable,
    /// There is no answer, and no proof that there is none.
    Stopped(Reason),
}

/// Why a search stopped without an answer.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Reason {
    /// The time limit.
    Time,
    /// The memory limit, or the machine's memory.
    Memory,
    /// The limit on expanded states.
    Nodes,
    /// The limit on a route's length.
    Depth,
    /// A player reached the limit on steps short of a goal.
    Steps,
    /// The engine dropped states, as a beam does, and found no goal among the rest.
    Incomplete,
    /// [`Cancel::cancel`](crate::Cancel::cancel), or Ctrl-C.
    Cancelled,
}

/// What a search proved about its route.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Proof {
    /// No route costs less, provided that the heuristic never overestimates. It does not along this route.
    Cheapest,
    /// No route has fewer moves, though one may cost less.
    FewestMoves,
    /// It reaches a goal, and nothing more is known.
    Unproved,
}

/// The work that a search has done.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Effort {
    /// States whose moves were listed.
    pub expanded: u64,
    /// States that those moves led to, repeats included.
    pub generated: u64,
    /// Wall time.
    pub elapsed: Duration,
    /// The most memory held at once.
    pub peak_bytes: u64,
}

/// A running search, as [`Solver::on_progress`](crate::Solver::on_progress) sees it.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Progress {
    /// The work so far.
    pub effort: Effort,
    /// What any route must cost, as far as is proved.
    pub lower_bound: Option<f64>,
    /// The moves made in a game.
    pub steps: u64,
}

impl fmt::Display for Status {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Solved => "solved",
            Self::Played => "played",
            Self::Unsolvable => "unsolvable",
            Self::Stopped(_) => "stopped",
        })
    }
}

impl fmt::Display for Reason {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Time => "time",
            Self::Memory => "memory",
            Self::Nodes => "nodes",
            Self::Depth => "depth",
            Self::Steps => "steps",
            Self::Incomplete => "incomplete",
            Self::Cancelled => "cancelled",
        })
    }
}

impl fmt::Display for Proof {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Cheapest => "cheapest",
            Self::FewestMoves => "fewest_moves",
            Self::Unproved => "none",
        })
    }
}
