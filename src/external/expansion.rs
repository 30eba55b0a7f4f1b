//! The first half of a step: a process's workers expand its share of a layer, and store the children that it owns.
//!
//! A worker does a little at each call, so that on a cluster its dataflow can take in the other processes' parcels in between.

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::atomic::{AtomicUsize, Ordering::SeqCst};
use std::sync::{Arc, Mutex};

use serde::{Deserialize, Serialize};

use super::batches::{Batches, Outbox, RunId};
use super::keys::Keys;
use super::packed::Packed;
use super::parcel::Parcel;
use super::rules::{Bucket, Children, Expand, Reached, Rules};
use super::store::{Run, Store};
use super::tasks::{Tasks, threads_for};
use crate::engine::{Alarm, Context, Halt};
use crate::machine::lock;

/// This process's share of a layer.
pub(super) struct Layer {
    pub run: Arc<Run>,
    pub cost: u64,
    pub depth: u64,
    /// The expansion ends early, with only some of the children, at a goal that costs at most this.
    pub enough: u64,
}

/// What expanding a layer showed.
#[derive(Default, Serialize, Deserialize)]
pub(super) struct Expanded {
    /// The best bucket that has states, and that bucket's depth.
    pub best: Option<(Bucket, u64)>,
    /// The first of the cheapest.
    pub goal: Option<Reached>,
    pub cheapest_move: Option<u64>,
}

impl Expanded {
    pub fn and(self, later: Self) -> Self {
        Self {
            best: self.best.into_iter().chain(later.best).min(),
            goal: self.goal.into_iter().chain(later.goal).min_by_key(|goal| goal.cost),
            cheapest_move: self.cheapest_move.into_iter().chain(later.cheapest_move).min(),
        }
    }
}

/// Where a worker stands after a call.
#[derive(PartialEq)]
pub(super) enum Turn {
    Working,
    /// It can do nothing until its outbox is empty.
    Blocked,
    Done,
    /// So are all the others, and the report is ready.
    LastDone,
}

/// A layer, and what is left to do of it.
struct Job {
    layer: Layer,
    workers: usize,
    tasks: Tasks,
    blocks_begun: AtomicUsize,
    workers_done: AtomicUsize,
}

struct Worker<'a> {
    job: Option<Arc<Job>>,
    expander: Option<Box<dyn Expand + 'a>>,
    /// The rest of its task, the block at hand, and the next parent in that.
    blocks: Range<usize>,
    parents: Keys,
    at: usize,
    packed: Packed,
    bytes: Vec<u8>,
    children: Children,
    batches: Batches<'a>,
    /// Its first cheapest goal, and the end of the task in which it found that.
    goal: Option<(usize, Reached)>,
}

/// What the workers have handed in.
#[derive(Default)]
struct Results {
    expanded: Expanded,
    goals: Vec<(usize, Reached)>,
    runs: Vec<(Bucket, Run)>,
}

pub(super) struct Expansion<'a> {
    rules: &'a dyn Rules,
    store: &'a Store,
    context: &'a Context,
    alarm: &'a Alarm,
    workers: Vec<Mutex<Worker<'a>>>,
    results: Mutex<Results>,
    /// The runs that other processes send.
    received: Mutex<BTreeMap<RunId, Run>>,
}

impl<'a> Expansion<'a> {
    /// `place` is this process's rank, and the number of processes.
    pub fn new(
        rules: &'a dyn Rules,
        store: &'a Store,
        (context, alarm): (&'a Context, &'a Alarm),
        place: (usize, usize),
    ) -> Self {
        let worker = |_| Worker {
            job: None,
            expander: None,
            blocks: 0..0,
            parents: store.keys(),
            at: 0,
            packed: Packed::default(),
            bytes: Vec::new(),
            children: Children::default(),
            batches: Batches::new(store, context, place),
            goal: None,
        };
        let workers = (0..store.budget.threads).map(worker).map(Mutex::new).collect();
        Self { rules, store, context, alarm, workers, results: Mutex::default(), received: Mutex::default() }
    }

    pub fn threads(&self) -> usize {
        self.workers.len()
    }

    /// Says how many workers should expand the layer. `waiting` is the best bucket that has states already, with its depth.
    pub fn begin(&self, layer: Layer, waiting: Option<(Bucket, u64)>) -> usize {
        let workers = threads_for(layer.run.len, self.store, self.context);
        let tasks = Tasks::blocks_of(&layer.run, workers);
        let job = Arc::new(Job { layer, workers, tasks, blocks_begun: 0.into(), workers_done: 0.into() });
        self.workers[..workers].iter().for_each(|worker| lock(worker).job = Some(Arc::clone(&job)));
        lock(&self.results).expanded.best = waiting;
        workers
    }

