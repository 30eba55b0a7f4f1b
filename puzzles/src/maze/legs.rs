//! A maze's jump points and its graph of corners. Both follow *legs*, which go up or down and then along a row.
//!
//! A turn from a row into a column can be made a cell sooner unless a wall is in the way. So some shortest route turns that way only at
//! the ends of walls.

use std::iter::successors;

use puzzle_search::puzzle::{Dice, Jumps, Subgoals};

use super::Labyrinth;
use super::labyrinth::{GOAL, Rooms};
use crate::Way;
use crate::stops::Stops;

const SAMPLED_CELLS: usize = 512;
/// An expansion by jumps takes as long as so many by steps.
const EXPANSION: usize = 4;

const ALONG: [Way; 2] = [Way::Right, Way::Left];
const UPRIGHT: [Way; 2] = [Way::Up, Way::Down];

impl Rooms {
    /// Whether a route can turn between these two sides of the cell, and not by the cell that is across the corner.
    #[inline(always)]
    fn is_corner(&self, cell: u32, along: Way, upright: Way) -> bool {
        let is_round =
            || self.is_open(self.beside(cell, along), upright) && self.is_open(self.beside(cell, upright), along);
        self.is_open(cell, along) && self.is_open(cell, upright) && !is_round()
    }

    #[inline(always)]
    fn is_jump_point(&self, cell: u32, along: Way) -> bool {
        self.cells[cell as usize] & GOAL != 0
            || UPRIGHT.into_iter().any(|upright| self.is_corner(cell, along.opposite(), upright))
    }

    #[inline(always)]
    fn is_subgoal(&self, cell: u32) -> bool {
        ALONG.into_iter().any(|along| UPRIGHT.into_iter().any(|upright| self.is_corner(cell, along, upright)))
    }

    /// The runs along the rows that stop where they cannot go on, and where `stops_at` says.
    fn runs(&self, stops_at: impl Fn(u32, Way) -> bool) -> Stops {
        let stops = |cell| ALONG.map(|way| u8::from(!self.is_open(cell, way) || stops_at(cell, way)));
        Stops::new((0..self.cells.len() as u32).map(stops).map(|[right, left]| right | left << 1), self.cells.len())
    }

    /// The cell at which a run stops, and its steps, unless it cannot begin.
    #[inline(always)]
    fn run(&self, runs: &Stops, cell: u32, way: Way) -> Option<(u32, u32)> {
        let steps = self.is_open(cell, way).then(|| runs.steps(cell, way == Way::Right))?;
        Some((if way == Way::Right { cell + steps } else { cell - steps }, steps))
    }

    /// Each step of a leg, as its way and the cells at its two ends. It may lead through walls.
    fn leg(&self, from: u32, to: u32) -> impl Iterator<Item = (Way, [u32; 2])> {
        let ((row, col), (to_row, to_col)) = (self.place(from), self.place(to));
        let upright = std::iter::repeat_n(UPRIGHT[usize::from(to_row > row)], row.abs_diff(to_row) as usize);
        let along = std::iter::repeat_n(ALONG[usize::from(to_col < col)], col.abs_diff(to_col) as usize);
        upright.chain(along).scan(from, |at, way| {
            let next = self.beside(*at, way);
            Some((way, [std::mem::replace(at, next), next]))
        })
    }

    fn walk(&self, from: u32, to: u32, mut add: impl FnMut(Way, u32)) {
        self.leg(from, to).for_each(|(way, [_, next])| add(way, next));
    }
}

