//! An n-tuple network, and what it learns.

use std::ops::RangeInclusive;

use puzzle_search::puzzle::Learnable;

use super::board::Layout;
use super::evaluation::fixed_heuristic;
use super::life::{self, MOST_TUPLES};
use super::pattern::Pattern;
use super::tuples::{Tuple, Tuples};

const RISK_HEADING: &str = "2048 with patterns ";
/// From this chance of a 4, a pattern's second table serves. The tables are meant for 0.1 and 0.5.
pub(super) const COMMON_FOURS: f64 = 0.27;
/// Risk is learnt about 140 moves ahead. On a small board, self-play with a farther horizon settles on worse ways to play.
const RISK_DISCOUNT: f64 = 0.993;
/// From this size, a board can hold large tiles that ought to merge for thousands of moves.
const ROOMY_SQUARES: usize = 18;

/// What a network's value means.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Aim {
    /// How many more moves the game will last, discounted.
    Life,
    /// Minus the chance of losing, discounted.
    Risk,
}

impl Aim {
    /// What a win is worth, and the factor by which the fixed heuristic adds to that.
    pub fn win(self) -> (f64, f64) {
        match self {
            // Endless life is worth 1,000.
            Self::Life => (1500.0, 1e-3),
            // Barely above no risk, or a search would gamble to win within its sight.
            Self::Risk => (2e-4, 1e-9),
        }
    }
}

/// A network on one board, which has no more rows than columns, and at one chance of a 4.
#[derive(Clone, Debug)]
pub(super) struct Network {
    pub aim: Aim,
    /// The exponent of the tile at which the game counts as won.
    pub goal: u8,
    rows: usize,
    cols: usize,
    layout: String,
    tuples: Tuples,
}

fn life_heading(rows: usize, cols: usize) -> String {
    format!("2048 on {rows}x{cols} with tuples ")
}

impl Network {
    /// Fails with the reason if the tuples do not suit the board.
    pub fn of_life(rows: usize, cols: usize, squares: &[Vec<usize>]) -> Result<Self, String> {
        let tuples = listed("tuples", squares.iter().map(|squares| life::tuple(rows, cols, squares)))?;
        let (layout, tuples) =
            (life_heading(rows, cols) + &life::write(squares), Tuples::new(rows, cols, &tuples, false)?);
        // 16384 is the best that 10,000 moves can reach.
        Ok(Self { aim: Aim::Life, goal: 14, rows, cols, layout, tuples })
    }

    /// Fails with the reason if the patterns do not suit the board.
    pub fn of_risk(rows: usize, cols: usize, patterns: &[Pattern], four: f64) -> Result<Self, String> {
        let tuples = listed("patterns", patterns.iter().map(|pattern| pattern.tuple(rows, cols)))?;
        let goal = tuples.iter().fold(0, |highest, tuple| tuple.highest.max(highest)) + 1;
        let layout = RISK_HEADING.to_owned() + &patterns.iter().map(Pattern::write).collect::<Vec<_>>().join(", ");
        let tuples = Tuples::new(rows, cols, &tuples, four >= COMMON_FOURS)?;
        Ok(Self { aim: Aim::Risk, goal, rows, cols, layout, tuples })
    }

    /// The network that a file's layout names, if it suits this board.
    pub fn from_layout(rows: usize, cols: usize, layout: &str, four: f64) -> Option<Self> {
        match layout.strip_prefix(RISK_HEADING) {
            Some(text) => {
                Self::of_risk(rows, cols, &text.split(", ").map(Pattern::read).collect::<Option<Vec<_>>>()?, four)
            }
            None => Self::of_life(rows, cols, &life::read(layout.strip_prefix(&life_heading(rows, cols))?)?),
        }
        .ok()
    }

    /// The network over boards that are stored by `layout`.
    #[inline(always)]
    pub fn on<'a, L>(&'a self, layout: &'a L) -> Learner<'a, L> {
        Learner { network: self, layout }
    }
}

