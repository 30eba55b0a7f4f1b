//! Routes without loops in order of cost, by Yen's algorithm (1971) with Lawler's partition (1972).
//!
//! The routes that have not been given yet lie in *branches*. A branch follows a route that was given up to some state, its
//! *spur*, and leaves that by a move that no such route took. One search finds a branch's cheapest route, and giving that
//! splits the rest of the branch again. A branch is searched only when it could hold the next route, and only for a while
//! if another could too, so a branch that is endless and holds no route hides none of the others.

mod graph;
mod within;

use graph::{Graph, Stop};
use within::{Visit, Within};

use super::open::Quickheap;
use super::{BestFirst, ByTotal};
use crate::engine::{Halt, must_have_room};
use crate::registry::{Account, Informed, NodeId};

struct Branch<C> {
    /// The given route that it follows and the place of its spur there, or `None` to begin at a start.
    trunk: Option<(usize, usize)>,
    /// The edges from the spur that it must not take, or else the indices of such starts.
    barred: Vec<usize>,
    /// The nodes that its next search may take before it gives way.
    patience: usize,
    /// Its cheapest route from the spur on, if that is known.
    tail: Vec<Stop<C>>,
}

/// The nodes of a route, the place of each move among the edges of its node, and the cost.
pub(crate) type Found<C> = (Vec<NodeId>, Vec<usize>, C);

pub(crate) struct Yen<C> {
    graph: Graph<C>,
    /// How many of the first nodes are starts.
    starts: usize,
    most_moves: Option<u32>,
    given: Vec<Vec<Stop<C>>>,
    /// The given route whose places the graph has.
    placed: Option<usize>,
    /// The branch of the last route, which is split only when another route is wanted.
    unsplit: Option<Branch<C>>,
    branches: Vec<Option<Branch<C>>>,
    /// The branches by the least that their routes could cost. Of equals, one whose route is known comes first.
    queue: Quickheap<C, bool>,
    bytes: usize,
    account: Account,
}

impl<C: Copy + PartialOrd> Yen<C> {
    /// The routes from the states that the space holds now.
    ///
    /// A limit on depth must come as `most_moves`, and not from the space, whose searches would miss short but dear routes.
    pub fn new<S: Informed<Cost = C>>(space: &mut S, most_moves: Option<u64>) -> Self {
        let mut yen = Self {
            graph: Graph { nodes: Vec::new(), edges: Vec::new() },
            starts: space.len(),
            most_moves: most_moves.and_then(|most| most.try_into().ok()),
            given: Vec::new(),
            placed: None,
            unsplit: None,
            branches: Vec::new(),
            queue: Quickheap::new(),
            bytes: 0,
            account: Account::default(),
        };
        yen.graph.catch_up(space);
        yen.enqueue(Branch { trunk: None, barred: Vec::new(), patience: 0, tail: Vec::new() }, S::zero());
        yen
    }

    pub fn next(&mut self, space: &mut impl Informed<Cost = C>) -> Result<Option<Found<C>>, Halt> {
        if let Some(branch) = self.unsplit.take() {
            self.split(space, branch)?;
        }
        while self.queue.least().is_some()
            && let Some(id) = self.queue.pop()
        {
            self.account.cover(self.bytes + self.graph.size(), &space.budget())?;
            let mut branch = self.branches[id.index()].take().expect("a branch is in the queue once");
            if !branch.tail.is_empty() {
                return self.give(space, branch).map(Some);
            }
            if let Some(bound) = self.search(space, &mut branch)? {
                self.enqueue(branch, bound);
            }
        }
        Ok(None)
    }

    fn enqueue(&mut self, branch: Branch<C>, bound: C) {
        self.bytes += 2 * size_of_val(&branch) + size_of_val(&branch.tail[..]) + size_of_val(&branch.barred[..]);
        self.queue.push(NodeId::at(self.branches.len()), bound, !branch.tail.is_empty());
        self.branches.push(Some(branch));
    }

    fn give(&mut self, space: &mut impl Informed<Cost = C>, mut branch: Branch<C>) -> Result<Found<C>, Halt> {
        let mut stops = branch.trunk.map_or_else(Vec::new, |(route, spur)| self.given[route][..spur].to_vec());
        stops.append(&mut branch.tail);
        let nodes = stops.iter().map(|stop| stop.node).collect();
        let place = |pair: &[Stop<C>]| Ok(pair[1].edge - self.graph.edges_from(space, pair[0].node)?.start);
        let found = (nodes, stops.windows(2).map(place).collect::<Result<_, Halt>>()?, stops[stops.len() - 1].cost);
        self.bytes += size_of_val(&stops[..]);
        self.given.push(stops);
        self.unsplit = Some(branch);
        Ok(found)
    }

