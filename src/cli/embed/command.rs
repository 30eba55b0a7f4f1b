use std::cell::RefCell;
use std::ffi::OsString;

use super::request::Request;
use crate::cli::args::{RunOptions, SolveOutput};
use crate::cli::catalog::{Catalog, Job, Visit};
use crate::cli::compare::{Comparison, compare_here};
use crate::cli::console::Console;
use crate::cli::registry::Entries;
use crate::cli::reply::{Drawing, Reply};
use crate::cli::resolve::merge;
use crate::cli::run::Run;
use crate::cli::{check, count, count_routes, dispatch, graph, solve};
use crate::engine::catch_panic;
use crate::explore::Routes;
use crate::plugin::{Exit, Failure};
use crate::{Error, Reason};

/// The puzzles and engines of an [`App`](crate::App), without their types.
///
/// Each subcommand calls `each` for every instance or game. A bad instance or a fault does not keep the others from being answered,
/// and the first such failure is returned afterwards. A run that is cancelled ends with a [stop](Failure::is_stop).
pub struct Command<'a> {
    catalog: Box<dyn Catalog + 'a>,
    version: &'static str,
}

/// A puzzle or an engine, as `solve list` shows it.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Listing {
    /// Its name in a config.
    pub name: &'static str,
    /// Its options with their defaults, as RON. Empty if it has none.
    pub defaults: String,
    /// What it is, and what the options mean.
    pub about: &'static str,
}

fn listings(entries: Entries) -> Vec<Listing> {
    entries.into_iter().map(|(name, entry)| Listing { name, defaults: entry.defaults, about: entry.about }).collect()
}

impl<'a> Command<'a> {
    pub(in crate::cli) fn new(catalog: impl Catalog + 'a, version: &'static str) -> Self {
        Self { catalog: Box::new(catalog), version }
    }

    /// Runs the whole command line, which takes over the process's streams and signals, and returns the exit status.
    ///
    /// The `arguments` begin with the command's name. The `launcher` is the program and the arguments that start the command again, as
    /// `compare` must. Leave it empty unless an interpreter runs the command.
    pub fn main(
        &self,
        arguments: impl IntoIterator<Item = OsString>,
        launcher: impl IntoIterator<Item = OsString>,
    ) -> u8 {
        dispatch::main(&*self.catalog, self.version, &Vec::from_iter(arguments), Vec::from_iter(launcher))
    }

    /// The puzzles that a request can name.
    pub fn puzzles(&self) -> Vec<Listing> {
        listings(self.catalog.puzzles())
    }

    /// The engines that a request can name.
    pub fn engines(&self) -> Vec<Listing> {
        listings(self.catalog.engines())
    }

    /// Solves each instance, or plays each game.
    pub fn solve(&self, request: &Request, mut each: impl FnMut(Reply<'_>)) -> Result<(), Failure> {
        self.run(request, &mut each, |catalog, run| solve::solve(catalog, &run, &SolveOutput::default())).map(drop)
    }

    /// Counts the states at each depth, or else these `routes`.
    pub fn count(
        &self,
        request: &Request,
        routes: Option<Routes>,
        mut each: impl FnMut(Reply<'_>),
    ) -> Result<(), Failure> {
        let count = |catalog: &dyn Catalog, run: Run<'_>| match routes {
            Some(routes) => count_routes::count_routes(catalog, &run, routes, false),
            None => count::count(catalog, &Run { needs_start: false, ..run }, false),
        };
        self.run(request, &mut each, count).map(drop)
    }

    /// Tests the puzzle against its contracts. The JSON has `is_sound`, the states `tested`, and the `reason` if those are not all.
    pub fn check(&self, request: &Request, mut each: impl FnMut(Reply<'_>)) -> Result<(), Failure> {
        self.run(request, &mut each, |catalog, run| check::check(catalog, &Run { needs_start: false, ..run })).map(drop)
    }

    /// Explores the whole space.
    pub fn graph(&self, request: &Request, mut each: impl FnMut(Reply<'_>)) -> Result<(), Failure> {
        let graph = |catalog: &dyn Catalog, run: Run<'_>| {
            graph::graph(catalog, &Run { needs_start: false, ..run }, false, None)
        };
        self.run(request, &mut each, graph).map(drop)
    }

    /// Runs the request's engines, or all that fit, and calls `each` for every cell. They all run in this process, so a puzzle that never
    /// returns is not stopped, and a cell's memory is only what its search took.
    pub fn compare(&self, request: &Request, mut each: impl FnMut(Reply<'_>)) -> Result<Comparison, Failure> {
        self.run(request, &mut each, |catalog, run| compare_here(catalog, &run))
    }

    /// Draws a route on the request's first instance, from the names of its moves. Unlike [`Reply::drawing`], this can wait until
    /// somebody wants to look.
    pub fn draw(&self, request: &Request, moves: &[String]) -> Result<Drawing, Failure> {
        self.run(request, &mut |_| (), |catalog, run| {
            let mut frames = Vec::new();
            let draw = &mut |visit: &Visit<'_>| visit.instance.draw_route(&moves.join("\n")).map(|own| frames = own);
            catalog.load(&run, run.inputs[0].as_ref(), Job::Survey(draw))?;
            Ok(Drawing(frames))
        })
    }

    fn run<T>(
        &self,
        request: &Request,
        each: &mut dyn FnMut(Reply<'_>),
        work: impl FnOnce(&dyn Catalog, Run<'_>) -> Result<T, Failure>,
    ) -> Result<T, Failure> {
        let (console, each) = (Console::embedded(request.setup.clone()), RefCell::new(each));
        let listener = |reply: Reply<'_>| each.borrow_mut()(reply);
        let ended = catch_panic(|| {
            let run = merge(&*self.catalog, &console, request.config.clone(), RunOptions::default())?;
            if run.spread.is_cluster() {
                return Err(Failure::new("only the command line runs a cluster; leave out `processes` and `hosts`"));
            }
            run.spread.validate()?;
            let (limits, denominator) = (request.limits_in_parts(), request.denominator);
            work(&*self.catalog, Run { listener: Some(&listener), limits, denominator, ..run })
        });
        match (console.first_failure(), ended?) {
            (Some(failure), _) => Err(failure),
            _ if console.worst() == Exit::Interrupted => Err(Error::Stopped(Reason::Cancelled).into()),
            (_, Err(failure)) if failure.exit == Exit::Interrupted => Err(Error::Stopped(Reason::Cancelled).into()),
            (None, ended) => ended,
        }
    }
}
