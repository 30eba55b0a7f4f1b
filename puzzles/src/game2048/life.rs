//! The tuples of a network that learns how long a game will last, as users and files write them.

use super::tuples::Tuple;

const LONGEST: usize = 8;
pub(super) const MOST_TUPLES: usize = 32;

/// Fails with the reason if the squares do not suit the board.
pub(super) fn tuple(rows: usize, cols: usize, squares: &[usize]) -> Result<Tuple, String> {
    if !(1..=LONGEST).contains(&squares.len()) || squares.iter().any(|&square| square >= rows * cols) {
        let last = rows * cols - 1;
        return Err(format!("the tuple {squares:?} must have 1 to {LONGEST} squares, each from 0 to {last}"));
    }
    // A board of n squares all but never gets past the tile 2^n, and learning ends at 2^14.
    Ok(Tuple {
        squares: squares.to_vec(),
        lowest: 0,
        highest: (rows * cols + 1).min(13) as u8,
        is_by_rate: false,
        is_folded: false,
    })
}

pub(super) fn write(tuples: &[Vec<usize>]) -> String {
    let words = |tuple: &Vec<usize>| tuple.iter().map(usize::to_string).collect::<Vec<_>>().join(" ");
    tuples.iter().map(words).collect::<Vec<_>>().join(", ")
}

pub(super) fn read(text: &str) -> Option<Vec<Vec<usize>>> {
    text.split(", ").map(|words| words.split(' ').map(|square| square.parse().ok()).collect()).collect()
}
