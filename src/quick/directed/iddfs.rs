//! Iterative deepening, for states that can only be compared.

/// A route of the fewest moves, as from [`bfs`](super::bfs::bfs), in no more memory than the route takes. It walks every route without
/// loops of no moves, then of one, and so on (Korf 1985). That suits spaces in which few routes meet.
///
/// ```
/// assert_eq!(puzzle_search::quick::iddfs(1, |&n| [n * 2, n + 1], |&n| n == 10), Some(vec![1, 2, 4, 5, 10]));
/// ```
#[must_use]
pub fn iddfs<N, FN, IN, FS>(start: N, mut successors: FN, mut success: FS) -> Option<Vec<N>>
where
    N: Eq,
    FN: FnMut(&N) -> IN,
    IN: IntoIterator<Item = N>,
    FS: FnMut(&N) -> bool,
{
    let (mut route, mut untried) = (vec![start], Vec::new());
    if success(&route[0]) {
        return Some(route);
    }
    for moves in 1.. {
        // Only the ends of the longest routes are new, so only they are tested.
        let mut has_new_ends = false;
        untried.push(successors(&route[0]).into_iter());
        while let Some(children) = untried.last_mut() {
            let Some(child) = children.find(|child| !route.iter().rev().any(|earlier| earlier == child)) else {
                untried.pop();
                route.truncate(untried.len().max(1));
                continue;
            };
            if route.len() < moves {
                untried.push(successors(&child).into_iter());
                route.push(child);
            } else if success(&child) {
                route.push(child);
                return Some(route);
            } else {
                has_new_ends = true;
            }
        }
        if !has_new_ends {
            break;
        }
    }
    None
}
