//! States give the same bytes exactly when they are equal.

use std::fmt::Debug;

use super::fault::{Breach, Fault, breach};
use crate::puzzle::Packing;

/// What `pack` must leave alone.
const EARLIER: [u8; 3] = [0xa5, 0, 0xff];

pub(crate) fn bytes_of<S>(packing: &impl Packing<S>, state: &S) -> Vec<u8> {
    let mut bytes = Vec::with_capacity(64);
    packing.pack(state, &mut bytes);
    bytes
}

/// A state that comes back from its bytes shares them with no other.
pub(crate) fn test<S: Eq + Debug>(packing: &impl Packing<S>, state: &S) -> Result<(), Breach> {
    let (bytes, mut appended) = (bytes_of(packing, state), EARLIER.to_vec());
    packing.pack(state, &mut appended);
    if appended.strip_prefix(&EARLIER) != Some(&bytes) {
        let detail = format_args!("`pack` gives {bytes:?}, but turns {EARLIER:?} into {appended:?}; it must append");
        return breach(Fault::BadPacking, detail);
    }
    if let Some(width) = packing.width().filter(|&width| width != bytes.len()) {
        return breach(Fault::BadPacking, format_args!("it packs as {bytes:?}, and `width` is {width}"));
    }
    let unpacked = packing.unpack(&bytes);
    if unpacked != *state {
        return breach(Fault::BadPacking, format_args!("it packs as {bytes:?}, which unpacks as {unpacked:?}"));
    }
    test_twin(packing, &bytes, &unpacked)
}

/// `twin` equals the state that gave the `bytes`, but was made in another way.
pub(crate) fn test_twin<S: Debug>(packing: &impl Packing<S>, bytes: &[u8], twin: &S) -> Result<(), Breach> {
    match bytes_of(packing, twin) {
        other if other == bytes => Ok(()),
        other => breach(Fault::BadPacking, format_args!("it packs as {bytes:?}, but the equal {twin:?} as {other:?}")),
    }
}
