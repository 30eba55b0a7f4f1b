//! The moves, and the capabilities.

use puzzle_search::engine::must_stop;
use puzzle_search::group::PermutationGroup;
use puzzle_search::puzzle::{Fingerprint, Labels, Packing, Permutations, Pruning, Reverse};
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
    /// Otherwise wildcards make many positions goals, and most capabilities do not hold.
    pub(super) has_one_goal: bool,
}

impl Definition {
    /// The puzzle from this start, counted from 0. It is `None` if there is no such start, or if `R` is too short.
    /// [`LongRow`](super::LongRow) never is.
    pub fn puzzle<R: Row>(&self, start: usize) -> Option<Scramble<'_, R>> {
        let own = self.starts.get(start).filter(|own| own.labels.len() <= R::MOST_SQUARES)?;
        let [first, goal] = [&own.labels, &self.board.goal].map(|labels| R::new(&self.encode(labels)));
        let has_one_goal = self.wrong_slots == 0 && !own.has_many_goals;
        Some(Scramble { definition: self, number: start, start: first, goal, has_one_goal })
    }

    #[cold]
    fn is_near_goal(&self, bytes: &[u8]) -> bool {
        let (board, labels) = (&self.board, self.decode(bytes));
        let is_wrong = |&slot: &usize| {
            let wanted = board.placed(&board.goal, slot);
            board.placed(&labels, slot) != wanted && !self.wildcards.contains(&wanted.0)
        };
        (0..board.slots.len()).filter(is_wrong).nth(self.wrong_slots).is_none()
    }
}

#[inline(always)]
fn lend_each<R: Row>(row: &R, shuffles: &[Shuffle], out: &mut impl Moves<u16, R>) {
    let mut next = row.clone();
    for (mv, shuffle) in shuffles.iter().enumerate() {
        row.shuffle(shuffle, &mut next);
        out.lend(mv as u16, &next);
    }
}

impl<R: Row> Scramble<'_, R> {
    /// Of a row.
    #[inline(always)]
    fn byte_count(&self) -> usize {
        self.definition.board.goal.len() << usize::from(self.definition.board.is_wide())
    }
}

impl<R: Row> Puzzle for Scramble<'_, R> {
    type State = R;
    type Move = u16;
    type Cost = u32;

    fn start(&self) -> R {
        self.start.clone()
    }

    #[inline(always)]
    fn moves(&self, row: &R, out: &mut impl Moves<u16, R>) {
        lend_each(row, &self.definition.forwards, out);
    }

    #[inline(always)]
    fn is_goal(&self, row: &R) -> bool {
        if self.has_one_goal { *row == self.goal } else { self.definition.is_near_goal(row.bytes()) }
    }

    /// The numbers after those of the moves are the multiples, which only `verify` meets.
    #[inline(always)]
    fn cost(&self, _: &R, &mv: &u16, _: &R) -> u32 {
        let multiple = usize::from(mv).checked_sub(self.definition.names.len());
        multiple.map_or(1, |multiple| self.definition.multiples[multiple].cost)
    }

    #[inline(always)]
    fn heuristic(&self, row: &R) -> u32 {
        self.definition.gaps.as_ref().filter(|_| self.has_one_goal).map_or(0, |gaps| gaps.estimate(row.bytes()))
    }

    fn is_unsolvable(&self, row: &R) -> bool {
        self.has_one_goal && self.group().obstacle(&self.read(row), &must_stop).is_some()
    }

    fn is_reversible(&self) -> bool {
        self.group().is_reversible()
    }

    fn dearest_move(&self) -> Option<u32> {
        Some(1)
    }

    fn packing(&self) -> Option<&impl Packing<R>> {
        Some(self)
    }

    fn reverse(&self) -> Option<&impl Reverse<R, u16>> {
        self.has_one_goal.then_some(self)
    }

    fn labels(&self) -> Option<&impl Labels<R>> {
        (self.has_one_goal && !self.definition.board.is_wide()).then_some(self)
    }

    fn permutations(&self) -> Option<&impl Permutations<R>> {
        self.has_one_goal.then_some(self)
    }

    fn pruning(&self) -> Option<&impl Pruning<u16>> {
        self.group().pruning()
    }

    fn fingerprint(&self) -> Option<Fingerprint> {
        let (Definition { wildcards, wrong_slots, .. }, group) = (self.definition, self.group());
        let name = ("Permutation", RULES_VERSION);
        let narrow = |row: &[u16]| row.iter().map(|&number| number as u8).collect::<Vec<_>>();
        let fingerprint = if self.has_one_goal && group.goal().len() <= 256 {
            Fingerprint::of((
                name,
                narrow(group.goal()),
                Vec::from_iter(group.moves().iter().map(|sources| narrow(sources))),
            ))
        } else {
            Fingerprint::of((name, self.has_one_goal, wildcards, wrong_slots, group.goal(), group.moves()))
        };
        Some(fingerprint.in_any_build())
    }
}

impl<R: Row> Permutations<R> for Scramble<'_, R> {
    #[inline(always)]
    fn group(&self) -> &PermutationGroup {
        &self.definition.group
    }

    fn read(&self, row: &R) -> Vec<u16> {
        self.definition.decode(row.bytes())
    }
}

impl<R: Row> Reverse<R, u16> for Scramble<'_, R> {
    fn goals(&self) -> Vec<R> {
        vec![self.goal.clone()]
    }

    #[inline(always)]
    fn predecessors(&self, row: &R, out: &mut impl Moves<u16, R>) {
        lend_each(row, &self.definition.backwards, out);
    }
}

impl<R: Row> Labels<R> for Scramble<'_, R> {
    #[inline(always)]
    fn labels<'s>(&self, row: &'s R) -> &'s [u8] {
        &row.bytes()[..self.definition.board.goal.len()]
    }

    #[inline(always)]
    fn labels_mut<'s>(&self, row: &'s mut R) -> &'s mut [u8] {
        &mut row.bytes_mut()[..self.definition.board.goal.len()]
    }
}

impl<R: Row> Packing<R> for Scramble<'_, R> {
    const IN_MEMORY: bool = R::MOST_SQUARES > 16;

    #[inline(always)]
    fn pack(&self, row: &R, out: &mut Vec<u8>) {
        row.pack(self.definition.board.goal.len(), out);
    }

    #[inline(always)]
    fn unpack(&self, bytes: &[u8]) -> R {
        R::unpack(bytes)
    }

    fn width(&self) -> Option<usize> {
        Some(R::width(self.byte_count()))
    }
}
