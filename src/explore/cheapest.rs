use super::flood::{begin, context_for};
use crate::engine::{Halt, Route, add_cost, hopeful, overestimate, replay_from_any};
use crate::engines::{Order, Ways, cheapest_goals};
use crate::kernel::Expander;
use crate::puzzle::{Arithmetic, moves_from, starts_of};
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
) -> Result<impl Iterator<Item = Route<P::State, P::Move, P::Cost>>, Halt> {
    let context = context_for(puzzle, Limits { depth: None, ..limits })?;
    let starts = hopeful(puzzle, &starts_of(puzzle), &context).into_owned();
    let (mut search, mut batch) = begin(puzzle, starts.clone(), Order::Estimate, &context)?;
    let mut expander = Expander::without_symmetry(puzzle, &context);
    let is_dearer = |priority, cost: P::Cost| cost.beats(P::Cost::from_key(priority));
    let goals = cheapest_goals(&mut search, (&mut expander, &mut batch), false, is_dearer)?;

    let cost = goals.first().map_or(P::Cost::INFINITE, |&goal| search.paths.cost(goal));
    if let Some(&goal) = goals.first() {
        let route = replay_from_any(puzzle, &starts, search.paths.try_route_to(goal)?)?;
        overestimate(puzzle, &route).map_or(Ok(()), |why| Err(Error::BadPuzzle(why)))?;
    } else if search.frontier.too_dear.is_some() {
        return Err(Reason::Cost.into());
    }
    let (mut memory, mut bytes) = (context.memory(), 0);
    let mut ways = Ways::new(&mut search.paths, &goals, P::Cost::beats, |paths, [from, to], add| {
        // These states were expanded within the limit on nodes, and do not count again.
        expander.check()?;
        let (before, after) = (paths.table().state(from), paths.table().state(to));
        for (mv, _) in moves_from(puzzle, &before).into_iter().filter(|(_, next)| *next == *after) {
            if !paths.cost(to).beats(add_cost(paths.cost(from), puzzle.cost(&before, &mv, &after), &before)?) {
                add(mv);
                bytes += size_of::<(P::State, P::Move, [u64; 4])>() + puzzle.heap_bytes(&before);
            }
        }
        Ok(memory.set(bytes)?)
    })?;
    Ok(std::iter::from_fn(move || ways.advance().map(|()| Route { states: ways.states(), moves: ways.moves(), cost })))
}
