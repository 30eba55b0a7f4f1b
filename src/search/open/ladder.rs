//! A priority queue for floats and widely spread integers: a sorted run in front of unsorted rungs.
//!
//! It is a calendar queue (Brown 1988) that sorts a bucket only when its turn comes.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use crate::registry::NodeId;

const RUNGS: usize = 1024;

/// The priority's key, reversed so that the best is the greatest, and the id.
type Entry = (Reverse<u64>, NodeId);

/// Each entry waits on the rung of its priority, and only the current rung is kept in order. The rungs' width follows
/// the spread of the priorities. If no width suits them, this is merely a binary heap.
pub(super) struct Ladder {
    /// The current rung, sorted with its best last. A new best joins it, which is the usual case.
    run: Vec<Entry>,
    /// Other new entries of the current rung and below.
    near: BinaryHeap<Entry>,
    current: u64,
    /// The next rungs, in a ring. Empty until the heap first grows large.
    rungs: Vec<Vec<Entry>>,
    /// A bit for each rung that holds an entry.
    filled: [u64; RUNGS / 64],
    /// All beyond the ring.
    far: BinaryHeap<Entry>,
    rungs_per_cost: f64,
    /// The width is chosen again after this many more pushes onto a large heap, so that choosing costs little.
    patience: usize,
    /// Whether a key is the priority itself, or else the bits of a float.
    is_integer: bool,
}

impl Ladder {
    pub fn new(is_integer: bool) -> Self {
        Self {
            run: Vec::new(),
            near: BinaryHeap::new(),
            current: u64::MAX,
            rungs: Vec::new(),
            filled: [0; RUNGS / 64],
            far: BinaryHeap::new(),
            rungs_per_cost: 0.0,
            patience: 16,
            is_integer,
        }
    }

    #[inline(always)]
    fn priority(&self, (Reverse(key), _): Entry) -> f64 {
        if self.is_integer { key as f64 } else { f64::from_bits(key) }
    }

    #[inline(always)]
    fn rung(&self, entry: Entry) -> u64 {
        // Adding 2^52 leaves the rounded product in the low bits, at less cost than a cast. Larger ones still sort right.
        (self.priority(entry) * self.rungs_per_cost + (1u64 << 52) as f64).to_bits()
    }

    #[inline(always)]
    pub fn push(&mut self, key: u64, id: NodeId) {
        if self.place((Reverse(key), id)) > 32 {
            self.patience -= 1;
            if self.patience == 0 {
                self.choose_width();
            }
        }
    }

    /// Returns the size of the heap that took the entry, or 0 for a rung.
    #[inline(always)]
    fn place(&mut self, entry: Entry) -> usize {
        let rung = self.rung(entry);
        if rung <= self.current && self.run.last().is_none_or(|best| entry.0 >= best.0) {
            self.run.push(entry);
            0
        } else if rung <= self.current {
            self.near.push(entry);
            self.near.len()
        } else if rung - self.current < RUNGS as u64 {
            let at = rung as usize % RUNGS;
            self.rungs[at].push(entry);
            self.filled[at / 64] |= 1 << (at % 64);
            0
        } else {
            self.far.push(entry);
            self.far.len()
        }
    }

    #[cold]
    fn choose_width(&mut self) {
        let mut all = std::mem::take(&mut self.near).into_vec();
        all.append(&mut self.run);
        all.extend(std::mem::take(&mut self.far).into_vec());
        all.extend(self.rungs.iter_mut().flat_map(std::mem::take));
        self.rungs.resize_with(RUNGS, Vec::new);
        (self.filled, self.patience) = ([0; RUNGS / 64], 16 * all.len() + RUNGS);
        let nine_tenths = all.len() / 10;
        let high = self.priority(*all.select_nth_unstable(nine_tenths).1);
        let Some(&least) = all.iter().max() else { return };
        let spread = high - self.priority(least);
        self.rungs_per_cost =
            if spread > high * 1e-9 && spread.is_normal() { (RUNGS / 2) as f64 / spread } else { 0.0 };
        self.current = self.rung(least);
        for entry in all {
            self.place(entry);
        }
    }

    /// Moves up to the next rung that holds anything.
    fn climb(&mut self) {
        let from = (self.current as usize + 1) % RUNGS;
        let filled_from = |word: usize| {
            let bits = self.filled[(from / 64 + word) % (RUNGS / 64)]
                & if word == 0 { u64::MAX << (from % 64) } else { u64::MAX };
            (bits != 0).then(|| word * 64 + bits.trailing_zeros() as usize - from % 64)
        };
        let in_ring = (0..=RUNGS / 64).find_map(filled_from).map(|gap| self.current + 1 + gap as u64);
        let beyond = self.far.peek().map(|&entry| self.rung(entry));
        let Some(next) = in_ring.into_iter().chain(beyond).min() else { return };
        self.current = next;
        if in_ring == Some(next) {
            let at = next as usize % RUNGS;
            self.filled[at / 64] &= !(1 << (at % 64));
            // Every rung would keep the largest size otherwise.
            self.run.shrink_to(256);
            std::mem::swap(&mut self.run, &mut self.rungs[at]);
            self.run.sort_by_key(|entry| entry.0);
        }
        while self.far.peek().is_some_and(|&entry| self.rung(entry) <= next) {
            self.near.extend(self.far.pop());
        }
    }

    #[inline(always)]
    pub fn least(&mut self) -> u64 {
        if self.run.is_empty() && self.near.is_empty() {
            self.climb();
        }
        let key = |entry: Option<&Entry>| entry.map_or(u64::MAX, |entry| entry.0.0);
        key(self.run.last()).min(key(self.near.peek()))
    }

    #[inline(always)]
    pub fn pop(&mut self) -> Option<NodeId> {
        let least = self.least();
        self.run.pop_if(|best| best.0.0 == least).or_else(|| self.near.pop()).map(|entry| entry.1)
    }

    /// Orders the entries of the least priority, so that the greatest `rank` comes first.
    pub fn sort_ties(&mut self, rank: &dyn Fn(NodeId) -> u64) {
        let least = Reverse(self.least());
        let first_tie = self.run.partition_point(|entry| entry.0 < least);
        while self.near.peek().is_some_and(|entry| entry.0 == least) {
            self.run.extend(self.near.pop());
        }
        self.run[first_tie..].sort_by_key(|entry| rank(entry.1));
    }

    #[inline(always)]
    pub fn upcoming(&self, pops: usize) -> Option<NodeId> {
        self.run.iter().nth_back(pops).map(|entry| entry.1)
    }
}
