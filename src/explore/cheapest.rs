use super::setup::{context_for, registry_of};
use crate::engine::{Context, Halt, Pricing, Route, add_cost, hopeful, overestimate, replay_from_any};
use crate::puzzle::{Arithmetic, priced_moves_from, starts_of};
use crate::registry::{AnyRegistry, Evaluation, Metered, NodeId};
use crate::search::{BestFirst, KeyCosts, Order, Ordered, Paths, Ways, cheapest_goals};
use crate::{Cost, Error, Limits, Puzzle, Reason};

/// Every cheapest route that visits no state twice and ends at its first goal. There are none if the puzzle is
/// unsolvable.
///
/// One A* search runs first, within the limits on time, memory, nodes and cost. The routes then come lazily, since there may
/// be astronomically many. A heuristic that overestimates along the route of that search is an error.
///
/// ```
/// use puzzle_search::{Limits, explore::cheapest_routes, puzzle::from_fn};
///
/// let puzzle = from_fn(&0, |&n| [n + 1, n + 2], |&n| n == 3);
/// let mut routes: Vec<_> = cheapest_routes(&puzzle, Limits::default())?.map(|route| route.states).collect();
/// routes.sort();
/// assert_eq!(routes, [[0, 1, 3], [0, 2, 3]]);
/// # Ok::<(), puzzle_search::Error>(())
/// ```
pub fn cheapest_routes<P: Puzzle>(
    puzzle: &P,
    limits: Limits,
) -> Result<impl Iterator<Item = Route<P::State, P::Move, P::Cost>>, Error> {
    let context = context_for(puzzle, Limits { depth: None, ..limits })?;
    let starts = hopeful(puzzle, &starts_of(puzzle), &context).into_owned();
    let mut registry = registry_of(puzzle, &starts, Evaluation::Heuristic, &context)?;
    let (mut paths, goals) = search(&mut registry, &context)?;

    let (table, cost) = (&registry.states.table, goals.first().map(|&goal| P::Cost::from_key(paths.cost(goal))));
    if let Some(&goal) = goals.first() {
        let states = table.try_route_to(goal, |node| paths.parents()[node.index()]).map_err(Error::Stopped)?;
        overestimate(puzzle, &replay_from_any(puzzle, &starts, states)?, Pricing::ByMoves)
            .map_or(Ok(()), |why| Err(Error::BadPuzzle(why)))?;
    }
    // These states were expanded within the limit on nodes, and do not count again.
    let (mut meter, mut memory, mut bytes) = (context.meter(), context.memory(), 0);
    let mut ways = Ways::of_paths(
        &mut paths,
        &goals,
        |node| table.state(node).into_owned(),
        |ends, add| {
            meter.check()?;
            let [(before, so_far), (after, least)] =
                ends.map(|(node, cost)| (table.state(node), P::Cost::from_key(cost)));
            for (mv, _, step) in priced_moves_from(puzzle, &before).into_iter().filter(|(_, next, _)| *next == *after) {
                if !least.beats(add_cost(so_far, step, &before)?) {
                    add(mv);
                    bytes += size_of::<(P::State, P::Move, [u64; 4])>() + puzzle.heap_bytes(&before);
                }
            }
            Ok(memory.set(bytes)?)
        },
    )?;
    let cost = cost.unwrap_or(P::Cost::INFINITE);
    Ok(std::iter::from_fn(move || ways.advance().map(|()| Route { states: ways.states(), moves: ways.moves(), cost })))
}

/// Runs A*, and gives its ways and the cheapest goals.
fn search(registry: &mut AnyRegistry<'_>, context: &Context) -> Result<(Paths<KeyCosts>, Vec<NodeId>), Halt> {
    let kind = registry.kind();
    let mut search = BestFirst::new(KeyCosts::new(kind), Ordered::new(Order::Estimate, kind, context), &context);
    registry.roots().try_for_each(|root| search.paths.add_root(root, 0))?;
    let goals = cheapest_goals(&mut search, &mut Metered::new(registry, context))?;
    if goals.is_empty() && search.frontier.least_excluded.is_some() {
        Err(Reason::Cost.into())
    } else {
        Ok((search.paths, goals))
    }
}
