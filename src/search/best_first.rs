//! The loop of best-first search: take the open node of least priority, stop if it is a goal, and otherwise expand it.
//!
//! A goal is accepted when it is taken, not when it is met, since a cheaper way to it may still be open. A closed node is
//! opened again when a cheaper way to it turns up, so a heuristic need not be consistent.
//!
//! A small search takes one node a step. A large one takes a batch, whose size depends on the search alone.

use super::dive::Dive;
use super::{Costs, Frontier, KeyCosts, Opens, Paths, Queue};
use crate::engine::{Context, Halt};
use crate::puzzle::CostKind;
use crate::registry::{Account, Budget, NodeId, Parent, Space};

/// One thread gains from batches once a search has met this many states, and its lookups miss the cache.
const BATCHES_FROM: usize = 1 << 14;
/// Threads gain from them sooner.
const SHARED_BATCHES_FROM: usize = 256;
/// A search that takes one node a step declares its bytes once in this many.
const NODES_AN_ACCOUNT: usize = 32;
/// A search looks past its least priority once that has risen this often. Until then ties are enough for a batch.
const FEW_RISES: usize = 64;
/// The nodes that it has taken early are at most one in this many of its work, and one in this many of its open nodes.
const EARLY_SHARE: usize = 32;
const OPEN_SHARE: usize = 4;
/// It stops taking any while it has had to reopen one node in this many.
const REOPENED_SHARE: usize = 64;

/// A best-first search. It is handed its space at each step, so it can be held between them.
#[derive(Clone)]
pub(crate) struct BestFirst<K: Costs, F> {
    pub frontier: F,
    pub paths: Paths<K>,
    /// The goal that was taken, with its priority.
    pub goal: Option<(K::Cost, NodeId)>,
    /// The least priority of a node that the limit on depth kept from being expanded.
    pub cut: Option<K::Cost>,
    /// The least priority of an open node, when last no node was waiting to be opened.
    pub least: Option<K::Cost>,
    /// How many nodes it has taken.
    pub taken: usize,
    batch: Vec<Parent<K::Cost>>,
    /// It takes batches once its space has more states than this.
    pub batches_from: usize,
    dive: Dive<K::Cost>,
    early: Option<Early<K::Cost>>,
    account: Account,
}

/// Where priorities seldom tie, a batch also takes nodes before their turn. That is wasted if the search ends first, or if a
/// cheaper way to one turns up.
#[derive(Clone)]
struct Early<C> {
    /// The greatest priority that has been taken.
    horizon: Option<C>,
    /// How many more may be taken early before the least priority has reached that.
    credit: usize,
    reopened: usize,
}

impl<K: Costs, F: Frontier<Cost = K::Cost>> BestFirst<K, F> {
    #[inline(always)]
    pub fn new(costs: K, frontier: F, budget: &impl Budget) -> Self {
        Self {
            frontier,
            paths: Paths::new(costs, budget.depth_limit()),
            goal: None,
            cut: None,
            least: None,
            taken: 0,
            batch: Vec::new(),
            batches_from: budget.threshold(BATCHES_FROM),
            dive: Dive::new(),
            early: None,
            account: Account::default(),
        }
    }

    /// Takes batches that threads can share, however many there are.
    pub fn suit_threads(&mut self, budget: &impl Budget) {
        self.batches_from = budget.threshold(SHARED_BATCHES_FROM);
        // A node that is taken early may be cut at a depth that a later way avoids.
        self.early = budget.depth_limit().is_none().then_some(Early { horizon: None, credit: 0, reopened: 0 });
    }

    #[inline(always)]
    fn takes_batches(&self, states: usize) -> bool {
        states > self.batches_from
    }

    /// Expands up to `most` of the best nodes, and says whether the search is over.
    #[inline(always)]
    pub fn step<S: Space<Cost = K::Cost>>(&mut self, space: &mut S, most: usize) -> Result<bool, Halt>
    where
        F: Opens<S>,
    {
        self.step_as(self.takes_batches(space.len()), space, most)
    }

    /// The same for a caller that decides whether it `is_batched`. If that never is, no code for batches is compiled.
    #[inline(always)]
    pub fn step_as<S: Space<Cost = K::Cost>>(
        &mut self,
        is_batched: bool,
        space: &mut S,
        most: usize,
    ) -> Result<bool, Halt>
    where
        F: Opens<S>,
    {
        let Some(least) = self.open_arrivals_as(is_batched, space)? else { return Ok(true) };
        if self.dive.is_stuck_at(least, self.taken) {
            self.frontier.sort_ties(&|node| self.paths.cost(node));
        }
        let Some(first) = self.take_parent(space, least) else { return Ok(self.goal.is_some()) };
        if is_batched {
            self.fill_batch(space, first, least, most);
            if self.goal.is_some() {
                return Ok(true);
            }
        }
        space.expand(if is_batched { &self.batch } else { std::slice::from_ref(&first) }, &mut self.paths)?;
        Ok(false)
    }

    /// Opens the nodes that are new or cheaper, and gives the least priority.
    #[inline(always)]
    pub fn open_arrivals<S: Space<Cost = K::Cost>>(&mut self, space: &mut S) -> Result<Option<K::Cost>, Halt>
    where
        F: Opens<S>,
    {
        self.open_arrivals_as(self.takes_batches(space.len()), space)
    }

