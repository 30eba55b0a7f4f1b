//! What a file says, in either format, before the metric has added any moves.

use puzzle_search::group::PermutationGroup;
use serde::{Deserialize, Serialize};

use super::board::Board;
use super::sequence::Names;

/// The squares of all the moves together.
const MOST_ENTRIES: usize = 1 << 24;

/// The limit for a puzzle of this many squares.
pub(super) fn most_moves(squares: usize) -> usize {
    PermutationGroup::MOST_MOVES.min(MOST_ENTRIES / squares)
}

pub(super) fn too_many_moves(most: usize) -> String {
    format!("this is more than the limit of {most} moves")
}

/// What counts as one move.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Metric {
    /// Any power of a move, as `R`, `R2` and `R'`.
    #[serde(alias = "Htm", alias = "HTM", alias = "HalfTurn")]
    Half,
    /// A move or its inverse, so that `R2` counts as two.
    #[serde(alias = "Qtm", alias = "QTM", alias = "QuarterTurn")]
    Quarter,
}

pub(super) struct Move {
    pub name: String,
    pub sources: Vec<u16>,
    pub line: usize,
}

#[derive(Debug, Default)]
pub(super) struct Start {
    pub labels: Vec<u16>,
    pub title: Option<String>,
    /// Whether its scramble turns the whole puzzle.
    pub is_rotated: bool,
    /// Whether pieces with different labels may fill the goal's wildcards.
    pub has_many_goals: bool,
}

#[derive(Default)]
pub(super) struct Draft {
    pub board: Board,
    /// Those that an answer may use.
    pub moves: Vec<Move>,
    /// Those that a scramble may use.
    pub names: Names,
    /// With none, the moves are just those of the file.
    pub metric: Option<Metric>,
    pub starts: Vec<Start>,
    /// The pieces of the goal that stand for any piece.
    pub wildcards: Vec<usize>,
    /// How many other slots may be wrong.
    pub wrong_slots: usize,
    pub goal_line: usize,
}
