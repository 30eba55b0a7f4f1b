//! Layers of counts on disk. Children are sorted in batches, and the batches merged into the next layer.

use std::sync::Arc;

use num_bigint::BigUint;
use tempfile::TempDir;
use xxhash_rust::xxh3::Xxh3;

use super::budget::Budget;
use super::files::{Files, Kind, trouble};
use super::packed::Packed;
use super::rules::{Children, Rules};
use super::tallies::{Merge, Reader, Run, Sum, Writer, prefix};
use crate::engine::{Context, Halt, Memory};
use crate::search::{Counts, Layer, Layers, Number, Repeats};

/// The most runs that are read at once.
const FAN_IN: usize = 24;

pub(super) struct OnDisk<'a> {
    rules: &'a dyn Rules,
    repeats: Repeats,
    newest: Run,
    /// The earlier layers that are kept, the oldest first.
    earlier: Vec<Run>,
    batch: Batch,
    store: Store<'a>,
}

struct Store<'a> {
    context: &'a Context,
    files: Files,
    block_size: usize,
    batch_size: usize,
    /// The files go before their folder does.
    _folder: Option<TempDir>,
}

/// Children that wait to be sorted.
struct Batch {
    states: Packed,
    /// For each, its first bytes, its place, and that of its count.
    entries: Vec<(u64, u32, u32)>,
    counts: Counts,
    /// The routes to those that are goals, which are not kept.
    routes: BigUint,
    /// The batches that have been written, each with the number of merges behind it.
    runs: Vec<(u32, Run)>,
    memory: Memory,
}

impl Store<'_> {
    fn writer(&self, kind: Kind) -> Writer<'_> {
        Writer::new(&self.files, kind, self.block_size)
    }
}

impl Batch {
    /// Adds children that each have this `count` of routes to them.
    fn add(&mut self, children: &Children, count: Number<'_>, store: &Store<'_>) -> Result<(), Halt> {
        let mut goals = children.goals.iter().peekable();
        for (place, state) in children.states.iter().enumerate() {
            if goals.next_if_eq(&&place).is_some() {
                count.add_to(&mut self.routes);
            } else {
                self.entries.push((prefix(state), self.states.len() as u32, self.counts.len() as u32));
                self.states.push(state);
            }
        }
        self.counts.push(count)?;
        // A vector may be twice as large as what it holds.
        let size = 2 * (self.states.size() + size_of_val(&self.entries[..]) + self.counts.size_with(self.counts.len()));
        if size > self.memory.covered() {
            self.memory.set(size + 2 * FAN_IN * store.block_size)?;
        }
        if size > store.batch_size { self.write(store) } else { Ok(()) }
    }

    fn write(&mut self, store: &Store<'_>) -> Result<(), Halt> {
        let state = |entry: &(u64, u32, u32)| self.states.get(entry.1 as usize);
        let (mut writer, mut meter) = (store.writer(Kind::Open), store.context.watch());
        self.entries.sort_unstable_by_key(|entry| entry.0);
        for alike in self.entries.chunk_by_mut(|a, b| a.0 == b.0) {
            meter.check()?;
            alike.sort_unstable_by_key(state);
            for same in alike.chunk_by(|a, b| state(a) == state(b)) {
                let mut sum = Sum::default();
                same.iter().for_each(|entry| sum.add(self.counts.get(entry.2 as usize)));
                writer.push(state(&same[0]), sum.number())?;
            }
        }
        self.runs.push((0, writer.finish()?));
        self.states.clear();
        self.entries.clear();
        self.counts.clear();
        while let Some(first) =
            self.runs.len().checked_sub(FAN_IN).filter(|&first| self.runs[first].0 == self.runs[first + FAN_IN - 1].0)
        {
            let merged = Merge::new(self.runs[first..].iter().map(|(_, run)| run))?
                .into_run(store.writer(Kind::Open), store.context)?;
            self.runs[first] = (self.runs[first].0 + 1, merged);
            self.runs.truncate(first + 1);
        }
        Ok(())
    }
}

