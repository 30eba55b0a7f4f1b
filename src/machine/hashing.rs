//! Hashes that are the same on every run, so that searches repeat. They may change between releases.

use std::hash::{BuildHasher, Hash, Hasher};

use foldhash::fast::FixedState;

pub(crate) type HashMap<K, V> = std::collections::HashMap<K, V, FixedState>;
pub(crate) type HashSet<K> = std::collections::HashSet<K, FixedState>;

#[inline(always)]
#[expect(clippy::manual_hash_one, reason = "`hash_one` is often not inlined")]
pub(crate) fn hash_of(value: &impl Hash) -> u64 {
    let mut hasher = FixedState::default().build_hasher();
    value.hash(&mut hasher);
    hasher.finish()
}

#[inline(always)]
pub(crate) fn hash_bytes(bytes: &[u8]) -> u64 {
    let mut hasher = FixedState::default().build_hasher();
    hasher.write(bytes);
    hasher.finish()
}
