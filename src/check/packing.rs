//! Tests that states give the same bytes exactly when they are equal.

use super::Fault;
use super::survey::Survey;
use crate::Puzzle;
use crate::kernel::NodeId;
use crate::puzzle::Packing;

/// What `pack` must leave alone.
const EARLIER: [u8; 3] = [0xa5, 0, 0xff];

fn bytes_of<S>(packing: &impl Packing<S>, state: &S) -> Vec<u8> {
    let mut bytes = Vec::new();
    packing.pack(state, &mut bytes);
    bytes
}

/// A state that comes back from its bytes shares them with no other.
pub(super) fn test<P: Puzzle>(
    survey: &mut Survey<'_, P>,
    id: NodeId,
    state: &P::State,
    packing: &impl Packing<P::State>,
) {
    let (bytes, mut appended) = (bytes_of(packing, state), EARLIER.to_vec());
    packing.pack(state, &mut appended);
    if appended.strip_prefix(&EARLIER) != Some(&bytes) {
        let detail = format_args!("`pack` gives {bytes:?}, but turns {EARLIER:?} into {appended:?}; it must append");
        return survey.report(Fault::BadPacking, id, detail);
    }
    if let Some(width) = packing.width().filter(|&width| width != bytes.len()) {
        return survey.report(Fault::BadPacking, id, format_args!("it packs as {bytes:?}, and `width` is {width}"));
    }
    let unpacked = packing.unpack(&bytes);
    if unpacked != *state {
        return survey.report(
            Fault::BadPacking,
            id,
            format_args!("it packs as {bytes:?}, which unpacks as {unpacked:?}"),
        );
    }
    test_twins(survey, id, &unpacked, packing);
}

/// `twin` equals the state `id`, but was made in another way.
pub(super) fn test_twins<P: Puzzle>(
    survey: &mut Survey<'_, P>,
    id: NodeId,
    twin: &P::State,
    packing: &impl Packing<P::State>,
) {
    let (own, other) = (bytes_of(packing, &survey.seen.state(id)), bytes_of(packing, twin));
    if own != other {
        survey.report(Fault::BadPacking, id, format_args!("it packs as {own:?}, but the equal {twin:?} as {other:?}"));
    }
}
