//! WebAssembly, which cannot ask its host. A table that is refused memory stops the search.

use super::supply::Supply;

/// The host does not say.
pub(crate) fn resident_bytes() -> u64 {
    0
}

pub(super) fn supplies() -> impl Iterator<Item = Supply> {
    std::iter::empty()
}
