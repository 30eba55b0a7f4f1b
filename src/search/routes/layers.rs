//! The loop that counts routes: each state of a layer passes its number of routes on to its children.
//!
//! Layer `d` holds the states at the ends of the walks of `d` moves, each with the number of those walks. Under a symmetry that is
//! the number for all the states of its class together. A count of the shortest routes may leave out any state that an earlier layer
//! had, but need not, since such a state lies on no shortest route. So it forgets its old layers for as long as none seems to come back.

use num_bigint::BigUint;

use crate::engine::{Context, Error, Halt, Reason};

/// Old layers are first forgotten at this many states. The number then grows, so that any cycle shows in the end.
const FIRST_KEPT: usize = 1 << 16;

/// What a count has found.
#[derive(Default)]
pub(crate) struct Total {
    pub routes: BigUint,
    /// The moves of the shortest.
    pub fewest_moves: Option<u64>,
}

/// What is known of the newest layer.
#[derive(Default)]
pub(crate) struct Layer {
    /// The routes that end in it.
    pub routes: BigUint,
    pub is_empty: bool,
    /// The states in all the layers that are kept.
    pub kept: u64,
    /// Whether it left out a state because an earlier layer had it.
    pub has_repeats: bool,
    /// A hash of its states, if there is one.
    pub digest: Option<u128>,
}

/// What a layer does with a state that an earlier one had.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Repeats {
    Dropped,
    Counted,
}

/// Where the layers are kept. It begins with the starts.
pub(crate) trait Layers {
    fn repeats(&self) -> Repeats;
    fn first(&mut self) -> Result<Layer, Halt>;
    fn next(&mut self) -> Result<Layer, Halt>;
    /// Forgets all but the newest layer.
    fn forget(&mut self) -> Result<(), Halt>;
}

/// Counts the shortest routes, or all within any limit on depth. `None` if a count of all has had to drop a state.
pub(crate) fn count_by_layers(
    layers: &mut dyn Layers,
    wants_all: bool,
    context: &Context,
) -> Result<Option<Total>, Halt> {
    let (mut total, mut layer, mut depth) = (Total::default(), layers.first()?, 0u64);
    let (mut most_kept, mut earlier) = (context.threshold(FIRST_KEPT) as u64, None);
    loop {
        if layer.routes != BigUint::ZERO {
            total.fewest_moves.get_or_insert(depth);
            total.routes += layer.routes;
        }
        if layer.has_repeats && wants_all {
            return Ok(None);
        } else if layer.is_empty || (!wants_all && total.fewest_moves.is_some()) {
            return Ok(Some(total));
        } else if context.limits().depth.is_some_and(|limit| depth >= limit) {
            return if wants_all { Ok(Some(total)) } else { Err(Reason::Depth.into()) };
        }

        // Brent's test. From a layer that has come back, the same layers follow for ever.
        if let Some(digest) = layer.digest.filter(|_| context.limits().depth.is_none()) {
            match &earlier {
                Some((known, routes)) if *known == digest && *routes == total.routes => return Ok(Some(total)),
                Some((known, _)) if *known == digest => return Err(endless()),
                _ if depth.is_power_of_two() => earlier = Some((digest, total.routes.clone())),
                _ => {}
            }
        }
        if layer.has_repeats {
            most_kept = u64::MAX;
        } else if layers.repeats() == Repeats::Counted || layer.kept > most_kept {
            most_kept = most_kept.saturating_add(most_kept / 8 + 1);
            layers.forget()?;
        }
        (layer, depth) = (layers.next()?, depth + 1);
    }
}

pub(super) fn endless() -> Halt {
    let fix = "count the shortest, or those within a limit on depth";
    Error::BadOption(format!("there are infinitely many routes, since some moves form a cycle; {fix}")).into()
}
