//! Small explicit graphs, and the truth about them.

use super::rules::{Edge, Offers, Rules, Solved, Truth};
use crate::puzzle::Dice;

/// It starts at node 0, and perhaps at others.
#[derive(Debug)]
pub(super) struct Graph {
    edges: Vec<Edge>,
    other_starts: Vec<u64>,
    goals: Vec<u64>,
    /// By node.
    estimates: Vec<f64>,
}

impl Graph {
    /// With no heuristic.
    pub fn new(nodes: usize, edges: Vec<Edge>, goals: Vec<u64>) -> Self {
        Self { edges, other_starts: Vec::new(), goals, estimates: vec![0.0; nodes] }
    }

    /// One move of each cost, and then the goal.
    pub fn chain(costs: &[f64]) -> Self {
        let edges = costs.iter().zip(0..).map(|(&cost, from)| Edge { from, to: from + 1, cost, kind: 0 }).collect();
        Self::new(costs.len() + 1, edges, vec![costs.len() as u64])
    }

    /// Has loops, parallel and free edges, and a heuristic that is admissible but seldom consistent. `round` makes a
    /// number one that the type of cost holds.
    pub fn random(dice: &mut Dice, dearest: f64, round: fn(f64) -> f64) -> Self {
        let most_nodes = [8, 60, 60, 150][dice.below(4)];
        let nodes = 1 + dice.below(most_nodes);
        let dearest = [1.5, 10.0, dearest][dice.below(3)];
        let edge = |dice: &mut Dice| {
            let cost = round((dice.fraction() * 1.1 - 0.1).max(0.0) * dearest);
            Edge { from: dice.below(nodes) as u64, to: dice.below(nodes) as u64, cost, kind: 0 }
        };
        let edges = (0..dice.below(4 * nodes)).map(|_| edge(dice)).collect();
        let goals = (0..1 + dice.below(2)).map(|_| dice.below(nodes) as u64).collect();
        let mut graph = Self::new(nodes, edges, goals);
        let estimate = |truth: f64| match dice.below(3) {
            0 => 0.0,
            1 => round(truth * 0.999),
            _ if truth.is_finite() => round(truth * dice.fraction()),
            _ => 0.0,
        };
        graph.estimates = graph.distances(|edge| edge.cost).into_iter().map(estimate).collect();
        graph
    }

    /// One or two more, which may repeat.
    pub fn add_starts(&mut self, dice: &mut Dice) {
        self.other_starts = (0..1 + dice.below(2)).map(|_| dice.below(self.node_count()) as u64).collect();
    }

    fn least_from_starts(&self, length: fn(&Edge) -> f64) -> f64 {
        let distances = self.distances(length);
        self.other_starts.iter().map(|&start| distances[start as usize]).fold(distances[0], f64::min)
    }

    fn node_count(&self) -> usize {
        self.estimates.len()
    }

    /// From each node to its nearest goal, by Bellman and Ford's method, which shares nothing with any engine.
    pub fn distances(&self, length: fn(&Edge) -> f64) -> Vec<f64> {
        let mut distances = vec![f64::INFINITY; self.node_count()];
        self.goals.iter().for_each(|&goal| distances[goal as usize] = 0.0);
        let mut has_changed = true;
        while std::mem::take(&mut has_changed) {
            for edge in &self.edges {
                let through = length(edge) + distances[edge.to as usize];
                if through < distances[edge.from as usize] {
                    (distances[edge.from as usize], has_changed) = (through, true);
                }
            }
        }
        distances
    }
}

impl Rules for Graph {
    fn start(&self) -> u64 {
        0
    }
    fn other_starts(&self) -> &[u64] {
        &self.other_starts
    }
    fn goals(&self) -> &[u64] {
        &self.goals
    }
    fn edges_from(&self, node: u64) -> Vec<Edge> {
        self.edges.iter().filter(|edge| edge.from == node).copied().collect()
    }
    fn edges_into(&self, node: u64) -> Vec<Edge> {
        self.edges.iter().filter(|edge| edge.to == node).copied().collect()
    }
    fn estimate(&self, node: u64) -> f64 {
        self.estimates[node as usize]
    }
}

impl Solved for Graph {
    fn truth(&self) -> Truth {
        Truth { cost: self.least_from_starts(|edge| edge.cost), moves: self.least_from_starts(|_| 1.0) }
    }
    fn offers(&self) -> Offers {
        let dearest_move = self.edges.iter().map(|edge| edge.cost).reduce(f64::max);
        Offers { dense_count: Some(self.node_count()), dearest_move, ..Offers::default() }
    }
}
