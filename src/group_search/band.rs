//! Finds the next layer for 64 rows at once, where a move maps the columns of every row alike.
//!
//! The rows' neighbours are transposed, so that one word has a column of all 64. The move then costs one load for each
//! column, and not one for each state.

use std::sync::atomic::Ordering::Relaxed;

use super::marks::{Marks, UNSEEN, matches};
use super::space::Space;
use crate::machine::prefetch;

pub(super) const ROWS: usize = 64;

pub(super) struct Band<'a> {
    marks: &'a Marks,
    space: &'a Space,
    /// 32 lines, each as long as a row. A line has the bits of two rows, or once transposed of every 32nd column.
    lines: Vec<u64>,
    /// By column, a bit for each row that has a neighbour in the last layer.
    reached: Vec<u64>,
}

impl<'a> Band<'a> {
    pub fn new(marks: &'a Marks, space: &'a Space) -> Self {
        Self { marks, space, lines: vec![0; 32 * marks.row_words], reached: vec![0; space.columns] }
    }

    /// Gives the mark `to` to the unseen states of these rows from which a move leads to one marked `from`. Returns how many.
    pub fn pull(&mut self, rows: std::ops::Range<usize>, moves: &[usize], (from, to): (u64, u64)) -> u64 {
        let (width, Self { marks, space, lines, reached }) = (self.marks.row_words, self);
        let place = |column: usize| column % 32 * width + column / 32;
        reached.fill(0);
        for &mv in moves {
            let neighbour = |row: usize| marks.row(space.step(row.min(rows.end - 1), mv).0);
            for (row, line) in rows.clone().step_by(2).zip(lines.chunks_mut(width)) {
                for ahead in [neighbour(row + 4), neighbour(row + 5)] {
                    (0..width.min(128)).step_by(8).for_each(|word| prefetch(ahead, word));
                }
                for ((own, even), odd) in line.iter_mut().zip(neighbour(row)).zip(neighbour(row + 1)) {
                    *own = matches(even.load(Relaxed), from) | matches(odd.load(Relaxed), from) << 1;
                }
            }
            transpose(lines, width);
            let map = &space.maps[mv * space.columns..][..space.columns];
            reached.iter_mut().zip(map).for_each(|(own, &next)| *own |= lines[place(next.into())]);
        }
        lines.fill(0);
        reached.iter().enumerate().for_each(|(column, &bits)| lines[place(column)] = bits);
        transpose(lines, width);

        let mut marked = 0;
        for (number, row) in rows.enumerate() {
            let before = marked;
            for (word, bits) in marks.row(row).iter().zip(&lines[number / 2 * width..]) {
                let old = word.load(Relaxed);
                let new = matches(old, UNSEEN) & bits >> (number % 2);
                word.store(old | (new * to), Relaxed);
                marked += u64::from(new.count_ones());
            }
            if marked > before {
                marks.will_have(row, to);
            }
        }
        marked
    }
}

/// Takes the words at each place of 32 lines for a square of pairs of bits, and transposes all those squares.
fn transpose(lines: &mut [u64], width: usize) {
    let masks = [0xffff_ffff, 0xffff_0000_ffff, 0x00ff_00ff_00ff_00ff, 0x0f0f_0f0f_0f0f_0f0f, 0x3333_3333_3333_3333];
    for (half, mask) in [16, 8, 4, 2, 1].into_iter().zip(masks) {
        for block in lines.chunks_mut(2 * half * width) {
            let (upper, lower) = block.split_at_mut(half * width);
            for (upper, lower) in upper.iter_mut().zip(lower) {
                let swapped = (*upper >> (2 * half) ^ *lower) & mask;
                (*upper, *lower) = (*upper ^ swapped << (2 * half), *lower ^ swapped);
            }
        }
    }
}
