//! One query on a graph.

use puzzle_search::plugin::{Frame, Notation};
use puzzle_search::puzzle::{Dense, Fingerprint, Network, Reverse};
use puzzle_search::{Cost, Moves, Puzzle};

use super::Digraph;

/// The puzzle of crossing a [`Digraph`]. A state is a node's number, and a move is that of the node that it leads to.
#[derive(Clone, Debug)]
pub struct Trip<'a, C> {
    graph: &'a Digraph<C>,
    start: u32,
    goal: u32,
}

impl<C: Cost> Digraph<C> {
    /// The puzzle of getting from one [node](Digraph::node) to another.
    ///
    /// # Panics
    ///
    /// If either is another graph's.
    pub fn trip(&self, start: u32, goal: u32) -> Trip<'_, C> {
        assert!((start.max(goal) as usize) < self.node_count(), "the graph has no node {}", start.max(goal));
        Trip { graph: self, start, goal }
    }
}

impl<C: Cost> Puzzle for Trip<'_, C> {
    type State = u32;
    type Move = u32;
    type Cost = C;

    fn start(&self) -> u32 {
        self.start
    }

    #[inline(always)]
    fn moves(&self, &node: &u32, out: &mut impl Moves<u32, u32>) {
        self.graph.out.of(node).iter().for_each(|&(head, cost)| out.add_with_cost(head, head, cost));
    }

    #[inline(always)]
    fn is_goal(&self, &node: &u32) -> bool {
        node == self.goal
    }

    fn dense(&self) -> Option<&impl Dense<u32>> {
        Some(self)
    }

    fn reverse(&self) -> Option<&impl Reverse<u32, u32>> {
        Some(self)
    }

    fn network(&self) -> Option<&impl Network<u32>> {
        Some(self)
    }
}

impl<C: Cost> Dense<u32> for Trip<'_, C> {
    #[inline]
    fn index_count(&self) -> usize {
        self.graph.node_count()
    }

    #[inline(always)]
    fn index(&self, &node: &u32) -> usize {
        node as usize
    }
}

impl<C: Cost> Reverse<u32, u32> for Trip<'_, C> {
    fn goals(&self) -> Vec<u32> {
        vec![self.goal]
    }

    #[inline]
    fn predecessors(&self, &node: &u32, out: &mut impl Moves<u32, u32>) {
        self.graph.edges_into(node).iter().for_each(|&(tail, cost)| out.add_with_cost(node, tail, cost));
    }
}

impl<C: Cost> Network<u32> for Trip<'_, C> {
    fn nodes(&self) -> Vec<u32> {
        (0..self.graph.node_count() as u32).collect()
    }

    fn targets(&self) -> Vec<u32> {
        vec![self.goal]
    }

    fn identity(&self) -> Option<Fingerprint> {
        Some(self.graph.identity())
    }
}

impl<C: Cost> Notation for Trip<'_, C> {
    fn title(&self) -> Option<String> {
        Some(format!("{} to {}", self.write_state(&self.start), self.write_state(&self.goal)))
    }

    fn describe(&self) -> Option<String> {
        Some(self.graph.about.clone())
    }

    fn name_move(&self, node: &u32) -> String {
        self.write_state(node)
    }

    fn write_answer(&self, names: &[String], _: &u32) -> String {
        names.join(", ")
    }

    fn write_state(&self, &node: &u32) -> String {
        self.graph.name(node)
    }

    /// The stops, each with the cost so far.
    fn draw(&self, states: &[u32], _: &[u32]) -> Vec<Frame> {
        let cost = |pair: &[u32]| {
            self.graph.out.of(pair[0]).iter().find(|edge| edge.0 == pair[1]).map_or(0.0, |edge| edge.1.to_f64())
        };
        let sums = [0.0].into_iter().chain(states.windows(2).map(cost)).scan(0.0, |sum, cost| {
            *sum += cost;
            Some(format!("{sum:.6}").trim_end_matches('0').trim_end_matches('.').to_owned())
        });
        let sums = Vec::from_iter(sums);
        let width = sums.iter().map(String::len).max().unwrap_or(0);
        let stop = |(node, sum)| format!("{sum:>width$}  {}", self.write_state(node));
        vec![Frame::from_text(&Vec::from_iter(states.iter().zip(&sums).map(stop)).join("\n"))]
    }
}
