//! A puzzle made of closures, with the whole command line. `docs/closures.md` explains it.

use std::process::ExitCode;

use puzzle_search::App;
use puzzle_search::plugin::{Notation, with_move_names};
use puzzle_search::puzzle::{BySerde, from_fn_with_heuristic, with_other_starts, with_packing, with_predecessors};

type Square = (i32, i32);

fn leaps(&(x, y): &Square) -> [Square; 8] {
    [(1, 2), (2, 1), (2, -1), (1, -2), (-1, -2), (-2, -1), (-2, 1), (-1, 2)]
        .map(|(across, down)| (x + across, y + down))
}

/// One of two knights must reach a square of an endless board.
fn knights() -> impl Notation<State = Square> {
    let successors = |square: &Square| leaps(square).map(|next| (next, 1));
    let heuristic = |&(x, y): &Square| ((30 - x).abs() + (20 - y).abs()) / 3;
    let puzzle = from_fn_with_heuristic(&(0, 0), successors, heuristic, |&square| square == (30, 20));

    let puzzle = with_other_starts(puzzle, [(60, 0)]);
    let puzzle = with_predecessors(puzzle, [(30, 20)], leaps);
    let puzzle = with_packing(puzzle, BySerde);
    with_move_names(puzzle, |_, (x, y)| format!("{x}/{y}"))
}

fn main() -> ExitCode {
    App::new().run_on("Knights", &knights())
}

#[test]
fn both_ends_meet_and_the_moves_have_names() -> Result<(), puzzle_search::Error> {
    let route = puzzle_search::solve(&knights(), puzzle_search::engines::Bidirectional::default())?.route()?;
    let names = knights().name_moves(&route.states, &route.moves);
    assert_eq!((names.len(), &names[17][..]), (18, "30/20"));
    Ok(())
}

#[test]
fn a_graph_is_a_puzzle_too() -> Result<(), puzzle_search::Error> {
    use puzzle_search::{engines::Dijkstra, graph::from_graph, solve};

    let roads = petgraph::Graph::<(), f32>::from_edges([(0, 1, 4.0), (0, 1, 1.5), (1, 2, 1.0)]);
    let trip = from_graph(&roads, 0.into(), 2.into(), |edge| *edge.weight());
    let route = solve(&trip, Dijkstra::default())?.route()?;
    assert_eq!(trip.edge_ids(&route), [1.into(), 2.into()]);
    Ok(())
}
