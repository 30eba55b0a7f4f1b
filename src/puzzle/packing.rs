//! States as bytes.

use super::absent::{Absent, if_offered};

/// A way to write a state as bytes and read it back. Searches then keep all their states in one block of memory, and
/// can go on to disk and to a cluster.
///
/// Two states must give the same bytes exactly when they are equal. [`check`](crate::check::check) tests that. On disk, a
/// [`width`](Packing::width) of up to 8 bytes is by far the quickest.
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot pack a `{S}`",
    note = "`BySerde` packs a state that derives `Serialize` and `Deserialize`; `ByBytes` packs integers, arrays and \
            vectors of them, and strings"
)]
pub trait Packing<S>: Sync {
    /// Whether searches in memory pack their states too. Say `false` if a state is already a few words that own no
    /// heap, and is packed only so that it can go to disk.
    const IN_MEMORY: bool = true;

    /// Appends the bytes of `state` to `out`, and leaves what is already there as it is.
    fn pack(&self, state: &S, out: &mut Vec<u8>);

    /// The state that [`pack`](Packing::pack) wrote as these bytes.
    fn unpack(&self, bytes: &[u8]) -> S;

    /// The number of bytes, if every state takes the same.
    fn width(&self) -> Option<usize> {
        None
    }
}

impl<S> Packing<S> for Absent {
    fn pack(&self, _: &S, _: &mut Vec<u8>) {}
    fn unpack(&self, _: &[u8]) -> S {
        match self.0 {}
    }
}

/// The packing, unless it is only for the disk.
#[inline(always)]
pub(crate) fn in_memory<S, K: Packing<S>>(packing: Option<&K>) -> Option<&K> {
    if const { K::IN_MEMORY } { packing } else { None }
}

/// As [`if_offered`], for a packing that searches in memory use.
#[inline(always)]
pub(crate) fn if_packed<'a, S, K: Packing<S>, R>(packing: Option<&'a K>, body: impl FnOnce(&'a K) -> R) -> Option<R> {
    if const { K::IN_MEMORY } { if_offered(packing, body) } else { None }
}

/// Packs an integer, an array, `Vec` or boxed slice of integers, or a `String`, as its own little-endian bytes.
///
/// ```
/// use puzzle_search::puzzle::{ByBytes, Packing};
///
/// let mut bytes = Vec::new();
/// ByBytes.pack(&vec![1u16, 258], &mut bytes);
/// assert_eq!(bytes, [1, 0, 2, 1]);
/// ```
#[derive(Clone, Copy, Debug, Default)]
pub struct ByBytes;

macro_rules! pack_list {
    ($list:ty, $int:ty) => {
        impl Packing<$list> for ByBytes {
            #[inline]
            fn pack(&self, state: &$list, out: &mut Vec<u8>) {
                if cfg!(target_endian = "little") {
                    out.extend_from_slice(bytemuck::cast_slice(state));
                } else {
                    out.extend(state.iter().flat_map(|item| item.to_le_bytes()));
                }
            }
            #[inline]
            fn unpack(&self, bytes: &[u8]) -> $list {
                bytes.as_chunks().0.iter().map(|&item| <$int>::from_le_bytes(item)).collect()
            }
        }
    };
}

macro_rules! pack_integers {
    ($($int:ty)*) => {$(
        impl Packing<$int> for ByBytes {
            #[inline]
            fn pack(&self, state: &$int, out: &mut Vec<u8>) {
                out.extend_from_slice(&state.to_le_bytes());
            }
            #[inline]
            fn unpack(&self, bytes: &[u8]) -> $int {
                <$int>::from_le_bytes(bytes.as_chunks().0[0])
            }
            fn width(&self) -> Option<usize> {
                Some(size_of::<$int>())
            }
        }

        impl<const N: usize> Packing<[$int; N]> for ByBytes {
            #[inline]
            fn pack(&self, state: &[$int; N], out: &mut Vec<u8>) {
                out.extend_from_slice(state.map(<$int>::to_le_bytes).as_flattened());
            }
            #[inline]
            fn unpack(&self, bytes: &[u8]) -> [$int; N] {
                let items = &bytes.as_chunks().0[..N];
                std::array::from_fn(|place| <$int>::from_le_bytes(items[place]))
            }
            fn width(&self) -> Option<usize> {
                Some(size_of::<[$int; N]>())
            }
        }

        pack_list!(Vec<$int>, $int);
        pack_list!(Box<[$int]>, $int);
    )*};
}

pack_integers!(u8 u16 u32 u64 u128 usize i8 i16 i32 i64 i128 isize);

impl Packing<String> for ByBytes {
    #[inline]
    fn pack(&self, state: &String, out: &mut Vec<u8>) {
        out.extend_from_slice(state.as_bytes());
    }
    #[inline]
    fn unpack(&self, bytes: &[u8]) -> String {
        String::from_utf8_lossy(bytes).into_owned()
    }
}
