//! Toy puzzles, and independent answers about them.

use petgraph::graph::{DiGraph, NodeIndex};
use puzzle_search::puzzle::{Chance, Dense, Dice, Features, Learnable, Outcomes, Reverse};
use puzzle_search::{Cost, Moves, Puzzle};

/// An explicit graph from node 0. A move is an edge's number.
#[derive(Clone, Debug)]
pub struct Web<C> {
    pub nodes: usize,
    pub edges: Vec<(usize, usize, C)>,
    pub goals: Vec<usize>,
    pub estimates: Vec<C>,
    pub is_dense: bool,
}

impl<C: Cost> Web<C> {
    pub fn new(edges: &[(usize, usize, C)], goal: usize) -> Self {
        let nodes = edges.iter().map(|edge| edge.0.max(edge.1)).fold(goal, usize::max) + 1;
        Self { nodes, edges: edges.to_vec(), goals: vec![goal], estimates: vec![C::ZERO; nodes], is_dense: false }
    }

    /// Has loops, parallel and free edges, and a heuristic that is admissible but seldom consistent.
    pub fn random(seed: u64, cost: fn(f64) -> C) -> Self {
        let mut dice = Dice::new(seed);
        let nodes = 1 + dice.below(if seed.is_multiple_of(4) { 8 } else { 60 });
        let largest = [1.5, 10.0, 100_000.0][dice.below(3)];
        let edge = |dice: &mut Dice| {
            (dice.below(nodes), dice.below(nodes), cost((dice.fraction() * 1.1 - 0.1).max(0.0) * largest))
        };
        let edges = (0..dice.below(4 * nodes)).map(|_| edge(&mut dice)).collect();
        let goals = (0..1 + dice.below(2)).map(|_| dice.below(nodes)).collect();
        let mut web = Self { nodes, edges, goals, estimates: Vec::new(), is_dense: dice.below(2) == 0 };
        let estimate = |node| match web.cheapest_from(node, Cost::to_f64) {
            Some(truth) => cost(truth * [0.0, 0.999, dice.fraction()][dice.below(3)]),
            None if dice.below(3) == 0 => C::INFINITE,
            None => C::ZERO,
        };
        web.estimates = (0..nodes).map(estimate).collect();
        web
    }

    /// By `petgraph`.
    pub fn cheapest_from(&self, node: usize, price: fn(C) -> f64) -> Option<f64> {
        let mut graph = DiGraph::<(), f64, usize>::default();
        (0..self.nodes).for_each(|_| _ = graph.add_node(()));
        graph.extend_with_edges(self.edges.iter().map(|&(from, to, cost)| (from, to, price(cost))));
        let costs = petgraph::algo::dijkstra(&graph, NodeIndex::new(node), None, |edge| *edge.weight());
        self.goals.iter().filter_map(|&goal| costs.get(&NodeIndex::new(goal)).copied()).reduce(f64::min)
    }

    /// By `pathfinding`.
    pub fn fewest_moves(&self) -> Option<usize> {
        let next = |&node: &usize| self.edges.iter().filter(move |edge| edge.0 == node).map(|edge| edge.1);
        pathfinding::prelude::bfs(&0, next, |node| self.goals.contains(node)).map(|route| route.len() - 1)
    }
}

impl<C: Cost> Puzzle for Web<C> {
    type State = usize;
    type Move = usize;
    type Cost = C;

    fn start(&self) -> usize {
        0
    }
    fn moves(&self, &node: &usize, out: &mut impl Moves<usize, usize>) {
        self.edges
            .iter()
            .enumerate()
            .filter(|(_, edge)| edge.0 == node)
            .for_each(|(number, edge)| out.add(number, edge.1));
    }
    fn is_goal(&self, node: &usize) -> bool {
        self.goals.contains(node)
    }
    fn cost(&self, _: &usize, &edge: &usize, _: &usize) -> C {
        self.edges[edge].2
    }
    fn heuristic(&self, &node: &usize) -> C {
        self.estimates[node]
    }
    fn dense(&self) -> Option<&impl Dense<usize>> {
        self.is_dense.then_some(self)
    }
    fn reverse(&self) -> Option<&impl Reverse<usize, usize>> {
        Some(self)
    }
    fn features(&self) -> Option<&impl Features<usize>> {
        Some(self)
    }
}

