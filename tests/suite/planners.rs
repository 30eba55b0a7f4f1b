//! What is particular to one planner, and searches too large for the conformance kit.

use puzzle_search::engines::*;
use puzzle_search::puzzle::{Dice, for_each_move, from_fn, from_fn_with_costs, from_fn_with_heuristic};
use puzzle_search::{Engine, Limits, Proof, Puzzle, Reason, Solver, Status, solve};

use crate::models::Plane;

#[test]
fn large_searches_agree_with_pathfinding_on_any_number_of_threads() {
    let plane = Plane { side: 400, goal: (399, 377), is_guided: true, ..Plane::default() };
    let successors = |point: &(i32, i32)| {
        let mut list = Vec::new();
        for_each_move(&plane, point, |mv, next| list.push((next, plane.cost(point, &mv, &next))));
        list
    };
    let cheapest =
        pathfinding::prelude::dijkstra(&(0, 0), successors, |point| plane.is_goal(point)).map(|found| found.1);
    assert_eq!(solve(&plane, Bidirectional::default()).unwrap().cost, cheapest);
    for threads in [0, 1, 2, 5] {
        assert_eq!(solve(&plane, Bfs::default().threads(threads)).unwrap().moves.len(), 776);
        assert_eq!(solve(&plane, AStar::default().threads(threads)).unwrap().cost, cheapest);
    }
    let small = Plane { side: 60, goal: (59, 50), ..plane };
    for threads in [1, 3] {
        assert_eq!(
            solve(&small, IdaStar::default().threads(threads)).unwrap().cost,
            solve(&small, AStar::default()).unwrap().cost
        );
    }
}

#[test]
fn no_engine_recurses_as_deep_as_its_route() {
    fn walks(engine: impl Engine) {
        let line = from_fn_with_heuristic(&300_000u32, |&n| [(n + 1, 1), (n - 1, 1)], |&n| n, |&n| n == 0);
        assert_eq!(solve(&line, engine).unwrap().cost, Some(300_000));
    }
    walks(Bfs::default());
    walks(AStar::default());
    walks(IdaStar::default());
    walks(Expectimax::default().depth(1));
}

#[test]
fn ida_star_ends_on_a_cyclic_space_with_no_goal() {
    let room = Plane { side: 40, goal: (-1, -1), ..Plane::default() };
    let free_ring = from_fn_with_costs(&0, |&n| [((n + 1) % 5000, 0u32), ((n + 7) % 5000, 0)], |_| false);
    for threads in [1, 2] {
        let solver = Solver::new(IdaStar::default().threads(threads)).limits(Limits::default().nodes(20_000_000));
        assert_eq!(solver.solve(&room).unwrap().status, Status::Unsolvable);
        assert_eq!(solver.solve(&free_ring).unwrap().status, Status::Unsolvable);
    }
}

#[test]
fn ida_star_needs_no_iteration_for_each_float_bound() {
    // A binary tree in which every route has its own cost.
    let step = |child: u64| (child, 1.0 + Dice::new(child).fraction());
    let tree = from_fn_with_costs(&1u64, |&n| [step(2 * n), step(2 * n + 1)], |&n| n > 1 << 13 && n % 1000 == 0);
    let (deepening, once) = (solve(&tree, IdaStar::default()).unwrap(), solve(&tree, Dijkstra::default()).unwrap());
    assert_eq!((deepening.cost, deepening.proof), (once.cost, Proof::Cheapest));
    assert!(deepening.effort.expanded < 20 * once.effort.expanded, "{deepening:?}");
}

#[test]
fn ida_stars_memory_does_not_grow_with_the_search() {
    let tree = from_fn(&1u64, |&n| [2 * n, 2 * n + 1], |_| false);
    let peak = |nodes| {
        Solver::new(IdaStar::default()).limits(Limits::default().nodes(nodes)).solve(&tree).unwrap().effort.peak_bytes
    };
    assert!(peak(4_000_000) < peak(200_000) + 10_000);
}

#[test]
fn a_beam_expands_no_more_than_its_width_in_a_layer() {
    let solver = Solver::new(Beam::default().width(10)).limits(Limits::default().depth(50));
    let report = solver.solve(&from_fn(&0u64, |&n| [3 * n % 1009 + 1, 5 * n % 1013 + 2, n + 1], |_| false)).unwrap();
    assert!(
        matches!(report.status, Status::Stopped(Reason::Depth | Reason::Incomplete)) && report.effort.expanded <= 500
    );
}

#[test]
fn a_portfolio_says_which_stage_answered_and_repeats() {
    let plane = Plane { side: 60, goal: (59, 59), is_guided: true, ..Plane::default() };
    let run = |budget| solve(&plane, Portfolio::new((Bfs::default(), Greedy::default())).budget(budget)).unwrap();
    assert_eq!((run(1_000_000).proof, run(100).proof), (Proof::FewestMoves, Proof::Unproved));
    assert_eq!(run(100).effort.expanded, run(100).effort.expanded);
}

#[test]
fn a_portfolio_shortens_an_unproved_route() {
    let plane = Plane { side: 60, goal: (59, 59), is_guided: true, ..Plane::default() };
    let (raw, best) = (solve(&plane, Greedy::default()).unwrap(), solve(&plane, AStar::default()).unwrap());
    let shortened = solve(&plane, Portfolio::new((Greedy::default(),))).unwrap();
    assert!(raw.cost > best.cost);
    assert_eq!((shortened.cost, shortened.proof), (best.cost, Proof::Unproved));
}

#[test]
fn a_stopped_optimal_search_has_proved_a_bound() {
    fn bound(engine: impl Engine) -> Option<u32> {
        Solver::new(engine).limits(Limits::default().nodes(5000)).solve(&Plane::endless()).unwrap().lower_bound
    }
    assert!(bound(Bidirectional::default()) > Some(50));
    for threads in [1, 3] {
        assert!(bound(Bfs::default().threads(threads)) > Some(50));
        assert!(bound(AStar::default().threads(threads)) > Some(50));
        assert!(bound(IdaStar::default().threads(threads)) > Some(5));
    }
}
