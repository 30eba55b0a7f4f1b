//! Iterators over a puzzle's states and over all its cheapest routes. Neither applies a symmetry.

pub use crate::engine::Route;
use crate::engine::{Context, Halt, Setup, must_have_clock, overestimate, replay};
use crate::engines::{Frontier, Order, Ordered};
use crate::kernel::{Arrival, Batch, Expander, HashMap, HashSet, NodeId, Paths};
use crate::puzzle::Arithmetic;
use crate::{Cost, Error, Limits, Puzzle};

/// A best-first search that its caller advances one state at a time, through goals too.
struct Stepper<'a, P: Puzzle> {
    puzzle: &'a P,
    context: Context,
    paths: Paths<&'a P, P::Cost>,
    frontier: Ordered<'a, P>,
    batch: Batch<P::State, Arrival<P::Cost>>,
}

impl<'a, P: Puzzle> Stepper<'a, P> {
    fn new(puzzle: &'a P, order: Order, limits: Limits) -> Result<Self, Halt> {
        must_have_clock(&limits)?;
        let context =
            Context::for_puzzle(puzzle, Setup { limits: Limits { depth: None, ..limits }, ..Setup::default() });
        let mut paths = Paths::new(puzzle, &&context, 1, true);
        let mut batch = paths.table().batch();
        paths.add_root(puzzle.start(), P::Cost::ZERO, &mut batch);
        Ok(Self { puzzle, frontier: Ordered::new(puzzle, order, &context), context, paths, batch })
    }

    /// Expands `last`, and takes the best open node with its priority.
    fn advance(&mut self, last: Option<NodeId>) -> Result<Option<(NodeId, P::Cost)>, Halt> {
        let mut expander = Expander::without_symmetry(self.puzzle, &self.context);
        if let Some(id) = last {
            self.paths.expand(&mut expander, id, &mut self.batch)?;
        }
        self.paths.relax(&mut expander, (&mut self.batch, self.frontier.size()), |node| self.frontier.open(node))?;
        while let Some((priority, id)) = self.frontier.least().zip(self.frontier.pop()) {
            if self.paths.close(id) {
                return Ok(Some((id, P::Cost::from_key(priority))));
            }
        }
        Ok(None)
    }

    /// For each node, the moves into it from these `sources` that lie on a cheapest way there.
    fn ways_in(&self, sources: &[NodeId]) -> Result<HashMap<NodeId, Vec<(NodeId, P::Move)>>, Halt> {
        // These states were expanded within the limit on nodes, and do not count again.
        let (unlimited, mut memory) = (Context::new(Setup::default()), self.context.memory());
        let mut expander = Expander::without_symmetry(self.puzzle, &unlimited);
        let (mut ways_in, mut ways) = (HashMap::<_, Vec<_>>::default(), 0);
        for &from in sources {
            self.context.check()?;
            expander.expand(&self.paths.table().state(from), self.paths.cost(from), |mv, child, cost| {
                if let Some(to) = self.paths.table().find(&child).filter(|&to| !self.paths.cost(to).beats(cost)) {
                    ways_in.entry(to).or_insert_with(|| Vec::with_capacity(1)).push((from, mv));
                    ways += 1;
                }
            })?;
            memory.set(ways_in.capacity() * 64 + ways * 2 * size_of::<(NodeId, P::Move)>())?;
        }
        Ok(ways_in)
    }
}

