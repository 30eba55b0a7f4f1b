//! A priority queue that changes its form as it grows: a sorted vector, then buckets or a ladder.

use std::cmp::Reverse;

use super::buckets::{Buckets, LARGEST_ESTIMATE};
use super::ladder::Ladder;
use crate::puzzle::{CostKind, Key};
use crate::registry::{Budget, NodeId};

/// Up to this many nodes, a sorted vector is the quickest.
const MOST_SORTED: usize = 48;
/// How many nodes ahead of its turn a node is loaded.
const AHEAD: usize = 6;
/// Floats that differ only in these bits tie, so that the newest wins and not the rounding of a sum.
const NOISE: u64 = (1 << 11) - 1;

#[derive(Clone, Copy)]
struct Entry {
    key: u64,
    estimate: u32,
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
        // A subnormal float has no digits to spare.
        let is_exact = self.is_integer || priority < f64::MIN_POSITIVE.to_bits();
        let key = if is_exact { priority } else { priority & !NOISE };
        let estimate = if self.is_integer { estimate.min(LARGEST_ESTIMATE) as u32 } else { 0 };
        if self.form == Form::Sorted {
            insert_sorted(&mut self.sorted, Entry { key, estimate, id });
            if self.sorted.len() >= self.most_sorted {
                self.leave_sorted();
            }
            return;
        }
        self.len += 1;
        self.longest = self.longest.max(self.len);
        if let Some(ladder) = &mut self.ladder {
            ladder.push(key, id);
        } else if !self.buckets.push(key, estimate, id) {
            self.take_ladder(&[Entry { key, estimate, id }]);
        }
    }

    #[cold]
    fn leave_sorted(&mut self) {
        let entries = std::mem::take(&mut self.sorted);
        (self.form, self.len, self.longest) = (Form::Buckets, entries.len(), entries.len());
        let fits = |entry: &&Entry| self.is_integer && self.buckets.push(entry.key, entry.estimate, entry.id);
        let taken = entries.iter().take_while(fits).count();
        if taken < entries.len() {
            self.take_ladder(&entries[taken..]);
        }
    }

    /// Moves the buckets' nodes to a ladder, with the `rest` that they refused.
    #[cold]
    fn take_ladder(&mut self, rest: &[Entry]) {
        let (mut buckets, mut ladder) = (std::mem::take(&mut self.buckets), Box::new(Ladder::new(self.is_integer)));
        for (key, id) in buckets.drain().chain(rest.iter().map(|entry| (entry.key, entry.id))) {
            ladder.push(key, id);
        }
        (self.form, self.ladder) = (Form::Ladder, Some(ladder));
    }

    /// The sort key of the least priority. A float's is rounded down a little.
    #[inline(always)]
    pub fn least(&mut self) -> Option<u64> {
        match self.form {
            Form::Sorted => self.sorted.last().map(|best| best.key),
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
        let first_tie = self.sorted.partition_point(|entry| entry.key > least);
        self.sorted[first_tie..].sort_by_key(|entry| (Reverse(entry.estimate), rank(entry.id)));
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

/// A new node is seldom far from the best, so this searches from that end.
#[inline(always)]
fn insert_sorted(sorted: &mut Vec<Entry>, entry: Entry) {
    let rank = |entry: &Entry| u128::from(entry.key) << 64 | u128::from(entry.estimate);
    sorted.push(entry);
    let (sorted, mut at) = (&mut sorted[..], 0);
    for below in (0..sorted.len() - 1).rev() {
        if rank(&sorted[below]) >= rank(&entry) {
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
    use crate::Cost;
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
