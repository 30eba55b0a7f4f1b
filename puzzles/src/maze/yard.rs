//! The outer wall of a maze of blocks.

use std::ops::RangeInclusive;

use super::labyrinth::{Rooms, SOLID};
use super::markers::Markers;
use crate::Way;

/// The rectangle of an outer wall.
pub(super) struct Yard {
    rows: RangeInclusive<u32>,
    cols: RangeInclusive<u32>,
}

impl Yard {
    /// The rectangle that holds every wall, if it has one in each corner and room inside.
    pub fn around_walls(rooms: &Rooms) -> Option<Self> {
        let is_solid = |cell: &u32| rooms.cells[*cell as usize] & SOLID != 0;
        let cells = || 0..rooms.cells.len() as u32;
        let (first, last) = (rooms.place(cells().find(is_solid)?), rooms.place(cells().rfind(is_solid)?));
        let other_corners = [(first.0, last.1), (last.0, first.1)].map(|(row, col)| row * rooms.stride() as u32 + col);
        let has_room = last.0 >= first.0 + 2 && last.1 >= first.1 + 2;
        let is_clear = |beside: &[u8]| beside.iter().all(|cell| cell & SOLID == 0);
        let is_within = |row: &[u8]| is_clear(&row[..first.1 as usize]) && is_clear(&row[last.1 as usize + 1..]);
        (has_room && other_corners.iter().all(is_solid) && rooms.cells.chunks(rooms.stride()).all(is_within))
            .then_some(Self { rows: first.0..=last.0, cols: first.1..=last.1 })
    }

    pub fn holds(&self, (row, col): (u32, u32)) -> bool {
        self.rows.contains(&row) && self.cols.contains(&col)
    }

    /// The way from a square outside through a gap beside it.
    pub fn way_in(&self, rooms: &Rooms, cell: u32) -> Option<Way> {
        let is_gap = |gap: u32| self.holds(rooms.place(gap)) && rooms.cells[gap as usize] & SOLID == 0;
        Way::ALL.into_iter().find(|&way| !self.holds(rooms.place(cell)) && is_gap(rooms.beside(cell, way)))
    }

    /// Whether markers stand outside, each at a gap. The blank margin that they make is then no part of the maze.
    pub fn is_entered_from_outside(&self, rooms: &Rooms, markers: &mut Markers<'_>) -> bool {
        let cells = markers.spots_mut().map(|spot| spot.cell);
        let mut outside = cells.filter(|&cell| !self.holds(rooms.place(cell))).peekable();
        outside.peek().is_some() && outside.all(|cell| self.way_in(rooms, cell).is_some())
    }
}
