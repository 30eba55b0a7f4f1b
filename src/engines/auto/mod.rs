//! The engine that picks the engine.

mod contender;
mod contest;
mod group;
#[cfg_attr(not(feature = "disk"), path = "no_disk.rs")]
mod on_disk;
mod player;
mod probe;
mod queries;
mod race;
mod rewards;
mod searches;

pub use contest::Want;

use super::Mcts;
use crate::Puzzle;
use crate::engine::{Claim, Context, Engine, Halt, Player, broken_promise_of_game, play};
use crate::game_search::{Solver, against};
use crate::puzzle::{Jumps, if_offered, is_always_game};

/// Picks the engine, and derives a heuristic if that would pay. The report's [`chosen`](crate::Report::chosen) says what it
/// ran and why.
///
/// It wants a proof. It begins with A*, or with breadth-first search while moves cost the same and there is no heuristic. A
/// search that has run for a while expands its states on every core, through `rayon`'s pool. On a hard puzzle it races the
/// other optimal engines that fit, and gives most of the work to the one whose lower
/// bound rises soonest. Once that has cost as much as [tables](crate::heuristics) would, it builds those. If memory runs short
/// it goes on with [`IdaStar`](super::IdaStar), or given a work folder perhaps with `DiskAStar`. If a limit or a cancellation could stop it, it also finds some route early, and gives the
/// best that it has, unproved, if no proof comes in time. Work is counted in states, so without a limit on time a run repeats.
///
/// If [any route](Want::AnyRoute) will do, most of the work goes to [depth-first](super::Dfs), [greedy](super::Greedy) and
/// [width](super::BestFirstWidth) searches, and the first route ends it. A puzzle that [maximises](Puzzle::MAXIMIZE) gets A*,
/// [`BranchAndBound`](super::BranchAndBound) and ever wider [beams](super::Beam), which share their best route.
///
/// A puzzle with [`Jumps`](crate::puzzle::Jumps) gets [`JumpAStar`](super::JumpAStar). A batch on one [`Network`](crate::puzzle::Network) gets
/// [`LandmarkAStar`](super::LandmarkAStar) or [`Contraction`](super::Contraction), once the queries that are left will repay preparing it.
///
/// A puzzle with [`Permutations`](crate::puzzle::Permutations) gets [`PatternIdaStar`](super::PatternIdaStar), and a route from
/// [`Phases`](super::Phases) if a proof is out of reach.
///
/// A game of chance gets [perfect play](super::ValueIteration) if it is small, and otherwise [a lookahead](super::Expectimax).
/// A game with an opponent gets [`AlphaBeta`](super::AlphaBeta) or [`Retrograde`](super::Retrograde). If a limit stops those and it has no
/// evaluation, [`Mcts`] picks the move.
///
/// ```
/// use puzzle_search::{Proof, engines::Auto, puzzle::from_fn, solve};
///
/// let report = solve(&from_fn(&1, |&n| [n * 2, n + 1], |&n| n == 10), Auto::default())?;
/// assert_eq!((report.route()?.cost, report.proof), (4, Proof::Cheapest));
/// assert_eq!(report.chosen.unwrap().engine, "Bfs");
/// # Ok::<(), puzzle_search::Error>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(default, deny_unknown_fields))]
pub struct Auto {
    threads: usize,
    want: Want,
}

impl Auto {
    /// Uses at most this many threads. The default, 0, is every core. The route, the cost and the counts do not depend on it. Of a game with an
    /// opponent, only the outcome is sure not to.
    #[must_use]
    pub fn threads(self, threads: usize) -> Self {
        Self { threads, ..self }
    }

    /// Says which route is wanted. The default is the cheapest.
    ///
    /// ```
    /// use puzzle_search::engines::{Auto, Want};
    /// use puzzle_search::{puzzle::from_fn, solve};
    ///
    /// let digits = from_fn(&(0, 0u64), |&(length, n)| (1..10).map(move |digit| (length + 1, (10 * n + digit) % 1_000_003)), |&(length, _)| length == 50);
    /// assert_eq!(solve(&digits, Auto::default().want(Want::AnyRoute))?.effort.expanded, 50);
    /// # Ok::<(), puzzle_search::Error>(())
    /// ```
    #[must_use]
    pub fn want(self, want: Want) -> Self {
        Self { want, ..self }
    }

    fn race<P: Puzzle>(&self, puzzle: &P, starts: &[P::State], context: &Context) -> Result<Claim<P::State>, Halt> {
        let maximizes = context.is_maximizing() && self.want == Want::Cheapest;
        // Every puzzle that maximises has a dominance.
        if_offered(puzzle.dominance().filter(|_| maximizes), |_| rewards::plan(puzzle, starts, self.threads, context))
            .unwrap_or_else(|| searches::plan(puzzle, starts, (self.threads, self.want), context))
    }
}

impl Engine for Auto {
    fn name(&self) -> &'static str {
        "Auto"
    }

    fn about(&self) -> &'static str {
        "Picks the engine, and derives a heuristic if that would pay. Proves the cheapest route if the limits allow, and \
         says what it chose. `want: AnyRoute` takes the first route that it finds. `threads: 0` means every core."
    }

    fn misfit<P: Puzzle>(&self, _: &P) -> Option<String> {
        None
    }

    fn search<P: Puzzle>(&self, puzzle: &P, start: &P::State, context: &Context) -> Result<Claim<P::State>, Halt> {
        if_offered(puzzle.chance(), |_| play(self, puzzle, start, context))
            .or_else(|| if_offered(puzzle.opponent(), |_| play(self, puzzle, start, context)))
            .unwrap_or_else(|| self.search_from_any(puzzle, std::slice::from_ref(start), context))
    }

    fn search_from_any<P: Puzzle>(
        &self,
        puzzle: &P,
        starts: &[P::State],
        context: &Context,
    ) -> Result<Claim<P::State>, Halt> {
        if const { is_always_game::<P>() } {
            return Err(broken_promise_of_game::<P>());
        }
        if let [start] = starts
            && let Some(planned) = if_offered(puzzle.permutations(), |own| {
                group::plan(puzzle, own, start, (self.threads, self.want), context)
            })
            && let Some(claim) = planned?
        {
            return Ok(claim);
        }
        let search = || self.race(puzzle, starts, context);
        let search = || {
            let by_jumps =
                if_offered(puzzle.jumps().filter(|own| own.jumps_pay()), |_| queries::jump(puzzle, starts, context));
            by_jumps.flatten().unwrap_or_else(search)
        };
        if_offered(puzzle.network(), |_| queries::plan(puzzle, starts, self.threads, context, &search))
            .unwrap_or_else(search)
    }

    fn player<'a, P: Puzzle>(&'a self, puzzle: &'a P) -> Option<Box<dyn Player<P> + 'a>> {
        if puzzle.opponent().is_some() {
            return against(puzzle.opponent(), puzzle, |game| {
                Solver::new(game, None, self.threads, Some(Mcts::default().tree_options()))
            });
        }
        if_offered(puzzle.chance(), |chance| player::new(puzzle, chance))
    }

    fn paces_itself(&self) -> bool {
        true
    }
}
