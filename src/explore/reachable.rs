use super::flood::begin;
use crate::Puzzle;
use crate::engine::{Context, Halt, Setup};
use crate::engines::Order;
use crate::kernel::Expander;
use crate::puzzle::starts_of;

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
pub fn reachable<P: Puzzle>(puzzle: &P) -> impl Iterator<Item = Result<(P::State, P::Cost), Halt>> {
    let context = Context::for_puzzle(puzzle, Setup::default());
    let mut begun = begin(puzzle, starts_of(puzzle), Order::Cost, &context);
    let (mut last, mut has_failed) = (None, false);
    let mut advance = move || {
        let (search, batch) = begun.as_mut().map_err(|halt| halt.clone())?;
        let mut expander = Expander::without_symmetry(puzzle, &context);
        if let Some(id) = last {
            search.paths.expand(&mut expander, id, batch)?;
        }
        last = search.take_next(&mut expander, batch)?.map(|(_, id)| id);
        Ok(last.map(|id| (search.paths.table().state(id).into_owned(), search.paths.cost(id))))
    };
    std::iter::from_fn(move || if has_failed { None } else { advance().inspect_err(|_| has_failed = true).transpose() })
}
