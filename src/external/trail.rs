//! Every layer that was expanded, in order, from which a route is recovered. Narrow layers share pages, so that a million
//! of them take a few bytes each.

use std::ops::ControlFlow;
use std::sync::Arc;

use super::files::Kind;
use super::keys::varint;
use super::store::{Block, Run, Store};
use crate::engine::Halt;

#[derive(Default)]
pub(super) struct Trail {
    /// For each layer a page has its cost, and then 0 for a wide one, or 1 more than the length of its block, and that block.
    pub pages: Vec<Block>,
    pub last_page: Vec<u8>,
    pub wide: Vec<Arc<Run>>,
}

impl Trail {
    /// If it fails, the trail is as it was.
    pub fn push(&mut self, cost: u64, layer: &Arc<Run>, store: &Store) -> Result<(), Halt> {
        if self.last_page.len() >= store.block_size() {
            self.pages.push(store.keep(Kind::Closed, &self.last_page)?);
            self.last_page.clear();
        }
        let mut spare = Vec::new();
        let narrow = match &layer.blocks[..] {
            [] => Some(&[][..]),
            [block] => Some(block.read(&mut spare)?),
            _ => None,
        };
        varint::push(cost, &mut self.last_page);
        varint::push(narrow.map_or(0, |block| block.len() as u64 + 1), &mut self.last_page);
        match narrow {
            Some(block) => self.last_page.extend_from_slice(block),
            None => self.wide.push(Arc::clone(layer)),
        }
        Ok(())
    }

    /// Calls `visit` with each layer and its cost, from the last, until it breaks.
    pub fn go_back(&self, visit: &mut dyn FnMut(u64, Layer<'_>) -> Result<ControlFlow<()>, Halt>) -> Result<(), Halt> {
        let (mut wide, mut spare) = (self.wide.iter().rev(), Vec::new());
        for page in [None].into_iter().chain(self.pages.iter().rev().map(Some)) {
            let page = page.map_or(Ok(&self.last_page[..]), |page| page.read(&mut spare))?;
            let (mut at, mut layers) = (0, Vec::new());
            while at < page.len() {
                let cost = varint::read(page, &mut at);
                let block = (varint::read(page, &mut at) as usize).checked_sub(1).map(|len| &page[at..at + len]);
                at += block.map_or(0, <[u8]>::len);
                layers.push((cost, block));
            }
            for (cost, block) in layers.into_iter().rev() {
                let layer = block.map_or_else(|| Layer::Wide(wide.next().expect("a run for each mark")), Layer::Narrow);
                if visit(cost, layer)?.is_break() {
                    return Ok(());
                }
            }
        }
        Ok(())
    }
}

pub(super) enum Layer<'a> {
    /// One encoded block.
    Narrow(&'a [u8]),
    Wide(&'a Run),
}
