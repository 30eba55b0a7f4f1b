//! A lower bound on the moves that are left. `docs/seals.md` has the proof.

use puzzle_search::Cost;

use super::floe::Floe;
use crate::Way;

/// Distances stop counting here, which keeps them lower bounds.
const FAR: u8 = 200;

/// The ways in which the father's last slide may run, each with the square beyond the transmitter on which a helper
/// must stop him.
#[derive(Debug)]
pub(super) struct Approaches {
    stoppers: [Option<u32>; 4],
}

/// What a seal on one square offers each approach. Less is better, so a herd offers the least of each entry.
#[derive(Clone, Copy, Debug)]
pub(super) struct Reach([u8; 16]);

/// Where each kind of entry begins. Each has four, one for each approach.
/// Steps to the stopper's square, along rows and columns.
const STEPS: usize = 0;
/// The fewest slides to the stopper's square, if it could stop anywhere.
const HELPER_SLIDES: usize = 4;
/// Likewise to the transmitter, the last slide running the approach's way.
const FATHER_SLIDES: usize = 8;
/// For each way: 0 if the square lies beyond the transmitter, 1 if level with it, and 2 if short of it.
const SHORTFALL: usize = 12;

impl Reach {
    /// That of no seals.
    pub const NONE: Self = Self([FAR; 16]);

    #[inline(always)]
    pub fn or(mut self, other: Self) -> Self {
        for entry in 0..16 {
            self.0[entry] = self.0[entry].min(other.0[entry]);
        }
        self
    }
}

impl Approaches {
    pub fn new(floe: &Floe) -> Self {
        let (row, col) = floe.place(floe.transmitter);
        let beside = |way: Way| floe.ice_at(row as isize + way.step().0, col as isize + way.step().1);
        // He needs ice to come from, too.
        Self { stoppers: Way::ALL.map(|way| beside(way.opposite()).and(beside(way))) }
    }

    pub fn reach(&self, floe: &Floe, square: u32) -> Reach {
        let (place, runs) = (floe.place(square), floe.runs(square));
        let (goal, goal_runs) = (floe.place(floe.transmitter), floe.runs(floe.transmitter));
        let mut reach = [FAR; 16];
        for (way, stopper) in Way::ALL.into_iter().zip(self.stoppers) {
            let (down, across) = way.step();
            let beyond = down * (place.0 as isize - goal.0 as isize) + across * (place.1 as isize - goal.1 as isize);
            reach[SHORTFALL + way as usize] = (1 - beyond.signum()) as u8;
            let Some(stopper) = stopper else { continue };

            let (stop, stop_runs) = (floe.place(stopper), floe.runs(stopper));
            let steps = place.0.abs_diff(stop.0) + place.1.abs_diff(stop.1);
            reach[STEPS + way as usize] = steps.min(FAR.into()) as u8;
            let sees_stop = runs.across == stop_runs.across || runs.down == stop_runs.down;
            reach[HELPER_SLIDES + way as usize] = if square == stopper { 0 } else { 2 - u8::from(sees_stop) };
            let is_in_lane = if down == 0 { runs.across == goal_runs.across } else { runs.down == goal_runs.down };
            // From level or beyond, he must come back before he can enter the lane, unless he is in it already.
            reach[FATHER_SLIDES + way as usize] = 1 + u8::from(!is_in_lane) + u8::from(beyond >= 0);
        }
        Reach(reach)
    }

    #[inline(always)]
    pub fn estimate(&self, father: Reach, helpers: Reach) -> u32 {
        least_of_possible_ways(father, helpers, |way| {
            let own_slides = u32::from(father.0[FATHER_SLIDES + way]) + u32::from(helpers.0[HELPER_SLIDES + way]);
            own_slides.max(u32::from(father.or(helpers).0[STEPS + way]) + 1)
        })
    }

    /// The steps of the nearest helper to the stopper's square, or the father's to his lane if those are more. He stands this
    /// far below the transmitter, and to its right.
    #[inline(always)]
    pub fn guess(&self, (father, (below, right)): (Reach, (isize, isize)), helpers: Reach) -> u32 {
        least_of_possible_ways(father, helpers, |way| {
            let (down, across) = Way::ALL[way].step();
            let (beyond, aside) = (down * below + across * right, across * below + down * right);
            u32::from(helpers.0[STEPS + way]).max((aside.abs() + (beyond + 1).max(0)) as u32) + 1
        })
    }
}

#[inline(always)]
fn least_of_possible_ways(father: Reach, helpers: Reach, moves: impl Fn(usize) -> u32) -> u32 {
    let Reach(all) = helpers.or(father);
    let moves_if_possible = |way: usize| {
        // Seals never leave the rectangle around them. It must hold the stopper and the square he comes from.
        let (ahead, behind) = (all[SHORTFALL + way], all[SHORTFALL + 3 - way]);
        let sides = all[SHORTFALL + (way ^ 1)].max(all[SHORTFALL + (way ^ 2)]);
        let is_possible = (ahead == 0) & (behind == 0) & (sides <= 1) & (helpers.0[HELPER_SLIDES + way] < FAR);
        if is_possible { moves(way) } else { u32::INFINITE }
    };
    (0..4).map(moves_if_possible).fold(u32::INFINITE, u32::min)
}
