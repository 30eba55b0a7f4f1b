//! The user's functions as the closures that `quick` takes, under limits.

use std::cell::RefCell;

use puzzle_search::embed::Request;
use puzzle_search::engine::Meter;
use puzzle_search::{Error, Reason};
use pyo3::prelude::*;

use crate::call::{Items, Object, PRICED, call, is_true, parts};
use crate::exact::{Exact, with_large_numbers};
use crate::order::{Order, report_progress};
use crate::scope::{self, halt};
use crate::state::State;
use crate::support::exception;

/// The states of a route, and its cost.
pub type Route<'py> = (Vec<Object<'py>>, Object<'py>);

pub struct Closures<'a, 'py> {
    pub py: Python<'py>,
    meter: RefCell<Meter<'a>>,
}

impl<'a, 'py> Closures<'a, 'py> {
    /// Runs a search under the limits of the `order`.
    pub fn run<T>(
        py: Python<'py>,
        order: Option<Order<'py>>,
        search: impl FnOnce(&Closures<'_, 'py>) -> T,
    ) -> PyResult<T> {
        let mut request = order.as_ref().map_or_else(|| Ok(Request::default()), Order::request)?;
        if let Some(observer) = order.and_then(|order| order.progress) {
            request = report_progress(request, observer.unbind(), 1);
        }
        let (time, context) = (request.limits_mut().time, request.cancel(scope::cancel()).context());
        let search = || search(&Closures { py, meter: RefCell::new(context.meter()) });
        scope::run(py, time, || with_large_numbers(&mut None, search))
    }

    #[inline(always)]
    fn obey(&self, count: impl FnOnce(&mut Meter<'_>) -> Result<(), Reason>) {
        let allowed = count(&mut self.meter.borrow_mut());
        allowed.unwrap_or_else(|reason| halt(exception(Error::Stopped(reason).into())));
    }

    #[inline(always)]
    fn ask(&self, function: &Object<'py>, state: &State) -> Object<'py> {
        self.obey(|meter| meter.check());
        call(function, &state.object(self.py))
    }

    #[inline(always)]
    fn expand(&self, function: &Object<'py>, state: &State) -> Object<'py> {
        self.obey(|meter| meter.expand());
        call(function, &state.object(self.py))
    }

    /// A generator may have no end, so the limits are tested among its items too.
    #[inline(always)]
    fn child(&self, state: Object<'py>) -> State {
        self.obey(|meter| {
            meter.generate(1);
            meter.check()
        });
        State::new(state)
    }

    #[inline(always)]
    pub fn successors(&self, function: &Object<'py>, state: &State) -> impl Iterator<Item = State> + use<'_, 'a, 'py> {
        Children(Items::of(self.expand(function, state), "successors"), self)
    }

    /// A move of infinite cost is no move.
    #[inline(always)]
    pub fn priced_successors(
        &self,
        function: &Object<'py>,
        state: &State,
    ) -> impl Iterator<Item = (State, Exact)> + use<'_, 'a, 'py> {
        let priced = |item| {
            let (child, cost, _) = parts(&item, false, PRICED);
            (self.child(child), Exact::read(&cost))
        };
        Items::of_pairs(self.expand(function, state), "successors").map(priced).filter(|(_, cost)| !cost.is_infinite())
    }

    #[inline(always)]
    pub fn estimate(&self, heuristic: &Object<'py>, state: &State) -> Exact {
        Exact::read(&self.ask(heuristic, state))
    }

    #[inline(always)]
    pub fn test(&self, is_goal: &Object<'py>, state: &State) -> bool {
        is_true(&self.ask(is_goal, state))
    }

    pub fn objects(&self, states: &[State]) -> Vec<Object<'py>> {
        states.iter().map(|state| state.object(self.py)).collect()
    }

    pub fn route(&self, (states, cost): (Vec<State>, Exact)) -> Route<'py> {
        (self.objects(&states), cost.object(self.py))
    }
}

/// `map` would not be inlined, and its states would take a slow way through memory.
struct Children<'own, 'a, 'py>(Items<'py>, &'own Closures<'a, 'py>);

impl Iterator for Children<'_, '_, '_> {
    type Item = State;

    #[inline(always)]
    fn next(&mut self) -> Option<State> {
        Some(self.1.child(self.0.next()?))
    }
}