impl<'a> OnDisk<'a> {
    pub fn new(rules: &'a dyn Rules, repeats: Repeats, context: &'a Context) -> Result<Self, Halt> {
        let own_folder = |parent: std::path::PathBuf| {
            let made = std::fs::create_dir_all(&parent).and_then(|()| TempDir::with_prefix_in("routes-", &parent));
            made.map_err(|error| trouble(&parent, &error))
        };
        let (folder, budget) = (context.take_work_dir().map(own_folder).transpose()?, Budget::new(context, 1, 0, 1));
        let files = Files::new(
            folder.as_ref().map(|own| own.path().to_owned()),
            context.limits().disk,
            Arc::clone(context.gauge()),
        );
        let store = Store { context, files, block_size: budget.block, batch_size: budget.batch(0), _folder: folder };
        let batch = Batch {
            states: Packed::default(),
            entries: Vec::new(),
            counts: Counts::default(),
            routes: BigUint::ZERO,
            runs: Vec::new(),
            memory: context.memory(),
        };
        Ok(Self { rules, repeats, newest: Run::default(), earlier: Vec::new(), batch, store })
    }

    /// Merges the batches into the newest layer.
    fn close_layer(&mut self) -> Result<Layer, Halt> {
        let Self { store, batch, earlier, .. } = self;
        batch.write(store)?;
        let mut layer = Layer { routes: std::mem::take(&mut batch.routes), ..Layer::default() };
        let (runs, mut digest) = (std::mem::take(&mut batch.runs), Xxh3::new());
        let (mut children, mut known) = (Merge::new(runs.iter().map(|(_, run)| run))?, Merge::new(&*earlier)?);
        let (mut writer, mut meter) = (store.writer(Kind::Closed), store.context.watch());
        while children.advance()? {
            meter.check()?;
            if known.has(&children.state)? {
                layer.has_repeats = true;
                continue;
            } else if self.repeats == Repeats::Counted {
                digest.update(&children.state.len().to_le_bytes());
                digest.update(&children.state);
            }
            writer.push(&children.state, children.count.number())?;
        }
        self.newest = writer.finish()?;
        store.files.roll();
        layer.kept = self.newest.states + earlier.iter().map(|run| run.states).sum::<u64>();
        layer.digest = (self.repeats == Repeats::Counted).then(|| digest.digest128());
        Ok(Layer { is_empty: self.newest.states == 0, ..layer })
    }

    /// Keeps the layer that has been expanded, if the next could repeat its states.
    fn keep(&mut self, expanded: Run) -> Result<(), Halt> {
        if self.repeats == Repeats::Dropped {
            self.earlier.push(expanded);
        }
        if self.rules.traits().is_reversible {
            self.earlier.drain(..self.earlier.len().saturating_sub(2));
        } else if self.earlier.len() >= FAN_IN / 2 {
            self.earlier =
                vec![Merge::new(&self.earlier)?.into_run(self.store.writer(Kind::Merged), self.store.context)?];
        }
        Ok(())
    }
}

impl Layers for OnDisk<'_> {
    fn repeats(&self) -> Repeats {
        self.repeats
    }

    fn first(&mut self) -> Result<Layer, Halt> {
        self.batch.add(&self.rules.starts()?, Number::Small(1), &self.store)?;
        self.close_layer()
    }

    fn next(&mut self) -> Result<Layer, Halt> {
        let expanded = std::mem::take(&mut self.newest);
        let (mut reader, mut expander) = (Reader::new(&expanded), self.rules.expander(self.store.context));
        let (mut parent, mut children) = (Packed::default(), Children::default());
        while reader.advance()? {
            parent.clear();
            parent.push(&reader.state);
            expander.expand(&parent, (0, 1), 0, &mut children)?;
            self.batch.add(&children, reader.count.number(), &self.store)?;
        }
        self.keep(expanded)?;
        self.close_layer()
    }

    fn forget(&mut self) -> Result<(), Halt> {
        self.earlier.clear();
        Ok(())
    }
}
