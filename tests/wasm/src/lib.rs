//! Every kind of search, with no clock, no threads and 32-bit addresses.

use std::time::Duration;

use puzzle_search::check::check;
use puzzle_search::engines::{AStar, Beam, Bfs, Dijkstra, Expectimax, Greedy, IdaStar, Mcts, Portfolio};
use puzzle_search::puzzle::from_fn_with_heuristic;
use puzzle_search::{Engine, Error, Limits, Puzzle, Reason, Solver, Status};

/// Crosses a square of this side from corner to corner.
fn square(side: u32) -> impl Puzzle<Cost = u32> {
    let steps = move |&(x, y): &(u32, u32)| {
        [(x + 1, y), (x, y + 1)].into_iter().filter(move |&(x, y)| x <= side && y <= side).map(|next| (next, 1))
    };
    from_fn_with_heuristic(&(0, 0), steps, move |&(x, y)| 2 * side - x - y, move |&at| at == (side, side))
}

fn cost(engine: impl Engine) -> Option<u32> {
    // More than a `usize` holds here.
    Solver::new(engine).limits(Limits::default().memory(1 << 32)).solve(&square(100)).unwrap().cost
}

/// Returns how many engines found the right cost. A failed assertion traps.
#[unsafe(no_mangle)]
pub extern "C" fn engines_that_agree() -> usize {
    let limited = |limits| Solver::new(Bfs::default()).limits(limits).solve(&square(1 << 20));
    assert_eq!(limited(Limits::default().nodes(1000)).unwrap().status, Status::Stopped(Reason::Nodes));
    assert_eq!(limited(Limits::default().memory(20 << 20)).unwrap().status, Status::Stopped(Reason::Memory));
    assert!(matches!(limited(Limits::default().time(Duration::from_secs(1))), Err(Error::BadOption(_))));
    check(&square(20), Limits::default()).assert_sound();

    let costs = [
        cost(Bfs::default().threads(4)),
        cost(Dijkstra::default()),
        cost(AStar::default().threads(0)),
        cost(IdaStar::default()),
        cost(Beam::default()),
        cost(Portfolio::new((Greedy::default(),))),
        cost(Expectimax::default()),
        cost(Mcts::default().iterations(3)),
    ];
    costs.into_iter().filter(|&cost| cost == Some(200)).count()
}
