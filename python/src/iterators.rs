//! Searches that go on only when Python asks for their next item.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use puzzle_search::quick;
use pyo3::IntoPyObjectExt;
use pyo3::prelude::*;

use crate::call::{Items, Object, PRICED, call, parts};
use crate::exact::{Exact, LargeNumbers, with_large_numbers};
use crate::scope::{self, OrHalt};
use crate::state::State;

type Step = Box<dyn FnMut(Python<'_>) -> Option<PyResult<Py<PyAny>>> + Send + Sync>;

/// The user's function, for the length of one step. A search that kept it could be in a cycle that the garbage collector cannot see.
#[derive(Clone, Default)]
struct Successors(Arc<Mutex<Option<Py<PyAny>>>>);

impl Successors {
    fn lock(&self) -> MutexGuard<'_, Option<Py<PyAny>>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn list<T>(&self, state: &State, are_pairs: bool, read: fn(Object<'_>) -> Option<T>) -> Vec<T> {
        Python::attach(|py| {
            let function = self.lock().as_ref().expect("a step has the function").bind(py).clone();
            let items = if are_pairs { Items::of_pairs } else { Items::of };
            let children = items(call(&function, &state.object(py)), "successors");
            children.inspect(|_| py.check_signals().or_halt()).filter_map(read).collect()
        })
    }

    fn unpriced(self) -> impl Fn(&State) -> Vec<State> {
        move |state| self.list(state, false, |child| Some(State::new(child)))
    }

    fn priced(self) -> impl Fn(&State) -> Vec<(State, Exact)> {
        let read: fn(Object<'_>) -> _ = |item| {
            let (child, cost, _) = parts(&item, false, PRICED);
            Some((State::new(child), Exact::read(&cost))).filter(|(_, cost)| !cost.is_infinite())
        };
        move |state| self.list(state, true, read)
    }
}

#[pyclass(module = "puzzle_search._native")]
pub struct Lazy {
    step: Step,
    successors: Successors,
    numbers: Option<LargeNumbers>,
}

#[pymethods]
impl Lazy {
    /// The next item in a tuple of its own, since a state may be `None`.
    fn advance(&mut self, py: Python<'_>, successors: Py<PyAny>) -> PyResult<Option<(Py<PyAny>,)>> {
        *self.successors.lock() = Some(successors);
        let item = scope::run(py, None, || with_large_numbers(&mut self.numbers, || (self.step)(py)));
        let _successors = self.successors.lock().take();
        Ok(item?.transpose()?.map(|item| (item,)))
    }
}

impl Lazy {
    fn new<I: Iterator + Send + Sync + 'static>(
        search: impl FnOnce(Successors) -> I,
        convert: impl Fn(Python<'_>, I::Item) -> PyResult<Py<PyAny>> + Send + Sync + 'static,
    ) -> Self {
        let successors = Successors::default();
        let mut items = search(successors.clone());
        Self { step: Box::new(move |py| Some(convert(py, items.next()?))), successors, numbers: None }
    }

    pub fn of_routes(routes: impl Iterator<Item = Vec<State>> + Send + Sync + 'static) -> Self {
        Self::new(|_| routes, |py, route| Vec::from_iter(route.iter().map(|state| state.object(py))).into_py_any(py))
    }
}

fn begin(start: Object<'_>, search: impl FnOnce(State) -> Lazy) -> PyResult<Lazy> {
    scope::run(start.py(), None, || search(State::new(start)))
}

fn as_object(py: Python<'_>, state: State) -> PyResult<Py<PyAny>> {
    Ok(state.object(py).unbind())
}

#[pyfunction]
pub fn bfs_reach(start: Object<'_>) -> PyResult<Lazy> {
    begin(start, |start| Lazy::new(|successors| quick::bfs_reach(start, successors.unpriced()), as_object))
}

#[pyfunction]
pub fn dfs_reach(start: Object<'_>) -> PyResult<Lazy> {
    begin(start, |start| Lazy::new(|successors| quick::dfs_reach(start, successors.unpriced()), as_object))
}

#[pyfunction]
pub fn dijkstra_reach(start: Object<'_>) -> PyResult<Lazy> {
    begin(start, |start| {
        Lazy::new(
            |successors| quick::dijkstra_reach(&start, successors.priced()),
            |py, way| (way.node.object(py), way.total_cost.object(py)).into_py_any(py),
        )
    })
}
