//! A maze as cells with open sides.

use std::sync::OnceLock;

use puzzle_search::puzzle::{Dense, Fingerprint, Jumps, Network, Packing, Reverse, Subgoals};
use puzzle_search::{Moves, Puzzle};

use crate::Way;
use crate::squares::BySquare;
use crate::stops::Stops;

const SIDES: u8 = 15;
pub(super) const GOAL: u8 = 1 << 4;
/// A `#` block.
pub(super) const SOLID: u8 = 1 << 5;
/// With more goals than this, the heuristic measures to the rectangle around them all.
const MOST_TARGETS: usize = 8;

/// The cells of a maze, inside a ring of cells for the markers outside it. Nothing wraps around an edge, because only
/// the reader opens a side, and never one that leads off the grid.
#[derive(Clone, Debug)]
pub(super) struct Rooms {
    /// Without the ring.
    pub rows: usize,
    pub cols: usize,
    /// A bit for each open [`Way`], and the flags.
    pub cells: Vec<u8>,
    pub has_thin_walls: bool,
}

impl Rooms {
    pub fn new(rows: usize, cols: usize, has_thin_walls: bool) -> Option<Self> {
        let count = (rows + 2).checked_mul(cols + 2).filter(|&count| count < 1 << 31)?;
        Some(Self { rows, cols, cells: vec![0; count], has_thin_walls })
    }

    #[inline(always)]
    pub fn stride(&self) -> usize {
        self.cols + 2
    }

    /// The row and column of a cell, counting the ring.
    #[inline(always)]
    pub fn place(&self, cell: u32) -> (u32, u32) {
        (cell / self.stride() as u32, cell % self.stride() as u32)
    }

    #[inline(always)]
    pub fn beside(&self, cell: u32, way: Way) -> u32 {
        let (down, across) = way.step();
        cell.wrapping_add_signed((down * self.stride() as isize + across) as i32)
    }

    #[inline(always)]
    pub fn is_open(&self, cell: u32, way: Way) -> bool {
        self.cells[cell as usize] >> way as u8 & 1 == 1
    }

    fn sides(&self) -> impl Iterator<Item = u8> {
        self.cells.iter().map(|cell| cell & SIDES)
    }

    pub fn has_walls_of(&self, other: &Self) -> bool {
        self.cols == other.cols && self.sides().eq(other.sides())
    }

    /// Opens the wall on one side of a cell, both ways.
    pub fn open(&mut self, cell: u32, way: Way) {
        let other = self.beside(cell, way);
        self.cells[cell as usize] |= 1 << way as u8;
        self.cells[other as usize] |= 1 << way.opposite() as u8;
    }
}

/// One maze. A state is a cell's number, and [`Maze::read`](super::Maze::read) makes one.
#[derive(Clone, Debug)]
pub struct Labyrinth {
    pub(super) rooms: Rooms,
    pub(super) start: u32,
    pub(super) goals: Vec<u32>,
    /// Rectangles that cover the goals: the first and last row, and the first and last column.
    targets: Vec<[u32; 4]>,
    /// These are made when they are first needed.
    pub(super) jump_runs: OnceLock<Stops>,
    pub(super) link_runs: OnceLock<Stops>,
}

impl Labyrinth {
    pub(super) fn new(mut rooms: Rooms, start: u32, goals: Vec<u32>) -> Self {
        goals.iter().for_each(|&goal| rooms.cells[goal as usize] |= GOAL);
        let mut targets: Vec<_> =
            goals.iter().map(|&goal| rooms.place(goal)).map(|(row, col)| [row, row, col, col]).collect();
        if targets.len() > MOST_TARGETS {
            let cover = |a: [u32; 4], b: [u32; 4]| [a[0].min(b[0]), a[1].max(b[1]), a[2].min(b[2]), a[3].max(b[3])];
            targets = targets.into_iter().reduce(cover).into_iter().collect();
        }
        Self { rooms, start, goals, targets, jump_runs: OnceLock::new(), link_runs: OnceLock::new() }
    }
}

impl Puzzle for Labyrinth {
    type State = u32;
    type Move = Way;
    type Cost = u32;

    fn start(&self) -> u32 {
        self.start
    }

    #[inline(always)]
    fn moves(&self, &cell: &u32, out: &mut impl Moves<Way, u32>) {
        let stride = self.rooms.stride() as u32;
        let steps = [stride.wrapping_neg(), u32::MAX, 1, stride];
        let mut open = self.rooms.cells[cell as usize] & SIDES;
        while open != 0 {
            let way = open.trailing_zeros() as usize % 4;
            out.add(Way::ALL[way], cell.wrapping_add(steps[way]));
            open &= open - 1;
        }
    }

    #[inline(always)]
    fn is_goal(&self, &cell: &u32) -> bool {
        self.rooms.cells[cell as usize] & GOAL != 0
    }

    #[inline(always)]
    fn heuristic(&self, &cell: &u32) -> u32 {
        let (row, col) = self.rooms.place(cell);
        let gap = |at: u32, first: u32, last: u32| first.saturating_sub(at) + at.saturating_sub(last);
        let steps = |&[top, bottom, left, right]: &[u32; 4]| gap(row, top, bottom) + gap(col, left, right);
        match &self.targets[..] {
            [only] => steps(only),
            targets => targets.iter().map(steps).min().unwrap_or(0),
        }
    }

    fn is_reversible(&self) -> bool {
        true
    }

    fn dearest_move(&self) -> Option<u32> {
        Some(1)
    }

    fn packing(&self) -> Option<&impl Packing<u32>> {
        Some(&BySquare)
    }

    fn fingerprint(&self) -> Option<Fingerprint> {
        // Add a version to this data if the rules or the packing ever change.
        Some(Fingerprint::of(("Maze", self.rooms.cols, &self.rooms.cells)).in_any_build())
    }

    fn dense(&self) -> Option<&impl Dense<u32>> {
        Some(self)
    }

    fn reverse(&self) -> Option<&impl Reverse<u32, Way>> {
        Some(self)
    }

    fn jumps(&self) -> Option<&impl Jumps<u32, Way, u32>> {
        Some(self)
    }

    fn network(&self) -> Option<&impl Network<u32>> {
        Some(self)
    }

    fn subgoals(&self) -> Option<&impl Subgoals<u32, Way, u32>> {
        Some(self)
    }
}

impl Network<u32> for Labyrinth {
    fn nodes(&self) -> Vec<u32> {
        (0..).zip(self.rooms.sides()).filter(|&(_, sides)| sides != 0).map(|(cell, _)| cell).collect()
    }

    fn targets(&self) -> Vec<u32> {
        self.goals.clone()
    }

    fn identity(&self) -> Option<Fingerprint> {
        Some(Fingerprint::of(("Maze", self.rooms.cols, Vec::from_iter(self.rooms.sides()))))
    }
}

impl Dense<u32> for Labyrinth {
    #[inline]
    fn index_count(&self) -> usize {
        self.rooms.cells.len()
    }

    #[inline(always)]
    fn index(&self, &cell: &u32) -> usize {
        cell as usize
    }
}

impl Reverse<u32, Way> for Labyrinth {
    fn goals(&self) -> Vec<u32> {
        self.goals.clone()
    }

    #[inline]
    fn predecessors(&self, cell: &u32, out: &mut impl Moves<Way, u32>) {
        puzzle_search::puzzle::for_each_move(self, cell, |way, neighbour| out.add(way.opposite(), neighbour));
    }
}
