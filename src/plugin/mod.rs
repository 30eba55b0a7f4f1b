//! What the command line needs beyond [`Puzzle`]: a name, options, reading input, and writing and drawing answers.
//!
//! [`Input`] is the cleaned text. It gives its [lines](Input::lines), [drawings](Input::blocks) or [tables](Input::tables).
//!
//! ```no_run
//! use puzzle_search::plugin::{Failure, Host, Notation, Plugin};
//! use puzzle_search::{App, Moves, Puzzle};
//!
//! #[derive(Default, serde::Serialize, serde::Deserialize)]
//! #[serde(default, deny_unknown_fields)]
//! struct Count {
//!     to: u32,
//! }
//! # impl Puzzle for Count {
//! #     type State = u32;
//! #     type Move = u32;
//! #     type Cost = u32;
//! #     fn start(&self) -> u32 { 0 }
//! #     fn moves(&self, n: &u32, out: &mut impl Moves<u32, u32>) { out.add(1, n + 1) }
//! #     fn is_goal(&self, n: &u32) -> bool { *n == self.to }
//! # }
//!
//! impl Notation for Count {}
//!
//! impl Plugin for Count {
//!     const NAME: &'static str = "Count";
//!
//!     fn load(&self, host: &mut impl Host) -> Result<(), Failure> {
//!         host.instance(self)
//!     }
//! }
//!
//! fn main() -> std::process::ExitCode {
//!     App::new().puzzle::<Count>().run()
//! }
//! ```

mod blocks;
mod clean;
mod comments;
mod dialogue;
mod failure;
mod input;
mod picture;
mod save;
mod table;

use std::path::{Path, PathBuf};

pub use blocks::Block;
pub use dialogue::Dialogue;
pub(crate) use failure::Exit;
pub use failure::Failure;
pub use input::{Input, Line};
pub(crate) use input::{decode, decode_file};
pub(crate) use picture::Cell;
pub use picture::{Frame, Ink};
pub use save::save;
pub(crate) use save::{Output, Place};
use serde::Serialize;
use serde::de::DeserializeOwned;
pub use table::{Row, Size, Table};

use crate::{Limits, Puzzle};

/// A kind of puzzle that a config can name. The type holds its options, so `Maze(start: (0, 0))` deserialises into it.
///
/// Put `#[serde(default, deny_unknown_fields)]` on a struct with fields: every option then has a default, and a
/// misspelt one is an error.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a plugin",
    note = "write `impl Plugin for {Self}` with `NAME` and `load`, and derive `Default`, `Serialize` and `Deserialize`"
)]
pub trait Plugin: Default + Serialize + DeserializeOwned + 'static {
    /// The name in configs and reports.
    const NAME: &'static str;
    /// What the puzzle is and what its options mean, for `solve list`.
    const ABOUT: &'static str = "";
    /// A tiny input, from which `solve list` learns which engines fit.
    const SAMPLE: Option<&'static str> = None;

    /// Reads any input, and hands each puzzle in it to [`Host::instance`]. The puzzles may differ in type, so a plugin
    /// can pick the smallest state that fits. Each type compiles every engine again, so keep to two or three.
    fn load(&self, host: &mut impl Host) -> Result<(), Failure>;

    /// Says what is wrong with the options, if anything. The message is shown with their place in the config.
    fn validate(&self) -> Result<(), String> {
        Ok(())
    }

    /// Default limits. Those on time and memory apply only to engines that
    /// [pace themselves](crate::Engine::paces_itself), and under `solve play`.
    fn limits(&self) -> Limits {
        Limits::default()
    }

    /// Speaks a judge's protocol for `solve play`: reads its opening from [`Host::dialogue`] and calls [`Host::play`].
    fn play(&self, host: &mut impl Host) -> Result<(), Failure> {
        let _ = host;
        Err(Failure::new(format!("{} has no judge's protocol; leave out `play` to solve it", Self::NAME)))
    }
}

/// How a puzzle's answers are written and drawn. Every method has a default, so `impl Notation for Mine {}` is enough.
///
/// `states` always has one more entry than `moves`.
#[diagnostic::on_unimplemented(
    message = "the command line cannot write the answers of `{Self}`",
    note = "add `impl Notation for {Self} {{}}`; all its methods have defaults"
)]
pub trait Notation: Puzzle {
    /// The engine to use when none is named, as it would be written in a config.
    fn default_engine(&self) -> &str {
        if self.chance().is_some() { "Expectimax" } else { "AStar" }
    }

