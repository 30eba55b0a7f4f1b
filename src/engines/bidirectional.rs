//! Dijkstra's search from both ends.

use super::held::Held;
use crate::engine::{Claim, Context, Engine, Halt, Proof, Reason, planner_misfit, search_from_one};
use crate::kernel::{Arrival, Backwards, Batch, Closest, Expander, NodeId, Paths, Queue, Role, Sampler};
use crate::puzzle::{Arithmetic, Reverse, canonical, if_offered};
use crate::{Cost, Puzzle};

/// Searches from the start and back from the goals until the two sides meet. It proves the cheapest route, with unequal
/// costs too, or that there is none. It needs [`Reverse`], and uses no heuristic.
///
/// This is bidirectional search (Nicholson 1966), on the side with fewer open nodes (Pohl 1971).
/// Where states multiply with depth it stores about the square root of what [`Dijkstra`](super::Dijkstra) would.
/// `examples/tutorial.rs` has a puzzle that it can run.
#[derive(Clone, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(deny_unknown_fields))]
#[non_exhaustive]
pub struct Bidirectional {}

impl Engine for Bidirectional {
    fn name(&self) -> &'static str {
        "Bidirectional"
    }

    fn about(&self) -> &'static str {
        "Searches from the start and back from the goals. Proves the cheapest route. Needs `Reverse`."
    }

    fn misfit<P: Puzzle>(&self, puzzle: &P) -> Option<String> {
        let lack = || puzzle.reverse().is_none().then(|| "needs a puzzle with the `Reverse` capability".to_owned());
        planner_misfit(puzzle).or_else(lack)
    }

    search_from_one!();

    fn search_from_any<P: Puzzle>(
        &self,
        puzzle: &P,
        starts: &[P::State],
        context: &Context,
    ) -> Result<Claim<P::State>, Halt> {
        let search = |reverse| {
            let mut search = BothEnds::new(puzzle, starts, reverse, context)?;
            let ended = search.take_turn(usize::MAX);
            search.finish(ended.map(drop))
        };
        context.ignore_heuristic();
        if_offered(puzzle.reverse(), search).ok_or(Reason::Incomplete)?
    }
}

/// The sum of two costs that are given as sort keys. A missing one is infinite.
fn sum<C: Cost>(a: Option<u64>, b: Option<u64>) -> C {
    a.zip(b).and_then(|(a, b)| C::from_key(a).plus(C::from_key(b))).unwrap_or(C::INFINITE)
}

#[derive(Clone, Copy, PartialEq)]
enum Direction {
    Forward,
    Backward,
}

/// A state that both sides have reached.
#[derive(Clone, Copy)]
struct Meeting<C> {
    cost: C,
    forward: NodeId,
    backward: NodeId,
}

struct Side<'a, P: Puzzle> {
    paths: Paths<&'a P, P::Cost>,
    open: Queue<P::Cost>,
    batch: Batch<P::State, Arrival<P::Cost>>,
    /// The least cost at which the limit on depth cut it, as a sort key.
    cut: Option<u64>,
}

impl<'a, P: Puzzle> Side<'a, P> {
    fn new(puzzle: &'a P, context: &Context, roots: impl IntoIterator<Item = P::State>) -> Self {
        let mut paths = Paths::new(puzzle, &context, 1, true);
        let mut batch = paths.table().batch();
        for root in roots {
            paths.add_root(canonical(puzzle, root), P::Cost::ZERO, &mut batch);
        }
        Self { paths, open: Queue::new(&context), batch, cut: None }
    }

    fn least_unexpanded(&mut self) -> Option<u64> {
        self.open.least().into_iter().chain(self.cut).min()
    }
}

pub(super) struct BothEnds<'a, P: Puzzle> {
    puzzle: &'a P,
    starts: &'a [P::State],
    context: &'a Context,
    forward: Side<'a, P>,
    backward: Side<'a, P>,
    has_begun: bool,
    /// The least that a route could cost if it has not been met.
    unmet: P::Cost,
    /// The cheapest so far. The first need not be the best.
    best: Option<Meeting<P::Cost>>,
    closest: Closest,
}

impl<P: Puzzle> Held<P::State> for BothEnds<'_, P> {
    fn take_turn(&mut self, mut nodes: usize) -> Result<bool, Halt> {
        let (context, expander) =
            (self.context, &mut Expander::in_role(self.puzzle, self.context, Role::Meeting, true));
        if !std::mem::replace(&mut self.has_begun, true) {
            self.absorb(expander, Direction::Forward)?;
            self.absorb(expander, Direction::Backward)?;
        }
        loop {
            let best = self.best.map_or(P::Cost::INFINITE, |meeting| meeting.cost);
            // A route that has not been met yet passes through an unexpanded state on each side.
            self.unmet = sum(self.forward.least_unexpanded(), self.backward.least_unexpanded());
            let bound = if self.unmet < best { self.unmet } else { best };
            if bound < P::Cost::INFINITE {
                context.prove_lower_bound(bound);
            }
            let (Some(forward), Some(backward)) = (self.forward.open.least(), self.backward.open.least()) else {
                return Ok(true);
            };
            if self.best.is_some() && !sum::<P::Cost>(Some(forward), Some(backward)).beats(best) {
                return Ok(true);
            }
            if !context.allows_cost(bound) {
                return Err(Reason::Cost.into());
            }
            if nodes == 0 {
                return Ok(false);
            }

            let is_backward_smaller = self.backward.open.len() < self.forward.open.len();
            let direction = if is_backward_smaller { Direction::Backward } else { Direction::Forward };
            nodes = nodes.saturating_sub(self.advance(expander, direction)?);
        }
    }

    fn bound(&self) -> f64 {
        self.unmet.to_f64()
    }

    fn finish(&mut self, ended: Result<(), Halt>) -> Result<Claim<P::State>, Halt> {
        let (context, claim) = (self.context, ended.and_then(|()| self.claim()));
        if context.wants_closest() && matches!(claim, Ok(Claim::Unsolvable)) {
            // The side of the goals may have run out first. A limit now takes nothing from the proof.
            if let Err(fault @ Halt::Fault(_)) = self.finish_forward() {
                return Err(fault);
            }
        }
        let forward = &self.forward.paths;
        self.closest.offer(forward.table(), context, |id| forward.try_route_to(id));
        if let (Err(Halt::Stopped(_)), Some(meeting)) = (&claim, self.best) {
            context.offer_route(self.puzzle, self.starts, self.route_through(meeting)?)?;
        }
        claim
    }
}

