//! Better and better routes, from three searches that take turns.

use super::beam::Pass;
use super::best_first::{BestFirstAlone, Order};
use crate::Puzzle;
use crate::engine::{Claim, Context, Engine, Halt, Proof, Reason, search_from_one, try_copy};
use crate::kernel::Expander;
use crate::puzzle::{Arithmetic, Cost, key_of_tie};

/// The nodes that a best-first search expands in one turn.
const TURN: usize = 256;
/// What a state counts for on each track's clock. The beam improves routes soonest, so it has two thirds of the states.
const STRIDES: [u64; 3] = [4, 4, 1];
const FIRST_WIDTH: usize = 16;
/// The orders of the weighted search, one after another.
const ORDERS: [Order; 8] = [
    Order::Guess,
    Order::Weighted(5.0),
    Order::Weighted(3.0),
    Order::Weighted(2.0),
    Order::Weighted(1.5),
    Order::Weighted(1.25),
    Order::Weighted(1.12),
    Order::Weighted(1.05),
];

/// Finds a route quickly, and then better ones until one is proved cheapest or a limit is reached. The report then has
/// the best route, with the `lower_bound` that was proved. [`Solver::solve_and_watch`](crate::Solver::solve_and_watch)
/// sees each route as it is found.
///
/// Three searches take turns, each pruned by the best route so far: a beam that starts again with twice the width,
/// restarting weighted A* (Richter, Thayer and Ruml 2010), and A*, which gives the bound and the proof. Turns are counted
/// in states, so a run under a limit on nodes repeats. A search that runs out of memory leaves the rest to the others.
///
/// ```
/// use puzzle_search::{Proof, engines::Anytime, puzzle::from_fn_with_heuristic, solve};
///
/// let puzzle = from_fn_with_heuristic(&0i32, |&n| [(n + 1, 1), (n + 4, 9)], |&n| n.abs_diff(4), |&n| n == 4);
/// let report = solve(&puzzle, Anytime::default())?;
/// assert_eq!((report.route()?.cost, report.proof), (4, Proof::Cheapest));
/// # Ok::<(), puzzle_search::Error>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(deny_unknown_fields))]
#[non_exhaustive]
pub struct Anytime {}

impl Engine for Anytime {
    fn name(&self) -> &'static str {
        "Anytime"
    }

    fn about(&self) -> &'static str {
        "Finds a route quickly, and then better ones until one is proved cheapest or a limit is reached. Give it a time limit."
    }

    fn paces_itself(&self) -> bool {
        true
    }

    search_from_one!();

    fn search_from_any<P: Puzzle>(
        &self,
        puzzle: &P,
        starts: &[P::State],
        context: &Context,
    ) -> Result<Claim<P::State>, Halt> {
        let mut search = Search {
            puzzle,
            starts,
            context,
            expander: Expander::new(puzzle, context),
            best: None,
            beam: Some(Pass::new(puzzle, starts, context, FIRST_WIDTH)),
            weighted: Some((0, BestFirstAlone::new(puzzle, starts, context, ORDERS[0]))),
            prover: Some(BestFirstAlone::new(puzzle, starts, context, Order::Estimate)),
        };
        let claim = search.run();
        if context.wants_closest() {
            search.beam.iter_mut().for_each(Pass::offer_closest);
            search.drop_best_first();
        }
        match (claim, search.best) {
            (Err(Halt::Stopped(_)), Some((_, states))) => Ok(Claim::Route(states, Proof::Unproved)),
            (claim, _) => claim,
        }
    }
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Track {
    Prover,
    Weighted,
    Beam,
}

/// A search that has ended for good is `None`.
struct Search<'a, P: Puzzle> {
    puzzle: &'a P,
    starts: &'a [P::State],
    context: &'a Context,
    expander: Expander<'a, P>,
    best: Option<(P::Cost, Vec<P::State>)>,
    beam: Option<Pass<'a, P>>,
    /// With the place of its order.
    weighted: Option<(usize, BestFirstAlone<'a, P>)>,
    prover: Option<BestFirstAlone<'a, P>>,
}

