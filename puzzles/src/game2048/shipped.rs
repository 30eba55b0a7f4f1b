//! The trained weights inside the program. `configs/train/` has the recipe of each.

/// The file for a board with no more rows than columns. Smaller boards are solved exactly, and on larger ones the
/// hand-written evaluation is enough.
pub(super) fn weights(rows: usize, cols: usize) -> Option<&'static [u8]> {
    macro_rules! embedded {
        ($($rows:literal x $cols:literal),*) => {
            match (rows, cols) {
                $(($rows, $cols) => Some(include_bytes!(concat!("../../weights/", $rows, "x", $cols, ".weights"))),)*
                _ => None,
            }
        };
    }
    embedded!(2 x 5, 2 x 6, 2 x 7, 2 x 8, 2 x 9, 2 x 10, 3 x 3, 3 x 4, 3 x 5, 3 x 6, 3 x 7, 4 x 4, 4 x 5)
}
