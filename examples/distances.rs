//! Distances and many routes, across a room of 4 by 3.

use puzzle_search::explore::{cheapest_routes, distances_from, distances_to_goals, reachable, routes_by_cost};
use puzzle_search::puzzle::from_fn;
use puzzle_search::{Error, Limits};

fn main() -> Result<(), Error> {
    let is_inside = |(x, y): &(i32, i32)| (0..4).contains(x) && (0..3).contains(y);
    let steps = |&(x, y): &(i32, i32)| [(x + 1, y), (x - 1, y), (x, y + 1), (x, y - 1)].into_iter().filter(is_inside);
    let (puzzle, limits) = (from_fn(&(0, 0), steps, |&square| square == (3, 2)), Limits::default());

    let from_corners = distances_from(&puzzle, [(0, 0), (3, 0)], limits)?;
    assert_eq!(from_corners.get(&(2, 2)), Some(3));
    let (hardest, cost) = distances_to_goals(&puzzle, limits)?.farthest().ok_or(Error::Unsolvable)?;
    assert_eq!((hardest, cost), ((0, 0), 5));

    let nearest: Vec<_> = reachable(&puzzle).take(3).collect::<Result<_, _>>()?;
    assert_eq!(nearest[2].1, 1);
    assert_eq!(cheapest_routes(&puzzle, limits)?.count(), 10);
    let best_eleven: Vec<_> = routes_by_cost(&puzzle, limits).take(11).collect::<Result<_, _>>()?;
    assert_eq!(best_eleven[10].cost, 7);
    Ok(())
}

#[test]
fn it_runs() {
    main().unwrap();
}
