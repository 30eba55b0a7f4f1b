//! The trained weights inside the program. `configs/train/` has the recipe of each.

pub(super) fn weights(_rows: usize, _cols: usize) -> Option<&'static [u8]> {
    None
}
