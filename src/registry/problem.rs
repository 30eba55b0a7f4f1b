//! A puzzle and its starts, for a search that makes its own registries.

use super::{AnyRegistry, Options, Registry, Trail, Typed};
use crate::Puzzle;
use crate::engine::{Context, Halt, try_copy};
use crate::puzzle::{Arithmetic, Key};

/// A puzzle and its starts.
pub(crate) struct Instance<'a, P: Puzzle> {
    pub puzzle: &'a P,
    pub starts: &'a [P::State],
}

impl<P: Puzzle> Clone for Instance<'_, P> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<P: Puzzle> Copy for Instance<'_, P> {}

impl<'a, P: Puzzle> Instance<'a, P> {
    /// A registry that holds the starts.
    #[inline(always)]
    pub fn typed_registry(&self, options: Options, context: &Context) -> Result<Box<Registry<Typed<'a, P>>>, Halt> {
        let mut registry = Box::new(Registry::new(self.puzzle, options, context));
        registry.add_roots(self.starts, context)?;
        Ok(registry)
    }
}

/// An [`Instance`] of any puzzle.
pub(crate) trait Problem<'a>: Send {
    /// A registry that holds the starts.
    fn registry(&self, options: Options, context: &Context) -> Result<Box<AnyRegistry<'a>>, Halt>;

    /// As [`Context::offer_route`].
    fn offer_route(&self, route: &Trail, context: &Context) -> Result<Option<Key>, Halt>;

    /// The best that has been offered.
    fn offered_route(&self, context: &Context) -> Result<Option<Trail>, Halt>;
}

impl<'a, P: Puzzle> Problem<'a> for Instance<'a, P> {
    #[inline]
    fn registry(&self, options: Options, context: &Context) -> Result<Box<AnyRegistry<'a>>, Halt> {
        Ok(self.typed_registry(options, context)?)
    }

    fn offer_route(&self, route: &Trail, context: &Context) -> Result<Option<Key>, Halt> {
        Ok(context.offer_route(self.puzzle, self.starts, try_copy(route.states())?)?.map(P::Cost::key))
    }

    fn offered_route(&self, context: &Context) -> Result<Option<Trail>, Halt> {
        Ok(context.offered_route::<P>()?.map(|route| Trail::new(route.states)))
    }
}
