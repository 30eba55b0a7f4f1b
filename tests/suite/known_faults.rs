//! Mistakes that other solvers have shipped, and the runner's guard against an engine's.

use puzzle_search::engine::{Claim, Context, Halt};
use puzzle_search::engines::*;
use puzzle_search::explore::cheapest_routes;
use puzzle_search::puzzle::from_fn;
use puzzle_search::{Cost, Engine, Error, Limits, Proof, Puzzle, Reason, Solver, solve};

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
    assert!(
        matches!(&refusal, Error::Misfit { fitting, .. } if *fitting == ["Expectimax", "Mcts", "ValueIteration", "Auto"])
    );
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

#[test]
fn subnormal_costs_keep_their_order() {
    for (first, second) in [(1e-321, 2e-321), (2e-321, 1e-321)] {
        let web = Web { goals: vec![1, 2], ..Web::new(&[(0, 1, first), (0, 2, second)], 2) };
        assert_eq!(solve(&web, Dijkstra::default()).unwrap().cost, Some(1e-321));
    }
}

#[test]
fn a_proof_is_withdrawn_if_it_rests_on_an_overestimate_along_its_route() {
    fn judged(engine: impl Engine) -> (Option<u32>, Proof, bool) {
        let web = Web { estimates: vec![40, 20, 0], ..Web::new(&[(0, 2, 5u32), (0, 1, 1), (1, 2, 1)], 2) };
        let report = solve(&web, engine).unwrap();
        (report.cost, report.proof, report.warning.is_some_and(|why| why.contains("gives 40 at the start")))
    }
    let (withdrawn, kept) = ((Some(5), Proof::Unproved, true), (Some(2), Proof::Cheapest, false));
    assert_eq!(judged(AStar::default()), withdrawn);
    assert_eq!(judged(Reference::default()), withdrawn);
    assert_eq!(judged(Portfolio::new((Dijkstra::default(), AStar::default())).budget(0)), withdrawn);
    assert_eq!(judged(IdaStar::default()).1, Proof::Unproved);
    assert_eq!(judged(Portfolio::new((AStar::default(), Greedy::default())).budget(1)).1, Proof::Unproved);
    assert_eq!(judged(Dijkstra::default()), kept);
    assert_eq!(judged(Bidirectional::default()), kept);
    assert_eq!(judged(Reference::default().algorithm(Algorithm::Dijkstra)), kept);
    assert_eq!(judged(Portfolio::new((AStar::default(), Dijkstra::default())).budget(0)), kept);

    let midway = Web { estimates: vec![0.0, 1.5, 0.0], ..Web::new(&[(0, 1, 1.0), (1, 2, 1.0)], 2) };
    assert!(solve(&midway, AStar::default()).unwrap().warning.unwrap().contains("after move 1"));
    assert!(cheapest_routes(&midway, Limits::default()).is_err());
}

#[test]
fn a_lower_bound_keeps_its_value_in_any_type() {
    /// Proves a bound, and gives up.
    struct Bounder<C>(C);

    impl<C: Cost> Engine for Bounder<C> {
        fn name(&self) -> &'static str {
            "Bounder"
        }
        fn search<P: Puzzle>(&self, _: &P, _: &P::State, context: &Context) -> Result<Claim<P::State>, Halt> {
            context.prove_lower_bound(self.0);
            Err(Reason::Incomplete.into())
        }
    }
    fn read_as<C: Cost>(bound: impl Cost) -> Option<C> {
        solve(&Web::new(&[(0, 1, C::ONE)], 1), Bounder(bound)).unwrap().lower_bound
    }
    assert_eq!([3.0, 3.9, -3.0, f64::NAN].map(read_as::<u32>), [Some(3), Some(3), None, None]);
    assert_eq!((read_as::<f64>(3u32), read_as::<u64>(u64::MAX - 1)), (Some(3.0), Some(u64::MAX - 1)));
    assert_eq!(read_as::<f64>((1u64 << 60) - 1), Some(((1u64 << 60) as f64).next_down()));

    let proof = |bound: f64| {
        solve(&Web::new(&[(0, 1, 7u32)], 1), Portfolio::new((Bounder(bound), Greedy::default()))).unwrap().proof
    };
    assert_eq!([proof(3.0), proof(7.0)], [Proof::Unproved, Proof::Cheapest]);
}

#[test]
fn a_portfolio_goes_on_when_a_route_is_too_long() {
    let web = Web::new(&[(0, 1, 1u32), (1, 2, 1), (2, 3, 1), (0, 3, 9)], 3);
    let solver = Solver::new(Portfolio::new((Bidirectional::default(), Bfs::default())));
    let report = solver.limits(Limits::default().depth(2)).solve(&web).unwrap();
    assert_eq!((report.cost, report.proof), (Some(9), Proof::FewestMoves));
}