    /// Divides what is left of the last route's branch.
    fn split(&mut self, space: &mut impl Informed<Cost = C>, branch: Branch<C>) -> Result<(), Halt> {
        let route = self.given.len() - 1;
        let stops = self.given[route].clone();
        let (cost, patience) = (stops[stops.len() - 1].cost, 2 * space.len());
        let (first_spur, mut barred) = (branch.trunk.map_or(0, |(_, spur)| spur), branch.barred);
        if branch.trunk.is_none() {
            barred.push(stops[0].node.index());
            self.enqueue(Branch { trunk: None, barred: std::mem::take(&mut barred), patience, tail: Vec::new() }, cost);
        }
        for (spur, pair) in stops.windows(2).enumerate().skip(first_spur) {
            let edges = self.graph.edges_from(space, pair[0].node)?;
            barred.push(pair[1].edge);
            let barred = std::mem::take(&mut barred);
            if barred.len() < edges.len() {
                self.enqueue(Branch { trunk: Some((route, spur)), barred, patience, tail: Vec::new() }, cost);
            }
        }
        Ok(())
    }

    /// Gives the graph's nodes their places in this route.
    fn place(&mut self, route: Option<usize>) {
        if route != self.placed {
            let stops = |route: Option<usize>| route.into_iter().flat_map(|route| &self.given[route]);
            stops(self.placed).for_each(|stop| self.graph.nodes[stop.node.index()].place = u32::MAX);
            stops(route).zip(0..).for_each(|(stop, place)| self.graph.nodes[stop.node.index()].place = place);
            self.placed = route;
        }
    }

    /// Searches a branch, and returns the least that its routes could cost, or `None` if it has none.
    fn search<S: Informed<Cost = C>>(&mut self, space: &mut S, branch: &mut Branch<C>) -> Result<Option<C>, Halt> {
        self.place(branch.trunk.map(|(route, _)| route));
        let (rival, spur) = (self.queue.least(), branch.trunk.map(|(route, spur)| self.given[route][spur]));
        let moves = branch.trunk.filter(|_| self.most_moves.is_some()).map_or(0, |(_, spur)| spur as u32);
        let mut search = BestFirst::new(Vec::with_capacity(128), ByTotal::new(), &space.budget());
        let mut within =
            Within::new((space, &mut self.graph), spur.map(|spur| spur.node), &branch.barred, self.most_moves);
        let starts = (0..self.starts).filter(|start| spur.is_none() && !branch.barred.contains(start));
        let starts = starts.map(|start| Stop { node: NodeId::at(start), cost: S::zero(), edge: 0 });
        for Stop { node, cost, .. } in starts.chain(spur) {
            search.paths.add_root(within.id_of(Visit { node, moves }), cost)?;
        }
        while !search.step(&mut within, 1)? {
            self.account.cover(self.bytes + within.size(), &within.space.budget())?;
            let Some(least) = search.least.filter(|&least| within.space.allows(least)) else { return Ok(None) };
            if search.taken > branch.patience && rival.is_some_and(|rival| rival < least) {
                branch.patience = 4 * search.taken;
                return Ok(Some(least));
            }
        }
        let Some((_, goal)) = search.goal.filter(|&(_, goal)| within.space.allows(search.paths.cost(goal))) else {
            return Ok(None);
        };
        let line = std::iter::successors(Some(goal), |id| search.paths.parents()[id.index()]);
        must_have_room(4 * line.clone().count() * size_of::<Stop<C>>())?;
        let mut nodes = Vec::from_iter(line.map(|id| within.visits[id.index()].node)).into_iter().rev();
        let first = nodes.next().map(|node| Stop { node, cost: S::zero(), edge: 0 });
        let mut tail = Vec::from_iter(spur.or(first));
        for node in nodes {
            tail.push(within.cheapest_step(tail[tail.len() - 1], node)?);
        }
        let cost = tail[tail.len() - 1].cost;
        branch.tail = tail;
        Ok(Some(cost))
    }
}
