//! Jump points (Harabor and Grastien 2011), with the scans by words and the long diagonals of their 2014 paper.
//!
//! Of the routes that cost the same, only that which takes its diagonal steps first is followed. It turns only at jump points.
//!
//! A square with no diagonal exit is *narrow*, as all are in a maze. A jump from one goes on round each bend that leaves no choice.

use puzzle_search::puzzle::Jumps;

use super::legs::{Spot, leg_between, leg_cost};
use super::map::{DIAGONALS, jump_points};
use super::runs::Runs;
use super::{Heading, Trip};

impl Trip<'_> {
    /// The goal or the jump point that a straight run comes to, with its steps.
    #[inline(always)]
    fn run(&self, runs: &Runs, from: Spot, heading: Heading) -> Option<(u32, u32)> {
        let map = self.map;
        if !map.can_leave(from.square, heading) {
            return None;
        }
        let (steps, (x, y), (goal_x, goal_y)) = (runs.steps(from.place, heading), from.place, self.goal_place);
        let (is_in_line, to_goal) = match heading {
            Heading::E => (y == goal_y, goal_x.wrapping_sub(x)),
            Heading::W => (y == goal_y, x.wrapping_sub(goal_x)),
            Heading::S => (x == goal_x, goal_y.wrapping_sub(y)),
            _ => (x == goal_x, y.wrapping_sub(goal_y)),
        };
        if is_in_line && to_goal <= steps {
            return Some((self.goal, to_goal));
        }
        let stop = from.after(map, heading, steps).square;
        heading.is_among(jump_points(map.exits[stop as usize])).then_some((stop, steps))
    }

    /// The jump from a narrow square that begins with this heading, with its steps. It tells `passed` of each straight part.
    #[inline(always)]
    fn follow(
        &self,
        runs: &Runs,
        mut at: Spot,
        mut heading: Heading,
        mut passed: impl FnMut([u32; 2]),
    ) -> Option<(u32, u32)> {
        let (map, mut so_far, mut first_bend) = (self.map, 0, None);
        loop {
            let (end, steps) = self.run(runs, at, heading)?;
            let onwards = map.exits[end as usize] & !(1 << heading.turned(4) as u8);
            // On a square that is not narrow, the way of arrival must follow from where the jump began.
            if onwards & DIAGONALS != 0 && so_far > 0 {
                return Some((at.square, so_far));
            }
            passed([at.square, end]);
            so_far += steps;
            if end == self.goal || !onwards.is_power_of_two() {
                return Some((end, so_far));
            } else if first_bend == Some(end) {
                return None;
            }
            first_bend.get_or_insert(end);
            (at, heading) = (at.after(map, heading, steps), Heading::ALL[onwards.trailing_zeros() as usize % 8]);
        }
    }

    /// The jumps from any other square that begin with this heading.
    #[inline(always)]
    fn jump(&self, runs: &Runs, mut at: Spot, heading: Heading, add: &mut impl FnMut(u32, f64)) {
        if !heading.is_diagonal() {
            if let Some((end, steps)) = self.run(runs, at, heading) {
                add(end, steps.into());
            }
            return;
        }
        // A diagonal that is long beside the way to the goal stops, and goes on only if the search comes back to it.
        let (across, down) = (at.place.0.abs_diff(self.goal_place.0), at.place.1.abs_diff(self.goal_place.1));
        let (mut diagonal, most) = (0, 2 + across.max(down) / 4);
        while self.map.can_leave(at.square, heading) {
            (at, diagonal) = (at.after(self.map, heading, 1), diagonal + 1);
            if at.square == self.goal || diagonal == most {
                return add(at.square, leg_cost(diagonal, 0));
            }
            if let Some((end, steps)) = self.run(runs, at, heading.turned(1)) {
                add(end, leg_cost(diagonal, steps));
            }
            if let Some((end, steps)) = self.run(runs, at, heading.turned(7)) {
                add(end, leg_cost(diagonal, steps));
            }
        }
    }
}

impl Jumps<u32, Heading, f64> for Trip<'_> {
    #[inline]
    fn jumps_from(&self, previous: Option<&u32>, &square: &u32, mut add: impl FnMut(u32, f64)) {
        let map = self.map;
        // Moves in water have other rules, and the land beyond it is like a new start.
        if map.is_water(square) {
            return map.single_steps(square, add);
        }
        let (runs, at, exits) = (map.jump_runs(), Spot::new(map, square), map.exits[square as usize]);
        if exits & DIAGONALS == 0 {
            let ends = Heading::STRAIGHT.into_iter().filter_map(|heading| self.follow(runs, at, heading, |_| {}));
            return ends.for_each(|(end, steps)| add(end, steps.into()));
        }
        let ways = previous.filter(|&&previous| !map.is_water(previous)).map_or(u8::MAX, |&previous| {
            let [(diagonal, _), (arrival, steps)] = leg_between(map.place(previous), at.place);
            if steps == 0 {
                return 0b1000_0011u8.rotate_left(diagonal as u32);
            }
            let arrival = arrival as u32;
            // As though it had come northwards: on, and round each corner that is just behind.
            let around = exits.rotate_right(arrival);
            let [left, right] = [Heading::SW, Heading::SE].map(|behind| !behind.is_among(around));
            (1 | (u8::from(left) * 0b1100_0000) | (u8::from(right) * 0b0110)).rotate_left(arrival)
        });
        // Written out, so that each heading is a constant.
        macro_rules! jump {
            ($($heading:ident)*) => {$(
                if Heading::$heading.is_among(ways & exits) {
                    self.jump(runs, at, Heading::$heading, &mut add);
                }
            )*};
        }
        jump!(N NE E SE S SW W NW);
    }

    #[inline]
    fn expand_jump(&self, &from: &u32, &to: &u32, mut add: impl FnMut(Heading, u32)) {
        let map = self.map;
        if map.is_water(from) || map.exits[from as usize] & DIAGONALS != 0 {
            return map.walk(from, to, add);
        }
        let (runs, at) = (map.jump_runs(), Spot::new(map, from));
        let steps = |heading| Some((self.follow(runs, at, heading, |_| {}).filter(|&(end, _)| end == to)?.1, heading));
        if let Some((_, heading)) = Heading::STRAIGHT.into_iter().filter_map(steps).min_by_key(|&(steps, _)| steps) {
            self.follow(runs, at, heading, |[from, to]| map.walk(from, to, &mut add));
        }
    }
}
