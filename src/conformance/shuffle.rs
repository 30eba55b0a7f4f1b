//! Rows of labels that cycles rearrange, which can offer every capability. A node's bytes are its labels.

use std::collections::BTreeMap;

use super::graph::Graph;
use super::rules::{Edge, Offers, Rules, Solved, Truth};
use crate::puzzle::Dice;

/// What a pattern calls the labels that it leaves out. Real ones are less.
const HIDDEN: u8 = 5;

#[derive(Debug)]
pub(super) struct Shuffle {
    squares: usize,
    /// Each sends the label on each of its squares to the next, at its cost.
    cycles: Vec<(Vec<usize>, f64)>,
    /// Whether a cycle needs the label 0 on its first square.
    has_blank: bool,
    /// Whether the cycles and the goals are the same from the other end of the row.
    is_mirrored: bool,
    is_reversible: bool,
    starts: Vec<u64>,
    goals: Vec<u64>,
    /// For every arrangement of the labels.
    truths: BTreeMap<u64, Truth>,
    /// The heuristic's share of the true cost.
    sharpness: f64,
}

impl Shuffle {
    /// It may have like labels, squares that never move, several goals and starts, and no route.
    pub fn random(dice: &mut Dice) -> Self {
        let (squares, kinds) = (3 + dice.below(3), [3, HIDDEN, HIDDEN][dice.below(3)]);
        let [has_blank, has_costs, is_mirrored, has_inverses] = [4, 3, 3, 3].map(|odds| dice.below(odds) == 0);
        let order = |dice: &mut Dice| {
            let mut order = Vec::from_iter(0..squares);
            dice.shuffle(&mut order);
            order
        };
        let cycle = |dice: &mut Dice| {
            (order(dice)[..2 + dice.below(2)].to_vec(), if has_costs { 1 + dice.below(4) } else { 1 } as f64)
        };
        let mut cycles: Vec<_> = (0..1 + dice.below(if has_blank { 12 } else { 3 })).map(|_| cycle(dice)).collect();
        for (cycle, cost) in if has_inverses { cycles.clone() } else { Vec::new() } {
            cycles.push((cycle.into_iter().rev().collect(), cost));
        }
        for (cycle, cost) in if is_mirrored { cycles.clone() } else { Vec::new() } {
            cycles.push((cycle.into_iter().map(|square| squares - 1 - square).collect(), cost));
        }
        let row =
            |dice: &mut Dice| order(dice).iter().fold(0, |node, &label| node << 8 | u64::from(label as u8 % kinds));
        let [starts, goals] = [2, 4].map(|most| (0..=dice.below(most)).map(|_| row(dice)).collect());
        let (is_reversible, sharpness) = (has_inverses && !has_blank, [0.0, 0.0, 0.5, 1.0][dice.below(4)]);
        let truths = BTreeMap::new();
        let mut shuffle =
            Self { squares, cycles, has_blank, is_mirrored, is_reversible, starts, goals, truths, sharpness };
        if is_mirrored {
            shuffle.goals.extend(shuffle.goals.clone().into_iter().map(|goal| mirrored(goal, squares)));
        }
        shuffle.truths = shuffle.solve();
        shuffle
    }

    fn solve(&self) -> BTreeMap<u64, Truth> {
        let mut nodes = vec![self.goals[0]];
        for last in 1..self.squares {
            nodes = nodes.iter().flat_map(|&node| (0..=last).map(move |other| turned(node, [other, last]))).collect();
        }
        nodes.sort_unstable();
        nodes.dedup();
        let number = |node: u64| nodes.partition_point(|&other| other < node) as u64;
        let edges = nodes.iter().flat_map(|&node| self.edges_from(node));
        let edges = edges.map(|edge| Edge { from: number(edge.from), to: number(edge.to), ..edge }).collect();
        let graph = Graph::new(nodes.len(), edges, self.goals.iter().copied().map(number).collect());
        let truths = graph.distances(|edge| edge.cost).into_iter().zip(graph.distances(|_| 1.0));
        nodes.iter().copied().zip(truths.map(|(cost, moves)| Truth { cost, moves })).collect()
    }

