//! Moving over from the `pathfinding` crate or from `petgraph`. `docs/from-pathfinding.md` explains it.

use std::error::Error;

use puzzle_search::engines::{AStar, Dijkstra};
use puzzle_search::explore::{cheapest_routes, reachable};
use puzzle_search::graph::{from_graph, petgraph};
use puzzle_search::puzzle::from_fn_with_heuristic;
use puzzle_search::{Limits, solve};

fn main() -> Result<(), Box<dyn Error>> {
    let successors = |&(x, y): &(i32, i32)| [(x + 1, y), (x - 1, y), (x, y + 1), (x, y - 1)].map(|next| (next, 1));
    let heuristic = |&(x, y): &(i32, i32)| x.abs_diff(3) + y.abs_diff(2);
    let is_goal = |&point: &(i32, i32)| point == (3, 2);

    let puzzle = from_fn_with_heuristic(&(0, 0), successors, heuristic, is_goal);
    assert_eq!(solve(&puzzle, AStar::default())?.cost, Some(5));

    let nearest: Vec<_> = reachable(&puzzle).take(5).collect::<Result<_, _>>()?;
    assert_eq!(nearest[4].1, 1);
    assert_eq!(cheapest_routes(&puzzle, Limits::default())?.count(), 10);

    let roads = petgraph::Graph::<(), f64>::from_edges([(0, 2, 5.0), (0, 1, 1.5), (1, 2, 1.0)]);
    let trip = from_graph(&roads, 0.into(), 2.into(), |edge| *edge.weight());
    println!("{:?}", solve(&trip, Dijkstra::default())?.states);
    Ok(())
}

#[test]
fn it_runs() -> Result<(), Box<dyn Error>> {
    main()
}
