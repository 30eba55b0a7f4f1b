//! Iterators over a puzzle's states and over all its cheapest routes. Neither applies a symmetry.

use crate::engine::{Context, Halt, Setup, add_cost, must_have_clock, overestimate, replay};
use crate::puzzle::{Arithmetic, moves_from};
use crate::store::{HashMap, HashSet, Keys, Offer, Priority, Tree};
use crate::{Cost, Error, Limits, Puzzle};

/// A best-first search that its caller advances one state at a time.
struct Stepper<'a, P: Puzzle> {
    puzzle: &'a P,
    context: Context,
    keys: Keys<'a, P>,
    tree: Tree<'a, P>,
    offers: Vec<Offer<P::State, P::Cost>>,
}

impl<'a, P: Puzzle> Stepper<'a, P> {
    fn new(puzzle: &'a P, priority: Priority, limits: Limits) -> Result<Self, Halt> {
        must_have_clock(&limits)?;
        let context = Context::new(&Setup { limits: Limits { depth: None, ..limits }, ..Setup::default() });
        let keys = Keys::new(puzzle, &context, true);
        let (tree, offers) =
            (Tree::new(puzzle, &keys, priority, &context, 1)?, vec![Offer::root(&keys, puzzle.start())]);
        Ok(Self { puzzle, context, keys, tree, offers })
    }

    fn pop(&mut self) -> Result<Option<(u32, P::Cost)>, Halt> {
        self.tree.absorb(&mut self.offers, &self.context, |_, _, _| {})?;
        Ok(self.tree.pop(u64::MAX).map(|(id, key)| (id, P::Cost::from_key(key))))
    }

    /// The moves from a node, each with where it leads and at what total cost.
    fn steps(&self, parent: u32) -> Result<Vec<(P::Move, Offer<P::State, P::Cost>)>, Halt> {
        let from = &self.tree.visited.states[parent as usize];
        let step = |(mv, state)| {
            let cost = add_cost(self.tree.cost(parent), self.puzzle.cost(from, &mv, &state), from)?;
            Ok((mv, Offer { key: self.keys.of(&state), state, parent, cost, depth: 0 }))
        };
        moves_from(self.puzzle, from).into_iter().map(step).collect()
    }

    fn expand(&mut self, id: u32) -> Result<(), Halt> {
        self.context.meter().expand()?;
        let steps = self.steps(id)?;
        self.offers.extend(steps.into_iter().map(|(_, offer)| offer));
        Ok(())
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
    let (mut search, mut last) = (Some(Stepper::new(puzzle, Priority::Cost, Limits::default())), None);
    std::iter::from_fn(move || {
        let next = search.take()?.and_then(|mut stepper| {
            last.into_iter().try_for_each(|id| stepper.expand(id))?;
            last = stepper.pop()?.map(|(id, _)| id);
            let found = last.map(|id| (stepper.tree.visited.states[id as usize].clone(), stepper.tree.cost(id)));
            search = Some(Ok(stepper));
            Ok(found)
        });
        next.transpose()
    })
}

/// One of the routes that [`cheapest_routes`] gives.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Route<S, M, C> {
    /// From the start to a goal.
    pub states: Vec<S>,
    /// The moves between them.
    pub moves: Vec<M>,
    /// The same for all the routes.
    pub cost: C,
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
    let mut search = Stepper::new(puzzle, Priority::Estimate(1.0), limits)?;
    let (mut goals, mut expanded, mut cost) = (Vec::new(), Vec::new(), P::Cost::INFINITE);
    let is_hopeless = puzzle.is_unsolvable(&puzzle.start());
    while !is_hopeless
        && let Some((id, priority)) = search.pop()?
        && !cost.beats(priority)
    {
        if puzzle.is_goal(&search.tree.visited.states[id as usize]) {
            cost = search.tree.cost(id);
            goals.push(id);
        } else {
            search.expand(id)?;
            expanded.push(id);
        }
    }
    if let Some(&goal) = goals.first()
        && let Some(why) = overestimate(puzzle, &replay(puzzle, &puzzle.start(), Tree::route(&[&search.tree], goal))?)
    {
        return Err(Error::BadPuzzle(why).into());
    }
    expanded.sort_unstable();
    expanded.dedup();

    // For each node, the moves into it that lie on a cheapest way there.
    let mut ways_in = HashMap::<u32, Vec<(u32, P::Move)>>::default();
    for from in expanded.into_iter().filter(|_| !goals.is_empty()) {
        search.context.check()?;
        for (mv, offer) in search.steps(from)? {
            let is_tight = |&to: &u32| !search.tree.cost(to).beats(offer.cost);
            if let Some(to) = search.tree.visited.find(offer.key, &offer.state).filter(is_tight) {
                ways_in.entry(to).or_default().push((from, mv));
            }
        }
    }

    // A walk back from a goal: each node, and how many of its ways in have been tried.
    let (mut line, mut on_line) = (Vec::<(u32, usize)>::new(), HashSet::default());
    let states = search.tree.visited.states;
    Ok(std::iter::from_fn(move || {
        loop {
            let next = match line.last_mut() {
                None => Some(goals.pop()?),
                Some((0, _)) => None,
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
                if node == 0 {
                    let moves =
                        line.iter().rev().skip(1).map(|(node, tried)| ways_in[node][tried - 1].1.clone()).collect();
                    let states = line.iter().rev().map(|&(node, _)| states[node as usize].clone()).collect();
                    return Some(Route { states, moves, cost });
                }
            }
        }
    }))
}
