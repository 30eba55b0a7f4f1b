//! One thread's children, from their making until they are sorted runs with the processes that own them.

use std::collections::BTreeMap;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use super::files::Kind;
use super::keys::{Keys, Spare};
use super::rules::{Bucket, Children};
use super::store::{Run, Store};
use super::team::Team;
use crate::engine::{Halt, Memory};

/// What a bucket takes before it has states.
const BUCKET_BYTES: usize = 256;
/// Another process gets about this many blocks at a time.
const PARCEL_BLOCKS: usize = 16;

static NEXT_RUN: AtomicU64 = AtomicU64::new(0);

pub(super) struct Batches<'a> {
    store: &'a Store,
    team: Team<'a>,
    waiting: BTreeMap<Bucket, Keys>,
    /// What they will take while they are sorted.
    size: usize,
    /// The memory of the last batch, if that had only one bucket.
    unused: Option<Keys>,
    spare: Spare,
    bytes: Vec<u8>,
    account: Memory,
    /// The runs that this process owns.
    pub runs: Vec<(Bucket, Run)>,
    /// The least bucket of any run, whoever owns it.
    pub least: Option<Bucket>,
}

impl<'a> Batches<'a> {
    pub fn new(store: &'a Store, team: Team<'a>) -> Self {
        Self {
            store,
            team,
            waiting: BTreeMap::new(),
            size: 0,
            unused: None,
            spare: Spare::default(),
            bytes: Vec::new(),
            account: team.context.memory(),
            runs: Vec::new(),
            least: None,
        }
    }

    /// Children that have no bucket of their own go to `bucket`. All are sorted once they take `most_bytes`.
    pub fn add(&mut self, children: &Children, bucket: Bucket, most_bytes: usize) -> Result<(), Halt> {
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
        if self.size >= most_bytes
            || self.size > self.account.covered() && !self.account.grow_if_roomy(self.size, slack)
        {
            self.flush()?;
            if self.team.context.memory_left().is_some_and(|left| left < self.store.budget.slack as u64) {
                self.team.context.review_memory();
            }
        }
        Ok(())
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
        *self = Self::new(self.store, self.team);
    }

    /// Turns all that is waiting into runs.
    pub fn flush(&mut self) -> Result<(), Halt> {
        let is_alone = self.waiting.len() == 1;
        self.size = 0;
        while let Some((bucket, mut keys)) = self.waiting.pop_first() {
            keys.sort(&mut self.spare);
            self.least = Some(self.least.map_or(bucket, |least| least.min(bucket)));
            let mut run = self.store.run();
            self.deliver(bucket, &keys, &mut run)?;
            self.runs.push((bucket, run));
            keys.clear();
            self.unused = is_alone.then_some(keys);
        }
        Ok(())
    }

    /// Puts this process's share of the sorted `keys` in `run`, and sends the others theirs.
    fn deliver(&mut self, bucket: Bucket, keys: &Keys, run: &mut Run) -> Result<(), Halt> {
        let Team { rank, size, peers, .. } = self.team;
        let blocks = (Kind::Open, self.store.block_size());
        let Some(peers) = peers else { return self.store.extend(run, keys, blocks, &mut self.bytes) };
        let (number, mut shares) = (NEXT_RUN.fetch_add(1, Relaxed), vec![self.store.keys(); size]);
        for stretch in keys.stretches(PARCEL_BLOCKS * self.store.budget.block * size) {
            keys.deal(stretch, &mut shares);
            for (owner, share) in shares.iter_mut().enumerate().filter(|(_, share)| share.len() > 0) {
                if owner == rank {
                    self.store.extend(run, share, blocks, &mut self.bytes)?;
                } else {
                    peers.send(owner, (number, bucket), share)?;
                }
                share.clear();
            }
        }
        Ok(())
    }
}