impl<'a, P: Puzzle> BothEnds<'a, P> {
    pub fn new(
        puzzle: &'a P,
        starts: &'a [P::State],
        reverse: &impl Reverse<P::State, P::Move>,
        context: &'a Context,
    ) -> Result<Self, Halt> {
        let goals = reverse.goals();
        Sampler::visit_starts(puzzle, &goals, Role::Backward, true)?;
        Ok(Self {
            puzzle,
            starts,
            context,
            forward: Side::new(puzzle, context, starts.iter().cloned()),
            backward: Side::new(puzzle, context, goals),
            has_begun: false,
            unmet: P::Cost::ZERO,
            best: None,
            closest: Closest::new(context),
        })
    }

    fn finish_forward(&mut self) -> Result<(), Halt> {
        let expander = &mut Expander::new(self.puzzle, self.context);
        while self.forward.open.least().is_some() {
            self.advance(expander, Direction::Forward)?;
        }
        Ok(())
    }

    /// Returns how many nodes it expanded.
    fn advance(&mut self, expander: &mut Expander<'_, P>, direction: Direction) -> Result<usize, Halt> {
        let expanded = self.expand(expander, direction)?;
        self.absorb(expander, direction)?;
        self.closest.update(self.forward.paths.table());
        Ok(expanded)
    }

    /// Expands a batch of one side's cheapest nodes.
    fn expand(&mut self, expander: &mut Expander<'_, P>, direction: Direction) -> Result<usize, Halt> {
        let Side { paths, open, batch, cut } =
            if direction == Direction::Forward { &mut self.forward } else { &mut self.backward };
        let (least, mut expanded) = (open.least(), 0);
        while open.least() == least
            && !paths.is_due(batch, paths.table().batch_size())
            && let Some(id) = open.pop()
        {
            if !paths.close(id) {
                continue;
            }
            if paths.is_at_depth_limit(id) {
                *cut = cut.or(least);
                continue;
            }
            open.upcoming().inspect(|soon| paths.table().prefetch(soon.index(), true));
            match direction {
                Direction::Forward => paths.expand(expander, id, batch)?,
                Direction::Backward => paths.expand(&mut Backwards(expander), id, batch)?,
            }
            expanded += 1;
        }
        Ok(expanded)
    }

    /// Stores that batch, and looks each node that it opens up on the other side.
    fn absorb(&mut self, expander: &mut Expander<'_, P>, direction: Direction) -> Result<(), Halt> {
        let (own, other) = match direction {
            Direction::Forward => (&mut self.forward, &self.backward),
            Direction::Backward => (&mut self.backward, &self.forward),
        };
        other.paths.table().prefetch_slots(&own.batch);
        own.paths.relax(expander, (&mut own.batch, own.open.size()), |node| {
            own.open.push(node.id, node.cost, P::Cost::ZERO);
            let Some(met) = node.find_in(&other.paths) else { return Ok(()) };
            // An overflow here is reported when the route is replayed.
            let cost = node.cost.plus(other.paths.cost(met)).unwrap_or(P::Cost::INFINITE);
            if self.best.is_none_or(|best| cost < best.cost) {
                let (forward, backward) = if direction == Direction::Forward { (node.id, met) } else { (met, node.id) };
                self.best = Some(Meeting { cost, forward, backward });
            }
            Ok(())
        })
    }

    fn claim(&mut self) -> Result<Claim<P::State>, Halt> {
        let Some(meeting) = self.best else {
            let is_complete = self.forward.least_unexpanded().is_none() || self.backward.least_unexpanded().is_none();
            return if is_complete { Ok(Claim::Unsolvable) } else { Err(Reason::Depth.into()) };
        };
        let proof = if self.unmet.beats(meeting.cost) { Proof::Unproved } else { Proof::Cheapest };
        Ok(Claim::Route(self.route_through(meeting)?, proof))
    }

    fn route_through(&self, meeting: Meeting<P::Cost>) -> Result<Vec<P::State>, Reason> {
        let mut route = self.forward.paths.try_route_to(meeting.forward)?;
        let rest = self.backward.paths.try_route_to(meeting.backward)?;
        route.try_reserve_exact(rest.len() - 1).map_err(|_| Reason::Memory)?;
        route.extend(rest.into_iter().rev().skip(1));
        Ok(route)
    }
}
