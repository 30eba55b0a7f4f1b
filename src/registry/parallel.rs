//! One batch on several threads.
//!
//! Threads take runs of parents in order. Each expands its own, looks the children up without writing, and evaluates those
//! that are missing. The caller's thread then stores these, run by run. So ids, edges and counts are those of one thread.

use std::ops::Range;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};
use std::sync::{Mutex, PoisonError};

use super::pool::{Helpers, cores};
use super::sharing::{FOR_STALLS, Sharing};
use super::states::{Expanded, Known, Request, Span, States, Value, Wanted};
use super::{Edge, NodeId, Parent};
use crate::engine::{Context, Halt, Meter, Stopwatch, catch_panic};
use crate::puzzle::Key;

/// The most parents in a run.
const LONGEST_RUN: usize = 256;
/// A round ends once a thread holds this many bytes of states, since they count against no limit until they are stored.
const MOST_WAITING: usize = 1 << 20;

/// About how many cheap states fit in one core's cache.
const CACHED_STATES: usize = 1 << 17;
/// About how many states are dropped in a round.
const DROPPED_A_ROUND: usize = 1 << 14;

/// How many searches of this process could use more threads just now.
static SEARCHES: AtomicUsize = AtomicUsize::new(0);

/// Counts a search among those that share the cores.
pub(super) struct Searching(());

impl Searching {
    pub fn begin() -> Self {
        SEARCHES.fetch_add(1, Relaxed);
        Self(())
    }
}

impl Drop for Searching {
    fn drop(&mut self) {
        SEARCHES.fetch_sub(1, Relaxed);
    }
}

/// What one thread has done in a round.
#[repr(align(128))]
struct Lane {
    expanded: Expanded,
    /// Of the states that wait in the typed lane.
    values: Vec<Value>,
    runs: Vec<Run>,
    /// The id that each of those states got, and whether it was new.
    ids: Vec<(NodeId, bool)>,
}

struct Run {
    first_parent: usize,
    lane: usize,
    edges: Range<usize>,
    values: Range<usize>,
    ended: Result<(), Halt>,
}

pub(super) struct Parallel {
    /// The option. 0 means every core.
    threads: usize,
    sharing: Sharing,
    stopwatch: Stopwatch,
    helpers: Helpers,
    lanes: Vec<Mutex<Lane>>,
    runs: Vec<Run>,
    /// Which lane made the states from each index on, if they own a heap.
    makers: Vec<(usize, usize)>,
}

type Out<'o> = (&'o mut Expanded, &'o mut Known);

impl Parallel {
    /// A search that has expanded fewer nodes does not even read the clock.
    pub const FROM_NODES: usize = 64;

    pub fn new(threads: usize) -> Self {
        let (sharing, stopwatch, helpers) = (Sharing::new(&FOR_STALLS), Stopwatch::start(), Helpers::default());
        Self { threads, sharing, stopwatch, helpers, lanes: Vec::new(), runs: Vec::new(), makers: vec![(0, 0)] }
    }

    /// Expands the batch, on one thread unless more pay.
    pub fn expand(
        &mut self,
        states: &mut dyn States,
        (mut parents, request): (&[Parent<Key>], Request),
        (out, known): Out<'_>,
        meter: &mut Meter<'_>,
    ) -> Result<(), Halt> {
        // A test's small graphs are shared whether that pays or not.
        let is_forced = meter.context().threshold(usize::MAX) < usize::MAX;
        if !is_forced && self.sharing.skips_clock() {
            return self.expand_alone(states, (parents, request), (out, known), meter);
        }
        let (began, count, index_size) = (self.stopwatch.elapsed(), parents.len(), states.index_size());
        let free = self.thread_count().min(count);
        let threads = match () {
            () if is_forced => self.threads.max(2),
            () if self.sharing.pays(count, (free.max(2), known.len < CACHED_STATES), began) => free,
            () => 1,
        };
        if threads > 1 {
            while !parents.is_empty() {
                let done = self.round(states, (parents, request), threads, meter.context());
                self.merge(states, request.wanted, (out, known), meter.context())?;
                parents = &parents[done..];
            }
        } else {
            self.expand_alone(states, (parents, request), (out, known), meter)?;
        }
        // Rebuilding the index takes as long either way, and a batch that only gives costs is like no other.
        if states.index_size() == index_size && request.wanted != Wanted::Costs {
            self.sharing.note(threads > 1, (count, out.generated), began..self.stopwatch.elapsed());
        }
        Ok(())
    }

    fn expand_alone(
        &mut self,
        states: &mut dyn States,
        (parents, request): (&[Parent<Key>], Request),
        (out, known): Out<'_>,
        meter: &mut Meter<'_>,
    ) -> Result<(), Halt> {
        note_maker(&mut self.makers, states, known.len, 0);
        states.expand(parents, request, (out, known), meter)
    }

