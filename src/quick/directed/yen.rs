//! The k cheapest routes.
//!
//! Which of several equal routes comes first depends on every step of the search, so this takes those of `pathfinding`'s. It takes
//! them on numbered states whose moves are listed once.

use std::borrow::Cow;
use std::cmp::{Ordering, Reverse};
use std::collections::BinaryHeap;
use std::hash::Hash;
use std::ops::Range;

use num_traits::Zero;

use super::dijkstra::dijkstra;
use crate::machine::HashSet;
use crate::quick::cheapest::Heap;
use crate::quick::space::{table_of, unhalted};
use crate::registry::{NodeId, Table, Unlimited, Values};

/// Up to `k` routes that visit no state twice, with their costs: the cheapest, in order of cost and then of length. This is
/// Yen's algorithm (1971).
///
/// A route ends at its first goal. Of several moves between two states, only the cheapest counts. Each closure is called at
/// most once for each state.
///
/// ```
/// let routes = puzzle_search::quick::yen(&0, |&n| [(n + 1, 1), (n + 2, 3)].into_iter().filter(|&(n, _)| n <= 2), |&n| n == 2, 5);
/// assert_eq!(routes, [(vec![0, 1, 2], 2), (vec![0, 2], 3)]);
/// ```
#[must_use]
pub fn yen<N, C, FN, IN, FS>(start: &N, successors: FN, success: FS, k: usize) -> Vec<(Vec<N>, C)>
where
    N: Eq + Hash + Clone,
    C: Zero + Ord + Copy,
    FN: FnMut(&N) -> IN,
    IN: IntoIterator<Item = (N, C)>,
    FS: FnMut(&N) -> bool,
{
    match k {
        0 => return Vec::new(),
        // One route needs no record of the moves.
        1 => return Vec::from_iter(dijkstra(start, successors, success)),
        _ => {}
    }
    let mut graph = Graph {
        table: table_of(start.clone(), ()),
        marks: vec![Mark::new()],
        listings: vec![Listing::Unasked],
        edges: Vec::new(),
        heap: Heap::new(),
        searches: 0,
        successors,
        success,
    };
    let mut routes = Vec::from_iter(graph.branch(&[NodeId::at(0)], C::zero(), &[]));
    let (mut candidates, mut proposed) = (BinaryHeap::new(), HashSet::default());
    let mut branched = 0;
    while branched < routes.len() && routes.len() < k {
        for branch in graph.branches(&routes[branched], &routes) {
            if proposed.insert(branch.nodes.clone()) {
                candidates.push(Reverse(branch));
            }
        }
        branched += 1;
        // A candidate is sure to be next only once all the routes so far have given theirs.
        let least = candidates.peek().filter(|_| branched == routes.len()).map(|Reverse(best)| best.cost);
        while routes.len() < k && candidates.peek().is_some_and(|Reverse(best)| Some(best.cost) == least) {
            routes.extend(candidates.pop().map(|Reverse(best)| best));
        }
    }
    routes.sort_unstable();
    routes.iter().map(|route| (unhalted(graph.table.try_states(&route.nodes)), route.cost)).collect()
}

/// It sorts by its cost and then its length.
struct Route<C> {
    nodes: Vec<NodeId>,
    cost: C,
    /// The place at which it leaves the route that it branched from.
    spur: usize,
}

impl<C: Ord> Ord for Route<C> {
    fn cmp(&self, other: &Self) -> Ordering {
        (&self.cost, self.nodes.len()).cmp(&(&other.cost, other.nodes.len()))
    }
}