impl<C: Cost> Dense<usize> for Web<C> {
    fn index_count(&self) -> usize {
        self.nodes
    }
    fn index(&self, &node: &usize) -> usize {
        node
    }
}

impl<C: Cost> Reverse<usize, usize> for Web<C> {
    fn goals(&self) -> Vec<usize> {
        self.goals.clone()
    }
    fn predecessors(&self, &node: &usize, out: &mut impl Moves<usize, usize>) {
        self.edges
            .iter()
            .enumerate()
            .filter(|(_, edge)| edge.1 == node)
            .for_each(|(number, edge)| out.add(number, edge.0));
    }
}

/// Too few to tell the nodes apart, so novelty runs out.
impl<C: Cost> Features<usize> for Web<C> {
    fn fact_count(&self) -> usize {
        5
    }
    fn facts(&self, &node: &usize, out: &mut Vec<u32>) {
        out.extend([node as u32 % 2, 2 + node as u32 % 3]);
    }
}

/// The points of a square, from one corner to `goal`, by steps of uneven cost. Its mirror images are alike if asked.
#[derive(Clone, Copy, Default)]
pub struct Plane {
    pub side: i32,
    pub goal: (i32, i32),
    pub is_symmetric: bool,
    pub is_guided: bool,
}

impl Plane {
    pub fn endless() -> Self {
        Self { side: i32::MAX, goal: (1 << 30, 1 << 30), ..Self::default() }
    }
}

impl Puzzle for Plane {
    type State = (i32, i32);
    type Move = (i32, i32);
    type Cost = u32;

    fn start(&self) -> (i32, i32) {
        (0, 0)
    }
    fn moves(&self, &(x, y): &(i32, i32), out: &mut impl Moves<(i32, i32), (i32, i32)>) {
        for (across, down) in [(1, 0), (0, 1), (-1, 0), (0, -1)] {
            if (0..self.side).contains(&(x + across)) && (0..self.side).contains(&(y + down)) {
                out.add((across, down), (x + across, y + down));
            }
        }
    }
    fn is_goal(&self, &point: &(i32, i32)) -> bool {
        point == self.goal
    }
    fn cost(&self, _: &(i32, i32), _: &(i32, i32), &(x, y): &(i32, i32)) -> u32 {
        1 + ((x ^ y) as u32).wrapping_mul(x.wrapping_add(y) as u32) % 3
    }
    fn heuristic(&self, &(x, y): &(i32, i32)) -> u32 {
        if self.is_guided { x.abs_diff(self.goal.0) + y.abs_diff(self.goal.1) } else { 0 }
    }
    fn symmetry(&self) -> Option<&impl puzzle_search::puzzle::Symmetry<(i32, i32)>> {
        self.is_symmetric.then_some(self)
    }
    fn reverse(&self) -> Option<&impl Reverse<(i32, i32), (i32, i32)>> {
        Some(self)
    }
    fn features(&self) -> Option<&impl Features<(i32, i32)>> {
        Some(self)
    }
}

impl puzzle_search::puzzle::Symmetry<(i32, i32)> for Plane {
    fn canonical(&self, &(x, y): &(i32, i32)) -> (i32, i32) {
        (x.min(y), x.max(y))
    }
}

impl Reverse<(i32, i32), (i32, i32)> for Plane {
    fn goals(&self) -> Vec<(i32, i32)> {
        vec![self.goal]
    }
    fn predecessors(&self, point: &(i32, i32), out: &mut impl Moves<(i32, i32), (i32, i32)>) {
        puzzle_search::puzzle::for_each_move(self, point, |(across, down), other| out.add((-across, -down), other));
    }
}

