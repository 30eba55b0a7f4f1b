//! The transposition table of a proof: a bound on the score of some states.

use super::game::Game;
use super::room::Room;
use super::slots::{Entry, Slots, bytes_of};
use super::words::Words;
use crate::Puzzle;
use crate::engine::Context;
use crate::puzzle::{Opponent, Packing, Score, WON, if_offered};

/// The most plies that an entry can hold.
const MOST_PLIES: Score = 510;

/// A bound in 16 bits: the logarithm of the work that it took, whether it is an upper one, and a score in 10 bits.
/// 0 says that the score is at least the least.
#[derive(Clone, Copy, Default)]
struct Bound(u16);

impl Bound {
    const UPPER: u16 = 1 << 10;

    #[inline(always)]
    fn new(score: Score, is_upper: bool, work: u64) -> Self {
        // An upper bound is a lower one for the other side. What is too far off to hold is rounded down.
        let code = match if is_upper { -score } else { score } {
            loss @ ..0 => (WON + loss).min(MOST_PLIES),
            win => (2 * MOST_PLIES + 2 - (WON - win)).max(MOST_PLIES + 1),
        };
        Self(((work | 1).ilog2().min(31) as u16) << 11 | if is_upper { Self::UPPER } else { 0 } | code as u16)
    }

    #[inline(always)]
    fn scores(self) -> (Score, Score) {
        let from_draw = Score::from(self.0 % Self::UPPER) - (MOST_PLIES + 1);
        let least = from_draw + from_draw.signum() * (WON - MOST_PLIES - 1);
        if self.0 & Self::UPPER == 0 { (least, WON) } else { (-WON, -least) }
    }
}

impl Entry for Bound {
    fn worth(self) -> u32 {
        self.0.into()
    }
}

/// How a table finds a state.
#[derive(Clone, Copy)]
pub(super) enum Tag {
    /// No other state has it.
    Key(u64),
    Hash(u64),
}

impl Tag {
    pub fn bits(self) -> u64 {
        let (Self::Key(bits) | Self::Hash(bits)) = self;
        bits
    }
}

/// Its states are canonical. It uses words if they have exact keys, and slots otherwise.
pub(super) struct Table<'a, P: Puzzle, O> {
    game: Game<'a, P, O>,
    words: Words,
    slots: Slots<'a, P, Bound>,
    pub room: Room,
}

impl<'a, P: Puzzle, O: Opponent<P::State, P::Move>> Table<'a, P, O> {
    pub fn new(game: Game<'a, P, O>) -> Self {
        Self { game, words: Words::default(), slots: Slots::empty(game.puzzle), room: Room::default() }
    }

    /// Grows for states like this one, if there is room. A table that cannot grow only forgets more.
    pub fn grow(&mut self, stores: u64, state: &P::State, context: &Context) {
        if let Tag::Hash(_) = self.tag(state, &mut Vec::new()) {
            let entries = self.room.enlarge(stores, Slots::<P, Bound>::bytes_each(self.game.puzzle, state), context);
            _ = entries.map(|entries| self.slots.grow(entries));
        } else if let Some(Ok(larger)) = self.room.enlarge(stores, Words::BYTES_EACH, context).map(Words::new) {
            self.words.copy_to(&larger);
            self.words = larger;
        }
    }

    #[inline(always)]
    pub fn tag(&self, state: &P::State, scratch: &mut Vec<u8>) -> Tag {
        let packed = |scratch: &mut Vec<u8>| {
            let narrow = self.game.puzzle.packing().filter(|packing| packing.width().is_some_and(|width| width <= 8));
            if_offered(narrow, |packing| {
                bytes_of(packing, state, scratch).iter().rfold(0, |key, &byte| key << 8 | u64::from(byte))
            })
        };
        match self.game.key(state).or_else(|| packed(scratch)) {
            Some(key) => Tag::Key(key),
            None => Tag::Hash(self.slots.hash(state, scratch)),
        }
    }

    #[inline(always)]
    pub fn prefetch(&self, tag: Tag) {
        match tag {
            Tag::Key(key) => self.words.prefetch(key),
            Tag::Hash(hash) => self.slots.prefetch(hash),
        }
    }

    /// The least and the greatest score that a state can have.
    #[inline(always)]
    pub fn get(&self, tag: Tag, state: &P::State, scratch: &mut Vec<u8>) -> (Score, Score) {
        let bound = match tag {
            Tag::Key(key) => Bound(self.words.get(key)),
            Tag::Hash(hash) => self.slots.get(hash, state, scratch).unwrap_or_default(),
        };
        bound.scores()
    }

    /// Stores what took so much `work` to find.
    #[inline(always)]
    pub fn put(&self, (tag, state): (Tag, &P::State), score: Score, is_upper: bool, work: u64, scratch: &mut Vec<u8>) {
        let bound = Bound::new(score, is_upper, work);
        match tag {
            Tag::Key(key) => self.words.put(key, bound.0),
            Tag::Hash(hash) => self.slots.put(hash, state, bound, scratch),
        }
    }
}

#[test]
fn a_bound_is_kept_or_else_weakened() {
    for score in (0..600).flat_map(|plies| [WON - plies, plies - WON]).chain([0]) {
        let (least, greatest) = (Bound::new(score, false, 1).scores(), Bound::new(score, true, u64::MAX).scores());
        assert!(least.0 <= score && least.1 == WON && greatest.0 == -WON && score <= greatest.1);
        assert!((least.0, greatest.1) == (score, score) || WON - score.abs() > MOST_PLIES);
    }
    assert_eq!(Bound::default().scores(), (-WON, WON));
}
