//! Tables of distances.

use super::setup::{context_for, registry_for};
use super::turned::Turned;
use crate::contracts::reverse::test_goal;
use crate::engine::{Context, Halt, Pricing, Route, blame, follow};
use crate::puzzle::{Arithmetic, CostKind, Key, Reverse, if_offered, starts_of};
use crate::registry::{
    AnyRegistry, Direction, Evaluation, Indexing, Metered, NodeId, Role, Sampler, Space, Table, backward,
};
use crate::search::{KeyCosts, Paths, UniformCost};
use crate::{Error, Limits, Puzzle, Reason};

/// The least cost between each state and its nearest source, with a route of that cost.
///
/// Every distance in it is exact. If a limit [`stopped`](Distances::stopped) the search, farther states are missing.
pub struct Distances<'a, P: Puzzle> {
    puzzle: &'a P,
    table: Table<&'a P>,
    found: Found,
    /// Whether the sources are where routes end.
    is_backward: bool,
}

/// What Dijkstra's search has found.
struct Found {
    paths: Paths<KeyCosts>,
    /// The costs below this are exact.
    ceiling: Key,
    len: usize,
    stopped: Option<Reason>,
}

/// The distance of every state from the nearest of the `sources`. It goes on through goals.
///
/// ```
/// use puzzle_search::{Limits, explore::distances_from, puzzle::from_fn};
///
/// let ring = from_fn(&0, |&n| [(n + 1) % 10, (n + 9) % 10], |_| false);
/// let distances = distances_from(&ring, [0, 4], Limits::default())?;
/// assert_eq!((distances.get(&2), distances.farthest()), (Some(2), Some((7, 3))));
/// assert_eq!(distances.route_to(&6).unwrap().states, [4, 5, 6]);
/// # Ok::<(), puzzle_search::Error>(())
/// ```
pub fn distances_from<P: Puzzle>(
    puzzle: &P,
    sources: impl IntoIterator<Item = P::State>,
    limits: Limits,
) -> Result<Distances<'_, P>, Error> {
    Ok(Distances::search(puzzle, &Vec::from_iter(sources), Way::Forward, &context_for(puzzle, limits)?)?)
}

/// The distance of every state to its nearest goal. The [`farthest`](Distances::farthest) is the hardest start.
///
/// With [`Reverse`] it searches back from the goals, and finds every state that can reach one. Without, it first lists the
/// states that can be reached from the starts, through goals too, and the table has those of them that can reach a goal.
/// If a limit on time, memory or nodes ends that listing, no distance is known yet and the table is empty.
///
/// ```
/// use puzzle_search::{Limits, explore::distances_to_goals, puzzle::from_fn};
///
/// let ring = from_fn(&3, |&n| [(n + 1) % 10], |&n| n == 5);
/// let distances = distances_to_goals(&ring, Limits::default())?;
/// assert_eq!(distances.farthest(), Some((6, 9)));
/// assert_eq!(distances.route_to(&3).unwrap().states, [3, 4, 5]);
/// # Ok::<(), puzzle_search::Error>(())
/// ```
pub fn distances_to_goals<P: Puzzle>(puzzle: &P, limits: Limits) -> Result<Distances<'_, P>, Error> {
    let context = context_for(puzzle, limits)?;
    let by_reverse = if_offered(puzzle.reverse(), |reverse| {
        let goals = reverse.goals();
        goals.iter().try_for_each(|goal| blame(goal, test_goal(puzzle.is_goal(goal), true)))?;
        // A limit is for the search to report.
        if let Err(fault @ Halt::Fault(_)) = backward::test_near(puzzle, starts_of(puzzle).iter(), false, &context) {
            return Err(fault);
        }
        Distances::search(puzzle, &goals, Way::Backward, &context)
    });
    Ok(by_reverse.unwrap_or_else(|| Distances::search(puzzle, &starts_of(puzzle), Way::Turned, &context))?)
}

#[derive(Clone, Copy, PartialEq)]
enum Way {
    Forward,
    Backward,
    /// Back from the goals among all that the roots lead to.
    Turned,
}

impl Found {
    /// Dijkstra's search, to its end or to a limit. The roots may have met one already.
    fn new(
        registry: &mut AnyRegistry<'_>,
        rooted: Result<(), Halt>,
        way: Way,
        context: &Context,
    ) -> Result<Self, Halt> {
        let (kind, space) = (registry.kind(), &mut Metered::new(registry, context));
        let mut search = UniformCost::by_cost(kind, context);
        let ended = rooted.and_then(|()| {
            if way != Way::Turned {
                space.direction = if way == Way::Forward { Direction::Forward } else { Direction::Backward };
                return flood(&mut search, Vec::from_iter(space.registry.roots()), space, context.ceiling(kind));
            }
            let mut turned = Turned::new(space)?;
            search.paths.catch_up(turned.len())?;
            flood(&mut search, turned.goals(), &mut turned, context.ceiling(kind))
        });
        let stopped = match ended {
            Ok(()) => None,
            Err(Halt::Stopped(reason)) => Some(reason),
            Err(fault) => return Err(fault),
        };
        Ok(Self::of(search, stopped, kind, context))
    }

