//! Tables of distances.

use super::flood::{begin, context_for};
use super::turned::turn;
use crate::contracts::reverse::test_goal;
use crate::engine::{Context, Halt, Route, blame, follow};
use crate::engines::Order;
use crate::kernel::{Backwards, Expander, Goalless, Indexing, Node, NodeId, Space, Table, backward};
use crate::puzzle::{Arithmetic, Reverse, if_offered, key_above, starts_of};
use crate::{Cost, Error, Limits, Puzzle, Reason};

/// The least cost between each state and its nearest source, with a route of that cost.
///
/// Every distance in it is exact. If a limit [`stopped`](Distances::stopped) the search, farther states are missing.
pub struct Distances<'a, P: Puzzle> {
    puzzle: &'a P,
    /// A state whose distance is not known has an infinite cost here.
    table: Table<&'a P, Node<P::Cost>>,
    len: usize,
    /// Whether the sources are where routes end.
    is_backward: bool,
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
    let context = context_for(puzzle, limits)?;
    Ok(Distances::search(puzzle, sources, &mut Expander::without_symmetry(puzzle, &context), &context)?)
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
        let (mut expander, goals) = (Expander::without_symmetry(puzzle, &context), reverse.goals());
        goals.iter().try_for_each(|goal| blame(goal, test_goal(puzzle.is_goal(goal), true)))?;
        // A limit is for the search to report.
        if let Err(fault @ Halt::Fault(_)) = backward::test_near(puzzle, starts_of(puzzle).iter(), false, &context) {
            return Err(fault);
        }
        Distances::search(puzzle, goals, &mut Backwards(&mut expander), &context)
    });
    Ok(Distances { is_backward: true, ..by_reverse.unwrap_or_else(|| by_turning(puzzle, &context))? })
}

fn by_turning<'a, P: Puzzle>(puzzle: &'a P, context: &Context) -> Result<Distances<'a, P>, Halt> {
    let mut table = Table::new(puzzle, Indexing::CompactIds, &context);
    let (len, stopped) = match turn(puzzle, &mut table, context) {
        Ok(turned) => {
            // Each state has counted as a node already.
            let context = context.without_limit_on_nodes();
            let mut expander = Expander::new(&turned, &context);
            let found = Distances::search(&turned, turned.goals.iter().copied(), &mut expander, &context)?;
            let own_id = |id| NodeId::at(*found.table.state(id) as usize);
            for (id, node) in found.known() {
                table.data_mut()[own_id(id).index()] = Node { parent: node.parent.map(own_id), cost: node.cost };
            }
            (found.len, found.stopped)
        }
        Err(Halt::Stopped(reason)) => {
            table = Table::new(puzzle, Indexing::CompactIds, &context);
            (0, Some(reason))
        }
        Err(fault) => return Err(fault),
    };
    Ok(Distances { puzzle, table, len, is_backward: true, stopped })
}

impl<'a, P: Puzzle> Distances<'a, P> {
    /// Dijkstra's search, to its end or to a limit.
    fn search(
        puzzle: &'a P,
        sources: impl IntoIterator<Item = P::State>,
        space: &mut impl Space<State = P::State, Cost = P::Cost>,
        context: &Context,
    ) -> Result<Self, Halt> {
        let (mut search, mut batch) = begin(puzzle, sources.into_iter().collect(), Order::Cost, context)?;
        let stopped = loop {
            match search.step(&mut Goalless::<_>(space), &mut batch, usize::MAX) {
                // A way through a state that was cut might be cheaper than any that is left.
                Ok(_) if search.cut.is_some_and(|cut| search.least != Some(cut)) => break Some(Reason::Depth),
                Ok(true) => break search.frontier.too_dear.map(|_| Reason::Cost),
                Ok(false) => {}
                Err(Halt::Stopped(reason)) => break Some(reason),
                Err(fault) => return Err(fault),
            }
        };
        // No state can be improved to below the least that was not expanded.
        let least_left = match stopped {
            None | Some(Reason::Cost) => None,
            Some(_) => Some(search.cut.or(search.least).map_or(P::Cost::ZERO, P::Cost::from_key)),
        };
        let ceiling = least_left.map_or(u64::MAX, key_above).min(context.cost_ceiling::<P::Cost>());
        let (mut table, mut len) = (search.paths.into_table(), 0);
        table.repair()?;
        for node in table.data_mut() {
            if node.cost.key() < ceiling {
                len += 1;
            } else {
                node.cost = P::Cost::INFINITE;
            }
        }
        Ok(Self { puzzle, table, len, is_backward: false, stopped })
    }

    /// The limit that ended the search early, if any.
    pub fn stopped(&self) -> Option<Reason> {
        self.stopped
    }

    /// How many states have a distance.
    pub fn len(&self) -> usize {
        self.len
    }

    /// Whether none has.
    pub fn is_empty(&self) -> bool {
        self.len == 0
    }

    /// The state's distance.
    pub fn get(&self, state: &P::State) -> Option<P::Cost> {
        self.find(state).map(|(_, node)| node.cost)
    }

    /// The state that is one move nearer to a source on a cheapest route. A source has none.
    pub fn parent(&self, state: &P::State) -> Option<P::State> {
        Some(self.table.state(self.find(state)?.1.parent?).into_owned())
    }

    /// A cheapest route between the state and its nearest source, in the order of play: from a source to the state, or
    /// from the state to a goal.
    ///
    /// # Panics
    ///
    /// If the puzzle's moves do not lead along it, because its `Reverse` is wrong. [`check`](crate::check::check) finds that.
    pub fn route_to(&self, state: &P::State) -> Option<Route<P::State, P::Move, P::Cost>> {
        let mut states = self.table.route_to(self.find(state)?.0, |node| node.parent);
        if self.is_backward {
            states.reverse();
        }
        let route = follow(self.puzzle, &[states[0].clone()], states, false);
        Some(route.unwrap_or_else(|fault| panic!("{fault}")))
    }

    /// Each state with its distance, in no particular order.
    pub fn iter(&self) -> impl Iterator<Item = (P::State, P::Cost)> {
        self.known().map(|(id, node)| (self.table.state(id).into_owned(), node.cost))
    }

    /// A state of the greatest distance, with that distance.
    pub fn farthest(&self) -> Option<(P::State, P::Cost)> {
        let (id, node) = self.known().max_by_key(|(_, node)| node.cost.key())?;
        Some((self.table.state(id).into_owned(), node.cost))
    }

    fn known(&self) -> impl Iterator<Item = (NodeId, Node<P::Cost>)> {
        (0..).map(NodeId::at).zip(self.table.data().iter().copied()).filter(|(_, node)| node.cost < P::Cost::INFINITE)
    }

    fn find(&self, state: &P::State) -> Option<(NodeId, Node<P::Cost>)> {
        let id = self.table.find(state)?;
        Some((id, self.table.data()[id.index()])).filter(|(_, node)| node.cost < P::Cost::INFINITE)
    }
}
