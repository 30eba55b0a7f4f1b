//! The start and the goals, from markers, from options or from the gaps in the outer wall.

use std::collections::HashSet;

use puzzle_search::plugin::{Failure, Line};

use super::labyrinth::{Rooms, SOLID};
use super::legend::{GOALS, STARTS, is_arrow, is_marker, is_route};
use super::{Labyrinth, Maze};
use crate::Way;

/// A marker's cell, and for one outside the maze the way in, if the wall has a gap there.
#[derive(Clone, Copy)]
pub(super) struct Spot {
    pub cell: u32,
    pub way_in: Option<Way>,
}

impl Spot {
    pub fn inside(cell: u32) -> Self {
        Self { cell, way_in: None }
    }
}

/// A character that stands on a cell.
#[derive(Clone, Copy)]
struct Mark<'a> {
    character: char,
    spot: Spot,
    /// Its line, from the character on.
    place: Line<'a>,
}

pub(super) struct Markers<'a> {
    /// The first line, for errors about the whole drawing.
    drawing: Line<'a>,
    /// The characters that this kind of drawing may have, for errors.
    expected: &'static str,
    /// The start and the goal that the options name.
    named: [Option<u32>; 2],
    letters: Vec<Mark<'a>>,
    route: Vec<Mark<'a>>,
}

impl<'a> Markers<'a> {
    pub fn new(options: &Maze, rooms: &Rooms, drawing: Line<'a>, expected: &'static str) -> Result<Self, Failure> {
        let cell = |name: &str, (row, col): (usize, usize)| {
            if row < rooms.rows && col < rooms.cols {
                return Ok(((row + 1) * rooms.stride() + col + 1) as u32);
            }
            let size = format!("{} rows and {} columns", rooms.rows, rooms.cols);
            Err(drawing.error(format!("the {name} ({row}, {col}) is outside this maze of {size}, which count from 0")))
        };
        let start = options.start.map(|place| cell("start", place)).transpose()?;
        let goal = options.goal.map(|place| cell("goal", place)).transpose()?;
        Ok(Self { drawing, expected, named: [start, goal], letters: Vec::new(), route: Vec::new() })
    }

    pub fn is_named(&self, cell: u32) -> bool {
        self.named.contains(&Some(cell))
    }

    /// Notes the character that `place` begins with, which is neither a wall nor a free square.
    pub fn add(&mut self, place: Line<'a>, spot: Spot) -> Result<(), Failure> {
        let character = place.text.chars().next().unwrap_or(' ');
        match character {
            _ if is_marker(character) => self.letters.push(Mark { character, spot, place }),
            _ if self.is_named(spot.cell) => {}
            _ if is_route(character) => self.route.push(Mark { character, spot, place }),
            _ => return Err(place.bad_character(0, self.expected)),
        }
        Ok(())
    }

    pub fn spots_mut(&mut self) -> impl Iterator<Item = &mut Spot> {
        self.letters.iter_mut().map(|letter| &mut letter.spot)
    }

