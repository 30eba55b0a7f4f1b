//! A large random graph that is never stored, and the truth about it from `pathfinding`.

use pathfinding::prelude::{bfs, dijkstra, dijkstra_all};
use puzzle_search::puzzle::{Fingerprint, Packing};
use puzzle_search::{Moves, Puzzle};

/// Its moves go one way, some are free, and its heuristic is admissible but not consistent.
#[derive(Clone)]
pub struct Tangle {
    pub size: u32,
    pub seed: u32,
    pub start: u32,
    pub goal: u32,
    /// The width of its packing. Without one, the lengths differ.
    pub width: Option<usize>,
    /// The expansion of this node panics.
    pub trap: Option<u32>,
    estimates: Vec<u32>,
}

impl Tangle {
    /// Its goal is the node that is dearest to reach.
    pub fn new(size: u32, seed: u32, width: Option<usize>) -> Self {
        let mut tangle = Self { size, seed, start: 0, goal: 0, width, trap: None, estimates: Vec::new() };
        let costs = dijkstra_all(&0, |&node| tangle.edges(node));
        tangle.goal = *costs.iter().max_by_key(|&(node, &(_, cost))| (cost, node)).unwrap().0;
        let mut into = vec![Vec::new(); size as usize];
        (0..size).for_each(|node| {
            tangle.edges(node).into_iter().for_each(|(to, cost)| into[to as usize].push((node, cost)))
        });
        let rest = dijkstra_all(&tangle.goal, |&node| into[node as usize].clone());
        let estimate = |node| rest.get(&node).map_or(0, |&(_, cost)| cost.min(tangle.hash(node, 9) % 5));
        tangle.estimates = (0..size).map(estimate).collect();
        tangle
    }

    fn hash(&self, node: u32, salt: u32) -> u32 {
        let word = (u64::from(node) << 32 | u64::from(self.seed << 8 | salt)).wrapping_mul(0x9e37_79b9_7f4a_7c15);
        ((word ^ word >> 32).wrapping_mul(0xbf58_476d_1ce4_e5b9) >> 32) as u32
    }

    fn edges(&self, node: u32) -> [(u32, u32); 3] {
        [0, 1, 2].map(|edge| (self.hash(node, edge) % self.size, self.hash(node, edge + 3) % 4))
    }

    pub fn layers(&self) -> Vec<u64> {
        let mut layers = vec![1];
        for (_, (_, depth)) in dijkstra_all(&self.start, |&node| self.edges(node).map(|(to, _)| (to, 1))) {
            layers.resize(layers.len().max(depth + 1), 0);
            layers[depth] += 1;
        }
        layers
    }

    pub fn fewest_moves(&self) -> usize {
        bfs(&self.start, |&node| self.edges(node).map(|(to, _)| to), |&node| node == self.goal).unwrap().len() - 1
    }

    pub fn least_cost(&self) -> u32 {
        dijkstra(&self.start, |&node| self.edges(node), |&node| node == self.goal).unwrap().1
    }
}

impl Puzzle for Tangle {
    type State = u32;
    type Move = u32;
    type Cost = u32;

    fn start(&self) -> u32 {
        self.start
    }
    fn moves(&self, &node: &u32, out: &mut impl Moves<u32, u32>) {
        assert!(Some(node) != self.trap, "the trap has sprung");
        self.edges(node).into_iter().for_each(|(to, cost)| out.add(cost, to));
    }
    fn is_goal(&self, &node: &u32) -> bool {
        node == self.goal
    }
    fn cost(&self, _: &u32, &cost: &u32, _: &u32) -> u32 {
        cost
    }
    fn heuristic(&self, &node: &u32) -> u32 {
        self.estimates[node as usize]
    }
    fn fingerprint(&self) -> Option<Fingerprint> {
        Some(Fingerprint::of((self.size, self.seed, self.goal)))
    }
    fn packing(&self) -> Option<&impl Packing<u32>> {
        Some(self)
    }
}

/// The node's number comes last, after bytes that tell few nodes apart.
impl Packing<u32> for Tangle {
    fn pack(&self, &node: &u32, out: &mut Vec<u8>) {
        let padding = self.width.unwrap_or(3 + node as usize % 7 * 6) - 3;
        out.resize(out.len() + padding, (node % 3 * 127) as u8);
        out.extend_from_slice(&node.to_le_bytes()[..3]);
    }
    fn unpack(&self, bytes: &[u8]) -> u32 {
        let [low, middle, high] = *bytes.last_chunk().unwrap();
        u32::from_le_bytes([low, middle, high, 0])
    }
    fn width(&self) -> Option<usize> {
        self.width
    }
}
