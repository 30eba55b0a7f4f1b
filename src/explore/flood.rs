//! The search that the iterators and tables share.

use crate::engine::{Context, Halt, Setup, must_have_clock};
use crate::engines::{BestFirst, Order, Ordered};
use crate::kernel::{Arrival, Batch, Role, Sampler};
use crate::{Cost, Limits, Puzzle};

pub(super) type Search<'a, P> = BestFirst<&'a P, <P as Puzzle>::Cost, Ordered<'a, P>>;
pub(super) type Children<P> = Batch<<P as Puzzle>::State, Arrival<<P as Puzzle>::Cost>>;

pub(super) fn context_for<P: Puzzle>(puzzle: &P, limits: Limits) -> Result<Context, Halt> {
    must_have_clock(&limits)?;
    Ok(Context::for_puzzle(puzzle, Setup { limits, ..Setup::default() }))
}

/// A best-first search from the `sources` as they are. It does not borrow the context, so it can outlive that.
pub(super) fn begin<'a, P: Puzzle>(
    puzzle: &'a P,
    sources: Vec<P::State>,
    order: Order,
    context: &Context,
) -> Result<(Search<'a, P>, Children<P>), Halt> {
    Sampler::visit_starts(puzzle, &sources, Role::Forward, false)?;
    let mut search = BestFirst::new(puzzle, &context, Ordered::new(puzzle, order, context), true, 1);
    let mut batch = search.paths.table().batch();
    for source in sources {
        search.paths.add_root(source, P::Cost::ZERO, &mut batch);
    }
    Ok((search, batch))
}
