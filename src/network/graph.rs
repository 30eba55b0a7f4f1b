//! A graph of numbered nodes, whose costs are keys.

use std::ops::Range;

use crate::puzzle::Key;

/// No node, or no edge.
pub(super) const NONE: u32 = u32::MAX;
/// The cost of a node that has not been reached, or of an arc that is not there.
pub(super) const FAR: Key = Key::MAX;

/// Sums in 64 bits, whatever the puzzle's type of cost, since a shortcut may cost more than any route that is asked for.
#[derive(Clone, Copy, Default)]
pub(crate) struct Sums {
    pub is_integer: bool,
}

impl Sums {
    /// A sum that overflows stays below [`FAR`], and above every cost.
    #[inline(always)]
    pub fn add(self, cost: Key, other: Key) -> Key {
        if self.is_integer {
            cost.saturating_add(other).min(FAR - 1)
        } else {
            (f64::from_bits(cost) + f64::from_bits(other)).to_bits()
        }
    }

    /// The difference, or 0 if that would be negative.
    #[inline(always)]
    pub fn subtract(self, cost: Key, other: Key) -> Key {
        match (cost > other, self.is_integer) {
            (false, _) => 0,
            (true, true) => cost - other,
            (true, false) => (f64::from_bits(cost) - f64::from_bits(other)).to_bits(),
        }
    }

    /// The greatest key that ties with `cost`. The same floats in another order round differently.
    #[inline(always)]
    pub fn greatest_tie(self, cost: Key) -> Key {
        // A subnormal float has no digits to spare.
        if self.is_integer || cost < f64::MIN_POSITIVE.to_bits() { cost } else { cost + 16 }
    }

    pub fn to_f64(self, cost: Key) -> f64 {
        if self.is_integer { cost as f64 } else { f64::from_bits(cost) }
    }
}

/// The edges of each node, one node after another.
#[derive(Default)]
pub(crate) struct Graph {
    pub sums: Sums,
    /// Where each node's edges begin, and then where the last end.
    pub firsts: Vec<u32>,
    pub heads: Vec<u32>,
    pub costs: Vec<Key>,
}

impl Graph {
    pub fn len(&self) -> usize {
        self.firsts.len() - 1
    }

    pub fn bytes(&self) -> usize {
        4 * self.firsts.len() + 12 * self.heads.len()
    }

    #[inline(always)]
    pub fn edges(&self, node: u32) -> Range<usize> {
        self.firsts[node as usize] as usize..self.firsts[node as usize + 1] as usize
    }

    /// The head and the cost of each of a node's edges.
    #[inline(always)]
    pub fn arcs(&self, node: u32) -> impl Iterator<Item = (u32, Key)> {
        let edges = self.edges(node);
        self.heads[edges.clone()].iter().copied().zip(self.costs[edges].iter().copied())
    }

    /// The same graph with each edge turned round, and each node's edges in the order of their heads.
    pub fn reversed(&self) -> Self {
        let mut firsts = vec![0; self.firsts.len() + 1];
        self.heads.iter().for_each(|&head| firsts[head as usize + 2] += 1);
        (1..firsts.len()).for_each(|node| firsts[node] += firsts[node - 1]);
        let (mut heads, mut costs) = (vec![0; self.heads.len()], vec![0; self.heads.len()]);
        for tail in 0..self.len() as u32 {
            for (head, cost) in self.arcs(tail) {
                let next = &mut firsts[head as usize + 1];
                (heads[*next as usize], costs[*next as usize]) = (tail, cost);
                *next += 1;
            }
        }
        firsts.pop();
        Self { sums: self.sums, firsts, heads, costs }
    }

    /// Whether a graph is the same as its `reversed`. It may miss that among parallel edges.
    pub fn is_symmetric(reversed: &Self) -> bool {
        let sorted = reversed.reversed();
        (&sorted.firsts, &sorted.heads, &sorted.costs) == (&reversed.firsts, &reversed.heads, &reversed.costs)
    }

    /// Whether a way that comes back to a node may seem to cost no more than one that does not.
    pub fn has_free_edges(&self) -> bool {
        let total: f64 = self.costs.iter().map(|&cost| self.sums.to_f64(cost)).sum();
        let is_lost = |cost: f64| if self.sums.is_integer { total >= FAR as f64 } else { cost < total * 1e-12 };
        self.costs.iter().min().is_some_and(|&least| least == 0 || is_lost(self.sums.to_f64(least)))
    }
}
