//! A Python object as a game of chance, or as one with an opponent.

use std::sync::OnceLock;

use puzzle_search::plugin::Notation;
use puzzle_search::puzzle::{Chance, Opponent, Outcomes, Side, Symmetry, for_each_outcome};
use puzzle_search::{Moves, Puzzle};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use pyo3::types::PyDict;

use super::methods::{Method, Move, Rules, ask, ask_about_move, given};
use crate::call::{Items, Object, parts};
use crate::scope::{Held, OrHalt, halt};
use crate::state::State;
use crate::support::brief;

/// One with `CHANCE` may have an opponent too, and one without must.
pub struct Game<'a, const CHANCE: bool> {
    rules: Rules<'a>,
    /// What `turn` calls the side that begins, and the other.
    sides: [OnceLock<Held>; 2],
}

impl<'a, const CHANCE: bool> Game<'a, CHANCE> {
    pub fn new(rules: Rules<'a>) -> Self {
        let game = Self { rules, sides: Default::default() };
        if game.rules.methods.turn.is_some() {
            game.turn(&game.start());
        }
        game
    }

    fn side(&self, name: Object<'_>) -> Side {
        let is_named = |side: &OnceLock<Held>| side.get_or_init(|| Held::new(name.clone())).equals(&name);
        match self.sides.iter().position(is_named) {
            Some(0) => Side::First,
            Some(_) => Side::Second,
            None => {
                let names =
                    Vec::from_iter(self.sides.iter().flat_map(OnceLock::get).map(|side| brief(side.bind(name.py()))));
                halt(PyValueError::new_err(format!(
                    "a game has two sides, but `turn` and `winner` have given {} and {}; a draw is None",
                    names.join(", "),
                    brief(&name)
                )))
            }
        }
    }

    /// A search may recurse as it is handed a move, so the user's generator is finished first.
    #[inline(never)]
    fn steps(&self, state: &State) -> Vec<(Move, State)> {
        let mut steps = Vec::new();
        Python::attach(|py| self.rules.methods.for_each_step(py, state, false, |mv, next| steps.push((mv, next))));
        steps
    }
}

fn value(method: &Method, state: &State) -> Option<f64> {
    Some(ask(method.as_ref()?, state, |value| value.extract().or_halt()))
}

/// Pairs of a probability and a state, or a `dict` from states to probabilities.
fn read_outcomes(outcomes: Object<'_>, name: &str) -> Vec<(f64, State)> {
    let read = |probability: Object<'_>, state| (probability.extract().or_halt(), State::new(state));
    if let Ok(by_state) = outcomes.cast::<PyDict>() {
        return by_state.copy().or_halt().iter().map(|(state, probability)| read(probability, state)).collect();
    }
    let read_pair = |item| {
        let (probability, state, _) = parts(&item, false, "`outcomes` and `openings` must give (probability, state)");
        read(probability, state)
    };
    Items::of(outcomes, name).map(read_pair).collect()
}

impl<const CHANCE: bool> Puzzle for Game<'_, CHANCE> {
    type State = State;
    type Move = Move;
    type Cost = i64;
    const ALWAYS_HAS_CHANCE: bool = CHANCE;
    const ALWAYS_HAS_OPPONENT: bool = !CHANCE;

    fn start(&self) -> State {
        self.rules.methods.starts().swap_remove(0)
    }

    fn moves(&self, state: &State, out: &mut impl Moves<Move, State>) {
        self.steps(state).into_iter().for_each(|(mv, next)| out.add(mv, next));
    }

    fn is_goal(&self, state: &State) -> bool {
        self.rules.methods.is_goal(state)
    }

    fn heap_bytes(&self, state: &State) -> usize {
        state.heap_bytes()
    }

    fn symmetry(&self) -> Option<&impl Symmetry<State>> {
        self.rules.methods.canonical.is_some().then_some(&self.rules)
    }

    fn chance(&self) -> Option<&impl Chance<State, Move>> {
        CHANCE.then_some(self)
    }

    fn opponent(&self) -> Option<&impl Opponent<State, Move>> {
        self.rules.methods.turn.is_some().then_some(self)
    }
}

impl<const CHANCE: bool> Chance<State, Move> for Game<'_, CHANCE> {
    type After = State;

    fn afterstate(&self, _: &Move, next: State) -> State {
        next
    }

    fn outcomes(&self, after: &State, out: &mut impl Outcomes<State>) {
        let outcomes = ask(given(&self.rules.methods.outcomes), after, |outcomes| read_outcomes(outcomes, "outcomes"));
        outcomes.into_iter().for_each(|(probability, state)| out.add(probability, state));
    }

    fn payoff(&self, last: &State) -> f64 {
        value(&self.rules.methods.payoff, last).unwrap_or(0.0)
    }

    fn reward(&self, from: &State, mv: &Move, after: &State) -> f64 {
        Python::attach(|py| match (&mv.price, &self.rules.methods.price) {
            (Some(reward), _) => reward.bind(py).extract().or_halt(),
            (_, Some(method)) => ask_about_move(py, method, (from, mv, after)).extract().or_halt(),
            _ => 0.0,
        })
    }

    fn openings(&self, out: &mut impl Outcomes<State>) {
        let Some(method) = &self.rules.methods.openings else { return };
        let openings = Python::attach(|py| read_outcomes(method.bind(py).call0().or_halt(), "openings"));
        openings.into_iter().for_each(|(probability, state)| out.add(probability, state));
    }

    fn evaluate(&self, after: &State) -> f64 {
        value(&self.rules.methods.evaluate, after).unwrap_or_else(|| {
            let mut mean = 0.0;
            for_each_outcome(self, after, |probability, state| mean += probability * self.payoff(&state));
            mean
        })
    }

    fn evaluate_end(&self, last: &State) -> f64 {
        value(&self.rules.methods.evaluate_end, last).unwrap_or_else(|| self.payoff(last))
    }
}

impl<const CHANCE: bool> Opponent<State, Move> for Game<'_, CHANCE> {
    fn turn(&self, state: &State) -> Side {
        ask(given(&self.rules.methods.turn), state, |name| self.side(name))
    }

    fn winner(&self, last: &State) -> Option<Side> {
        ask(given(&self.rules.methods.winner), last, |name| (!name.is_none()).then(|| self.side(name)))
    }

    fn rank(&self, from: &State, mv: &Move, to: &State) -> i32 {
        let Some(method) = &self.rules.methods.rank else { return 0 };
        Python::attach(|py| ask_about_move(py, method, (from, mv, to)).extract().or_halt())
    }

    fn evaluate(&self, state: &State) -> f64 {
        value(&self.rules.methods.evaluate, state).unwrap_or(0.0)
    }
}

impl<const CHANCE: bool> Notation for Game<'_, CHANCE> {}
