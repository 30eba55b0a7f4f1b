use std::fmt;
use std::ops::RangeInclusive;
use std::time::Duration;

use super::{Error, Reason, Route};
use crate::puzzle::Outcome;

/// The certified result of a search or a game, over a puzzle's state, move and cost types.
///
/// A search that was stopped, or that proved a puzzle unsolvable, has a report too, whose `moves` are empty. Take the
/// answer with [`route`](Report::route), which fails in those cases.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Report<S, M, C> {
    /// How it ended.
    pub status: Status,
    /// The moves of the route, or of the game so far.
    pub moves: Vec<M>,
    /// The states along the way, one more than the moves. Empty if there is no route and no game.
    pub states: Vec<S>,
    /// The cost of the route, summed by replay. If the puzzle [maximises](crate::Puzzle::MAXIMIZE), its reward.
    pub cost: Option<C>,
    /// What was proved about the route.
    pub proof: Proof,
    /// Why the engine's proof was withdrawn: where the heuristic overestimates along the route.
    pub warning: Option<String>,
    /// What any route must cost, as far as was proved, if the search was stopped or its route is unproved.
    pub lower_bound: Option<C>,
    /// The same for a puzzle that maximises: the most that any route can earn.
    pub upper_bound: Option<C>,
    /// The best route that a stopped search had found, and had not yet proved best.
    pub best_so_far: Option<Route<S, M, C>>,
    /// How near the search came, if there is no route and [`Solver::closest`](crate::Solver::closest) asked for that.
    pub closest: Option<PartialRoute<S, M, C>>,
    /// A game's rewards and final payoff. With chance and an opponent it is 1 if the first side won, -1 if the second did, and otherwise 0.
    pub score: Option<f64>,
    /// The mean score of perfect play to the end of the game, if the engine worked it out.
    pub expected_score: Option<f64>,
    /// How a game with an opponent ends for the side to move, if that is proved to the ply.
    pub outcome: Option<Outcome>,
    /// The worst and the best that its outcome can be, as far as was proved. The `moves` of a stopped search begin with its best move so far.
    pub bounds: Option<RangeInclusive<Outcome>>,
    /// How good its start seems for the side to move, if the winner is not proved.
    pub evaluation: Option<f64>,
    /// The place and the value of each move of a game's first turn, the best first, if the command asked for them.
    pub(crate) advice: Vec<(usize, f64)>,
    /// What [`Auto`](crate::engines::Auto) ran, if it had to run anything.
    pub chosen: Option<Choice>,
    /// What it took.
    pub effort: Effort,
}

/// The engine that [`Auto`](crate::engines::Auto) ran to get its answer.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Choice {
    /// As a config would name it, such as `IdaStar` or `Derived(engine: AStar, states: 100000)`.
    pub engine: String,
    /// Why, in words for a person. They may change between releases.
    pub reason: String,
}

/// Legal moves from a start that reach no goal. They end at the state of least [guess](crate::Puzzle::guess) that a
/// search met.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct PartialRoute<S, M, C> {
    /// From the start to the closest state.
    pub states: Vec<S>,
    /// The moves between them.
    pub moves: Vec<M>,
    /// The sum of their costs.
    pub cost: C,
    /// The guess at the last state.
    pub guess: C,
}

impl<S: Clone, M: Clone, C: Copy> Report<S, M, C> {
    /// The route of a solved puzzle, or else [`Error::Unsolvable`] or [`Error::Stopped`]. A game has none.
    ///
    /// ```
    /// use puzzle_search::{Error, engines::Bfs, puzzle::from_fn, solve};
    ///
    /// let reach = |goal| solve(&from_fn(&0, |&n| [(n + 2) % 10], |&n| n == goal), Bfs::default())?.route();
    /// assert_eq!(reach(4)?.states, [0, 2, 4]);
    /// assert_eq!(reach(5), Err(Error::Unsolvable));
    /// # Ok::<(), Error>(())
    /// ```
    pub fn route(&self) -> Result<Route<S, M, C>, Error> {
        match (self.status, self.cost) {
            (Status::Solved, Some(cost)) => Ok(Route { states: self.states.clone(), moves: self.moves.clone(), cost }),
            (Status::Unsolvable, _) => Err(Error::Unsolvable),
            (Status::Stopped(reason), _) => Err(Error::Stopped(reason)),
            _ if self.outcome.is_some() => {
                Err(Error::BadOption("a game with an opponent has an `outcome`, and no route".to_owned()))
            }
            _ => Err(Error::BadOption("a game of chance has a `score`, and no route".to_owned())),
        }
    }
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
            upper_bound: None,
            best_so_far: None,
            closest: None,
            score: None,
            expected_score: None,
            outcome: None,
            bounds: None,
            evaluation: None,
            advice: Vec::new(),
            chosen: None,
            effort: Effort::default(),
        }
    }
}

/// How a search or a game ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Status {
    /// There is a route to a goal, or the outcome of a game with an opponent is proved.
    Solved,
    /// A game of chance ran to its end, or to the limit on steps.
    Played,
    /// It is proved that there is no route.
    Unsolvable,
    /// There is no answer, and no proof that there is none.
    Stopped(Reason),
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
    /// No route earns more, in a puzzle that [maximises](crate::Puzzle::MAXIMIZE), provided that its bound is never too low. It is
    /// not along this route. Only the runner says this: an engine claims `Cheapest`.
    MostReward,
    /// The moves of a game with an opponent are best play by both sides, provided that its `bounds` and its `key` are true.
    BestPlay,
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
    /// The most held on disk at once. In a cluster, by any one process.
    pub disk_bytes: u64,
}

/// Where a search by layers has got to.
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct LayerProgress {
    /// The layer that is being expanded: its depth, or for A* the cost of its states.
    pub number: u64,
    /// How many states it has.
    pub states: u64,
    /// How many of them are expanded each second, by all the processes together.
    pub rate: f64,
    /// The bytes that this process has on disk now.
    pub disk_bytes: u64,
    /// On a cluster, the process that is furthest behind.
    pub slowest: Option<Slowest>,
}

/// The process of a cluster that the others will have to wait for.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Slowest {
    /// Its rank, from 0.
    pub rank: usize,
    /// How much of its share of the layer it has expanded, from 0 to 1. It then has still to merge.
    pub expanded: f64,
}

/// A running search, as [`Solver::on_progress`](crate::Solver::on_progress) sees it.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Progress {
    /// The work so far.
    pub effort: Effort,
    /// What any route must cost, as far as is proved.
    pub lower_bound: Option<f64>,
    /// The cost of the best route so far, from an engine that goes on after its first.
    pub best_cost: Option<f64>,
    /// In place of `lower_bound`, if the puzzle maximises: the most that any route can earn.
    pub upper_bound: Option<f64>,
    /// In place of `best_cost`, if the puzzle maximises.
    pub best_reward: Option<f64>,
    /// The moves made in a game.
    pub steps: u64,
    /// While [derived tables](crate::heuristics) are being built, the fraction that is done.
    pub tables_built: Option<f64>,
    /// The layer of a search that can go to disk.
    pub layer: Option<LayerProgress>,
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

impl fmt::Display for Proof {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Cheapest => "cheapest",
            Self::MostReward => "most_reward",
            Self::BestPlay => "best_play",
            Self::FewestMoves => "fewest_moves",
            Self::Unproved => "none",
        })
    }
}
