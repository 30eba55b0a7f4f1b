//! Best-first search that breaks ties as `pathfinding` does, so that it makes the same calls and finds the same routes.
//!
//! That order is whatever the standard library's heap makes of the same pushes and pops. It allows no batches of nodes and no other
//! queue, so this cannot be the engines' loop.

use std::borrow::Cow;
use std::cmp::Ordering;
use std::collections::BinaryHeap;
use std::hash::Hash;

use num_traits::Zero;

use super::space::{hand_over, table_of, unhalted};
use crate::registry::{Batch, NodeId, Table, Unlimited, Values};

/// What decides between equal priorities: nothing in Dijkstra's search, and the [`Depth`] in A*.
pub(super) trait Tie<C>: Copy + Ord {
    fn of(cost: C) -> Self;

    /// The cost of the way to an entry.
    fn cost(self, priority: C) -> C;
}

impl<C> Tie<C> for () {
    #[inline(always)]
    fn of(_: C) {}

    #[inline(always)]
    fn cost(self, priority: C) -> C {
        priority
    }
}

/// The cost so far. The greatest goes first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Depth<C>(C);

impl<C: Copy + Ord> Tie<C> for Depth<C> {
    #[inline(always)]
    fn of(cost: C) -> Self {
        Self(cost)
    }

    #[inline(always)]
    fn cost(self, _: C) -> C {
        self.0
    }
}

/// The greatest is the best.
#[derive(Clone, Copy)]
struct Entry<C, T> {
    priority: C,
    tie: T,
    node: NodeId,
}

impl<C: Ord, T: Ord> Ord for Entry<C, T> {
    #[inline(always)]
    fn cmp(&self, other: &Self) -> Ordering {
        other.priority.cmp(&self.priority).then_with(|| self.tie.cmp(&other.tie))
    }
}

impl<C: Ord, T: Ord> PartialOrd for Entry<C, T> {
    #[inline(always)]
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }

    /// The heap asks this, and the answer is too hard to predict for a branch.
    #[inline(always)]
    fn le(&self, other: &Self) -> bool {
        (self.priority > other.priority) | ((self.priority == other.priority) & (self.tie <= other.tie))
    }
}

impl<C: Ord, T: Ord> PartialEq for Entry<C, T> {
    fn eq(&self, other: &Self) -> bool {
        self.cmp(other).is_eq()
    }
}

impl<C: Ord, T: Ord> Eq for Entry<C, T> {}

/// The open nodes. One that has been improved is there twice.
#[derive(Clone)]
pub(super) struct Heap<C, T>(BinaryHeap<Entry<C, T>>);

impl<C: Copy + Ord, T: Tie<C>> Heap<C, T> {
    #[inline(always)]
    pub fn new() -> Self {
        Self(BinaryHeap::with_capacity(64))
    }

    pub fn clear(&mut self) {
        self.0.clear();
    }

    #[inline(always)]
    pub fn push(&mut self, node: NodeId, priority: C, cost: C) {
        self.0.push(Entry { priority, tie: T::of(cost), node });
    }

    /// Takes the best entry, and gives its node and the cost that it came with.
    #[inline(always)]
    pub fn pop(&mut self) -> Option<(NodeId, C)> {
        self.0.pop().map(|best| (best.node, best.tie.cost(best.priority)))
    }

    #[inline(always)]
    fn peek(&self) -> Option<(NodeId, C)> {
        self.0.peek().map(|best| (best.node, best.tie.cost(best.priority)))
    }
}

/// The cheapest known way to a state.
#[derive(Clone, Copy)]
pub(super) struct Way<C> {
    pub parent: Option<NodeId>,
    pub cost: C,
}

/// A search from one state. It is handed the closures at each step.
#[derive(Clone)]
pub(super) struct Cheapest<N: Eq + Hash + Clone, C, T> {
    pub table: Table<Values<N>, Way<C>>,
    heap: Heap<C, T>,
    /// Once lookups miss the cache, one state's children are looked up together.
    batch: Batch<N, C>,
    found: Vec<(C, NodeId, bool)>,
}

impl<N: Eq + Hash + Clone, C: Zero + Ord + Copy, T: Tie<C>> Cheapest<N, C, T> {
    #[inline(always)]
    pub fn new(start: &N) -> Self {
        let mut heap = Heap::new();
        heap.push(NodeId::at(0), C::zero(), C::zero());
        let table = table_of(start.clone(), Way { parent: None, cost: C::zero() });
        Self { table, heap, batch: Batch::default(), found: Vec::new() }
    }

