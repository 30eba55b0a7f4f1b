//! The one loop of a count, of breadth-first search and of A*: expand the frontier, then merge the best bucket into the next.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::Duration;

use super::expansion::{Expanded, Expansion, Layer};
use super::files::Kind;
use super::folder::Folder;
use super::keys::Spare;
use super::merge::Job;
use super::mergers::Mergers;
use super::position::{Phase, Position, Tally};
use super::route::recover;
use super::rules::{Bucket, Method, Reached, Rules, Traits};
use super::seen::Seen;
use super::store::{Run, Store};
use super::team::{Merged, Team};
use crate::engine::{Effort, Halt, Reason, guarded};

/// A checkpoint is due after this many states, beside one for each byte of the manifest, or after this long.
const CHECKPOINT_STATES: usize = 1 << 16;
const CHECKPOINT_TIME: Duration = Duration::from_secs(2);
/// A bucket's short runs are merged once it has this many.
const MANY_RUNS: usize = 16;
/// A layer of this many states takes some milliseconds.
const WIDE_LAYER: u64 = 1 << 16;

/// Hears the frontier's total and the cheapest move, and fails if they rule out a route within the limit on cost.
pub(crate) type Prove<'a> = &'a dyn Fn(u64, Option<u64>) -> Result<(), Reason>;

pub(super) struct Search<'a> {
    rules: &'a dyn Rules,
    traits: Traits,
    store: &'a Store,
    team: Team<'a>,
    folder: Option<Folder>,
    pub position: Position,
    /// Whether the position has changed since the last checkpoint, by how many states, and when that was.
    is_changed: bool,
    unsaved_states: u64,
    saved_at: Duration,
    /// The work at which the rate began to be measured.
    rate_since: Effort,
    /// Buckets that have many runs.
    crowded: Vec<Bucket>,
}

impl<'a> Search<'a> {
    pub fn new(rules: &'a dyn Rules, store: &'a Store, team: Team<'a>, folder: Option<Folder>) -> Self {
        Self {
            rules,
            traits: rules.traits(),
            store,
            team,
            folder,
            position: Position::new(Tally::default(), store),
            is_changed: false,
            unsaved_states: 0,
            saved_at: team.context.elapsed(),
            rate_since: team.context.effort(),
            crowded: Vec::new(),
        }
    }

    /// Opens the starts that this process owns, and claims the folder.
    pub fn begin(&mut self) -> Result<(), Halt> {
        let (store, team) = (self.store, self.team);
        team.barrier(guarded(|| {
            let starts = self.rules.starts()?;
            let mut buckets = BTreeMap::new();
            let mut all = store.keys();
            all.read(&starts.states, 0..starts.states.len());
            for place in (0..all.len()).filter(|&place| all.get(place).owner(team.size) == team.rank) {
                let bucket = starts.buckets.get(place).copied().unwrap_or_default();
                buckets.entry(bucket).or_insert_with(|| store.keys()).push(all.get(place));
            }
            for (bucket, mut keys) in buckets {
                let mut run = store.run();
                keys.sort(&mut Spare::default());
                store.extend(&mut run, &keys, (Kind::Open, store.block_size()), &mut Vec::new())?;
                self.position.add_open(bucket, 0, run);
            }
            Ok(())
        }))?;
        self.is_changed = true;
        self.checkpoint()
    }

    /// Goes on to the end or to a halt. Unless that is a fault, it then saves the last finished layer, if there is room.
    pub fn run(&mut self, expansion: &Expansion<'_>, prove: Prove<'_>) -> Result<(), Halt> {
        let searched = self.search(expansion, prove);
        expansion.end();
        let ended = searched.and_then(|()| self.finish());
        self.store.files.roll_all();
        if !matches!(ended, Err(Halt::Fault(_)))
            && let Err(fault @ Halt::Fault(_)) = self.checkpoint()
        {
            return Err(fault);
        }
        ended
    }

