//! Better and better routes, from three searches that take turns.

use super::beam::Pass;
use super::best_first::BestFirstRun;
use super::depth_first::Bounding;
use crate::Puzzle;
use crate::engine::{Claim, Context, Engine, Halt, Proof, Reason};
use crate::puzzle::{CostKind, Key, if_offered};
use crate::registry::{AnyRegistry, Evaluation, Instance, Metered, Options, Problem, Trail};
use crate::search::{Order, Outcome, Planner, Search, run_to_end};

/// The nodes that a search expands in one turn.
const TURN: usize = 256;
/// What a state counts for on each track's clock. The beam improves routes soonest, so it has two thirds of the states.
const STRIDES: [u64; 4] = [0, 4, 4, 1];
/// If the puzzle maximises, A* first runs for this many nodes, which with a good bound is all that it needs.
const HEAD_START: u64 = 2048;
/// A turn is then this share of the track's work so far, so that threads can share it, up to this many nodes.
const TURN_SHARE: u64 = 16;
const LONGEST_TURN: u64 = 16_384;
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
/// If the puzzle [maximises](Puzzle::MAXIMIZE), [`BranchAndBound`](super::BranchAndBound) takes the place of weighted A*, and any of
/// the three may give the proof. A* runs only if the puzzle has a bound.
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

    fn search_from_any<P: Puzzle>(
        &self,
        puzzle: &P,
        starts: &[P::State],
        context: &Context,
    ) -> Result<Claim<P::State>, Halt> {
        run_to_end(&mut self.begin(puzzle, starts, context)?)
    }
}

impl Planner for Anytime {
    #[inline]
    fn begin<'a, P: Puzzle>(
        &self,
        puzzle: &'a P,
        starts: &'a [P::State],
        context: &'a Context,
    ) -> Result<impl Search, Halt> {
        Improving::proving(Instance { puzzle, starts }, 1, context)
    }
}

/// A search that can use the routes of others.
trait Bounded: Search {
    fn lower_ceiling(&mut self, ceiling: Key);

    /// The share of its work that it has had to do again.
    fn waste(&self) -> f64;
}

impl<P: Puzzle> Bounded for Bounding<'_, P> {
    fn lower_ceiling(&mut self, ceiling: Key) {
        self.lower_ceiling(ceiling);
    }
    fn waste(&self) -> f64 {
        self.waste()
    }
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Track {
    DepthFirst,
    Prover,
    Weighted,
    Beam,
}

/// The searches. One that has ended for good is `None`.
pub(super) struct Improving<'a> {
    problem: Box<dyn Problem<'a> + 'a>,
    context: &'a Context,
    kind: CostKind,
    /// Each track's work, weighed by its share. The one that is most behind goes next.
    clocks: [u64; 4],
    expanded: [u64; 4],
    best: Option<(Key, Trail)>,
    /// The one that has had the last turn, and the one that found the best route.
    pub last_track: Track,
    pub best_track: Track,
    /// That of the last beam to have had a turn.
    pub width: usize,
    /// Whether the puzzle maximises, and has no bound at its starts.
    is_unbounded: bool,
    threads: usize,
    depth_first: Option<Box<dyn Bounded + 'a>>,
    beam: Option<Pass<'a>>,
    /// With the place of its order.
    weighted: Option<(usize, BestFirstRun)>,
    prover: Option<BestFirstRun>,
    /// That of the searches by the heuristic, so a restart finds its states and their estimates there.
    shared: Option<Box<AnyRegistry<'a>>>,
    /// That of the first weighted search, which goes by the guess.
    guessed: Option<Box<AnyRegistry<'a>>>,
    /// What a search has shown that ends them all.
    end: Option<Result<Outcome, Halt>>,
}

impl<'a> Improving<'a> {
    /// One that ends with a proof. The `threads` share the batches of a puzzle that maximises.
    pub fn proving<P: Puzzle>(instance: Instance<'a, P>, threads: usize, context: &'a Context) -> Result<Self, Halt> {
        let mut search = Self::new(Box::new(instance), true, threads, context)?;
        // Every puzzle that maximises has a dominance.
        let begin = |_| Ok::<Box<dyn Bounded>, Halt>(Box::new(Bounding::new(instance, 1, context)?));
        search.depth_first =
            if_offered(instance.puzzle.dominance().filter(|_| context.is_maximizing()), begin).transpose()?;
        Ok(search)
    }

