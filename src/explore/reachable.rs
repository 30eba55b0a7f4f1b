use super::setup::registry_of;
use crate::engine::{Context, Halt, Setup};
use crate::puzzle::{Arithmetic, CostKind, starts_of};
use crate::registry::{AnyRegistry, Evaluation, Metered, NodeId};
use crate::search::UniformCost;
use crate::{Error, Puzzle};

/// Every reachable state with its least cost from a start, nearest first. It is lazy, so the space may be endless,
/// and it goes on through goals. It ends after an error: a bad cost, a broken contract, or the machine's memory.
///
/// ```
/// use puzzle_search::{explore::reachable, puzzle::from_fn};
///
/// let puzzle = from_fn(&1u32, |&n| [n * 3], |_| false);
/// let first: Vec<_> = reachable(&puzzle).take(3).collect::<Result<_, _>>()?;
/// assert_eq!(first, [(1, 0), (3, 1), (9, 2)]);
/// # Ok::<(), puzzle_search::Error>(())
/// ```
pub fn reachable<P: Puzzle>(puzzle: &P) -> impl Iterator<Item = Result<(P::State, P::Cost), Error>> {
    let context = Context::for_puzzle(puzzle, Setup::default());
    let mut registry = registry_of(puzzle, &starts_of(puzzle), Evaluation::Nothing, &context);
    let (mut search, mut last, mut has_failed) =
        (UniformCost::by_cost(CostKind::of::<P::Cost>(), &context), None, false);
    let mut advance = move || {
        let registry = registry.as_mut().map_err(|halt| halt.clone())?;
        last = next(&mut search, registry, last, &context)?;
        Ok(last
            .map(|node| (registry.states.table.state(node).into_owned(), P::Cost::from_key(search.paths.cost(node)))))
    };
    std::iter::from_fn(move || if has_failed { None } else { advance().inspect_err(|_| has_failed = true).transpose() })
}

/// Expands the `last` node that was given, and takes the next.
fn next(
    search: &mut UniformCost,
    registry: &mut AnyRegistry<'_>,
    last: Option<NodeId>,
    context: &Context,
) -> Result<Option<NodeId>, Halt> {
    let space = &mut Metered::new(registry, context);
    match last {
        Some(node) => search.expand(space, node)?,
        None if search.paths.parents().is_empty() => {
            space.registry.roots().try_for_each(|root| search.paths.add_root(root, 0))?
        }
        None => {}
    }
    Ok(search.take_next(space)?.map(|(_, node)| node))
}
