//! The rules, and what a search may know without looking ahead.

use std::ops::RangeInclusive;

use puzzle_search::puzzle::Outcome::{Draw, Loss, Win};
use puzzle_search::puzzle::{Opponent, Outcome, Packing, Side, Symmetry};
use puzzle_search::{Moves, Puzzle};

use super::evaluation::evaluate;
use super::layout::{Layout, Squares};

/// The discs on a board.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Position<B> {
    /// Those of the side to move.
    pub(super) own: B,
    pub(super) filled: B,
    /// The empty squares on which that side would have four.
    threats: B,
    pub(super) discs: u8,
    /// Whether the other side has four.
    pub(super) is_lost: bool,
}

impl<B: Squares> Position<B> {
    pub(super) fn new(layout: &Layout<B>, own: B, other: B) -> Self {
        let filled = own | other;
        let (threats, discs) = (layout.threats(own) & !filled, filled.count() as u8);
        Self { own, filled, threats, discs, is_lost: layout.has_four(other) }
    }

    #[inline(always)]
    pub(super) fn other(&self) -> B {
        self.own ^ self.filled
    }

    /// No other position has it: the sum shows each column's height, and never carries into the next.
    #[inline(always)]
    fn code(&self) -> B {
        self.own + self.filled
    }
}

/// Connect Four from one position. A move is the number of a column, from 1.
#[derive(Clone, Debug)]
pub struct Game<B> {
    pub(super) layout: Layout<B>,
    pub(super) start: Position<B>,
}

impl<B: Squares> Game<B> {
    /// The game from the empty board, if that fits in `B`.
    pub fn new(cols: u32, rows: u32) -> Option<Self> {
        let layout = Layout::new(cols, rows)?;
        Some(Self { start: Position::new(&layout, B::NONE, B::NONE), layout })
    }

    /// The same game from another of its positions.
    #[must_use]
    pub fn starting_at(&self, start: Position<B>) -> Self {
        Self { layout: self.layout.clone(), start }
    }

    #[inline(always)]
    fn empty_squares(&self, position: &Position<B>) -> u32 {
        self.layout.cols * self.layout.rows - u32::from(position.discs)
    }

    /// The empty squares on which the side that has just moved would have four.
    #[inline(always)]
    fn dangers(&self, position: &Position<B>) -> B {
        self.layout.threats(position.other()) & !position.filled
    }

    /// The best that the side to move can get if the other only ever follows it up, or `None` if that is a win.
    ///
    /// The follower plays on top of each disc, and so claims every second square (Allis 1988). If the mover fills a column's odd square out,
    /// the follower fills another's. A column ends where the follower claims one of its `dangers`.
    #[inline(always)]
    fn against_follow_up(&self, position: &Position<B>, dangers: B, playable: B) -> Option<Outcome> {
        let layout = &self.layout;
        let mut claimed = layout.tops;
        if self.empty_squares(position) % 2 == 1 {
            // The follower would run out of replies, unless one column ends at a danger of the other parity.
            let odd = dangers & !claimed & !playable;
            if odd == B::NONE {
                return None;
            }
            claimed = claimed ^ layout.first_column(odd);
        }
        let ends = dangers & claimed & !playable;
        let reach = layout.up_to(ends) & !position.filled;
        let claimed = claimed & reach & !playable;
        if layout.has_four(position.own | reach ^ claimed) {
            return None;
        }
        Some(if layout.has_four(position.other() | claimed) { Loss(reach.count()) } else { Draw })
    }
}

impl<B: Squares> Puzzle for Game<B> {
    type State = Position<B>;
    type Move = u8;
    type Cost = u32;
    const ALWAYS_HAS_OPPONENT: bool = true;

    fn start(&self) -> Position<B> {
        self.start
    }

    #[inline(always)]
    fn moves(&self, position: &Position<B>, out: &mut impl Moves<u8, Position<B>>) {
        let (playable, dangers) = (self.layout.playable(position.filled), self.dangers(position));
        for &(number, column) in self.layout.columns.iter().filter(|_| !position.is_lost) {
            let disc = playable & column;
            if disc != B::NONE {
                let (filled, threats, is_lost) =
                    (position.filled | disc, dangers & !disc, position.threats & disc != B::NONE);
                out.add(
                    number,
                    Position { own: position.other(), filled, threats, discs: position.discs + 1, is_lost },
                );
            }
        }
    }