    /// It needs no A* of its own unless it `must_prove` its route.
    pub fn new(
        problem: Box<dyn Problem<'a> + 'a>,
        must_prove: bool,
        threads: usize,
        context: &'a Context,
    ) -> Result<Self, Halt> {
        let has_costs = !context.is_maximizing();
        let shared = problem.registry(Options { threads, ..Options::new(Evaluation::Heuristic) }, context)?;
        let guessed = has_costs.then(|| problem.registry(Options::new(Evaluation::Guess), context)).transpose()?;
        let weighted = guessed.as_deref().map(|guessed| BestFirstRun::new(ORDERS[0], guessed, context)).transpose()?;
        let is_unbounded = !has_costs && !shared.has_estimates();
        let has_prover = must_prove && !is_unbounded;
        let mut prover = has_prover.then(|| BestFirstRun::new(Order::Estimate, &shared, context)).transpose()?;
        prover.iter_mut().filter(|_| !has_costs).for_each(|prover| prover.search.suit_threads(&context));
        Ok(Self {
            context,
            kind: shared.kind(),
            clocks: [0, 0, 0, if has_prover && !has_costs { 1 } else { 0 }],
            expanded: [0; 4],
            best: None,
            last_track: Track::Beam,
            best_track: Track::Beam,
            width: FIRST_WIDTH,
            is_unbounded,
            threads,
            depth_first: None,
            beam: Some(Pass::new(&*problem, (FIRST_WIDTH, threads), context)?),
            weighted: weighted.map(|run| (0, run)),
            prover,
            shared: (!is_unbounded).then_some(shared),
            guessed,
            end: None,
            problem,
        })
    }

    /// What a state counts for on the track's clock.
    fn stride(&self, track: Track) -> u64 {
        if !self.context.is_maximizing() {
            return STRIDES[track as usize];
        }
        // Depth first is quickest over a state, but the others never expand one that they will find a better way to.
        let waste = self.depth_first.as_ref().map_or(0.0, |search| search.waste());
        match track {
            Track::DepthFirst => (2.0 + waste * (60.0 + 4000.0 * waste)).min(1024.0) as u64,
            Track::Prover if self.expanded[track as usize] < HEAD_START => 0,
            Track::Beam if self.prover.is_some() => 128,
            _ => 64,
        }
    }

    fn is_proved(&self) -> bool {
        let bound = self.context.proved_bound(self.kind);
        self.best.as_ref().zip(bound).is_some_and(|(&(cost, _), bound)| !self.kind.beats(bound, cost))
    }

    /// A route must cost less than this to be of use.
    fn ceiling(&self) -> Key {
        self.best.as_ref().map_or(self.context.ceiling(self.kind), |&(cost, _)| self.kind.least_tie(cost))
    }

    /// Keeps the route of a search that has ended, if it is the best, and gives the reason if it has none. It fails for a
    /// halt that must end them all.
    fn hear(&mut self, outcome: Result<Outcome, Halt>) -> Result<Option<Reason>, Halt> {
        match outcome {
            Ok(Outcome::Route(route, proof)) => {
                let cost = self.problem.offer_route(&route, self.context)?;
                if let Some(cost) = cost.filter(|_| proof == Proof::Cheapest) {
                    self.context.prove_bound(self.kind, cost.min(self.ceiling()));
                }
                if let Some(cost) = cost.filter(|&cost| cost < self.ceiling()) {
                    (self.best, self.best_track) = (Some((cost, route)), self.last_track);
                }
            }
            Ok(Outcome::Unsolvable) => self.end = Some(outcome),
            Err(Halt::Stopped(reason @ (Reason::Depth | Reason::Cost | Reason::Incomplete | Reason::Memory))) => {
                return Ok(Some(reason));
            }
            Err(halt) => return Err(halt),
        }
        Ok(None)
    }

