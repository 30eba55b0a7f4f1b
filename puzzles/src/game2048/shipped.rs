//! The trained weights inside the program. `configs/train/` has the recipe of each.

use super::network::COMMON_FOURS;
use super::pattern::Pattern;

/// The file for a board with no more rows than columns. Smaller boards are solved exactly, and on larger ones the
/// fixed heuristic is enough.
pub(super) fn weights(rows: usize, cols: usize) -> Option<&'static [u8]> {
    macro_rules! embedded {
        ($($name:literal: $boards:pat,)*) => {
            match (rows, cols) {
                $($boards => Some(include_bytes!(concat!("../../weights/", $name, ".weights"))),)*
                _ => None,
            }
        };
    }
    embedded! {
        // For the moves before it is solved.
        "2x4": (2, 4),
        "2x5": (2, 5),
        "2x6": (2, 6),
        "2x7": (2, 7),
        "2x8": (2, 8),
        "2x9": (2, 9..),
        "3x3": (3, 3),
        "3x4": (3, 4),
        "3x5": (3, 5),
        "3x6": (3, 6),
        "3x7": (3, 7 | 8),
        "3x9": (3, 9..),
        "4x4": (4, 4),
        "4x5": (4, 5),
        "4x6": (4, 6..=8) | (5, 6),
        "5x5": (5, 5),
    }
}

/// What to train on a board that has no file.
pub(super) fn spare_patterns(rows: usize, cols: usize) -> Vec<Pattern> {
    let pattern = |shape: &str, most: u32| Pattern { shape: shape.to_owned(), tiles: (0, most), by_rate: true };
    match (rows, cols) {
        (2, 2) => vec![pattern("##/##", 32)],
        (2, 3) => vec![pattern("###/###", 128)],
        _ => ["####", "./####", "##/##", ".##/.##", "./.##/.##"].map(|shape| pattern(shape, 8192)).to_vec(),
    }
}

/// How the files were trained, less what depends on the length of the run. Patterns have tables for both rates of 4s, so
/// the other rate is mixed in.
pub(super) fn recipe(squares: usize, four: f64) -> String {
    let other = if four < COMMON_FOURS { 0.5 } else { 0.1 };
    let options = match squares {
        ..=9 => "discount: 0.993, bonus_half_life: 2_000_000, restarts: 2, rewind: 40",
        10..=13 => "discount: 0.993, bonus_half_life: 2_000_000, restarts: 10, rewind: 60",
        14..=17 => "discount: 0.997, bonus_half_life: 2_000_000, restarts: 40, rewind: 100",
        _ => "discount: 0.998, restarts: 40, rewind: 100",
    };
    format!("(mix: [(four: {other})], train: (lambda: 0.6, detours: 0, {options}))")
}
