//! From a process's arguments to a subcommand, and back to an exit status.

use std::ffi::OsString;

use super::args::{self, Arguments, Command, RunOptions};
use super::catalog::Catalog;
use super::console::Console;
use super::resolve::resolve;
use super::spread::{self, Task};
use super::{check, cluster, compare, count, count_routes, graph, list, play, run, solve, train, verify};
use crate::config::Origin;
use crate::engine::catch_panic;
use crate::explore::Routes;
use crate::plugin::{Exit, Failure};

/// Returns the exit status.
pub(super) fn main(catalog: &dyn Catalog, version: &'static str, words: &[OsString], launcher: Vec<OsString>) -> u8 {
    let arguments = Arguments::read(version, words);
    let console = Console::of_process(launcher);
    let ended = catch_panic(|| dispatch(catalog, &console, arguments, (version, words)))
        .unwrap_or_else(|panic| Err(panic.into()));
    console.release(false);
    match ended {
        Ok(exit) => console.count(exit),
        Err(failure) => console.fail(&failure),
    }
    if console.is_interrupted() {
        console.count(console.exit_of_signal());
    }
    console.worst().status()
}

fn dispatch(
    catalog: &dyn Catalog,
    console: &Console,
    arguments: Arguments,
    (version, words): (&'static str, &[OsString]),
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
            console.print(&args::completions(shell, version, words)).map(|()| Exit::Success)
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
