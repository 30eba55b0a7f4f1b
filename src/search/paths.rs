//! The cheapest known way to each node, and which nodes are still to expand.

use super::costs::{Costs, KeyCosts};
use crate::engine::{Halt, Reason};
use crate::puzzle::Key;
use crate::registry::{Edge, EdgeSink, NodeId, Recycled, reserve, try_push};

/// Takes edges, and keeps the cheapest way to each node. A node *arrives* when it is new, or cheaper than before.
#[derive(Clone)]
pub(crate) struct Paths<K: Costs> {
    parents: Recycled<Option<NodeId>>,
    costs: K,
    /// A node that was improved is in the open list twice, and only its first turn counts.
    closed: Bits,
    /// The nodes from this index on have arrived.
    first_new: usize,
    /// So have these.
    improved: Vec<NodeId>,
    /// Whether a cheaper way to a known node is taken.
    pub reopens: bool,
    depth_limit: Option<u64>,
    /// Of every node, but kept only under a limit.
    depths: Vec<u32>,
    /// If wanted, each edge that was as cheap as the best to its child when it came, other than the child's own.
    pub ties: Option<Vec<Edge<K::Cost>>>,
}

impl<K: Costs> Paths<K> {
    #[inline(always)]
    pub fn new(costs: K, depth_limit: Option<u64>) -> Self {
        Self {
            parents: Recycled::new(),
            costs,
            closed: Bits::default(),
            first_new: 0,
            improved: Vec::new(),
            reopens: true,
            depth_limit,
            depths: Vec::new(),
            ties: None,
        }
    }

    /// The node before each one on its way. A root has none.
    #[inline(always)]
    pub fn parents(&self) -> &[Option<NodeId>] {
        &self.parents
    }

    #[inline(always)]
    pub fn cost(&self, node: NodeId) -> K::Cost {
        self.costs.get(node)
    }

    pub fn into_costs(self) -> K {
        self.costs
    }

    pub fn beats(&self, cost: K::Cost, other: K::Cost) -> bool {
        self.costs.beats(cost, other)
    }

    #[inline(always)]
    pub fn prefetch(&self, node: NodeId) {
        self.costs.prefetch(node);
    }

    #[inline(always)]
    pub fn size(&self) -> usize {
        let ties = self.ties.as_ref().map_or(0, |ties| size_of_val(&ties[..]));
        4 * (self.parents.len() + self.depths.len()) + self.parents.len() / 8 + self.costs.size() + ties
    }

    /// Makes a node one at which the search begins.
    #[inline(always)]
    pub fn add_root(&mut self, node: NodeId, cost: K::Cost) -> Result<(), Reason> {
        self.take_way(None, node, cost)
    }

    /// Records the way to a node that has one already, or to the next.
    #[inline(always)]
    fn take_way(&mut self, parent: Option<NodeId>, node: NodeId, cost: K::Cost) -> Result<(), Reason> {
        let Some(known) = self.parents.get_mut(node.index()) else { return self.add_node(parent, cost) };
        *known = parent;
        if node.index() < self.first_new {
            self.improved.push(node);
        }
        if self.depth_limit.is_some() {
            self.set_depth(parent, node);
        }
        self.costs.set(node, cost)
    }

    /// Records the way to the next node.
    #[inline(always)]
    pub fn add_node(&mut self, parent: Option<NodeId>, cost: K::Cost) -> Result<(), Reason> {
        self.costs.push(cost)?;
        try_push(&mut self.parents, parent)?;
        if self.depth_limit.is_some() {
            self.set_depth(parent, NodeId::at(self.parents.len() - 1));
        }
        Ok(())
    }

    #[cold]
    fn set_depth(&mut self, parent: Option<NodeId>, node: NodeId) {
        self.depths.resize(self.parents.len(), 0);
        self.depths[node.index()] = parent.map_or(0, |parent| self.depths[parent.index()] + 1);
    }

    /// Makes a closed node arrive again.
    pub fn put_back(&mut self, node: NodeId) {
        self.improved.push(node);
    }

    /// The older nodes that have arrived.
    pub fn improved(&self) -> &[NodeId] {
        &self.improved
    }

    #[inline(always)]
    pub fn has_arrivals(&self) -> bool {
        self.first_new < self.parents.len() || !self.improved.is_empty()
    }

