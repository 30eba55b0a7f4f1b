//! A search in shards: each state belongs to one table, by its key, and children are sent to their owners.

use std::borrow::Cow;

use super::batch::{Batch, Entry};
use super::layout::Layout;
use super::{Budget, NodeId, Outbox, Table, thread_count};
use crate::Reason;
use crate::engine::Memory;
use crate::puzzle::Packing;

/// Every pair of shards has two batches, so more shards than this would cost more than they gain.
const MOST_SHARDS: usize = 64;
/// What a shard sends in a round: enough to repay the wait for the others, and little enough to stay in the cache.
const ROUND_BYTES: usize = 192 << 10;

/// How many shards the option `threads` means.
#[inline]
pub(crate) fn shard_count(threads: usize) -> usize {
    thread_count(threads).min(MOST_SHARDS)
}

/// On cache lines of its own, so that no two threads write to one.
#[derive(Default)]
#[repr(align(128))]
struct Padded<T>(T);

/// One part of a search, and its mail.
#[repr(align(128))]
pub(crate) struct Shard<Search, S, D> {
    pub search: Search,
    pub mailbox: Mailbox<S, D>,
}

/// One shard's batches for each shard, itself included, and from each.
pub(crate) struct Mailbox<S, D> {
    number: usize,
    outgoing: Vec<Padded<Batch<S, D>>>,
    incoming: Vec<Padded<Batch<S, D>>>,
    sent_bytes: usize,
    /// A packed child, until its owner is known.
    scratch: Vec<u8>,
}

impl<S, D> Mailbox<S, D> {
    pub fn new(number: usize, shards: usize) -> Self {
        let batches = || (0..shards).map(|_| Padded::default()).collect();
        Self { number, outgoing: batches(), incoming: batches(), sent_bytes: 0, scratch: Vec::new() }
    }

    /// How many bytes to send before the round ends.
    pub fn round_size(&self, budget: &impl Budget) -> usize {
        budget.threshold(ROUND_BYTES / 16) * 16
    }

    /// What the last delivery brought.
    pub fn received(&mut self) -> impl Iterator<Item = &mut Batch<S, D>> {
        self.incoming.iter_mut().map(|batch| &mut batch.0).filter(|batch| !batch.is_empty())
    }
}

impl<S: Clone, D> Outbox<S, D> for Mailbox<S, D> {
    const IS_LOCAL: bool = false;

    #[inline(always)]
    fn send<L: Layout<State = S>, T>(
        &mut self,
        table: &Table<L, T>,
        child: Cow<'_, S>,
        data: D,
        _: impl Fn(&T) -> bool,
    ) {
        let layout = table.layout();
        if let Some(packing) = layout.packing() {
            return self.send_packed(table, packing, &child, data);
        }
        let (owner, key) = table.owner(table.key_of_value(&child));
        let (batch, state) = (&mut self.outgoing[owner].0, child.into_owned());
        let heap_bytes = layout.heap_bytes(&state);
        batch.heap_bytes += heap_bytes;
        batch.values.push(Entry { key, state, data });
        self.sent_bytes += size_of::<Entry<S, D>>() + heap_bytes;
    }

    /// Of `n` shards, shard `s` calls its state `i` node `i * n + s`.
    #[inline(always)]
    fn name(&self, id: NodeId) -> NodeId {
        NodeId::at(id.index() * self.outgoing.len() + self.number)
    }

    #[inline(always)]
    fn size(&self) -> usize {
        self.sent_bytes
    }
}

impl<S: Clone, D> Mailbox<S, D> {
    fn send_packed<L: Layout<State = S>, T>(
        &mut self,
        table: &Table<L, T>,
        packing: &impl Packing<S>,
        child: &S,
        data: D,
    ) {
        self.scratch.clear();
        let (owner, key) = table.owner(table.pack(packing, child, &mut self.scratch));
        let batch = &mut self.outgoing[owner].0;
        batch.bytes.extend_from_slice(&self.scratch);
        batch.packed.push(Entry { key, state: self.scratch.len(), data });
        self.sent_bytes += size_of::<Entry<usize, D>>() + self.scratch.len();
    }
}

/// Hands every shard's children to their owners, who must have absorbed the last delivery.
///
/// `memory` is charged for the mail, and for as much again as the shards may send in the next round.
pub(crate) fn deliver<X, S, D>(shards: &mut [&mut Shard<X, S, D>], memory: &mut Memory) -> Result<(), Reason> {
    let (mut held, mut most_sent) = (0, 0);
    for from in 0..shards.len() {
        most_sent = most_sent.max(std::mem::take(&mut shards[from].mailbox.sent_bytes));
        for to in 0..shards.len() {
            let sent = std::mem::take(&mut shards[from].mailbox.outgoing[to].0);
            held += sent.capacity() + sent.heap_bytes;
            let emptied = std::mem::replace(&mut shards[to].mailbox.incoming[from].0, sent);
            held += emptied.capacity();
            shards[from].mailbox.outgoing[to].0 = emptied;
        }
    }
    memory.set(held + shards.len() * most_sent)
}

/// The states from a root to `last`, which is a node as a [`Mailbox`] names it.
pub(crate) fn route_across<L: Layout, T>(
    tables: &[&Table<L, T>],
    last: NodeId,
    parent: impl Fn(&T) -> Option<NodeId>,
) -> Vec<L::State> {
    let (mut route, mut next) = (Vec::new(), Some(last));
    while let Some(node) = next {
        let (table, index) = (tables[node.index() % tables.len()], node.index() / tables.len());
        route.push(table.state(NodeId::at(index)).into_owned());
        next = parent(&table.data()[index]);
    }
    route.reverse();
    route
}
