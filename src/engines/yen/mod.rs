//! Routes without loops in order of cost, by Yen's algorithm (1971) with Lawler's partition (1972).
//!
//! The routes that have not been given yet lie in *branches*. A branch follows a route that was given up to some state, its
//! *spur*, and leaves that by a move that no such route took. One search finds a branch's cheapest route, and giving that
//! splits the rest of the branch again. A branch is searched only when it could hold the next route, and only for a while
//! if another could too, so a branch that is endless and holds no route hides none of the others.

mod graph;
mod within;

use std::cell::RefCell;

pub(crate) use graph::Informed;
use graph::{Graph, Stop};
use within::{Numbered, Visit, Within};

use super::best_first::{BestFirst, Compared};
use crate::engine::{Halt, must_have_room};
use crate::kernel::{Account, Layout, NodeId, Quickheap};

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

/// The states of a route, the place of each move among those of its state, and the cost.
pub(crate) type Found<S, C> = (Vec<S>, Vec<usize>, C);

pub(crate) struct Yen<L: Layout, C> {
    graph: RefCell<Graph<L, C>>,
    starts: Vec<NodeId>,
    /// Whether two moves between the same states make two routes. Otherwise only the cheaper counts.
    tells_moves_apart: bool,
    most_moves: Option<u32>,
    given: Vec<Vec<Stop<C>>>,
    /// Each node's place in the given route with the index `placed`, or the greatest number if it is not there.
    places: Vec<u32>,
    placed: Option<usize>,
    /// The branch of the last route, which is split only when another route is wanted.
    unsplit: Option<Branch<C>>,
    branches: Vec<Option<Branch<C>>>,
    /// The branches by the least that their routes could cost. Of equals, one whose route is known comes first.
    queue: Quickheap<C, bool>,
    bytes: usize,
    account: Account,
}

impl<L: Layout, C: Copy + PartialOrd> Yen<L, C> {
    /// A limit on depth must come as `most_moves`, and not from the space, whose searches would miss short but dear routes.
    pub fn new<Sp: Informed<State = L::State, Cost = C>>(
        layout: L,
        space: &mut Sp,
        starts: Vec<L::State>,
        tells_moves_apart: bool,
        most_moves: Option<u64>,
    ) -> Result<Self, Halt> {
        let mut graph = Graph::new(layout, &space.budget());
        let starts = starts.into_iter().map(|start| graph.add(space, start)).collect::<Result<_, _>>()?;
        let mut yen = Self {
            graph: RefCell::new(graph),
            starts,
            tells_moves_apart,
            most_moves: most_moves.and_then(|most| most.try_into().ok()),
            given: Vec::new(),
            places: Vec::new(),
            placed: None,
            unsplit: None,
            branches: Vec::new(),
            queue: Quickheap::new(),
            bytes: 0,
            account: Account::default(),
        };
        yen.enqueue(Branch { trunk: None, barred: Vec::new(), patience: 0, tail: Vec::new() }, Sp::zero());
        Ok(yen)
    }