    /// The markers of one role. One on a cell that the options name counts only if there is no other.
    fn with_role(&self, sets: &[&str]) -> Vec<Mark<'a>> {
        let among = |is_named: bool| {
            let letters = || self.letters.iter().filter(move |letter| self.is_named(letter.spot.cell) == is_named);
            let set = sets.iter().find(|set| letters().any(|letter| set.contains(letter.character)))?;
            Some(letters().filter(|letter| set.contains(letter.character)).copied().collect())
        };
        among(false).or_else(|| among(true)).unwrap_or_default()
    }

    /// `gaps` are the first three of the outer wall, in reading order.
    pub fn place(self, mut rooms: Rooms, gaps: &[Spot]) -> Result<Labyrinth, Failure> {
        let (starts, goals) = (self.with_role(&STARTS), self.with_role(&GOALS));
        self.check_letters(&starts, &goals)?;
        for (name, cell) in ["start", "goal"].into_iter().zip(self.named) {
            if let Some(cell) = cell.filter(|&cell| rooms.cells[cell as usize] & SOLID != 0) {
                let (row, col) = rooms.place(cell);
                let message =
                    format!("the {name} ({}, {}) is in a wall; give a free square as (row, column)", row - 1, col - 1);
                return Err(self.drawing.error(message));
            }
        }
        let [named_start, named_goal] = self.named.map(|cell| cell.map(Spot::inside));
        let mut start = named_start.or(starts.first().map(|start| start.spot));
        let mut goals = named_goal.map_or_else(|| goals.iter().map(|goal| goal.spot).collect(), |goal| vec![goal]);
        if let (None, [], &[entrance, exit]) = (start, &goals[..], gaps) {
            (start, goals) = (Some(entrance), vec![exit]);
        }
        let Some(start) = start else {
            let message = "this maze has no start; mark the entrance with `I` or `S`, or set `Maze(start: (row, col))`";
            return Err(self.drawing.error(message));
        };
        if goals.is_empty() {
            let message = "this maze has no goal; mark the exit with `U`, `G` or `E`, or set `Maze(goal: (row, col))`";
            return Err(self.drawing.error(message));
        }
        // Only a marker's own gap is a door. Other holes in the outer wall lead nowhere.
        for spot in goals.iter().chain([&start]) {
            spot.way_in.into_iter().for_each(|way| rooms.open(spot.cell, way));
        }
        let ends = self.letters.iter().map(|letter| letter.spot).chain(goals.iter().copied()).chain([start]);
        self.check_route(&rooms, ends.chain(gaps.iter().copied().filter(|_| gaps.len() == 2)))?;

        let mut goals: Vec<_> = goals.iter().map(|goal| goal.cell).collect();
        goals.sort_unstable();
        goals.dedup();
        Ok(Labyrinth::new(rooms, start.cell, goals))
    }

    fn check_letters(&self, starts: &[Mark<'_>], goals: &[Mark<'_>]) -> Result<(), Failure> {
        let used: HashSet<_> = starts.iter().chain(goals).map(|mark| mark.character).collect();
        if let Some(other) =
            self.letters.iter().find(|mark| !used.contains(&mark.character) && !self.is_named(mark.spot.cell))
        {
            return Err(other.place.bad_character(0, self.expected));
        }
        match starts {
            [first, second, ..] if !self.is_named(second.spot.cell) => {
                let message = format!("a second start, after the one on line {}; a maze has one", first.place.number);
                Err(second.place.error_at(0, message))
            }
            [start] if let Some(goal) = goals.iter().find(|goal| goal.spot.cell == start.spot.cell) => {
                Err(goal.place.error_at(0, "this goal is in the start's cell; draw a post at each corner of each cell"))
            }
            _ => Ok(()),
        }
    }

    /// Marks that might be obstacles are a route only if they run from one of `ends` to another, with no dead end.
    fn check_route(&self, rooms: &Rooms, ends: impl Iterator<Item = Spot>) -> Result<(), Failure> {
        let doubtful = || self.route.iter().filter(|mark| !is_arrow(mark.character));
        let Some(first) = doubtful().next() else { return Ok(()) };
        // An end outside the maze may have no door, but the route stops at the cell inside it.
        let mut doorsteps = HashSet::new();
        let ends = ends.inspect(|end| doorsteps.extend(end.way_in.map(|way| rooms.beside(end.cell, way))));
        let ends: HashSet<_> = ends.map(|end| end.cell).collect();
        let cells: HashSet<_> = self.route.iter().map(|mark| mark.spot.cell).chain(ends.iter().copied()).collect();
        let neighbours = |cell: u32| {
            let open = Way::ALL.into_iter().filter(move |&way| rooms.is_open(cell, way));
            open.map(move |way| rooms.beside(cell, way)).filter(|other| cells.contains(other))
        };
        let (mut joined, mut waiting) = (HashSet::from([first.spot.cell]), vec![first.spot.cell]);
        while let Some(cell) = waiting.pop() {
            waiting.extend(neighbours(cell).filter(|&other| joined.insert(other)));
        }
        let is_end = |cell: &u32| ends.contains(cell) || doorsteps.contains(cell);
        let is_on_way = |cell: &u32| joined.contains(cell) && (is_end(cell) || neighbours(*cell).count() > 1);
        let has_two_ends = joined.iter().filter(|cell| is_end(cell)).count() > 1;
        doubtful().find(|mark| !has_two_ends || !is_on_way(&mark.spot.cell)).map_or(Ok(()), |stray| {
            let mark = stray.character;
            Err(stray.place.error_at(0, format!(
                "this `{mark}` is on no route from the start to a goal; remove it, or set `Maze(wall: '{mark}')` if the walls \
                 are drawn with it"
            )))
        })
    }
}
