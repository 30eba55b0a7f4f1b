//! Numbers the ways in which the moves can lay out some colours on one orbit.

use crate::engine::{Context, Reason};
use crate::group::{Permutation, Pieces};
use crate::machine::hash_bytes;

const EMPTY: u32 = u32::MAX;

/// A colour for each label of an orbit. Most labels share the colour 0.
#[derive(Clone, Hash, PartialEq, Eq)]
pub(super) struct Colouring {
    pub first: usize,
    /// 1 if it looks at every square, or else the squares of a piece.
    pub stride: usize,
    /// By label, from the first.
    pub colours: Vec<u8>,
}

impl Colouring {
    fn squares(&self) -> impl Iterator<Item = usize> + use<> {
        (self.first..self.first + self.colours.len()).step_by(self.stride)
    }

    /// What it sees of a position.
    pub fn cells(&self, labels: &[u16]) -> impl Iterator<Item = u8> {
        self.squares().map(|square| self.colours[usize::from(labels[square]) - self.first])
    }

    /// What a move does to those cells.
    pub fn sources(&self, sources: &[u16]) -> impl Iterator<Item = usize> {
        self.squares().map(|square| (usize::from(sources[square]) - self.first) / self.stride)
    }
}

/// The goal has the value 0.
pub(super) struct Coordinate {
    colouring: Colouring,
    width: usize,
    /// The cells of one value after another.
    cells: Vec<u8>,
    /// The values, by the hashes of their cells. At most half are taken.
    slots: Vec<u32>,
    /// By value and move.
    pub next: Vec<u32>,
}

impl Coordinate {
    /// `None` if it has more than `most` values.
    pub fn new(
        colouring: Colouring,
        (pieces, moves): (&Pieces, &[Permutation]),
        most: usize,
        context: &Context,
    ) -> Result<Option<Self>, Reason> {
        let moves: Vec<Vec<_>> = moves.iter().map(|sources| colouring.sources(sources).collect()).collect();
        let cells: Vec<_> = colouring.cells(&pieces.goal).collect();
        let (width, mut moved, mut meter) = (cells.len(), cells.clone(), context.watch());
        let mut coordinate = Self { colouring, width, cells, slots: Vec::new(), next: Vec::new() };
        coordinate.index(64);
        let mut value = 0;
        while value < coordinate.len() {
            meter.check()?;
            for sources in &moves {
                let own = coordinate.cells_of(value);
                moved.iter_mut().zip(sources).for_each(|(cell, &source)| *cell = own[source]);
                let next = coordinate.find(&moved).unwrap_or_else(|slot| coordinate.add(slot, &moved));
                coordinate.next.push(next);
            }
            if coordinate.len() > most {
                return Ok(None);
            }
            value += 1;
        }
        Ok(Some(coordinate))
    }

    pub fn len(&self) -> usize {
        self.cells.len() / self.width
    }

    pub fn bytes(&self) -> usize {
        self.cells.capacity() + 4 * (self.slots.len() + self.next.capacity())
    }

    /// `None` if no moves lead from the position to the goal.
    pub fn value(&self, labels: &[u16]) -> Option<u32> {
        self.find(&Vec::from_iter(self.colouring.cells(labels))).ok()
    }

    fn cells_of(&self, value: usize) -> &[u8] {
        &self.cells[value * self.width..][..self.width]
    }

    /// The value, or else the slot for it.
    #[inline]
    fn find(&self, cells: &[u8]) -> Result<u32, usize> {
        let mut slot = hash_bytes(cells) as usize;
        loop {
            slot &= self.slots.len() - 1;
            match self.slots[slot] {
                EMPTY => return Err(slot),
                value if self.cells_of(value as usize) == cells => return Ok(value),
                _ => slot += 1,
            }
        }
    }

    fn add(&mut self, slot: usize, cells: &[u8]) -> u32 {
        let value = self.len();
        self.slots[slot] = value as u32;
        self.cells.extend_from_slice(cells);
        if 2 * (value + 1) > self.slots.len() {
            self.index(4 * self.slots.len());
        }
        value as u32
    }

    fn index(&mut self, slots: usize) {
        self.slots = vec![EMPTY; slots];
        for value in 0..self.len() {
            if let Err(slot) = self.find(self.cells_of(value)) {
                self.slots[slot] = value as u32;
            }
        }
    }
}