fn listed(option: &str, tuples: impl ExactSizeIterator<Item = Result<Tuple, String>>) -> Result<Vec<Tuple>, String> {
    if !(1..=MOST_TUPLES).contains(&tuples.len()) {
        return Err(format!("`{option}` must list from 1 to {MOST_TUPLES} {option}"));
    }
    tuples.collect()
}

/// How many tiles of 128 or more are not the first of their kind.
#[inline(always)]
fn unmerged(tiles: &[u8]) -> u32 {
    let large = || tiles.iter().filter(|&&tile| tile >= 7);
    large().count() as u32 - large().fold(0u32, |kinds, &tile| kinds | 1 << tile.min(31)).count_ones()
}

pub(super) struct Learner<'a, L> {
    network: &'a Network,
    layout: &'a L,
}

impl<L: Layout> Learner<'_, L> {
    #[inline(always)]
    pub fn is_won(&self, board: &L::Board) -> bool {
        self.layout.has_tile_from(board, self.network.goal)
    }

    /// The value of a game that is over. Its `score` is too small to count, but for choosing between ways to lose.
    #[inline]
    pub fn end_value(&self, last: &L::Board, score: f64) -> f64 {
        match self.network.aim {
            Aim::Life => score / 16.0,
            Aim::Risk => score * 1e-6 - f64::from(!self.is_won(last)),
        }
    }
}

impl<L: Layout> Learnable<L::Board, L::Board> for Learner<'_, L> {
    fn weight_count(&self) -> usize {
        self.network.tuples.weight_count()
    }

    #[inline(always)]
    fn active_weights(&self, after: &L::Board, out: &mut impl Extend<u32>) {
        let tuples = &self.network.tuples;
        if !self.layout.nibbles(after).is_some_and(|nibbles| tuples.active_in_nibbles(nibbles, out)) {
            tuples.active(&self.layout.unpack(after), out);
        }
    }

    fn layout(&self) -> String {
        self.network.layout.clone()
    }

    #[inline(always)]
    fn value_range(&self) -> Option<RangeInclusive<f64>> {
        (self.network.aim == Aim::Risk).then_some(-1.0..=0.0)
    }

    /// Favours a largest tile in a corner. Left alone, self-play settles for good on keeping it in the middle, which is
    /// easier at first and never gets as far.
    #[inline(always)]
    fn bonus(&self, after: &L::Board) -> f64 {
        let (tiles, Network { rows, cols, aim, .. }) = (self.layout.unpack(after), self.network);
        let in_corner = [0, cols - 1, (rows - 1) * cols, rows * cols - 1].map(|corner| tiles[corner]);
        let highest = |tiles: &[u8]| tiles.iter().fold(0, |highest, &tile| tile.max(highest));
        let is_astray = f64::from(highest(&in_corner) < highest(&tiles[..L::MOST_SQUARES]));
        match aim {
            Aim::Life => 1.0 - 0.5 * is_astray,
            // With room to spare, a loss is too rare and too far off to teach good order. This is meant not to fade.
            Aim::Risk if rows * cols >= ROOMY_SQUARES => {
                -2e-4 * is_astray - 5e-4 * f64::from(unmerged(&tiles[..L::MOST_SQUARES]))
            }
            // To stay out of the corner for ever is as bad as to lose.
            Aim::Risk => (RISK_DISCOUNT - 1.0) * is_astray,
        }
    }

    /// A win is worth more than any board short of it. The fixed heuristic breaks ties, and plays on from there.
    #[inline(always)]
    fn known_value(&self, after: &L::Board) -> Option<f64> {
        #[cold]
        fn won<L: Layout>(Learner { network, layout }: &Learner<'_, L>, after: &L::Board) -> f64 {
            let (win, scale) = network.aim.win();
            win + scale * fixed_heuristic(&layout.unpack(after), network.rows, network.cols)
        }
        self.is_won(after).then(|| won(self, after))
    }

    fn discount(&self) -> f64 {
        if self.network.aim == Aim::Life { 0.999 } else { RISK_DISCOUNT }
    }

    fn final_value(&self, _: &L::Board) -> Option<f64> {
        Some(if self.network.aim == Aim::Life { 0.0 } else { -1.0 })
    }
}