impl<C: Ord> PartialOrd for Route<C> {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl<C: Ord> PartialEq for Route<C> {
    fn eq(&self, other: &Self) -> bool {
        self.cmp(other).is_eq()
    }
}

impl<C: Ord> Eq for Route<C> {}

/// What the closures have said of a state.
#[derive(Clone)]
enum Listing {
    Unasked,
    Goal,
    /// The places of its edges.
    Moves(Range<usize>),
}

/// The way to a state in the search of this number.
#[derive(Clone, Copy)]
struct Mark<C> {
    search: u64,
    parent: Option<NodeId>,
    cost: C,
}

impl<C: Zero> Mark<C> {
    fn new() -> Self {
        Self { search: 0, parent: None, cost: C::zero() }
    }
}

/// The part of the space that has been met.
struct Graph<N: Eq + Hash + Clone, C, FN, FS> {
    table: Table<Values<N>>,
    marks: Vec<Mark<C>>,
    listings: Vec<Listing>,
    edges: Vec<(NodeId, C)>,
    heap: Heap<C, ()>,
    searches: u64,
    successors: FN,
    success: FS,
}

impl<N, C, FN, IN, FS> Graph<N, C, FN, FS>
where
    N: Eq + Hash + Clone,
    C: Zero + Ord + Copy,
    FN: FnMut(&N) -> IN,
    IN: IntoIterator<Item = (N, C)>,
    FS: FnMut(&N) -> bool,
{
    /// The places of the node's edges, or `None` for a goal.
    #[inline(always)]
    fn edges_from(&mut self, node: NodeId) -> Option<Range<usize>> {
        if matches!(self.listings[node.index()], Listing::Unasked) {
            self.listings[node.index()] = self.ask(node);
        }
        if let Listing::Moves(places) = &self.listings[node.index()] { Some(places.clone()) } else { None }
    }

    #[inline(never)]
    fn ask(&mut self, node: NodeId) -> Listing {
        if (self.success)(&self.table.state(node)) {
            return Listing::Goal;
        }
        let (first, children) = (self.edges.len(), (self.successors)(&self.table.state(node)));
        for (child, cost) in children {
            self.edges.push((unhalted(self.table.insert(Cow::Owned(child), (), &Unlimited)).0, cost));
        }
        self.marks.resize(self.table.len(), Mark::new());
        self.listings.resize(self.table.len(), Listing::Unasked);
        Listing::Moves(first..self.edges.len())
    }

    /// The cheapest route that leaves `trunk` at each of its places, by a move that none of the `routes` takes there.
    fn branches(&mut self, trunk: &Route<C>, routes: &[Route<C>]) -> Vec<Route<C>> {
        let (mut branches, mut so_far, mut alike) = (Vec::new(), C::zero(), Vec::from_iter(routes));
        for (spur, step) in trunk.nodes.windows(2).enumerate() {
            alike.retain(|route| route.nodes.get(spur) == Some(&step[0]));
            // The branches that leave earlier are those of the route that this one left.
            if spur >= trunk.spur {
                let taken = Vec::from_iter(alike.iter().filter_map(|route| route.nodes.get(spur + 1).copied()));
                branches.extend(self.branch(&trunk.nodes[..=spur], so_far, &taken));
            }
            // Nothing is cheaper than no cost, so no later search leads back here.
            self.marks[step[0].index()] = Mark { search: u64::MAX, ..Mark::new() };
            let places = self.edges_from(step[0]).unwrap_or_default();
            let costs = self.edges[places].iter().filter(|edge| edge.0 == step[1]).map(|edge| edge.1);
            so_far = so_far + costs.min().unwrap_or_else(C::zero);
        }
        trunk.nodes.iter().for_each(|node| self.marks[node.index()] = Mark::new());
        branches
    }

    /// The cheapest route that begins with `root`, which costs `so_far`, and does not go on to a node that is `taken`. The caller
    /// has marked the root's earlier nodes.
    fn branch(&mut self, root: &[NodeId], so_far: C, taken: &[NodeId]) -> Option<Route<C>> {
        self.searches += 1;
        let (search, spur) = (self.searches, root.len() - 1);
        self.marks[root[spur].index()] = Mark { search, ..Mark::new() };
        self.heap.clear();
        self.heap.push(root[spur], C::zero(), C::zero());
        loop {
            let (node, cost) = self.heap.pop()?;
            if cost > self.marks[node.index()].cost {
                continue;
            }
            let Some(places) = self.edges_from(node) else {
                let mut nodes =
                    Vec::from_iter(std::iter::successors(Some(node), |node| self.marks[node.index()].parent));
                nodes.extend(root[..spur].iter().rev());
                nodes.reverse();
                return Some(Route { nodes, cost: so_far + cost, spur });
            };
            let barred = if node == root[spur] { taken } else { &[] };
            for &(child, step) in &self.edges[places] {
                let (mark, cost) = (&mut self.marks[child.index()], cost + step);
                if (mark.search < search || cost < mark.cost) && !barred.contains(&child) {
                    *mark = Mark { search, parent: Some(node), cost };
                    self.heap.push(child, cost, cost);
                }
            }
        }
    }
}
