//! The methods of a puzzle that is a Python object.

use puzzle_search::puzzle::{Dominance, Features, Packing, Symmetry};
use pyo3::exceptions::{PyTypeError, PyValueError};
use pyo3::prelude::*;
use pyo3::types::PyBytes;

use super::units::Units;
use crate::call::{Items, Object, call, is_true, parts, write_repr};
use crate::encoding::Atoms;
use crate::scope::{Held, OrHalt, halt, halt_if_failed};
use crate::state::State;
use crate::support::brief;

pub type Method = Option<Py<PyAny>>;

/// The attributes of `_protocol.Methods`, which has found them and has refused halves of pairs.
#[derive(FromPyObject)]
pub struct Methods {
    /// Of its class.
    pub name: String,
    pub starts: Vec<Py<PyAny>>,
    pub moves: Py<PyAny>,
    pub is_goal: Py<PyAny>,
    pub maximize: bool,
    pub is_reversible: bool,
    /// The `cost` or the `reward` of a move that came without one.
    pub price: Method,
    pub heuristic: Method,
    pub guess: Method,
    pub is_unsolvable: Method,
    pub canonical: Method,
    pub goals: Method,
    pub predecessors: Method,
    pub dominance_key: Method,
    pub dominates: Method,
    pub fact_count: usize,
    pub facts: Method,
    pub state_to_bytes: Method,
    pub state_from_bytes: Method,
    pub outcomes: Method,
    pub openings: Method,
    pub payoff: Method,
    pub evaluate: Method,
    pub evaluate_end: Method,
    pub turn: Method,
    pub winner: Method,
    pub rank: Method,
}

impl Methods {
    pub fn starts(&self) -> Vec<State> {
        Python::attach(|py| self.starts.iter().map(|start| State::new(start.bind(py).clone())).collect())
    }

    #[inline(never)]
    pub fn is_goal(&self, state: &State) -> bool {
        ask(&self.is_goal, state, |answer| is_true(&answer))
    }

    /// Visits the moves from a state, or those into it, each with the state at its other end.
    #[inline(always)]
    pub fn for_each_step(&self, py: Python<'_>, state: &State, is_backward: bool, mut visit: impl FnMut(Move, State)) {
        const FORWARD: &str = "`moves` must give (move, next state) or (move, next state, cost)";
        const BACKWARD: &str = "`predecessors` must give (move, previous state) or (move, previous state, cost)";
        let (method, name, expected) = if is_backward {
            (given(&self.predecessors), "predecessors", BACKWARD)
        } else {
            (&self.moves, "moves", FORWARD)
        };
        for item in Items::of_pairs(call(method.bind(py), &state.object(py)), name) {
            let (name, other, price) = parts(&item, true, expected);
            visit(Move { name: Held::new(name), price: price.map(Held::new) }, State::new(other));
        }
    }
}

/// Calls a method on a state, and reads its answer.
#[inline(always)]
pub fn ask<T>(method: &Py<PyAny>, state: &State, read: impl FnOnce(Object<'_>) -> T) -> T {
    Python::attach(|py| read(call(method.bind(py), &state.object(py))))
}

/// Calls a method on a move and the states at its ends.
pub fn ask_about_move<'py>(
    py: Python<'py>,
    method: &Py<PyAny>,
    (from, mv, to): (&State, &Move, &State),
) -> Object<'py> {
    halt_if_failed();
    method.bind(py).call1((from.object(py), mv.name.bind(py), to.object(py))).or_halt()
}

/// A method that a capability is offered for.
#[inline(always)]
pub fn given(method: &Method) -> &Py<PyAny> {
    method.as_ref().expect("a capability is offered only with its methods")
}

#[derive(Clone)]
pub struct Move {
    pub name: Held,
    /// The cost or the reward that came with it.
    pub price: Option<Held>,
}

impl PartialEq for Move {
    fn eq(&self, other: &Self) -> bool {
        Python::attach(|py| self.name.equals(other.name.bind(py)))
    }
}

impl Eq for Move {}

impl std::fmt::Debug for Move {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        Python::attach(|py| write_repr(self.name.bind(py), f))
    }
}

/// The puzzle in one attempt at a search, with the capabilities that know nothing of costs.
pub struct Rules<'a> {
    pub methods: &'a Methods,
    pub units: &'a Units,
}

impl Symmetry<State> for Rules<'_> {
    fn canonical(&self, state: &State) -> State {
        ask(given(&self.methods.canonical), state, State::new)
    }
}

impl Dominance<State> for Rules<'_> {
    fn key(&self, state: &State) -> impl std::hash::Hash + Eq {
        self.methods.dominance_key.as_ref().map(|key| ask(key, state, State::new))
    }

    fn dominates(&self, state: &State, other: &State) -> bool {
        halt_if_failed();
        Python::attach(|py| {
            is_true(&given(&self.methods.dominates).bind(py).call1((state.object(py), other.object(py))).or_halt())
        })
    }
}

impl Features<State> for Rules<'_> {
    fn fact_count(&self) -> usize {
        self.methods.fact_count
    }

    fn facts(&self, state: &State, out: &mut Vec<u32>) {
        let read = |fact: Object<'_>| match fact.extract::<u32>() {
            Ok(number) if (number as usize) < self.fact_count() => number,
            _ => {
                halt(PyValueError::new_err(format!("a fact must be in range(fact_count), and {} is not", brief(&fact))))
            }
        };
        ask(given(&self.methods.facts), state, |facts| out.extend(Items::of(facts, "facts").map(read)));
    }
}

impl Packing<State> for Rules<'_> {
    const IN_MEMORY: bool = false;

    fn pack(&self, state: &State, out: &mut Vec<u8>) {
        let Some(to_bytes) = &self.methods.state_to_bytes else {
            let packed = Python::attach(|py| Atoms::get(py).encode(&state.object(py), out));
            return packed.map_or_else(|| self.units.give_up_packing(), drop);
        };
        ask(to_bytes, state, |bytes| match bytes.cast::<PyBytes>() {
            Ok(bytes) => out.extend(bytes.as_bytes()),
            Err(_) => halt(PyTypeError::new_err(format!("`state_to_bytes` must return bytes, not {}", brief(&bytes)))),
        });
    }

    fn unpack(&self, mut bytes: &[u8]) -> State {
        Python::attach(|py| {
            State::new(match &self.methods.state_from_bytes {
                Some(from_bytes) => call(from_bytes.bind(py), &PyBytes::new(py, bytes)),
                None => Atoms::get(py).decode(py, &mut bytes),
            })
        })
    }
}
