//! The nodes that are not yet contracted, with the edges and shortcuts between them.

use crate::network::graph::{FAR, Graph, NONE, Sums};
use crate::network::hierarchy::Shortcuts;
use crate::puzzle::Key;

/// The two ways between a node and a neighbour: out, and back in. One may be missing.
#[derive(Clone, Copy)]
pub(super) struct Arc {
    pub head: u32,
    /// How many of the graph's edges the longer way stands for.
    pub hops: u32,
    pub costs: [Key; 2],
    pub edges: [u32; 2],
}

impl Arc {
    /// The same ways, as the neighbour sees them.
    fn turned(self, head: u32) -> Self {
        Self { head, costs: [self.costs[1], self.costs[0]], edges: [self.edges[1], self.edges[0]], ..self }
    }
}

/// A shortcut past a node, from the neighbour at one place among its arcs to that at another.
#[derive(Clone, Copy)]
pub(super) struct Bypass {
    pub node: u32,
    pub places: [u32; 2],
}

pub(super) struct Overlay {
    pub sums: Sums,
    /// A node has one arc to each neighbour. Those of a contracted node stay as they were then.
    pub arcs: Vec<Vec<Arc>>,
    /// Whether each way has its twin at the same cost, so that one search for a witness serves both.
    pub is_symmetric: bool,
    pub shortcuts: Shortcuts,
}

impl Overlay {
    pub fn new(graph: &Graph) -> Self {
        let mut arcs = Vec::from_iter((0..graph.len() as u32).map(|node| Vec::with_capacity(graph.edges(node).len())));
        for tail in 0..graph.len() as u32 {
            for edge in graph.edges(tail).filter(|&edge| graph.heads[edge] != tail) {
                let (head, cost) = (graph.heads[edge], graph.costs[edge]);
                arcs[tail as usize].push(Arc { head, hops: 1, costs: [cost, FAR], edges: [edge as u32, NONE] });
            }
            merge_parallel(&mut arcs[tail as usize]);
        }
        // Arcs are in the order of their heads, so most find their twins and need no room of their own.
        let mut lone = Vec::new();
        for tail in 0..graph.len() {
            for place in 0..arcs[tail].len() {
                let arc = arcs[tail][place];
                let twins = &mut arcs[arc.head as usize];
                match twins.binary_search_by_key(&(tail as u32), |twin| twin.head) {
                    Ok(twin) => (twins[twin].costs[1], twins[twin].edges[1]) = (arc.costs[0], arc.edges[0]),
                    Err(_) => lone.push((arc.head, arc.turned(tail as u32))),
                }
            }
        }
        lone.into_iter().for_each(|(node, arc)| arcs[node as usize].push(arc));
        let is_symmetric = arcs.iter().flatten().all(|arc| arc.costs[0] == arc.costs[1]);
        Self { sums: graph.sums, arcs, is_symmetric, shortcuts: Shortcuts::new(graph.heads.len()) }
    }

    /// Adds a shortcut. Both its ends must then be [tidied](tidy).
    pub fn add(&mut self, Bypass { node, places }: Bypass) {
        let [from, to] = places.map(|place| self.arcs[node as usize][place as usize]);
        let mut arc = Arc { head: to.head, hops: from.hops.saturating_add(to.hops), costs: [FAR; 2], edges: [NONE; 2] };
        for (way, [first, second]) in [[from, to], [to, from]].into_iter().enumerate() {
            if way == 0 || self.is_symmetric {
                arc.costs[way] = self.sums.add(first.costs[1], second.costs[0]);
                arc.edges[way] = self.shortcuts.join(first.edges[1], second.edges[0]);
            }
        }
        self.arcs[from.head as usize].push(arc);
        self.arcs[to.head as usize].push(arc.turned(from.head));
    }
}

/// Drops the arcs to contracted nodes, and all but the cheapest way to and from each neighbour.
pub(super) fn tidy(arcs: &mut Vec<Arc>, is_contracted: impl Fn(u32) -> bool) {
    arcs.retain(|arc| !is_contracted(arc.head));
    merge_parallel(arcs);
}

/// Both ends of an arc decide alike, so they keep the same ways.
fn merge_parallel(arcs: &mut Vec<Arc>) {
    arcs.sort_unstable_by_key(|arc| arc.head);
    arcs.dedup_by(|arc, kept| {
        let is_parallel = arc.head == kept.head;
        if is_parallel {
            let is_better = [0, 1].map(|way| (arc.costs[way], arc.edges[way]) < (kept.costs[way], kept.edges[way]));
            for way in (0..2).filter(|&way| is_better[way]) {
                (kept.costs[way], kept.edges[way]) = (arc.costs[way], arc.edges[way]);
            }
            kept.hops = match is_better {
                [true, true] => arc.hops,
                [false, false] => kept.hops,
                _ => kept.hops.max(arc.hops),
            };
        }
        is_parallel
    });
}
