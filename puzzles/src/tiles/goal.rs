//! The order to reach, by its name or as a board.

use std::fmt;

use puzzle_search::plugin::Failure;
use serde::Serialize;

use super::Arrangement;

/// The order to reach. In a config it is a name, or a board such as `"1 2 / 0 3"` or `[[1, 2], [0, 3]]`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize)]
#[non_exhaustive]
pub enum Goal {
    /// Rising row by row, with the blank at the bottom right, as on the toy.
    #[default]
    BlankLast,
    /// Rising row by row, with the blank at the top left, as in most papers.
    BlankFirst,
    /// Rising in a clockwise spiral from the top left, with the blank at its end: `1 2 3 / 8 0 4 / 7 6 5`.
    Snail,
    /// Any board.
    #[serde(untagged)]
    Board(Arrangement),
}

impl Goal {
    pub(super) const NAMED: [Self; 3] = [Self::BlankLast, Self::BlankFirst, Self::Snail];

    /// The goal that is this board, by its name if it has one.
    pub(super) fn of(board: Arrangement) -> Self {
        Self::NAMED.into_iter().find(|named| named.board(board.size()) == Ok(board)).unwrap_or(Self::Board(board))
    }

    /// This goal on a board of a valid size.
    pub(super) fn board(self, (rows, cols): (usize, usize)) -> Result<Arrangement, Failure> {
        let rising = |rank: usize| (rank + 1) % (rows * cols);
        Ok(match self {
            Self::BlankLast => Arrangement::from_fn((rows, cols), rising),
            Self::BlankFirst => Arrangement::from_fn((rows, cols), |square| square),
            Self::Snail => Arrangement::from_fn((rows, cols), |square| {
                rising(along_spiral(rows, cols, square / cols, square % cols))
            }),
            Self::Board(board) if board.size() == (rows, cols) => board,
            Self::Board(board) => {
                let (goal_rows, goal_cols) = board.size();
                return Err(Failure::new(format!(
                    "this board is {rows}x{cols}, but the goal is {goal_rows}x{goal_cols}"
                )));
            }
        })
    }
}

/// How many squares come before this one. After the top row, the rest is a spiral of the board turned anticlockwise.
fn along_spiral(rows: usize, cols: usize, row: usize, col: usize) -> usize {
    if row == 0 { col } else { cols + along_spiral(cols, rows - 1, cols - 1 - col, row - 1) }
}

impl fmt::Display for Goal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Board(board) => board.fmt(f),
            named => write!(f, "{named:?}"),
        }
    }
}