/// Every reachable state with its least cost from the start, nearest first. It is lazy, so the space may be endless,
/// and it goes on through goals. It ends after an error: a bad cost, or the machine's memory.
///
/// ```
/// use puzzle_search::{explore::reachable, puzzle::from_fn};
///
/// let puzzle = from_fn(&1u32, |&n| [n * 3], |_| false);
/// let first: Vec<_> = reachable(&puzzle).take(3).collect::<Result<_, _>>()?;
/// assert_eq!(first, [(1, 0), (3, 1), (9, 2)]);
/// # Ok::<(), puzzle_search::engine::Halt>(())
/// ```
pub fn reachable<P: Puzzle>(puzzle: &P) -> impl Iterator<Item = Result<(P::State, P::Cost), Halt>> {
    let (mut search, mut last) = (Some(Stepper::new(puzzle, Order::Cost, Limits::default())), None);
    std::iter::from_fn(move || {
        let next = search.take()?.and_then(|mut stepper| {
            last = stepper.advance(last)?.map(|(id, _)| id);
            let found = last.map(|id| (stepper.paths.table().state(id).into_owned(), stepper.paths.cost(id)));
            search = Some(Ok(stepper));
            Ok(found)
        });
        next.transpose()
    })
}

/// Every cheapest route that visits no state twice and ends at its first goal. There are none if the puzzle is
/// unsolvable.
///
/// One A* search runs first, within the limits on time, memory and nodes. The routes then come lazily, since there may
/// be astronomically many. A heuristic that overestimates along the route of that search is an error.
///
/// ```
/// use puzzle_search::{Limits, explore::cheapest_routes, puzzle::from_fn};
///
/// let puzzle = from_fn(&0, |&n| [n + 1, n + 2], |&n| n == 3);
/// let mut routes: Vec<_> = cheapest_routes(&puzzle, Limits::default())?.map(|route| route.states).collect();
/// routes.sort();
/// assert_eq!(routes, [[0, 1, 3], [0, 2, 3]]);
/// # Ok::<(), puzzle_search::engine::Halt>(())
/// ```
pub fn cheapest_routes<P: Puzzle>(
    puzzle: &P,
    limits: Limits,
) -> Result<impl Iterator<Item = Route<P::State, P::Move, P::Cost>>, Halt> {
    let mut search = Stepper::new(puzzle, Order::Estimate, limits)?;
    let (mut goals, mut expanded, mut cost) = (Vec::new(), Vec::new(), P::Cost::INFINITE);
    let is_hopeless = puzzle.is_unsolvable(&puzzle.start());
    let mut to_expand = None;
    while !is_hopeless
        && let Some((id, priority)) = search.advance(to_expand.take())?
        && !cost.beats(priority)
    {
        if puzzle.is_goal(&search.paths.table().state(id)) {
            cost = search.paths.cost(id);
            goals.push(id);
        } else {
            to_expand = Some(id);
            expanded.push(id);
        }
    }
    if let Some(&goal) = goals.first()
        && let Some(why) = overestimate(puzzle, &replay(puzzle, &puzzle.start(), search.paths.route_to(goal))?)
    {
        return Err(Error::BadPuzzle(why).into());
    }
    expanded.sort_unstable();
    expanded.dedup();
    let ways_in = search.ways_in(if goals.is_empty() { &[] } else { &expanded })?;

    // A walk back from a goal: each node, and how many of its ways in have been tried.
    let (mut line, mut on_line) = (Vec::<(NodeId, usize)>::new(), HashSet::default());
    let paths = search.paths;
    Ok(std::iter::from_fn(move || {
        loop {
            let next = match line.last_mut() {
                None => Some(goals.pop()?),
                Some((node, _)) if node.index() == 0 => None,
                Some((node, tried)) => {
                    *tried += 1;
                    ways_in.get(node).and_then(|ways| ways.get(*tried - 1)).map(|(from, _)| *from)
                }
            };
            let Some(node) = next else {
                on_line.remove(&line.pop()?.0);
                continue;
            };
            if on_line.insert(node) {
                line.push((node, 0));
                if node.index() == 0 {
                    let moves =
                        line.iter().rev().skip(1).map(|(node, tried)| ways_in[node][tried - 1].1.clone()).collect();
                    let states = line.iter().rev().map(|&(node, _)| paths.table().state(node).into_owned()).collect();
                    return Some(Route { states, moves, cost });
                }
            }
        }
    }))
}
