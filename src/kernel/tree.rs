use std::borrow::Cow;

use crate::Puzzle;
use crate::engine::{Context, Halt, Reason};
use crate::puzzle::{Arithmetic, CostKind, Key};
use crate::registry::{Account, Expander, Inline, NodeId};
use crate::search::{KeyCosts, Paths};

/// The cheapest known way from a start to each state that a search has met. The engine chooses what to expand next.
///
/// [`expand`](Tree::expand) gathers a node's children, and [`relax`](Tree::relax) stores them and says which nodes are
/// now *open*: new, or reached more cheaply than before. In a large search, expand until
/// [`is_batch_full`](Tree::is_batch_full) before you relax. The tree then waits for memory once a batch, not once a child.
///
/// After a halt its nodes still give their states, costs and routes, but it must not search on.
pub struct Tree<'a, P: Puzzle> {
    expander: Expander<'a, P>,
    context: &'a Context,
    states: Inline<&'a P, Key>,
    paths: Paths<KeyCosts>,
    /// They are stored by the next [`relax`](Tree::relax), which can fail.
    starts: Vec<P::State>,
    account: Account,
    is_cut: bool,
}

impl<'a, P: Puzzle> Tree<'a, P> {
    /// A tree whose first [`relax`](Tree::relax) opens `start`.
    #[inline]
    pub fn new(puzzle: &'a P, start: &P::State, context: &'a Context) -> Self {
        let (expander, states) = (Expander::new(puzzle, context), Inline::new(puzzle, &context));
        let paths = Paths::new(KeyCosts::new(CostKind::of::<P::Cost>()), context.limits().depth);
        let starts = vec![expander.canonical(start)];
        Self { expander, context, states, paths, starts, account: Account::default(), is_cut: false }
    }

    /// Adds another start, before the first [`relax`](Tree::relax).
    pub fn add_start(&mut self, start: &P::State) {
        self.starts.push(self.expander.canonical(start));
    }

    /// Gathers the children of an open node, and closes it. For a closed node it does nothing, so your lists may hold a
    /// node twice. A node at the limit on depth has no children, and [`is_cut`](Tree::is_cut) says so afterwards.
    #[inline]
    pub fn expand(&mut self, node: NodeId) -> Result<(), Halt> {
        if !self.paths.close(node) {
            return Ok(());
        }
        if self.paths.is_at_depth_limit(node) {
            self.is_cut = true;
            return Ok(());
        }
        let (so_far, expander) = (self.cost(node), &mut self.expander);
        self.states.expand(node, &mut self.paths, |state, offspring| {
            expander.expand(
                state,
                so_far,
                #[inline(always)]
                |_, child, cost| offspring.add(child, cost.key()),
            )
        })
    }

    /// Whether it is time to [`relax`](Tree::relax). In a small search it is as soon as there is a child.
    #[inline]
    pub fn is_batch_full(&self) -> bool {
        self.paths.has_arrivals() || self.states.is_due()
    }

    /// Stores the gathered children, and calls `opened` with each node that is now open, its state and its cost.
    #[inline]
    pub fn relax(
        &mut self,
        mut opened: impl FnMut(NodeId, &P::State, P::Cost) -> Result<(), Halt>,
    ) -> Result<(), Halt> {
        while let Some(start) = self.starts.pop() {
            self.paths.add_root(self.states.table.insert(Cow::Owned(start), (), &self.context)?.0, 0)?;
        }
        self.states.flush(&mut self.paths, &self.context)?;
        self.account.cover(self.paths.size(), &self.context)?;
        self.paths.open_arrivals(self.states.table.is_large(), |node, cost| {
            self.expander.check()?;
            opened(node, &self.states.table.state(node), P::Cost::from_key(cost))
        })
    }

    /// The node's state, in canonical form. A packed one is unpacked.
    #[inline]
    pub fn state(&self, node: NodeId) -> Cow<'_, P::State> {
        self.states.table.state(node)
    }

    /// The cost of the cheapest known way to the node.
    #[inline]
    pub fn cost(&self, node: NodeId) -> P::Cost {
        P::Cost::from_key(self.paths.cost(node))
    }

    /// The states of that way, as a [`Claim`](crate::engine::Claim) wants them.
    pub fn route_to(&self, node: NodeId) -> Vec<P::State> {
        self.states.table.route_to(node, |node| self.paths.parents()[node.index()])
    }

    /// The same, unless the machine has no room for so long a route.
    pub fn try_route_to(&self, node: NodeId) -> Result<Vec<P::State>, Reason> {
        self.states.table.try_route_to(node, |node| self.paths.parents()[node.index()])
    }

    /// Whether the limit on depth has hidden anything. The search then proves no route cheapest, nor that there is none.
    pub fn is_cut(&self) -> bool {
        self.is_cut
    }
}
