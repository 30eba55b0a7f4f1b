//! The state of least guess, for a search that may end without a route.

use crate::engine::Context;
use crate::puzzle::Key;
use crate::registry::{AnyRegistry, NodeId};

/// Follows a search as it grows. If the caller did not ask for the closest state, that is one comparison a batch.
pub(crate) struct Closest {
    /// The index of the first state that has not been looked at.
    unseen: usize,
    /// The least guess, and the first node that had it.
    best: Option<(Key, NodeId)>,
}

impl Closest {
    #[inline]
    pub fn new(context: &Context) -> Self {
        Self { unseen: if context.wants_closest() { 0 } else { usize::MAX }, best: None }
    }

    /// Looks at the nodes that have got `parents` since the last call.
    #[inline(always)]
    pub fn update(&mut self, registry: &AnyRegistry<'_>, parents: &[Option<NodeId>]) {
        if self.unseen < parents.len() {
            self.look_at_new(registry, parents);
        }
    }

    #[inline(never)]
    fn look_at_new(&mut self, registry: &AnyRegistry<'_>, parents: &[Option<NodeId>]) {
        // Another search of the same registry may have met the others.
        let is_reached = |&index: &usize| parents[index].is_some() || index < registry.roots().len();
        let new = (std::mem::replace(&mut self.unseen, parents.len())..parents.len()).filter(is_reached);
        self.best = new.map(NodeId::at).map(|node| (registry.states.guess(node), node)).chain(self.best).min();
    }

    /// Hands the context the way to the closest state.
    pub fn offer(&mut self, registry: &AnyRegistry<'_>, context: &Context, parents: &[Option<NodeId>]) {
        self.update(registry, parents);
        if let Some(Ok(route)) = self.best.map(|(_, node)| registry.route(parents, node)) {
            registry.states.offer_closest(route, context);
        }
    }
}
