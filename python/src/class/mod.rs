//! Every engine and subcommand for a puzzle that is a Python object.

mod game;
mod methods;
mod planned;
mod units;
mod values;

use std::collections::BTreeSet;
use std::marker::PhantomData;
use std::sync::{Mutex, PoisonError};
use std::time::Instant;

use game::Game;
use methods::{Methods, Move, Rules};
use planned::Planned;
use puzzle_search::App;
use puzzle_search::embed::{Command, Reply, Request};
use puzzle_search::plugin::Notation;
use pyo3::prelude::*;
use pyo3::types::PyDict;
use units::{Amount, BeginAgain, Seen, Units};

use crate::encoding::Atoms;
use crate::order::{Comparison, Order, Task, report_progress};
use crate::scope::{self, OrHalt, halt_if_failed};
use crate::state::State;
use crate::support::{InputError, exception};

/// The JSON, the text, the summary, and the fields that replace those of the JSON.
type Answer<'py> = (String, String, String, Bound<'py, PyDict>);
type Answers<'py> = (Vec<Answer<'py>>, Option<Comparison>);

/// Also gives the denominator of the units in which messages state costs.
#[pyfunction]
pub fn run_class<'py>(
    py: Python<'py>,
    task: &str,
    methods: Methods,
    order: Order<'py>,
) -> PyResult<(Answers<'py>, u64)> {
    let (task, began) = (Task::named(task)?, Instant::now());
    // A helper would wait for the interpreter's lock, and this thread for the helper.
    let request = order.request()?.most_threads(1);
    if request.has_work_dir() {
        return Err(InputError::new_err(
            "`work_dir` is only for the shipped puzzles: a folder could not tell that a class had changed",
        ));
    }
    let can_pack = |start: &Py<PyAny>| Atoms::get(py).encode(start.bind(py), &mut Vec::new()).is_some();
    let mut seen = Seen::nothing(methods.state_to_bytes.is_some() || methods.starts.iter().all(can_pack));
    loop {
        let (units, mut request) =
            (Units::new(seen), request.clone().cancel(scope::cancel()).denominator(seen.denominator()));
        if let Some(observer) = &order.progress {
            request = report_progress(request, observer.clone().unbind(), seen.denominator().get());
        }
        let time = &mut request.limits_mut().time;
        // The limit of `compare` is for each cell.
        *time = time.map(|time| if task == Task::Compare { time } else { time.saturating_sub(began.elapsed()) });
        let ended =
            scope::run(py, *time, || Attempt { py, task, request: &request, methods: &methods, units: &units }.run());
        match ended {
            Err(error) if error.is_instance_of::<BeginAgain>(py) => seen = units.seen(),
            ended => return Ok((ended??, seen.denominator().get())),
        }
    }
}

/// A command's puzzle needs a name that lives for ever, so each class's is kept once.
fn lasting(name: &str) -> &'static str {
    static NAMES: Mutex<BTreeSet<&str>> = Mutex::new(BTreeSet::new());
    let mut names = NAMES.lock().unwrap_or_else(PoisonError::into_inner);
    let name = names.get(name).copied().unwrap_or_else(|| name.to_owned().leak());
    names.insert(name);
    name
}

struct Attempt<'a, 'py> {
    py: Python<'py>,
    task: Task,
    request: &'a Request,
    methods: &'a Methods,
    units: &'a Units,
}

impl<'py> Attempt<'_, 'py> {
    fn run(&self) -> PyResult<Answers<'py>> {
        let rules = Rules { methods: self.methods, units: self.units };
        match (self.units.chosen_for.needs_floats(), self.methods.maximize) {
            _ if self.methods.outcomes.is_some() => self.run_on(&Game::<true>::new(rules)),
            _ if self.methods.turn.is_some() => self.run_on(&Game::<false>::new(rules)),
            (false, false) => self.run_on(&Planned::<i64, false>(rules, PhantomData)),
            (false, true) => self.run_on(&Planned::<i64, true>(rules, PhantomData)),
            (true, false) => self.run_on(&Planned::<f64, false>(rules, PhantomData)),
            (true, true) => self.run_on(&Planned::<f64, true>(rules, PhantomData)),
        }
    }

    fn run_on<P: Notation<State = State, Move = Move, Cost: Amount>>(&self, puzzle: &P) -> PyResult<Answers<'py>> {
        let values = |reply: &Reply<'_>| values::values::<P::Cost>(self.py, reply, self.units.seen(), P::MAXIMIZE);
        self.run_command(&App::new().command_on(lasting(&self.methods.name), puzzle), &values)
    }

    fn run_command(
        &self,
        command: &Command<'_>,
        values: &dyn Fn(&Reply<'_>) -> PyResult<Bound<'py, PyDict>>,
    ) -> PyResult<Answers<'py>> {
        let mut answers = Vec::new();
        let each = &mut |reply: Reply<'_>| {
            halt_if_failed();
            answers.push((reply.json(), reply.text(), reply.summary().to_owned(), values(&reply).or_halt()));
        };
        let comparison = self.task.run(command, self.request, each).map_err(exception)?;
        Ok((answers, comparison))
    }
}
