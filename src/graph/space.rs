//! Builds the graph of the reachable states, and counts what a puzzle's maker wants to know.

use std::borrow::Cow;
use std::collections::VecDeque;

use num_bigint::BigUint;
use petgraph::Direction::Incoming;
use petgraph::graph::{DiGraph, EdgeIndex, NodeIndex};
use petgraph::visit::EdgeRef;

use super::outcomes::outcomes;
use crate::engine::{Context, Halt, Setup, catch_panic, must_have_clock, must_have_room};
use crate::explore::Count;
use crate::kernel::Store;
use crate::puzzle::{Outcome, for_each_move, if_offered, starts_of};
use crate::registry::{Role, Sampler};
use crate::{Error, Limits, Puzzle, Reason};

/// The states that a puzzle can reach. No symmetry is applied.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct StateSpace<S, M> {
    /// A node for each state and an edge for each move. The starts come first, and nodes go in order of depth.
    pub graph: DiGraph<S, M>,
    /// The goal states.
    pub goals: Vec<NodeIndex>,
    /// The states that can reach no goal.
    pub dead_ends: Vec<NodeIndex>,
    /// A state that needs the most moves to reach a goal, with their number: the hardest start. `None` if there is no goal,
    /// or if the graph is only a part of the space.
    pub farthest: Option<(NodeIndex, usize)>,
    /// How many states lie at each number of moves from a start.
    pub layers: Vec<u64>,
    /// How many sequences of moves reach a goal in the fewest moves.
    pub shortest_routes: Count,
    /// One of those routes.
    pub route: Option<Vec<EdgeIndex>>,
    /// In a game with an opponent, each node's outcome for its side to move. It is `None` where that depends on states beyond the graph.
    pub outcomes: Vec<Option<Outcome>>,
    /// Why the graph is only a part of the space. Every figure is then a lower bound, and a state counts as a dead end
    /// only if all that it leads to was explored.
    pub stopped: Option<Reason>,
}

/// Explores a puzzle without chance, breadth-first, until it has every reachable state or reaches a limit. Goal
/// states are not expanded.
pub fn state_space<P: Puzzle>(puzzle: &P, limits: Limits) -> Result<StateSpace<P::State, P::Move>, Error> {
    state_space_with(puzzle, &Setup { limits, ..Setup::default() }, false)
}

/// As [`state_space`], and it goes on from goals too.
pub fn state_space_past_goals<P: Puzzle>(puzzle: &P, limits: Limits) -> Result<StateSpace<P::State, P::Move>, Error> {
    state_space_with(puzzle, &Setup { limits, ..Setup::default() }, true)
}

pub(crate) fn state_space_with<P: Puzzle>(
    puzzle: &P,
    setup: &Setup,
    passes_goals: bool,
) -> Result<StateSpace<P::State, P::Move>, Error> {
    if const { P::ALWAYS_HAS_CHANCE } || puzzle.chance().is_some() {
        return Err(Error::BadOption("a game of chance has no graph of routes; `check` explores one".to_owned()));
    }
    must_have_clock(&setup.limits)?;
    catch_panic(|| {
        let mut space = StateSpace {
            graph: DiGraph::new(),
            goals: Vec::new(),
            dead_ends: Vec::new(),
            farthest: None,
            layers: vec![0],
            shortest_routes: Count::default(),
            route: None,
            outcomes: Vec::new(),
            stopped: None,
        };
        let mut expanded = 0;
        match explore(puzzle, &Context::for_puzzle(puzzle, setup.clone()), passes_goals, &mut space, &mut expanded) {
            Ok(()) => {}
            Err(Halt::Stopped(reason)) => space.stopped = Some(reason),
            Err(Halt::Fault(error)) => return Err(*error),
        }
        space.search_backwards(expanded);
        space.find_shortest_routes();
        if let Some(outcomes) = if_offered(puzzle.opponent(), |own| outcomes(&space.graph, (puzzle, own), expanded)) {
            space.stopped = space.stopped.or(outcomes.as_ref().err().copied());
            space.outcomes = outcomes.unwrap_or_else(|_| vec![None; space.graph.node_count()]);
        }
        Ok(space)
    })?
}

