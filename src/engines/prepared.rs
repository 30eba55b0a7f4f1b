//! The engines that prepare a network once, and then answer each query on it.

use crate::Puzzle;
use crate::engine::{Claim, Context, Engine, Error, Halt, Proof, Reason, claim_at_cost, planner_misfit, require};
use crate::network::{AtlasOf, Batch, MOST_LANDMARKS, Method, Pace};
use crate::puzzle::{Network, if_offered};

/// Builds a contraction hierarchy of the puzzle's [`Network`] (Geisberger and others 2008), and answers from that. It proves the
/// cheapest route, or that there is none.
///
/// The puzzles that one [`Solver`](crate::Solver) is given share the hierarchy, so the first takes long and the others take microseconds.
/// [`prepare`](crate::prepare) is the same for any puzzle, without the reports.
#[derive(Clone, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(default, deny_unknown_fields))]
pub struct Contraction {
    pub(crate) threads: usize,
}

impl Contraction {
    /// Prepares on at most this many threads. The default, 0, is every core. The hierarchy does not depend on it.
    #[must_use]
    pub fn threads(self, threads: usize) -> Self {
        Self { threads }
    }
}

impl Engine for Contraction {
    fn name(&self) -> &'static str {
        "Contraction"
    }

    fn about(&self) -> &'static str {
        "Builds a contraction hierarchy once, and then proves each query's cheapest route in microseconds. `threads: 0` \
         means every core. Needs `Network`."
    }

    fn misfit<P: Puzzle>(&self, puzzle: &P) -> Option<String> {
        misfit(puzzle)
    }

    fn search_from_any<P: Puzzle>(
        &self,
        puzzle: &P,
        starts: &[P::State],
        context: &Context,
    ) -> Result<Claim<P::State>, Halt> {
        search(puzzle, starts, (Method::Contraction, self.threads), context)
    }
}

/// A* on the puzzle's [`Network`], guided by the distances to and from a few landmarks (Goldberg and Harrelson 2005). It proves the
/// cheapest route, or that there is none.
///
/// It prepares far sooner than [`Contraction`], and on any graph, but its queries are slower. The puzzles that one
/// [`Solver`](crate::Solver) is given share the landmarks. [`Landmarks`](crate::heuristics::Landmarks) are the same as a heuristic for any engine.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(default, deny_unknown_fields))]
pub struct LandmarkAStar {
    pub(crate) landmarks: usize,
    pub(crate) threads: usize,
}

impl Default for LandmarkAStar {
    fn default() -> Self {
        Self { landmarks: 8, threads: 0 }
    }
}

impl LandmarkAStar {
    /// Sets how many there are, from 1 to 32. The default is 8. Each takes a search or two of the whole space, and 8 bytes a state.
    #[must_use]
    pub fn landmarks(self, landmarks: usize) -> Self {
        Self { landmarks, ..self }
    }

    /// Prepares on at most this many threads. The default, 0, is every core.
    #[must_use]
    pub fn threads(self, threads: usize) -> Self {
        Self { threads, ..self }
    }
}

impl Engine for LandmarkAStar {
    fn name(&self) -> &'static str {
        "LandmarkAStar"
    }

    fn about(&self) -> &'static str {
        "Finds the distances to a few `landmarks` once, and guides each query's A* by them. Proves the cheapest route. \
         `threads: 0` means every core. Needs `Network`."
    }

    fn validate(&self) -> Result<(), Error> {
        require((1..=MOST_LANDMARKS).contains(&self.landmarks), "`landmarks` must be from 1 to 32")
    }

    fn misfit<P: Puzzle>(&self, puzzle: &P) -> Option<String> {
        misfit(puzzle)
    }

    fn search_from_any<P: Puzzle>(
        &self,
        puzzle: &P,
        starts: &[P::State],
        context: &Context,
    ) -> Result<Claim<P::State>, Halt> {
        search(puzzle, starts, (Method::Landmarks(self.landmarks), self.threads), context)
    }
}

fn misfit<P: Puzzle>(puzzle: &P) -> Option<String> {
    let lack = || puzzle.network().is_none().then(|| "needs a puzzle with the `Network` capability".to_owned());
    planner_misfit(puzzle).or_else(lack)
}

fn search<P: Puzzle>(
    puzzle: &P,
    starts: &[P::State],
    (method, threads): (Method, usize),
    context: &Context,
) -> Result<Claim<P::State>, Halt> {
    let searched = if_offered(puzzle.network(), |_| {
        let batch = Batch::shared_or_new(puzzle, true, context);
        if batch.listing().is_some_and(|listing| !starts.iter().all(|start| listing.covers(start))) {
            batch.forget();
        }
        let most_states = context.work_left().map_or(u64::MAX, |(nodes, generated)| nodes.min(generated));
        let prepare = || {
            let atlas = context.whole_preparation((true, threads), |own| {
                batch.prepare((puzzle, starts), (method, most_states), own)
            })?;
            // The states were listed whether or not the cache had the rest, so the report is the same either way.
            context.grant_all(atlas.listing.len().max(1) as u64)?;
            context.book(atlas.listing.len() as u64, atlas.listing.edge_count() as u64, 0);
            Ok::<_, Halt>(atlas)
        };
        let atlas = batch.atlas().filter(|atlas| atlas.method == method).map_or_else(prepare, Ok)?;
        answer(&atlas, puzzle, starts, context)
    });
    searched.unwrap_or(Err(Reason::Incomplete.into()))
}

/// The claim for one query on a prepared network.
pub(super) fn answer<P: Puzzle>(
    atlas: &AtlasOf<P>,
    puzzle: &P,
    starts: &[P::State],
    context: &Context,
) -> Result<Claim<P::State>, Halt> {
    let (goals, mut memory) = (puzzle.network().map(Network::targets).unwrap_or_default(), context.memory());
    memory.adopt(atlas.bytes())?;
    let found = atlas.route(puzzle, [starts, &goals], &mut Pace(Some(context.meter())))?;
    context.ignore_heuristic();
    let Some(route) = found else { return Ok(Claim::Unsolvable) };
    let cause = "`network` or `subgoals` breaks its contract, as when `identity` leaves out something that has changed";
    claim_at_cost((puzzle, starts), (route.states, route.cost, Proof::Cheapest), cause)
}
