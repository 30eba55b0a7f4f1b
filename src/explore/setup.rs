//! What the iterators and tables begin with.

use crate::engine::{Context, Error, Halt, Setup, must_have_clock, require};
use crate::registry::{Evaluation, Options, Registry, Role, Sampler, Typed};
use crate::{Limits, Puzzle};

pub(super) fn context_for<P: Puzzle>(puzzle: &P, limits: Limits) -> Result<Context, Error> {
    require(!P::MAXIMIZE, "distances and cheapest routes need costs, and this puzzle maximises a reward")?;
    must_have_clock(&limits)?;
    Ok(Context::for_puzzle(puzzle, Setup { limits, ..Setup::default() }))
}

/// A registry that applies no symmetry, and holds no state yet.
pub(super) fn registry_for<'a, P: Puzzle>(
    puzzle: &'a P,
    evaluation: Evaluation,
    context: &Context,
) -> Registry<Typed<'a, P>> {
    Registry::new(puzzle, Options { uses_symmetry: false, ..Options::new(evaluation) }, context)
}

/// One that holds the `sources` as they are.
pub(super) fn registry_of<'a, P: Puzzle>(
    puzzle: &'a P,
    sources: &[P::State],
    evaluation: Evaluation,
    context: &Context,
) -> Result<Registry<Typed<'a, P>>, Halt> {
    let mut registry = registry_for(puzzle, evaluation, context);
    Sampler::visit_starts(puzzle, sources, Role::Forward, false)?;
    registry.add_roots(sources, context).map(|()| registry)
}
