//! Every layer that was expanded, in order, from which a route is recovered. Narrow layers share pages, so that a million
//! of them take a few bytes each.

use std::ops::{ControlFlow, Range};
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
            for (cost, block) in entries(page).into_iter().rev() {
                let layer = match block {
                    Some(block) => Layer::Narrow(&page[block]),
                    None => Layer::Wide(wide.next().expect("a run for each mark")),
                };
                if visit(cost, layer)?.is_break() {
                    return Ok(());
                }
            }
        }
        Ok(())
    }

    /// Each layer and its cost, from the first.
    pub fn layers<'a>(&'a self, store: &'a Store) -> impl Iterator<Item = Result<(u64, Arc<Run>), Halt>> {
        let (mut pages, mut wide) = (self.pages.iter().map(Some).chain([None]), self.wide.iter());
        let (mut page, mut rest) = (Vec::new(), entries(&[]).into_iter());
        let mut next = move || loop {
            if let Some((cost, block)) = rest.next() {
                let Some(block) = block else { return Ok(wide.next().map(|run| (cost, Arc::clone(run)))) };
                let (mut keys, mut run) = (store.keys(), store.run());
                keys.decode(&page[block]);
                store.extend(&mut run, &keys, (Kind::Open, store.block_size()), &mut Vec::new())?;
                return Ok(Some((cost, Arc::new(run))));
            }
            page = match pages.next() {
                Some(Some(page)) => page.read(&mut Vec::new())?.to_vec(),
                Some(None) => self.last_page.clone(),
                None => return Ok(None),
            };
            rest = entries(&page).into_iter();
        };
        std::iter::from_fn(move || next().transpose())
    }
}

/// Each layer's cost, and the place of its block in the page if it is narrow.
fn entries(page: &[u8]) -> Vec<(u64, Option<Range<usize>>)> {
    let (mut at, mut entries) = (0, Vec::new());
    while at < page.len() {
        let cost = varint::read(page, &mut at);
        let block = (varint::read(page, &mut at) as usize).checked_sub(1).map(|len| at..at + len);
        at = block.as_ref().map_or(at, |block| block.end);
        entries.push((cost, block));
    }
    entries
}

pub(super) enum Layer<'a> {
    /// One encoded block.
    Narrow(&'a [u8]),
    Wide(&'a Run),
}
