//! The boundary at which the puzzle's types end: what a registry asks of them, and what it gets back.

use std::any::Any;
use std::ops::Range;

use super::{Edge, Indexing, Keys, NodeId, Parent, Recycled, Role, Sampler, Sieve, try_push};
use crate::engine::{Context, Halt, Meter, Reason};
use crate::puzzle::{CostKind, Key};

/// What a search needs of its registry.
#[derive(Clone, Copy)]
pub(crate) struct Options {
    pub evaluation: Evaluation,
    pub indexing: Indexing,
    pub role: Role,
    pub uses_symmetry: bool,
    /// The most threads that may share a batch. 0 means every core.
    pub threads: usize,
}

impl Options {
    /// For a search on one thread that needs the id of each known state.
    #[inline]
    pub fn new(evaluation: Evaluation) -> Self {
        Self { evaluation, indexing: Indexing::Ids, role: Role::Forward, uses_symmetry: true, threads: 1 }
    }
}

/// What is asked of each state, once, when it is first met.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Evaluation {
    Nothing,
    /// Whether it is a goal.
    Goal,
    /// That, and its heuristic.
    Heuristic,
    /// That, and its guess.
    Guess,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Direction {
    Forward,
    Backward,
}

/// What an expansion is to give.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Wanted {
    AllEdges,
    /// The first edge to each new state, and the [`Span`] of all the costs.
    NewStates,
    /// Only that span. No child is stored.
    Costs,
}

#[derive(Clone, Copy)]
pub(super) struct Request {
    pub direction: Direction,
    pub wanted: Wanted,
}

/// The least and the greatest of some costs.
#[derive(Clone, Copy)]
pub(crate) struct Span {
    pub least: Key,
    pub greatest: Key,
}

impl Span {
    pub const EMPTY: Self = Self { least: Key::MAX, greatest: 0 };

    #[inline(always)]
    pub fn add(&mut self, other: Self) {
        if other.least < self.least || other.greatest > self.greatest {
            std::hint::cold_path();
            *self = Self { least: self.least.min(other.least), greatest: self.greatest.max(other.greatest) };
        }
    }
}

/// What one thread's expansions have given.
pub(super) struct Expanded {
    /// In the order of the parents, and then of their moves.
    pub edges: Vec<Edge<Key>>,
    pub generated: u64,
    pub costs: Span,
}

impl Expanded {
    #[inline]
    pub fn new() -> Self {
        Self { edges: Vec::new(), generated: 0, costs: Span::EMPTY }
    }

    /// Hears which node a child is. `tag` is its edge's place if all edges are wanted, and otherwise its parent's index.
    #[inline(always)]
    pub fn resolve(&mut self, wanted: Wanted, tag: u32, child: NodeId, is_new: bool) {
        if wanted == Wanted::AllEdges {
            self.edges[tag as usize].child = child;
        } else if is_new {
            self.edges.push(Edge { parent: NodeId::at(tag as usize), child, cost: 0 });
        }
    }
}

/// What the [`Evaluation`] of a state has found.
#[derive(Clone, Copy)]
pub(super) struct Value {
    /// [`Key::MAX`] for a dead end.
    pub estimate: Key,
    pub is_goal: bool,
}

/// The values of all the states.
pub(super) struct Known {
    pub len: usize,
    /// Empty while every estimate is 0.
    estimates: Keys,
    pub has_estimates: bool,
    /// In order.
    pub goals: Recycled<NodeId>,
}

impl Known {
    #[inline]
    pub fn new(kind: CostKind) -> Self {
        Self { len: 0, estimates: Keys::new(kind), has_estimates: false, goals: Recycled::default() }
    }

    #[inline(always)]
    pub fn push(&mut self, Value { estimate, is_goal }: Value) -> Result<(), Reason> {
        if self.has_estimates {
            self.estimates.push(estimate)?;
        } else if estimate != 0 {
            self.has_estimates = true;
            self.estimates.resize(self.len, 0).and_then(|()| self.estimates.push(estimate))?;
        }
        if is_goal {
            self.add_goal(NodeId::at(self.len))?;
        }
        self.len += 1;
        Ok(())
    }

    #[cold]
    pub fn add_goal(&mut self, node: NodeId) -> Result<(), Reason> {
        if self.goals.capacity() == 0 {
            self.goals = Recycled::new();
        }
        try_push(&mut self.goals, node)
    }

    #[inline(always)]
    pub fn estimate(&self, node: NodeId) -> Key {
        if self.has_estimates { self.estimates.get(node.index()) } else { 0 }
    }

    #[inline(always)]
    pub fn is_goal(&self, node: NodeId) -> bool {
        self.goals.first().is_some_and(|&first| first <= node) && self.goals.binary_search(&node).is_ok()
    }

    pub fn truncate(&mut self, len: usize) -> Result<(), Reason> {
        let goals = self.goals.partition_point(|goal| goal.index() < len);
        self.goals.truncate(goals);
        self.len = len;
        self.estimates.resize(if self.has_estimates { len } else { 0 }, 0)
    }

    #[inline]
    pub fn size(&self) -> usize {
        self.estimates.size() + size_of_val(&self.goals[..])
    }
}

/// The states of a route, whatever their type.
pub(crate) struct Trail(Box<dyn Any + Send>);

