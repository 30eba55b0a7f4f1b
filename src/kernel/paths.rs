//! The cheapest known way to each state, and which states are still to expand.

use std::borrow::Cow;

use super::layout::Layout;
use super::{Access, Batch, Budget, Indexing, NodeId, Outbox, Space, Table};
use crate::engine::{Halt, Reason};

#[derive(Clone, Copy)]
pub(crate) struct Node<C> {
    pub parent: Option<NodeId>,
    pub cost: C,
}

/// A way to a state.
#[derive(Clone, Copy)]
pub(crate) struct Arrival<C> {
    parent: Option<NodeId>,
    cost: C,
    depth: u32,
}

impl<C> Arrival<C> {
    #[inline(always)]
    fn node(self) -> Node<C> {
        Node { parent: self.parent, cost: self.cost }
    }
}

/// A node that has just been opened.
pub(crate) struct Reached<'t, L: Layout, C> {
    table: &'t Table<L, Node<C>>,
    pub id: NodeId,
    pub cost: C,
}

impl<L: Layout, C> Reached<'_, L, C> {
    #[inline(always)]
    pub fn state(&self) -> Cow<'_, L::State> {
        self.table.state(self.id)
    }

    /// The same state in another search of the same layout.
    #[inline(always)]
    pub fn find_in(&self, other: &Paths<L, C>) -> Option<NodeId> {
        other.table.find_from(self.table, self.id)
    }
}

/// An expansion stores its children or sends them to an outbox, and [`relax`](Paths::relax) then opens their nodes.
#[derive(Clone)]
pub(crate) struct Paths<L: Layout, C> {
    table: Table<L, Node<C>>,
    /// A node that was improved is in the open list twice, and only its first turn counts.
    open: Bits,
    arrivals: Arrivals<C>,
}

/// What has come into the table since nodes were last opened.
#[derive(Clone)]
struct Arrivals<C> {
    /// The index at which the new nodes begin.
    first_new: usize,
    /// Older nodes that were reached more cheaply.
    improved: Vec<NodeId>,
    /// Whether a cheaper way to a known state is taken.
    reopens: bool,
    depth_limit: Option<u64>,
    /// Of every node, but kept only under a limit.
    depths: Vec<u32>,
    /// Kept only for a space that [asks](Space::KEEPS_TIES).
    ties: Vec<(NodeId, Node<C>)>,
}

impl<C: Copy> Arrivals<C> {
    /// Records the way to a node that is new, or that it makes cheaper.
    #[inline(always)]
    fn note<Sp: Space<Cost = C>>(&mut self, nodes: &mut [Node<C>], (id, is_new): (NodeId, bool), way: Arrival<C>) {
        if !is_new {
            let node = &mut nodes[id.index()];
            if !(Sp::beats(way.cost, node.cost) && self.reopens) {
                if Sp::KEEPS_TIES && !Sp::beats(node.cost, way.cost) {
                    self.ties.push((id, way.node()));
                }
                return;
            }
            *node = way.node();
            if id.index() < self.first_new {
                self.improved.push(id);
            }
        }
        if self.depth_limit.is_some() {
            self.set_depth(id, way.depth);
        }
    }

    #[cold]
    fn set_depth(&mut self, id: NodeId, depth: u32) {
        self.depths.resize(self.depths.len().max(id.index() + 1), 0);
        self.depths[id.index()] = depth;
    }
}

impl<L: Layout, C: Copy + PartialOrd> Paths<L, C> {
    #[inline(always)]
    pub fn new(layout: L, budget: &impl Budget, shards: usize, reopens: bool) -> Self {
        let depth_limit = budget.depth_limit();
        Self {
            table: Table::shard(layout, Indexing::Ids, shards, budget),
            open: Bits::default(),
            arrivals: Arrivals {
                first_new: 0,
                improved: Vec::new(),
                reopens,
                depth_limit,
                depths: Vec::new(),
                ties: Vec::new(),
            },
        }
    }

    #[inline(always)]
    pub fn table(&self) -> &Table<L, Node<C>> {
        &self.table
    }

    pub fn into_table(self) -> Table<L, Node<C>> {
        self.table
    }

    /// Each way that was as cheap as the best to its node when it arrived, other than the node's own.
    pub fn take_ties(&mut self) -> Vec<(NodeId, Node<C>)> {
        std::mem::take(&mut self.arrivals.ties)
    }

    #[inline(always)]
    pub fn cost(&self, id: NodeId) -> C {
        self.table.data()[id.index()].cost
    }

    #[inline]
    pub fn route_to(&self, id: NodeId) -> Vec<L::State> {
        self.table.route_to(id, |node| node.parent)
    }

    /// The same, unless the machine has no room for it.
    pub fn try_route_to(&self, id: NodeId) -> Result<Vec<L::State>, Reason> {
        self.table.try_route_to(id, |node| node.parent)
    }

    /// Adds a state at which the search begins.
    #[inline(always)]
    pub fn add_root<O: Outbox<L::State, Arrival<C>>>(&mut self, state: L::State, zero: C, outbox: &mut O) {
        let way = Arrival { parent: None, cost: zero, depth: 0 };
        if O::IS_LOCAL && self.table.has_direct_room() && self.arrivals.depth_limit.is_none() {
            self.table.insert_directly(Cow::Owned(state), way.node());
        } else {
            outbox.send(&self.table, Cow::Owned(state), way, |_| true);
        }
    }

