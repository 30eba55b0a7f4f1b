//! A contraction hierarchy, and its queries. Some cheapest route between any two nodes goes up, perhaps through the core, and then down.

mod query;
mod shortcuts;
mod table;

use std::ops::Range;

pub(super) use shortcuts::Shortcuts;

use super::front::Front;
use super::graph::{FAR, Sums};
use crate::puzzle::Key;

/// Its nodes are known by their ranks.
pub(super) struct Hierarchy {
    pub sums: Sums,
    /// Of each node of the graph.
    pub ranks: Vec<u32>,
    /// The nodes from this rank on were not contracted.
    pub core: u32,
    /// Where each node's arcs begin, and then where the last end. An arc leads to a higher rank, or is within the core.
    pub firsts: Vec<u32>,
    pub heads: Vec<u32>,
    /// Of the way out along each arc, and of the way back in.
    pub costs: Vec<[Key; 2]>,
    pub edges: Vec<[u32; 2]>,
    pub shortcuts: Shortcuts,
    /// Whether a shortcut may pass a node twice.
    pub may_loop: bool,
}

impl Hierarchy {
    pub fn bytes(&self) -> usize {
        8 * self.ranks.len() + 28 * self.heads.len() + 16 * self.shortcuts.len()
    }

    /// How many nodes were not contracted.
    pub fn core_len(&self) -> usize {
        self.ranks.len() - self.core as usize
    }

    #[inline(always)]
    fn arcs(&self, node: u32) -> Range<usize> {
        self.firsts[node as usize] as usize..self.firsts[node as usize + 1] as usize
    }

    /// Relaxes a node's arcs for a search that goes forwards, as `way` 0, or backwards. It tells `improved` of each cheaper way.
    ///
    /// A node is *stalled* if a higher one has a cheaper way down to it. No cheapest route then goes up through it, and this returns false.
    #[inline(always)]
    fn expand(
        &self,
        front: &mut Front,
        way: usize,
        (node, so_far): (u32, Key),
        mut improved: impl FnMut(u32, Key),
    ) -> bool {
        let arcs = self.arcs(node);
        let arcs = self.heads[arcs.clone()].iter().zip(&self.costs[arcs]);
        let stalls = |(&head, costs): (&u32, &[Key; 2])| {
            let (above, down) = (front.cost(head), costs[1 - way]);
            (above.max(down) < so_far) & (self.sums.add(above, down) < so_far)
        };
        if arcs.clone().any(stalls) {
            return false;
        }
        for (&head, costs) in arcs.filter(|(_, costs)| costs[way] != FAR) {
            let cost = self.sums.add(so_far, costs[way]);
            if front.relax(head, cost, node) {
                improved(head, cost);
            }
        }
        true
    }
}
