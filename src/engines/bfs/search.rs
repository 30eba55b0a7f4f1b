//! The loop of breadth-first search (Moore 1959). The table is the queue: states are expanded in the order of their ids.

use std::borrow::Cow;

use crate::Reason;
use crate::engine::Halt;
use crate::kernel::{Access, Batch, Budget, Indexing, Layout, NodeId, Outbox, Space, Table};

/// While the table is in the cache, new states are tested in groups this small at first, which wastes little beyond the
/// goal.
const SMALL_GROUP: usize = 8;
const SMALL_BATCH_BYTES: usize = 512;

/// The node that a state was first reached from.
pub(crate) type Parent = Option<NodeId>;

/// A whole search on one thread, or one shard of it. It is handed its space at each step, so it can be held between them.
#[derive(Clone)]
pub(crate) struct BreadthFirst<L: Layout, C> {
    table: Table<L, Parent>,
    /// The index of the next state to expand.
    next: usize,
    /// The index of the next state to test for a goal.
    untested: usize,
    /// The index at which the next layer begins.
    layer_end: usize,
    /// How many layers have been begun.
    layers: u64,
    /// The least cost of any move so far.
    cheapest_move: Option<C>,
    goal: Option<NodeId>,
}

impl<L: Layout, C: Copy + PartialOrd> BreadthFirst<L, C> {
    #[inline(always)]
    pub fn new(layout: L, budget: &impl Budget, shards: usize) -> Self {
        let table = Table::shard(layout, Indexing::Membership, shards, budget);
        Self { table, next: 0, untested: 0, layer_end: 0, layers: 0, cheapest_move: None, goal: None }
    }

    pub fn table(&self) -> &Table<L, Parent> {
        &self.table
    }

    pub fn goal(&self) -> Option<NodeId> {
        self.goal
    }

    pub fn cheapest_move(&self) -> Option<C> {
        self.cheapest_move
    }

    /// How many states have been expanded, which is also the index of the next.
    #[inline(always)]
    pub fn expanded(&self) -> usize {
        self.next
    }

    /// How many layers have been begun.
    pub fn layers(&self) -> u64 {
        self.layers
    }

    /// The depth of the current layer.
    pub fn depth(&self) -> u64 {
        self.layers.saturating_sub(1)
    }

    /// Adds a state at which the search begins.
    #[inline(always)]
    pub fn add_root<O: Outbox<L::State, Parent>>(&mut self, state: L::State, outbox: &mut O) {
        if O::IS_LOCAL && self.table.has_direct_room() {
            self.table.insert_directly(Cow::Owned(state), None);
        } else {
            outbox.send(&self.table, Cow::Owned(state), None, |_| false);
        }
    }

    /// On one thread: expands a group of at most `nodes` states and absorbs their children. Says whether the search is over.
    #[inline(always)]
    pub fn step(
        &mut self,
        space: &mut impl Space<State = L::State, Cost = C>,
        batch: &mut Batch<L::State, Parent>,
        nodes: usize,
    ) -> Result<bool, Halt> {
        self.expand(space, batch, self.table.batch_size().max(SMALL_BATCH_BYTES), nodes)?;
        self.absorb(space, batch)?;
        if self.goal.is_none() && self.is_layer_done() {
            self.begin_layer();
        }
        Ok(self.goal.is_some() || self.is_layer_done())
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

    /// Expands states of the current layer until more than `most_bytes` of children have been sent, and at most `nodes`.
    #[inline(always)]
    pub fn expand(
        &mut self,
        space: &mut impl Space<State = L::State, Cost = C>,
        outbox: &mut impl Outbox<L::State, Parent>,
        most_bytes: usize,
        nodes: usize,
    ) -> Result<(), Halt> {
        if !self.is_layer_done() && space.budget().depth_limit().is_some_and(|limit| self.layers > limit) {
            return Err(Reason::Depth.into());
        }
        let group_end = self.untested + SMALL_GROUP + self.untested.min(1 << 14) / 64;
        let end = self.layer_end.min(self.next.saturating_add(nodes));
        while self.next < end && outbox.size() <= most_bytes && self.table.len() < group_end {
            match self.expand_next(space, outbox) {
                // The children in hand may hold the goal. The limit will say so again.
                Err(Halt::Stopped(Reason::Nodes)) if outbox.size() > 0 || self.untested < self.table.len() => break,
                expanded => expanded?,
            }
        }
        Ok(())
    }

    /// Stores or sends the children of the next state.
    #[inline(always)]
    pub fn expand_next<Sp: Space<State = L::State, Cost = C>, O: Outbox<L::State, Parent>>(
        &mut self,
        space: &mut Sp,
        outbox: &mut O,
    ) -> Result<(), Halt> {
        let (id, table) = (NodeId::at(self.next), &self.table);
        let parent = Some(outbox.name(id));
        // Most moves can be undone, and comparing with one plain state is cheaper than a lookup that misses the cache.
        let looks_back = O::IS_LOCAL && !Table::<L, Parent>::OWNS_HEAP && table.is_large();
        let grandparent = looks_back.then(|| table.value(table.data()[id.index()]?).cloned()).flatten();
        let cheapest_move = &mut self.cheapest_move;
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
        )?;
        self.next += 1;
        Ok(())
    }

    /// Stores the children, and looks for a goal among all the new states.
    #[inline(always)]
    pub fn absorb(
        &mut self,
        space: &mut impl Space<State = L::State, Cost = C>,
        batch: &mut Batch<L::State, Parent>,
    ) -> Result<(), Halt> {
        self.table.absorb(batch, (0, &space.budget()), |parent| parent, |_, _, _| {})?;
        for id in (std::mem::replace(&mut self.untested, self.table.len())..self.table.len()).map(NodeId::at) {
            space.check()?;
            if space.is_goal(&self.table.state(id)) {
                self.goal.get_or_insert(id);
                break;
            }
        }
        Ok(())
    }

    /// Lists the moves of the rest of the layer only for their costs.
    pub fn price_layer(&mut self, space: &mut impl Space<State = L::State, Cost = C>, zero: C) -> Result<(), Halt> {
        for id in (self.next..self.layer_end).map(NodeId::at) {
            space.successors(&self.table.state(id), zero, |_, cost| {
                self.cheapest_move = self.cheapest_move.filter(|&cheapest| cheapest <= cost).or(Some(cost));
            })?;
        }
        Ok(())
    }

    /// On one thread: the states from a root to this one.
    #[inline(always)]
    pub fn route_to(&self, id: NodeId) -> Vec<L::State> {
        self.table.route_to(id, |&parent| parent)
    }

    pub fn try_route_to(&self, id: NodeId) -> Result<Vec<L::State>, Reason> {
        self.table.try_route_to(id, |&parent| parent)
    }
}