    /// Closes the node, and says whether it was open.
    #[inline(always)]
    pub fn close(&mut self, id: NodeId) -> bool {
        self.open.take(id.index())
    }

    /// Whether the limit on depth forbids the node's children.
    #[inline(always)]
    pub fn is_at_depth_limit(&self, id: NodeId) -> bool {
        self.arrivals.depth_limit.is_some_and(|limit| u64::from(self.arrivals.depths[id.index()]) >= limit)
    }

    /// Whether it is time to [`relax`](Paths::relax), where an outbox is full beyond `most_bytes`.
    #[inline(always)]
    pub fn is_due(&self, outbox: &impl Outbox<L::State, Arrival<C>>, most_bytes: usize) -> bool {
        self.arrivals.first_new < self.table.len() || !self.arrivals.improved.is_empty() || outbox.size() > most_bytes
    }

    /// Stores or sends the children of a node.
    #[inline(always)]
    pub fn expand<Sp: Space<State = L::State, Cost = C>>(
        &mut self,
        space: &mut Sp,
        id: NodeId,
        outbox: &mut impl Outbox<L::State, Arrival<C>>,
    ) -> Result<(), Halt> {
        self.expand_if(space, id, outbox, |_, _| true)
    }

    /// The same if its state `is_wanted`, so that a packed one is unpacked only once.
    #[inline(always)]
    pub fn expand_if<Sp: Space<State = L::State, Cost = C>, O: Outbox<L::State, Arrival<C>>>(
        &mut self,
        space: &mut Sp,
        id: NodeId,
        outbox: &mut O,
        is_wanted: impl FnOnce(&mut Sp, &L::State) -> bool,
    ) -> Result<(), Halt> {
        let (parent, so_far, arrivals) = (Some(outbox.name(id)), self.cost(id), &mut self.arrivals);
        let depth = arrivals.depths.get(id.index()).map_or(0, |depth| depth + 1);
        Access::beside(
            &mut self.table,
            id,
            #[inline(always)]
            move |state, mut access| {
                if !is_wanted(space, state) {
                    return Ok(());
                }
                space.successors(
                    state,
                    so_far,
                    #[inline(always)]
                    move |child, cost| {
                        let way = Arrival { parent, cost, depth };
                        if let Some(table) = access.direct::<_, O>() {
                            let found = table.insert_directly(child, way.node());
                            arrivals.note::<Sp>(table.data_mut(), found, way);
                        } else {
                            let improves = |known: &Node<C>| {
                                if Sp::KEEPS_TIES { !Sp::beats(known.cost, cost) } else { Sp::beats(cost, known.cost) }
                            };
                            outbox.send(access.table(), child, way, improves);
                        }
                    },
                )
            },
        )
    }

    /// Absorbs the batch, opens each node that is new or cheaper, and tells `opened`. `open_bytes` are counted too.
    #[inline(always)]
    pub fn relax<Sp: Space<State = L::State, Cost = C>>(
        &mut self,
        space: &mut Sp,
        (batch, open_bytes): (&mut Batch<L::State, Arrival<C>>, usize),
        mut opened: impl FnMut(Reached<'_, L, C>) -> Result<(), Halt>,
    ) -> Result<(), Halt> {
        let Self { table, open, arrivals } = self;
        let tie_bytes = if Sp::KEEPS_TIES { size_of_val(&arrivals.ties[..]) } else { 0 };
        let other_bytes = open_bytes + tie_bytes + size_of_val(&arrivals.depths[..]) + table.len() / 8;
        table.absorb(
            batch,
            (other_bytes, &space.budget()),
            Arrival::node,
            #[inline(always)]
            |table, found, way| arrivals.note::<Sp>(table.data_mut(), found, way),
        )?;
        let mut new = std::mem::replace(&mut arrivals.first_new, table.len())..table.len();
        // Open lists give the newest of equals first. Of a large batch, that must be a child of the node that led it.
        let mut next_new = || if table.is_large() { new.next_back() } else { new.next() }.map(NodeId::at);
        while let Some(id) = arrivals.improved.pop().or_else(&mut next_new) {
            open.set(id.index());
            space.check()?;
            opened(Reached { table, id, cost: table.data()[id.index()].cost })?;
        }
        Ok(())
    }
}

/// A set of indices. The first few need no allocation.
#[derive(Clone, Default)]
struct Bits {
    first: [u64; 4],
    rest: Vec<u64>,
}

impl Bits {
    #[inline(always)]
    fn word(&mut self, index: usize) -> &mut u64 {
        let Some(later) = (index / 64).checked_sub(self.first.len()) else { return &mut self.first[index / 64] };
        if later >= self.rest.len() {
            self.rest.resize(later + 1, 0);
        }
        &mut self.rest[later]
    }

    #[inline(always)]
    fn set(&mut self, index: usize) {
        *self.word(index) |= 1 << (index % 64);
    }

    #[inline(always)]
    fn take(&mut self, index: usize) -> bool {
        let (word, bit) = (self.word(index), 1 << (index % 64));
        let was_set = *word & bit != 0;
        *word &= !bit;
        was_set
    }
}
