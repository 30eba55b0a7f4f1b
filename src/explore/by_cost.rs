use super::setup::{context_for, registry_of};
use crate::engine::{Context, Halt, Pricing, Route, RouteOf, hopeful, must_have_room, overestimate};
use crate::puzzle::{Arithmetic, Key, moves_from, starts_of};
use crate::registry::{AnyRegistry, Evaluation, Metered, Registry, Typed};
use crate::search::{Found, Yen};
use crate::{Error, Limits, Puzzle};

/// The routes that visit no state twice and end at their first goal, cheapest first. Take as many as you need.
///
/// This is Yen's algorithm (1971), on A*. It is lazy, and expands each state once however many routes it gives. Two moves
/// between the same states make two routes. Routes beyond the limit on cost or depth are left out. The other limits count
/// from this call, and one that is reached is the last item, as is a heuristic that overestimates along a route.
///
/// ```
/// use puzzle_search::{Limits, explore::routes_by_cost, puzzle::from_fn};
///
/// let puzzle = from_fn(&0, |&n| [n + 1, n + 3], |&n| n == 4);
/// let cheapest: Vec<_> = routes_by_cost(&puzzle, Limits::default()).take(3).collect::<Result<_, _>>()?;
/// assert_eq!(cheapest.iter().map(|route| route.cost).collect::<Vec<_>>(), [2, 2, 4]);
/// # Ok::<(), puzzle_search::Error>(())
/// ```
pub fn routes_by_cost<P: Puzzle>(
    puzzle: &P,
    limits: Limits,
) -> impl Iterator<Item = Result<Route<P::State, P::Move, P::Cost>, Error>> {
    let begin = || {
        let context = context_for(puzzle, Limits { depth: None, ..limits })?;
        let starts = hopeful(puzzle, &starts_of(puzzle), &context).into_owned();
        let mut registry = registry_of(puzzle, &starts, Evaluation::Heuristic, &context)?;
        let yen = Yen::new(&mut Metered::new(&mut registry, &context), limits.depth);
        Ok((yen, registry, context))
    };
    let mut search = Some(begin());
    std::iter::from_fn(move || {
        let next = search.take()?.and_then(|(mut yen, mut registry, context)| {
            let found = find_next(&mut yen, &mut registry, &context)?;
            let route = found.map(|found| name_moves(puzzle, &registry, found)).transpose()?;
            search = route.is_some().then_some(Ok((yen, registry, context)));
            Ok(route)
        });
        next.transpose()
    })
}

fn find_next(
    yen: &mut Yen<Key>,
    registry: &mut AnyRegistry<'_>,
    context: &Context,
) -> Result<Option<Found<Key>>, Halt> {
    context.check()?;
    yen.next(&mut Metered::new(registry, context))
}

fn name_moves<P: Puzzle>(puzzle: &P, registry: &Registry<Typed<'_, P>>, found: Found<Key>) -> Result<RouteOf<P>, Halt> {
    let (nodes, places, cost) = found;
    let states = registry.states.table.try_states(&nodes)?;
    must_have_room(2 * states.len() * size_of::<P::Move>())?;
    let name = |(state, place)| Some(moves_from(puzzle, state).into_iter().nth(place)?.0);
    let moves = states.iter().zip(places).map(name).collect::<Option<_>>();
    let moves = moves.ok_or_else(|| Error::BadPuzzle("a state's moves differ between calls".to_owned()))?;
    let route = Route { states, moves, cost: P::Cost::from_key(cost) };
    overestimate(puzzle, &route, Pricing::ByMoves).map_or(Ok(route), |why| Err(Error::BadPuzzle(why).into()))
}
