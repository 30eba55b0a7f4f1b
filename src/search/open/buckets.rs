//! A bucket queue (Dial 1969) for integer priorities that lie close together, with a stack for each estimate.

use std::cell::Cell;
use std::collections::VecDeque;

use crate::registry::NodeId;

/// The widest span of priorities.
const MOST_LAYERS: u64 = 2048;
/// Estimates from this up share one stack. Last in, first out still favours the deepest of them.
pub(super) const LARGEST_ESTIMATE: u64 = 63;

/// A thread keeps this many empty layers for its next search, unless they have room for more than so many nodes.
const KEPT_LAYERS: usize = 64;
const MOST_ROOM_KEPT: usize = 1 << 15;

thread_local! {
    /// Allocating the stacks takes a fifth of a search of some hundred nodes.
    static SPARE_LAYERS: Cell<Vec<Layer>> = const { Cell::new(Vec::new()) };
}

/// The nodes of one priority.
#[derive(Default)]
struct Layer {
    /// From the largest estimate down, so that large ones need only the first.
    stacks: Vec<Vec<NodeId>>,
    /// A bit for each stack that holds a node.
    filled: u64,
}

#[derive(Default)]
pub(super) struct Buckets {
    /// From the priority `least` up. The first is never empty.
    layers: VecDeque<Layer>,
    least: u64,
    spare: Vec<Layer>,
}

impl Buckets {
    /// With the thread's spare layers.
    pub fn recycled() -> Self {
        Self { spare: SPARE_LAYERS.try_with(Cell::take).unwrap_or_default(), ..Self::default() }
    }

    /// Leaves its layers for the thread's next search.
    pub fn recycle(&mut self) {
        let mut kept = std::mem::take(&mut self.spare);
        kept.extend(self.layers.drain(..));
        kept.truncate(KEPT_LAYERS);
        let mut room = 0;
        for layer in &mut kept {
            layer.filled = 0;
            for stack in &mut layer.stacks {
                stack.clear();
                room += stack.capacity();
            }
        }
        if room <= MOST_ROOM_KEPT {
            let _ = SPARE_LAYERS.try_with(|spare| spare.set(kept));
        }
    }

    fn add_layers(&mut self, key: u64) -> bool {
        if self.layers.is_empty() {
            self.least = key;
        }
        if key.max(self.least.saturating_add(self.layers.len() as u64)) - key.min(self.least) > MOST_LAYERS {
            return false;
        }
        while key < self.least {
            self.layers.push_front(self.spare.pop().unwrap_or_default());
            self.least -= 1;
        }
        while key - self.least >= self.layers.len() as u64 {
            self.layers.push_back(self.spare.pop().unwrap_or_default());
        }
        true
    }

    /// Adds the node, unless its priority lies too far from the others.
    #[inline(always)]
    pub fn push(&mut self, key: u64, estimate: u32, id: NodeId) -> bool {
        if key.wrapping_sub(self.least) >= self.layers.len() as u64 && !self.add_layers(key) {
            return false;
        }
        let layer = &mut self.layers[(key - self.least) as usize];
        let stack = LARGEST_ESTIMATE as usize - estimate as usize;
        if stack >= layer.stacks.len() {
            layer.stacks.resize_with(stack + 1, Vec::new);
        }
        layer.stacks[stack].push(id);
        layer.filled |= 1 << stack;
        true
    }

    #[inline(always)]
    pub fn least(&self) -> Option<u64> {
        (!self.layers.is_empty()).then_some(self.least)
    }

    #[inline(always)]
    pub fn pop(&mut self) -> Option<NodeId> {
        let layer = self.layers.front_mut()?;
        let top = layer.filled.ilog2();
        let stack = &mut layer.stacks[top as usize];
        let id = stack.pop();
        if stack.is_empty() {
            layer.filled ^= 1 << top;
            if layer.filled == 0 {
                self.drop_empty_layers();
            }
        }
        id
    }

    #[inline(always)]
    pub fn upcoming(&self, pops: usize) -> Option<NodeId> {
        let layer = self.layers.front()?;
        layer.stacks[layer.filled.ilog2() as usize].iter().nth_back(pops).copied()
    }

    /// Orders the stack that the large estimates of the least priority share, with the greatest `rank` on top.
    pub fn sort_ties(&mut self, rank: &dyn Fn(NodeId) -> u64) {
        if let Some(shared) = self.layers.front_mut().and_then(|layer| layer.stacks.first_mut()) {
            shared.sort_by_key(|&id| rank(id));
        }
    }

    /// Every node with its priority.
    pub fn drain(&mut self) -> impl Iterator<Item = (u64, NodeId)> {
        let layers = self.layers.drain(..).zip(self.least..=u64::MAX);
        layers.flat_map(|(layer, key)| layer.stacks.into_iter().flatten().map(move |id| (key, id)))
    }

    fn drop_empty_layers(&mut self) {
        while self.layers.front().is_some_and(|layer| layer.filled == 0) {
            self.spare.extend(self.layers.pop_front());
            self.least += 1;
        }
    }
}
