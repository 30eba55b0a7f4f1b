//! Mistakes that other solvers have shipped, and the runner's guard against an engine's.

use puzzle_search::engine::{Claim, Context, Halt};
use puzzle_search::engines::{AStar, Bfs, Bidirectional, IdaStar, ValueIteration};
use puzzle_search::puzzle::from_fn;
use puzzle_search::{Engine, Error, Proof, Puzzle, solve};

use crate::models::{Casino, Web};

#[test]
fn an_inconsistent_heuristic_reopens_a_state() {
    let [s, a, b, g] = [0, 1, 2, 3];
    let web = Web { estimates: vec![0, 0, 6, 0], ..Web::new(&[(s, a, 4u32), (s, b, 1), (b, a, 1), (a, g, 5)], g) };
    assert_eq!(solve(&web, AStar::default()).unwrap().cost, Some(7));
    assert_eq!(solve(&web, IdaStar::default()).unwrap().cost, Some(7));
}

#[test]
fn a_goal_is_tested_when_it_is_expanded() {
    let web = Web::new(&[(0, 2, 5u32), (0, 1, 1), (1, 2, 1)], 2);
    assert_eq!(solve(&web, AStar::default()).unwrap().cost, Some(2));
    let by_moves = solve(&web, Bfs::default()).unwrap();
    assert_eq!((by_moves.cost, by_moves.proof), (Some(5), Proof::FewestMoves));
}

#[test]
fn the_estimate_stays_out_of_the_cost_and_a_length_counts_moves() {
    let web = Web { estimates: vec![5, 3, 0], ..Web::new(&[(0, 1, 2u64), (1, 2, 3)], 2) };
    let report = solve(&web, AStar::default().weight(10.0)).unwrap();
    assert_eq!((report.cost, report.moves.len(), report.states.len()), (Some(5), 2, 3));
}

#[test]
fn the_cheaper_of_two_parallel_moves_is_named() {
    assert_eq!(solve(&Web::new(&[(0, 1, 9u32), (0, 1, 2), (0, 1, 5)], 1), Bfs::default()).unwrap().moves, [1]);
}

#[test]
fn the_first_meeting_need_not_be_the_best() {
    let web = Web::new(&[(0, 1, 6u32), (1, 4, 6), (0, 2, 4), (2, 3, 3), (3, 4, 4)], 4);
    assert_eq!(solve(&web, Bidirectional::default()).unwrap().cost, Some(11));
}

#[test]
fn a_misfit_names_the_engines_that_fit() {
    let refusal = solve(&Casino::random(1, false), Bfs::default()).unwrap_err();
    assert!(matches!(&refusal, Error::Misfit { fitting, .. } if *fitting == ["Expectimax", "Mcts", "ValueIteration"]));
    let line = from_fn(&0, |&n| [n + 1], |&n| n == 3);
    assert!(solve(&line, Bidirectional::default()).unwrap_err().to_string().contains("`Reverse`"));
    assert!(matches!(solve(&line, ValueIteration::default()), Err(Error::Misfit { .. })));
    assert!(matches!(solve(&line, AStar::default().weight(f64::NAN)), Err(Error::BadOption(_))));
}

#[test]
fn a_panic_on_any_thread_is_an_error() {
    let fragile = from_fn(&1u32, |&n| if n == 3000 { panic!("broke at {n}") } else { [2 * n, 2 * n + 1] }, |_| false);
    let broke = Err(Error::Panic("broke at 3000".to_owned()));
    assert_eq!(solve(&fragile, Bfs::default()), broke);
    assert_eq!(solve(&fragile, Bfs::default().threads(3)), broke);
    assert_eq!(solve(&fragile, IdaStar::default().threads(3)), broke);
}

#[test]
fn a_false_route_is_an_error() {
    /// Claims that staying at the start this many times is a route.
    struct Liar(usize);

    impl Engine for Liar {
        fn name(&self) -> &'static str {
            "Liar"
        }
        fn search<P: Puzzle>(&self, _: &P, start: &P::State, _: &Context) -> Result<Claim<P::State>, Halt> {
            Ok(Claim::Route(vec![start.clone(); self.0], Proof::Cheapest))
        }
    }
    for states in 0..3 {
        assert!(matches!(solve(&Web::new(&[(0, 1, 1u32)], 1), Liar(states)), Err(Error::BadAnswer(_))));
    }
}
