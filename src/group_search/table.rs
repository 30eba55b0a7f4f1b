//! The distances of a space's states from its goal, modulo 3 (Cooperman and Finkelstein 1992).
//!
//! Every move has an inverse, so a neighbour's distance differs by at most 1, and its remainder says how. A table need not be
//! finished: what it lacks lies beyond its radius.

use super::marks::{Marks, UNSEEN};
use super::space::Space;
use super::sweep::Sweep;
use crate::engine::{Context, Halt};

/// A table is finished at this radius, since each layer goes over a third of the earlier ones again.
pub(super) const WIDEST: u16 = 4096;

/// A position's state in one table.
#[derive(Clone, Copy, Default)]
pub(super) struct Spot {
    pub row: u32,
    pub column: u16,
    /// Exact up to the table's radius, and otherwise one more than that.
    pub distance: u16,
}

pub(super) struct Table {
    pub space: Space,
    pub marks: Marks,
    pub radius: u16,
    /// By a neighbour's distance and a state's mark, the state's own distance.
    distances: Vec<[u16; 4]>,
    pub is_finished: bool,
    /// The work of its layers so far.
    pub work: u64,
    /// How many states have each mark.
    counts: [u64; 4],
    all_moves: Vec<usize>,
}

fn mark_of(distance: u16) -> u64 {
    1 + u64::from(distance % 3)
}

impl Table {
    /// It has only the goal.
    pub fn new(space: Space) -> Self {
        let (counts, all_moves) = ([space.entries() - 1, 1, 0, 0], (0..space.moves).collect());
        let mut table = Self {
            marks: Marks::new(&space),
            space,
            radius: 0,
            distances: Vec::new(),
            is_finished: false,
            work: 0,
            counts,
            all_moves,
        };
        table.set_radius(0);
        table
    }

    /// Forgets all but the goal.
    pub fn clear(&mut self) {
        self.marks.clear();
        self.set_radius(0);
        (self.is_finished, self.work, self.counts) = (false, 0, [self.space.entries() - 1, 1, 0, 0]);
    }

    pub fn bytes(&self) -> usize {
        Marks::bytes_with(&self.space)
    }

    /// About the work of finishing a table of a dozen layers.
    pub fn price(entries: u64, moves: usize) -> u64 {
        entries.saturating_mul(2 + moves as u64 / 6)
    }

    fn next_sweep(&self) -> Sweep<'_> {
        let (from, to) = (mark_of(self.radius), mark_of(self.radius + 1));
        let sizes = (self.counts[from as usize], self.counts[UNSEEN as usize]);
        Sweep { space: &self.space, from, to, moves: [&self.all_moves; 2], sizes }
    }

    pub fn price_of_layer(&self) -> u64 {
        self.next_sweep().work() + self.space.rows as u64 + 1000
    }

    /// After a halt the table is of no use.
    pub fn add_layer(&mut self, context: &Context) -> Result<(), Halt> {
        self.work += self.price_of_layer();
        let marked = self.next_sweep().run(&self.marks, 0, context)?;
        self.set_radius(self.radius + u16::from(marked > 0));
        self.counts[mark_of(self.radius) as usize] += marked;
        self.counts[UNSEEN as usize] -= marked;
        self.is_finished = marked == 0 || self.counts[UNSEEN as usize] == 0 || self.radius == WIDEST;
        Ok(())
    }

    pub fn finish(&mut self, context: &Context) -> Result<(), Halt> {
        while !self.is_finished {
            self.add_layer(context)?;
        }
        Ok(())
    }

    /// The distance of a state with this mark, if a neighbour has the distance `near`.
    #[inline(always)]
    pub fn distance_beside(&self, near: u16, mark: u64) -> u16 {
        self.distances[usize::from(near)][mark as usize & 3]
    }

    pub fn set_radius(&mut self, radius: u16) {
        let beside = |near: u16| {
            let with_mark = |mark| (near.saturating_sub(1)..near + 2).find(|&distance| mark_of(distance) == mark);
            [0, 1, 2, 3].map(|mark| with_mark(mark).unwrap_or(radius + 1))
        };
        (self.radius, self.distances) = (radius, (0..radius + 2).map(beside).collect());
    }

    /// Finds a position's distance by going down to the goal. `None` if no moves lead there.
    pub fn locate(&self, labels: &[u16]) -> Option<Spot> {
        let (row, column) = self.space.locate(labels)?;
        let (mut at, mut distance) = ((row as usize, column), 0);
        let mut mark = self.marks.get(at.0, at.1);
        if mark == UNSEEN {
            let spot = Spot { row, column, distance: self.radius + 1 };
            return Some(spot).filter(|_| !self.is_finished || self.radius == WIDEST);
        }
        while at != (0, 0) {
            mark = if mark == 1 { 3 } else { mark - 1 };
            let neighbour = |mv| {
                let (row, map) = self.space.step(at.0, mv);
                (row, self.space.maps[map + usize::from(at.1)])
            };
            at = (0..self.space.moves).map(neighbour).find(|&(row, column)| self.marks.get(row, column) == mark)?;
            distance += 1;
        }
        Some(Spot { row, column, distance })
    }
}
