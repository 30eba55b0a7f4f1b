//! The ways in which a table may simplify the states.

use crate::Puzzle;
use crate::puzzle::{Abstraction, Labels, canonical, if_offered};

/// The new name of each label.
type Renaming = [u8; 256];

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Projection {
    /// The whole state, in its canonical form.
    Whole,
    /// One of the puzzle's own patterns.
    Pattern(usize),
    /// Some labels are merged.
    Merge(Box<Renaming>),
}

impl Projection {
    /// Keeps the labels that `is_kept`, and calls all the others `rest`.
    pub fn merging(is_kept: impl Fn(u8) -> bool, rest: u8) -> Self {
        Self::Merge(Box::new(std::array::from_fn(|label| if is_kept(label as u8) { label as u8 } else { rest })))
    }

    #[inline]
    pub fn apply<P: Puzzle>(&self, puzzle: &P, state: &P::State) -> P::State {
        let projected = match self {
            Self::Whole => None,
            Self::Pattern(pattern) => if_offered(puzzle.abstraction(), |own| own.project(*pattern, state)),
            Self::Merge(renaming) => if_offered(puzzle.labels(), |labels| {
                let mut merged = state.clone();
                labels.labels_mut(&mut merged).iter_mut().for_each(|label| *label = renaming[usize::from(*label)]);
                merged
            }),
        };
        projected.unwrap_or_else(|| canonical(puzzle, state.clone()))
    }

    /// What this table pays for a move into the projection `to`, if it pays only a share.
    #[inline]
    pub fn share<P: Puzzle>(&self, puzzle: &P, from: &P::State, mv: &P::Move, to: &P::State) -> Option<P::Cost> {
        let Self::Pattern(pattern) = self else { return None };
        if_offered(puzzle.abstraction(), |own| own.share(*pattern, from, mv, to))?
    }
}
