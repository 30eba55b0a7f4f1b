//! A*, for one cheapest route or for all.

use std::hash::Hash;
use std::iter::FusedIterator;

use num_traits::Zero;

use crate::quick::cheapest::{Cheapest, Depth};
use crate::quick::space::unhalted;
use crate::registry::NodeId;
use crate::search::Ways;

/// A cheapest route from `start` to a state that has `success`, with both its ends, and its cost. This is A*.
///
/// `successors` gives each next state with the cost of the move. `heuristic` must never exceed the true cost from a state to
/// a goal. It need not be consistent.
///
/// ```
/// let found = puzzle_search::quick::astar(&0usize, |&n| [(n + 1, 2), (n + 5, 7)], |&n| 6usize.saturating_sub(n), |&n| n == 6);
/// assert_eq!(found.unwrap().1, 9);
/// ```
#[must_use]
pub fn astar<N, C, FN, IN, FH, FS>(start: &N, successors: FN, mut heuristic: FH, success: FS) -> Option<(Vec<N>, C)>
where
    N: Eq + Hash + Clone,
    C: Zero + Ord + Copy,
    FN: FnMut(&N) -> IN,
    IN: IntoIterator<Item = (N, C)>,
    FH: FnMut(&N) -> C,
    FS: FnMut(&N) -> bool,
{
    let mut search = Cheapest::<N, C, Depth<C>>::new(start);
    let goal = search.run(
        successors,
        #[inline(always)]
        |state, cost| cost + heuristic(state),
        success,
    )?;
    Some((search.route_to(goal), search.way(goal).cost))
}

/// Every cheapest route that visits no state twice, and their cost. The arguments are those of [`astar`].
///
/// The routes come lazily, since there may be astronomically many. They may end at different goals.
///
/// ```
/// let (routes, cost) = puzzle_search::quick::astar_bag(&0, |&n| [(n + 1, 1), (n + 2, 1)], |_| 0, |&n| n == 3).unwrap();
/// assert_eq!((routes.count(), cost), (2, 2));
/// ```
#[must_use]
pub fn astar_bag<N, C, FN, IN, FH, FS>(
    start: &N,
    mut successors: FN,
    mut heuristic: FH,
    mut success: FS,
) -> Option<(AstarSolution<N>, C)>
where
    N: Eq + Hash + Clone,
    C: Zero + Ord + Copy,
    FN: FnMut(&N) -> IN,
    IN: IntoIterator<Item = (N, C)>,
    FH: FnMut(&N) -> C,
    FS: FnMut(&N) -> bool,
{
    let (mut search, mut goals, mut least) = (Cheapest::<N, C, Depth<C>>::new(start), Vec::new(), None);
    // Each other parent that is as good, with that cost and the place of the node's tie before. Places count from 1.
    let (mut ties, mut last_ties) = (Vec::new(), Vec::new());
    while least.is_none_or(|least| search.has_open_within(least))
        && let Some((node, cost)) = search.take()
    {
        if success(search.state(node)) {
            goals.push(node);
            least = least.or(Some(cost));
        }
        let children = successors(search.state(node));
        search.open_with_ties(
            (node, cost),
            children,
            #[inline(always)]
            |_, state, cost| cost + heuristic(state),
            |child, cost| {
                last_ties.resize(last_ties.len().max(child.index() + 1), 0);
                let place = unhalted(u32::try_from(ties.len() + 1));
                ties.push((node, cost, std::mem::replace(&mut last_ties[child.index()], place)));
            },
        );
    }
    let least = least?;
    // The last to be found comes first, as in `pathfinding`.
    goals.retain(|&goal| search.way(goal).cost == least);
    goals.reverse();
    let moves_into = |node: NodeId, add: &mut dyn FnMut(NodeId, ())| {
        let (way, tie) = (search.way(node), |place: u32| Some(&ties[place.checked_sub(1)? as usize]));
        let tied = std::iter::successors(last_ties.get(node.index()).copied().and_then(tie), |later| tie(later.2));
        let mut last = None;
        let parents = tied.take_while(|tie| tie.1 == way.cost).map(|tie| tie.0).chain(way.parent);
        parents.filter(|&parent| last.replace(parent) != Some(parent)).for_each(|parent| add(parent, ()));
        Ok(())
    };
    let ways = Ways::new(&goals, |node| search.state(node).clone(), |node| node.index() == 0, moves_into);
    Some((AstarSolution(unhalted(ways)), least))
}

/// As [`astar_bag`], with all the routes in a vector.
#[must_use]
pub fn astar_bag_collect<N, C, FN, IN, FH, FS>(
    start: &N,
    successors: FN,
    heuristic: FH,
    success: FS,
) -> Option<(Vec<Vec<N>>, C)>
where
    N: Eq + Hash + Clone,
    C: Zero + Ord + Copy,
    FN: FnMut(&N) -> IN,
    IN: IntoIterator<Item = (N, C)>,
    FH: FnMut(&N) -> C,
    FS: FnMut(&N) -> bool,
{
    let (routes, cost) = astar_bag(start, successors, heuristic, success)?;
    Some((Vec::from_iter(routes), cost))
}

/// The routes of [`astar_bag`].
#[must_use = "it gives routes only when it is iterated"]
#[derive(Clone, Debug)]
pub struct AstarSolution<N>(Ways<N, ()>);

impl<N: Clone + Eq + Hash> Iterator for AstarSolution<N> {
    type Item = Vec<N>;

    fn next(&mut self) -> Option<Vec<N>> {
        self.0.advance().map(|()| self.0.states())
    }
}

impl<N: Clone + Eq + Hash> FusedIterator for AstarSolution<N> {}
