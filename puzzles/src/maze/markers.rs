//! The start and the goals, from markers or from options.

use puzzle_search::plugin::{Block, Failure, Line};

use super::labyrinth::{Rooms, SOLID};
use super::{Labyrinth, Maze};
use crate::Way;

/// A marker's cell, and for one outside the maze the way in, if the wall has a gap there.
#[derive(Clone, Copy)]
pub(super) struct Spot {
    pub cell: u32,
    pub way_in: Option<Way>,
}

#[derive(Default)]
pub(super) struct Markers {
    /// With its line.
    start: Option<(Spot, usize)>,
    goals: Vec<Spot>,
}

pub(super) fn is_marker(mark: u8) -> bool {
    matches!(mark, b'I' | b'S' | b'U' | b'G' | b'E')
}

impl Markers {
    /// Notes the marker at byte `offset` of `line`.
    pub fn add(&mut self, line: &Line<'_>, offset: usize, spot: Spot) -> Result<(), Failure> {
        if !matches!(line.text.as_bytes()[offset], b'I' | b'S') {
            self.goals.push(spot);
        } else if let Some((_, earlier)) = self.start.replace((spot, line.number)) {
            return Err(line.error_at(
                offset,
                format!("a second start, after the one on line {earlier}; a maze has one `I` or `S`"),
            ));
        }
        Ok(())
    }

    pub fn spots_mut(&mut self) -> impl Iterator<Item = &mut Spot> {
        self.start.iter_mut().map(|(spot, _)| spot).chain(&mut self.goals)
    }

    pub fn place(self, options: &Maze, mut rooms: Rooms, block: &Block<'_>) -> Result<Labyrinth, Failure> {
        let error = |message: String| block.first_line().error(message);
        let from_option = |name: &str, (row, col): (usize, usize)| {
            if row >= rooms.rows || col >= rooms.cols {
                let size = format!("{} rows and {} columns", rooms.rows, rooms.cols);
                return Err(error(format!(
                    "the {name} ({row}, {col}) is outside this maze of {size}, which count from 0"
                )));
            }
            let cell = (row + 1) * rooms.stride() + col + 1;
            if rooms.cells[cell] & SOLID != 0 {
                return Err(error(format!(
                    "the {name} ({row}, {col}) is in a wall; give a free square as (row, column)"
                )));
            }
            Ok(Spot { cell: cell as u32, way_in: None })
        };
        let start =
            options.start.map(|place| from_option("start", place)).transpose()?.or(self.start.map(|(spot, _)| spot));
        let goals =
            options.goal.map(|place| from_option("goal", place)).transpose()?.map_or(self.goals, |goal| vec![goal]);
        let Some(start) = start else {
            return Err(error(
                "this maze has no start; mark the entrance with `I` or `S`, or set `Maze(start: (row, col))`"
                    .to_owned(),
            ));
        };
        if goals.is_empty() {
            return Err(error(
                "this maze has no goal; mark the exit with `U`, `G` or `E`, or set `Maze(goal: (row, col))`".to_owned(),
            ));
        }
        // Only a marker's own gap is a door. Other holes in the outer wall lead nowhere.
        for spot in goals.iter().chain([&start]) {
            spot.way_in.into_iter().for_each(|way| rooms.open(spot.cell, way));
        }
        let mut goals: Vec<_> = goals.iter().map(|goal| goal.cell).collect();
        goals.sort_unstable();
        goals.dedup();
        Ok(Labyrinth::new(rooms, start.cell, goals))
    }
}
