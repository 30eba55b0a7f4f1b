//! Dijkstra's search from both ends.

use crate::engine::{Claim, Context, Engine, Halt, Proof, Reason, planner_misfit};
use crate::kernel::{Arrival, Backwards, Batch, Expander, NodeId, Paths, Queue};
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

    fn search<P: Puzzle>(&self, puzzle: &P, start: &P::State, context: &Context) -> Result<Claim<P::State>, Halt> {
        if_offered(puzzle.reverse(), |reverse| search(puzzle, start, reverse.goals(), context))
            .ok_or(Reason::Incomplete)?
    }
}

fn search<P: Puzzle>(
    puzzle: &P,
    start: &P::State,
    goals: Vec<P::State>,
    context: &Context,
) -> Result<Claim<P::State>, Halt> {
    context.ignore_heuristic();
    let mut search = Search {
        expander: Expander::new(puzzle, context),
        forward: Side::new(puzzle, context, [start.clone()]),
        backward: Side::new(puzzle, context, goals),
        best: None,
    };
    search.absorb(Direction::Forward)?;
    search.absorb(Direction::Backward)?;
    loop {
        let best = search.best.map_or(P::Cost::INFINITE, |meeting| meeting.cost);
        // A route that has not been met yet passes through an unexpanded state on each side.
        let bound = sum(search.forward.least_unexpanded(), search.backward.least_unexpanded());
        let (Some(forward), Some(backward)) = (search.forward.open.least(), search.backward.open.least()) else {
            return search.claim(bound);
        };
        if search.best.is_some() && !sum::<P::Cost>(Some(forward), Some(backward)).beats(best) {
            return search.claim(bound);
        }
        context.prove_lower_bound(if bound < best { bound } else { best });

        let is_backward_smaller = search.backward.open.len() < search.forward.open.len();
        let direction = if is_backward_smaller { Direction::Backward } else { Direction::Forward };
        search.expand(direction)?;
        search.absorb(direction)?;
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

struct Search<'a, P: Puzzle> {
    expander: Expander<'a, P>,
    forward: Side<'a, P>,
    backward: Side<'a, P>,
    /// The cheapest so far. The first need not be the best.
    best: Option<Meeting<P::Cost>>,
}

impl<P: Puzzle> Search<'_, P> {
    /// Expands a batch of one side's cheapest nodes.
    fn expand(&mut self, direction: Direction) -> Result<(), Halt> {
        let Side { paths, open, batch, cut } =
            if direction == Direction::Forward { &mut self.forward } else { &mut self.backward };
        let least = open.least();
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
                Direction::Forward => paths.expand(&mut self.expander, id, batch)?,
                Direction::Backward => paths.expand(&mut Backwards(&mut self.expander), id, batch)?,
            }
        }
        Ok(())
    }

    /// Stores that batch, and looks each node that it opens up on the other side.
    fn absorb(&mut self, direction: Direction) -> Result<(), Halt> {
        let (own, other) = match direction {
            Direction::Forward => (&mut self.forward, &self.backward),
            Direction::Backward => (&mut self.backward, &self.forward),
        };
        other.paths.table().prefetch_slots(&own.batch);
        own.paths.relax(&mut self.expander, (&mut own.batch, own.open.size()), |node| {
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

    /// `bound` is the least that a route could cost if it has not been met.
    fn claim(&mut self, bound: P::Cost) -> Result<Claim<P::State>, Halt> {
        let Some(Meeting { cost, forward, backward }) = self.best else {
            let is_complete = self.forward.least_unexpanded().is_none() || self.backward.least_unexpanded().is_none();
            return if is_complete { Ok(Claim::Unsolvable) } else { Err(Reason::Depth.into()) };
        };
        let mut route = self.forward.paths.route_to(forward);
        route.extend(self.backward.paths.route_to(backward).into_iter().rev().skip(1));
        Ok(Claim::Route(route, if bound.beats(cost) { Proof::Unproved } else { Proof::Cheapest }))
    }
}
