//! A merge on all of a process's threads, within its memory.

use std::ops::Range;

use super::files::Kind;
use super::keys::Spare;
use super::merge::{Job, Merger};
use super::store::{Run, Store};
use super::tasks::{SHARED_STATES, TASKS_EACH, Tasks, in_parallel, threads_for};
use crate::engine::{Alarm, Context, Halt, Meter};

struct Thread<'a> {
    merger: Merger<'a>,
    meter: Meter<'a>,
    /// What it has merged, with each task's number.
    parts: Vec<(usize, Run)>,
}

pub(super) struct Mergers<'a> {
    store: &'a Store,
    context: &'a Context,
    alarm: &'a Alarm,
    /// Frees the memory that a large merge needs.
    make_room: &'a dyn Fn(),
    threads: Vec<Thread<'a>>,
}

impl<'a> Mergers<'a> {
    pub fn new(store: &'a Store, (context, alarm): (&'a Context, &'a Alarm), make_room: &'a dyn Fn()) -> Self {
        let thread = |_| Thread { merger: Merger::new(store), meter: context.meter(), parts: Vec::new() };
        Self { store, context, alarm, make_room, threads: (0..store.budget.threads).map(thread).collect() }
    }

    /// Does a merge. If there is no memory for a block of every run, groups of them are merged first.
    pub fn merge(&mut self, job: Job<'_>) -> Result<Run, Halt> {
        let needs = |runs: &[&Run]| runs.iter().map(|run| run.widest).sum::<usize>();
        let room = self.store.budget.merging / 3;
        if needs(job.runs) > room / 8 {
            (self.make_room)();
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

    fn merge_at_once(&mut self, job: Job<'_>) -> Result<Run, Halt> {
        let (alarm, states) = (self.alarm, job.runs.iter().map(|run| run.len).sum());
        let merged = if threads_for(states, self.store, self.context) == 1 {
            let Thread { merger, meter, .. } = &mut self.threads[0];
            merger.merge(job, (None, None), &mut || check(alarm, meter))?
        } else {
            self.merge_by_ranges(job)?
        };
        if states >= SHARED_STATES as u64 {
            self.threads.iter_mut().for_each(|thread| thread.merger.shrink());
        }
        Ok(merged)
    }

    /// Each thread takes some ranges of the states.
    fn merge_by_ranges(&mut self, job: Job<'_>) -> Result<Run, Halt> {
        let (alarm, threads, mut ends) = (self.alarm, self.threads.len(), self.store.keys());
        job.runs.iter().for_each(|run| ends.append(&run.lasts, 0..run.lasts.len()));
        ends.sort(&mut Spare::default());
        // Each task reads a block of every run, whatever its length.
        let count = (ends.len() / (4 * job.runs.len()).max(1)).clamp(threads, threads * TASKS_EACH).min(ends.len());
        let (tasks, end_of) = (Tasks::one_by_one(count), |task: usize| ends.get((task + 1) * ends.len() / count - 1));
        in_parallel(&mut self.threads, |Thread { merger, meter, parts }| {
            while let Some(Range { start: task, .. }) = tasks.take() {
                let range = (task.checked_sub(1).map(end_of), Some(end_of(task)));
                parts.push((task, alarm.watch(|| merger.merge(job, range, &mut || check(alarm, meter)))?));
            }
            Ok(())
        })?;
        let mut parts: Vec<_> = self.threads.iter_mut().flat_map(|thread| thread.parts.drain(..)).collect();
        parts.sort_by_key(|&(task, _)| task);
        let mut merged = self.store.run();
        parts.into_iter().for_each(|(_, part)| merged.join(part));
        Ok(merged)
    }
}

fn check(alarm: &Alarm, meter: &mut Meter<'_>) -> Result<(), Halt> {
    alarm.check()?;
    Ok(meter.check()?)
}
