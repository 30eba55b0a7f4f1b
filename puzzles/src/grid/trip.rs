//! One query on a map.

use std::f64::consts::SQRT_2;

use puzzle_search::plugin::{Failure, Frame, Ink, Notation};
use puzzle_search::puzzle::{Dense, Fingerprint, Jumps, Network, Packing, Reverse, Subgoals};
use puzzle_search::{Moves, Puzzle};

use super::legs::leg_cost;
use super::{Heading, Map, Terrain};
use crate::squares::BySquare;

/// The puzzle of crossing a [`Map`]. A state is a square's number, row by row.
#[derive(Clone, Debug)]
pub struct Trip<'a> {
    pub(super) map: &'a Map,
    start: u32,
    pub(super) goal: u32,
    pub(super) goal_place: (u32, u32),
}

impl Map {
    /// The state of a [`Trip`] that is at `(x, y)`, unless that is blocked or off the map.
    pub fn square(&self, (x, y): (usize, usize)) -> Option<u32> {
        (self.terrain((x, y)) != Terrain::Blocked).then(|| (y * self.width + x) as u32)
    }

    /// The puzzle of getting from one `(x, y)` to another. Fails if either is blocked or off the map.
    pub fn trip(&self, start: (usize, usize), goal: (usize, usize)) -> Result<Trip<'_>, Failure> {
        for (name, (x, y)) in [("start", start), ("goal", goal)] {
            if x >= self.width || y >= self.height {
                let size = format!("{} wide and {} high", self.width, self.height);
                return Err(Failure::new(format!(
                    "the {name} ({x}, {y}) is off the map, which is {size}; (x, y) count from 0"
                )));
            }
            if self.terrain((x, y)) == Terrain::Blocked {
                return Err(Failure::new(format!(
                    "the {name} ({x}, {y}) is a blocked square; (x, y) is the column and then the row"
                )));
            }
        }
        Ok(Trip::new(self, start, goal))
    }
}

impl<'a> Trip<'a> {
    fn new(map: &'a Map, start: (usize, usize), goal: (usize, usize)) -> Self {
        let square = |(x, y): (usize, usize)| (y * map.width + x) as u32;
        Self { map, start: square(start), goal: square(goal), goal_place: (goal.0 as u32, goal.1 as u32) }
    }
}

impl Puzzle for Trip<'_> {
    type State = u32;
    type Move = Heading;
    type Cost = f64;

    fn start(&self) -> u32 {
        self.start
    }

    #[inline(always)]
    fn moves(&self, &square: &u32, out: &mut impl Moves<Heading, u32>) {
        let exits = self.map.exits[square as usize];
        // Written out, so that each heading's cost is a constant.
        macro_rules! step {
            ($($heading:ident)*) => {$(
                if exits >> Heading::$heading as u8 & 1 == 1 {
                    out.add(Heading::$heading, square.wrapping_add(self.map.offsets[Heading::$heading as usize]));
                }
            )*};
        }
        step!(N NE E SE S SW W NW);
    }

    #[inline(always)]
    fn is_goal(&self, &square: &u32) -> bool {
        square == self.goal
    }

    #[inline(always)]
    fn cost(&self, _: &u32, &heading: &Heading, _: &u32) -> f64 {
        heading.cost()
    }

    fn dearest_move(&self) -> Option<f64> {
        Some(SQRT_2)
    }

    /// The cost on an empty map.
    #[inline(always)]
    fn heuristic(&self, &square: &u32) -> f64 {
        let (x, y) = self.map.place(square);
        let (across, down) = (x.abs_diff(self.goal_place.0), y.abs_diff(self.goal_place.1));
        leg_cost(across.min(down), across.abs_diff(down))
    }

    /// Water can be left but not entered.
    fn is_reversible(&self) -> bool {
        !self.map.has_water()
    }

    fn packing(&self) -> Option<&impl Packing<u32>> {
        Some(&BySquare)
    }

    fn fingerprint(&self) -> Option<Fingerprint> {
        // Add a version to this data if the rules or the packing ever change.
        Some(Fingerprint::of(("Grid", self.map.width, &self.map.exits, self.goal)).in_any_build())
    }

    fn dense(&self) -> Option<&impl Dense<u32>> {
        Some(self)
    }

    fn reverse(&self) -> Option<&impl Reverse<u32, Heading>> {
        Some(self)
    }

    fn jumps(&self) -> Option<&impl Jumps<u32, Heading, f64>> {
        Some(self)
    }

    fn network(&self) -> Option<&impl Network<u32>> {
        Some(self)
    }

    fn subgoals(&self) -> Option<&impl Subgoals<u32, Heading, f64>> {
        Some(self)
    }
}

impl Network<u32> for Trip<'_> {
    fn nodes(&self) -> Vec<u32> {
        (0..).zip(&self.map.exits).filter(|&(_, &exits)| exits != 0).map(|(square, _)| square).collect()
    }

    fn targets(&self) -> Vec<u32> {
        vec![self.goal]
    }

    fn identity(&self) -> Option<Fingerprint> {
        Some(self.map.identity())
    }
}

impl Dense<u32> for Trip<'_> {
    #[inline]
    fn index_count(&self) -> usize {
        self.map.exits.len()
    }

    #[inline(always)]
    fn index(&self, &square: &u32) -> usize {
        square as usize
    }
}

impl Reverse<u32, Heading> for Trip<'_> {
    fn goals(&self) -> Vec<u32> {
        vec![self.goal]
    }

    #[inline]
    fn predecessors(&self, square: &u32, out: &mut impl Moves<Heading, u32>) {
        // A move out of water cannot be undone, so each neighbour is asked for its own exit.
        for heading in Heading::ALL {
            let from = square.wrapping_sub(self.map.offsets[heading as usize]);
            if self.map.exits.get(from as usize).is_some_and(|exits| exits >> heading as u8 & 1 == 1) {
                out.add(heading, from);
            }
        }
    }
}

impl Notation for Trip<'_> {
    fn describe(&self) -> Option<String> {
        let (start, goal) = (self.map.place(self.start), self.goal_place);
        Some(format!("{}x{} map, {start:?} to {goal:?}", self.map.width, self.map.height))
    }

    fn name_move(&self, heading: &Heading) -> String {
        ["N", "NE", "E", "SE", "S", "SW", "W", "NW"][*heading as usize].to_owned()
    }

    fn write_answer(&self, names: &[String], _: &u32) -> String {
        names.join(" ")
    }

    fn write_state(&self, &square: &u32) -> String {
        format!("{:?}", self.map.place(square))
    }

    fn draw(&self, states: &[u32], _: &[Heading]) -> Vec<Frame> {
        let drawn = |square: u32| (square as usize / self.map.width, square as usize % self.map.width);
        let mut frame = Frame::new(self.map.height, self.map.width);
        for (y, x) in (0..self.map.exits.len() as u32).map(drawn) {
            let (ink, glyph) = match self.map.terrain((x, y)) {
                Terrain::Land => (Ink::Floor, '.'),
                Terrain::Water => (Ink::Water, 'W'),
                Terrain::Blocked => (Ink::Wall, '@'),
            };
            frame.paint((y, x), ink, glyph);
        }
        frame.trail(states.iter().copied().map(drawn));
        frame.label(drawn(self.goal), Ink::Goal, "G");
        frame.label(drawn(states[0]), Ink::Hero, "S");
        vec![frame]
    }
}
