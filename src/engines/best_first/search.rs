//! The loop of best-first search: take the open node of least priority, stop if it is a goal, and otherwise expand it.
//!
//! A goal is tested when it is taken, not when it is met, since a cheaper way to it may still be open. A closed node is
//! opened again when a cheaper way to it turns up, so a heuristic need not be consistent.

use crate::engine::Halt;
use crate::kernel::{Arrival, Batch, Layout, NodeId, Outbox, Paths, Reached, Space};

/// An open list, and the function that gives each node its priority there.
pub(crate) trait Frontier<L: Layout, C> {
    type Priority: Copy + Ord;

    /// Adds the node, unless it is a dead end.
    fn open(&mut self, node: Reached<'_, L, C>) -> Result<(), Halt>;

    fn least(&mut self) -> Option<Self::Priority>;

    /// Takes a node of the least priority. It may have been closed since it was added.
    fn pop(&mut self) -> Option<NodeId>;

    /// A node whose turn is likely to come soon.
    #[inline(always)]
    fn upcoming(&self) -> Option<NodeId> {
        None
    }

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

/// A whole search on one thread, or one shard of it.
pub(crate) struct BestFirst<Sp: Space, F: Frontier<Sp::Layout, Sp::Cost>> {
    space: Sp,
    pub frontier: F,
    pub paths: Paths<Sp::Layout, Sp::Cost>,
    /// The best goal that was taken, with its priority.
    pub goal: Option<(F::Priority, NodeId)>,
    /// The least priority of a node that the limit on depth kept from being expanded.
    pub cut: Option<F::Priority>,
    /// The least priority of an open node, when last no child was waiting to be absorbed.
    pub least: Option<F::Priority>,
}

impl<Sp: Space, F: Frontier<Sp::Layout, Sp::Cost>> BestFirst<Sp, F> {
    /// If it never `reopens`, the first way to each state stands.
    #[inline(always)]
    pub fn new(space: Sp, frontier: F, reopens: bool, shards: usize) -> Self {
        let paths = Paths::new(space.layout(), &space.budget(), shards, reopens);
        Self { space, frontier, paths, goal: None, cut: None, least: None }
    }

    /// On one thread: absorbs the last step's children and expands the best nodes. Says whether the search is over.
    ///
    /// A small search takes one node a step. A large one takes a batch of them, all of the least priority, which a search
    /// that took them one by one could have taken too.
    #[inline(always)]
    pub fn step(&mut self, batch: &mut Batch<Sp::State, Arrival<Sp::Cost>>) -> Result<bool, Halt> {
        self.absorb(batch)?;
        self.least = self.frontier.least();
        let Some(ceiling) = self.least else { return Ok(true) };
        self.expand(batch, Quota { ceiling, nodes: usize::MAX, bytes: self.paths.table().batch_size() })?;
        Ok(self.goal.is_some())
    }

    /// Stores the children, and opens those that are new or cheaper.
    #[inline(always)]
    pub fn absorb(&mut self, batch: &mut Batch<Sp::State, Arrival<Sp::Cost>>) -> Result<(), Halt> {
        let Self { space, frontier, paths, .. } = self;
        paths.relax(
            space,
            (batch, frontier.size()),
            #[inline(always)]
            |node| frontier.open(node),
        )
    }

    /// Takes open nodes in order and sends their children, until it takes a goal or has used its quota.
    #[inline(always)]
    pub fn expand(
        &mut self,
        outbox: &mut impl Outbox<Sp::State, Arrival<Sp::Cost>>,
        quota: Quota<F::Priority>,
    ) -> Result<(), Halt> {
        for _ in 0..quota.nodes {
            let Some((priority, id)) = self.take_best(quota.ceiling) else { break };
            if quota.bytes > 0 {
                self.frontier.upcoming().inspect(|soon| self.paths.table().prefetch(soon.index(), true));
            }
            let (is_cut, mut is_goal) = (self.paths.is_at_depth_limit(id), false);
            self.paths.expand_if(&mut self.space, id, outbox, |space, state| {
                is_goal = space.is_goal(state);
                !is_goal && !is_cut
            })?;
            if is_goal {
                self.goal = Some((priority, outbox.name(id)));
                break;
            }
            if is_cut {
                self.cut = Some(self.cut.map_or(priority, |cut| cut.min(priority)));
            }
            if self.paths.is_due(outbox, quota.bytes) {
                break;
            }
        }
        Ok(())
    }

    /// Closes and returns the best open node, if its priority is at most `ceiling`.
    #[inline(always)]
    fn take_best(&mut self, ceiling: F::Priority) -> Option<(F::Priority, NodeId)> {
        loop {
            let priority = self.frontier.least().filter(|&least| least <= ceiling)?;
            let id = self.frontier.pop()?;
            if self.paths.close(id) {
                return Some((priority, id));
            }
        }
    }
}
