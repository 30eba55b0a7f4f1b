//! The library's `quick` functions on Python's values. `_functions.py` has their documentation.

use puzzle_search::quick;
use pyo3::prelude::*;
use pyo3::types::PyDict;

use crate::call::Object;
use crate::closures::{Closures, Route};
use crate::iterators::Lazy;
use crate::order::Order;
use crate::scope::OrHalt;
use crate::state::State;

#[pyfunction]
pub fn bfs<'py>(
    start: Object<'py>,
    successors: Object<'py>,
    is_goal: Object<'py>,
    order: Option<Order<'py>>,
) -> PyResult<Option<Vec<Object<'py>>>> {
    Closures::run(start.py(), order, |own| {
        let start = State::new(start);
        // Objects that wait in a batch end up scattered in memory, which makes the garbage collector three times as slow.
        let batch = if start.is_plain() { 8 } else { 1 };
        let test = |state: &State| own.test(&is_goal, state);
        quick::bfs_distinct(&start, |state| own.successors(&successors, state), test, batch)
            .map(|states| own.objects(&states))
    })
}

#[pyfunction]
pub fn dfs<'py>(
    start: Object<'py>,
    successors: Object<'py>,
    is_goal: Object<'py>,
    order: Option<Order<'py>>,
) -> PyResult<Option<Vec<Object<'py>>>> {
    Closures::run(start.py(), order, |own| {
        quick::dfs(State::new(start), |state| own.successors(&successors, state), |state| own.test(&is_goal, state))
            .map(|states| own.objects(&states))
    })
}

#[pyfunction]
pub fn iddfs<'py>(
    start: Object<'py>,
    successors: Object<'py>,
    is_goal: Object<'py>,
    order: Option<Order<'py>>,
) -> PyResult<Option<Vec<Object<'py>>>> {
    Closures::run(start.py(), order, |own| {
        quick::iddfs(State::new(start), |state| own.successors(&successors, state), |state| own.test(&is_goal, state))
            .map(|states| own.objects(&states))
    })
}

#[pyfunction]
pub fn bfs_loop<'py>(
    start: Object<'py>,
    successors: Object<'py>,
    order: Option<Order<'py>>,
) -> PyResult<Option<Vec<Object<'py>>>> {
    Closures::run(start.py(), order, |own| {
        quick::bfs_loop(&State::new(start), |state| own.successors(&successors, state))
            .map(|states| own.objects(&states))
    })
}

#[pyfunction]
pub fn bfs_bidirectional<'py>(
    start: Object<'py>,
    goal: Object<'py>,
    successors: Object<'py>,
    predecessors: Object<'py>,
    order: Option<Order<'py>>,
) -> PyResult<Option<Vec<Object<'py>>>> {
    Closures::run(start.py(), order, |own| {
        quick::bfs_bidirectional(
            &State::new(start),
            &State::new(goal),
            |state| own.successors(&successors, state),
            |state| own.successors(&predecessors, state),
        )
        .map(|states| own.objects(&states))
    })
}

#[pyfunction]
pub fn dijkstra<'py>(
    start: Object<'py>,
    successors: Object<'py>,
    is_goal: Object<'py>,
    order: Option<Order<'py>>,
) -> PyResult<Option<Route<'py>>> {
    Closures::run(start.py(), order, |own| {
        quick::dijkstra(
            &State::new(start),
            |state| own.priced_successors(&successors, state),
            |state| own.test(&is_goal, state),
        )
        .map(|route| own.route(route))
    })
}

#[pyfunction]
pub fn dijkstra_bidirectional<'py>(
    start: Object<'py>,
    goal: Object<'py>,
    successors: Object<'py>,
    predecessors: Object<'py>,
    order: Option<Order<'py>>,
) -> PyResult<Option<Route<'py>>> {
    Closures::run(start.py(), order, |own| {
        quick::dijkstra_bidirectional(
            &State::new(start),
            &State::new(goal),
            |state| own.priced_successors(&successors, state),
            |state| own.priced_successors(&predecessors, state),
        )
        .map(|route| own.route(route))
    })
}

#[pyfunction]
pub fn astar<'py>(
    start: Object<'py>,
    successors: Object<'py>,
    heuristic: Object<'py>,
    is_goal: Object<'py>,
    order: Option<Order<'py>>,
) -> PyResult<Option<Route<'py>>> {
    Closures::run(start.py(), order, |own| {
        quick::astar(
            &State::new(start),
            |state| own.priced_successors(&successors, state),
            |state| own.estimate(&heuristic, state),
            |state| own.test(&is_goal, state),
        )
        .map(|route| own.route(route))
    })
}

#[pyfunction]
pub fn idastar<'py>(
    start: Object<'py>,
    successors: Object<'py>,
    heuristic: Object<'py>,
    is_goal: Object<'py>,
    order: Option<Order<'py>>,
) -> PyResult<Option<Route<'py>>> {
    Closures::run(start.py(), order, |own| {
        quick::idastar(
            &State::new(start),
            |state| own.priced_successors(&successors, state),
            |state| own.estimate(&heuristic, state),
            |state| own.test(&is_goal, state),
        )
        .map(|route| own.route(route))
    })
}

#[pyfunction]
pub fn astar_bag<'py>(
    start: Object<'py>,
    successors: Object<'py>,
    heuristic: Object<'py>,
    is_goal: Object<'py>,
    order: Option<Order<'py>>,
) -> PyResult<Option<(Lazy, Object<'py>)>> {
    Closures::run(start.py(), order, |own| {
        let (routes, cost) = quick::astar_bag(
            &State::new(start),
            |state| own.priced_successors(&successors, state),
            |state| own.estimate(&heuristic, state),
            |state| own.test(&is_goal, state),
        )?;
        Some((Lazy::of_routes(routes), cost.object(own.py)))
    })
}

#[pyfunction]
pub fn yen<'py>(
    start: Object<'py>,
    successors: Object<'py>,
    is_goal: Object<'py>,
    k: usize,
    order: Option<Order<'py>>,
) -> PyResult<Vec<Route<'py>>> {
    Closures::run(start.py(), order, |own| {
        quick::yen(
            &State::new(start),
            |state| own.priced_successors(&successors, state),
            |state| own.test(&is_goal, state),
            k,
        )
        .into_iter()
        .map(|route| own.route(route))
        .collect()
    })
}

#[pyfunction]
pub fn dijkstra_all<'py>(
    start: Object<'py>,
    successors: Object<'py>,
    order: Option<Order<'py>>,
) -> PyResult<Bound<'py, PyDict>> {
    Closures::run(start.py(), order, |own| {
        let ways = PyDict::new(own.py);
        // The states stay compact until the search is over.
        let reached = quick::dijkstra_reach(&State::new(start), |state| own.priced_successors(&successors, state));
        for way in Vec::from_iter(reached) {
            let Some(parent) = way.parent else { continue };
            ways.set_item(way.node.object(own.py), (parent.object(own.py), way.total_cost.object(own.py))).or_halt();
            own.py.check_signals().or_halt();
        }
        ways
    })
}
