//! Connect Four: two sides drop discs into columns, and four in a line wins.
//!
//! ```
//! use puzzle_search::{engines::AlphaBeta, plugin::Input, puzzle::Outcome, solve};
//! use puzzle_solve::connect_four::Game;
//!
//! let game = Game::<u64>::new(7, 6).expect("a board that fits");
//! let position = game.read(&Input::from_bytes("position", "4455")?)?[0];
//! assert_eq!(solve(&game.starting_at(position), AlphaBeta::default())?.outcome, Some(Outcome::Win(3)));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod columns;
mod drawing;
mod evaluation;
mod layout;
mod notation;
mod read;
mod rules;

pub use layout::Squares;
use puzzle_search::plugin::{Failure, Host, Plugin};
pub use rules::{Game, Position};
use serde::{Deserialize, Serialize};

/// The `ConnectFour` plugin.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct ConnectFour {
    /// The number of columns.
    pub cols: u32,
    /// The number of rows.
    pub rows: u32,
}

impl Default for ConnectFour {
    fn default() -> Self {
        Self { cols: 7, rows: 6 }
    }
}

impl ConnectFour {
    fn widest(&self) -> Result<Game<u128>, String> {
        let Self { cols, rows } = *self;
        let rule = "it needs 1 to 31 rows, and `cols * (rows + 1)` from 2 to 128";
        Game::new(cols, rows).ok_or_else(|| format!("a board of {cols} columns and {rows} rows does not fit; {rule}"))
    }
}

fn offer<B: Squares>(game: &Game<B>, host: &mut impl Host) -> Result<(), Failure> {
    let Some(input) = host.input_unless_typed()? else { return host.instance(game) };
    game.read(&input)?.into_iter().try_for_each(|position| host.instance(&game.starting_at(position)))
}

impl Plugin for ConnectFour {
    const NAME: &'static str = "ConnectFour";
    const ABOUT: &'static str = "Two sides drop discs into `cols` columns of `rows`, and four in a line wins. A position is the columns \
        played, as in 4453, or a board of X, O and dots. With no input, the board is empty.";
    const SAMPLE: Option<&'static str> = Some("1");

    fn validate(&self) -> Result<(), String> {
        self.widest().map(drop)
    }

    fn load(&self, host: &mut impl Host) -> Result<(), Failure> {
        match Game::<u64>::new(self.cols, self.rows) {
            Some(game) => offer(&game, host),
            None => offer(&self.widest().map_err(Failure::new)?, host),
        }
    }
}
