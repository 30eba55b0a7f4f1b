//! The loop of breadth-first search (Moore 1959). The table is the queue: states are expanded in the order of their ids.

use std::borrow::Cow;

use crate::Reason;
use crate::engine::Halt;
use crate::kernel::{Access, Batch, Budget, Indexing, NodeId, Outbox, Space, Table};

/// While the table is in the cache, new states are tested in groups this small at first, which wastes little beyond the
/// goal.
const SMALL_GROUP: usize = 8;
const SMALL_BATCH_BYTES: usize = 512;

/// The node that a state was first reached from.
pub(crate) type Parent = Option<NodeId>;

/// A whole search on one thread, or one shard of it.
pub(crate) struct BreadthFirst<Sp: Space> {
    space: Sp,
    table: Table<Sp::Layout, Parent>,
    /// The index of the next state to expand.
    next: usize,
    /// The index of the next state to test for a goal.
    untested: usize,
    /// The index at which the next layer begins.
    layer_end: usize,
    /// How many layers have been begun.
    layers: u64,
    /// The least cost of any move so far.
    cheapest_move: Option<Sp::Cost>,
    goal: Option<NodeId>,
}

impl<Sp: Space> BreadthFirst<Sp> {
    #[inline(always)]
    pub fn new(space: Sp, shards: usize) -> Self {
        let table = Table::shard(space.layout(), Indexing::Membership, shards, &space.budget());
        Self { space, table, next: 0, untested: 0, layer_end: 0, layers: 0, cheapest_move: None, goal: None }
    }

    pub fn table(&self) -> &Table<Sp::Layout, Parent> {
        &self.table
    }

    pub fn goal(&self) -> Option<NodeId> {
        self.goal
    }

    pub fn cheapest_move(&self) -> Option<Sp::Cost> {
        self.cheapest_move
    }

    /// The depth of the current layer.
    pub fn depth(&self) -> u64 {
        self.layers.saturating_sub(1)
    }

    /// Adds a state at which the search begins.
    #[inline(always)]
    pub fn add_root<O: Outbox<Sp::State, Parent>>(&mut self, state: Sp::State, outbox: &mut O) {
        if O::IS_LOCAL && self.table.has_direct_room() {
            self.table.insert_directly(Cow::Owned(state), None);
        } else {
            outbox.send(&self.table, Cow::Owned(state), None, |_| false);
        }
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
        let group_end = self.untested + SMALL_GROUP + self.untested.min(1 << 14) / 64;
        while !self.is_layer_done() && outbox.size() <= most_bytes && self.table.len() < group_end {
            match self.expand_next(outbox) {
                // The children in hand may hold the goal. The limit will say so again.
                Err(Halt::Stopped(Reason::Nodes)) if outbox.size() > 0 || self.untested < self.table.len() => break,
                expanded => expanded?,
            }
            self.next += 1;
        }
        Ok(())
    }

    #[inline(always)]
    fn expand_next<O: Outbox<Sp::State, Parent>>(&mut self, outbox: &mut O) -> Result<(), Halt> {
        let (id, table) = (NodeId::at(self.next), &self.table);
        let parent = Some(outbox.name(id));
        // Most moves can be undone, and comparing with one plain state is cheaper than a lookup that misses the cache.
        let looks_back = O::IS_LOCAL && !Table::<Sp::Layout, Parent>::OWNS_HEAP && table.is_large();
        let grandparent = looks_back.then(|| table.value(table.data()[id.index()]?).cloned()).flatten();
        let (space, cheapest_move) = (&mut self.space, &mut self.cheapest_move);
        Access::beside(
            &mut self.table,
            id,
            #[inline(always)]
            move |state, mut access| {
                space.successors(
                    state,
                    Sp::zero(),
                    #[inline(always)]
                    move |child, cost| {
                        if cheapest_move.is_none_or(|cheapest| cost < cheapest) {
                            std::hint::cold_path();
                            *cheapest_move = Some(cost);
                        }
                        if let Some(table) = access.direct::<_, O>() {
                            table.add_directly(child, parent);
                        } else if grandparent.as_ref() != Some(&*child) {
                            outbox.send(access.table(), child, parent, |_| false);
                        }
                    },
                )
            },
        )
    }

    /// Stores the children, and looks for a goal among all the new states.
    #[inline(always)]
    pub fn absorb(&mut self, batch: &mut Batch<Sp::State, Parent>) -> Result<(), Halt> {
        self.table.absorb(batch, (0, &self.space.budget()), |parent| parent, |_, _, _| {})?;
        for id in (std::mem::replace(&mut self.untested, self.table.len())..self.table.len()).map(NodeId::at) {
            self.space.check()?;
            if self.space.is_goal(&self.table.state(id)) {
                self.goal.get_or_insert(id);
                break;
            }
        }
        Ok(())
    }

    /// On one thread: the route to the goal.
    #[inline(always)]
    pub fn route(&self) -> Option<Vec<Sp::State>> {
        self.goal.map(|goal| self.table.route_to(goal, |&parent| parent))
    }
}
