//! The pattern of a puzzle's labels: where a group of them lies.

use std::borrow::Cow;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use super::pattern_database::{Pattern, PatternDatabase};
use crate::engine::{Context, Error, Halt};
use crate::puzzle::{Labels, MoveSink, Reverse, price};
use crate::tables::{Digit, Placements};
use crate::{Cost, Puzzle, Reason};

/// The next of the tables that `placements` lacks.
pub(super) struct Group<'a, P: Puzzle, L> {
    puzzle: &'a P,
    labels: &'a L,
    goals: &'a [P::State],
    placements: &'a Placements,
    has_other_cost: AtomicBool,
}

impl<'a, P: Puzzle, L: Labels<P::State>> Group<'a, P, L> {
    pub fn new(puzzle: &'a P, labels: &'a L, goals: &'a [P::State], placements: &'a Placements) -> Self {
        Self { puzzle, labels, goals, placements, has_other_cost: AtomicBool::new(false) }
    }

    /// The table and whether a limit cut it short, or `None` if a move does not cost 1.
    pub fn build(&self, context: &Context) -> Result<Option<(Vec<u8>, bool)>, Halt> {
        let (database, ended) = PatternDatabase::search(self, context, &mut |_| !self.has_other_cost.load(Relaxed))?;
        match ended {
            Err(Halt::Fault(fault)) if matches!(*fault, Error::BadPuzzle(_)) => {
                Err(Error::BadPuzzle("a move does more than rearrange the `labels`; `check` shows it".to_owned())
                    .into())
            }
            Err(halt @ (Halt::Fault(_) | Halt::Stopped(Reason::Cancelled))) => Err(halt),
            _ => Ok((!self.has_other_cost.load(Relaxed)).then_some((database.moves, ended.is_err()))),
        }
    }

    #[inline(always)]
    fn entry_of(&self, state: &P::State) -> (usize, u8) {
        (self.placements.places(self.labels.labels(state))[self.placements.tables.len()] as usize, 0)
    }
}

impl<P: Puzzle, L: Labels<P::State>> Pattern for Group<'_, P, L> {
    fn entries(&self) -> usize {
        self.placements.scheme.lengths().nth(self.placements.tables.len()).unwrap_or(0)
    }

    fn goals(&self) -> Vec<(usize, u8)> {
        self.goals.iter().map(|goal| self.entry_of(goal)).collect()
    }

    fn predecessors(&self, states: &mut [(usize, u64)], out: &mut Vec<(usize, u8)>) {
        let (digits, rest) = &self.placements.scheme.groups[self.placements.tables.len()];
        let (mut state, mut are_all_one) = (self.goals[0].clone(), true);
        for &mut (entry, _) in states {
            let own = self.labels.labels_mut(&mut state);
            own.fill(*rest);
            digits.iter().fold(entry as u32, |higher, Digit { label, squares }| {
                own[usize::from(squares[(higher % squares.len() as u32) as usize])] = *label;
                higher / squares.len() as u32
            });
            let mut sink = MoveSink(|mv, previous: Cow<'_, P::State>, given| {
                are_all_one &= price(self.puzzle, (&previous, &mv, &state), given) == P::Cost::ONE;
                out.push(self.entry_of(&previous));
            });
            self.puzzle.reverse().inspect(|reverse| reverse.predecessors(&state, &mut sink));
        }
        if !are_all_one {
            self.has_other_cost.store(true, Relaxed);
        }
    }
}
