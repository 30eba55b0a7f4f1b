//! The best ways over the moves that a survey has seen. Each is a real route, even if the survey was partial.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use crate::puzzle::{Arithmetic, add_reward, is_better};
use crate::registry::NodeId;
use crate::{Cost, Puzzle};

/// A search among rewards gives up after this many improvements for each move.
const PATIENCE: usize = 64;

/// A move as the end from which it is followed, the other end, and its cost.
pub(super) type Link<C> = (NodeId, NodeId, C);

#[derive(Clone, Copy)]
pub(super) struct Way<C> {
    /// Or the reward.
    pub cost: C,
    pub moves: u32,
    /// The next node towards a source.
    pub next: Option<NodeId>,
}

pub(super) struct Ways<C> {
    /// By node.
    pub best: Vec<Option<Way<C>>>,
    /// Whether no way is better than these.
    pub are_settled: bool,
    /// A node on a cycle that earns something.
    pub on_cycle: Option<NodeId>,
}

/// The sum of two costs or rewards.
pub(super) fn add<P: Puzzle>(sum: P::Cost, step: P::Cost) -> Option<P::Cost> {
    if P::MAXIMIZE { add_reward(sum, step) } else { sum.plus(step) }
}

/// Whether `cost` is better than `other` by more than the rounding of a long sum.
pub(super) fn is_clearly_better<P: Puzzle>(cost: P::Cost, other: P::Cost) -> bool {
    let slack = cost.to_f64().abs() * P::Cost::DRIFT + P::Cost::TOLERANCE;
    is_better::<P>(cost, other) && (P::Cost::IS_INTEGER || (cost.to_f64() - other.to_f64()).abs() > slack)
}

/// The links from `node`, among sorted ones.
pub(super) fn links_from<C>(links: &[Link<C>], node: NodeId) -> impl Iterator<Item = &Link<C>> {
    links[links.partition_point(|link| link.0 < node)..].iter().take_while(move |link| link.0 == node)
}

/// The best way from any of the `sources` to each node, and of equals the shortest. This is Dijkstra's search among costs. Rewards
/// need Bellman and Ford's, which is quickest if the nodes' `turns` follow the links.
pub(super) fn best_ways<P: Puzzle>(
    links: &[Link<P::Cost>],
    nodes: usize,
    sources: impl Iterator<Item = NodeId>,
    turn: fn(NodeId) -> u64,
) -> Ways<P::Cost> {
    let mut ways = Ways { best: vec![None; nodes], are_settled: false, on_cycle: None };
    let (mut queue, mut is_open, mut improvements) = (BinaryHeap::new(), vec![false; nodes], 0);
    let entry = |node: NodeId, way: &Way<P::Cost>| {
        Reverse((if P::MAXIMIZE { turn(node) } else { way.cost.key() }, way.moves, node))
    };
    for source in sources {
        let way = Way { cost: P::Cost::ZERO, moves: 0, next: None };
        (ways.best[source.index()], is_open[source.index()]) = (Some(way), true);
        queue.push(entry(source, &way));
    }
    while let Some(Reverse((.., node))) = queue.pop() {
        let Some(own) = ways.best[node.index()].filter(|_| std::mem::take(&mut is_open[node.index()])) else {
            continue;
        };
        for &(_, other, step) in links_from(links, node) {
            let Some(cost) = add::<P>(own.cost, step) else { continue };
            let way = Way { cost, moves: own.moves.saturating_add(1), next: Some(node) };
            let is_beaten = |known: Way<P::Cost>| {
                is_clearly_better::<P>(cost, known.cost)
                    || (way.moves < known.moves && !is_better::<P>(known.cost, cost))
            };
            if ways.best[other.index()].is_none_or(is_beaten) {
                (ways.best[other.index()], is_open[other.index()]) = (Some(way), true);
                queue.push(entry(other, &way));
                improvements += 1;
                if P::MAXIMIZE && improvements % nodes == 0 {
                    ways.on_cycle = find_cycle(&ways.best);
                    if ways.on_cycle.is_some() || improvements > PATIENCE * links.len() {
                        return ways;
                    }
                }
            }
        }
    }
    Ways { are_settled: true, ..ways }
}

/// A node whose way comes back to it.
fn find_cycle<C: Copy>(best: &[Option<Way<C>>]) -> Option<NodeId> {
    let mut first_walk = vec![usize::MAX; best.len()];
    (0..best.len()).find_map(|walk| {
        let mut line = std::iter::successors(Some(NodeId::at(walk)), |node| best[node.index()]?.next);
        let mut is_met = |node: &NodeId| {
            let was_met = first_walk[node.index()] <= walk;
            first_walk[node.index()] = first_walk[node.index()].min(walk);
            was_met
        };
        line.find(&mut is_met).filter(|node| first_walk[node.index()] == walk)
    })
}
