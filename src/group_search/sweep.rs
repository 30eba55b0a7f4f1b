//! Breadth-first search of a space in two bits a state, a layer at a time, on all cores.

use std::ops::ControlFlow;
use std::sync::atomic::{AtomicU8, AtomicU64, AtomicUsize, Ordering::Relaxed};

use super::space::Space;
use crate::engine::{Context, Halt};
use crate::machine::prefer_huge_pages;
use crate::registry::{in_rounds, thread_count};

/// The mark of a state that has not been reached.
pub(super) const UNSEEN: u64 = 0;
const LOW_BITS: u64 = 0x5555_5555_5555_5555;
/// A thread takes rows with about this many states at a time.
const STATES_A_TASK: usize = 1 << 16;
/// A layer of less work than this stays on one thread.
const SHARED_WORK: usize = 1 << 20;

/// A mark from 0 to 3 for each state. Each row begins a word.
pub(super) struct Marks {
    pub words: Vec<AtomicU64>,
    pub row_words: usize,
    /// For each row, a bit for each mark that it may have, apart from `UNSEEN`.
    present: Vec<AtomicU8>,
}

/// One layer's work: the unseen states that a move reaches from those marked `from` get the mark `to`.
pub(super) struct Sweep<'a> {
    pub from: u64,
    pub to: u64,
    /// The moves, and their inverses.
    pub moves: [&'a [usize]; 2],
    /// How many states are marked `from`, and how many entries are unseen.
    pub sizes: (u64, u64),
}

impl Sweep<'_> {
    /// Whether it is less work to ask each unseen state for a neighbour that is marked `from`.
    fn is_backward(&self) -> bool {
        self.sizes.0 * 2 > self.sizes.1 / 2
    }

    pub fn work(&self) -> u64 {
        self.moves[0].len() as u64 * if self.is_backward() { self.sizes.1 / 2 } else { self.sizes.0 * 2 }
    }
}

impl Marks {
    pub fn bytes_for(rows: usize, columns: usize) -> u64 {
        rows as u64 * (8 * columns.div_ceil(32) as u64 + 1)
    }

    /// The goal has the mark 1, and all else is unseen.
    pub fn new(space: &Space) -> Self {
        let row_words = space.columns.div_ceil(32);
        let marks = Self {
            words: bytemuck::zeroed_vec(space.rows * row_words),
            row_words,
            present: bytemuck::zeroed_vec(space.rows),
        };
        prefer_huge_pages(&marks.words);
        marks.mark_goal();
        marks
    }

    pub fn clear(&mut self) {
        self.words.fill_with(AtomicU64::default);
        self.present.fill_with(AtomicU8::default);
        self.mark_goal();
    }

    fn mark_goal(&self) {
        self.words[0].store(1, Relaxed);
        self.present[0].store(1 << 1, Relaxed);
    }

    #[inline(always)]
    pub fn get(&self, row: usize, column: u16) -> u64 {
        mark_in(&self.words[row * self.row_words..], column)
    }

    fn row(&self, row: usize) -> &[AtomicU64] {
        &self.words[row * self.row_words..][..self.row_words]
    }

    fn may_have(&self, row: usize, mark: u64) -> bool {
        self.present[row].load(Relaxed) >> mark & 1 == 1
    }

    /// Gives every state with one mark the mark 3.
    pub fn retire(&mut self, mark: u64) {
        let rows = self.words.chunks_mut(self.row_words).zip(&mut self.present);
        for (words, present) in rows.filter(|(_, present)| present.load(Relaxed) >> mark & 1 == 1) {
            *present.get_mut() &= !(1 << mark);
            words.iter_mut().map(AtomicU64::get_mut).for_each(|word| *word |= 3 * matches(*word, mark));
        }
    }

    /// Returns how many states it has marked.
    pub fn sweep(&self, space: &Space, sweep: &Sweep<'_>, threads: usize, context: &Context) -> Result<u64, Halt> {
        let is_shared = sweep.work() > context.threshold(SHARED_WORK) as u64;
        let threads = if is_shared { thread_count(context.threads(threads)) } else { 1 };
        let (next_row, rows_a_task) =
            (AtomicUsize::new(0), context.threshold(STATES_A_TASK).max(1).div_ceil(space.columns));
        let work = |marked: &mut u64| {
            let (mut worker, mut meter) = (Worker::new(self, space, sweep, threads > 1), context.watch());
            while let first = next_row.fetch_add(rows_a_task, Relaxed)
                && first < space.rows
            {
                meter.glance()?;
                let rows = first..space.rows.min(first + rows_a_task);
                let found = rows.map(|row| if sweep.is_backward() { worker.pull(row) } else { worker.push(row) }).sum();
                context.add_built(found);
                *marked += found;
            }
            Ok(())
        };
        let mut marked = vec![0; threads];
        in_rounds(&mut marked, work, |_| Ok(ControlFlow::Break(())))?;
        Ok(marked.iter().sum())
    }
}