    fn of(search: UniformCost, stopped: Option<Reason>, kind: CostKind, context: &Context) -> Self {
        // No state can be improved to below the least that was not expanded.
        let least_left =
            stopped.filter(|&reason| reason != Reason::Cost).map(|_| search.cut.or(search.least).unwrap_or(0));
        let ceiling = least_left.map_or(Key::MAX, |least| kind.above(least)).min(context.ceiling(kind));
        let mut found = Self { paths: search.paths, ceiling, len: 0, stopped };
        found.len = found.known().count();
        found
    }

    fn distance(&self, node: NodeId) -> Option<Key> {
        Some(self.paths.cost(node)).filter(|&cost| cost < self.ceiling && node.index() < self.paths.parents().len())
    }

    fn known(&self) -> impl Iterator<Item = (NodeId, Key)> {
        (0..self.paths.parents().len()).map(NodeId::at).filter_map(|node| Some((node, self.distance(node)?)))
    }
}

fn flood(
    search: &mut UniformCost,
    roots: Vec<NodeId>,
    space: &mut impl Space<Cost = Key>,
    ceiling: Key,
) -> Result<(), Halt> {
    roots.into_iter().try_for_each(|root| search.paths.add_root(root, 0))?;
    loop {
        let least = search.open_arrivals(space)?;
        // A way through a state that was cut might be cheaper than any that is left.
        if search.cut.is_some_and(|cut| least != Some(cut)) {
            return Err(Reason::Depth.into());
        } else if least.is_none_or(|least| least >= ceiling) {
            let is_beyond = |index| (ceiling..Key::MAX).contains(&search.paths.cost(NodeId::at(index)));
            let has_left_out = ceiling < Key::MAX && (0..space.len()).any(is_beyond);
            return if has_left_out { Err(Reason::Cost.into()) } else { Ok(()) };
        }
        search.step(space, usize::MAX)?;
    }
}

impl<'a, P: Puzzle> Distances<'a, P> {
    fn search(puzzle: &'a P, roots: &[P::State], way: Way, context: &Context) -> Result<Self, Halt> {
        Sampler::visit_starts(puzzle, roots, Role::Forward, false)?;
        let mut registry =
            registry_for(puzzle, if way == Way::Turned { Evaluation::Goal } else { Evaluation::Nothing }, context);
        let rooted = registry.add_roots(roots, context);
        let found = Found::new(&mut registry, rooted, way, context)?;
        let mut table = std::mem::replace(&mut registry.states.table, Table::new(puzzle, Indexing::Ids, &context));
        table.repair()?;
        Ok(Self { puzzle, table, found, is_backward: way != Way::Forward })
    }

    /// The limit that ended the search early, if any.
    pub fn stopped(&self) -> Option<Reason> {
        self.found.stopped
    }

    /// How many states have a distance.
    pub fn len(&self) -> usize {
        self.found.len
    }

    /// Whether none has.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// The state's distance.
    pub fn get(&self, state: &P::State) -> Option<P::Cost> {
        self.find(state).map(|(_, distance)| distance)
    }

    /// The state that is one move nearer to a source on a cheapest route. A source has none.
    pub fn parent(&self, state: &P::State) -> Option<P::State> {
        Some(self.table.state(self.found.paths.parents()[self.find(state)?.0.index()]?).into_owned())
    }

    /// A cheapest route between the state and its nearest source, in the order of play: from a source to the state, or
    /// from the state to a goal.
    ///
    /// # Panics
    ///
    /// If the puzzle's moves do not lead along it, because its `Reverse` is wrong. [`check`](crate::check::check) finds that.
    pub fn route_to(&self, state: &P::State) -> Option<Route<P::State, P::Move, P::Cost>> {
        let mut states = self.table.route_to(self.find(state)?.0, |node| self.found.paths.parents()[node.index()]);
        if self.is_backward {
            states.reverse();
        }
        let route = follow(self.puzzle, &[states[0].clone()], states, false, &mut Pricing::ByMoves);
        Some(route.unwrap_or_else(|fault| panic!("{fault}")))
    }

    /// Each state with its distance, in no particular order.
    pub fn iter(&self) -> impl Iterator<Item = (P::State, P::Cost)> {
        self.found.known().map(|known| self.typed(known))
    }

    /// A state of the greatest distance, with that distance.
    pub fn farthest(&self) -> Option<(P::State, P::Cost)> {
        self.found.known().max_by_key(|&(_, distance)| distance).map(|known| self.typed(known))
    }

    fn typed(&self, (node, distance): (NodeId, Key)) -> (P::State, P::Cost) {
        (self.table.state(node).into_owned(), P::Cost::from_key(distance))
    }

    fn find(&self, state: &P::State) -> Option<(NodeId, P::Cost)> {
        let node = self.table.find(state)?;
        Some((node, P::Cost::from_key(self.found.distance(node)?)))
    }
}
