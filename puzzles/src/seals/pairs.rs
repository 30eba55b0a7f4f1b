//! Which pairs of facts can ever hold together, if helpers may vanish at will. `docs/seals.md` proves it sound.
//!
//! A fact is that the father, or some helper, is on a square. In planning this is h² (Haslum and Geffner 2000).

use std::collections::{HashMap, VecDeque};

use super::floe::{Floe, Runs};

/// The analysis gives up after about this many operations on words, which take a tenth of a second or two.
const BUDGET: usize = 150_000_000;
/// Or at this many facts, whose pairs take 8 MiB.
const MOST_FACTS: usize = 8192;

#[derive(Clone, Copy)]
struct Fact {
    square: u32,
    is_father: bool,
    /// The places in `Pairs::lines` of its row's run of ice, and of its column's.
    lines: [usize; 2],
    is_waiting: bool,
}

struct Pairs<'a> {
    floe: &'a Floe,
    /// Facts are numbered as they turn up, since on a large floe most never do.
    facts: Vec<Fact>,
    numbers: HashMap<(u32, bool), usize>,
    /// The facts on each run of ice that has any.
    lines: Vec<Vec<usize>>,
    line_numbers: HashMap<(usize, u32), usize>,
    /// For each fact, a bit for each other that may hold with it. Rows grow as they must.
    partners: Vec<Vec<u64>>,
    /// The facts with new partners.
    waiting: VecDeque<usize>,
    work: usize,
}

/// Whether it is proved that the father never comes to rest on the transmitter. His square is the first of `seals`.
pub(super) fn rule_out_rescue(floe: &Floe, seals: &[u32]) -> bool {
    let mut pairs = Pairs {
        floe,
        facts: Vec::new(),
        numbers: HashMap::new(),
        lines: Vec::new(),
        line_numbers: HashMap::new(),
        partners: Vec::new(),
        waiting: VecDeque::new(),
        work: 0,
    };
    pairs.close(seals).is_some()
}

impl Pairs<'_> {
    /// Adds pairs until no slide gives another. Here and below, `None` means that there will be no proof.
    fn close(&mut self, seals: &[u32]) -> Option<()> {
        for (seal, &square) in seals.iter().enumerate() {
            let fact = self.fact(square, seal == 0)?;
            (0..fact).for_each(|other| self.join(fact, other));
        }
        let mut common = Vec::new();
        while let Some(fact) = self.waiting.pop_front() {
            self.facts[fact].is_waiting = false;
            for (axis, line) in self.facts[fact].lines.into_iter().enumerate() {
                self.work += self.lines[line].len();
                for place in 0..self.lines[line].len() {
                    let other = self.lines[line][place];
                    if self.are_partners(fact, other) {
                        common.clear();
                        common.extend(self.partners[fact].iter().zip(&self.partners[other]).map(|(a, b)| a & b));
                        self.slide(fact, other, axis, &common)?;
                        self.slide(other, fact, axis, &common)?;
                    }
                }
            }
        }
        Some(())
    }

    /// Slides `mover` up to `blocker`. Where it stops, it may hold with the blocker, and with each of their `common` partners
    /// that was not in its way.
    fn slide(&mut self, mover: usize, blocker: usize, axis: usize, common: &[u64]) -> Option<()> {
        let (Fact { square: from, is_father, lines, .. }, end) = (self.facts[mover], self.facts[blocker].square);
        let step = [1, self.floe.width()][axis];
        let to = if from < end { end - step } else { end + step };
        if to == from {
            return Some(());
        }
        let landed = self.fact(to, is_father)?;
        if !self.are_partners(landed, blocker) {
            self.join(landed, blocker);
        }
        for (word, &bits) in common.iter().enumerate() {
            let mut new = bits & !self.partners[landed].get(word).unwrap_or(&0);
            while new != 0 {
                let other = 64 * word + new.trailing_zeros() as usize;
                new &= new - 1;
                let Fact { square, lines: others_lines, .. } = self.facts[other];
                if others_lines[axis] != lines[axis] || !(from.min(end)..from.max(end)).contains(&square) {
                    self.join(landed, other);
                }
                self.work += 8;
            }
        }
        self.work += 40 + 2 * common.len();
        (self.work < BUDGET).then_some(())
    }

    fn fact(&mut self, square: u32, is_father: bool) -> Option<usize> {
        let count = self.facts.len();
        let number = *self.numbers.entry((square, is_father)).or_insert(count);
        if number == count {
            let Runs { across, down } = self.floe.runs(square);
            let lines = [(0, across), (1, down)].map(|run| {
                let line = *self.line_numbers.entry(run).or_insert(self.lines.len());
                self.lines.resize(self.lines.len().max(line + 1), Vec::new());
                self.lines[line].push(number);
                line
            });
            self.facts.push(Fact { square, is_father, lines, is_waiting: false });
            self.partners.push(Vec::new());
        }
        (number < MOST_FACTS && !(is_father && square == self.floe.transmitter)).then_some(number)
    }

    fn are_partners(&self, fact: usize, other: usize) -> bool {
        self.partners[fact].get(other / 64).is_some_and(|word| word >> (other % 64) & 1 == 1)
    }

    fn join(&mut self, a: usize, b: usize) {
        for (fact, other) in [(a, b), (b, a)] {
            let row = &mut self.partners[fact];
            row.resize(row.len().max(other / 64 + 1), 0);
            row[other / 64] |= 1 << (other % 64);
            if !std::mem::replace(&mut self.facts[fact].is_waiting, true) {
                self.waiting.push_back(fact);
            }
        }
    }
}
