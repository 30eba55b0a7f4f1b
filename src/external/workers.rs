//! A process's threads, and the three things that they do to a layer: expand it, merge runs into it, and find a parent in it.

use std::ops::ControlFlow::{self, Break, Continue};
use std::ops::Range;
use std::sync::Mutex;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use serde::{Deserialize, Serialize};

use super::batches::Batches;
use super::files::{Kind, lock};
use super::keys::{Keys, Spare};
use super::merge::{Job, Merger};
use super::packed::Packed;
use super::rules::{Bucket, Children, Expand, Rules};
use super::store::{Run, Store};
use super::team::Team;
use crate::engine::{Context, Halt, Meter};
use crate::registry::in_rounds;

/// Fewer states than this do not repay starting threads.
const SHARED_STATES: usize = 16_384;
/// Each thread gets about this many tasks, so that all end together.
const TASKS_EACH: usize = 16;
/// A thread takes at most this many blocks at once. Neighbours share many children, so it should not take few.
const LONGEST_TASK: usize = 256;

/// A state and what it costs to reach.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Reached {
    pub cost: u64,
    pub state: Vec<u8>,
}

/// What expanding a layer gave.
#[derive(Default)]
pub(super) struct Expanded {
    pub runs: Vec<(Bucket, Run)>,
    pub least: Option<Bucket>,
    /// The first of the cheapest.
    pub goal: Option<Reached>,
    pub cheapest_move: Option<u64>,
}

struct Worker<'a> {
    expander: Option<Box<dyn Expand + 'a>>,
    meter: Meter<'a>,
    parents: Keys,
    packed: Packed,
    bytes: Vec<u8>,
    children: Children,
    batches: Batches<'a>,
    merger: Merger<'a>,
    /// What it was looking for, with the task in which it found that.
    found: Option<(usize, Reached)>,
}

type Flow = Result<ControlFlow<()>, Halt>;

pub(super) struct Workers<'a> {
    rules: &'a dyn Rules,
    store: &'a Store,
    team: Team<'a>,
    /// Counts the expansions.
    context: &'a Context,
    all: Vec<Worker<'a>>,
}

impl<'a> Workers<'a> {
    pub fn new(rules: &'a dyn Rules, store: &'a Store, team: Team<'a>, context: &'a Context) -> Self {
        let worker = |_| Worker {
            expander: None,
            meter: context.meter(),
            parents: store.keys(),
            packed: Packed::default(),
            bytes: Vec::new(),
            children: Children::default(),
            batches: Batches::new(store, team),
            merger: Merger::new(store),
            found: None,
        };
        Self { rules, store, team, context, all: (0..store.budget.threads).map(worker).collect() }
    }

    fn threads_for(&self, states: u64) -> usize {
        if states >= self.context.threshold(SHARED_STATES) as u64 { self.all.len() } else { 1 }
    }

