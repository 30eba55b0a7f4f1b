//! Games with an opponent.

use std::cmp::Ordering;
use std::fmt;
use std::ops::{Not, RangeInclusive};

use super::absent::Absent;

/// One of the two sides of a game. `!side` is the other.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub enum Side {
    /// By custom, the one that begins.
    #[default]
    First,
    /// The other.
    Second,
}

impl Not for Side {
    type Output = Self;

    #[inline]
    fn not(self) -> Self {
        match self {
            Self::First => Self::Second,
            Self::Second => Self::First,
        }
    }
}

/// How a game ends for the side to move, if the winner wins as soon as it can and the loser holds out as long as it can.
///
/// The number counts *plies*: the moves of both sides until the end. A better outcome is a greater one.
///
/// ```
/// use puzzle_search::puzzle::Outcome::{Draw, Loss, Win};
///
/// assert!([Loss(2), Loss(8), Draw, Win(9), Win(1)].is_sorted());
/// assert_eq!(Win(3).to_string(), "win in 3 plies");
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Outcome {
    /// It wins after this many plies.
    Win(u32),
    /// Nobody wins, or play goes on for ever.
    Draw,
    /// It loses after this many plies.
    Loss(u32),
}

/// An [`Outcome`] as a number in the same order, whose negation is the other side's.
pub(crate) type Score = i32;

/// The score of a game that is won already. Each ply that is still needed takes 1 from it.
pub(crate) const WON: Score = 1 << 30;

impl Outcome {
    /// Every outcome: the bounds of a state about which nothing is known.
    pub const ANY: RangeInclusive<Self> = Self::Loss(0)..=Self::Win(0);

    /// The plies until a win or a loss.
    pub fn plies(self) -> Option<u32> {
        match self {
            Self::Win(plies) | Self::Loss(plies) => Some(plies),
            Self::Draw => None,
        }
    }

    #[inline(always)]
    pub(crate) fn score(self) -> Score {
        // Far enough from a draw that no search can add enough plies to reach one.
        let won_in = |plies: u32| WON - plies.min(WON as u32 / 2) as Score;
        match self {
            Self::Win(plies) => won_in(plies),
            Self::Draw => 0,
            Self::Loss(plies) => -won_in(plies),
        }
    }

    pub(crate) fn from_score(score: Score) -> Self {
        match score.cmp(&0) {
            Ordering::Greater => Self::Win(WON.abs_diff(score)),
            Ordering::Equal => Self::Draw,
            Ordering::Less => Self::Loss(WON.abs_diff(-score)),
        }
    }
}

impl Ord for Outcome {
    fn cmp(&self, other: &Self) -> Ordering {
        let rank = |outcome: &Self| match *outcome {
            Self::Win(plies) => (1, -i64::from(plies)),
            Self::Draw => (0, 0),
            Self::Loss(plies) => (-1, i64::from(plies)),
        };
        rank(self).cmp(&rank(other))
    }
}

impl PartialOrd for Outcome {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl fmt::Display for Outcome {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (word, plies) = match *self {
            Self::Win(plies) => ("win", plies),
            Self::Draw => return f.pad("draw"),
            Self::Loss(plies) => ("loss", plies),
        };
        f.pad(&format!("{word} in {plies} {}", if plies == 1 { "ply" } else { "plies" }))
    }
}