impl Trail {
    #[inline]
    pub fn new<S: Send + 'static>(states: Vec<S>) -> Self {
        Self(Box::new(states))
    }

    #[inline]
    pub fn into_states<S: 'static>(self) -> Vec<S> {
        *self.0.downcast().expect("a search has one type of state")
    }

    pub fn states<S: 'static>(&self) -> &[S] {
        self.0.downcast_ref::<Vec<S>>().expect("a search has one type of state")
    }
}

/// One puzzle's states. Each method is compiled for that puzzle, so they are few and do a batch of work each.
#[expect(private_interfaces, reason = "only the registry calls these")]
pub(crate) trait States: Facts + Send + Sync {
    /// Expands the parents on this thread, and stores and evaluates the new states.
    fn expand(
        &mut self,
        parents: &[Parent<Key>],
        request: Request,
        out: (&mut Expanded, &mut Known),
        meter: &mut Meter<'_>,
    ) -> Result<(), Halt>;

    fn as_dyn(&mut self) -> &mut dyn States;

    /// Makes room for this many threads, each of which has a *lane*.
    fn add_lanes(&mut self, count: usize);

    /// Expands the parents beside other threads. The states that are not stored yet wait in the lane, with ids that count on
    /// from the last, and their values are appended to `out`. Gives the bytes that are waiting.
    fn expand_in_lane(
        &self,
        lane: usize,
        parents: &[Parent<Key>],
        request: Request,
        out: (&mut Expanded, &mut Vec<Value>),
        meter: &mut Meter<'_>,
    ) -> Result<usize, Halt>;

    /// Stores the next `count` states of a lane, and appends each one's id and whether it is new.
    fn merge(
        &mut self,
        lane: usize,
        count: usize,
        ids: &mut Vec<(NodeId, bool)>,
        context: &Context,
    ) -> Result<(), Halt>;

    /// Whether the stored states own memory on the heap.
    fn owns_heap(&self) -> bool;

    /// Moves the states from the index `first` on to a lane, and counts them. The registry is then of no further use.
    fn give_back(&mut self, first: usize, lane: usize) -> usize;

    /// Drops the states in a lane.
    fn clear_lane(&self, lane: usize);

    /// A number that changes when the index is rebuilt.
    fn index_size(&self) -> usize;

    fn reindex(&mut self, indexing: Indexing, context: &Context) -> Result<(), Reason>;

    /// Forgets the states from the index `first` on, and stores those that are `kept` again, in that order.
    fn retain(&mut self, first: usize, kept: &[NodeId], known: &mut Known, meter: &mut Meter<'_>) -> Result<(), Halt>;

    /// As [`Sampler::sample`].
    fn sample(&self, sampler: &mut Sampler, node: NodeId, now: u64, context: &Context) -> Result<(), Halt>;

    /// Tests a dense index against the children of the first nodes, which were `expanded`.
    fn audit(&self, expanded: usize) -> Result<(), Halt>;

    fn prefetch(&self, node: NodeId);

    fn has_dominance(&self) -> bool;

    /// Says whether no state in the `sieve` dominates this node at its cost, and then adds it under the tag.
    fn sift(&self, sieve: &mut Sieve, applicant: (NodeId, Key, u32), context: &Context) -> Result<bool, Reason>;

    /// The heuristic, whatever the evaluation. [`Key::MAX`] for a dead end.
    fn heuristic(&self, node: NodeId) -> Key;

    /// The puzzle's own guess.
    fn guess(&self, node: NodeId) -> Key;

    /// The error for an `estimate` that cannot be added to the node's `cost`.
    fn overflow(&self, node: NodeId, cost: Key, estimate: Key) -> Halt;

    /// The states from a root to `last`, by the `parents`, and then those of `rest`.
    fn route(&self, parents: &[Option<NodeId>], last: NodeId, rest: &[NodeId]) -> Result<Trail, Reason>;

    /// As [`Context::offer_closest`].
    fn offer_closest(&self, route: Trail, context: &Context);
}

/// The children of one state, none of which has been stored.
#[derive(Default)]
pub(crate) struct Children {
    pub all: Vec<Child>,
    pub facts: Vec<u32>,
}

#[derive(Clone)]
pub(crate) struct Child {
    /// Its place among the moves.
    pub place: usize,
    pub cost: Key,
    /// Its guess, if the registry evaluates those. [`Key::MAX`] for a dead end.
    pub guess: Key,
    pub is_goal: bool,
    /// Its part of [`Children::facts`].
    pub facts: Range<usize>,
}

/// The part of [`States`] that is compiled only for a puzzle with features.
#[expect(private_interfaces, reason = "only the registry calls these")]
pub(crate) trait Facts {
    fn fact_count(&self) -> usize;

    /// Replaces `facts` with those of the node.
    fn facts(&self, node: NodeId, facts: &mut Vec<u32>) -> Result<(), Halt>;

    /// Replaces the children in `out`.
    fn list(&mut self, parent: Parent<Key>, out: &mut Children, meter: &mut Meter<'_>) -> Result<(), Halt>;

    /// Whether the child at this place in the last list is stored.
    fn is_stored(&self, place: usize) -> bool;

    /// Stores that child, and gives its id and whether it is new.
    fn keep(&mut self, place: usize, known: &mut Known, meter: &mut Meter<'_>) -> Result<(NodeId, bool), Halt>;
}
