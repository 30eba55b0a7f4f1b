//! A puzzle's whole space as a numbered graph.

use std::hash::Hash;

use foldhash::fast::FixedState;
use indexmap::IndexSet;

use super::chunks::map_chunks;
use super::graph::{Graph, NONE, Sums};
use crate::engine::{Context, Halt, add_cost};
use crate::puzzle::{Arithmetic, Key, Network, Subgoals, for_each_move_with_cost, starts_of};
use crate::registry::thread_count;
use crate::{Cost, Puzzle, Reason};

/// A thread lists the moves of so many states at a time, and all the threads list a batch before its children are numbered.
const CHUNK: usize = 256;
const LARGEST_BATCH: usize = 16 << 10;
/// Shortcuts are numbered after the edges, and need room too.
const MOST_EDGES: usize = NONE as usize / 4;

/// The states that moves lead to from some roots, or else the subgoals.
pub(crate) struct Listing<S, M> {
    pub(super) states: IndexSet<S, FixedState>,
    pub(super) graph: Graph,
    /// Of each edge, unless the edges are links between subgoals.
    pub(super) moves: Vec<M>,
    pub(super) has_links: bool,
    heap_bytes: usize,
}

/// The edges of some states.
struct Listed<S, M> {
    degrees: Vec<u32>,
    children: Vec<(S, Key)>,
    moves: Vec<M>,
}

impl<S, M> Listing<S, M> {
    pub fn len(&self) -> usize {
        self.states.len()
    }

    pub fn edge_count(&self) -> usize {
        self.graph.heads.len()
    }

    /// Whether a query may begin at this state.
    pub fn covers(&self, state: &S) -> bool
    where
        S: Eq + Hash,
    {
        self.has_links || self.states.contains(state)
    }

    pub fn bytes(&self) -> usize {
        // A set has a hash beside each state, and an index.
        self.len() * (size_of::<(S, u64)>() + 16) + self.heap_bytes + self.graph.bytes() + size_of_val(&self.moves[..])
    }
}

/// What to list.
#[derive(Clone, Copy)]
pub(crate) struct Scope {
    /// Whether subgoals may stand for the whole space.
    pub may_link: bool,
    /// More states than this are a stop at the limit on nodes.
    pub most_states: u64,
}

/// Lists the space of the `starts`, of the puzzle's own, and of its network's nodes.
pub(crate) fn list<P: Puzzle>(
    puzzle: &P,
    starts: &[P::State],
    Scope { may_link, most_states }: Scope,
    context: &Context,
) -> Result<Listing<P::State, P::Move>, Halt> {
    let subgoals = puzzle.subgoals().filter(|_| may_link);
    let roots = subgoals.map(Subgoals::all_subgoals).unwrap_or_else(|| {
        let mut roots = puzzle.network().map(Network::nodes).unwrap_or_default();
        roots.extend(starts.iter().cloned().chain(starts_of(puzzle)));
        roots
    });
    let graph = Graph { sums: Sums { is_integer: P::Cost::IS_INTEGER }, firsts: vec![0], ..Graph::default() };
    let (states, has_links) = (IndexSet::default(), subgoals.is_some());
    let mut listing = Listing { states, graph, moves: Vec::new(), has_links, heap_bytes: 0 };
    let (mut memory, mut threads) = (context.memory(), vec![(); thread_count(context.threads(0))]);
    let number = |listing: &mut Listing<_, _>, state: P::State| {
        let bytes = puzzle.heap_bytes(&state);
        let (node, is_new) = listing.states.insert_full(state);
        listing.heap_bytes += if is_new { bytes } else { 0 };
        node as u32
    };
    let mut make_room = |listing: &mut Listing<_, _>, states: usize| {
        if listing.len() as u64 > most_states {
            return Err(Reason::Nodes);
        } else if listing.len().max(listing.edge_count()) + states > MOST_EDGES {
            return Err(Reason::Memory);
        }
        context.check()?;
        memory.set(listing.bytes() + states * (size_of::<(P::State, P::Move)>() + 36))?;
        listing.states.try_reserve(states).map_err(|_| Reason::Memory)
    };
    let mut roots = roots.into_iter();
    while roots.len() > 0 {
        make_room(&mut listing, roots.len().min(LARGEST_BATCH))?;
        roots.by_ref().take(LARGEST_BATCH).for_each(|root| _ = number(&mut listing, root));
    }
    while listing.graph.len() < listing.len() {
        let first = listing.graph.len();
        // A batch is small beside the work so far, so that the limit on memory holds however many moves a state has.
        let batch = first..listing.len().min(first + (first / 8).clamp(8, LARGEST_BATCH));
        let edges_of = |(): &mut (), nodes: std::ops::Range<usize>| {
            let mut listed = Listed { degrees: Vec::new(), children: Vec::new(), moves: Vec::new() };
            let mut watch = context.watch();
            for state in &listing.states[nodes] {
                watch.check()?;
                list_edges(puzzle, subgoals, state, &mut listed)?;
            }
            Ok(listed)
        };
        let chunk = (batch.len() / threads.len()).clamp(CHUNK / 8, CHUNK);
        for Listed { degrees, children, moves } in map_chunks(&mut threads, (batch, chunk), context, &edges_of)? {
            make_room(&mut listing, children.len())?;
            let firsts = &mut listing.graph.firsts;
            degrees.into_iter().for_each(|degree| firsts.push(firsts[firsts.len() - 1] + degree));
            listing.moves.extend(moves);
            for (child, cost) in children {
                let head = number(&mut listing, child);
                listing.graph.heads.push(head);
                listing.graph.costs.push(cost);
            }
        }
    }
    make_room(&mut listing, 0)?;
    Ok(listing)
}

fn list_edges<P: Puzzle>(
    puzzle: &P,
    subgoals: Option<&impl Subgoals<P::State, P::Move, P::Cost>>,
    state: &P::State,
    Listed { degrees, children, moves }: &mut Listed<P::State, P::Move>,
) -> Result<(), Halt> {
    let (before, mut ended) = (children.len(), Ok(()));
    let mut add = |child, cost| match add_cost(P::Cost::ZERO, cost, state) {
        Ok(cost) => children.push((child, cost.key())),
        Err(fault) => ended = Err(fault),
    };
    match subgoals {
        Some(subgoals) => subgoals.links_from(state, add),
        None => for_each_move_with_cost(puzzle, state, |mv, child, cost| {
            moves.push(mv);
            add(child, cost);
        }),
    }
    degrees.push((children.len() - before) as u32);
    ended
}
