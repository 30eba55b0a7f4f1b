//! The facts, and the pairs of facts, that have been seen with each value of the guess.

use crate::Reason;
use crate::engine::{Context, Memory};
use crate::machine::HashMap;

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
        if let Some(&own) = self.by_guess.get(&guess) {
            (self.partitions[own].parent, self.partitions[own].known) = (self.parent, u64::MAX);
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
        let mut numbers = std::mem::take(&mut self.numbers);
        numbers.resize(facts.len(), 0);
        // Those that need a look come first.
        let mut changed = 0;
        for (place, &fact) in facts.iter().enumerate() {
            let number = self.number(fact);
            let (parent, bit) = self.in_parent[number as usize];
            let bit = if parent == self.parent { bit } else { 0 };
            inherited |= bit;
            numbers[place] = number;
            if known & bit == 0 {
                numbers.swap(changed, place);
                changed += 1;
            }
        }
        let partition = &mut self.partitions[place];
        (partition.parent, partition.known) = (self.parent, if known == u64::MAX { known } else { inherited });

        let (mut width, words) = (Width::More, self.in_parent.len().div_ceil(64));
        self.bytes += grow(&mut partition.rows, self.in_parent.len());
        let has = |row: &[u64], number: u32| row[number as usize / 64] >> (number % 64);
        for (place, &own) in numbers.iter().enumerate().take(changed) {
            let (row, others) = (&mut partition.rows[own as usize], &numbers[place..]);
            self.bytes += grow(row, words);
            if others.iter().fold(1, |all, &other| all & has(row, other)) == 1 {
                continue;
            }
            width = width.min(if has(row, own) & 1 == 1 { Width::Two } else { Width::One });
            for (row, column) in others.iter().flat_map(|&other| [(own, other), (other, own)]) {
                let row = &mut partition.rows[row as usize];
                self.bytes += grow(row, words);
                row[column as usize / 64] |= 1 << (column % 64);
            }
        }
        self.numbers = numbers;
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
