//! What a search can report besides a proved route. `docs/reports.md` explains it.

use puzzle_search::engines::{AStar, Anytime};
use puzzle_search::puzzle::{by_ref, from_moves, with_heuristic};
use puzzle_search::verify::replay_moves;
use puzzle_search::{Error, Limits, Puzzle, Reason, Solver, Status};

type Square = (i32, i32);

/// From one corner of a room of 4 by 3 to the other.
fn room() -> impl Puzzle<State = Square, Move = char, Cost = i32> {
    let steps = |&(x, y): &Square| {
        let all = [('>', (x + 1, y)), ('<', (x - 1, y)), ('v', (x, y + 1)), ('^', (x, y - 1))];
        all.into_iter().filter(|(_, (x, y))| (0..4).contains(x) && (0..3).contains(y))
    };
    with_heuristic(from_moves(&(0, 0), steps, |_| 1, |&square| square == (3, 2)), |&(x, y)| 5 - x - y)
}

fn main() -> Result<(), Error> {
    let (puzzle, limits) = (room(), Limits::default());

    let report = Solver::new(AStar::default()).limits(limits.cost(4)).solve(&puzzle)?;
    assert_eq!((report.status, report.lower_bound), (Status::Stopped(Reason::Cost), Some(5)));

    let report = Solver::new(AStar::default()).limits(limits.nodes(3)).closest(true).solve(&puzzle)?;
    assert_eq!(report.closest.map(|partial| partial.guess), Some(2));

    let mut search = Solver::new(AStar::default()).begin(by_ref(&puzzle))?;
    let report = loop {
        if let Some(report) = search.advance(2)? {
            break report;
        }
        println!("a frame is drawn, after {} states", search.progress().effort.expanded);
    };
    assert_eq!(report.route()?.cost, 5);

    let solver = Solver::new(Anytime::default()).limits(limits.nodes(1_000_000));
    let report = solver.solve_and_watch(&puzzle, |route| println!("found a route of cost {}", route.cost))?;
    assert_eq!(report.route()?.cost, 5);

    println!("{}", replay_moves(&puzzle, &['>', 'v', 'v', 'v'])?);
    Ok(())
}

#[test]
fn it_runs() -> Result<(), Error> {
    main()
}
