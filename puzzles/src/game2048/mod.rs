//! 2048 on every board from 2x2 to 10x10. The score is log2 of the largest tile.
//!
//! ```
//! use puzzle_search::{engines::Expectimax, solve};
//! use puzzle_solve::game2048::{Game2048, Nibbles};
//!
//! let game = Game2048::sized(3, 3).game::<Nibbles<u64>>()?;
//! assert!(solve(&game, Expectimax::default().depth(2))?.score >= Some(6.0));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod board;
mod bytes;
mod evaluation;
mod fours;
mod game;
mod nibbles;
mod read;
mod schedule;
mod shipped;
#[cfg(target_arch = "x86_64")]
mod shuffles;
mod text;
mod tuples;
mod view;

use std::path::PathBuf;
use std::time::Duration;

pub use board::Layout;
use board::{MOST_SOLVED_SQUARES, SIDES};
pub use bytes::Bytes;
use fours::{Fours, sum_of};
pub use game::Game;
pub use nibbles::Nibbles;
use puzzle_search::Limits;
use puzzle_search::learn::Weights;
use puzzle_search::plugin::{Failure, Host, Plugin};
use read::read_boards;
use serde::{Deserialize, Serialize};
use text::{hear_board, hear_size};
use tuples::Tuples;

const USUAL_SIDE: usize = 4;
/// A file of weights may not be larger than this.
const MOST_WEIGHT_BYTES: u64 = 1 << 30;

/// The `Game2048` plugin and its options.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Game2048 {
    /// From 2 to 10. The default is the input's, or 4.
    pub rows: Option<usize>,
    /// From 2 to 10. The default is the input's, or 4.
    pub cols: Option<usize>,
    /// The chance that a new tile is a 4.
    pub four: f64,
    /// A file from `solve train`, in place of the built-in weights.
    pub weights: Option<PathBuf>,
    /// The squares of each tuple to train, numbered row by row with the board's long side across. This turns the
    /// built-in weights off, so without `weights` the hand-written evaluation plays.
    pub tuples: Option<Vec<Vec<usize>>>,
}

impl Default for Game2048 {
    fn default() -> Self {
        Self { rows: None, cols: None, four: 0.1, weights: None, tuples: None }
    }
}

impl Game2048 {
    /// The usual rules on a board of this size.
    pub fn sized(rows: usize, cols: usize) -> Self {
        Self { rows: Some(rows), cols: Some(cols), ..Self::default() }
    }

    fn size(&self) -> (usize, usize) {
        (self.rows.unwrap_or(USUAL_SIDE), self.cols.unwrap_or(USUAL_SIDE))
    }

    /// The game, on boards stored by `L`. [`Bytes`] suits any game. [`Nibbles`] is faster, but the game must end before
    /// two tiles of 32768 can meet, as it does within 16,000 steps.
    pub fn game<L: Layout>(&self) -> Result<Game<L>, Failure> {
        self.validate().map_err(Failure::new)?;
        let size = self.size();
        let (rows, cols) = (size.0.min(size.1), size.0.max(size.1));
        if rows * cols > L::MOST_SQUARES {
            return Err(Failure::new(format!("this layout holds {} squares, not {}", L::MOST_SQUARES, rows * cols)));
        }
        let own_tuples = self.tuples.as_ref().map(|tuples| Tuples::new(rows, cols, tuples));
        let own_tuples = own_tuples.transpose().map_err(Failure::new)?;

        let name = self.weights.as_ref().map_or("the built-in weights".to_owned(), |path| path.display().to_string());
        let unusable = |why: &dyn std::fmt::Display| Failure::new(format!("cannot use {name} as weights: {why}"));
        let weights = match &self.weights {
            Some(path) => Some(Weights::from_bytes(&read_weights(path).map_err(|why| unusable(&why))?)),
            None => shipped::weights(rows, cols).filter(|_| own_tuples.is_none()).map(Weights::from_bytes),
        };
        let weights = weights.transpose().map_err(|why| unusable(&why))?;
        let tuples = match (own_tuples, &weights) {
            (Some(tuples), _) => tuples,
            (None, Some(weights)) => Tuples::from_layout(rows, cols, weights.layout()).ok_or_else(|| {
                unusable(&format!("it was trained for {:?}, but this board is {}x{}", weights.layout(), size.0, size.1))
            })?,
            (None, None) => Tuples::new(rows, cols, &Tuples::usual(rows, cols)).map_err(Failure::new)?,
        };
        let game = Game::new(size, self.four, tuples);
        weights.iter().try_for_each(|weights| weights.must_fit(&game)).map_err(|why| unusable(&why))?;
        Ok(game.with_weights(weights))
    }

    /// These options for a board of `size`, with the path of the weights resolved.
    fn on(&self, (rows, cols): (usize, usize), host: &impl Host) -> Self {
        let weights = self.weights.as_ref().map(|path| host.path(path));
        Self { rows: Some(rows), cols: Some(cols), weights, ..self.clone() }
    }

