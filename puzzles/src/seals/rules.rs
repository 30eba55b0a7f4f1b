//! The moves.

use std::marker::PhantomData;

use puzzle_search::puzzle::{Features, Fingerprint, Packing};
use puzzle_search::{Cost, Moves, Puzzle};

use super::estimate::{Approaches, Reach};
use super::floe::{Floe, Runs};
use super::herd::{Herd, MOST_SEALS};
use super::pairs::rule_out_rescue;
use crate::Way;

/// Larger maps work out what they need about a square each time.
const MOST_TABLED_SQUARES: usize = u16::MAX as usize;
const NOBODY: u8 = u8::MAX;

/// The puzzle on one [`Floe`], with states of type `H`.
///
/// Two kinds of move are left out, because no shortest route needs them: the father never drowns, and a helper that can
/// drown in several ways does so in only one.
#[derive(Debug)]
pub struct Rescue<'a, H> {
    pub(super) floe: &'a Floe,
    approaches: Approaches,
    /// By square. Empty for a huge map.
    runs: Vec<Runs>,
    reaches: Vec<Reach>,
    herd: PhantomData<H>,
}

/// A move. It names the seal by its square, since states do not know letters.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Slide {
    pub(super) from: u32,
    pub(super) way: Way,
}

impl Floe {
    /// The puzzle on this floe with states of type `H`, or `None` if they are too small for it. [`HugeHerd`] always fits.
    ///
    /// [`HugeHerd`]: super::HugeHerd
    pub fn puzzle<H: Herd>(&self) -> Option<Rescue<'_, H>> {
        (self.seals.len() <= H::MOST_SEALS && self.square_count() <= H::MOST_SQUARES).then(|| Rescue::new(self))
    }
}

impl<'a, H: Herd> Rescue<'a, H> {
    const IS_TABLED: bool = H::MOST_SQUARES <= MOST_TABLED_SQUARES;

    fn new(floe: &'a Floe) -> Self {
        let approaches = Approaches::new(floe);
        let squares = || (0..=if Self::IS_TABLED { floe.square_count() as u32 } else { 0 }).map(|square| square.max(1));
        let runs = squares().map(|square| floe.runs(square)).collect();
        let reaches = squares().map(|square| approaches.reach(floe, square)).collect();
        Self { floe, approaches, runs, reaches, herd: PhantomData }
    }

    #[inline(always)]
    fn runs(&self, square: u32) -> Runs {
        if Self::IS_TABLED { self.runs[square as usize] } else { self.floe.runs(square) }
    }

    #[inline(always)]
    fn reach(&self, herd: &H, seal: usize) -> Reach {
        let square = herd.square(seal);
        if Self::IS_TABLED { self.reaches[square as usize] } else { self.approaches.reach(self.floe, square) }
    }

    /// Inlined, its result is taken apart into bytes, and the minimum is no longer one instruction.
    #[inline(never)]
    fn helpers_reach(&self, herd: &H) -> Reach {
        (1..herd.count()).map(|helper| self.reach(herd, helper)).fold(Reach::NONE, Reach::or)
    }

