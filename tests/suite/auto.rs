//! What `Auto` chooses. The conformance kit tests its answers on small graphs.

use puzzle_search::engines::*;
use puzzle_search::puzzle::{from_fn, from_fn_with_heuristic, with_heuristic};
use puzzle_search::{Limits, Proof, Reason, Solver, Status, solve};

use crate::models::{Casino, Plane, Web};
use crate::shuffles::{Offer, Shuffles};

#[test]
fn it_derives_tables_for_a_hard_puzzle_and_repeats() {
    let puzzle =
        Shuffles { cycles: vec![((0..10).collect(), 1), (vec![0, 1], 1)], ..Shuffles::line(10, Offer::Labels) };
    let [first, second] = [(); 2].map(|()| solve(&puzzle, Auto::default()).unwrap());
    assert_eq!((first.cost, first.proof), (solve(&puzzle, Bidirectional::default()).unwrap().cost, Proof::Cheapest));
    assert_eq!((&first.moves, first.effort.expanded), (&second.moves, second.effort.expanded));
    assert!(first.chosen == second.chosen && first.chosen.unwrap().engine.starts_with("Derived("), "{second:?}");
}

#[test]
fn it_goes_on_with_ida_star_when_memory_is_short() {
    let tree = from_fn(&1u64, |&n| [2 * n, 2 * n + 1], |&n| n == 3 << 18);
    let limits = Limits::default().memory(2 << 20);
    assert_eq!(
        Solver::new(AStar::default()).limits(limits).solve(&tree).unwrap().status,
        Status::Stopped(Reason::Memory)
    );
    let report = Solver::new(Auto::default()).limits(limits).solve(&tree).unwrap();
    assert_eq!((report.cost, report.proof), (Some(19), Proof::Cheapest));
    assert_eq!(report.chosen.unwrap().engine, "IdaStar");
}

#[test]
fn under_a_limit_it_gives_the_best_route_that_it_has() {
    let far = |&[x, y, z]: &[i32; 3]| x.abs_diff(300) + y.abs_diff(300) + z.abs_diff(300);
    let steps = |&[x, y, z]: &[i32; 3]| [[x + 1, y, z], [x, y + 1, z], [x, y, z + 1]].map(|next| (next, 2));
    let space = from_fn_with_heuristic(&[0; 3], steps, far, |point| far(point) == 0);
    let report = Solver::new(Auto::default()).limits(Limits::default().nodes(60_000)).solve(&space).unwrap();
    assert_eq!((report.status, report.cost, report.proof), (Status::Solved, Some(1800), Proof::Unproved));
    assert!(report.lower_bound > Some(900) && report.chosen.is_some(), "{report:?}");
}

#[test]
fn it_proves_a_large_space_empty_and_solves_a_weighted_one() {
    let plane = Plane { side: 150, goal: (149, 131), ..Plane::default() };
    assert_eq!(solve(&plane, Auto::default()).unwrap().cost, solve(&plane, Dijkstra::default()).unwrap().cost);
    let ring = from_fn(&0u32, |&n| [(n + 1) % 50_000, (n * 3) % 50_000], |_| false);
    assert_eq!(solve(&ring, Auto::default()).unwrap().status, Status::Unsolvable);
}

#[test]
fn a_small_game_gets_perfect_play() {
    for seed in 0..10 {
        let casino = Casino::random(seed, true);
        let report = solve(&casino, Auto::default()).unwrap();
        let best = casino.plain_values()[0].iter().copied().fold(f64::MIN, f64::max);
        assert!((report.expected_score.unwrap() - best).abs() < 1e-6, "{report:?}");
        assert_eq!(report.chosen.unwrap().engine, "ValueIteration");
    }
}

#[test]
fn a_limit_on_depth_ends_it_once_the_bound_has_passed_that() {
    let tree = from_fn(&1u64, |&n| [2 * n, 2 * n + 1], |&n| n >> 40 > 0);
    let tree = with_heuristic(tree, |&n| 40u32.saturating_sub(n.ilog2()));
    let report = Solver::new(Auto::default()).limits(Limits::default().depth(35)).solve(&tree).unwrap();
    assert_eq!(report.status, Status::Stopped(Reason::Depth));
}

#[test]
fn under_a_limit_on_depth_it_finds_a_route_that_is_short_but_dear() {
    let within = |depth| Solver::new(Auto::default()).limits(Limits::default().depth(depth));
    // One leaf of a large tree has the only move to the goal.
    let leap = |n| (n == 40_000).then_some((0, 1000));
    let steps = |&n: &u64| [(2 * n, 1), (2 * n + 1, 1)].into_iter().filter(|&(n, _)| n < 1 << 16).chain(leap(n));
    let tree = from_fn_with_heuristic(&1, steps, |&n| if n == 0 { 0 } else { 1000 }, |&n| n == 0);
    assert_eq!(within(16).solve(&tree).unwrap().cost, Some(1015));

    for seed in 0..300 {
        let web = Web::random(seed, |cost| cost as u32);
        let Some(fewest) = web.cheapest_from(0, |_| 1.0) else { continue };
        assert_eq!(within(fewest as u64).solve(&web).unwrap().status, Status::Solved, "{seed}");
    }
}