    #[inline(always)]
    fn is_goal(&self, position: &Position<B>) -> bool {
        position.is_lost || position.filled == self.layout.squares
    }

    fn opponent(&self) -> Option<&impl Opponent<Position<B>, u8>> {
        Some(self)
    }

    fn packing(&self) -> Option<&impl Packing<Position<B>>> {
        Some(self)
    }

    fn symmetry(&self) -> Option<&impl Symmetry<Position<B>>> {
        Some(self)
    }
}

/// Only for counts on disk.
impl<B: Squares> Packing<Position<B>> for Game<B> {
    const IN_MEMORY: bool = false;

    fn pack(&self, position: &Position<B>, out: &mut Vec<u8>) {
        out.extend(&position.code().into().to_le_bytes()[..size_of::<B>()]);
    }

    fn unpack(&self, bytes: &[u8]) -> Position<B> {
        // With its foot added, a column has one bit just above its discs.
        let marked = bytes.iter().rfold(B::NONE, |code, &byte| code << 8 | B::from(byte)) + self.layout.feet;
        let below = |filled: B, _| filled | (marked | filled) >> 1 & self.layout.squares;
        let filled = (0..self.layout.rows).fold(B::NONE, below);
        Position::new(&self.layout, marked & filled, !marked & filled)
    }

    fn width(&self) -> Option<usize> {
        Some(size_of::<B>())
    }
}

impl<B: Squares> Symmetry<Position<B>> for Game<B> {
    #[inline(always)]
    fn canonical(&self, position: &Position<B>) -> Position<B> {
        let mirrored = |squares: B| squares.mirrored(self.layout.cols, self.layout.stride());
        let code = position.code();
        if mirrored(code) >= code {
            return *position;
        }
        let [own, filled, threats] = [position.own, position.filled, position.threats].map(mirrored);
        Position { own, filled, threats, ..*position }
    }
}

impl<B: Squares> Opponent<Position<B>, u8> for Game<B> {
    #[inline(always)]
    fn turn(&self, position: &Position<B>) -> Side {
        if position.discs.is_multiple_of(2) { Side::First } else { Side::Second }
    }

    #[inline(always)]
    fn winner(&self, last: &Position<B>) -> Option<Side> {
        last.is_lost.then(|| !self.turn(last))
    }

    /// The move that leaves the most threats, and of those the one nearest the middle. A threat that is blocked at once counts for half, and
    /// one on a row that its side gets by following up for one and a half.
    #[inline(always)]
    fn rank(&self, _: &Position<B>, &number: &u8, to: &Position<B>) -> i32 {
        let (threats, playable) = (self.dangers(to), self.layout.playable(to.filled));
        let good_rows = if self.empty_squares(to).is_multiple_of(2) { self.layout.tops } else { !self.layout.tops };
        let halves =
            2 * threats.count() + (threats & good_rows & !playable).count() - u32::from(threats & playable != B::NONE);
        64 * halves as i32 - (2 * u32::from(number)).abs_diff(self.layout.cols + 1) as i32
    }

    #[inline(always)]
    fn bounds(&self, position: &Position<B>) -> RangeInclusive<Outcome> {
        let playable = self.layout.playable(position.filled);
        if position.threats & playable != B::NONE {
            return Win(1)..=Win(1);
        }
        let dangers = self.dangers(position);
        let forced = dangers & playable;
        let choices = if forced == B::NONE { playable } else { forced };
        let has_two = forced != B::NONE && forced & (forced - B::from(1)) != B::NONE;
        if has_two || choices & !(dangers >> 1) == B::NONE {
            return Loss(2)..=Loss(2);
        }
        let empty = self.empty_squares(position);
        let worst = if empty >= 4 { Loss(4) } else { Draw };
        let best =
            if empty >= 3 { self.against_follow_up(position, dangers, playable).unwrap_or(Win(3)) } else { Draw };
        worst..=best
    }

    #[inline(always)]
    fn key(&self, position: &Position<B>) -> Option<u64> {
        let is_narrow = B::BITS == 64 || self.layout.cols * self.layout.stride() <= 64;
        is_narrow.then(|| position.code().into() as u64)
    }

    fn evaluate(&self, position: &Position<B>) -> f64 {
        evaluate(&self.layout, position.own, position.other())
    }
}