    /// Offers the game in the quickest layout that holds it.
    fn offer_best(&self, size: (usize, usize), start: Option<&[u8]>, host: &mut impl Host) -> Result<(), Failure> {
        let (options, squares) = (self.on(size, host), size.0 * size.1);
        let steps = host.limits().steps.unwrap_or(u64::MAX).saturating_add(64 + 2);
        match squares {
            _ if !stays_in_nibbles(start.unwrap_or(&vec![0; squares]), steps) => options.offer::<Bytes>(start, host),
            ..=16 => options.offer::<Nibbles<u64>>(start, host),
            17..=32 => options.offer::<Nibbles<u128>>(start, host),
            _ => options.offer::<Bytes>(start, host),
        }
    }

    fn offer<L: Layout>(&self, start: Option<&[u8]>, host: &mut impl Host) -> Result<(), Failure> {
        let game = self.game::<L>()?;
        match start.and_then(|exponents| game.board(exponents)) {
            Some(board) => host.instance(&game.starting_from(board)),
            None => host.instance(&game),
        }
    }

    /// Answers `waiting` and the boards after it. A board that calls for another game is left in `waiting`: one that `L`
    /// cannot hold, or one that shows `four` to be wrong.
    fn answer<L: Layout>(
        &self,
        waiting: &mut Option<Vec<u8>>,
        fours: &mut Fours,
        host: &mut impl Host,
    ) -> Result<(), Failure> {
        let (game, squares) = (self.game::<L>()?, self.size().0 * self.size().1);
        host.play(&game, |judge| {
            if waiting.is_none() {
                *waiting = hear_board(judge, squares)?;
                // Perfect play has no time to be worked out twice.
                waiting.iter().filter(|_| squares > MOST_SOLVED_SQUARES).for_each(|board| fours.observe(board));
            }
            // A search looks up to 64 moves ahead.
            let fits = |board: &mut Vec<u8>| L::HIGHEST_TILE > 15 || stays_in_nibbles(board, 64);
            Ok(waiting
                .take_if(|board| fits(board) && fours.revised(self.four).is_none())
                .and_then(|board| game.board(&board)))
        })
    }
}

fn read_weights(path: &std::path::Path) -> std::io::Result<Vec<u8>> {
    use std::io::Read;
    let mut bytes = Vec::new();
    std::fs::File::open(path)?.take(MOST_WEIGHT_BYTES).read_to_end(&mut bytes)?;
    Ok(bytes)
}

/// Whether no tile can pass 32768 within `steps` moves of a board.
fn stays_in_nibbles(exponents: &[u8], steps: u64) -> bool {
    // From small tiles, n squares can build at most 2^(n + 1).
    sum_of(exponents) + 4 * u128::from(steps) < 1 << 16
        || (exponents.len() <= 14 && exponents.iter().all(|&tile| tile <= 2))
}

impl Plugin for Game2048 {
    const NAME: &'static str = "Game2048";
    const ABOUT: &'static str = "2048 on `rows` by `cols` squares (2 to 10, and 4 unless set), from a random opening or \
        given boards. `four` is the chance of a 4. `weights` names a file from `train`, and `tuples` what to train.";

    fn validate(&self) -> Result<(), String> {
        for (name, side) in [("rows", self.rows), ("cols", self.cols)] {
            if let Some(side) = side.filter(|side| !SIDES.contains(side)) {
                return Err(format!("`{name}` must be from 2 to 10, not {side}"));
            }
        }
        if (0.0..=1.0).contains(&self.four) {
            Ok(())
        } else {
            Err("`four` must be a probability from 0 to 1".to_owned())
        }
    }

    /// The judge's.
    fn limits(&self) -> Limits {
        Limits::default().time(Duration::from_secs(5)).memory(256_000_000).steps(10_000)
    }

    fn load(&self, host: &mut impl Host) -> Result<(), Failure> {
        let Some(input) = host.optional_input()? else { return self.offer_best(self.size(), None, host) };
        for board in read_boards(&input, (self.rows, self.cols))? {
            if !host.skips_instance() {
                self.offer_best(board.size, Some(&board.exponents), host)?;
            }
        }
        Ok(())
    }

    fn play(&self, host: &mut impl Host) -> Result<(), Failure> {
        let Some(size) = hear_size(host.dialogue())? else { return Ok(()) };
        let (mut options, mut waiting, mut fours) = (self.on(size, host), None, Fours::default());
        let mut has_large_tiles = false;
        loop {
            match size.0 * size.1 {
                ..=16 if !has_large_tiles => options.answer::<Nibbles<u64>>(&mut waiting, &mut fours, host)?,
                ..=32 if !has_large_tiles => options.answer::<Nibbles<u128>>(&mut waiting, &mut fours, host)?,
                _ => options.answer::<Bytes>(&mut waiting, &mut fours, host)?,
            }
            match fours.revised(options.four) {
                _ if waiting.is_none() => return Ok(()),
                Some(four) => options.four = four,
                None => has_large_tiles = true,
            }
        }
    }
}
