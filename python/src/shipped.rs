//! The shipped puzzles, and the `solve` command.

use std::ffi::OsString;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use puzzle_search::embed::{Command, Drawing, Listing, Reply, Request};
use puzzle_search::plugin::Frame;
use puzzle_search::{Cancel, Progress};
use pyo3::prelude::*;
use pyo3::types::PyDict;

use crate::order::{Comparison, Order, Task, progress_fields};
use crate::support::exception;

/// As SVG, and as text.
type Picture = (String, String);
/// The JSON, the text, the summary, and the picture if it could not be drawn later.
type Answer = (String, String, String, Option<Picture>);

/// The command pictures no more games than this either.
const MOST_PICTURED: usize = 20;

#[inline(never)]
fn command() -> Command<'static> {
    puzzle_solve::command()
}

fn picture(drawing: Drawing) -> Picture {
    (drawing.svg(), drawing.text())
}

#[derive(Default)]
struct News {
    answers: Vec<Answer>,
    progress: Option<Progress>,
}

fn lock(news: &Mutex<News>) -> MutexGuard<'_, News> {
    news.lock().unwrap_or_else(PoisonError::into_inner)
}

/// One thread runs it, while the caller's takes its news and stays free to hear Ctrl-C.
#[pyclass(frozen, module = "puzzle_search._native")]
pub struct Job {
    request: Request,
    cancel: Cancel,
    news: Arc<Mutex<News>>,
}

#[pymethods]
impl Job {
    #[new]
    fn new(order: Order<'_>) -> PyResult<Self> {
        let (cancel, news) = (Cancel::default(), Arc::<Mutex<News>>::default());
        let (mut request, own) = (order.request()?.cancel(cancel.clone()), Arc::clone(&news));
        if order.progress.is_some() {
            request = request.on_progress(move |progress| lock(&own).progress = Some(*progress));
        }
        Ok(Self { request, cancel, news })
    }

    fn run(&self, py: Python<'_>, task: &str) -> PyResult<Option<Comparison>> {
        let (task, mut answers) = (Task::named(task)?, 0);
        let each = &mut |reply: Reply<'_>| {
            answers += 1;
            // A route can be drawn from its moves, but a game of chance cannot.
            let json = reply.json();
            let is_pictured = task == Task::Solve && answers <= MOST_PICTURED && json.contains(r#","seed":"#);
            let answer =
                (json, reply.text(), reply.summary().to_owned(), is_pictured.then(|| picture(reply.drawing())));
            lock(&self.news).answers.push(answer);
        };
        py.detach(|| task.run(&command(), &self.request, each)).map_err(exception)
    }

    fn draw(&self, py: Python<'_>, moves: Vec<String>) -> PyResult<Picture> {
        py.detach(|| command().draw(&self.request, &moves).map(picture)).map_err(exception)
    }

    /// The answers since the last call, and the latest progress.
    fn news<'py>(&self, py: Python<'py>) -> PyResult<(Vec<Answer>, Option<Bound<'py, PyDict>>)> {
        let News { answers, progress } = std::mem::take(&mut *lock(&self.news));
        Ok((answers, progress.map(|progress| progress_fields(py, &progress)).transpose()?))
    }

    /// Asks it to stop, and says whether it has work to save first.
    fn cancel(&self) -> bool {
        self.cancel.cancel();
        self.request.has_work_dir()
    }
}

/// A picture of some texts, each under its title.
#[pyfunction]
pub fn draw_texts(texts: Vec<(String, String)>) -> Picture {
    picture(Drawing(texts.into_iter().map(|(title, text)| Frame::from_text(&text).titled(title)).collect()))
}

/// The name, the default options and the description of each puzzle, and of each engine.
#[pyfunction]
pub fn listings() -> [Vec<(&'static str, String, &'static str)>; 2] {
    let fields = |listing: Listing| (listing.name, listing.defaults, listing.about);
    [command().puzzles(), command().engines()].map(|listings| listings.into_iter().map(fields).collect())
}

#[pyfunction]
pub fn main(py: Python<'_>, arguments: Vec<OsString>, launcher: Vec<OsString>) -> u8 {
    py.detach(|| command().main(arguments, launcher))
}
