//! The *leg* between two squares: diagonal steps, and then straight ones. Every jump and every link is one.

use std::f64::consts::SQRT_2;

use super::{Heading, Map};

/// The cost of so many diagonal and straight steps.
#[inline(always)]
pub(super) fn leg_cost(diagonal: u32, straight: u32) -> f64 {
    f64::from(straight) + SQRT_2 * f64::from(diagonal)
}

/// The heading and the count of the diagonal steps, and of the straight ones.
#[inline(always)]
pub(super) fn leg_between((x, y): (u32, u32), (to_x, to_y): (u32, u32)) -> [(Heading, u32); 2] {
    use Heading::{E, N, NE, NW, S, SE, SW, W};
    let (across, down) = (x.abs_diff(to_x), y.abs_diff(to_y));
    let (east, south) = (usize::from(to_x > x), usize::from(to_y > y));
    let straight = if across > down { [W, E][east] } else { [N, S][south] };
    [([[NW, NE], [SW, SE]][south][east], across.min(down)), (straight, across.abs_diff(down))]
}

impl Map {
    /// Each step of a leg, as its heading and the squares at its two ends. It may lead through walls.
    #[inline(always)]
    fn steps(&self, from: u32, leg: [(Heading, u32); 2]) -> impl Iterator<Item = (Heading, [u32; 2])> {
        let headings = leg.into_iter().flat_map(|(heading, count)| std::iter::repeat_n(heading, count as usize));
        headings.scan(from, |at, heading| {
            let next = at.wrapping_add(self.offsets[heading as usize]);
            Some((heading, [std::mem::replace(at, next), next]))
        })
    }

    /// The cost of the leg, if nothing is in its way.
    pub(super) fn open_leg(&self, from: u32, to: u32) -> Option<f64> {
        let leg = leg_between(self.place(from), self.place(to));
        self.steps(from, leg)
            .all(|(heading, [at, _])| self.can_leave(at, heading))
            .then(|| leg_cost(leg[0].1, leg[1].1))
    }

    #[inline]
    pub(super) fn walk(&self, from: u32, to: u32, mut add: impl FnMut(Heading, u32)) {
        self.steps(from, leg_between(self.place(from), self.place(to)))
            .for_each(|(heading, [_, next])| add(heading, next));
    }

    /// Calls `add` with each square that one step leads to, and with its cost.
    pub(super) fn single_steps(&self, from: u32, mut add: impl FnMut(u32, f64)) {
        for heading in Heading::ALL.into_iter().filter(|&heading| self.can_leave(from, heading)) {
            add(from.wrapping_add(self.offsets[heading as usize]), heading.cost());
        }
    }
}

/// A square, with its place.
#[derive(Clone, Copy)]
pub(super) struct Spot {
    pub square: u32,
    pub place: (u32, u32),
}

impl Spot {
    #[inline(always)]
    pub fn new(map: &Map, square: u32) -> Self {
        Self { square, place: map.place(square) }
    }

    #[inline(always)]
    pub fn after(self, map: &Map, heading: Heading, steps: u32) -> Self {
        let (across, down) = heading.step();
        let along = |at: u32, step: isize| at.wrapping_add((step as u32).wrapping_mul(steps));
        let square = self.square.wrapping_add(map.offsets[heading as usize].wrapping_mul(steps));
        Self { square, place: (along(self.place.0, across), along(self.place.1, down)) }
    }
}
