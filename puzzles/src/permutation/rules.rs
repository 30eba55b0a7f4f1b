//! The moves, and the capabilities.

use puzzle_search::puzzle::{Fingerprint, Labels, Packing, Pruning, Reverse};
use puzzle_search::{Moves, Puzzle};

use super::shuffle::Shuffle;
use super::{Definition, Row};

/// Raise this when the same definition would get other tables.
const RULES_VERSION: u8 = 1;

/// The puzzle from one start of a [`Definition`], with states of type `R`. A move is its place in the definition, from 0.
#[derive(Debug)]
pub struct Scramble<'a, R> {
    pub(super) definition: &'a Definition,
    pub(super) number: usize,
    start: R,
    goal: R,
}

impl Definition {
    /// The puzzle from this start, counted from 0. It is `None` if there is no such start, or if `R` is too short.
    /// [`LongRow`](super::LongRow) never is.
    pub fn puzzle<R: Row>(&self, start: usize) -> Option<Scramble<'_, R>> {
        let labels = self.starts.chunks(self.goal.len()).nth(start).filter(|labels| labels.len() <= R::MOST_SQUARES)?;
        Some(Scramble { definition: self, number: start, start: R::new(labels), goal: R::new(&self.goal) })
    }
}

#[inline(always)]
fn lend_each<R: Row>(row: &R, shuffles: &[Shuffle], out: &mut impl Moves<u16, R>) {
    let mut next = *row;
    for (mv, shuffle) in shuffles.iter().enumerate() {
        row.shuffle(shuffle, &mut next);
        out.lend(mv as u16, &next);
    }
}

impl<R: Row> Puzzle for Scramble<'_, R> {
    type State = R;
    type Move = u16;
    type Cost = u32;

    fn start(&self) -> R {
        self.start
    }

    #[inline(always)]
    fn moves(&self, row: &R, out: &mut impl Moves<u16, R>) {
        lend_each(row, &self.definition.forwards, out);
    }

    #[inline(always)]
    fn is_goal(&self, row: &R) -> bool {
        *row == self.goal
    }

    #[inline(always)]
    fn heuristic(&self, row: &R) -> u32 {
        self.definition.gaps.as_ref().map_or(0, |gaps| gaps.estimate(row.bytes()))
    }

    fn is_unsolvable(&self, row: &R) -> bool {
        let labels = Labels::labels(self, row);
        self.definition.stranded(labels).is_some() || self.definition.is_outside_group(labels)
    }

    fn is_reversible(&self) -> bool {
        self.definition.is_reversible
    }

    fn dearest_move(&self) -> Option<u32> {
        Some(1)
    }

    fn packing(&self) -> Option<&impl Packing<R>> {
        Some(self)
    }

    fn reverse(&self) -> Option<&impl Reverse<R, u16>> {
        Some(self)
    }

    fn labels(&self) -> Option<&impl Labels<R>> {
        Some(self)
    }

    fn pruning(&self) -> Option<&impl Pruning<u16>> {
        self.definition.automaton.as_ref()
    }

    fn fingerprint(&self) -> Option<Fingerprint> {
        let Definition { goal, moves, .. } = self.definition;
        Some(Fingerprint::of(("Permutation", RULES_VERSION, goal, moves)).in_any_build())
    }
}

impl<R: Row> Reverse<R, u16> for Scramble<'_, R> {
    fn goals(&self) -> Vec<R> {
        vec![self.goal]
    }

    #[inline(always)]
    fn predecessors(&self, row: &R, out: &mut impl Moves<u16, R>) {
        lend_each(row, &self.definition.backwards, out);
    }
}

impl<R: Row> Labels<R> for Scramble<'_, R> {
    #[inline(always)]
    fn labels<'s>(&self, row: &'s R) -> &'s [u8] {
        &row.bytes()[..self.definition.goal.len()]
    }

    #[inline(always)]
    fn labels_mut<'s>(&self, row: &'s mut R) -> &'s mut [u8] {
        &mut row.bytes_mut()[..self.definition.goal.len()]
    }
}

impl<R: Row> Packing<R> for Scramble<'_, R> {
    const IN_MEMORY: bool = R::MOST_SQUARES > 16;

    #[inline(always)]
    fn pack(&self, row: &R, out: &mut Vec<u8>) {
        row.pack(self.definition.goal.len(), out);
    }

    #[inline(always)]
    fn unpack(&self, bytes: &[u8]) -> R {
        R::unpack(bytes)
    }

    fn width(&self) -> Option<usize> {
        Some(R::width(self.definition.goal.len()))
    }
}