    fn advance_prover(&mut self, nodes: usize) -> Result<(), Halt> {
        let ceiling = self.ceiling();
        let (Some(prover), Some(registry)) = (&mut self.prover, &mut self.shared) else { return Ok(()) };
        let mut space = Metered::new(&mut **registry, self.context);
        prover.lower_ceiling(ceiling);
        let ended @ (Ok(true) | Err(_)) = prover.step(&mut space, nodes) else { return Ok(()) };
        if ended.is_ok() {
            prover.prove_bound(self.kind, self.context);
        }
        let outcome = prover.finish(space.registry, self.context, ended.map(drop));
        drop(space);
        self.prover = None;
        match self.hear(outcome)? {
            Some(Reason::Memory) => _ = self.drop_best_first(),
            // Only a limit can have kept its route from being the best.
            reason => _ = self.end.get_or_insert(Err(reason.unwrap_or(Reason::Depth).into())),
        }
        Ok(())
    }

    fn advance_depth_first(&mut self, nodes: usize) -> Result<(), Halt> {
        let Some(mut search) = self.depth_first.take() else { return Ok(()) };
        search.lower_ceiling(self.ceiling());
        let ended = search.step(nodes);
        let is_over = ended != Ok(false);
        let outcome = is_over.then(|| search.finish(ended.map(drop)));
        // It offers its routes as it goes.
        if let Some(cost) = self.context.offered_cost().filter(|&cost| cost < self.ceiling())
            && let Some(route) = self.problem.offered_route(self.context)?
        {
            (self.best, self.best_track) = (Some((cost, route)), Track::DepthFirst);
        }
        let Some(outcome) = outcome else {
            self.depth_first = Some(search);
            return Ok(());
        };
        if self.hear(outcome)? == Some(Reason::Depth) {
            self.end.get_or_insert(Err(Reason::Depth.into()));
        }
        Ok(())
    }

    fn advance_weighted(&mut self, nodes: usize) -> Result<(), Halt> {
        let Some((place, mut run)) = self.weighted.take() else { return Ok(()) };
        let may_improve = self.may_improve(ORDERS[place]);
        run.lower_ceiling(self.ceiling());
        let Some(registry) = self.guessed.as_mut().or(self.shared.as_mut()) else { return Ok(()) };
        let mut space = Metered::new(&mut **registry, self.context);
        let ended = if may_improve { run.step(&mut space, nodes) } else { Err(Reason::Incomplete.into()) };
        if ended == Ok(false) {
            self.weighted = Some((place, run));
            return Ok(());
        }
        let outcome = run.finish(space.registry, self.context, ended.map(drop));
        drop((space, run));
        let had_own_registry = self.guessed.take().is_some();
        match self.hear(outcome)? {
            None | Some(Reason::Incomplete) => {
                let next = (place + 1..ORDERS.len()).find(|&next| self.may_improve(ORDERS[next]));
                if let Some((next, shared)) = next.zip(self.shared.as_deref()) {
                    self.weighted = Some((next, BestFirstRun::new(ORDERS[next], shared, self.context)?));
                }
            }
            Some(Reason::Memory) if !had_own_registry => _ = self.drop_best_first(),
            // A lower weight would run out of states or of memory too.
            Some(_) => {}
        }
        Ok(())
    }

    /// Whether a search in this order promises more than is already known of the best route.
    fn may_improve(&self, order: Order) -> bool {
        let Some((cost, _)) = self.best else { return true };
        let bound = self.context.proved_bound(self.kind).map_or(0.0, |bound| self.kind.to_f64(bound));
        matches!(order, Order::Weighted(weight) if weight * bound < 2.0 * self.kind.to_f64(cost) - bound)
    }