    #[inline(always)]
    fn open_arrivals_as<S: Space<Cost = K::Cost>>(
        &mut self,
        is_batched: bool,
        space: &mut S,
    ) -> Result<Option<K::Cost>, Halt>
    where
        F: Opens<S>,
    {
        space.flush(&mut self.paths)?;
        if let Some(early) = self.early.as_mut().filter(|early| is_batched && early.horizon.is_some()) {
            early.reopened += self.paths.count_reopened();
        }
        // Open lists give the newest of equals first. Of a batch, that must be a child of the node that led it.
        self.paths.open_arrivals(
            is_batched,
            #[inline(always)]
            |node, cost| self.frontier.open(space, node, cost),
        )?;
        while let Some(node) = self.frontier.next_dominated() {
            self.paths.close(node);
        }
        if is_batched || self.taken % NODES_AN_ACCOUNT == NODES_AN_ACCOUNT - 1 {
            self.account.cover(self.paths.size() + self.frontier.extent().1, &space.budget())?;
        }
        self.least = self.frontier.least();
        Ok(self.least)
    }

    /// Closes the best open node and gives it with its priority, for a caller that then [expands](BestFirst::expand) it or not.
    #[inline(always)]
    pub fn take_next<S: Space<Cost = K::Cost>>(&mut self, space: &mut S) -> Result<Option<(K::Cost, NodeId)>, Halt>
    where
        F: Opens<S>,
    {
        loop {
            if !self.paths.has_arrivals()
                && self.takes_batches(space.len())
                && let Some(best) = self.least.and_then(|least| self.take_best(space, Some(least)))
            {
                return Ok(Some(best));
            }
            let Some(least) = self.open_arrivals(space)? else { return Ok(None) };
            if let Some(best) = self.take_best(space, Some(least)) {
                return Ok(Some(best));
            }
        }
    }

    #[inline(always)]
    pub fn expand(&mut self, space: &mut impl Space<Cost = K::Cost>, node: NodeId) -> Result<(), Halt> {
        space.expand(&[self.as_parent(node)], &mut self.paths)
    }

    #[inline(always)]
    fn as_parent(&self, node: NodeId) -> Parent<K::Cost> {
        Parent { node, before: None, cost: self.paths.cost(node) }
    }

    /// The next node of the `least` priority that is to be expanded. There is none once a goal has been taken.
    #[inline(always)]
    fn take_parent(&mut self, space: &mut impl Space<Cost = K::Cost>, least: K::Cost) -> Option<Parent<K::Cost>> {
        loop {
            let (priority, node) = self.take_best(space, Some(least))?;
            self.taken += 1;
            if space.is_goal(node) {
                self.goal = Some((priority, node));
                return None;
            } else if !self.paths.is_at_depth_limit(node) {
                return Some(self.as_parent(node));
            }
            self.cut = self.cut.filter(|&cut| cut <= priority).or(Some(priority));
        }
    }

    #[inline(never)]
    fn fill_batch(
        &mut self,
        space: &mut impl Space<Cost = K::Cost>,
        first: Parent<K::Cost>,
        least: K::Cost,
        most: usize,
    ) {
        let most = most.min(space.batch_limit());
        let most_ties = if self.frontier.dives() { most.min(self.dive.batch_size(self.taken - 1)) } else { most };
        self.batch.clear();
        self.batch.push(first);
        while self.batch.len() < most_ties
            && let Some(parent) = self.take_parent(space, least)
        {
            self.batch.push(parent);
        }
        self.dive.note((least, first.cost), self.batch.len(), self.taken);
        if self.early.is_some() && self.goal.is_none() && self.frontier.least().is_some_and(|next| next > least) {
            self.take_early(space, least, most);
        }
    }

    /// Adds nodes of later priorities to the batch, up to `most` in all.
    fn take_early(&mut self, space: &mut impl Space<Cost = K::Cost>, least: K::Cost, most: usize) {
        let Some(mut early) = self.early.take() else { return };
        let (ceiling, mut count) = (early.horizon.filter(|&horizon| horizon > least), early.credit);
        if ceiling.is_none() {
            let pays =
                self.dive.rises > space.budget().threshold(FEW_RISES) && early.reopened * REOPENED_SHARE <= self.taken;
            let share = space.budget().threshold(EARLY_SHARE).max(1);
            early.credit = if pays { (self.taken / share).min(self.frontier.extent().0 / OPEN_SHARE) } else { 0 };
            // The rest is for the children of these that come before the horizon.
            count = early.credit.div_ceil(2);
        }
        for _ in 0..count.min(most - self.batch.len()) {
            let Some((priority, node)) = self.take_best(space, ceiling) else { break };
            early.horizon = early.horizon.filter(|&horizon| horizon > priority).or(Some(priority));
            if space.is_goal(node) {
                self.paths.put_back(node);
                early.horizon = Some(priority);
                break;
            }
            (self.taken, early.credit) = (self.taken + 1, early.credit - 1);
            self.batch.push(self.as_parent(node));
        }
        self.early = Some(early);
    }

    /// Closes and gives the best open node, if its priority is at most `ceiling`.
    #[inline(always)]
    fn take_best(&mut self, space: &impl Space, ceiling: Option<K::Cost>) -> Option<(K::Cost, NodeId)> {
        loop {
            let priority = self.frontier.least().filter(|&least| ceiling.is_none_or(|ceiling| least <= ceiling))?;
            let node = self.frontier.pop()?;
            if space.misses_cache()
                && let Some(soon) = self.frontier.upcoming()
            {
                self.paths.prefetch(soon);
                space.prefetch(soon);
            }
            if self.paths.close(node) {
                return Some((priority, node));
            }
        }
    }
}

/// Dijkstra's search of a registry.
pub(crate) type UniformCost = BestFirst<KeyCosts, Queue>;

impl UniformCost {
    /// One that has no open node yet.
    pub fn by_cost(kind: CostKind, context: &Context) -> Self {
        Self::new(KeyCosts::new(kind), Queue::new(kind, &context), &context)
    }
}
