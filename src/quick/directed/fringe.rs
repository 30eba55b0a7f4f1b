//! Fringe search.

use std::borrow::Cow;
use std::hash::Hash;

use num_traits::{Bounded, Zero};

use crate::quick::space::{table_of, unhalted};
use crate::registry::{NodeId, Unlimited};

#[derive(Clone, Copy)]
struct Known<C> {
    parent: Option<NodeId>,
    cost: C,
    /// Once it has been asked for.
    estimate: Option<C>,
}

/// As [`astar`](super::astar::astar), with no priority queue. It goes depth first under a bound that rises, as IDA* does, but keeps the
/// states at the edge and goes on from those (Björnsson and others 2005). It suits grids with few different costs.
///
/// ```
/// let found = puzzle_search::quick::fringe(&0i32, |&n| [(n - 1, 1), (n + 1, 1)], |&n| (7 - n).abs(), |&n| n == 7);
/// assert_eq!(found.unwrap().1, 7);
/// ```
#[must_use]
pub fn fringe<N, C, FN, IN, FH, FS>(
    start: &N,
    mut successors: FN,
    mut heuristic: FH,
    mut success: FS,
) -> Option<(Vec<N>, C)>
where
    N: Eq + Hash + Clone,
    C: Bounded + Zero + Ord + Copy,
    FN: FnMut(&N) -> IN,
    IN: IntoIterator<Item = (N, C)>,
    FH: FnMut(&N) -> C,
    FS: FnMut(&N) -> bool,
{
    let mut bound = heuristic(start);
    let mut table = table_of(start.clone(), Known { parent: None, cost: C::zero(), estimate: Some(bound) });
    // Each node comes with the cost that it had then, and counts only while that is still its cost.
    let (mut now, mut later) = (vec![(NodeId::at(0), C::zero())], Vec::new());
    while !now.is_empty() {
        let mut next_bound = C::max_value();
        while let Some((node, cost)) = now.pop() {
            let known = table.data()[node.index()];
            if cost > known.cost {
                continue;
            }
            let estimate = known.estimate.unwrap_or_else(|| heuristic(&table.state(node)));
            table.data_mut()[node.index()].estimate = Some(estimate);
            if cost + estimate > bound {
                next_bound = next_bound.min(cost + estimate);
                later.push((node, cost));
                continue;
            } else if success(&table.state(node)) {
                return Some((table.route_to(node, |node| table.data()[node.index()].parent), cost));
            }
            let children = successors(&table.state(node));
            for (child, step) in children {
                let way = Known { parent: Some(node), cost: cost + step, estimate: None };
                let (child, is_new) = unhalted(table.insert(Cow::Owned(child), way, &Unlimited));
                let known = &mut table.data_mut()[child.index()];
                if is_new || way.cost < known.cost {
                    *known = Known { estimate: known.estimate, ..way };
                    now.push((child, way.cost));
                }
            }
        }
        now.extend(later.drain(..).rev());
        bound = next_bound;
    }
    None
}
