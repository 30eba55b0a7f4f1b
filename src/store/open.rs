//! The open list: nodes by least priority. Ties go to the least estimate if priorities are small integers, then to the newest.

use std::collections::VecDeque;
use std::marker::PhantomData;

use super::ladder::Ladder;
use crate::Cost;

/// Integer priorities that span more than this go to the ladder.
const MOST_LAYERS: u64 = 2048;
/// Estimates from this up share one stack. Last in, first out still favours the deepest of them.
const LARGEST_ESTIMATE: u64 = 63;

/// The nodes of one integer priority, in a stack for each estimate.
#[derive(Default)]
struct Layer {
    /// From the largest estimate down, so that large ones need only the first.
    stacks: Vec<Vec<u32>>,
    /// A bit for each stack that holds a node.
    filled: u64,
}

pub(crate) struct Open<C> {
    /// From the priority `least` up. The first is never empty.
    layers: VecDeque<Layer>,
    least: u64,
    spare: Vec<Layer>,
    /// Replaces the layers for floats, and for integers that spread too far.
    ladder: Option<Ladder<C>>,
    len: usize,
    longest: usize,
    cost: PhantomData<C>,
}

impl<C: Cost> Open<C> {
    pub fn new() -> Self {
        let ladder = (!C::IS_INTEGER).then(Ladder::new);
        Self { layers: VecDeque::new(), least: 0, spare: Vec::new(), ladder, len: 0, longest: 0, cost: PhantomData }
    }

    #[inline(always)]
    pub fn len(&self) -> usize {
        self.len
    }

    /// An upper estimate: vectors are seldom full, and keep their size when they empty.
    #[inline(always)]
    pub fn bytes(&self) -> usize {
        self.longest * if self.ladder.is_some() { 24 } else { 6 }
    }

    #[inline(always)]
    pub fn push(&mut self, priority: C, estimate: C, id: u32) {
        self.len += 1;
        self.longest = self.longest.max(self.len);
        let key = priority.key();
        if C::IS_INTEGER && self.ladder.is_none() && key.wrapping_sub(self.least) >= self.layers.len() as u64 {
            self.reach(key);
        }
        if let Some(ladder) = &mut self.ladder {
            return ladder.push(priority, id);
        }
        let layer = &mut self.layers[(key - self.least) as usize];
        let stack = (LARGEST_ESTIMATE - estimate.key().min(LARGEST_ESTIMATE)) as usize;
        if stack >= layer.stacks.len() {
            layer.stacks.resize_with(stack + 1, Vec::new);
        }
        layer.stacks[stack].push(id);
        layer.filled |= 1 << stack;
    }

    /// Adds layers as far as `key`, or changes to the ladder.
    fn reach(&mut self, key: u64) {
        if self.layers.is_empty() {
            self.least = key;
        }
        if key.max(self.least.saturating_add(self.layers.len() as u64)) - key.min(self.least) > MOST_LAYERS {
            let ladder = self.ladder.insert(Ladder::new());
            for (offset, layer) in self.layers.drain(..).enumerate() {
                let priority = C::from_key(self.least + offset as u64);
                layer.stacks.into_iter().flatten().for_each(|id| ladder.push(priority, id));
            }
            return;
        }
        while key < self.least {
            self.layers.push_front(self.spare.pop().unwrap_or_default());
            self.least -= 1;
        }
        while key - self.least >= self.layers.len() as u64 {
            self.layers.push_back(self.spare.pop().unwrap_or_default());
        }
    }

    /// The sort key of the least priority, or `u64::MAX`. A float's is rounded down a little.
    #[inline(always)]
    pub fn least(&mut self) -> u64 {
        match &mut self.ladder {
            _ if self.len == 0 => u64::MAX,
            Some(ladder) => ladder.least(),
            None => self.least,
        }
    }

    #[inline(always)]
    pub fn pop(&mut self) -> Option<u32> {
        self.len = self.len.checked_sub(1)?;
        if let Some(ladder) = &mut self.ladder {
            return ladder.pop();
        }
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

    fn drop_empty_layers(&mut self) {
        while self.layers.front().is_some_and(|layer| layer.filled == 0) {
            self.spare.extend(self.layers.pop_front());
            self.least += 1;
        }
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use super::*;
    use crate::puzzle::Dice;

    /// Priorities drift upwards by steps of changing size, with jumps back, beside a sorted set.
    fn pops_in_order<C: Cost>(step_sizes: [f64; 3]) {
        let (mut open, mut sorted, mut dice) = (Open::<C>::new(), BTreeSet::new(), Dice::new(5));
        let (mut floor, mut priorities) = (0.0, Vec::new());
        for round in 0..60_000 {
            let size = step_sizes[round / 20_000];
            for _ in 0..dice.below(if round % 5000 < 3000 { 4 } else { 2 }) {
                let step = if dice.below(50) == 0 { -size } else { size } * dice.below(1024) as f64 / 64.0;
                let priority = C::from_f64((floor + step).max(0.0));
                open.push(priority, C::from_f64(dice.below(100) as f64), priorities.len() as u32);
                sorted.insert((priority.key(), priorities.len() as u32));
                priorities.push(priority);
            }
            let least = sorted.first().map_or(u64::MAX, |first| first.0);
            assert_eq!(open.least(), least);
            if let Some(id) = open.pop() {
                assert!(sorted.remove(&(least, id)));
                floor = priorities[id as usize].to_f64();
            }
        }
    }

    #[test]
    fn the_least_priority_comes_first_whatever_the_spread() {
        pops_in_order::<u32>([1.0, 2.0, 1.0]);
        pops_in_order::<u64>([1.0, 1e9, 1.0]);
        pops_in_order::<f64>([1.0, 1024.0, 0.125]);
    }
}
