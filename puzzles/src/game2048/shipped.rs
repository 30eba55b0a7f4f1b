//! The trained weights inside the program. `configs/train/` has the recipe of each.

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
