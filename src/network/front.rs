//! One direction of Dijkstra's search on a numbered graph. It is used again and again, so it clears only what it has touched.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::graph::{FAR, NONE};
use crate::machine::prefer_huge_pages;
use crate::puzzle::Key;

#[derive(Clone, Copy)]
struct Label {
    cost: Key,
    parent: u32,
    is_open: bool,
}

const UNREACHED: Label = Label { cost: FAR, parent: NONE, is_open: false };

/// On lines of the cache of its own, since threads have theirs side by side.
#[repr(align(128))]
pub(crate) struct Front {
    labels: Vec<Label>,
    /// The nodes that have a cost.
    pub touched: Vec<u32>,
    /// Each is a priority, a turn and a node. A node that was improved is here twice, and only its first turn counts.
    heap: BinaryHeap<Reverse<u128>>,
}

impl Front {
    pub const BYTES_A_NODE: usize = size_of::<Label>();

    pub fn new(nodes: usize) -> Self {
        let mut labels = Vec::with_capacity(nodes);
        prefer_huge_pages(&labels);
        labels.resize(nodes, UNREACHED);
        Self { labels, touched: Vec::new(), heap: BinaryHeap::new() }
    }

    #[inline]
    pub fn clear(&mut self) {
        self.touched.drain(..).for_each(|node| self.labels[node as usize] = UNREACHED);
        self.heap.clear();
    }

    #[inline(always)]
    pub fn cost(&self, node: u32) -> Key {
        self.labels[node as usize].cost
    }

    #[inline(always)]
    pub fn parent(&self, node: u32) -> u32 {
        self.labels[node as usize].parent
    }

    /// A node and those before it, back to the one at which its way began.
    pub fn line_from(&self, node: u32) -> impl Iterator<Item = u32> {
        std::iter::successors(Some(node), |&node| Some(self.parent(node)).filter(|&parent| parent != NONE))
    }

    /// Records a way to the node.
    #[inline(always)]
    pub fn set(&mut self, node: u32, cost: Key, parent: u32) {
        let label = &mut self.labels[node as usize];
        if label.cost == FAR {
            self.touched.push(node);
        }
        (label.cost, label.parent) = (cost, parent);
    }

    /// Of equal priorities the oldest goes first, so that a search among free edges stays near its source.
    #[inline(always)]
    pub fn open(&mut self, node: u32, priority: Key) {
        self.open_with_turn(node, priority, self.touched.len() as u32);
    }

    /// Of equal priorities the least `turn` goes first.
    #[inline(always)]
    pub fn open_with_turn(&mut self, node: u32, priority: Key, turn: u32) {
        self.labels[node as usize].is_open = true;
        self.heap.push(Reverse(u128::from(priority) << 64 | u128::from(turn) << 32 | u128::from(node)));
    }

    /// Records the way and opens the node, if the way is cheaper than any so far. Says whether it is.
    #[inline(always)]
    pub fn relax(&mut self, node: u32, cost: Key, parent: u32) -> bool {
        let is_cheaper = cost < self.cost(node);
        if is_cheaper {
            self.set(node, cost, parent);
            self.open(node, cost);
        }
        is_cheaper
    }

    /// No open node has a lower priority. It is [`FAR`] only if none is open.
    #[inline(always)]
    pub fn least(&self) -> Key {
        self.heap.peek().map_or(FAR, |best| (best.0 >> 64) as Key)
    }

    /// Closes the best open node, if its priority is below `ceiling`, and gives it with its cost.
    #[inline(always)]
    pub fn pop_below(&mut self, ceiling: Key) -> Option<(u32, Key)> {
        while self.least() < ceiling {
            let node = self.heap.pop()?.0 as u32;
            let label = &mut self.labels[node as usize];
            if std::mem::take(&mut label.is_open) {
                return Some((node, label.cost));
            }
        }
        None
    }

    /// Makes the nodes from `first` on that have a cost the only ones that are open.
    pub fn reopen_from(&mut self, first: u32) {
        self.heap.clear();
        for place in 0..self.touched.len() {
            let node = self.touched[place];
            if node >= first {
                self.open(node, self.cost(node));
            }
        }
    }
}
