//! The graph of corners: the simple subgoal graph of Uras, Koenig and Hernández (2013).
//!
//! Two squares are linked if every order of their leg's steps is open and passes no subgoal.

use puzzle_search::puzzle::Subgoals;

use super::legs::{Spot, leg_cost};
use super::{Heading, Map, Trip};

impl Map {
    /// Links `from` with the subgoal along a straight heading, if that is within `reach`. Returns how much of that is open and
    /// no subgoal.
    #[inline(always)]
    fn link_along(&self, from: Spot, (heading, reach): (Heading, u32), mut add: impl FnMut(u32, u32)) -> u32 {
        if reach == 0 || !self.can_leave(from.square, heading) {
            return 0;
        }
        let steps = self.link_runs().steps(from.place, heading);
        let stop = from.after(self, heading, steps).square;
        if steps <= reach && self.is_subgoal(stop) {
            add(stop, steps);
            return steps - 1;
        }
        steps.min(reach)
    }

    /// On land a link is the same both ways.
    fn links(&self, square: u32, mut add: impl FnMut(u32, f64)) {
        let from = Spot::new(self, square);
        let reaches = Heading::STRAIGHT
            .map(|heading| self.link_along(from, (heading, u32::MAX), |end, steps| add(end, steps.into())));
        for heading in [Heading::NE, Heading::SE, Heading::SW, Heading::NW] {
            let mut sides = [heading.turned(1), heading.turned(7)].map(|side| (side, reaches[side as usize / 2]));
            let (mut at, mut diagonal) = (from, 0);
            while self.can_leave(at.square, heading) {
                (at, diagonal) = (at.after(self, heading, 1), diagonal + 1);
                if self.is_subgoal(at.square) {
                    add(at.square, leg_cost(diagonal, 0));
                    break;
                }
                for side in &mut sides {
                    side.1 = self.link_along(at, *side, |end, steps| add(end, leg_cost(diagonal, steps)));
                }
            }
        }
    }
}

impl Subgoals<u32, Heading, f64> for Trip<'_> {
    fn all_subgoals(&self) -> Vec<u32> {
        (0..self.map.exits.len() as u32).filter(|&square| self.map.is_subgoal(square)).collect()
    }

    /// Water and its shores are all subgoals.
    fn links_from(&self, &square: &u32, add: impl FnMut(u32, f64)) {
        if self.map.is_water(square) { self.map.single_steps(square, add) } else { self.map.links(square, add) }
    }

    fn links_into(&self, &square: &u32, add: impl FnMut(u32, f64)) {
        self.map.links(square, add);
    }

    fn direct_link(&self, &from: &u32, &to: &u32) -> Option<f64> {
        self.map.open_leg(from, to)
    }

    #[inline]
    fn expand_link(&self, &from: &u32, &to: &u32, add: impl FnMut(Heading, u32)) {
        self.map.walk(from, to, add);
    }
}
