//! The plugin's options, and the game that they make.

use std::path::PathBuf;

use puzzle_search::learn::Weights;
use puzzle_search::plugin::{Failure, Host};
use serde::{Deserialize, Serialize};

use super::board::sealed::Slide;
use super::board::{Layout, SIDES};
use super::bytes::Bytes;
use super::game::Game;
use super::network::Network;
use super::pattern::Pattern;
use super::shipped;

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
    /// Trains these patterns to tell the risk of losing, in place of those of the built-in weights. This turns those off, so without
    /// `weights` the fixed heuristic plays.
    pub patterns: Option<Vec<Pattern>>,
    /// As `patterns`, but these tuples learn how long the game will last, which plays less well. Their squares are
    /// numbered row by row with the board's long side across.
    pub tuples: Option<Vec<Vec<usize>>>,
    /// The layout that a run of training has already.
    #[serde(skip)]
    trained_layout: Option<String>,
}

impl Default for Game2048 {
    fn default() -> Self {
        Self { rows: None, cols: None, four: 0.1, weights: None, patterns: None, tuples: None, trained_layout: None }
    }
}

impl Game2048 {
    /// The usual rules on a board of this size.
    pub fn sized(rows: usize, cols: usize) -> Self {
        Self { rows: Some(rows), cols: Some(cols), ..Self::default() }
    }

    pub(super) fn size(&self) -> (usize, usize) {
        (self.rows.unwrap_or(USUAL_SIDE), self.cols.unwrap_or(USUAL_SIDE))
    }

    /// The game, on boards stored by `L`. [`Bytes`] suits any game. [`Nibbles`](super::Nibbles) is faster, but the game must end before
    /// two tiles of 32768 can meet, as it does within 16,000 steps.
    pub fn game<L: Layout>(&self) -> Result<Game<L>, Failure> {
        self.must_be_valid().map_err(Failure::new)?;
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

        let is_usual = own.is_none() && self.weights.is_none();
        let settled =
            self.trained_layout.as_ref().and_then(|layout| Network::from_layout(rows, cols, layout, self.four));
        let known = own.or(settled).or_else(|| evaluator.as_ref().map(|(network, _)| network.clone()));
        let spare =
            || Network::of_risk(rows, cols, &shipped::spare_patterns(rows, cols), self.four).map_err(Failure::new);
        let mut game = Game::new(size, self.four, known.map_or_else(spare, Ok)?, evaluator);
        if is_usual {
            game.recipe = shipped::recipe(rows * cols, self.four);
        }
        Ok(game)
    }

    /// These options for a board of `size`, with the path of the weights resolved.
    pub(super) fn on(&self, (rows, cols): (usize, usize), host: &impl Host) -> Self {
        let weights = self.weights.as_ref().map(|path| host.path(path));
        let trained_layout = host.trained_layout().map(str::to_owned);
        Self { rows: Some(rows), cols: Some(cols), weights, trained_layout, ..self.clone() }
    }

    pub(super) fn must_be_valid(&self) -> Result<(), String> {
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
}

fn read_weights(path: &std::path::Path) -> std::io::Result<Vec<u8>> {
    use std::io::Read;
    let mut bytes = Vec::new();
    std::fs::File::open(path)?.take(MOST_WEIGHT_BYTES).read_to_end(&mut bytes)?;
    Ok(bytes)
}
