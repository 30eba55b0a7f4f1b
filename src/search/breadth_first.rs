//! The loop of breadth-first search (Moore 1959). The states are the queue: they are expanded in the order of their ids.

use std::ops::Range;

use crate::Reason;
use crate::engine::Halt;
use crate::registry::{Account, Budget, NodeId, Recycled, Unweighted};

/// A breadth-first search. It is handed its space at each step, so it can be held between them.
#[derive(Clone)]
pub(crate) struct BreadthFirst {
    /// The node that each state was first reached from.
    parents: Recycled<Option<NodeId>>,
    /// The indices of the current layer's states that are still to expand.
    layer: Range<usize>,
    depth: u64,
    account: Account,
}

impl BreadthFirst {
    /// A search from the first states of its space, which has no others.
    #[inline]
    pub fn new(roots: usize) -> Self {
        let mut parents = Recycled::new();
        parents.resize(roots, None);
        Self { parents, layer: 0..roots, depth: 0, account: Account::default() }
    }

    /// Goes on from a search that met more states, which have these `parents`, and `expanded` the first.
    pub fn resume(&mut self, parents: impl Iterator<Item = Option<NodeId>>, expanded: usize) {
        self.parents.extend(parents);
        while self.layer.end < expanded {
            let end = self.layer.end;
            (self.layer.end, self.depth) = (
                self.parents.partition_point(|parent| parent.is_none_or(|parent| parent.index() < end)),
                self.depth + 1,
            );
        }
        self.layer.start = expanded;
    }

    #[inline]
    pub fn parents(&self) -> &[Option<NodeId>] {
        &self.parents
    }

    /// The indices of the current layer's states that are still to expand. All before them have been.
    #[inline]
    pub fn rest_of_layer(&self) -> Range<usize> {
        self.layer.clone()
    }

    /// The depth of the current layer.
    #[inline]
    pub fn depth(&self) -> u64 {
        self.depth
    }

    /// Begins the next layer if this one is done, and says whether there is anything to expand.
    #[inline]
    pub fn has_next(&mut self) -> bool {
        if self.layer.is_empty() && self.layer.end < self.parents.len() {
            (self.layer.end, self.depth) = (self.parents.len(), self.depth + 1);
        }
        !self.layer.is_empty()
    }

    /// Expands up to `most` states of the current layer.
    #[inline(always)]
    pub fn step(&mut self, space: &mut impl Unweighted, most: usize) -> Result<(), Halt> {
        if space.budget().depth_limit().is_some_and(|limit| self.depth >= limit) {
            return Err(Reason::Depth.into());
        }
        let end = self.layer.start + self.layer.len().min(most).min(space.batch_limit());
        space.discover(self.layer.start..end, &mut self.parents)?;
        self.layer.start = end;
        Ok(self.account.cover(size_of_val(&self.parents[..]), &space.budget())?)
    }
}
