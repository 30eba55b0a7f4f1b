//! The number of routes, where there is no cycle.

use std::hash::Hash;

use foldhash::fast::FixedState;
use indexmap::IndexMap;
use indexmap::map::Entry;

/// A state whose routes are being counted.
struct Frame<I> {
    place: usize,
    untried: I,
    routes: usize,
}

/// How many routes lead from `start` to a state that has `success`. A route ends at its first such state. Each closure is called at
/// most once for each state.
///
/// [`explore::count_routes`](crate::explore::count_routes) counts beyond a `usize`, in less memory, and among cycles.
///
/// # Panics
///
/// If it meets a cycle, or if the number does not fit.
///
/// ```
/// let steps = |&(x, y): &(u8, u8)| [(x + 1, y), (x, y + 1)].into_iter().filter(|&(x, y)| x < 8 && y < 8);
/// assert_eq!(puzzle_search::quick::count_paths((0, 0), steps, |&at| at == (7, 7)), 3432);
/// ```
#[must_use]
pub fn count_paths<T, FN, IN, FS>(start: T, mut successors: FN, mut success: FS) -> usize
where
    T: Eq + Hash,
    FN: FnMut(&T) -> IN,
    IN: IntoIterator<Item = T>,
    FS: FnMut(&T) -> bool,
{
    // A state on the current route has no number yet.
    let mut numbers = IndexMap::<T, Option<usize>, _>::with_capacity_and_hasher(64, FixedState::default());
    let (mut frames, mut next) = (Vec::<Frame<IN::IntoIter>>::new(), Some(start));
    loop {
        let routes = match next.map(|state| numbers.entry(state)) {
            Some(Entry::Occupied(known)) => known.get().expect("`count_paths` has met a loop"),
            Some(Entry::Vacant(new)) if success(new.key()) => *new.insert(None).insert(1),
            Some(Entry::Vacant(new)) => {
                frames.push(Frame { place: new.index(), untried: successors(new.key()).into_iter(), routes: 0 });
                new.insert(None);
                0
            }
            None => frames.pop().map_or(0, |done| *numbers[done.place].insert(done.routes)),
        };
        let Some(frame) = frames.last_mut() else { return routes };
        frame.routes = frame.routes.checked_add(routes).expect("the number of routes does not fit in a `usize`");
        next = frame.untried.next();
    }
}