    /// Lets one worker expand up to a block. Other processes' children go to the `outbox`, and a halt to the alarm.
    pub fn work(&self, worker: usize, outbox: &mut Outbox) -> Turn {
        let worker = &mut *lock(&self.workers[worker]);
        let job = worker.job.take().expect("a layer that was begun");
        if let Ok(turn @ (Turn::Working | Turn::Blocked)) = self.alarm.watch(|| self.expand(worker, &job, outbox)) {
            worker.job = Some(job);
            return turn;
        }
        if job.workers > 1 {
            // This gives back the expansions that it was promised.
            worker.expander = None;
        }
        let results = &mut *lock(&self.results);
        let best = worker.batches.runs.iter().map(|&(bucket, _)| (bucket, job.layer.depth + 1)).min();
        let own = Expanded { best, goal: None, cheapest_move: worker.children.cheapest_move };
        results.expanded = std::mem::take(&mut results.expanded).and(own);
        results.goals.extend(worker.goal.take());
        results.runs.append(&mut worker.batches.runs);
        if job.workers_done.fetch_add(1, SeqCst) + 1 == job.workers { Turn::LastDone } else { Turn::Done }
    }

    fn expand(&self, worker: &mut Worker<'a>, job: &Job, outbox: &mut Outbox) -> Result<Turn, Halt> {
        let (Layer { run, cost, enough, .. }, tasks) = (&job.layer, &job.tasks);
        let Worker { expander, blocks, parents, at, packed, bytes, children, batches, goal, .. } = worker;
        if *at == parents.len() {
            if Range::is_empty(blocks) {
                *blocks = tasks.take().unwrap_or_default();
            }
            let Some(block) = blocks.next() else {
                return Ok(if tasks.is_ended() || batches.flush(outbox)? { Turn::Done } else { Turn::Blocked });
            };
            parents.decode(run.blocks[block].read(bytes)?);
            *at = 0;
            let share = job.blocks_begun.fetch_add(1, SeqCst) as f64 / run.blocks.len() as f64;
            self.context.gauge().update(|pace| pace.expanded = share);
        }
        let expander = expander.get_or_insert_with(|| self.rules.expander(self.context));
        let (next, batch) = (Bucket::at_depth(cost.saturating_add(1)), self.store.budget.batch(run.len));
        let parents = parents.packed(packed);
        while *at < parents.len() {
            if batches.is_full && !batches.flush(outbox)? {
                return Ok(Turn::Blocked);
            }
            *at = expander.expand(parents, (*at, parents.len()), *cost, children)?;
            for &place in &children.goals {
                let cost = children.cost(place, *cost);
                if goal.as_ref().is_none_or(|(_, best)| cost < best.cost) {
                    *goal = Some((blocks.end, Reached { cost, state: children.states.get(place).to_vec() }));
                }
                if cost <= *enough {
                    tasks.end();
                    return Ok(Turn::Done);
                }
            }
            batches.add(children, next, batch);
        }
        Ok(Turn::Working)
    }

    /// Stores children that another process made. A halt goes to the alarm.
    pub fn receive(&self, parcel: &[u8]) {
        let _ = self.alarm.watch(|| {
            let (id, parcel) = Parcel::open::<RunId>(parcel);
            // One worker gets all the parcels of a run, so it need not hold the lock while it writes.
            let mut run = lock(&self.received).remove(&id).unwrap_or_else(|| self.store.run());
            parcel.append_to(&mut run, self.store)?;
            lock(&self.received).insert(id, run);
            Ok(())
        });
    }

    /// What this process found, once all its workers are done.
    pub fn report(&self) -> Result<Expanded, Halt> {
        self.context.gauge().update(|pace| pace.expanded = 1.0);
        let results = &mut *lock(&self.results);
        let goal = results.goals.drain(..).min_by_key(|(task, goal)| (goal.cost, *task)).map(|(_, goal)| goal);
        self.alarm.check().map(|()| Expanded { goal, ..std::mem::take(&mut results.expanded) })
    }

    /// The children that this process owns, once the layer is whole.
    pub fn take_runs(&self) -> Vec<(Bucket, Run)> {
        let mut runs = std::mem::take(&mut lock(&self.results).runs);
        runs.extend(std::mem::take(&mut *lock(&self.received)).into_iter().map(|(id, run)| (id.bucket, run)));
        runs
    }

    /// Frees the workers' batches between two layers, if they are large.
    pub fn free_batches(&self) {
        if self.workers.iter().any(|worker| lock(worker).batches.is_large()) {
            self.workers.iter().for_each(|worker| lock(worker).batches.shrink());
            self.context.review_memory();
        }
    }

    /// Hands in the workers' counts and frees their memory, after the last layer.
    pub fn end(&self) {
        for mut worker in self.workers.iter().map(lock) {
            worker.expander = None;
            worker.batches.shrink();
        }
    }
}
