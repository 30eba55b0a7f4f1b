//! Sorted states on their way to the process that owns them. They travel as the blocks that it will store.

use serde::Serialize;
use serde::de::DeserializeOwned;

use super::files::Kind;
use super::keys::Keys;
use super::store::{Run, Shape, Store};
use crate::engine::Halt;

/// A parcel has about this many blocks.
const PARCEL_BLOCKS: usize = 16;

/// The bytes of states to deal out at once among this many processes.
pub(super) fn dealt_size(processes: usize, store: &Store) -> usize {
    PARCEL_BLOCKS * store.budget.block * processes
}

/// The `label` says which run the `keys` continue.
pub(super) fn pack(label: impl Serialize, keys: &Keys, store: &Store) -> Vec<u8> {
    let (mut blocks, mut shapes, mut last_keys) = (Vec::new(), Vec::new(), keys.fresh());
    for stretch in keys.stretches(store.block_size()) {
        let before = blocks.len();
        keys.encode(stretch.clone(), &mut blocks);
        last_keys.push(keys.get(stretch.end - 1));
        shapes.push((blocks.len() - before, Shape::of(keys, stretch.len())));
    }
    let mut lasts = Vec::new();
    last_keys.encode(0..last_keys.len(), &mut lasts);
    [postcard::to_allocvec(&(label, shapes, lasts)).expect("plain data"), blocks].concat()
}

pub(super) struct Parcel<'a> {
    /// Each block's length and shape.
    shapes: Vec<(usize, Shape)>,
    lasts: Vec<u8>,
    blocks: &'a [u8],
}

impl<'a> Parcel<'a> {
    /// Also gives the label. The bytes are what [`pack`] made, since the link authenticates them.
    pub fn open<L: DeserializeOwned>(bytes: &'a [u8]) -> (L, Self) {
        let ((label, shapes, lasts), blocks) = postcard::take_from_bytes(bytes).expect("a parcel");
        (label, Self { shapes, lasts, blocks })
    }

    pub fn append_to(mut self, run: &mut Run, store: &Store) -> Result<(), Halt> {
        let mut last_keys = store.keys();
        last_keys.decode(&self.lasts);
        for (place, (len, shape)) in self.shapes.into_iter().enumerate() {
            store.add_block(run, Kind::Open, &self.blocks[..len], last_keys.get(place), shape)?;
            self.blocks = &self.blocks[len..];
        }
        Ok(())
    }
}