fn explore<P: Puzzle>(
    puzzle: &P,
    context: &Context,
    passes_goals: bool,
    space: &mut StateSpace<P::State, P::Move>,
    expanded: &mut usize,
) -> Result<(), Halt> {
    let (mut seen, mut meter, mut children) = (Store::new(puzzle, context), context.meter(), Vec::new());
    let add_node = |space: &mut StateSpace<_, _>, state: P::State| {
        // The graph's copy of the state, the node's links, and its share of the work afterwards.
        let bytes = puzzle.heap_bytes(&state) + size_of::<petgraph::graph::Node<P::State>>() + 12;
        let is_goal = puzzle.is_goal(&state);
        let node = space.graph.add_node(state);
        space.goals.extend(is_goal.then_some(node));
        bytes
    };
    let (mut memory, mut graph_bytes) = (context.memory(), 0);
    let (starts, mut sampler) = (starts_of(puzzle), Sampler::new(puzzle, Role::Forward, false, context));
    Sampler::visit_starts(puzzle, &starts, Role::Forward, false)?;
    for start in starts {
        // The graph has a start whatever the limits.
        let inserted = seen.insert(Cow::Borrowed(&start), 0);
        if inserted.as_ref().map_or(space.layers[0] == 0, |&(_, is_new)| is_new) {
            graph_bytes += add_node(space, start);
            space.layers[0] += 1;
        }
        inserted?;
    }

    while let Some(node) = seen.nth(*expanded) {
        let (state, depth) = (&space.graph[NodeIndex::new(*expanded)], *seen.data(node) as usize);
        if passes_goals || !puzzle.is_goal(state) {
            if !context.allows_depth(depth + 1) {
                return Err(Reason::Depth.into());
            }
            meter.expand()?;
            sampler.visit(puzzle, state, &meter)?;
            // Costs play no part here, so this needs no `Expander`.
            for_each_move(puzzle, state, |mv, next| children.push((mv, next)));
            meter.generate(children.len());
            graph_bytes += children.len() * size_of::<petgraph::graph::Edge<P::Move>>();
            memory.set(graph_bytes)?;
            must_have_room(space.next_growth(children.len()))?;
            if space.graph.edge_count() + children.len() >= u32::MAX as usize {
                return Err(Reason::Memory.into());
            }
        }
        for (mv, next) in children.drain(..) {
            let (target, is_new) = seen.insert(Cow::Borrowed(&next), depth as u32 + 1)?;
            if is_new {
                graph_bytes += add_node(space, next);
                space.layers.resize(depth + 2, 0);
                space.layers[depth + 1] += 1;
            }
            space.graph.add_edge(NodeIndex::new(*expanded), NodeIndex::new(target.index()), mv);
        }
        *expanded += 1;
    }
    Ok(())
}

impl<S, M> StateSpace<S, M> {
    /// The address space that this many more nodes and edges take. A full vector doubles, and each new place for a node
    /// stands for its share of the work afterwards too.
    fn next_growth(&self, more: usize) -> usize {
        let (nodes, edges) = self.graph.capacity();
        let growth = |count: usize, capacity: usize| if count + more > capacity { capacity.max(more) } else { 0 };
        growth(self.graph.node_count(), nodes) * (size_of::<petgraph::graph::Node<S>>() + 32)
            + growth(self.graph.edge_count(), edges) * size_of::<petgraph::graph::Edge<M>>()
    }

    /// Finds the farthest state and the dead ends. The nodes from `expanded` on may lead anywhere.
    fn search_backwards(&mut self, expanded: usize) {
        let mut is_alive = vec![false; self.graph.node_count()];
        let ends = self.graph.node_indices().skip(expanded).chain(self.goals.iter().copied());
        let mut waiting: VecDeque<_> = ends.map(|node| (node, 0)).collect();
        waiting.iter().for_each(|(node, _)| is_alive[node.index()] = true);
        while let Some((node, moves)) = waiting.pop_front() {
            self.farthest = self.stopped.is_none().then_some((node, moves));
            let sources = self.graph.neighbors_directed(node, Incoming);
            let new = sources.filter(|source| !std::mem::replace(&mut is_alive[source.index()], true));
            waiting.extend(new.map(|source| (source, moves + 1)));
        }
        self.dead_ends = self.graph.node_indices().filter(|node| !is_alive[node.index()]).collect();
    }

    fn find_shortest_routes(&mut self) {
        let Some(&nearest) = self.goals.first() else { return };
        // The routes to each node of one layer, which begins at node `first`.
        let (mut first, mut routes) = (0, vec![BigUint::from(1u8); self.layers[0] as usize]);
        for &width in &self.layers[1..] {
            let next_first = first + routes.len();
            if nearest.index() < next_first {
                break;
            }
            let mut next = vec![BigUint::ZERO; width as usize];
            for (node, count) in (first..).zip(&routes) {
                let targets = self.graph.neighbors(NodeIndex::new(node));
                targets
                    .filter_map(|target| target.index().checked_sub(next_first))
                    .for_each(|place| next[place] += count);
            }
            (first, routes) = (next_first, next);
        }
        self.shortest_routes = Count(self.goals.iter().filter_map(|goal| routes.get(goal.index() - first)).sum());

        // A node's first edge is the one that discovered it.
        let discovery = |node: NodeIndex| {
            self.graph
                .edges_directed(node, Incoming)
                .min_by_key(EdgeRef::id)
                .filter(|_| node.index() as u64 >= self.layers[0])
        };
        let mut route: Vec<_> =
            std::iter::successors(discovery(nearest), |edge| discovery(edge.source())).map(|edge| edge.id()).collect();
        route.reverse();
        self.route = Some(route);
    }
}