    fn search(&mut self, expansion: &Expansion<'_>, prove: Prove<'_>) -> Result<(), Halt> {
        let make_room = || expansion.free_batches();
        let mut mergers = Mergers::new(self.store, (self.team.context, self.team.alarm), &make_room);
        while self.position.tally.phase == Phase::Searching {
            let Tally { states, depth, bound, cheapest_move, .. } = self.position.tally;
            let is_deep_enough = states > 0 && self.team.context.limits().depth.is_some_and(|limit| depth >= limit);
            if self.traits.method == Method::Count && is_deep_enough {
                return Ok(());
            } else if self.traits.method != Method::Count && states > 0 {
                prove(bound, cheapest_move)?;
            }
            if is_deep_enough {
                return Err(Reason::Depth.into());
            }
            if self.step(expansion, &mut mergers)? {
                self.checkpoint()?;
            }
        }
        Ok(())
    }

    /// Recovers the route, if there is one, and lets go of the states of a search that is over.
    fn finish(&mut self) -> Result<(), Halt> {
        let Position { tally, trail, .. } = &self.position;
        let phase = match (&tally.phase, &tally.goal) {
            (Phase::Reached, Some(goal)) => Phase::Solved(recover(goal, trail, (self.rules, self.store, self.team))?),
            (Phase::Exhausted, _) if self.is_changed => Phase::Exhausted,
            _ => return Ok(()),
        };
        self.position = Position::new(Tally { phase, ..std::mem::take(&mut self.position.tally) }, self.store);
        self.is_changed = true;
        Ok(())
    }

    /// Makes the next frontier, and says whether a checkpoint is due. If it fails, the position means what it did before.
    fn step(&mut self, expansion: &Expansion<'_>, mergers: &mut Mergers<'_>) -> Result<bool, Halt> {
        let Tally { bucket: Bucket { cost, .. }, depth, bound, states, .. } = self.position.tally;
        let team = self.team;
        let enough = if self.traits.method == Method::AStar { bound } else { depth + 1 };
        // A halt here ends the expansion at once, and so reaches the other processes.
        let _ = team.alarm.watch(|| self.tidy(mergers));
        self.show();
        let waiting = self.position.open.first_key_value().map(|(&bucket, waiting)| (bucket, waiting.depth));
        let workers = expansion.begin(Layer { run: Arc::clone(&self.position.frontier), cost, depth, enough }, waiting);

        let (mut next, mut frontier, mut runs) = (Expanded::default(), None, Vec::new());
        let merged = team.step(expansion, workers, &mut |reports| {
            runs = expansion.take_runs();
            next = self.choose_next(reports?, enough);
            let Some((best, _)) = next.best else { return Ok(Merged::default()) };
            self.return_memory(states);
            let states = frontier.insert(team.alarm.watch(|| self.merge(best, &runs, mergers))?).len;
            team.context.gauge().update(|pace| pace.has_merged = true);
            Ok(Merged { states, wants_checkpoint: self.wants_checkpoint(states) })
        })?;

        let tally = &mut self.position.tally;
        tally.goal = next.goal;
        let Some(((best, best_depth), frontier)) = next.best.zip(frontier) else {
            tally.phase = if tally.goal.is_some() { Phase::Reached } else { Phase::Exhausted };
            (self.position.open, self.position.seen, self.is_changed) = (BTreeMap::new(), Seen::default(), true);
            return Ok(self.position.tally.goal.is_some() && states >= WIDE_LAYER);
        };
        (tally.bucket, tally.depth, tally.bound) = (best, best_depth, bound.max(best.total));
        (tally.states, tally.cheapest_move) = (merged.iter().map(|merged| merged.states).sum(), next.cheapest_move);
        self.advance(frontier, runs, depth + 1);
        self.return_memory(states);
        Ok(merged.iter().any(|merged| merged.wants_checkpoint))
    }

    /// Adds all the processes' `reports` to what was known. There is no best bucket if the search is over.
    fn choose_next(&self, reports: Vec<Expanded>, enough: u64) -> Expanded {
        let Tally { goal, cheapest_move, .. } = &self.position.tally;
        let known = Expanded { best: None, goal: goal.clone(), cheapest_move: *cheapest_move };
        let all = reports.into_iter().fold(known, Expanded::and);
        let is_proved = |goal: &Reached, best: Bucket| goal.cost <= enough.max(best.total);
        let best = all.best.filter(|&(best, _)| !all.goal.as_ref().is_some_and(|goal| is_proved(goal, best)));
        Expanded { best, ..all }
    }

    /// The allocator would keep what a wide layer has freed, in pieces that may suit nothing later.
    fn return_memory(&self, states: u64) {
        if states >= WIDE_LAYER {
            self.team.context.review_memory();
        }
    }