    #[inline(always)]
    pub fn state(&self, node: NodeId) -> &N {
        self.table.value(node).expect("the node has a state")
    }

    #[inline(always)]
    pub fn way(&self, node: NodeId) -> Way<C> {
        self.table.data()[node.index()]
    }

    #[inline(always)]
    pub fn route_to(&self, node: NodeId) -> Vec<N> {
        self.table.route_to(node, |node| self.way(node).parent)
    }

    /// The cost of the node that is to be taken next.
    #[inline(always)]
    pub fn next_cost(&mut self) -> Option<C> {
        while self.heap.peek().is_some_and(|(node, cost)| cost > self.way(node).cost) {
            self.heap.pop();
        }
        self.heap.peek().map(|(_, cost)| cost)
    }

    /// Whether some open node has at most this priority.
    #[inline(always)]
    pub fn has_open_within(&mut self, priority: C) -> bool {
        self.next_cost().is_some() && self.heap.0.peek().is_some_and(|best| best.priority <= priority)
    }

    /// Takes the best open node, and gives it with its cost.
    #[inline(always)]
    pub fn take(&mut self) -> Option<(NodeId, C)> {
        loop {
            let (node, cost) = self.heap.pop()?;
            if self.table.is_large() {
                self.heap.peek().inspect(|(soon, _)| self.table.prefetch(soon.index()));
            }
            if cost <= self.way(node).cost {
                return Some((node, cost));
            }
        }
    }

    /// Opens each of a node's `children` that is new or cheaper. `priority` gets its node, its state and its cost.
    #[inline(always)]
    pub fn open(
        &mut self,
        parent: (NodeId, C),
        children: impl IntoIterator<Item = (N, C)>,
        priority: impl FnMut(NodeId, &N, C) -> C,
    ) {
        self.open_with_ties(parent, children, priority, |_, _| {});
    }

    /// The same, and calls `tie` with each child that is as cheap this way as before, and with that cost.
    #[inline(always)]
    pub fn open_with_ties(
        &mut self,
        (parent, so_far): (NodeId, C),
        children: impl IntoIterator<Item = (N, C)>,
        mut priority: impl FnMut(NodeId, &N, C) -> C,
        mut tie: impl FnMut(NodeId, C),
    ) {
        let (Self { table, heap, batch, found }, parent) = (self, Some(parent));
        let mut relax = std::convert::identity(
            #[inline(always)]
            |table: &mut Table<Values<N>, Way<C>>, (cost, node, is_new): (C, NodeId, bool)| {
                let way = &mut table.data_mut()[node.index()];
                if is_new || cost < way.cost {
                    *way = Way { parent, cost };
                    heap.push(node, priority(node, &table.state(node), cost), cost);
                } else if cost == way.cost {
                    tie(node, cost);
                }
            },
        );
        if table.is_large() {
            for (child, step) in children {
                hand_over(
                    child,
                    #[inline(always)]
                    |child| _ = batch.add(table, child, so_far + step),
                );
            }
            let first_way = || Way { parent, cost: so_far };
            unhalted(table.absorb(batch, &Unlimited, first_way, |cost, node, is_new| found.push((cost, node, is_new))));
            found.drain(..).for_each(|child| relax(table, child));
        } else {
            for (child, step) in children {
                let cost = so_far + step;
                unhalted(table.make_room(&Unlimited));
                let (node, is_new) = table.insert_directly(Cow::Owned(child), Way { parent, cost });
                relax(table, (cost, node, is_new));
            }
        }
    }

    /// Searches until it takes a goal.
    #[inline(always)]
    pub fn run<IN: IntoIterator<Item = (N, C)>>(
        &mut self,
        mut successors: impl FnMut(&N) -> IN,
        mut priority: impl FnMut(&N, C) -> C,
        mut success: impl FnMut(&N) -> bool,
    ) -> Option<NodeId> {
        loop {
            let (node, cost) = self.take()?;
            if success(self.state(node)) {
                return Some(node);
            }
            let children = successors(self.state(node));
            self.open(
                (node, cost),
                children,
                #[inline(always)]
                |_, state, cost| priority(state, cost),
            );
        }
    }
}
