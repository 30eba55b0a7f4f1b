//! A Python object as a puzzle whose answer is a route.

use std::marker::PhantomData;

use puzzle_search::plugin::Notation;
use puzzle_search::puzzle::{Dominance, Features, Packing, Reverse, Symmetry};
use puzzle_search::{Moves, Puzzle};
use pyo3::prelude::*;

use super::methods::{Method, Move, Rules, ask, ask_about_move, given};
use super::units::Amount;
use crate::call::{Items, is_true};
use crate::number::Number;
use crate::scope::{Held, OrHalt};
use crate::state::State;

pub struct Planned<'a, C, const MAXIMIZE: bool>(pub Rules<'a>, pub PhantomData<C>);

impl<C: Amount, const MAXIMIZE: bool> Planned<'_, C, MAXIMIZE> {
    #[inline(always)]
    fn read<'py>(value: &Bound<'py, PyAny>) -> Number<'py> {
        if MAXIMIZE { Number::read(value) } else { Number::read_cost(value) }
    }

    /// Visits the moves from a state, or those into it. This is compiled once, and not for each engine.
    #[inline(never)]
    fn for_each_step(&self, state: &State, is_backward: bool, visit: &mut dyn FnMut(Move, State, C)) {
        let Rules { methods, units } = self.0;
        let barred = if MAXIMIZE { f64::NEG_INFINITY } else { f64::INFINITY };
        Python::attach(|py| {
            methods.for_each_step(
                py,
                state,
                is_backward,
                #[inline(always)]
                |mut mv, other| {
                    if let (None, Some(method)) = (&mv.price, &methods.price) {
                        let step = if is_backward { (&other, &mv, state) } else { (state, &mv, &other) };
                        mv.price = Some(Held::new(ask_about_move(py, method, step)));
                    }
                    let price = match mv.price.as_ref().map(|price| Self::read(price.bind(py))) {
                        Some(Number::Float(price)) if price == barred => return,
                        given => C::price(given.unwrap_or(Number::Integer(i64::from(!MAXIMIZE))), units),
                    };
                    visit(mv, other, price);
                },
            );
        });
    }

    #[inline(never)]
    fn estimate(&self, method: &Method, state: &State) -> Option<C> {
        Some(ask(method.as_ref()?, state, |value| C::estimate(Self::read(&value), MAXIMIZE, self.0.units)))
    }
}

impl<C: Amount, const MAXIMIZE: bool> Puzzle for Planned<'_, C, MAXIMIZE> {
    type State = State;
    type Move = Move;
    type Cost = C;
    const MAXIMIZE: bool = MAXIMIZE;

    fn start(&self) -> State {
        self.0.methods.starts().swap_remove(0)
    }

    fn other_starts(&self) -> Vec<State> {
        self.0.methods.starts().split_off(1)
    }

    fn moves(&self, state: &State, out: &mut impl Moves<Move, State>) {
        self.for_each_step(state, false, &mut |mv, next, price| {
            if MAXIMIZE { out.add_with_reward(mv, next, price) } else { out.add_with_cost(mv, next, price) }
        });
    }

    fn is_goal(&self, state: &State) -> bool {
        self.0.methods.is_goal(state)
    }

    fn heuristic(&self, state: &State) -> C {
        self.estimate(&self.0.methods.heuristic, state).unwrap_or(if MAXIMIZE { C::INFINITE } else { C::ZERO })
    }

    fn guess(&self, state: &State) -> C {
        self.estimate(&self.0.methods.guess, state).unwrap_or_else(|| self.heuristic(state))
    }

    fn is_unsolvable(&self, state: &State) -> bool {
        self.0.methods.is_unsolvable.as_ref().is_some_and(|test| ask(test, state, |answer| is_true(&answer)))
    }

    fn is_reversible(&self) -> bool {
        self.0.methods.is_reversible
    }

    fn heap_bytes(&self, state: &State) -> usize {
        state.heap_bytes()
    }

    fn packing(&self) -> Option<&impl Packing<State>> {
        self.0.units.chosen_for.can_pack.then_some(&self.0)
    }

    fn symmetry(&self) -> Option<&impl Symmetry<State>> {
        self.0.methods.canonical.is_some().then_some(&self.0)
    }

    fn dominance(&self) -> Option<&impl Dominance<State>> {
        self.0.methods.dominates.is_some().then_some(&self.0)
    }

    fn reverse(&self) -> Option<&impl Reverse<State, Move>> {
        (!MAXIMIZE && self.0.methods.predecessors.is_some()).then_some(self)
    }

    fn features(&self) -> Option<&impl Features<State>> {
        self.0.methods.facts.is_some().then_some(&self.0)
    }
}

impl<C: Amount, const MAXIMIZE: bool> Reverse<State, Move> for Planned<'_, C, MAXIMIZE> {
    fn goals(&self) -> Vec<State> {
        Python::attach(|py| {
            Items::of(given(&self.0.methods.goals).bind(py).call0().or_halt(), "goals").map(State::new).collect()
        })
    }

    fn predecessors(&self, state: &State, out: &mut impl Moves<Move, State>) {
        self.for_each_step(state, true, &mut |mv, previous, cost| out.add_with_cost(mv, previous, cost));
    }
}

impl<C: Amount, const MAXIMIZE: bool> Notation for Planned<'_, C, MAXIMIZE> {}
