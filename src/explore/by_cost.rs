use super::flood::context_for;
use crate::engine::{Context, Halt, Route, RouteOf, add_cost, checked_estimate, hopeful, must_have_room, overestimate};
use crate::engines::{Informed, Yen};
use crate::kernel::{Expander, Role, Sampler, Space};
use crate::puzzle::{moves_from, starts_of};
use crate::{Cost, Error, Limits, Puzzle};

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
) -> impl Iterator<Item = Result<Route<P::State, P::Move, P::Cost>, Halt>> {
    let begin = || {
        let context = context_for(puzzle, Limits { depth: None, ..limits })?;
        let starts = hopeful(puzzle, &starts_of(puzzle), &context).into_owned();
        Sampler::visit_starts(puzzle, &starts, Role::Forward, false)?;
        let yen = Yen::new(puzzle, &mut Expander::without_symmetry(puzzle, &context), starts, true, limits.depth)?;
        Ok((yen, context))
    };
    let mut search = Some(begin());
    std::iter::from_fn(move || {
        let next = search.take()?.and_then(|(mut yen, context)| {
            let route = next_route(puzzle, &mut yen, &context)?;
            search = route.is_some().then_some(Ok((yen, context)));
            Ok(route)
        });
        next.transpose()
    })
}

fn next_route<P: Puzzle>(
    puzzle: &P,
    yen: &mut Yen<&P, P::Cost>,
    context: &Context,
) -> Result<Option<RouteOf<P>>, Halt> {
    context.check()?;
    let Some((states, places, cost)) = yen.next(&mut Expander::without_symmetry(puzzle, context))? else {
        return Ok(None);
    };
    must_have_room(2 * states.len() * size_of::<P::Move>())?;
    let name = |(state, place)| Some(moves_from(puzzle, state).into_iter().nth(place)?.0);
    let moves = states.iter().zip(places).map(name).collect::<Option<_>>();
    let moves = moves.ok_or_else(|| Error::BadPuzzle("a state's moves differ between calls".to_owned()))?;
    let route = Route { states, moves, cost };
    overestimate(puzzle, &route).map_or(Ok(Some(route)), |why| Err(Error::BadPuzzle(why).into()))
}

impl<P: Puzzle> Informed for Expander<'_, P> {
    fn sum(cost: P::Cost, other: P::Cost) -> Result<P::Cost, Halt> {
        add_cost(cost, other, &format_args!("the end of a route"))
    }

    fn estimate(&mut self, state: &P::State) -> Result<Option<P::Cost>, Halt> {
        self.check()?;
        let estimate = checked_estimate(self.puzzle().heuristic(state), state)?;
        Ok((estimate < P::Cost::INFINITE).then_some(estimate))
    }

    fn allows(&self, cost: P::Cost) -> bool {
        self.budget().allows_cost(cost)
    }
}