    fn edge(&self, kind: usize, from: u64, to: u64) -> Option<Edge> {
        let (cycle, cost) = &self.cycles[kind];
        (!self.has_blank || from.to_le_bytes()[cycle[0]] == 0).then_some(Edge { from, to, cost: *cost, kind })
    }
}

fn turned(node: u64, cycle: impl IntoIterator<Item = usize>) -> u64 {
    let (mut labels, mut cycle) = (node.to_le_bytes(), cycle.into_iter());
    let first = cycle.next().unwrap_or(0);
    cycle.for_each(|square| labels.swap(first, square));
    u64::from_le_bytes(labels)
}

fn mirrored(node: u64, squares: usize) -> u64 {
    node.swap_bytes() >> (64 - 8 * squares)
}

fn is_kept(pattern: usize, label: u8) -> bool {
    label != HIDDEN && usize::from(label % 2) == pattern
}

impl Rules for Shuffle {
    fn start(&self) -> u64 {
        self.starts[0]
    }
    fn other_starts(&self) -> &[u64] {
        &self.starts[1..]
    }
    fn goals(&self) -> &[u64] {
        &self.goals
    }
    fn edges_from(&self, from: u64) -> Vec<Edge> {
        let edge = |kind: usize| self.edge(kind, from, turned(from, self.cycles[kind].0.iter().copied()));
        (0..self.cycles.len()).filter_map(edge).collect()
    }
    fn edges_into(&self, to: u64) -> Vec<Edge> {
        let edge = |kind: usize| self.edge(kind, turned(to, self.cycles[kind].0.iter().copied().rev()), to);
        (0..self.cycles.len()).filter_map(edge).collect()
    }
    fn estimate(&self, node: u64) -> f64 {
        Some(self.truths[&node].cost)
            .filter(|cost| cost.is_finite())
            .map_or(0.0, |cost| (cost * self.sharpness).floor())
    }
    fn canonical(&self, node: u64) -> u64 {
        node.min(mirrored(node, self.squares))
    }
    fn index(&self, node: u64) -> usize {
        node.to_be_bytes().iter().fold(0, |index, &label| index * usize::from(HIDDEN) + usize::from(label))
    }
    fn is_special(&self, label: u8) -> bool {
        self.has_blank && label == 0
    }
    fn project(&self, pattern: usize, node: u64) -> u64 {
        let mut labels = node.to_le_bytes();
        for label in
            labels[..self.squares].iter_mut().filter(|label| !is_kept(pattern, **label) && !self.is_special(**label))
        {
            *label = HIDDEN;
        }
        u64::from_le_bytes(labels)
    }
    fn pays(&self, pattern: usize, edge: &Edge) -> bool {
        is_kept(pattern, edge.from.to_le_bytes()[self.cycles[edge.kind].0[1]])
    }
    /// Cycles that share no square commute, so one order is enough.
    fn is_needless_after(&self, last: usize, kind: usize) -> bool {
        kind < last && self.cycles[last].0.iter().all(|square| !self.cycles[kind].0.contains(square))
    }
}

impl Solved for Shuffle {
    fn truth(&self) -> Truth {
        let least =
            |of: fn(Truth) -> f64| self.starts.iter().map(|start| of(self.truths[start])).fold(f64::INFINITY, f64::min);
        Truth { cost: least(|truth| truth.cost), moves: least(|truth| truth.moves) }
    }
    fn offers(&self) -> Offers {
        Offers {
            dense_count: Some(usize::from(HIDDEN).pow(self.squares as u32)),
            symmetry: self.is_mirrored,
            is_reversible: self.is_reversible,
            dearest_move: self.cycles.iter().map(|&(_, cost)| cost).reduce(f64::max),
            labels: Some(self.squares),
            patterns: true,
            shares: true,
            pruning: true,
            ..Offers::default()
        }
    }
}
