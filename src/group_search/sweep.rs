//! Breadth-first search of a space in two bits a state, a layer at a time, on all cores.

use std::ops::ControlFlow;
use std::sync::atomic::{AtomicU64, AtomicUsize, Ordering::Relaxed};

use super::band::{self, Band};
use super::marks::{Marks, UNSEEN, matches};
use super::space::Space;
use crate::engine::{Context, Halt};
use crate::registry::{in_rounds, thread_count};

/// A thread takes rows with about this many states at a time.
const STATES_A_TASK: usize = 1 << 16;
/// A layer of less work than this stays on one thread.
const SHARED_WORK: usize = 1 << 20;

/// One layer's work: the unseen states that a move reaches from those marked `from` get the mark `to`.
pub(super) struct Sweep<'a> {
    pub space: &'a Space,
    pub from: u64,
    pub to: u64,
    /// The moves, and their inverses.
    pub moves: [&'a [usize]; 2],
    /// How many states are marked `from`, and how many entries are unseen.
    pub sizes: (u64, u64),
}

#[derive(Clone, Copy, PartialEq)]
enum Way {
    /// From each state of the last layer to its neighbours.
    Push,
    /// From each unseen state until a neighbour is in the last layer.
    Pull,
    Bands,
}

impl Sweep<'_> {
    /// The quickest way, and its work for each move.
    fn way(&self) -> (Way, u64) {
        let (space, (last, unseen)) = (self.space, self.sizes);
        let tries = if 8 * last > space.entries() { unseen / 3 } else { unseen };
        let banded = space.rows.next_multiple_of(band::ROWS) as u64 * space.columns.next_multiple_of(32) as u64;
        let bands = space.map_numbers.is_empty().then_some((Way::Bands, banded / 16));
        [(Way::Push, 2 * last), (Way::Pull, tries)]
            .into_iter()
            .chain(bands)
            .min_by_key(|way| way.1)
            .unwrap_or((Way::Push, 0))
    }

    pub fn work(&self) -> u64 {
        self.moves[0].len() as u64 * self.way().1
    }

    /// Returns how many states it has marked.
    pub fn run(&self, marks: &Marks, threads: usize, context: &Context) -> Result<u64, Halt> {
        let (space, way, is_shared) = (self.space, self.way().0, self.work() > context.threshold(SHARED_WORK) as u64);
        let threads = if is_shared { thread_count(context.threads(threads)) } else { 1 };
        let rows_a_task = if way == Way::Bands { band::ROWS } else { STATES_A_TASK.div_ceil(space.columns) };
        let next_row = AtomicUsize::new(0);
        let work = |marked: &mut u64| {
            let (mut worker, mut band, mut meter) =
                (Worker::new(marks, space, self, threads > 1), None, context.watch());
            while let first = next_row.fetch_add(rows_a_task, Relaxed)
                && first < space.rows
            {
                meter.glance()?;
                let rows = first..space.rows.min(first + rows_a_task);
                let found = match way {
                    Way::Push => rows.map(|row| worker.push(row)).sum(),
                    Way::Pull => rows.map(|row| worker.pull(row)).sum(),
                    Way::Bands => band.get_or_insert_with(|| Band::new(marks, space)).pull(
                        rows,
                        self.moves[1],
                        (self.from, self.to),
                    ),
                };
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
        if count > 0 {
            self.marks.will_have(row, to);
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
