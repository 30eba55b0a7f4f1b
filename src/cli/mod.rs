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
mod signals;
mod svg;
mod totals;
mod verdict;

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

use std::marker::PhantomData;
use std::process::ExitCode;

use args::{Arguments, Command, RunOptions};
use catalog::Catalog;
use console::Console;
use host::{Single, Typed};
use registry::{BuiltIn, EngineList, Listed, PuzzleList};
use resolve::resolve;
use serde::Serialize;
use serde::de::DeserializeOwned;
use spread::Task;

use crate::Engine;
use crate::config::Origin;
use crate::engine::catch_panic;
use crate::explore::Routes;
use crate::plugin::{Exit, Failure, Notation, Plugin};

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
        main(&Typed::<Puzzles, Engines>(PhantomData), self.version)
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
        main(&Single::<_, Engines> { name, puzzle, engines: PhantomData }, self.version)
    }
}

fn main(catalog: &dyn Catalog, version: &'static str) -> ExitCode {
    let arguments = Arguments::read(version);
    let console = Console::new();
    let ended =
        catch_panic(|| dispatch(catalog, &console, arguments, version)).unwrap_or_else(|panic| Err(panic.into()));
    console.release(false);
    match ended {
        Ok(exit) => console.count(exit),
        Err(failure) => console.fail(&failure),
    }
    if console.is_interrupted() {
        console.count(console.signals.exit());
    }
    ExitCode::from(console.worst().status())
}

fn dispatch(
    catalog: &dyn Catalog,
    console: &Console,
    arguments: Arguments,
    version: &'static str,
) -> Result<Exit, Failure> {
    let run = |options: RunOptions| {
        if options.spread != spread::Spread::default() {
            return Err(Failure::new("--work-dir and the options of a cluster are only for solving and for `count`"));
        }
        resolve(catalog, console, options)
    };
    let spread_run = |options, task| {
        let mut run = resolve(catalog, console, options)?;
        run.spread.validate()?;
        cluster::enter(catalog, &mut run, task).map(|peers| (run, peers))
    };
    match arguments.command {
        None => {
            let (run, _peers) = spread_run(arguments.run, Task::Solve)?;
            let wants_advice = arguments.output.show && run.limits.steps == Some(1);
            solve::solve(catalog, &run::Run { wants_advice, ..run }, &arguments.output)
        }
        Some(Command::Count { json, routes, all_routes, run: options }) if routes || all_routes => {
            let which = if all_routes { Routes::All } else { Routes::Shortest };
            count_routes::count_routes(catalog, &resolve(catalog, console, options)?, which, json)
        }
        Some(Command::Count { json, run: options, .. }) => {
            let (run, _peers) = spread_run(options, Task::Count)?;
            count::count(catalog, &run::Run { needs_start: false, ..run }, json)
        }
        Some(Command::Peer) => cluster::be_peer(catalog, console),
        Some(Command::Verify { route, json, run: options }) => {
            let run = run(options)?;
            let route = route.map(|name| Origin::named("".as_ref(), &name)).or(run.route.clone());
            verify::verify(catalog, &run, route, json)
        }
        Some(Command::Play { engine_first, run: options }) => {
            play::play(catalog, &run::Run { needs_start: false, has_piped_input: false, ..run(options)? }, engine_first)
        }
        Some(Command::Train { run: options, files }) => train::train(catalog, run(options)?, &files),
        Some(Command::List) => list::list(catalog, console),
        Some(Command::Completions { shell }) => {
            console.print(&args::completions(shell, version)).map(|()| Exit::Success)
        }
        Some(Command::Check(options)) => check::check(catalog, &run::Run { needs_start: false, ..run(options)? }),
        Some(Command::Graph { json, dot, past_goals, run: options }) => {
            let mut run = run::Run { needs_start: false, ..run(options)? };
            run.past_goals |= past_goals;
            graph::graph(catalog, &run, json, dot.as_deref())
        }
        Some(Command::Compare { output, .. }) if output.child => compare::be_child(catalog, console),
        Some(Command::Compare { output, run: options }) => compare::compare(catalog, &run(options)?, &output),
    }
}
