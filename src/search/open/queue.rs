//! A priority queue that changes its form as it grows: a sorted vector, then buckets or a ladder.

use std::cmp::Reverse;

use super::buckets::{Buckets, LARGEST_ESTIMATE};
use super::ladder::Ladder;
use crate::Cost;
use crate::puzzle::{CostKind, Key};
use crate::registry::{Budget, NodeId};

/// Up to this many nodes, a sorted vector is the quickest.
const MOST_SORTED: usize = 24;
/// How many nodes ahead of its turn a node is loaded.
const AHEAD: usize = 6;
/// Floats that differ only in these bits tie, so that the newest wins and not the rounding of a sum.
const NOISE: u64 = (1 << 11) - 1;

/// An integer priority's place in a rank, above the estimate.
const SHIFT: u32 = LARGEST_ESTIMATE.count_ones();

/// A node in the sorted vector. One comparison of ranks orders two.
#[derive(Clone, Copy)]
struct Entry {
    rank: u64,
    id: NodeId,
}

#[derive(Clone, Copy, PartialEq)]
enum Form {
    Sorted,
    Buckets,
    /// For floats, and for integers that spread too far.
    Ladder,
}

/// Nodes by the keys of their priorities.
pub(crate) struct Queue {
    /// Which of the next three holds the nodes. As one enum they were slower to tell apart.
    form: Form,
    /// With the best last.
    sorted: Vec<Entry>,
    buckets: Buckets,
    ladder: Option<Box<Ladder>>,
    /// These count only beyond the first form.
    len: usize,
    longest: usize,
    most_sorted: usize,
    is_integer: bool,
}

impl Queue {
    #[inline]
    pub fn new(kind: CostKind, budget: &impl Budget) -> Self {
        Self {
            form: Form::Sorted,
            sorted: Vec::with_capacity(MOST_SORTED),
            buckets: Buckets::default(),
            ladder: None,
            len: 0,
            longest: 0,
            most_sorted: budget.threshold(MOST_SORTED),
            is_integer: kind.is_integer,
        }
    }

    #[inline(always)]
    pub fn len(&self) -> usize {
        self.sorted.len() + self.len
    }

    /// An upper estimate of its bytes: vectors are seldom full, and keep their size when they empty.
    #[inline(always)]
    pub fn size(&self) -> usize {
        self.longest * if self.form == Form::Buckets { 6 } else { 24 }
    }

    #[inline(always)]
    pub fn push(&mut self, id: NodeId, priority: Key, estimate: Key) {
        self.push_as(self.is_integer, id, priority, estimate);
    }

    /// The same for a caller that may know the kind of cost when it is compiled.
    #[inline(always)]
    pub fn push_as(&mut self, is_integer: bool, id: NodeId, priority: Key, estimate: Key) {
        // A subnormal float has no digits to spare.
        let key = if is_integer || priority < f64::MIN_POSITIVE.to_bits() { priority } else { priority & !NOISE };
        let estimate = if is_integer { estimate.min(LARGEST_ESTIMATE) } else { 0 };
        if self.form == Form::Sorted {
            if self.sorted.len() < self.most_sorted && (!is_integer || key.leading_zeros() >= SHIFT) {
                return insert_sorted(
                    &mut self.sorted,
                    Entry { rank: if is_integer { key << SHIFT | estimate } else { key }, id },
                );
            }
            self.leave_sorted();
        }
        self.push_unsorted(key, estimate, id);
    }

    /// A number that orders nodes as this queue does, and whose last byte is 0, unless the priority is too large for that.
    #[inline(always)]
    pub fn short_rank<C: Cost>(priority: C, estimate: C) -> Option<u64> {
        let key = priority.key();
        if C::IS_INTEGER {
            (key.leading_zeros() >= SHIFT + 8).then(|| (key << SHIFT | estimate.key().min(LARGEST_ESTIMATE)) << 8)
        } else {
            (key == 0 || key >= f64::MIN_POSITIVE.to_bits()).then_some(key & !NOISE)
        }
    }

    #[inline(always)]
    fn push_unsorted(&mut self, key: Key, estimate: u64, id: NodeId) {
        self.len += 1;
        self.longest = self.longest.max(self.len);
        if let Some(ladder) = &mut self.ladder {
            ladder.push(key, id);
        } else if !self.buckets.push(key, estimate as u32, id) {
            self.take_ladder().push(key, id);
        }
    }

