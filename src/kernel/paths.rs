//! The cheapest known way to each state, and which states are still to expand.

use std::borrow::Cow;

use super::layout::Layout;
use super::table::Absorbed;
use super::{Batch, Budget, Indexing, NodeId, Outbox, Space, Table};
use crate::engine::Halt;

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

/// A node that has just been opened.
pub(crate) struct Reached<'t, L: Layout, C> {
    table: &'t Table<L, Node<C>>,
    key: u64,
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
        other.table.find_from(self.table, self.id, self.key)
    }
}

pub(crate) struct Paths<L: Layout, C> {
    table: Table<L, Node<C>>,
    /// A node that was improved is in the open list twice, and only its first turn counts.
    open: Bits,
    /// Kept only under a limit on depth.
    depths: Vec<u32>,
    depth_limit: Option<u64>,
    /// Whether a cheaper way to a known state is taken.
    reopens: bool,
}

impl<L: Layout, C: Copy + PartialOrd> Paths<L, C> {
    #[inline(always)]
    pub fn new(layout: L, budget: &impl Budget, shards: usize, reopens: bool) -> Self {
        Self {
            table: Table::shard(layout, Indexing::Ids, shards, budget),
            open: Bits::default(),
            depths: Vec::new(),
            depth_limit: budget.depth_limit(),
            reopens,
        }
    }

    #[inline(always)]
    pub fn table(&self) -> &Table<L, Node<C>> {
        &self.table
    }

    #[inline(always)]
    pub fn cost(&self, id: NodeId) -> C {
        self.table.data()[id.index()].cost
    }

    #[inline]
    pub fn route_to(&self, id: NodeId) -> Vec<L::State> {
        self.table.route_to(Some(id), |node| node.parent)
    }

    /// Sends a state at which the search begins.
    #[inline]
    pub fn send_root(&self, state: L::State, zero: C, outbox: &mut impl Outbox<L::State, Arrival<C>>) {
        outbox.send(&self.table, Cow::Owned(state), Arrival { parent: None, cost: zero, depth: 0 }, |_| true);
    }

    /// Closes the node, and says whether it was open.
    #[inline(always)]
    pub fn close(&mut self, id: NodeId) -> bool {
        self.open.take(id.index())
    }

    /// Whether the limit on depth forbids the node's children.
    #[inline(always)]
    pub fn is_at_depth_limit(&self, id: NodeId) -> bool {
        self.depth_limit.is_some_and(|limit| u64::from(self.depths[id.index()]) >= limit)
    }

    /// Sends the children of a node, whose state is `state`.
    #[inline(always)]
    pub fn expand<Sp: Space<State = L::State, Cost = C>>(
        &self,
        space: &mut Sp,
        (id, state): (NodeId, &L::State),
        outbox: &mut impl Outbox<L::State, Arrival<C>>,
    ) -> Result<(), Halt> {
        let parent = Some(outbox.name(id));
        let depth = self.depths.get(id.index()).map_or(0, |depth| depth + 1);
        space.successors(
            state,
            self.cost(id),
            #[inline(always)]
            move |child, cost| {
                outbox.send(&self.table, child, Arrival { parent, cost, depth }, |known| Sp::beats(cost, known.cost));
            },
        )
    }

    /// Takes each arrival that is new or cheaper, opens its node and tells `opened`. `open_bytes` are counted too.
    #[inline(always)]
    pub fn relax<Sp: Space<State = L::State, Cost = C>>(
        &mut self,
        space: &mut Sp,
        (batch, open_bytes): (&mut Batch<L::State, Arrival<C>>, usize),
        mut opened: impl FnMut(Reached<'_, L, C>) -> Result<(), Halt>,
    ) -> Result<(), Halt> {
        let other_bytes = open_bytes + size_of_val(&self.depths[..]) + self.table.len() / 8;
        self.table.absorb(
            batch,
            (other_bytes, &space.budget()),
            |Arrival { parent, cost, .. }| Node { parent, cost },
            #[inline(always)]
            |table, Absorbed { id, is_new, key, data: Arrival { parent, cost, depth } }| {
                if !is_new {
                    let node = &mut table.data_mut()[id.index()];
                    if !(Sp::beats(cost, node.cost) && self.reopens) {
                        return Ok(());
                    }
                    *node = Node { parent, cost };
                }
                if self.depth_limit.is_some() {
                    self.depths.resize(table.len(), 0);
                    self.depths[id.index()] = depth;
                }
                self.open.set(id.index());
                space.check()?;
                opened(Reached { table, key, id, cost })
            },
        )
    }
}

/// A set of indices that are added in order, though not for the first time only. The first few need no allocation.
#[derive(Default)]
struct Bits {
    first: [u64; 4],
    rest: Vec<u64>,
}

impl Bits {
    #[inline(always)]
    fn word(&mut self, index: usize) -> &mut u64 {
        let Some(later) = (index / 64).checked_sub(self.first.len()) else { return &mut self.first[index / 64] };
        if later == self.rest.len() {
            self.rest.push(0);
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
