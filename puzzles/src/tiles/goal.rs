//! The order to reach, by its name or as a board.

use std::fmt;

use puzzle_search::plugin::Failure;
use serde::{Deserialize, Serialize};

use super::Arrangement;

/// An order to reach that has a name, and suits every size.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Goal {
    /// Rising row by row, with the blank at the bottom right, as on the toy.
    #[default]
    BlankLast,
    /// Rising row by row, with the blank at the top left, as in most papers.
    BlankFirst,
    /// Rising in a clockwise spiral from the top left, with the blank at its end: `1 2 3 / 8 0 4 / 7 6 5`.
    Snail,
}

impl Goal {
    pub(super) const ALL: [Self; 3] = [Self::BlankLast, Self::BlankFirst, Self::Snail];

    /// This goal on a board of a valid size.
    pub(super) fn board(self, (rows, cols): (usize, usize)) -> Arrangement {
        let rising = |rank: usize| (rank + 1) % (rows * cols);
        Arrangement::from_fn((rows, cols), |square| match self {
            Self::BlankLast => rising(square),
            Self::BlankFirst => square,
            Self::Snail => rising(along_spiral(rows, cols, square / cols, square % cols)),
        })
    }
}

/// A goal as a user may give it.
#[derive(Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(untagged)]
pub(super) enum Target {
    Named(Goal),
    Board(Arrangement),
}

impl Default for Target {
    fn default() -> Self {
        Self::Named(Goal::default())
    }
}

impl Target {
    /// The goal that is this board, by its name if it has one.
    pub fn of(board: Arrangement) -> Self {
        Goal::ALL.into_iter().find(|goal| goal.board(board.size()) == board).map_or(Self::Board(board), Self::Named)
    }

    /// This goal on a board of a valid size.
    pub fn board(self, (rows, cols): (usize, usize)) -> Result<Arrangement, Failure> {
        match self {
            Self::Named(goal) => Ok(goal.board((rows, cols))),
            Self::Board(board) if board.size() == (rows, cols) => Ok(board),
            Self::Board(board) => {
                let (goal_rows, goal_cols) = board.size();
                Err(Failure::new(format!("this board is {rows}x{cols}, but the goal is {goal_rows}x{goal_cols}")))
            }
        }
    }
}

/// How many squares come before this one. After the top row, the rest is a spiral of the board turned anticlockwise.
fn along_spiral(rows: usize, cols: usize, row: usize, col: usize) -> usize {
    if row == 0 { col } else { cols + along_spiral(cols, rows - 1, cols - 1 - col, row - 1) }
}

impl fmt::Display for Target {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Board(board) => board.fmt(f),
            Self::Named(goal) => write!(f, "{goal:?}"),
        }
    }
}
