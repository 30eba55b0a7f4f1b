//! What a search for ever shorter routes may spend, and what it does with them.

use crate::engine::{Context, Halt};

pub(super) struct Quest<'a> {
    /// The work after which it stops.
    pub effort: u64,
    /// The length to beat.
    pub best: usize,
    pub offer: &'a mut dyn FnMut(Vec<u16>) -> Result<(), Halt>,
    pub context: &'a Context,
}