    /// Opens each node that has arrived, and tells `opened` with its cost. The newest comes last, or else first.
    #[inline(always)]
    pub fn open_arrivals(
        &mut self,
        is_newest_first: bool,
        mut opened: impl FnMut(NodeId, K::Cost) -> Result<(), Halt>,
    ) -> Result<(), Halt> {
        let mut new = std::mem::replace(&mut self.first_new, self.parents.len())..self.parents.len();
        loop {
            let node = match self.improved.pop() {
                Some(node) => self.closed.remove(node),
                None => match if is_newest_first { new.next_back() } else { new.next() } {
                    Some(index) => NodeId::at(index),
                    None => return Ok(()),
                },
            };
            opened(node, self.costs.get(node))?;
        }
    }

    /// How many of the older nodes that have arrived were closed.
    pub fn count_reopened(&mut self) -> usize {
        self.improved.iter().filter(|node| *self.closed.word(node.index()) >> (node.index() % 64) & 1 == 1).count()
    }

    /// Closes the node, and says whether it was open.
    #[inline(always)]
    pub fn close(&mut self, node: NodeId) -> bool {
        self.closed.insert(node)
    }

    /// Whether the limit on depth forbids the node's children.
    #[inline(always)]
    pub fn is_at_depth_limit(&self, node: NodeId) -> bool {
        self.depth_limit.is_some_and(|limit| u64::from(self.depths[node.index()]) >= limit)
    }
}

impl Paths<KeyCosts> {
    /// Makes room for the nodes that other searches have added to a registry of `len` states.
    #[inline]
    pub fn catch_up(&mut self, len: usize) -> Result<(), Reason> {
        if let Some(missing @ 1..) = len.checked_sub(self.parents.len()) {
            self.improved.extend((self.first_new..self.parents.len()).map(NodeId::at));
            reserve(&mut self.parents, missing)?;
            self.costs.0.resize(len, Key::MAX)?;
            self.parents.resize(len, None);
            self.first_new = len;
        }
        Ok(())
    }

    /// Takes over the tree of a breadth-first search whose moves all cost `step`, and that has `expanded` its first nodes.
    /// A cost that would overflow is left for the expansion of its parent to report.
    pub fn adopt(&mut self, parents: &[Option<NodeId>], step: Key, expanded: usize) -> Result<(), Reason> {
        let mut first_open = expanded;
        for (node, &parent) in (0..).map(NodeId::at).zip(parents) {
            let Some(cost) = parent.map_or(Some(0), |parent| self.costs.1.plus(self.cost(parent), step)) else {
                first_open = first_open.min(parent.map_or(0, NodeId::index));
                break;
            };
            self.take_way(parent, node, cost)?;
        }
        self.first_new = first_open;
        Ok(())
    }
}

impl<K: Costs> EdgeSink<K::Cost> for Paths<K> {
    #[inline(always)]
    fn add(&mut self, edge: Edge<K::Cost>) -> Result<(), Reason> {
        let known = self.costs.get(edge.child);
        if self.costs.beats(edge.cost, known) && self.reopens {
            return self.take_way(Some(edge.parent), edge.child, edge.cost);
        } else if let Some(ties) = self.ties.as_mut().filter(|_| !self.costs.beats(known, edge.cost)) {
            ties.push(edge);
        }
        Ok(())
    }

    #[inline(always)]
    fn add_new(&mut self, edge: Edge<K::Cost>) -> Result<(), Reason> {
        self.add_node(Some(edge.parent), edge.cost)
    }

    #[inline(always)]
    fn parent_of(&self, node: NodeId) -> Option<NodeId> {
        self.parents[node.index()]
    }

    #[inline]
    fn add_all(&mut self, mut edges: &mut [Edge<K::Cost>], _: usize) -> Result<(), Reason> {
        if self.ties.is_none() {
            // Drops the edges that improve nothing. No branch depends on a cost, so their loads overlap.
            let (last, mut kept) = (self.parents.len() - 1, 0);
            for place in 0..edges.len() {
                let edge @ Edge { child, cost, .. } = edges[place];
                edges[kept] = edge;
                kept += usize::from((child.index() > last) | (cost < self.costs.get(child.min(NodeId::at(last)))));
            }
            edges = &mut edges[..kept];
        }
        for &edge in &*edges {
            if edge.child.index() == self.parents.len() { self.add_new(edge) } else { self.add(edge) }?;
        }
        Ok(())
    }
}

/// A set of nodes. The first few need no allocation.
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

    /// Says whether it was not there.
    #[inline(always)]
    fn insert(&mut self, node: NodeId) -> bool {
        let (word, bit) = (self.word(node.index()), 1 << (node.index() % 64));
        std::mem::replace(word, *word | bit) & bit == 0
    }

    #[inline(always)]
    fn remove(&mut self, node: NodeId) -> NodeId {
        *self.word(node.index()) &= !(1 << (node.index() % 64));
        node
    }
}