impl Features<(i32, i32)> for Plane {
    fn fact_count(&self) -> usize {
        1 << 21
    }
    fn facts(&self, &(x, y): &(i32, i32), out: &mut Vec<u32>) {
        out.extend([x as u32 % (1 << 20), (1 << 20) + y as u32 % (1 << 20)]);
    }
}

/// A game of chance as a table. Each state has its choices, and each choice a reward and its outcomes.
#[derive(Clone, Debug)]
pub struct Casino {
    pub choices: Vec<Vec<Choice>>,
    pub payoffs: Vec<f64>,
}

pub type Choice = (f64, Vec<(f64, usize)>);

impl Casino {
    /// With `cycles`, any choice may lead back, but each also has a chance of ending the game.
    pub fn random(seed: u64, cycles: bool) -> Self {
        let mut dice = Dice::new(seed);
        let states = 3 + dice.below(10);
        let choice = |dice: &mut Dice, from: usize| {
            let odds = 0.1 + 0.5 * dice.fraction();
            let mut onward = || if cycles { dice.below(states) } else { from + 1 + dice.below(states - from - 1) };
            let outcomes = vec![(odds, onward()), (0.8 - odds, onward()), (0.2, states - 1)];
            (dice.fraction() * 4.0 - 2.0, outcomes)
        };
        let count = |dice: &mut Dice, from: usize| {
            if from == states - 1 { 0 } else { dice.below(4).max(usize::from(from == 0)) }
        };
        let choices =
            (0..states).map(|from| (0..count(&mut dice, from)).map(|_| choice(&mut dice, from)).collect()).collect();
        Self { choices, payoffs: (0..states).map(|_| dice.fraction() * 20.0 - 10.0).collect() }
    }

    /// The value of each choice in each state, by plain sweeps.
    pub fn plain_values(&self) -> Vec<Vec<f64>> {
        let (mut values, mut by_choice) = (self.payoffs.clone(), Vec::new());
        for _ in 0..400 {
            let value = |(reward, outcomes): &Choice| {
                reward + outcomes.iter().map(|&(odds, to)| odds * values[to]).sum::<f64>()
            };
            by_choice = self.choices.iter().map(|choices| choices.iter().map(value).collect::<Vec<_>>()).collect();
            let best =
                |(choices, &payoff): (&Vec<f64>, &f64)| choices.iter().copied().reduce(f64::max).unwrap_or(payoff);
            values = by_choice.iter().zip(&self.payoffs).map(best).collect();
        }
        by_choice
    }
}

impl Puzzle for Casino {
    type State = usize;
    type Move = usize;
    type Cost = u32;

    fn start(&self) -> usize {
        0
    }
    fn moves(&self, &state: &usize, out: &mut impl Moves<usize, usize>) {
        (0..self.choices[state].len()).for_each(|choice| out.add(choice, state));
    }
    fn is_goal(&self, _: &usize) -> bool {
        false
    }
    fn chance(&self) -> Option<&impl Chance<usize, usize>> {
        Some(self)
    }
}

impl Chance<usize, usize> for Casino {
    type After = (usize, usize);

    fn afterstate(&self, &choice: &usize, state: usize) -> (usize, usize) {
        (state, choice)
    }
    fn outcomes(&self, &(state, choice): &(usize, usize), out: &mut impl Outcomes<usize>) {
        self.choices[state][choice].1.iter().for_each(|&(odds, next)| out.add(odds, next));
    }
    fn reward(&self, &state: &usize, &choice: &usize, _: &(usize, usize)) -> f64 {
        self.choices[state][choice].0
    }
    fn payoff(&self, &state: &usize) -> f64 {
        self.payoffs[state]
    }
    fn learnable(&self) -> Option<&impl Learnable<usize, (usize, usize)>> {
        Some(self)
    }
}

impl Learnable<usize, (usize, usize)> for Casino {
    fn weight_count(&self) -> usize {
        4 * self.choices.len()
    }
    fn active_weights(&self, &(state, choice): &(usize, usize), out: &mut impl Extend<u32>) {
        out.extend([(4 * state + choice) as u32]);
    }
}
