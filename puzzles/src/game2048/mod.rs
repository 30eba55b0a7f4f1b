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
mod judge;
mod life;
mod network;
mod nibbles;
mod pattern;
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
use board::SIDES;
use board::sealed::Slide;
pub use bytes::Bytes;
use fours::sum_of;
pub use game::Game;
use network::Network;
pub use nibbles::Nibbles;
pub use pattern::Pattern;
use puzzle_search::Limits;
use puzzle_search::learn::Weights;
use puzzle_search::plugin::{Failure, Host, Plugin};
use read::read_boards;
use serde::{Deserialize, Serialize};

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
    /// Trains these patterns to tell the risk of losing, as the built-in weights do. This turns those off, so without
    /// `weights` the hand-written evaluation plays.
    pub patterns: Option<Vec<Pattern>>,
    /// As `patterns`, but these tuples learn how long the game will last, which plays less well. Their squares are
    /// numbered row by row with the board's long side across.
    pub tuples: Option<Vec<Vec<usize>>>,
}

impl Default for Game2048 {
    fn default() -> Self {
        Self { rows: None, cols: None, four: 0.1, weights: None, patterns: None, tuples: None }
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
        let own = match (&self.patterns, &self.tuples) {
            (Some(patterns), _) => Some(Network::of_risk(rows, cols, patterns, self.four)),
            (None, tuples) => tuples.as_ref().map(|tuples| Network::of_life(rows, cols, tuples)),
        };
        let own = own.transpose().map_err(Failure::new)?;

        let name = self.weights.as_ref().map_or("the built-in weights".to_owned(), |path| path.display().to_string());
        let unusable = |why: &dyn std::fmt::Display| Failure::new(format!("cannot use {name} as weights: {why}"));
        let weights = match &self.weights {
            Some(path) => Some(Weights::from_bytes(&read_weights(path).map_err(|why| unusable(&why))?)),
            None => shipped::weights(rows, cols).filter(|_| own.is_none()).map(Weights::from_bytes),
        };
        let evaluator = weights.transpose().map_err(|why| unusable(&why))?.map(|weights| {
            let layout = weights.layout();
            let network =
                own.clone().or_else(|| Network::from_layout(rows, cols, layout, self.four)).ok_or_else(|| {
                    unusable(&format!("it was trained for {layout:?}, but this board is {}x{}", size.0, size.1))
                })?;
            weights.must_fit(&network.on(&Bytes::new(rows, cols))).map_err(|why| unusable(&why))?;
            Ok::<_, Failure>((network, weights))
        });
        let evaluator = evaluator.transpose()?;

        let of_users_file = evaluator.as_ref().filter(|_| self.weights.is_some()).map(|(network, _)| network.clone());
        let trained = own.or(of_users_file).map_or_else(|| Network::of_life(rows, cols, &life::usual(rows, cols)), Ok);
        Ok(Game::new(size, self.four, trained.map_err(Failure::new)?, evaluator))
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
        given boards. `four` is the chance of a 4. `weights` names a file from `train`, and `patterns` or `tuples` \
        what to train.";

    fn validate(&self) -> Result<(), String> {
        for (name, side) in [("rows", self.rows), ("cols", self.cols)] {
            if let Some(side) = side.filter(|side| !SIDES.contains(side)) {
                return Err(format!("`{name}` must be from 2 to 10, not {side}"));
            }
        }
        if self.patterns.is_some() && self.tuples.is_some() {
            return Err("both `patterns` and `tuples` are given; keep one".to_owned());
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
        judge::play(self, host)
    }
}