    /// Drops the states, each in the lane that made it. That is a fifth of some searches, and an allocator is quickest to
    /// take a block back on the thread that it gave it to.
    pub fn drop_states(&mut self, states: &mut dyn States) {
        while self.makers.len() > 1 {
            let mut count = 0;
            while let Some((first, lane)) = self.makers.pop_if(|_| count < DROPPED_A_ROUND) {
                count += states.give_back(first, lane);
            }
            let states = &*states;
            self.helpers.share(self.lanes.len(), &|lane| drop(catch_panic(|| states.clear_lane(lane))));
        }
    }

    /// This search's part of the cores.
    fn thread_count(&self) -> usize {
        let part = cores() / SEARCHES.load(Relaxed).max(1);
        if self.threads == 0 { part } else { part.min(self.threads) }
    }

    /// Fills the lanes, and says how many of the parents that took.
    fn round(
        &mut self,
        states: &mut dyn States,
        (parents, request): (&[Parent<Key>], Request),
        threads: usize,
        context: &Context,
    ) -> usize {
        if self.lanes.len() < threads {
            let lane = || Lane { expanded: Expanded::new(), values: Vec::new(), runs: Vec::new(), ids: Vec::new() };
            self.lanes.resize_with(threads, || Mutex::new(lane()));
            states.add_lanes(threads);
        }
        let (states, lanes, next, is_over) = (&*states, &self.lanes, AtomicUsize::new(0), AtomicBool::new(false));
        // Long runs keep duplicates on one thread, and short ones at the end let all finish together.
        let end_of = |first: usize| first + ((parents.len() - first) / (2 * threads)).clamp(1, LONGEST_RUN);
        let take = |first| (first < parents.len() && !is_over.load(Relaxed)).then(|| end_of(first));
        self.helpers.run(threads - 1, &|number| {
            let Lane { expanded, values, runs, .. } =
                &mut *lanes[number].lock().unwrap_or_else(PoisonError::into_inner);
            let mut meter = context.watch();
            while let Ok(first_parent) = next.fetch_update(Relaxed, Relaxed, take) {
                let (own, before) =
                    (&parents[first_parent..end_of(first_parent)], (expanded.edges.len(), values.len()));
                let waiting =
                    catch_panic(|| states.expand_in_lane(number, own, request, (expanded, values), &mut meter));
                let waiting = waiting.map_err(Halt::from).flatten();
                if !waiting.as_ref().is_ok_and(|&bytes| bytes < MOST_WAITING) {
                    is_over.store(true, Relaxed);
                }
                let (edges, values) = (before.0..expanded.edges.len(), before.1..values.len());
                runs.push(Run { first_parent, lane: number, edges, values, ended: waiting.map(drop) });
            }
        });
        next.into_inner()
    }

    /// Stores what waits in the lanes, in the order of the parents.
    fn merge(
        &mut self,
        states: &mut dyn States,
        wanted: Wanted,
        (out, known): Out<'_>,
        context: &Context,
    ) -> Result<(), Halt> {
        let stored = known.len;
        self.lanes.iter_mut().for_each(|lane| self.runs.append(&mut own(lane).runs));
        self.runs.sort_unstable_by_key(|run| run.first_parent);
        for run in self.runs.drain(..) {
            run.ended?;
            let Lane { expanded, values, ids, .. } = own(&mut self.lanes[run.lane]);
            note_maker(&mut self.makers, states, known.len, run.lane);
            states.merge(run.lane, run.values.len(), ids, context)?;
            for (&value, _) in values[run.values.clone()].iter().zip(&ids[run.values]).filter(|(_, id)| id.1) {
                known.push(value)?;
            }
            // Either kind of child is likely, so this does not branch on it.
            ids.push((NodeId::at(0), false));
            let mut kept = out.edges.len();
            out.edges.extend_from_slice(&expanded.edges[run.edges.clone()]);
            for &edge in &expanded.edges[run.edges] {
                let (id, is_new) = ids[edge.child.index().wrapping_sub(stored).min(ids.len() - 1)];
                let child = std::hint::select_unpredictable(edge.child.index() < stored, edge.child, id);
                out.edges[kept] = Edge { child, ..edge };
                kept += usize::from(is_new | (wanted == Wanted::AllEdges));
            }
            out.edges.truncate(kept);
            ids.pop();
        }
        for Lane { expanded, values, ids, .. } in self.lanes.iter_mut().map(own) {
            out.generated += std::mem::take(&mut expanded.generated);
            out.costs.add(std::mem::replace(&mut expanded.costs, Span::EMPTY));
            expanded.edges.clear();
            values.clear();
            ids.clear();
        }
        Ok(())
    }
}

fn note_maker(makers: &mut Vec<(usize, usize)>, states: &dyn States, first: usize, lane: usize) {
    if states.owns_heap() && makers.last().is_some_and(|&(_, last)| last != lane) {
        makers.push((first, lane));
    }
}

fn own(lane: &mut Mutex<Lane>) -> &mut Lane {
    lane.get_mut().unwrap_or_else(PoisonError::into_inner)
}