    fn advance_beam(&mut self, nodes: usize) -> Result<(), Halt> {
        let Some(mut pass) = self.beam.take() else { return Ok(()) };
        let (layers, width) = (&pass.layers, pass.layers.width);
        self.width = width;
        // Until there is a route to prune by, a narrow beam may wander for ever.
        let is_lost = self.best.is_none() && layers.has_dropped && layers.count > width.saturating_mul(32);
        pass.layers.ceiling = pass.layers.ceiling.min(self.ceiling());
        let ended = if is_lost { Err(Reason::Incomplete.into()) } else { pass.step(nodes) };
        if ended == Ok(false) {
            self.beam = Some(pass);
            return Ok(());
        }
        let (outcome, has_dropped) = (pass.finish(ended.map(drop)), pass.layers.has_dropped);
        drop(pass);
        // It has tried every way to earn more than the best route does.
        if self.context.is_maximizing() && !has_dropped && outcome.as_ref().err() == Some(&Reason::Cost.into()) {
            self.context.prove_bound(self.kind, self.ceiling());
        }
        let next_width = match self.hear(outcome)? {
            // A beam does the most with little memory.
            Some(Reason::Memory) => self.drop_best_first().then_some(width),
            // With no bound a narrow beam's route prunes nothing, and serves only a search that is stopped.
            _ if self.is_unbounded => {
                has_dropped.then(|| width.saturating_mul(if self.context.is_limited() { 4 } else { usize::MAX }))
            }
            _ => has_dropped.then(|| width.saturating_mul(2)),
        };
        self.beam =
            next_width.map(|width| Pass::new(&*self.problem, (width, self.threads), self.context)).transpose()?;
        Ok(())
    }

    /// Ends the two best-first searches, and says whether that freed any memory.
    fn drop_best_first(&mut self) -> bool {
        let (mut shared, mut guessed) = (self.shared.take(), self.guessed.take());
        let end = |run: Option<BestFirstRun>, registry: Option<&mut Box<AnyRegistry<'a>>>| {
            if let Some((mut run, registry)) = run.zip(registry) {
                let _ = run.finish(registry, self.context, Err(Reason::Incomplete.into()));
            }
        };
        end(self.prover.take(), shared.as_mut());
        end(self.weighted.take().map(|(_, run)| run), guessed.as_mut().or(shared.as_mut()));
        shared.is_some()
    }
}

impl Search for Improving<'_> {
    fn step(&mut self, mut nodes: usize) -> Result<bool, Halt> {
        while nodes > 0 {
            let live = [
                self.depth_first.as_ref().map(|_| Track::DepthFirst),
                self.prover.as_ref().map(|_| Track::Prover),
                self.weighted.as_ref().map(|_| Track::Weighted),
                self.beam.as_ref().map(|_| Track::Beam),
            ];
            let Some(track) = live.into_iter().flatten().min_by_key(|&track| self.clocks[track as usize]) else {
                return Err(if self.shared.is_some() { Reason::Incomplete } else { Reason::Memory }.into());
            };
            let (expanded, is_maximizing) = (self.expanded[track as usize], self.context.is_maximizing());
            let turn =
                if is_maximizing { (expanded / TURN_SHARE).clamp(TURN as u64, LONGEST_TURN) as usize } else { TURN }
                    .min(nodes);
            self.last_track = track;
            match track {
                Track::DepthFirst => self.advance_depth_first(turn)?,
                Track::Prover => self.advance_prover(turn)?,
                Track::Weighted => self.advance_weighted(turn)?,
                Track::Beam => self.advance_beam(turn)?,
            }
            self.clocks[track as usize] += turn as u64 * self.stride(track);
            self.expanded[track as usize] += turn as u64;
            nodes -= turn;
            if self.end.is_some() || self.is_proved() {
                return Ok(true);
            }
        }
        Ok(false)
    }

    fn finish(&mut self, ended: Result<(), Halt>) -> Result<Outcome, Halt> {
        let proof = if ended.is_ok() && self.is_proved() { Proof::Cheapest } else { Proof::Unproved };
        if self.context.wants_closest() {
            self.beam.take().map(|mut pass| pass.finish(Err(Reason::Incomplete.into())));
            self.drop_best_first();
        }
        match (ended, self.best.take()) {
            (Ok(()) | Err(Halt::Stopped(_)), Some((_, route))) => Ok(Outcome::Route(route, proof)),
            (ended, _) => ended.and_then(|()| self.end.take().unwrap_or(Err(Reason::Incomplete.into()))),
        }
    }
}