    /// What was read, in a few words for the summary line, such as `7x7 maze, (1, 1) to (5, 5)`. A user then sees at once
    /// if the input was taken for another puzzle.
    fn describe(&self) -> Option<String> {
        None
    }

    /// Why there is no route and what the user might change, for when an engine has proved that.
    fn explain_unsolvable(&self) -> Option<String> {
        None
    }

    /// One move as text. The default is its `Debug` form, without the quotes of a string or a character.
    fn name_move(&self, mv: &Self::Move) -> String {
        format!("{mv:?}").trim_matches(['"', '\'']).to_owned()
    }

    /// All the moves of a route as text. Override it when a move's name depends on the moves before it.
    fn name_moves(&self, states: &[Self::State], moves: &[Self::Move]) -> Vec<String> {
        let _ = states;
        moves.iter().map(|mv| self.name_move(mv)).collect()
    }

    /// The answer for standard output, from the moves' names and the last state. The default is a move a line, or a
    /// game's last state. A game's score is printed after it.
    fn write_answer(&self, names: &[String], last: &Self::State) -> String {
        if self.chance().is_some() { self.write_state(last) } else { names.join("\n") }
    }

    /// A state as text, for `check`, `graph` and the default drawing. The default is its `Debug` form.
    fn write_state(&self, state: &Self::State) -> String {
        format!("{state:?}")
    }

    /// A picture of one state.
    fn draw_state(&self, state: &Self::State) -> Frame {
        Frame::from_text(&self.write_state(state))
    }

    /// The pictures for `--show` and `--svg`. The default is each state under the move that led to it, or a dozen of
    /// them spread evenly over a game or a very long route.
    fn draw(&self, states: &[Self::State], moves: &[Self::Move]) -> Vec<Frame> {
        let names = self.name_moves(states, moves);
        let gaps = if self.chance().is_some() || moves.len() > 200 { moves.len().min(11) } else { moves.len() };
        let frame = |step: usize| {
            let title = step.checked_sub(1).map_or("start".to_owned(), |last| format!("{step}: {}", names[last]));
            self.draw_state(&states[step]).titled(title)
        };
        (0..=gaps).map(|gap| frame(gap * moves.len() / gaps.max(1))).collect()
    }
}

/// The command line, as a [`Plugin`] sees it. Sealed, so that it can grow.
pub trait Host: sealed::Sealed {
    /// The input, cleaned. If none was named, this reads standard input.
    fn input(&mut self) -> Result<Input, Failure>;

    /// The input if one was named, for a puzzle that can do without.
    fn optional_input(&mut self) -> Result<Option<Input>, Failure>;

    /// Runs the command on one puzzle. Pass a failure on with `?`.
    fn instance(&mut self, puzzle: &impl Notation) -> Result<(), Failure>;

    /// Counts an instance that is in the input but cannot be run. The failure is shown and makes the exit status 2, and the
    /// other instances are still answered.
    fn bad_instance(&mut self, failure: Failure) -> Result<(), Failure>;

    /// True if the next instance is not wanted, which counts it as given. Ask this if an instance is costly to build.
    fn skips_instance(&mut self) -> bool;

    /// The limits that the user gave, and then the plugin's own.
    fn limits(&self) -> Limits;

    /// Where a file that the options name is: relative to the config, if they come from one.
    fn path(&self, name: &Path) -> PathBuf;

    /// Shows a progress bar for slow preparation. Call the result with the fraction done; it fails on Ctrl-C.
    fn progress(&self, label: &str) -> impl FnMut(f64) -> Result<(), Failure>;

    /// What the judge sends, under [`Plugin::play`].
    fn dialogue(&mut self) -> &mut Dialogue;

    /// Answers each state that `next_state` reads with a move's name, until it gives `None` or the game is over.
    fn play<P: Notation>(
        &mut self,
        puzzle: &P,
        next_state: impl FnMut(&mut Dialogue) -> Result<Option<P::State>, Failure>,
    ) -> Result<(), Failure>;
}

pub(crate) mod sealed {
    pub trait Sealed {}
}