    /// Hands out the tasks in order until one breaks or halts. Those that are begun are finished.
    fn share(
        &mut self,
        (threads, tasks): (usize, usize),
        work: &(dyn Fn(&mut Worker<'a>, usize) -> Flow + Sync),
        finish: &(dyn Fn(&mut Worker<'a>) -> Result<(), Halt> + Sync),
    ) -> Result<(), Halt> {
        const ENDED: usize = usize::MAX / 2;
        let next = AtomicUsize::new(0);
        let run = |worker: &mut Worker<'a>| {
            while let Some(task) = Some(next.fetch_add(1, Relaxed)).filter(|&task| task < tasks) {
                let flow = work(worker, task);
                if flow != Ok(Continue(())) {
                    next.store(ENDED, Relaxed);
                    return flow.map(drop);
                }
            }
            if next.load(Relaxed) < ENDED { finish(worker) } else { Ok(()) }
        };
        if threads == 1 {
            return run(&mut self.all[0]);
        }
        let ended = in_rounds(&mut self.all, run, |_| Ok(Break(())));
        // This gives back the expansions that they were promised.
        self.all.iter_mut().for_each(|worker| worker.expander = None);
        ended
    }

    /// Calls `visit` with each block of `run`, decoded into the worker's `parents`.
    fn sweep(
        &mut self,
        run: &Run,
        visit: &(dyn Fn(&mut Worker<'a>, usize) -> Flow + Sync),
        finish: &(dyn Fn(&mut Worker<'a>) -> Result<(), Halt> + Sync),
    ) -> Result<Option<Reached>, Halt> {
        let (rules, context, team) = (self.rules, self.context, self.team);
        let threads = self.threads_for(run.len);
        let each = (run.blocks.len() / (threads * TASKS_EACH)).clamp(1, LONGEST_TASK);
        let work = |worker: &mut Worker<'a>, task: usize| {
            worker.expander.get_or_insert_with(|| rules.expander(context));
            for block in run.blocks.iter().skip(task * each).take(each) {
                team.check()?;
                worker.parents.decode(block.read(&mut worker.bytes)?);
                if visit(worker, task)?.is_break() {
                    return Ok(Break(()));
                }
            }
            Ok(Continue(()))
        };
        self.share((threads, run.blocks.len().div_ceil(each)), &work, finish)?;
        let found = self.all.iter_mut().filter_map(|worker| worker.found.take());
        Ok(found.min_by_key(|(task, found)| (found.cost, *task)).map(|(_, found)| found))
    }

    /// Expands a layer of this `cost`. It ends early, with only some of the runs, at a goal that costs at most `enough`.
    pub fn expand(&mut self, layer: &Run, cost: u64, enough: u64) -> Result<Expanded, Halt> {
        let (next, batch) = (Bucket::at_depth(cost.saturating_add(1)), self.store.budget.batch(layer.len));
        let visit = |worker: &mut Worker<'a>, task: usize| {
            let Worker { expander: Some(expander), children, found, .. } = worker else { return Ok(Continue(())) };
            let (parents, mut at) = (worker.parents.packed(&mut worker.packed), 0);
            while at < parents.len() {
                at = expander.expand(parents, (at, parents.len()), cost, children)?;
                for &place in &children.goals {
                    let cost = children.cost(place, cost);
                    if found.as_ref().is_none_or(|(_, best)| cost < best.cost) {
                        *found = Some((task, Reached { cost, state: children.states.get(place).to_vec() }));
                    }
                    if cost <= enough {
                        return Ok(Break(()));
                    }
                }
                worker.batches.add(children, next, batch)?;
            }
            Ok(Continue(()))
        };
        let goal = self.sweep(layer, &visit, &|worker| worker.batches.flush())?;
        let mut expanded = Expanded { goal, ..Expanded::default() };
        for Worker { batches, children, .. } in &mut self.all {
            expanded.runs.append(&mut batches.runs);
            expanded.least = expanded.least.into_iter().chain(batches.least.take()).min();
            expanded.cheapest_move = expanded.cheapest_move.into_iter().chain(children.cheapest_move).min();
        }
        Ok(expanded)
    }

    /// The first state of a layer of this `cost` that has a move to `child` at the child's cost.
    pub fn find_parent(&mut self, layer: &Run, cost: u64, child: &Reached) -> Result<Option<Reached>, Halt> {
        let visit = |worker: &mut Worker<'a>, task: usize| {
            let Worker { expander: Some(expander), children, .. } = worker else { return Ok(Continue(())) };
            let parents = worker.parents.packed(&mut worker.packed);
            for at in 0..parents.len() {
                expander.expand(parents, (at, at + 1), cost, children)?;
                let is_child = |(place, state)| state == child.state && children.cost(place, cost) == child.cost;
                if children.states.iter().enumerate().any(is_child) {
                    worker.found = Some((task, Reached { cost, state: parents.get(at).to_vec() }));
                    return Ok(Break(()));
                }
            }
            Ok(Continue(()))
        };
        self.sweep(layer, &visit, &|_| Ok(()))
    }

    /// Those of the sorted `keys` that `run` has.
    pub fn found_in(&mut self, run: &Run, keys: &Keys) -> Result<Keys, Halt> {
        self.all[0].merger.found_in(run, keys)
    }

    /// Does a merge. If there is no memory for a block of every run, groups of them are merged first.
    pub fn merge(&mut self, job: Job<'_>) -> Result<Run, Halt> {
        let needs = |runs: &[&Run]| runs.iter().map(|run| run.widest).sum::<usize>();
        let room = self.store.budget.merging / 3;
        if needs(job.runs) > room / 8 && self.all.iter().any(|worker| worker.batches.is_large()) {
            self.all.iter_mut().for_each(|worker| worker.batches.shrink());
            self.team.context.review_memory();
        }
        if job.runs.len() <= 2 || needs(job.runs) <= room {
            return self.merge_at_once(job);
        }
        let mut groups: Vec<Range<usize>> = Vec::new();
        for place in 0..job.runs.len() {
            match groups.last_mut() {
                Some(group) if group.len() < 2 || needs(&job.runs[group.start..=place]) <= room => group.end += 1,
                _ => groups.push(place..place + 1),
            }
        }
        let mut merged = Vec::new();
        for group in groups {
            self.store.files.roll();
            let block_size = self.store.block_size();
            merged.push(self.merge_at_once(Job { runs: &job.runs[group], kind: Kind::Open, block_size, ..job })?);
        }
        self.merge(Job { runs: &merged.iter().collect::<Vec<_>>(), known: &[], ..job })
    }

    /// Each thread takes some ranges of the states.
    fn merge_at_once(&mut self, job: Job<'_>) -> Result<Run, Halt> {
        let (team, states) = (self.team, job.runs.iter().map(|run| run.len).sum());
        let merge = |Worker { merger, meter, .. }: &mut Worker<'a>, range| {
            merger.merge(job, range, &mut || team.check().and(meter.check().map_err(Halt::from)))
        };
        let threads = self.threads_for(states);
        let merged = if threads == 1 {
            merge(&mut self.all[0], (None, None))?
        } else {
            let mut ends = self.store.keys();
            job.runs.iter().for_each(|run| ends.append(&run.lasts, 0..run.lasts.len()));
            ends.sort(&mut Spare::default());
            // Each task reads a block of every run, whatever its length.
            let tasks = (ends.len() / (4 * job.runs.len()).max(1)).clamp(threads, threads * TASKS_EACH).min(ends.len());
            let end_of = |task: usize| ends.get((task + 1) * ends.len() / tasks - 1);
            let parts = Mutex::new(Vec::new());
            let work = |worker: &mut Worker<'a>, task: usize| {
                let Worker { merger, meter, .. } = worker;
                let range = (task.checked_sub(1).map(end_of), Some(end_of(task)));
                let part = merger.merge(job, range, &mut || team.check().and(meter.check().map_err(Halt::from)))?;
                lock(&parts).push((task, part));
                Ok(Continue(()))
            };
            self.share((threads, tasks), &work, &|_| Ok(()))?;
            let (mut parts, mut merged) = (lock(&parts), self.store.run());
            for task in 0..tasks {
                let place = parts.iter().position(|part| part.0 == task).expect("a part for each task");
                merged.join(parts.swap_remove(place).1);
            }
            merged
        };
        if states >= SHARED_STATES as u64 {
            self.all.iter_mut().for_each(|worker| worker.merger.shrink());
        }
        Ok(merged)
    }
}
