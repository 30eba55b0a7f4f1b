//! The parts of a result that JSON cannot hold: the puzzle's own states, moves and exact numbers.

use puzzle_search::check::Checked;
use puzzle_search::embed::Reply;
use puzzle_search::graph::StateSpace;
use puzzle_search::{Error, Reason, Report};
use pyo3::prelude::*;
use pyo3::types::PyDict;

use super::methods::Move;
use super::units::{Amount, Seen};
use crate::call::Object;
use crate::state::State;
use crate::support::exception;

/// Fields that replace those of the reply's JSON.
pub fn values<'py, C: Amount>(
    py: Python<'py>,
    reply: &Reply<'_>,
    seen: Seen,
    maximizes: bool,
) -> PyResult<Bound<'py, PyDict>> {
    match (reply.value::<Report<State, Move, C>>(), reply.value(), reply.value()) {
        (Some(report), ..) => of_report(py, report, seen, if maximizes { "reward" } else { "cost" }),
        (_, Some(checked), _) => of_check(py, checked),
        (.., Some(space)) => of_space(py, space),
        _ => Ok(PyDict::new(py)),
    }
}

fn walk<'py>(py: Python<'py>, states: &[State], moves: &[Move]) -> PyResult<Bound<'py, PyDict>> {
    let fields = PyDict::new(py);
    fields.set_item("states", Vec::from_iter(states.iter().map(|state| state.object(py))))?;
    fields.set_item("moves", Vec::from_iter(moves.iter().map(|mv| mv.name.bind(py))))?;
    Ok(fields)
}

fn of_report<'py, C: Amount>(
    py: Python<'py>,
    report: &Report<State, Move, C>,
    seen: Seen,
    measure: &str,
) -> PyResult<Bound<'py, PyDict>> {
    let fields = walk(py, &report.states, &report.moves)?;
    for (name, sum) in
        [(measure, report.cost), ("lower_bound", report.lower_bound), ("upper_bound", report.upper_bound)]
    {
        fields.set_item(name, sum.map(|sum| sum.object(py, seen)))?;
    }
    if let Some(route) = &report.best_so_far {
        let own = walk(py, &route.states, &route.moves)?;
        own.set_item(measure, route.cost.object(py, seen))?;
        fields.set_item("best_so_far", own)?;
    }
    if let Some(route) = &report.closest {
        let own = walk(py, &route.states, &route.moves)?;
        own.set_item("cost", route.cost.object(py, seen))?;
        own.set_item("guess", route.guess.object(py, seen))?;
        fields.set_item("closest", own)?;
    }
    Ok(fields)
}

fn of_check<'py>(py: Python<'py>, checked: &Checked<State, Move>) -> PyResult<Bound<'py, PyDict>> {
    let (fields, mut findings) = (PyDict::new(py), Vec::new());
    for finding in &checked.findings {
        let own = walk(py, &finding.states, &finding.moves)?;
        own.set_item("fault", finding.fault.to_string())?;
        own.set_item("is_warning", finding.fault.is_warning())?;
        own.set_item("detail", &finding.detail)?;
        own.set_item("count", finding.count)?;
        findings.push(own);
    }
    fields.set_item("findings", findings)?;
    Ok(fields)
}

fn of_space<'py>(py: Python<'py>, space: &StateSpace<State, Move>) -> PyResult<Bound<'py, PyDict>> {
    // Handing the part over would take much more of what has run out.
    if let Some(reason @ (Reason::Time | Reason::Memory)) = space.stopped {
        return Err(exception(Error::Stopped(reason).into()));
    }
    // A large space takes long enough to hand over that Ctrl-C must be heard.
    let states = space.graph.node_weights().map(|state| py.check_signals().map(|()| state.object(py)));
    let states: Vec<Object<'py>> = states.collect::<PyResult<_>>()?;
    let edges = space.graph.raw_edges().iter().map(|edge| {
        let (from, to, Move { name, price }) =
            (&states[edge.source().index()], &states[edge.target().index()], &edge.weight);
        py.check_signals()?;
        (from, to, name.bind(py), price.as_ref().map(|price| price.bind(py))).into_pyobject(py)
    });
    let fields = PyDict::new(py);
    fields.set_item("edges", edges.collect::<PyResult<Vec<_>>>()?)?;
    for (name, nodes) in [("goals", &space.goals), ("dead_ends", &space.dead_ends)] {
        fields.set_item(name, Vec::from_iter(nodes.iter().map(|node| &states[node.index()])))?;
    }
    fields.set_item("farthest_state", space.farthest.map(|(node, _)| &states[node.index()]))?;
    fields.set_item("states", &states)?;
    Ok(fields)
}
