//! The loop of best-first search: take the open node of least priority, stop if it is a goal, and otherwise expand it.
//!
//! A goal is tested when it is taken, not when it is met, since a cheaper way to it may still be open. A closed node is
//! opened again when a cheaper way to it turns up, so a heuristic need not be consistent.

use super::dive::Dive;
use crate::engine::Halt;
use crate::kernel::{Arrival, Batch, Budget, Layout, NodeId, Outbox, Paths, Reached, Space};

/// An open list, and the function that gives each node its priority there.
pub(crate) trait Frontier<L: Layout, C> {
    type Priority: Copy + PartialOrd;

    /// Adds the node, unless it is a dead end.
    fn open(&mut self, node: Reached<'_, L, C>) -> Result<(), Halt>;

    fn least(&mut self) -> Option<Self::Priority>;

    /// Takes a node of the priority that `least` has just given. It may have been closed since it was added.
    fn pop(&mut self) -> Option<NodeId>;

    /// A node whose turn is likely to come soon.
    #[inline(always)]
    fn upcoming(&self) -> Option<NodeId> {
        None
    }

    /// Puts the nodes of the least priority in order of `cost`, the greatest first, unless it keeps them so by itself.
    fn sort_ties(&mut self, _cost: &dyn Fn(NodeId) -> C) {}

    /// The bytes that it holds.
    #[inline(always)]
    fn size(&self) -> usize {
        0
    }
}

/// How much one call of [`BestFirst::expand`] may do.
pub(crate) struct Quota<K> {
    /// The greatest priority to take.
    pub ceiling: K,
    pub nodes: usize,
    /// It ends once it has sent more than this.
    pub bytes: usize,
}

/// A whole search on one thread, or one shard of it. It is handed its space at each step, so it can be held between them.
#[derive(Clone)]
pub(crate) struct BestFirst<L: Layout, C, F: Frontier<L, C>> {
    pub frontier: F,
    pub paths: Paths<L, C>,
    /// The best goal that was taken, with its priority.
    pub goal: Option<(F::Priority, NodeId)>,
    /// The least priority of a node that the limit on depth kept from being expanded.
    pub cut: Option<F::Priority>,
    /// The least priority of an open node, when last no child was waiting to be absorbed.
    pub least: Option<F::Priority>,
    /// How many nodes [`expand`](BestFirst::expand) has taken.
    pub taken: usize,
    dive: Dive<F::Priority, C>,
}

impl<L: Layout, C: Copy + PartialOrd, F: Frontier<L, C>> BestFirst<L, C, F> {
    /// If it never `reopens`, the first way to each state stands.
    #[inline(always)]
    pub fn new(layout: L, budget: &impl Budget, frontier: F, reopens: bool, shards: usize) -> Self {
        let paths = Paths::new(layout, budget, shards, reopens);
        Self { frontier, paths, goal: None, cut: None, least: None, taken: 0, dive: Dive::new() }
    }

    /// On one thread: absorbs the last step's children and expands up to `nodes` of the best nodes. Says whether the
    /// search is over.
    ///
    /// A small search takes one node a step. A large one takes a batch of them, all of the least priority, unless it
    /// is [diving](Dive).
    #[inline(always)]
    pub fn step(
        &mut self,
        space: &mut impl Space<State = L::State, Cost = C>,
        batch: &mut Batch<L::State, Arrival<C>>,
        nodes: usize,
    ) -> Result<bool, Halt> {
        self.absorb(space, batch)?;
        self.least = self.frontier.least();
        let Some(ceiling) = self.least else { return Ok(true) };
        if self.dive.is_stuck_at(ceiling, self.taken) {
            self.frontier.sort_ties(&|id| self.paths.cost(id));
        }
        let (before, bytes) = (self.taken, self.paths.table().batch_size());
        let nodes = if bytes > 0 { nodes.min(self.dive.batch_size(before)) } else { nodes };
        if let Some(first) = self.expand(space, batch, Quota { ceiling, nodes, bytes })?.filter(|_| bytes > 0) {
            self.dive.note((ceiling, self.paths.cost(first)), self.taken - before, self.taken);
        }
        Ok(self.goal.is_some())
    }

    /// On one thread: closes the best open node and returns it with its priority, for a caller that expands it itself.
    #[inline(always)]
    pub fn take_next(
        &mut self,
        space: &mut impl Space<State = L::State, Cost = C>,
        batch: &mut Batch<L::State, Arrival<C>>,
    ) -> Result<Option<(F::Priority, NodeId)>, Halt> {
        loop {
            if !self.paths.is_due(batch, self.paths.table().batch_size())
                && let Some(best) = self.least.and_then(|ceiling| self.take_best(ceiling))
            {
                return Ok(Some(best));
            }
            self.absorb(space, batch)?;
            self.least = self.frontier.least();
            if self.least.is_none() {
                return Ok(None);
            }
        }
    }

    /// Stores the children, and opens those that are new or cheaper.
    #[inline(always)]
    pub fn absorb(
        &mut self,
        space: &mut impl Space<State = L::State, Cost = C>,
        batch: &mut Batch<L::State, Arrival<C>>,
    ) -> Result<(), Halt> {
        let Self { frontier, paths, .. } = self;
        paths.relax(
            space,
            (batch, frontier.size()),
            #[inline(always)]
            |node| frontier.open(node),
        )
    }

    /// Takes open nodes in order and sends their children, until it takes a goal or has used its quota. Returns the first.
    #[inline(always)]
    pub fn expand(
        &mut self,
        space: &mut impl Space<State = L::State, Cost = C>,
        outbox: &mut impl Outbox<L::State, Arrival<C>>,
        quota: Quota<F::Priority>,
    ) -> Result<Option<NodeId>, Halt> {
        let mut first = None;
        for _ in 0..quota.nodes {
            let Some((priority, id)) = self.take_best(quota.ceiling) else { break };
            first = first.or(Some(id));
            self.taken += 1;
            let (is_cut, mut is_goal) = (self.paths.is_at_depth_limit(id), false);
            self.paths.expand_if(space, id, outbox, |space, state| {
                is_goal = space.is_goal(state);
                !is_goal && !is_cut
            })?;
            if is_goal {
                self.goal = Some((priority, outbox.name(id)));
                break;
            }
            if is_cut && self.cut.is_none_or(|cut| priority < cut) {
                self.cut = Some(priority);
            }
            if self.paths.is_due(outbox, quota.bytes) {
                break;
            }
        }
        Ok(first)
    }

    /// Closes and returns the best open node, if its priority is at most `ceiling`.
    #[inline(always)]
    fn take_best(&mut self, ceiling: F::Priority) -> Option<(F::Priority, NodeId)> {
        loop {
            let priority = self.frontier.least().filter(|&least| least <= ceiling)?;
            let id = self.frontier.pop()?;
            if self.paths.table().is_large() {
                self.frontier.upcoming().inspect(|soon| self.paths.table().prefetch(soon.index(), true));
            }
            if self.paths.close(id) {
                return Some((priority, id));
            }
        }
    }
}
