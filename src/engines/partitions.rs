//! The facts, and the pairs of facts, that have been seen with each value of the guess.

use crate::Reason;
use crate::engine::{Context, Memory};
use crate::kernel::HashMap;

/// Facts below this are numbered through an array, and any others through a hash map.
const MOST_LISTED: u32 = 1 << 20;
/// The guesses that are met after this many others share one partition.
const MOST_PARTITIONS: usize = 4096;

/// The size of the smallest set of a state's facts that is new.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Width {
    One,
    Two,
    More,
    /// For an open list: the state's children that showed nothing new.
    PutOff,
}

#[derive(Default)]
struct Partition {
    /// For each fact, a bit for each that it has held together with, itself included. Rows grow as they must.
    rows: Vec<Vec<u64>>,
    /// The parent of the last state that was measured here, and those of its facts whose pairs are all known to be here.
    parent: u64,
    known: u64,
}

pub(super) struct Partitions {
    /// Facts are numbered anew from 1 as they turn up, since most never do.
    listed: Vec<u32>,
    hashed: HashMap<u32, u32>,
    /// For each number, the last parent that had the fact, and a bit for its place there. Only the first 64 places have one.
    in_parent: Vec<(u64, u64)>,
    parent: u64,
    parents_guess: u64,
    parents_count: usize,
    partitions: Vec<Partition>,
    by_guess: HashMap<u64, usize>,
    numbers: Vec<u32>,
    changed: Vec<u32>,
    bytes: usize,
    memory: Memory,
}

impl Partitions {
    pub fn new(context: &Context) -> Self {
        Self {
            listed: Vec::new(),
            hashed: HashMap::default(),
            in_parent: vec![(0, 0)],
            parent: 0,
            parents_guess: 0,
            parents_count: 0,
            partitions: Vec::new(),
            by_guess: HashMap::default(),
            numbers: Vec::new(),
            changed: Vec::new(),
            bytes: 0,
            memory: context.memory(),
        }
    }

    #[inline]
    fn number(&mut self, fact: u32) -> u32 {
        match self.listed.get(fact as usize) {
            Some(&number @ 1..) => number,
            _ => self.number_slowly(fact),
        }
    }

    #[cold]
    fn number_slowly(&mut self, fact: u32) -> u32 {
        let number = if fact < MOST_LISTED {
            self.bytes += grow(&mut self.listed, fact as usize + 1);
            &mut self.listed[fact as usize]
        } else {
            self.hashed.entry(fact).or_default()
        };
        if *number == 0 {
            *number = self.in_parent.len() as u32;
            self.in_parent.push((0, 0));
            self.bytes += 64;
        }
        *number
    }

    /// The states that are measured next are children of one with this guess and these facts.
    pub fn set_parent(&mut self, guess: u64, facts: &[u32]) -> Result<(), Reason> {
        (self.parent, self.parents_guess, self.parents_count) = (self.parent + 1, guess, facts.len());
        for (place, &fact) in facts.iter().enumerate().take(64) {
            let number = self.number(fact);
            self.in_parent[number as usize] = (self.parent, 1 << place);
        }
        self.memory.set(self.bytes)
    }

    fn are_inherited(&mut self, facts: &[u32]) -> bool {
        facts.iter().all(|&fact| {
            let number = self.number(fact);
            self.in_parent[number as usize].0 == self.parent
        })
    }

    /// The width of a state with this guess and these facts, which count as seen from now on.
    pub fn measure(&mut self, guess: u64, facts: &[u32]) -> Result<Width, Reason> {
        // A move that only loses facts, and gets no nearer, would make all the others new again under a worse guess.
        if facts.len() < self.parents_count && guess >= self.parents_guess && self.are_inherited(facts) {
            return Ok(Width::More);
        }
        let count = self.by_guess.len();
        let place = match self.by_guess.get(&guess) {
            Some(&place) => place,
            None if count < MOST_PARTITIONS => *self.by_guess.entry(guess).or_insert(count),
            None => count,
        };
        self.bytes += grow(&mut self.partitions, place + 1);

        // Siblings differ in a fact or two, and only the pairs with those need a look.
        let Partition { parent, known, .. } = self.partitions[place];
        let (known, mut inherited) = (if parent == self.parent { known } else { 0 }, 0);
        self.numbers.clear();
        self.changed.clear();
        for &fact in facts {
            let number = self.number(fact);
            let (parent, bit) = self.in_parent[number as usize];
            let bit = if parent == self.parent { bit } else { 0 };
            inherited |= bit;
            self.numbers.push(number);
            if known & bit == 0 {
                self.changed.push(number);
            }
        }
        let partition = &mut self.partitions[place];
        (partition.parent, partition.known) = (self.parent, inherited);

        let mut width = Width::More;
        self.bytes += grow(&mut partition.rows, self.in_parent.len());
        let has =
            |row: &[u64], number: u32| row.get(number as usize / 64).is_some_and(|word| word >> (number % 64) & 1 == 1);
        for &changed in &self.changed {
            let row = &partition.rows[changed as usize];
            if self.numbers.iter().fold(true, |all, &other| all & has(row, other)) {
                continue;
            }
            width = width.min(if has(row, changed) { Width::Two } else { Width::One });
            for (row, column) in self.numbers.iter().flat_map(|&other| [(changed, other), (other, changed)]) {
                let row = &mut partition.rows[row as usize];
                self.bytes += grow(row, column as usize / 64 + 1);
                row[column as usize / 64] |= 1 << (column % 64);
            }
        }
        self.memory.set(self.bytes).map(|()| width)
    }
}

/// Makes `items` at least this long, and returns the bytes that that took.
#[inline]
fn grow<T: Default>(items: &mut Vec<T>, length: usize) -> usize {
    if length <= items.len() {
        return 0;
    }
    let before = items.capacity();
    items.resize_with(length, T::default);
    (items.capacity() - before) * size_of::<T>()
}
