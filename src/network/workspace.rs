//! What a query works in. It is kept for the next, so that a query allocates only its answer.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Mutex, MutexGuard, TryLockError};

use super::front::Front;
use crate::Reason;
use crate::engine::Meter;
use crate::machine::lock;
use crate::puzzle::Key;

/// So many threads can query at once. Any more wait their turn.
const SLOTS: usize = 256;

/// A node at which a route may enter or leave the graph.
#[derive(Clone, Copy)]
pub(super) struct End {
    pub node: u32,
    /// The place of the start or the goal that it serves, and the cost between the two.
    pub owner: u32,
    pub cost: Key,
}

impl End {
    /// The end at which a route that was found begins or finishes.
    pub fn cheapest(ends: &[Self], is_its_node: impl Fn(u32) -> bool) -> Self {
        *ends.iter().filter(|end| is_its_node(end.node)).min_by_key(|end| end.cost).expect("the end of a route")
    }
}

/// A route, whose edges are in the workspace.
pub(super) struct Found {
    pub cost: Key,
    pub ends: [End; 2],
}

pub(super) struct Workspace {
    /// Of the search forwards, and of that backwards.
    pub fronts: [Front; 2],
    pub ends: [Vec<End>; 2],
    pub edges: Vec<u32>,
    pub pairs: Vec<[u32; 2]>,
    /// Each is a node, a target, and the cost from one to the other.
    pub buckets: Vec<(u32, u32, Key)>,
    pub row: Vec<Key>,
    /// The moves of the last route.
    pub last_length: usize,
}

/// On a line of the cache of its own, so that threads do not slow each other.
#[derive(Default)]
#[repr(align(128))]
struct Slot(Mutex<Option<Box<Workspace>>>);

/// A workspace for each thread that has queried at one time.
pub(super) struct Workspaces {
    slots: Vec<Slot>,
    nodes: usize,
}

impl Workspaces {
    pub fn new(nodes: usize) -> Self {
        Self { slots: (0..SLOTS).map(|_| Slot::default()).collect(), nodes }
    }

    pub fn bytes_of_one(&self) -> usize {
        2 * self.nodes * Front::BYTES_A_NODE
    }

    #[inline]
    pub fn with<T>(&self, query: impl FnOnce(&mut Workspace) -> T) -> T {
        query(self.take().as_mut().expect("a slot that was filled"))
    }

    /// A thread comes back to the slot that it had last, and so seldom meets another.
    fn take(&self) -> MutexGuard<'_, Option<Box<Workspace>>> {
        thread_local!(static LAST: AtomicUsize = const { AtomicUsize::new(0) });
        let last = LAST.with(|last| last.load(Relaxed));
        let try_slot = |slot: usize| match self.slots[slot].0.try_lock() {
            Ok(free) => Some((slot, free)),
            // Each query clears what it uses.
            Err(TryLockError::Poisoned(free)) => Some((slot, free.into_inner())),
            Err(TryLockError::WouldBlock) => None,
        };
        let free = std::iter::once(last).chain(0..SLOTS).find_map(try_slot);
        let (slot, mut taken) = free.unwrap_or_else(|| (last, lock(&self.slots[last].0)));
        LAST.with(|last| last.store(slot, Relaxed));
        taken.get_or_insert_with(|| {
            Box::new(Workspace {
                fronts: [self.nodes; 2].map(Front::new),
                ends: Default::default(),
                edges: Vec::new(),
                pairs: Vec::new(),
                buckets: Vec::new(),
                row: Vec::new(),
                last_length: 0,
            })
        });
        taken
    }
}

/// The meter of a query that runs under limits, if it does.
pub(crate) struct Pace<'a>(pub Option<Meter<'a>>);

impl Pace<'_> {
    /// Counts the expansion of a node with so many arcs.
    #[inline(always)]
    pub(super) fn expand(&mut self, arcs: usize) -> Result<(), Reason> {
        self.0.as_mut().map_or(Ok(()), |meter| meter.expand().map(|()| meter.generate(arcs)))
    }
}