    /// For each seal, the square of the seal that stops it in each way, or 0 if the sea comes first.
    #[inline(always)]
    fn blockers(&self, herd: &H, count: usize) -> [[u32; 4]; 32] {
        let mut blockers = [[0; 4]; 32];
        // In the order of the squares, a seal's neighbour in its row comes just before it, and the one above it is the
        // last in its column's run. Runs share the slots of `last_in`, each of which heads a chain through `earlier`.
        let (mut last_in, mut earlier, mut downs) = ([NOBODY; 64], [NOBODY; 32], [0; 32]);
        let father = herd.square(0);
        let father_place =
            (1..H::MOST_SEALS).map(|helper| usize::from(herd.square(helper).wrapping_sub(1) < father)).sum();
        let (mut previous, mut previous_square, mut previous_run) = (31, 0, u32::MAX);
        for place in 0..count {
            let seal = if place == father_place { 0 } else { place + usize::from(place < father_place) } % 32;
            let square = herd.square(seal);
            let Runs { across, down } = self.runs(square);
            let is_beside = across == previous_run;
            blockers[seal][Way::Left as usize] = if is_beside { previous_square } else { 0 };
            blockers[previous][Way::Right as usize] = if is_beside { square } else { 0 };
            (previous, previous_square, previous_run) = (seal, square, across);

            let mut above = std::mem::replace(&mut last_in[down as usize % 64], seal as u8);
            (earlier[seal], downs[seal]) = (above, down);
            while (above != NOBODY) & (downs[usize::from(above) % 32] != down) {
                above = earlier[usize::from(above) % 32];
            }
            // Nobody is seal 31, whose entries are never read.
            let above = usize::from(above) % 32;
            blockers[above][Way::Down as usize] = square;
            blockers[seal][Way::Up as usize] = if above == 31 { 0 } else { herd.square(above.min(H::MOST_SEALS - 1)) };
        }
        blockers
    }

    /// The drownings that `moves` leaves out because the same helper has another.
    pub(super) fn other_drownings(&self, herd: &H) -> Vec<(Slide, H)> {
        let blockers = self.blockers(herd, herd.count());
        let of_helper = |helper: usize| {
            let ways = Way::ALL.into_iter().filter(move |&way| blockers[helper][way as usize] == 0);
            ways.skip(1).map(move |way| (Slide { from: herd.square(helper), way }, herd.without(helper)))
        };
        (1..herd.count()).flat_map(of_helper).collect()
    }
}

impl<H: Herd> Puzzle for Rescue<'_, H> {
    type State = H;
    type Move = Slide;
    type Cost = u32;

    fn start(&self) -> H {
        let mut squares: Vec<u32> = self.floe.seals.iter().map(|&(_, square)| square).collect();
        squares[1..].sort_unstable();
        H::new(&squares)
    }

    #[inline(always)]
    fn moves(&self, herd: &H, out: &mut impl Moves<Slide, H>) {
        let (count, width) = (herd.count(), self.floe.width());
        let blockers = self.blockers(herd, count);
        // From a blocker back to the square in front of it.
        let backs = [width, 1, 1u32.wrapping_neg(), width.wrapping_neg()];
        // Which slides and drownings exist is unpredictable, so they are gathered as bits and not branched on.
        let (mut slides, mut drownings) = ([0u32; 4], 0u32);
        for (seal, blockers) in blockers.iter().enumerate().take(count) {
            for way in 0..4 {
                let moves = (blockers[way] != 0) & (blockers[way].wrapping_add(backs[way]) != herd.square(seal));
                slides[way] |= u32::from(moves) << seal;
                drownings |= u32::from(blockers[way] == 0) << seal;
            }
        }
        let seals = |mut set: u32| {
            std::iter::from_fn(move || {
                let seal = (set != 0).then(|| set.trailing_zeros() as usize % 32)?;
                set &= set - 1;
                Some(seal)
            })
        };
        for way in Way::ALL {
            for seal in seals(slides[way as usize]) {
                let to = blockers[seal][way as usize].wrapping_add(backs[way as usize]);
                let keeps_order = seal == 0 || matches!(way, Way::Left | Way::Right);
                let next = if keeps_order { herd.with(seal, to) } else { herd.without(seal).plus(to) };
                out.add(Slide { from: herd.square(seal), way }, next);
            }
        }
        for helper in seals(drownings & !1) {
            let way = Way::ALL[blockers[helper].iter().position(|&blocker| blocker == 0).unwrap_or(0)];
            out.add(Slide { from: herd.square(helper), way }, herd.without(helper));
        }
    }

    #[inline(always)]
    fn is_goal(&self, herd: &H) -> bool {
        herd.square(0) == self.floe.transmitter
    }

    /// `docs/seals.md` proves that it never overestimates.
    #[inline]
    fn heuristic(&self, herd: &H) -> u32 {
        if self.is_goal(herd) { 0 } else { self.approaches.estimate(self.reach(herd, 0), self.helpers_reach(herd)) }
    }

    /// It has few values, and falls when one seal gets nearer. That suits a search by novelty.
    #[inline]
    fn guess(&self, herd: &H) -> u32 {
        let (own, goal) = (self.floe.place(herd.square(0)), self.floe.place(self.floe.transmitter));
        let offset = (own.0 as isize - goal.0 as isize, own.1 as isize - goal.1 as isize);
        if own == goal { 0 } else { self.approaches.guess((self.reach(herd, 0), offset), self.helpers_reach(herd)) }
    }

    fn is_unsolvable(&self, herd: &H) -> bool {
        let seals: Vec<_> = (0..herd.count()).map(|seal| herd.square(seal)).collect();
        self.heuristic(herd) == u32::INFINITE || rule_out_rescue(self.floe, &seals)
    }

    fn features(&self) -> Option<&impl Features<H>> {
        Some(self)
    }

    fn dearest_move(&self) -> Option<u32> {
        Some(1)
    }

    fn packing(&self) -> Option<&impl Packing<H>> {
        Some(self)
    }

    fn fingerprint(&self) -> Option<Fingerprint> {
        // Add a version to this data if the rules or the packing ever change.
        Some(
            Fingerprint::of((
                "Seals",
                self.floe.square_count(),
                self.floe.width(),
                self.floe.sea(),
                self.floe.transmitter,
            ))
            .in_any_build(),
        )
    }
}