    /// This process's states in `bucket` that are new.
    fn merge(&self, bucket: Bucket, made: &[(Bucket, Run)], mergers: &mut Mergers<'_>) -> Result<Run, Halt> {
        let waiting = self.position.open.get(&bucket).into_iter().flat_map(|waiting| &waiting.runs).map(Arc::as_ref);
        let runs: Vec<_> = made.iter().filter(|made| made.0 == bucket).map(|made| &made.1).chain(waiting).collect();
        let known = self.position.seen.known_to(bucket);
        mergers.merge(Job { runs: &runs, known: &known, kind: Kind::Closed, block_size: self.store.block_size() })
    }

    /// Takes the `frontier` that the tally now describes, and keeps the runs that were `made` for later buckets.
    fn advance(&mut self, frontier: Run, made: Vec<(Bucket, Run)>, made_depth: u64) {
        let Tally { bucket, states, .. } = self.position.tally;
        self.position.open.remove(&bucket);
        for (later, run) in made.into_iter().filter(|(later, run)| *later != bucket && run.len > 0) {
            if self.position.add_open(later, made_depth, run).len().is_multiple_of(MANY_RUNS) {
                self.crowded.push(later);
            }
        }
        let position = &mut self.position;
        position.frontier = Arc::new(frontier);
        position.is_frontier_in_trail = self.traits.method == Method::Count || states == 0;
        position.seen.add(bucket, &position.frontier);
        if self.traits.method == Method::Count && states > 0 {
            position.tally.layers.push(states);
        }
        if self.traits.method != Method::AStar && self.traits.is_reversible {
            position.seen.forget_before(bucket.total.saturating_sub(1));
        }
        (self.is_changed, self.unsaved_states) = (true, self.unsaved_states + position.frontier.len + 1);
        self.store.files.roll();
    }

    /// The work after a step that may fail. None of it changes what the position means.
    fn tidy(&mut self, mergers: &mut Mergers<'_>) -> Result<(), Halt> {
        let Position { tally, frontier, is_frontier_in_trail, open, seen, trail } = &mut self.position;
        if !*is_frontier_in_trail {
            trail.push(tally.bucket.cost, frontier, self.store)?;
            *is_frontier_in_trail = true;
        }
        seen.tidy(tally.bucket, tally.bound, self.store, mergers)?;
        while let Some(bucket) = self.crowded.pop() {
            let Some(waiting) = open.get_mut(&bucket) else { continue };
            let short: Vec<_> = waiting.runs.iter().map(Arc::as_ref).filter(|run| run.blocks.len() == 1).collect();
            if short.len() > 1 {
                let job = Job { runs: &short, known: &[], kind: Kind::Open, block_size: self.store.block_size() };
                let merged = mergers.merge(job)?;
                waiting.runs.retain(|run| run.blocks.len() != 1);
                waiting.runs.push(Arc::new(merged));
            }
        }
        Ok(())
    }

    fn show(&mut self) {
        let (tally, now) = (&self.position.tally, self.team.context.effort());
        // Narrow layers are over too soon to have a rate of their own.
        let since = if tally.states >= WIDE_LAYER { now } else { self.rate_since };
        if tally.states >= WIDE_LAYER || now.elapsed > since.elapsed + CHECKPOINT_TIME {
            self.rate_since = now;
        }
        self.team.context.gauge().show(tally.bucket.cost, tally.states, since, self.team.rank);
    }

    fn wants_checkpoint(&self, new_states: u64) -> bool {
        let context = self.team.context;
        self.folder.as_ref().is_some_and(|folder| {
            let due = context.threshold(CHECKPOINT_STATES) as u64 + folder.manifest_len();
            self.unsaved_states + new_states >= due || context.elapsed() >= self.saved_at + CHECKPOINT_TIME
        })
    }

    /// Does nothing without a folder, or after one has failed.
    fn checkpoint(&mut self) -> Result<(), Halt> {
        let Some(mut folder) = self.folder.take_if(|_| self.is_changed) else { return Ok(()) };
        folder.save(&self.position, &self.store.files, self.team)?;
        self.store.files.roll();
        (self.folder, self.is_changed) = (Some(folder), false);
        (self.unsaved_states, self.saved_at) = (0, self.team.context.elapsed());
        Ok(())
    }
}