#[inline(always)]
fn mark_in(row: &[AtomicU64], column: u16) -> u64 {
    row[usize::from(column / 32)].load(Relaxed) >> (column % 32 * 2) & 3
}

/// The low bit of each entry that has this mark.
#[inline(always)]
fn matches(word: u64, mark: u64) -> u64 {
    let differences = word ^ (mark * LOW_BITS);
    !(differences | differences >> 1) & LOW_BITS
}

struct Worker<'a> {
    marks: &'a Marks,
    space: &'a Space,
    sweep: &'a Sweep<'a>,
    is_shared: bool,
    /// The columns of a row that are being worked on, and those that get the new mark.
    open: Vec<u16>,
    found: Vec<u16>,
}

impl<'a> Worker<'a> {
    fn new(marks: &'a Marks, space: &'a Space, sweep: &'a Sweep<'a>, is_shared: bool) -> Self {
        Self { marks, space, sweep, is_shared, open: Vec::new(), found: vec![0; space.columns + 1] }
    }

    fn gather(&mut self, row: usize, mark: u64) {
        self.open.clear();
        for (number, word) in self.marks.row(row).iter().enumerate() {
            let mut bits = matches(word.load(Relaxed), mark);
            while bits != 0 {
                self.open.push((32 * number) as u16 + bits.trailing_zeros() as u16 / 2);
                bits &= bits - 1;
            }
        }
        // The last word may go on past the row.
        self.open.truncate(self.open.partition_point(|&column| usize::from(column) < self.space.columns));
    }

    /// Marks the unseen neighbours of a row's states. Here and in `pull`, the loops over the columns have no branches.
    fn push(&mut self, row: usize) -> u64 {
        if !self.marks.may_have(row, self.sweep.from) {
            return 0;
        }
        self.gather(row, self.sweep.from);
        let mut marked = 0;
        for &mv in self.sweep.moves[0] {
            let (next_row, map) = self.space.step(row, mv);
            let (words, map) = (self.marks.row(next_row), &self.space.maps[map..][..self.space.columns]);
            let (found, mut count) = (&mut self.found[..], 0);
            for &column in &self.open {
                let next = map[usize::from(column)];
                found[count] = next;
                count += usize::from(mark_in(words, next) == UNSEEN);
            }
            marked += self.mark(next_row, count, self.is_shared);
        }
        marked
    }

    /// Marks a row's unseen states that have a neighbour in the last layer.
    fn pull(&mut self, row: usize) -> u64 {
        self.gather(row, UNSEEN);
        let (from, mut count) = (self.sweep.from, 0);
        let (mut open, found) = (&mut self.open[..], &mut self.found[..]);
        for &mv in self.sweep.moves[1] {
            let (last_row, map) = self.space.step(row, mv);
            if !self.marks.may_have(last_row, from) {
                continue;
            }
            let (words, map) = (self.marks.row(last_row), &self.space.maps[map..][..self.space.columns]);
            let mut kept = 0;
            for place in 0..open.len() {
                let column = open[place];
                let is_reached = mark_in(words, map[usize::from(column)]) == from;
                (found[count], open[kept]) = (column, column);
                count += usize::from(is_reached);
                kept += usize::from(!is_reached);
            }
            open = &mut open[..kept];
        }
        self.mark(row, count, false)
    }

    /// Marks the first columns that were found, and returns how many no other thread had.
    #[inline(always)]
    fn mark(&self, row: usize, count: usize, is_shared: bool) -> u64 {
        let (words, to, mut marked) = (self.marks.row(row), self.sweep.to, count as u64);
        if count > 0 && !self.marks.may_have(row, to) {
            self.marks.present[row].fetch_or(1 << to, Relaxed);
        }
        for &column in &self.found[..count] {
            let (word, bits) = (&words[usize::from(column / 32)], to << (column % 32 * 2));
            if is_shared {
                marked -= u64::from(word.fetch_or(bits, Relaxed) & bits != 0);
            } else {
                word.store(word.load(Relaxed) | bits, Relaxed);
            }
        }
        marked
    }
}
