//! A search in shards: each state belongs to one table, by its key, and children are sent to their owners.

use std::borrow::Cow;

use super::batch::{Batch, Entry};
use super::layout::Layout;
use super::{NodeId, Outbox, Table, thread_count};
use crate::Reason;
use crate::engine::{Context, Memory};
use crate::puzzle::{Packing, if_packed};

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
    round_size: Option<usize>,
    /// A packed child, until its owner is known.
    scratch: Vec<u8>,
}

impl<S, D> Mailbox<S, D> {
    pub fn new(number: usize, shards: usize) -> Self {
        let batches = || (0..shards).map(|_| Padded::default()).collect();
        Self { number, outgoing: batches(), incoming: batches(), sent_bytes: 0, round_size: None, scratch: Vec::new() }
    }

    /// How many bytes to send before the round ends, or `None` if this shard must wait for a later one.
    pub fn round_size(&self) -> Option<usize> {
        self.round_size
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
        if table.is_packed() {
            if_packed(layout.packing(), |packing| self.send_packed(table, packing, &child, data));
            return;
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

/// Carries the mail between rounds, and rations it under a limit on memory.
pub(crate) struct Post<'a> {
    context: &'a Context,
    /// For the mail, and for as much as may be sent in the next round.
    memory: Memory,
    /// The most that a shard has sent in a round. One state's children may be far more than the round's size.
    most_sent: usize,
    /// The shard whose turn it is to send first.
    turn: usize,
}

impl<'a> Post<'a> {
    pub fn new(context: &'a Context) -> Self {
        Self { context, memory: context.memory(), most_sent: 0, turn: 0 }
    }

    /// Hands every shard's children to their owners, who must have absorbed the last delivery.
    pub fn deliver<X, S, D>(&mut self, shards: &mut [&mut Shard<X, S, D>]) -> Result<(), Reason> {
        let (count, mut held) = (shards.len(), 0);
        for from in 0..count {
            self.most_sent = self.most_sent.max(std::mem::take(&mut shards[from].mailbox.sent_bytes));
            for to in 0..count {
                let sent = std::mem::take(&mut shards[from].mailbox.outgoing[to].0);
                held += sent.capacity() + sent.heap_bytes;
                let emptied = std::mem::replace(&mut shards[to].mailbox.incoming[from].0, sent);
                held += emptied.capacity();
                shards[from].mailbox.outgoing[to].0 = emptied;
            }
        }
        let (size, senders) = self.ration(count, held)?;
        for (number, shard) in shards.iter_mut().enumerate() {
            shard.mailbox.round_size = ((number + count - self.turn) % count < senders).then_some(size);
        }
        self.turn = (self.turn + senders) % count;
        Ok(())
    }

    /// The size of the next round, and how many shards may send in it. At least one may, so the search goes on.
    fn ration(&mut self, shards: usize, held: usize) -> Result<(usize, usize), Reason> {
        self.memory.set(held)?;
        let share = self.context.memory_left().and_then(|left| usize::try_from(left / 8).ok()).unwrap_or(usize::MAX);
        let size = (self.context.threshold(ROUND_BYTES / 16) * 16).min(share / shards);
        let senders = (share / self.most_sent.max(1)).clamp(1, shards);
        self.memory.set(held + senders * self.most_sent)?;
        Ok((size, senders))
    }
}

/// The states from a root to `last`, which is a node as a [`Mailbox`] names it.
pub(crate) fn route_across<L: Layout, T>(
    tables: &[&Table<L, T>],
    last: NodeId,
    parent: impl Fn(&T) -> Option<NodeId>,
) -> Result<Vec<L::State>, Reason> {
    let place = |node: NodeId| (tables[node.index() % tables.len()], NodeId::at(node.index() / tables.len()));
    let line = || std::iter::successors(Some(place(last)), |(table, id)| parent(&table.data()[id.index()]).map(place));
    let (length, (table, id)) = (line().count(), place(last));
    table.must_hold_route(id, length)?;
    let mut route = Vec::with_capacity(length);
    route.extend(line().map(|(table, id)| table.state(id).into_owned()));
    route.reverse();
    Ok(route)
}