impl<H: Herd> Rescue<'_, H> {
    #[inline(always)]
    fn square_bits(&self) -> usize {
        self.floe.square_count().ilog2() as usize + 1
    }
}

/// Each square takes as few bits as the floe allows. The father's is last, where it decides the order of short states.
impl<H: Herd> Packing<H> for Rescue<'_, H> {
    const IN_MEMORY: bool = false;

    #[inline]
    fn pack(&self, herd: &H, out: &mut Vec<u8>) {
        let (bits, seals) = (self.square_bits(), self.floe.seals.len());
        let end = out.len() + (bits * seals).div_ceil(8);
        let (mut word, mut used) = (0u128, 0);
        for seal in (0..seals).rev() {
            (word, used) = (word | u128::from(herd.square(seal)) << used, used + bits);
            if used >= 64 {
                out.extend_from_slice(&(word as u64).to_le_bytes());
                (word, used) = (word >> 64, used - 64);
            }
        }
        out.extend_from_slice(&(word as u64).to_le_bytes());
        out.truncate(end);
    }

    fn unpack(&self, bytes: &[u8]) -> H {
        let (bits, mut bytes, mut squares) = (self.square_bits(), bytes.iter(), [0; MOST_SEALS]);
        let (mut word, mut held) = (0u64, 0);
        for square in squares[..self.floe.seals.len()].iter_mut().rev() {
            while held < bits {
                (word, held) = (word | bytes.next().map_or(0, |&byte| u64::from(byte)) << held, held + 8);
            }
            (*square, word, held) = ((word % (1 << bits)) as u32, word >> bits, held - bits);
        }
        H::new(&squares)
    }

    fn width(&self) -> Option<usize> {
        Some((self.square_bits() * self.floe.seals.len()).div_ceil(8))
    }
}

/// A fact is that the father, or some helper, is on a square.
impl<H: Herd> Features<H> for Rescue<'_, H> {
    fn fact_count(&self) -> usize {
        2 * self.floe.square_count() + 1
    }

    #[inline]
    fn facts(&self, herd: &H, out: &mut Vec<u32>) {
        out.push(self.floe.square_count() as u32 + herd.square(0));
        out.extend((1..herd.count()).map(|helper| herd.square(helper)));
    }
}
