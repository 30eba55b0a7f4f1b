//! What the Python files ask for, as the library's `Request`, and what they get back.

use std::num::NonZeroU64;
use std::path::PathBuf;

use puzzle_search::Progress;
use puzzle_search::embed::{Command, Reply, Request, describe_progress};
use puzzle_search::explore::Routes;
use puzzle_search::plugin::Failure;
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use pyo3::types::PyDict;

use crate::call::Object;
use crate::scope::{OrHalt, halt_if_failed};
use crate::support::exception;

/// The attributes of `_order.Order`.
#[derive(FromPyObject)]
pub struct Order<'py> {
    config_file: Option<PathBuf>,
    config_text: Option<String>,
    /// A name, and then any changes to its options.
    puzzle: Vec<String>,
    engines: Vec<String>,
    engine_options: Option<String>,
    files: Vec<PathBuf>,
    /// With its name.
    text: Option<(String, String)>,
    only_input: Option<String>,
    instances: Option<String>,
    limits: Vec<(String, String)>,
    seed: Option<u64>,
    games: Option<NonZeroU64>,
    closest: Option<bool>,
    past_goals: Option<bool>,
    work_dir: Option<PathBuf>,
    threads: usize,
    pub progress: Option<Object<'py>>,
}

impl Order<'_> {
    pub fn request(&self) -> PyResult<Request> {
        self.build().map_err(exception)
    }

    fn build(&self) -> Result<Request, Failure> {
        let mut request = match (&self.config_file, &self.config_text) {
            (Some(path), _) => Request::open(path)?,
            (_, Some(text)) => Request::parse(text)?,
            _ => Request::default(),
        };
        request = self.puzzle.iter().try_fold(request, |request, ron| request.puzzle(ron))?;
        if !self.engines.is_empty() {
            request = request.engines(&self.engines);
        }
        request = self.engine_options.iter().try_fold(request, |request, ron| request.engine_options(ron))?;
        if !self.files.is_empty() {
            request = request.files(&self.files);
        }
        request = self.text.iter().fold(request, |request, (name, text)| request.text(name, text.clone()));
        request = self.only_input.iter().fold(request, |request, name| request.only_input(name));
        request = self.instances.iter().try_fold(request, |request, picks| request.instances(picks))?;
        request = self.limits.iter().try_fold(request, |request, (name, amount)| request.limit(name, amount))?;
        request = self.seed.into_iter().fold(request, Request::seed);
        request = self.games.into_iter().fold(request, Request::games);
        request = self.closest.into_iter().fold(request, Request::closest);
        request = self.past_goals.into_iter().fold(request, Request::past_goals);
        Ok(self.work_dir.iter().fold(request, Request::work_dir).most_threads(self.threads))
    }
}

/// A subcommand.
#[derive(Clone, Copy, PartialEq)]
pub enum Task {
    Solve,
    Count(Option<Routes>),
    Check,
    Graph,
    Compare,
}

/// The best engine, the alarms, the text and the page.
pub type Comparison = (Option<String>, Vec<String>, String, String);

impl Task {
    pub fn named(name: &str) -> PyResult<Self> {
        Ok(match name {
            "solve" => Self::Solve,
            "count" => Self::Count(None),
            "shortest" => Self::Count(Some(Routes::Shortest)),
            "all" => Self::Count(Some(Routes::All)),
            "check" => Self::Check,
            "graph" => Self::Graph,
            "compare" => Self::Compare,
            _ => return Err(PyValueError::new_err(format!("there is no task {name}"))),
        })
    }

    pub fn run(
        self,
        command: &Command<'_>,
        request: &Request,
        each: &mut dyn FnMut(Reply<'_>),
    ) -> Result<Option<Comparison>, Failure> {
        match self {
            Self::Solve => command.solve(request, each)?,
            Self::Count(routes) => command.count(request, routes, each)?,
            Self::Check => command.check(request, each)?,
            Self::Graph => command.graph(request, each)?,
            Self::Compare => {
                return command.compare(request, each).map(|own| Some((own.best, own.alarms, own.text, own.html)));
            }
        }
        Ok(None)
    }
}

/// The keyword arguments of a `Progress`.
pub fn progress_fields<'py>(py: Python<'py>, progress: &Progress) -> PyResult<Bound<'py, PyDict>> {
    let (fields, effort) = (PyDict::new(py), progress.effort);
    fields.set_item("text", describe_progress(progress))?;
    let counts = [
        ("expanded", effort.expanded),
        ("generated", effort.generated),
        ("peak_bytes", effort.peak_bytes),
        ("steps", progress.steps),
    ];
    counts.into_iter().try_for_each(|(name, count)| fields.set_item(name, count))?;
    let figures = [
        ("seconds", Some(effort.elapsed.as_secs_f64())),
        ("lower_bound", progress.lower_bound),
        ("upper_bound", progress.upper_bound),
        ("best_cost", progress.best_cost),
        ("best_reward", progress.best_reward),
        ("tables_built", progress.tables_built),
    ];
    figures.into_iter().try_for_each(|(name, figure)| fields.set_item(name, figure))?;
    Ok(fields)
}

/// Has a search on this thread call `observer`. Its costs count in units of one over the `denominator`.
pub fn report_progress(request: Request, observer: Py<PyAny>, denominator: u64) -> Request {
    request.on_progress(move |progress| {
        let mut own = *progress;
        for sum in [&mut own.lower_bound, &mut own.upper_bound, &mut own.best_cost, &mut own.best_reward] {
            *sum = sum.map(|sum| sum / denominator as f64);
        }
        halt_if_failed();
        Python::attach(|py| drop(progress_fields(py, &own).and_then(|fields| observer.call1(py, (fields,))).or_halt()));
    })
}