/// Turns a puzzle into a game between two sides, each of which wants to win.
///
/// [`Puzzle::moves`](super::Puzzle::moves) gives the moves of whichever side's [`turn`](Opponent::turn) it is, and a side may
/// move several times in a row. The game ends at a goal or when there is no move, and [`winner`](Opponent::winner) then says how.
/// Endless play is a draw, and costs play no part. The other methods only make a search faster or stronger.
///
/// ```
/// use puzzle_search::puzzle::{Opponent, Outcome, Side};
/// use puzzle_search::{Moves, Puzzle, engines::Auto, solve};
///
/// /// Take one to three stones. Whoever takes the last one wins.
/// struct Stones;
///
/// impl Puzzle for Stones {
///     type State = (u32, Side);
///     type Move = u32;
///     type Cost = u32;
///
///     fn start(&self) -> (u32, Side) {
///         (10, Side::First)
///     }
///     fn moves(&self, &(stones, side): &(u32, Side), out: &mut impl Moves<u32, (u32, Side)>) {
///         (1..=stones.min(3)).for_each(|taken| out.add(taken, (stones - taken, !side)));
///     }
///     fn is_goal(&self, &(stones, _): &(u32, Side)) -> bool {
///         stones == 0
///     }
///     fn opponent(&self) -> Option<&impl Opponent<(u32, Side), u32>> {
///         Some(self)
///     }
/// }
///
/// impl Opponent<(u32, Side), u32> for Stones {
///     fn turn(&self, &(_, side): &(u32, Side)) -> Side {
///         side
///     }
///     fn winner(&self, &(_, side): &(u32, Side)) -> Option<Side> {
///         Some(!side)
///     }
/// }
///
/// let report = solve(&Stones, Auto::default())?;
/// assert_eq!((report.outcome, report.moves[0]), (Some(Outcome::Win(5)), 2));
/// # Ok::<(), puzzle_search::Error>(())
/// ```
///
/// A game may have [`Chance`](super::Chance) too, which then acts after each move. Only the winner counts in such a game, so its
/// payoffs, rewards and evaluation are not used. Nor are [`bounds`](Opponent::bounds) and [`key`](Opponent::key).
#[diagnostic::on_unimplemented(
    note = "`Puzzle::opponent` returns `Some(self)` only beside `impl Opponent<{S}, {M}> for {Self}`"
)]
pub trait Opponent<S, M>: Sync {
    /// The side to move. At the end of the game either will do, and outcomes are given for that one.
    fn turn(&self, state: &S) -> Side;

    /// Who has won a game that is over, or `None` for a draw. It is not asked about any other state.
    fn winner(&self, last: &S) -> Option<Side>;

    /// How promising a move is: the highest are tried first, and equal ones in the order of `moves`. No answer depends on it.
    /// While all are 0, a search learns an order by itself.
    fn rank(&self, from: &S, mv: &M, to: &S) -> i32 {
        let _ = (from, mv, to);
        0
    }

    /// The worst and the best that the [`Outcome`] of a state which is no goal can be. Proofs rest on it, and
    /// [`check`](crate::check::check) tests it.
    ///
    /// If the side to move can win at once, that is `Win(1)..=Win(1)`. If it has too few pieces ever to win, it is `Loss(0)..=Draw`.
    fn bounds(&self, state: &S) -> RangeInclusive<Outcome> {
        let _ = state;
        Outcome::ANY
    }

    /// A number that no other state has, for all states or for none. A hash is no such number. `AlphaBeta` then remembers a
    /// state in 8 bytes. With a [`Symmetry`](super::Symmetry), only canonical forms need differ.
    fn key(&self, state: &S) -> Option<u64> {
        let _ = state;
        None
    }

    /// How good a state is for the side to move, where a search looks no further. 0 is even, and any win is better than any evaluation.
    ///
    /// In a game with chance it is averaged with wins, so give the odds of a win less those of a loss, from -1 to 1.
    fn evaluate(&self, state: &S) -> f64 {
        let _ = state;
        0.0
    }
}

impl<S, M> Opponent<S, M> for Absent {
    fn turn(&self, _: &S) -> Side {
        match self.0 {}
    }
    fn winner(&self, _: &S) -> Option<Side> {
        match self.0 {}
    }
}

/// The score of a game that is over, for the side to move.
#[inline(always)]
pub(crate) fn final_score<S, M>(opponent: &impl Opponent<S, M>, last: &S) -> Score {
    opponent.winner(last).map_or(0, |winner| if winner == opponent.turn(last) { WON } else { -WON })
}

/// What a move is worth to its maker, from the `score` of the state that it leads to.
#[inline(always)]
pub(crate) fn before_move(score: Score, keeps_turn: bool) -> Score {
    let later = score - score.signum();
    if keeps_turn { later } else { -later }
}

/// The same for the least and the greatest score.
#[inline(always)]
pub(crate) fn bounds_before_move((least, greatest): (Score, Score), keeps_turn: bool) -> (Score, Score) {
    let (least, greatest) = if keeps_turn { (least, greatest) } else { (greatest, least) };
    (before_move(least, keeps_turn), before_move(greatest, keeps_turn))
}
