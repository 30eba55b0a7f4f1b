//! The loop of breadth-first search (Moore 1959). The table is the queue: states are expanded in the order of their ids.

use std::borrow::Cow;

use crate::Reason;
use crate::engine::Halt;
use crate::kernel::{Batch, Budget, Indexing, NodeId, Outbox, Space, Table};

/// While the table is in the cache, a batch this small wastes the least work beyond the goal.
const SMALL_BATCH_BYTES: usize = 512;

/// The node that a state was first reached from.
pub(crate) type Parent = Option<NodeId>;

/// A goal, which need not have been stored.
pub(crate) struct Goal<S> {
    pub parent: Parent,
    pub state: S,
}

/// A whole search on one thread, or one shard of it.
pub(crate) struct BreadthFirst<Sp: Space> {
    space: Sp,
    table: Table<Sp::Layout, Parent>,
    /// The index of the next state to expand.
    next: usize,
    /// The index at which the next layer begins.
    layer_end: usize,
    /// How many layers have been begun.
    layers: u64,
    /// The least cost of any move so far.
    cheapest_move: Option<Sp::Cost>,
    goal: Option<Goal<Sp::State>>,
}

impl<Sp: Space> BreadthFirst<Sp> {
    #[inline(always)]
    pub fn new(space: Sp, shards: usize) -> Self {
        let table = Table::shard(space.layout(), Indexing::Membership, shards, &space.budget());
        Self { space, table, next: 0, layer_end: 0, layers: 0, cheapest_move: None, goal: None }
    }

    pub fn table(&self) -> &Table<Sp::Layout, Parent> {
        &self.table
    }

    pub fn goal(&self) -> Option<&Goal<Sp::State>> {
        self.goal.as_ref()
    }

    pub fn cheapest_move(&self) -> Option<Sp::Cost> {
        self.cheapest_move
    }

    /// The depth of the current layer.
    pub fn depth(&self) -> u64 {
        self.layers.saturating_sub(1)
    }

    /// Sends a state at which the search begins, and which is not a goal.
    #[inline(always)]
    pub fn send_root(&self, state: Sp::State, outbox: &mut impl Outbox<Sp::State, Parent>) {
        outbox.send(&self.table, Cow::Owned(state), None, |_| false);
    }

    /// On one thread: finishes the current layer and begins the next. Says whether the search is over.
    #[inline(always)]
    pub fn search_layer(&mut self, batch: &mut Batch<Sp::State, Parent>) -> Result<bool, Halt> {
        loop {
            self.expand(batch, self.table.batch_size().max(SMALL_BATCH_BYTES))?;
            self.absorb(batch)?;
            if self.goal.is_some() {
                return Ok(true);
            }
            if self.is_layer_done() {
                self.begin_layer();
                return Ok(self.is_layer_done());
            }
        }
    }

    /// Makes all the states that are not expanded the current layer.
    #[inline(always)]
    pub fn begin_layer(&mut self) {
        self.layer_end = self.table.len();
        self.layers += 1;
    }

    #[inline(always)]
    pub fn is_layer_done(&self) -> bool {
        self.next == self.layer_end
    }

    /// Expands states of the current layer until more than `most_bytes` of children have been sent.
    #[inline(always)]
    pub fn expand<O: Outbox<Sp::State, Parent>>(&mut self, outbox: &mut O, most_bytes: usize) -> Result<(), Halt> {
        if !self.is_layer_done() && self.space.budget().depth_limit().is_some_and(|limit| self.layers > limit) {
            return Err(Reason::Depth.into());
        }
        while !self.is_layer_done() && outbox.size() <= most_bytes {
            match self.expand_next(outbox) {
                // The children in hand may hold the goal. The limit will say so again.
                Err(Halt::Stopped(Reason::Nodes)) if outbox.size() > 0 => break,
                expanded => expanded?,
            }
            self.next += 1;
        }
        Ok(())
    }

    #[inline(always)]
    fn expand_next<O: Outbox<Sp::State, Parent>>(&mut self, outbox: &mut O) -> Result<(), Halt> {
        let (table, id) = (&self.table, NodeId::at(self.next));
        let parent = Some(outbox.name(id));
        // Most moves can be undone, and comparing with one state is cheaper than a lookup that misses the cache.
        let looks_back = O::IS_LOCAL && table.batch_size() > 0;
        let grandparent = table.data()[id.index()].filter(|_| looks_back).and_then(|id| table.value(id));
        let cheapest_move = &mut self.cheapest_move;
        self.space.successors(
            &table.state(id),
            Sp::zero(),
            #[inline(always)]
            move |child, cost| {
                if cheapest_move.is_none_or(|cheapest| cost < cheapest) {
                    std::hint::cold_path();
                    *cheapest_move = Some(cost);
                }
                if grandparent != Some(&*child) {
                    outbox.send(table, child, parent, |_| false);
                }
            },
        )
    }

    /// Stores the children that are new, and looks for a goal among them.
    #[inline(always)]
    pub fn absorb(&mut self, batch: &mut Batch<Sp::State, Parent>) -> Result<(), Halt> {
        let Self { space, table, goal, .. } = self;
        table.absorb(
            batch,
            (0, &space.budget()),
            |parent| parent,
            #[inline(always)]
            |table, child| {
                if child.is_new && goal.is_none() {
                    space.check()?;
                    let state = table.state(child.id);
                    if space.is_goal(&state) {
                        *goal = Some(Goal { parent: child.data, state: state.into_owned() });
                    }
                }
                Ok(())
            },
        )
    }

    /// On one thread: the route to the goal.
    #[inline(always)]
    pub fn take_route(&mut self) -> Option<Vec<Sp::State>> {
        let goal = self.goal.take()?;
        let mut route = self.table.route_to(goal.parent, |&parent| parent);
        route.push(goal.state);
        Some(route)
    }
}
