//! A graph in memory.

use std::sync::OnceLock;

use puzzle_search::Cost;
use puzzle_search::plugin::Failure;
use puzzle_search::puzzle::Fingerprint;

use super::costs::Number;
use super::names::Names;

/// A graph as a file gave it. Whole costs stay exact.
#[derive(Clone, Debug)]
pub enum AnyDigraph {
    /// Every cost is a whole number.
    Whole(Digraph<u64>),
    /// Some cost is not.
    Real(Digraph<f64>),
}

impl AnyDigraph {
    /// `about` says how the file was read.
    pub(super) fn new(names: Names, edges: &[(u32, u32, Number)], about: String) -> Self {
        let whole = |&(tail, head, cost): &(u32, u32, Number)| {
            if let Number::Whole(cost) = cost { Some((tail, head, cost)) } else { None }
        };
        match edges.iter().map(whole).collect() {
            Some(edges) => Self::Whole(Digraph::new(names, edges, about, |cost| cost)),
            None => {
                let edges = edges.iter().map(|&(tail, head, cost)| (tail, head, cost.to_f64())).collect();
                Self::Real(Digraph::new(names, edges, about, f64::to_bits))
            }
        }
    }
}

/// Named nodes, numbered from 0, and one-way edges. Of parallel edges it keeps the cheapest, and it keeps none from a node to itself.
#[derive(Clone, Debug)]
pub struct Digraph<C> {
    pub(super) names: Names,
    pub(super) out: Adjacency<C>,
    pub(super) about: String,
    /// A cost as a number that sorts as it does.
    bits: fn(C) -> u64,
    /// These are made when they are first needed.
    into: OnceLock<Adjacency<C>>,
    identity: OnceLock<Fingerprint>,
}

/// The other end and the cost of each node's edges.
#[derive(Clone, Debug)]
pub(super) struct Adjacency<C> {
    firsts: Vec<u32>,
    edges: Vec<(u32, C)>,
}

impl<C: Cost> Adjacency<C> {
    fn new(nodes: usize, mut edges: Vec<(u32, u32, C)>, bits: fn(C) -> u64) -> Self {
        edges.retain(|(tail, head, _)| tail != head);
        edges.sort_unstable_by_key(|&(tail, head, cost)| (tail, head, bits(cost)));
        edges.dedup_by_key(|&mut (tail, head, _)| (tail, head));
        let mut firsts = vec![0; nodes + 1];
        edges.iter().for_each(|&(tail, ..)| firsts[tail as usize + 1] += 1);
        (0..nodes).for_each(|node| firsts[node + 1] += firsts[node]);
        Self { firsts, edges: edges.iter().map(|&(_, head, cost)| (head, cost)).collect() }
    }

    #[inline(always)]
    pub fn of(&self, node: u32) -> &[(u32, C)] {
        &self.edges[self.firsts[node as usize] as usize..self.firsts[node as usize + 1] as usize]
    }
}

impl<C: Cost> Digraph<C> {
    fn new(names: Names, edges: Vec<(u32, u32, C)>, about: String, bits: fn(C) -> u64) -> Self {
        Self {
            out: Adjacency::new(names.len(), edges, bits),
            names,
            about,
            bits,
            into: OnceLock::new(),
            identity: OnceLock::new(),
        }
    }

    /// How many nodes it has.
    pub fn node_count(&self) -> usize {
        self.names.len()
    }

    /// How many one-way edges it has.
    pub fn edge_count(&self) -> usize {
        self.out.edges.len()
    }

    /// The number of the node with this name.
    pub fn node(&self, name: &str) -> Result<u32, Failure> {
        self.names.find(name).map_err(Failure::new)
    }

    /// The name of a node.
    ///
    /// # Panics
    ///
    /// If the number is another graph's.
    pub fn name(&self, node: u32) -> String {
        self.names.of(node).into_owned()
    }

    /// The tail, the head and the cost of each edge.
    pub fn edges(&self) -> impl Iterator<Item = (u32, u32, C)> {
        (0..self.node_count() as u32)
            .flat_map(|tail| self.out.of(tail).iter().map(move |&(head, cost)| (tail, head, cost)))
    }

    /// Whether an edge from `head` to `tail` costs as much as that from `tail` to `head`.
    pub(super) fn is_two_way(&self, tail: u32, head: u32) -> bool {
        let cost = |tail, head| {
            let edges = self.out.of(tail);
            edges.binary_search_by_key(&head, |edge| edge.0).ok().map(|place| edges[place].1)
        };
        cost(tail, head) == cost(head, tail)
    }

    pub(super) fn edges_into(&self, node: u32) -> &[(u32, C)] {
        let turned = || self.edges().map(|(tail, head, cost)| (head, tail, cost)).collect();
        self.into.get_or_init(|| Adjacency::new(self.node_count(), turned(), self.bits)).of(node)
    }

    pub(super) fn identity(&self) -> Fingerprint {
        let edges = || Vec::from_iter(self.out.edges.iter().map(|&(head, cost)| (head, (self.bits)(cost))));
        self.identity.get_or_init(|| Fingerprint::of(("Graph", &self.out.firsts, edges()))).clone()
    }
}
