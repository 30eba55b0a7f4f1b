//! The packing for any state that `serde` can write.

use super::Packing;

/// Packs any state that derives `Serialize` and `Deserialize`, in the `postcard` format. Needs the feature `serde`.
///
/// Every field that `Eq` compares must be written, in an order that equal states share. A `BTreeSet` is right, and a
/// `HashSet` or `#[serde(skip)]` is not. The format does not describe itself, so `untagged` and `flatten` fail. Each of
/// these ends the search with an error.
///
/// ```
/// use std::collections::BTreeSet;
///
/// use puzzle_search::puzzle::{BySerde, from_fn, with_packing};
/// use puzzle_search::{engines::Bfs, solve};
///
/// let add_one = |set: &BTreeSet<u8>| (0..4).map(|item| set | &BTreeSet::from([item])).collect::<Vec<_>>();
/// let puzzle = from_fn(&BTreeSet::new(), add_one, |set| set.len() == 4);
/// assert_eq!(solve(&with_packing(puzzle, BySerde), Bfs::default())?.route()?.cost, 4);
/// # Ok::<(), puzzle_search::Error>(())
/// ```
#[derive(Clone, Copy, Debug, Default)]
pub struct BySerde;

impl<S: serde::Serialize + serde::de::DeserializeOwned> Packing<S> for BySerde {
    #[inline]
    fn pack(&self, state: &S, out: &mut Vec<u8>) {
        *out = postcard::to_extend(state, std::mem::take(out)).expect("`BySerde` cannot write this type of state");
    }
    #[inline]
    fn unpack(&self, bytes: &[u8]) -> S {
        postcard::from_bytes(bytes).expect("`BySerde` cannot read back this type of state")
    }
}