    #[cold]
    fn leave_sorted(&mut self) {
        self.form = Form::Buckets;
        if self.is_integer {
            self.buckets = Buckets::recycled();
        } else {
            self.take_ladder();
        }
        for Entry { rank, id } in std::mem::take(&mut self.sorted) {
            self.push_unsorted(self.key_of(rank), if self.is_integer { rank & LARGEST_ESTIMATE } else { 0 }, id);
        }
    }

    /// Moves the buckets' nodes to a ladder.
    #[cold]
    fn take_ladder(&mut self) -> &mut Ladder {
        let ladder = self.ladder.insert(Box::new(Ladder::new(self.is_integer)));
        std::mem::take(&mut self.buckets).drain().for_each(|(key, id)| ladder.push(key, id));
        self.form = Form::Ladder;
        ladder
    }

    #[inline(always)]
    fn key_of(&self, rank: u64) -> Key {
        rank >> if self.is_integer { SHIFT } else { 0 }
    }

    /// The sort key of the least priority. A float's is rounded down a little.
    #[inline(always)]
    pub fn least(&mut self) -> Option<u64> {
        match self.form {
            Form::Sorted => self.sorted.last().map(|best| self.key_of(best.rank)),
            Form::Buckets => self.buckets.least(),
            _ => self.ladder.as_mut().filter(|_| self.len > 0).map(|ladder| ladder.least()),
        }
    }

    #[inline(always)]
    pub fn pop(&mut self) -> Option<NodeId> {
        if self.form == Form::Sorted {
            return self.sorted.pop().map(|best| best.id);
        }
        self.len = self.len.checked_sub(1)?;
        if self.form == Form::Buckets { self.buckets.pop() } else { self.ladder.as_mut()?.pop() }
    }

    /// Orders the nodes of the least priority that their estimates did not, so that the greatest `rank` comes first.
    pub fn sort_ties(&mut self, rank: &dyn Fn(NodeId) -> u64) {
        let Some(least) = self.least() else { return };
        let first_tie = self.sorted.partition_point(|entry| self.key_of(entry.rank) > least);
        self.sorted[first_tie..].sort_by_key(|entry| (Reverse(entry.rank), rank(entry.id)));
        self.buckets.sort_ties(rank);
        self.ladder.iter_mut().for_each(|ladder| ladder.sort_ties(rank));
    }

    /// A node that is likely to be popped soon, so that its state can be loaded early.
    #[inline(always)]
    pub fn upcoming(&self) -> Option<NodeId> {
        match &self.ladder {
            Some(ladder) => ladder.upcoming(AHEAD),
            None => self.buckets.upcoming(AHEAD),
        }
    }
}

impl Drop for Queue {
    fn drop(&mut self) {
        if self.form == Form::Buckets {
            self.buckets.recycle();
        }
    }
}

/// A new node is seldom far from the best, so this searches from that end.
#[inline(always)]
fn insert_sorted(sorted: &mut Vec<Entry>, entry: Entry) {
    sorted.push(entry);
    let (sorted, mut at) = (&mut sorted[..], 0);
    for below in (0..sorted.len() - 1).rev() {
        if sorted[below].rank >= entry.rank {
            at = below + 1;
            break;
        }
        sorted[below + 1] = sorted[below];
    }
    sorted[at] = entry;
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use super::*;
    use crate::engine::{Context, Setup};
    use crate::puzzle::Dice;

    /// Priorities drift upwards by steps of changing size, with jumps back, beside a sorted set.
    fn pops_in_order<C: Cost>(step_sizes: [f64; 3]) {
        let (mut open, mut sorted, mut dice) =
            (Queue::new(CostKind::of::<C>(), &&Context::new(Setup::default())), BTreeSet::new(), Dice::new(5));
        let (mut floor, mut priorities) = (0.0, Vec::new());
        for round in 0..60_000 {
            let size = step_sizes[round / 20_000];
            for _ in 0..dice.below(if round % 5000 < 3000 { 4 } else { 2 }) {
                let step = if dice.below(50) == 0 { -size } else { size } * dice.below(1024) as f64 / 64.0;
                let priority = C::from_f64((floor + step).max(0.0));
                open.push(NodeId::at(priorities.len()), priority.key(), C::from_f64(dice.below(100) as f64).key());
                sorted.insert((priority.key(), priorities.len()));
                priorities.push(priority);
            }
            let least = sorted.first().map(|first| first.0);
            assert_eq!(open.least(), least);
            if let Some(id) = open.pop() {
                assert!(sorted.remove(&(least.unwrap(), id.index())));
                floor = priorities[id.index()].to_f64();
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
