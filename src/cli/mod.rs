//! The command line. Only this module prints.

// Output.
mod console;
mod dot;
mod draw;
mod figures;
mod files;
mod message;
mod outcome;
mod record;
mod reply;
mod signals;
mod svg;
mod totals;
mod verdict;
mod words;

// Loading, and what is done with a puzzle while its type is known.
mod args;
mod catalog;
mod host;
mod instance;
mod judge;
mod recipe;
mod registry;
mod resolve;
mod run;
mod sitting;
mod sources;
mod spawn;
mod spread;
mod training;
mod versus;

// The subcommands.
mod check;
#[cfg_attr(not(feature = "cluster"), path = "alone.rs")]
mod cluster;
mod compare;
mod count;
mod count_report;
mod count_routes;
mod graph;
mod list;
mod play;
mod solve;
mod train;
mod verify;

// The two ways in.
mod dispatch;
pub mod embed;

use std::marker::PhantomData;
use std::process::ExitCode;

use embed::Command;
use host::{Single, Typed};
use registry::{BuiltIn, EngineList, Listed, PuzzleList};
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::Engine;
use crate::plugin::{Notation, Plugin};

/// The whole `solve` command, over your own puzzles and engines.
///
/// It starts with every built-in engine and no puzzle. Its type parameters are private lists of what was added, so each
/// engine is compiled for each puzzle and nothing is looked up during a search. See [`plugin`](crate::plugin) for an
/// example.
#[must_use = "call `run`"]
pub struct App<Puzzles = (), Engines = BuiltIn> {
    version: &'static str,
    lists: PhantomData<fn() -> (Puzzles, Engines)>,
}

impl App {
    /// A command with every built-in engine.
    pub fn new() -> Self {
        Self { version: env!("CARGO_PKG_VERSION"), lists: PhantomData }
    }
}

impl Default for App {
    fn default() -> Self {
        Self::new()
    }
}

impl<Puzzles: PuzzleList, Engines: EngineList> App<Puzzles, Engines> {
    /// Adds a puzzle. If it is the only one, `--puzzle` may be left out.
    pub fn puzzle<P: Plugin>(self) -> App<Listed<P, Puzzles>, Engines> {
        App { version: self.version, lists: PhantomData }
    }

    /// Adds an engine, whose fields are its options in a config. It replaces any of the same name.
    pub fn engine<E>(self) -> App<Puzzles, Listed<E, Engines>>
    where
        E: Engine + Default + Serialize + DeserializeOwned + 'static,
    {
        App { version: self.version, lists: PhantomData }
    }

    /// Sets what `--version` prints. The default is this library's version.
    pub fn version(self, version: &'static str) -> Self {
        Self { version, ..self }
    }

    /// Runs the command in the process's arguments. Return the result from `main`.
    ///
    /// `compare` starts this program again for each cell, so `main` should do little before this call.
    pub fn run(self) -> ExitCode {
        run(&self.command())
    }

    /// The command without its types, for a program that [embeds](embed) it.
    pub fn command(self) -> Command<'static> {
        Command::new(Typed::<Puzzles, Engines>(PhantomData), self.version)
    }
}

impl<Engines: EngineList> App<(), Engines> {
    /// Runs the command on one puzzle that is ready made, such as one of closures. It needs no [`Plugin`], and takes no
    /// input or options.
    ///
    /// ```no_run
    /// use puzzle_search::{App, plugin::with_notation, puzzle::from_moves};
    ///
    /// fn main() -> std::process::ExitCode {
    ///     let puzzle = from_moves(&1u64, |&n| [("double", n * 2), ("add one", n + 1)], |_| 1, |&n| n == 1000);
    ///     App::new().run_on("Numbers", &with_notation(puzzle))
    /// }
    /// ```
    pub fn run_on(self, name: &'static str, puzzle: &impl Notation) -> ExitCode {
        run(&self.command_on(name, puzzle))
    }

    /// As [`command`](App::command), on one puzzle that is ready made.
    pub fn command_on<'a>(self, name: &'static str, puzzle: &'a impl Notation) -> Command<'a> {
        Command::new(Single::<_, Engines> { name, puzzle, engines: PhantomData }, self.version)
    }
}

fn run(command: &Command<'_>) -> ExitCode {
    command.main(std::env::args_os(), []).into()
}
