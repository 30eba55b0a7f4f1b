//! One thread's children, from their making until they are sorted runs with the processes that own them.

use std::collections::{BTreeMap, VecDeque};
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use serde::{Deserialize, Serialize};

use super::files::Kind;
use super::keys::{Keys, Spare};
use super::parcel::{dealt_size, pack};
use super::rules::{Bucket, Children};
use super::store::{Run, Store};
use crate::engine::{Context, Halt, Memory};

/// What a bucket takes before it has states.
const BUCKET_BYTES: usize = 256;

static NEXT_RUN: AtomicU64 = AtomicU64::new(0);

/// Parcels that wait to be sent, each with the rank of its owner.
pub(super) type Outbox = VecDeque<(usize, Vec<u8>)>;

/// Tells a run that is sent from all others.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(super) struct RunId {
    sender: usize,
    number: u64,
    pub bucket: Bucket,
}

pub(super) struct Batches<'a> {
    store: &'a Store,
    context: &'a Context,
    /// This process's rank, and the number of processes.
    place: (usize, usize),
    waiting: BTreeMap<Bucket, Keys>,
    /// What they will take while they are sorted.
    size: usize,
    /// Whether they must be flushed before more are added.
    pub is_full: bool,
    /// The memory of the last batch, if that had only one bucket.
    unused: Option<Keys>,
    spare: Spare,
    bytes: Vec<u8>,
    account: Memory,
    /// The runs that this process owns. A bucket has one even if all its states went to others.
    pub runs: Vec<(Bucket, Run)>,
}

impl<'a> Batches<'a> {
    pub fn new(store: &'a Store, context: &'a Context, place: (usize, usize)) -> Self {
        Self {
            store,
            context,
            place,
            waiting: BTreeMap::new(),
            size: 0,
            is_full: false,
            unused: None,
            spare: Spare::default(),
            bytes: Vec::new(),
            account: context.memory(),
            runs: Vec::new(),
        }
    }

    /// Children that have no bucket of their own go to `bucket`. The batch is full once they take `most_bytes`.
    pub fn add(&mut self, children: &Children, bucket: Bucket, most_bytes: usize) {
        let states = &children.states;
        if children.buckets.is_empty() && states.len() > 0 {
            self.keys_of(bucket).read(states, 0..states.len());
        }
        for (place, &bucket) in children.buckets.iter().enumerate() {
            self.keys_of(bucket).read(states, place..place + 1);
        }
        self.size += self.store.keys().sorting_size(states);
        // A batch that is too small would fill the index with runs.
        let slack = if self.size < most_bytes / 4 { 0 } else { self.store.budget.slack };
        self.is_full = self.size >= most_bytes
            || self.size > self.account.covered() && !self.account.grow_if_roomy(self.size, slack);
    }

    #[inline]
    fn keys_of(&mut self, bucket: Bucket) -> &mut Keys {
        self.waiting.entry(bucket).or_insert_with(|| {
            self.size += BUCKET_BYTES;
            self.unused.take().unwrap_or_else(|| self.store.keys())
        })
    }

    pub fn is_large(&self) -> bool {
        self.account.covered() > self.store.budget.merging / 4
    }

    /// Frees the buffers. Nothing may be waiting.
    pub fn shrink(&mut self) {
        *self = Self::new(self.store, self.context, self.place);
    }

    /// Turns all that is waiting into runs and parcels, and says that it has. It does nothing until the last batch's parcels
    /// are gone, so that a slow peer holds this process back and does not fill its memory.
    pub fn flush(&mut self, outbox: &mut Outbox) -> Result<bool, Halt> {
        if !outbox.is_empty() {
            return Ok(false);
        }
        let is_alone = self.waiting.len() == 1;
        self.size = 0;
        while let Some((bucket, mut keys)) = self.waiting.pop_first() {
            keys.sort(&mut self.spare);
            let mut run = self.store.run();
            self.deliver(bucket, &keys, &mut run, outbox)?;
            self.runs.push((bucket, run));
            keys.clear();
            self.unused = is_alone.then_some(keys);
        }
        let is_short = || self.context.memory_left().is_some_and(|left| left < self.store.budget.slack as u64);
        if std::mem::take(&mut self.is_full) && is_short() {
            self.context.review_memory();
        }
        Ok(true)
    }

    /// Puts this process's share of the sorted `keys` in `run`, and the others' in the `outbox`.
    fn deliver(&mut self, bucket: Bucket, keys: &Keys, run: &mut Run, outbox: &mut Outbox) -> Result<(), Halt> {
        let ((rank, size), blocks) = (self.place, (Kind::Open, self.store.block_size()));
        if size == 1 {
            return self.store.extend(run, keys, blocks, &mut self.bytes);
        }
        let id = RunId { sender: rank, number: NEXT_RUN.fetch_add(1, Relaxed), bucket };
        let mut shares = vec![self.store.keys(); size];
        for stretch in keys.stretches(dealt_size(size, self.store)) {
            keys.deal(stretch, &mut shares);
            for (owner, share) in shares.iter_mut().enumerate().filter(|(_, share)| share.len() > 0) {
                if owner == rank {
                    self.store.extend(run, share, blocks, &mut self.bytes)?;
                } else {
                    outbox.push_back((owner, pack(id, share, self.store)));
                }
                share.clear();
            }
        }
        Ok(())
    }
}
