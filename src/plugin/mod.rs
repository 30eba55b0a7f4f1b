//! What the command line needs beyond [`Puzzle`](crate::Puzzle): a name, options, reading input, and writing and drawing answers.
//!
//! [`Input`] is the cleaned text. It gives its [lines](Input::lines), [drawings](Input::blocks), [tables](Input::tables) or [records](Input::records).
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
mod notation;
mod notes;
mod picture;
mod records;
mod route;
mod save;
mod skipped;
mod spelling;
mod table;

use std::path::{Path, PathBuf};

pub use blocks::Block;
pub use dialogue::Dialogue;
pub(crate) use failure::Exit;
pub use failure::Failure;
pub use input::{Input, Line};
pub(crate) use input::{decode, decode_file};
pub use notation::{Notation, with_move_names, with_notation};
pub(crate) use picture::Cell;
pub use picture::{Frame, Ink};
pub use records::Record;
pub(crate) use route::may_name_a_move;
pub use route::replay_text;
pub use save::save;
pub(crate) use save::{Output, Place};
use serde::Serialize;
use serde::de::DeserializeOwned;
pub(crate) use skipped::NoteLog;
pub use table::{Row, Size, Table};

use crate::Limits;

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
    /// Without one, a person can play a game with an opponent against the engine.
    fn play(&self, host: &mut impl Host) -> Result<(), Failure> {
        let _ = host;
        Err(no_judge(Self::NAME))
    }
}

pub(crate) fn no_judge(name: &str) -> Failure {
    Failure::new(format!("{name} has no judge's protocol; leave out `play` to solve it"))
}

/// The command line, as a [`Plugin`] sees it. Sealed, so that it can grow.
pub trait Host: sealed::Sealed {
    /// The input, cleaned. If none was named, this reads standard input.
    fn input(&mut self) -> Result<Input, Failure>;

    /// The input if one was named, for a puzzle that can do without. Under `--steps 1 --show`, which asks for advice, it is
    /// also whatever is piped in.
    fn optional_input(&mut self) -> Result<Option<Input>, Failure>;

    /// The input, for a puzzle that has its rules from elsewhere and reads only starts. Under `count`, `check` and `graph`, where its own
    /// start will do, it is `None` if it is empty or would have to be typed.
    fn starts(&mut self) -> Result<Option<Input>, Failure>;

    /// The input if one was named or is piped in, and is not blank. It suits a game that otherwise begins at its usual start.
    ///
    /// A file of no bytes is given all the same, for the plugin to refuse: it is more likely lost than meant.
    fn input_unless_typed(&mut self) -> Result<Option<Input>, Failure>;

    /// Runs the command on one puzzle. Pass a failure on with `?`.
    fn instance(&mut self, puzzle: &impl Notation) -> Result<(), Failure>;

    /// Says that so many instances follow. [`Auto`](crate::engines::Auto) can then tell early whether they will repay preparing
    /// their [`Network`](crate::puzzle::Network). Call it again before those on another network.
    fn expect_instances(&mut self, count: usize);

    /// Counts an instance that is in the input but cannot be run. The failure is shown and makes the exit status 2, and the
    /// other instances are still answered.
    fn bad_instance(&mut self, failure: Failure) -> Result<(), Failure>;

    /// True if the next instance is not wanted, which counts it as given. Ask this if an instance is costly to build.
    fn skips_instance(&mut self) -> bool;

    /// The limits that the user gave, and then the plugin's own.
    fn limits(&self) -> Limits;

    /// Whether the user named an engine, so that [`Notation::default_engine`] has no say.
    fn names_engine(&self) -> bool;

    /// Where a file that the options name is: relative to the config, if they come from one.
    fn path(&self, name: &Path) -> PathBuf;

    /// Under `train`, the [layout](crate::puzzle::Learnable::layout) that the weights have already, from a checkpoint or from
    /// the first game of a mix. A game that can learn in several ways should take that one, unless its options name another.
    fn trained_layout(&self) -> Option<&str>;

    /// Shows a progress bar for slow preparation. Call the result with the fraction done. It fails on Ctrl-C, and
    /// with a [stop](Failure::is_stop) at the user's limit on time or memory. The time counts against the next instance.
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