    pub fn next<Sp: Informed<State = L::State, Cost = C>>(
        &mut self,
        space: &mut Sp,
    ) -> Result<Option<Found<L::State, C>>, Halt> {
        if let Some(branch) = self.unsplit.take() {
            self.split(space, branch)?;
        }
        while self.queue.least().is_some()
            && let Some(id) = self.queue.pop()
        {
            self.account.cover(self.bytes + size_of_val(&self.places[..]), &space.budget())?;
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

    fn give<Sp: Informed<State = L::State, Cost = C>>(
        &mut self,
        space: &mut Sp,
        mut branch: Branch<C>,
    ) -> Result<Found<L::State, C>, Halt> {
        let mut stops = branch.trunk.map_or_else(Vec::new, |(route, spur)| self.given[route][..spur].to_vec());
        stops.append(&mut branch.tail);
        let graph = self.graph.get_mut();
        graph.table.must_hold_route(stops[0].node, stops.len())?;
        let states = stops.iter().map(|stop| graph.table.state(stop.node).into_owned()).collect();
        let place = |pair: &[Stop<C>]| Ok(pair[1].edge - graph.edges_from(space, pair[0].node)?.start);
        let found = (states, stops.windows(2).map(place).collect::<Result<_, Halt>>()?, stops[stops.len() - 1].cost);
        self.bytes += size_of_val(&stops[..]);
        self.given.push(stops);
        self.unsplit = Some(branch);
        Ok(found)
    }

    /// Divides what is left of the last route's branch.
    fn split<Sp: Informed<State = L::State, Cost = C>>(
        &mut self,
        space: &mut Sp,
        branch: Branch<C>,
    ) -> Result<(), Halt> {
        let route = self.given.len() - 1;
        let stops = self.given[route].clone();
        let (cost, patience) = (stops[stops.len() - 1].cost, 2 * self.graph.get_mut().table.len());
        let (first_spur, mut barred) = (branch.trunk.map_or(0, |(_, spur)| spur), branch.barred);
        if branch.trunk.is_none() {
            barred.push(stops[0].node.index());
            self.enqueue(Branch { trunk: None, barred: std::mem::take(&mut barred), patience, tail: Vec::new() }, cost);
        }
        for (spur, pair) in stops.windows(2).enumerate().skip(first_spur) {
            let graph = self.graph.get_mut();
            let edges = graph.edges_from(space, pair[0].node)?;
            if self.tells_moves_apart {
                barred.push(pair[1].edge);
            } else {
                barred.extend(edges.clone().filter(|&edge| graph.edges[edge].to == pair[1].node));
            }
            let barred = std::mem::take(&mut barred);
            if barred.len() < edges.len() {
                self.enqueue(Branch { trunk: Some((route, spur)), barred, patience, tail: Vec::new() }, cost);
            }
        }
        Ok(())
    }

    /// Makes `places` tell of this route, and leaves room there for the graph to grow.
    fn place(&mut self, route: Option<usize>) {
        let nodes = self.graph.get_mut().table.len();
        if self.places.len() < nodes + nodes / 2 {
            self.places.resize(nodes.saturating_mul(3).max(256), u32::MAX);
        }
        if route != self.placed {
            let stops = |route: Option<usize>| route.into_iter().flat_map(|route| &self.given[route]);
            stops(self.placed).for_each(|stop| self.places[stop.node.index()] = u32::MAX);
            stops(route).zip(0..).for_each(|(stop, place)| self.places[stop.node.index()] = place);
            self.placed = route;
        }
    }

    /// Searches a branch, and returns the least that its routes could cost, or `None` if it has none.
    fn search<Sp: Informed<State = L::State, Cost = C>>(
        &mut self,
        space: &mut Sp,
        branch: &mut Branch<C>,
    ) -> Result<Option<C>, Halt> {
        self.place(branch.trunk.map(|(route, _)| route));
        let (rival, graph, places) = (self.queue.least(), &self.graph, &self.places[..]);
        let spur = branch.trunk.map(|(route, spur)| self.given[route][spur]);
        let rank = |&Visit { node, .. }: &Visit, cost| {
            let estimate = graph.borrow().known(node).estimate;
            estimate.map(|estimate| Ok((Sp::sum(cost, estimate)?, cost))).transpose()
        };
        let (layout, moves) = match self.most_moves {
            None => (Numbered(Some(places.len())), 0),
            Some(_) => (Numbered(None), branch.trunk.map_or(0, |(_, spur)| spur as u32)),
        };
        let mut search = BestFirst::new(layout, &space.budget(), Compared::new(rank), true, 1);
        let mut batch = search.paths.table().batch();
        match spur {
            Some(spur) => search.paths.add_root(Visit { node: spur.node, moves }, spur.cost, &mut batch),
            None => {
                let starts = self.starts.iter().filter(|start| !branch.barred.contains(&start.index()));
                starts.for_each(|&node| search.paths.add_root(Visit { node, moves }, Sp::zero(), &mut batch));
            }
        }
        let mut within = Within::new(space, graph, places, spur.map(|spur| spur.node), &branch.barred, self.most_moves);
        while !search.step(&mut within, &mut batch, usize::MAX)? {
            let Some(least) = search.least.filter(|&least| within.space.allows(least)) else { return Ok(None) };
            if within.is_outgrown {
                return Ok(Some(least));
            }
            if search.taken > branch.patience && rival.is_some_and(|rival| rival < least) {
                branch.patience = 4 * search.taken;
                return Ok(Some(least));
            }
        }
        let Some((_, goal)) = search.goal.filter(|&(_, goal)| within.space.allows(search.paths.cost(goal))) else {
            return Ok(None);
        };
        let visits = search.paths.try_route_to(goal)?;
        must_have_room(4 * visits.len() * size_of::<Stop<Sp::Cost>>())?;
        let mut tail = vec![spur.unwrap_or(Stop { node: visits[0].node, cost: Sp::zero(), edge: 0 })];
        for &Visit { node, .. } in &visits[1..] {
            tail.push(within.cheapest_step(tail[tail.len() - 1], node)?);
        }
        let cost = tail[tail.len() - 1].cost;
        branch.tail = tail;
        Ok(Some(cost))
    }
}