impl<P: Puzzle> Search<'_, P> {
    fn run(&mut self) -> Result<Claim<P::State>, Halt> {
        // Each track's work, weighed by its share. The one that is most behind goes next.
        let mut clocks = [0u64; 3];
        loop {
            let live = [
                self.prover.as_ref().map(|_| Track::Prover),
                self.weighted.as_ref().map(|_| Track::Weighted),
                self.beam.as_ref().map(|_| Track::Beam),
            ];
            let track = live.into_iter().flatten().min_by_key(|&track| clocks[track as usize]).ok_or(Reason::Memory)?;
            let (mut nodes, mut end) = (TURN, None);
            match track {
                Track::Prover => end = self.advance_prover()?,
                Track::Weighted => self.advance_weighted()?,
                Track::Beam => nodes = self.advance_beam()?,
            }
            clocks[track as usize] += nodes as u64 * STRIDES[track as usize];

            let is_proved = self
                .best
                .as_ref()
                .zip(self.context.lower_bound::<P::Cost>())
                .is_some_and(|((cost, _), bound)| !bound.beats(*cost));
            if is_proved || end.is_some() {
                let proof = if is_proved { Proof::Cheapest } else { Proof::Unproved };
                let found = self.best.take().map(|(_, states)| Ok(Claim::Route(states, proof)));
                return found.or(end).unwrap_or(Err(Reason::Incomplete.into()));
            }
        }
    }

    /// A route must have a lower sort key than this to be of use.
    fn ceiling(&self) -> u64 {
        self.best.as_ref().map_or(self.context.cost_ceiling::<P::Cost>(), |&(cost, _)| key_of_tie(cost))
    }

    /// Keeps the route of a search that has ended, if it is the best. Passes on a halt that must end them all.
    fn hear(&mut self, claim: &Result<Claim<P::State>, Halt>) -> Result<(), Halt> {
        match claim {
            Ok(Claim::Route(states, _)) => {
                let cost = self.context.offer_route(self.puzzle, self.starts, try_copy(states)?)?;
                if let Some(cost) = cost.filter(|cost| cost.key() < self.ceiling()) {
                    self.best = Some((cost, try_copy(states)?));
                }
                Ok(())
            }
            Ok(_) | Err(Halt::Stopped(Reason::Depth | Reason::Cost | Reason::Incomplete | Reason::Memory)) => Ok(()),
            Err(halt) => Err(halt.clone()),
        }
    }

    /// Gives A*'s claim if it has run to its end, which ends the whole search.
    fn advance_prover(&mut self) -> Result<Option<Result<Claim<P::State>, Halt>>, Halt> {
        let ceiling = self.ceiling();
        let Some(prover) = &mut self.prover else { return Ok(None) };
        prover.lower_ceiling(ceiling);
        let ended = prover.advance(&mut self.expander, TURN);
        if ended == Ok(false) {
            return Ok(None);
        }
        if ended.is_ok() {
            prover.prove_bound();
        }
        let claim = prover.claim(ended.map(drop));
        self.prover = None;
        self.hear(&claim)?;
        Ok(match claim {
            Err(Halt::Stopped(Reason::Memory)) => None,
            // Only a limit can have kept this route from being the best.
            Ok(Claim::Route(..)) => Some(Err(Reason::Depth.into())),
            claim => Some(claim),
        })
    }

    fn advance_weighted(&mut self) -> Result<(), Halt> {
        let ceiling = self.ceiling();
        let Some((place, mut search)) = self.weighted.take() else { return Ok(()) };
        search.lower_ceiling(ceiling);
        let ended = if self.may_improve(ORDERS[place]) {
            search.advance(&mut self.expander, TURN)
        } else {
            Err(Reason::Incomplete.into())
        };
        if ended == Ok(false) {
            self.weighted = Some((place, search));
            return Ok(());
        }
        let claim = search.claim(ended.map(drop));
        drop(search);
        self.hear(&claim)?;
        // A lower weight would run out of states or of memory too.
        if matches!(claim, Ok(Claim::Route(..)) | Err(Halt::Stopped(Reason::Incomplete))) {
            let next = (place + 1..ORDERS.len()).find(|&next| self.may_improve(ORDERS[next]));
            self.weighted =
                next.map(|next| (next, BestFirstAlone::new(self.puzzle, self.starts, self.context, ORDERS[next])));
        }
        Ok(())
    }

    /// Whether a search in this order promises more than is already known of the best route.
    fn may_improve(&self, order: Order) -> bool {
        let Some((cost, _)) = &self.best else { return true };
        let bound = self.context.lower_bound::<P::Cost>().map_or(0.0, Cost::to_f64);
        matches!(order, Order::Weighted(weight) if weight * bound < 2.0 * cost.to_f64() - bound)
    }

    /// Returns how many states it expanded.
    fn advance_beam(&mut self) -> Result<usize, Halt> {
        let Some(mut pass) = self.beam.take() else { return Ok(0) };
        pass.ceiling = self.ceiling();
        // Until there is a route to prune by, a narrow beam may wander for ever.
        let is_lost = self.best.is_none() && pass.has_dropped && pass.depth > pass.width.saturating_mul(32);
        let before = pass.len();
        let ended = if is_lost { Err(Reason::Incomplete.into()) } else { pass.advance(&mut self.expander) };
        let expanded = (pass.len() - before).max(1);
        let Some(claim) = ended.transpose() else {
            self.beam = Some(pass);
            return Ok(expanded);
        };
        pass.offer_closest();
        let (width, has_dropped) = (pass.width, pass.has_dropped);
        drop(pass);
        self.hear(&claim)?;
        let next_width = match claim {
            // A beam does the most with little memory.
            Err(Halt::Stopped(Reason::Memory)) => self.drop_best_first().then_some(width),
            _ => has_dropped.then(|| width.saturating_mul(2)),
        };
        self.beam = next_width.map(|width| Pass::new(self.puzzle, self.starts, self.context, width));
        Ok(expanded)
    }

    /// Ends the two best-first searches, and says whether either was still going.
    fn drop_best_first(&mut self) -> bool {
        let searches = self.prover.take().into_iter().chain(self.weighted.take().map(|(_, search)| search));
        searches.map(|mut search| search.claim(Err(Reason::Incomplete.into()))).count() > 0
    }
}
