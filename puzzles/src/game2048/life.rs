//! The tuples of a network that learns how long a game will last, as users and files write them.

use super::board::images;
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

/// What is trained if the options name nothing. Users' checkpoints have these, so they may never change.
pub(super) fn usual(rows: usize, cols: usize) -> Vec<Vec<usize>> {
    let chosen = match (rows, cols) {
        (2, 5) => "0 1 2 5 6 7, 1 2 3 6 7 8, 0 1 2 3 4 5, 0 1 2 3 4, 0 1 2 3 5 6 7",
        (2, 6) => "0 1 2 6 7, 1 2 3 7 8, 2 3 4 8 9, 0 1 2 3 4, 0 1 2 3 6, 1 2 3 4 7",
        (2, 7) => "0 1 2 3 7, 1 2 3 4 8, 2 3 4 5 10, 0 1 2 7 8, 1 2 3 8 9, 2 3 4 9 10",
        (2, 8) => "0 1 2 3 8, 1 2 3 4 9, 2 3 4 5 10, 0 1 2 8 9, 1 2 3 9 10, 2 3 4 10 11",
        (2, 9) => {
            "0 1 2 3, 1 2 3 4, 2 3 4 5, 0 1 9 10, 1 2 10 11, 2 3 11 12, 3 4 12 13, 0 1 2 9, 1 2 3 10, \
             2 3 4 11"
        }
        (2, 10) => {
            "0 1 2 3, 1 2 3 4, 2 3 4 5, 3 4 5 6, 0 1 10 11, 1 2 11 12, 2 3 12 13, 3 4 13 14, 4 5 14 15, \
             0 1 2 10"
        }
        (3, 3) => "0 1 2 3 4 5, 0 1 2 3 4 5 6, 0 1 2 3 4 6",
        (3, 4) => "0 1 2 4 5 6, 0 1 4 5 8 9, 1 2 5 6 9 10, 0 1 2 3 4 5, 4 5 6 7 1",
        (3, 5) => "0 1 2 3 4, 5 6 7 8 9, 0 1 2 5 6, 1 2 3 6 7, 0 1 5 10 6, 1 2 6 11 7, 5 6 7 0 10",
        (3, 6) => "0 1 2 3, 1 2 3 4, 6 7 8 9, 7 8 9 10, 0 1 6 7, 1 2 7 8, 2 3 8 9, 0 6 12 1, 1 7 13 2, 2 8 14 3",
        (3, 7) => "0 1 2 3, 1 2 3 4, 7 8 9 10, 8 9 10 11, 0 1 7 8, 1 2 8 9, 2 3 9 10, 0 7 14 1, 1 8 15 2, 2 9 16 3",
        (4, 4) => "0 1 2 3 4, 4 5 6 7 8, 0 1 2 4 5, 4 5 6 8 9",
        (4, 5) => {
            "0 1 2 3, 5 6 7 8, 0 1 5 6, 1 2 6 7, 5 6 10 11, 6 7 11 12, 0 5 10 15, 1 6 11 16, 2 7 12 17, \
             0 1 2 5"
        }
        _ => "",
    };
    read(chosen).unwrap_or_else(|| runs_and_blocks(rows, cols))
}

/// Every straight run of four squares and every 2x2 block, one of each set of mirror images, from the edge inwards.
fn runs_and_blocks(rows: usize, cols: usize) -> Vec<Vec<usize>> {
    let mut tuples: Vec<Vec<usize>> = Vec::new();
    let sorted = |mut squares: Vec<usize>| {
        squares.sort_unstable();
        squares
    };
    for corner in 0..rows * cols {
        let (row, col) = (corner / cols, corner % cols);
        for (height, width) in [(2, 2), (1, cols.min(4)), (rows.min(4), 1)] {
            let block = (0..height * width).map(|place| corner + place / width * cols + place % width);
            let block: Vec<usize> = block.collect();
            let is_image_of = |tuple: &Vec<usize>| {
                let image = |turn| tuple.iter().filter_map(|&square| images(rows, cols, square).nth(turn)).collect();
                (0..8).any(|turn| sorted(image(turn)) == block)
            };
            if block.len() > 2 && row + height <= rows && col + width <= cols && !tuples.iter().any(is_image_of) {
                tuples.push(block);
            }
        }
    }
    tuples.truncate(MOST_TUPLES);
    tuples
}
