//! A priority queue for keys that can only be compared: a quickheap (Navarro and Paredes 2010).
//!
//! It is a quicksort that is done only as far as is needed. Entries wait unsorted in piles between pivots, and the nearest
//! pile is split until what is left is short enough to sort. Equal keys end in one pile that is never split again, so with
//! few different keys it is as quick as a bucket queue.

use std::cmp::Ordering;

use crate::registry::NodeId;

/// A pile of at most this many entries is sorted.
const SHORT: usize = 24;
/// The sorted run gives up its worse half at this length.
const LONGEST_RUN: usize = 64;

#[derive(Clone, Copy)]
struct Entry<K, T> {
    key: K,
    tie: T,
    id: NodeId,
}

impl<K: PartialOrd, T: PartialOrd> Entry<K, T> {
    #[inline(always)]
    fn is_before(&self, other: &Self) -> bool {
        (self.key < other.key) | ((self.key == other.key) & (self.tie > other.tie))
    }
}

#[derive(Clone)]
struct Pile<K, T> {
    entries: Vec<Entry<K, T>>,
    /// Whether all its keys are its floor. It is then sorted, with the best last.
    is_level: bool,
}

/// Gives the least key first. Among equal keys it favours the greatest `T`, and then the newest, but not strictly.
#[derive(Clone)]
pub(crate) struct Quickheap<K, T> {
    /// The best entries, sorted with the best last. None is above the nearest floor.
    run: Vec<Entry<K, T>>,
    /// From the farthest to the nearest.
    piles: Vec<Pile<K, T>>,
    /// For each pile, a key that all its own are above, unless it is level, and no nearer one is.
    floors: Vec<K>,
    spare: Vec<Vec<Entry<K, T>>>,
}

impl<K: Copy + PartialOrd, T: Copy + PartialOrd> Quickheap<K, T> {
    #[inline(always)]
    pub fn new() -> Self {
        Self { run: Vec::with_capacity(LONGEST_RUN / 2), piles: Vec::new(), floors: Vec::new(), spare: Vec::new() }
    }

    #[inline(always)]
    pub fn push(&mut self, id: NodeId, key: K, tie: T) {
        let entry = Entry { key, tie, id };
        if self.floors.last().is_some_and(|&floor| floor < key) {
            // A level pile is never chosen, since the one beyond it has the same floor.
            let pile = self.floors.partition_point(|&floor| floor >= key);
            self.piles[pile].entries.push(entry);
            return;
        }
        let mut at = self.run.len();
        self.run.push(entry);
        let run = &mut self.run[..=at];
        while at > 0 && run[at - 1].is_before(&entry) {
            run[at] = run[at - 1];
            at -= 1;
        }
        run[at] = entry;
        if run.len() >= LONGEST_RUN {
            self.spill();
        }
    }

    #[inline(always)]
    pub fn least(&mut self) -> Option<K> {
        if self.run.is_empty() {
            self.refill();
        }
        self.run.last().map(|best| best.key)
    }

    /// Takes the entry whose key [`least`](Quickheap::least) has just given.
    #[inline(always)]
    pub fn pop(&mut self) -> Option<NodeId> {
        self.run.pop().map(|best| best.id)
    }

    /// The entry that is likely to come after this many more.
    #[inline(always)]
    pub fn upcoming(&self, pops: usize) -> Option<NodeId> {
        let level = || self.piles.last()?.entries.iter().nth_back(pops - self.run.len());
        self.run.iter().nth_back(pops).or_else(level).map(|entry| entry.id)
    }

    fn add_pile(&mut self, entries: Vec<Entry<K, T>>, floor: K, is_level: bool) {
        self.piles.push(Pile { entries, is_level });
        self.floors.push(floor);
    }

    /// Moves about half of the run to piles. Only the least key may lie on both sides, or ties would lose their order.
    #[inline(never)]
    fn spill(&mut self) {
        let (middle, least) = (self.run[LONGEST_RUN / 2].key, self.run[LONGEST_RUN - 1].key);
        let moved = self.run.partition_point(|entry| entry.key >= middle && entry.key > least);
        if self.floors.last().is_none_or(|&floor| floor > self.run[moved].key) {
            self.spill_to_new_pile(moved, false);
        }
        if let Some(ties @ 1..) = self.run.len().checked_sub(LONGEST_RUN / 2) {
            match self.piles.last_mut().filter(|pile| pile.is_level) {
                Some(level) => level.entries.extend(self.run.drain(..ties)),
                None => self.spill_to_new_pile(ties, true),
            }
        }
    }

