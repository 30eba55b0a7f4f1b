//! The packing of a state that is the number of a square.

use puzzle_search::puzzle::{ByBytes, Packing};

pub(crate) struct BySquare;

impl Packing<u32> for BySquare {
    const IN_MEMORY: bool = false;

    #[inline(always)]
    fn pack(&self, square: &u32, out: &mut Vec<u8>) {
        ByBytes.pack(square, out);
    }

    #[inline(always)]
    fn unpack(&self, bytes: &[u8]) -> u32 {
        ByBytes.unpack(bytes)
    }

    fn width(&self) -> Option<usize> {
        Some(size_of::<u32>())
    }
}
