//! A priority queue that changes its form as it grows: a sorted vector, then buckets or a ladder.

use super::buckets::{Buckets, LARGEST_ESTIMATE};
use super::ladder::Ladder;
use crate::Cost;
use crate::kernel::{Budget, NodeId};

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

enum Form<C> {
    /// With the best last.
    Sorted(Vec<Entry>),
    Buckets(Buckets),
    /// For floats, and for integers that spread too far.
    Ladder(Box<Ladder<C>>),
}

/// Priorities go in as costs, and come out as their sort keys.
pub(crate) struct Queue<C> {
    form: Form<C>,
    len: usize,
    longest: usize,
    most_sorted: usize,
}

impl<C: Cost> Queue<C> {
    #[inline]
    pub fn new(budget: &impl Budget) -> Self {
        let most_sorted = budget.threshold(MOST_SORTED);
        Self { form: Form::Sorted(Vec::with_capacity(MOST_SORTED)), len: 0, longest: 0, most_sorted }
    }

    #[inline(always)]
    pub fn len(&self) -> usize {
        self.len
    }

    /// An upper estimate of its bytes: vectors are seldom full, and keep their size when they empty.
    #[inline(always)]
    pub fn size(&self) -> usize {
        self.longest * if matches!(self.form, Form::Buckets(_)) { 6 } else { 24 }
    }

    #[inline(always)]
    pub fn push(&mut self, id: NodeId, priority: C, estimate: C) {
        self.len += 1;
        self.longest = self.longest.max(self.len);
        // A subnormal float has no digits to spare.
        let is_exact = C::IS_INTEGER || priority.key() < f64::MIN_POSITIVE.to_bits();
        let key = if is_exact { priority.key() } else { priority.key() & !NOISE };
        let estimate = if C::IS_INTEGER { estimate.key().min(LARGEST_ESTIMATE) as u32 } else { 0 };
        match &mut self.form {
            Form::Sorted(sorted) if sorted.len() < self.most_sorted => {
                insert_sorted(sorted, Entry { key, estimate, id })
            }
            Form::Buckets(buckets) if C::IS_INTEGER => {
                if !buckets.push(key, estimate, id) {
                    self.change_form(key, estimate, id);
                }
            }
            Form::Ladder(ladder) => ladder.push(key, id),
            _ => self.change_form(key, estimate, id),
        }
    }

    #[cold]
    fn change_form(&mut self, key: u64, estimate: u32, id: NodeId) {
        let newest = Entry { key, estimate, id };
        let entries = match &mut self.form {
            Form::Sorted(sorted) => {
                insert_sorted(sorted, newest);
                let entries = std::mem::take(sorted);
                let mut buckets = Buckets::default();
                if C::IS_INTEGER && entries.iter().all(|entry| buckets.push(entry.key, entry.estimate, entry.id)) {
                    self.form = Form::Buckets(buckets);
                    return;
                }
                entries
            }
            Form::Buckets(buckets) => {
                let entries = buckets.drain().map(|(key, id)| Entry { key, estimate: 0, id });
                entries.chain([newest]).collect()
            }
            Form::Ladder(_) => unreachable!("a ladder takes any entry"),
        };
        let mut ladder = Box::new(Ladder::new());
        entries.into_iter().for_each(|entry| ladder.push(entry.key, entry.id));
        self.form = Form::Ladder(ladder);
    }

    /// The sort key of the least priority. A float's is rounded down a little.
    #[inline(always)]
    pub fn least(&mut self) -> Option<u64> {
        match &mut self.form {
            Form::Sorted(sorted) => sorted.last().map(|best| best.key),
            Form::Buckets(buckets) => buckets.least(),
            Form::Ladder(ladder) => (self.len > 0).then(|| ladder.least()),
        }
    }

    #[inline(always)]
    pub fn pop(&mut self) -> Option<NodeId> {
        self.len = self.len.checked_sub(1)?;
        match &mut self.form {
            Form::Sorted(sorted) => sorted.pop().map(|best| best.id),
            Form::Buckets(buckets) => buckets.pop(),
            Form::Ladder(ladder) => ladder.pop(),
        }
    }

    /// A node that is likely to be popped soon, so that its state can be loaded early.
    #[inline(always)]
    pub fn upcoming(&self) -> Option<NodeId> {
        match &self.form {
            Form::Sorted(_) => None,
            Form::Buckets(buckets) => buckets.upcoming(AHEAD),
            Form::Ladder(ladder) => ladder.upcoming(AHEAD),
        }
    }
}

/// A new node is seldom far from the best, so this searches from that end.
#[inline(always)]
fn insert_sorted(sorted: &mut Vec<Entry>, entry: Entry) {
    let rank = |entry: &Entry| u128::from(entry.key) << 64 | u128::from(entry.estimate);
    sorted.push(entry);
    let mut at = sorted.len() - 1;
    while at > 0 && rank(&sorted[at - 1]) < rank(&entry) {
        sorted[at] = sorted[at - 1];
        at -= 1;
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
            (Queue::<C>::new(&&Context::new(Setup::default())), BTreeSet::new(), Dice::new(5));
        let (mut floor, mut priorities) = (0.0, Vec::new());
        for round in 0..60_000 {
            let size = step_sizes[round / 20_000];
            for _ in 0..dice.below(if round % 5000 < 3000 { 4 } else { 2 }) {
                let step = if dice.below(50) == 0 { -size } else { size } * dice.below(1024) as f64 / 64.0;
                let priority = C::from_f64((floor + step).max(0.0));
                open.push(NodeId::at(priorities.len()), priority, C::from_f64(dice.below(100) as f64));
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