    fn spill_to_new_pile(&mut self, count: usize, is_level: bool) {
        let mut entries = self.spare.pop().unwrap_or_default();
        entries.extend(self.run.drain(..count));
        self.add_pile(entries, self.run[0].key, is_level);
    }

    #[inline(never)]
    fn refill(&mut self) {
        while self.run.is_empty()
            && let Some(Pile { entries, is_level }) = self.piles.last_mut()
        {
            if entries.len() <= SHORT {
                self.run.append(entries);
                if !*is_level {
                    sort(&mut self.run);
                }
                self.spare
                    .extend(self.piles.pop().map(|pile| pile.entries).filter(|spare| spare.capacity() <= 1 << 12));
                self.floors.pop();
            } else if *is_level {
                self.run.extend(entries.drain(entries.len() - SHORT..));
            } else {
                self.split_nearest();
            }
        }
    }

    fn split_nearest(&mut self) {
        let nearest = self.piles.len() - 1;
        let entries = &self.piles[nearest].entries;
        let (len, [a, b, c]) = (entries.len(), [1, 3, 5].map(|sixths| entries[entries.len() / 6 * sixths].key));
        let pivot = if (a < b) == (b < c) {
            b
        } else if (a < b) == (a < c) {
            c
        } else {
            a
        };

        self.split_off(pivot);
        // So few are greater that many may be equal.
        if self.piles[nearest].entries.len() < len / 4 {
            let Pile { entries, is_level } = &mut self.piles[nearest + 1];
            let lesser = entries.iter().map(|entry| entry.key).filter(|&key| key < pivot);
            if let Some(below) = lesser.reduce(|a, b| if b > a { b } else { a }) {
                self.split_off(below);
            } else {
                sort(entries);
                (*is_level, self.floors[nearest + 1]) = (true, pivot);
            }
        }
    }

    /// Gives the nearest pile the floor `pivot`, and moves the keys up to that to a new pile.
    fn split_off(&mut self, pivot: K) {
        let nearest = self.piles.len() - 1;
        let (entries, mut kept) = (&mut self.piles[nearest].entries[..], 0);
        let (mut nearer, mut leaving) = (self.spare.pop().unwrap_or_default(), [entries[0]; 32]);
        // Each entry is written to both sides and counted on one, so nothing here is a branch on its key.
        for first in (0..entries.len()).step_by(leaving.len()) {
            let mut count = 0;
            for at in first..entries.len().min(first + leaving.len()) {
                let entry = entries[at];
                let does_stay = usize::from(entry.key > pivot);
                (entries[kept], leaving[count % 32]) = (entry, entry);
                (kept, count) = (kept + does_stay, count + 1 - does_stay);
            }
            nearer.extend_from_slice(&leaving[..count]);
        }
        self.piles[nearest].entries.truncate(kept);
        let floor = std::mem::replace(&mut self.floors[nearest], pivot);
        self.add_pile(nearer, floor, false);
    }
}

/// With the best last.
fn sort<K: PartialOrd, T: PartialOrd>(entries: &mut [Entry<K, T>]) {
    entries.sort_by(|a, b| {
        if b.is_before(a) {
            Ordering::Less
        } else if a.is_before(b) {
            Ordering::Greater
        } else {
            Ordering::Equal
        }
    });
}

#[test]
fn the_least_key_comes_first_however_many_are_equal() {
    let (mut heap, mut sorted) = (Quickheap::new(), std::collections::BTreeSet::new());
    let (mut dice, mut keys, mut floor) = (crate::puzzle::Dice::new(3), Vec::new(), 0usize);
    for round in 0..120_000 {
        let spread = [1, 3, 40, 100_000][round / 10_000 % 4];
        for _ in 0..dice.below(if round % 5000 < 2500 { 5 } else { 2 }) {
            let key =
                if dice.below(40) == 0 { floor.saturating_sub(dice.below(spread)) } else { floor + dice.below(spread) };
            heap.push(NodeId::at(keys.len()), key, dice.below(4));
            sorted.insert((key, keys.len()));
            keys.push(key);
        }
        assert_eq!(heap.least(), sorted.first().map(|first| first.0));
        if let Some(id) = heap.pop() {
            floor = sorted.first().unwrap().0;
            assert!(sorted.remove(&(floor, id.index())));
        }
    }
}
