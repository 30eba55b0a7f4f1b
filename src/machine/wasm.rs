//! WebAssembly, which cannot ask its host. A table that is refused memory stops the search.

use super::supply::Supply;

pub(super) fn supplies() -> impl Iterator<Item = Supply> {
    std::iter::empty()
}