impl Jumps<u32, Way, u32> for Labyrinth {
    #[inline]
    fn jumps_from(&self, previous: Option<&u32>, &cell: &u32, mut add: impl FnMut(u32, u32)) {
        let rooms = &self.rooms;
        let runs = self.jump_runs.get_or_init(|| rooms.runs(|cell, way| rooms.is_jump_point(cell, way)));
        let mut run = |from: u32, way: Way, so_far: u32| match rooms.run(runs, from, way) {
            Some((end, steps)) if rooms.is_jump_point(end, way) => add(end, so_far + steps),
            _ => {}
        };
        // Only a jump to a goal ends in a column, and nothing goes on from there.
        let arrival = previous.map(|&previous| ALONG[usize::from(rooms.place(cell).1 < rooms.place(previous).1)]);
        let mut goals = [None; 2];
        ALONG.into_iter().filter(|&way| arrival.is_none_or(|arrival| arrival == way)).for_each(|way| run(cell, way, 0));
        for (upright, goal) in UPRIGHT.into_iter().zip(&mut goals) {
            if arrival.is_none_or(|arrival| rooms.is_corner(cell, arrival.opposite(), upright)) {
                let (mut at, mut steps) = (cell, 0);
                while goal.is_none() && rooms.is_open(at, upright) {
                    (at, steps) = (rooms.beside(at, upright), steps + 1);
                    *goal = (rooms.cells[at as usize] & GOAL != 0).then_some((at, steps));
                    ALONG.into_iter().for_each(|way| run(at, way, steps));
                }
            }
        }
        goals.into_iter().flatten().for_each(|(goal, steps)| add(goal, steps));
    }

    fn expand_jump(&self, &from: &u32, &to: &u32, add: impl FnMut(Way, u32)) {
        self.rooms.walk(from, to, add);
    }

    /// Each corner is an expansion, and begins a walk along its column. Those must take less than a look at each cell would.
    fn jumps_pay(&self) -> bool {
        let (rooms, mut dice) = (&self.rooms, Dice::new(1));
        // A small maze is crossed as soon as it could be judged.
        if rooms.cells.len() < SAMPLED_CELLS {
            return false;
        }
        let sample = (0..SAMPLED_CELLS).map(|_| dice.below(rooms.cells.len()) as u32);
        let open = Vec::from_iter(sample.filter(|&cell| Way::ALL.into_iter().any(|way| rooms.is_open(cell, way))));
        let column =
            |cell, way| successors(Some(cell), move |&at| rooms.is_open(at, way).then(|| rooms.beside(at, way)));
        let work =
            |&cell: &u32| EXPANSION + column(cell, Way::Up).chain(column(cell, Way::Down)).take(SAMPLED_CELLS).count();
        EXPANSION + open.iter().filter(|&&cell| rooms.is_subgoal(cell)).map(work).sum::<usize>() < open.len()
    }
}

/// Two cells are linked if the rectangle between them has no wall and no other subgoal.
impl Subgoals<u32, Way, u32> for Labyrinth {
    fn all_subgoals(&self) -> Vec<u32> {
        (0..self.rooms.cells.len() as u32).filter(|&cell| self.rooms.is_subgoal(cell)).collect()
    }

    fn links_from(&self, &cell: &u32, mut add: impl FnMut(u32, u32)) {
        let rooms = &self.rooms;
        let runs = self.link_runs.get_or_init(|| rooms.runs(|cell, _| rooms.is_subgoal(cell)));
        // Returns how much of the `reach` is open and no subgoal.
        let link_along = |(from, so_far): (u32, u32), way, reach: u32, add: &mut dyn FnMut(u32, u32)| match rooms
            .run(runs, from, way)
        {
            Some((end, steps)) if steps <= reach && rooms.is_subgoal(end) => {
                add(end, so_far + steps);
                steps - 1
            }
            run => run.map_or(0, |(_, steps)| steps.min(reach)),
        };
        let first_reaches = ALONG.map(|way| link_along((cell, 0), way, u32::MAX, &mut add));
        for upright in UPRIGHT {
            let (mut at, mut steps, mut reaches) = (cell, 0, first_reaches);
            while rooms.is_open(at, upright) {
                (at, steps) = (rooms.beside(at, upright), steps + 1);
                if rooms.is_subgoal(at) {
                    add(at, steps);
                    break;
                }
                reaches = [0, 1].map(|side| link_along((at, steps), ALONG[side], reaches[side], &mut add));
            }
        }
    }

    fn links_into(&self, cell: &u32, add: impl FnMut(u32, u32)) {
        self.links_from(cell, add);
    }

    fn direct_link(&self, &from: &u32, &to: &u32) -> Option<u32> {
        self.rooms.leg(from, to).try_fold(0, |steps, (way, [at, _])| self.rooms.is_open(at, way).then_some(steps + 1))
    }

    fn expand_link(&self, &from: &u32, &to: &u32, add: impl FnMut(Way, u32)) {
        self.rooms.walk(from, to, add);
    }
}
