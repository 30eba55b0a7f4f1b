//! What every engine must do on a puzzle without chance.

use std::time::Duration;

use puzzle_search::Proof::{Cheapest, FewestMoves, Unproved};
use puzzle_search::engines::*;
use puzzle_search::{Cancel, Cost, Engine, Error, Limits, Proof, Reason, Report, Solver, Status, solve};

use self::Promise::{Nothing, Proves};
use crate::models::{Plane, Web};

/// What an engine promises when no limit stops it.
#[derive(Clone, Copy, PartialEq)]
enum Promise {
    Proves(Proof),
    /// It may give up, but what it does say is true.
    Nothing,
}

/// Holds for any report under any limits.
fn assert_honest<C: Cost>(web: &Web<C>, report: &Report<usize, usize, C>, limits: Limits) {
    let cheapest = web.cheapest_from(0, Cost::to_f64);
    let is_at_most = |a: f64, b: f64| a <= b * (1.0 + 1e-9);
    let context = format!("{web:?}\n{report:?}\n{limits:?}");
    assert!(report.effort.expanded <= limits.nodes.unwrap_or(u64::MAX), "{context}");
    match report.status {
        Status::Solved => {
            let (mut at, mut cost) = (0, 0.0);
            for (&edge, &state) in report.moves.iter().zip(&report.states[1..]) {
                assert_eq!((web.edges[edge].0, web.edges[edge].1), (at, state), "{context}");
                (at, cost) = (state, cost + web.edges[edge].2.to_f64());
            }
            assert!(web.goals.contains(&at) && report.cost.unwrap().to_f64() == cost, "{context}");
            assert!(report.moves.len() as u64 <= limits.depth.unwrap_or(u64::MAX), "{context}");
            assert!(report.proof != Proof::Cheapest || is_at_most(cost, cheapest.unwrap()), "{context}");
            assert!(report.proof != Proof::FewestMoves || Some(report.moves.len()) == web.fewest_moves(), "{context}");
        }
        Status::Unsolvable => assert_eq!(cheapest, None, "{context}"),
        _ => assert!(
            report.lower_bound.zip(cheapest).is_none_or(|(bound, truth)| is_at_most(bound.to_f64(), truth)),
            "{context}"
        ),
    }
}

fn agrees_with_the_oracles<C: Cost>(engine: &impl Engine, promise: Promise, cost: fn(f64) -> C) {
    for seed in 0..300 {
        let web = Web::random(seed, cost);
        let run = |limits: Limits| Solver::new(engine).limits(limits.steps(300)).solve(&web).unwrap();
        let report = run(Limits::default());
        assert_honest(&web, &report, Limits::default());
        if let Promise::Proves(proof) = promise {
            let expected = if web.fewest_moves().is_some() {
                (Status::Solved, proof)
            } else {
                (Status::Unsolvable, Proof::Unproved)
            };
            assert_eq!((report.status, report.proof), expected, "{web:?}");
        }
        for limits in [Limits::default().nodes(seed % 12), Limits::default().depth(seed % 5)] {
            assert_honest(&web, &run(limits), limits);
        }
    }
}

fn obeys_every_limit(engine: &impl Engine, promise: Promise) {
    // A blind beam walls itself in.
    let endless = Plane { is_guided: engine.name() == "Beam", ..Plane::endless() };
    // The other limits are a net, in case the one under test fails.
    let run = |plane: Plane, limits: Limits| {
        Solver::new(engine)
            .limits(limits.or(Limits::default().nodes(30_000_000).steps(u64::MAX)))
            .solve(&plane)
            .unwrap()
    };
    let stopped = run(endless, Limits::default().nodes(5000));
    assert_eq!(stopped.status, Status::Stopped(Reason::Nodes));
    assert!((4000..=5000).contains(&stopped.effort.expanded), "{stopped:?}");
    if matches!(promise, Promise::Proves(Proof::Cheapest | Proof::FewestMoves)) {
        assert!(stopped.lower_bound.is_some());
    }
    assert_eq!(run(endless, Limits::default().depth(9)).status, Status::Stopped(Reason::Depth));

    let small = run(endless, Limits::default().memory(200_000).nodes(2_000_000));
    assert!(small.effort.peak_bytes <= 200_000, "{small:?}");
    let needs_no_memory = engine.name() == "IdaStar" && small.status == Status::Stopped(Reason::Nodes);
    assert!(needs_no_memory || small.status == Status::Stopped(Reason::Memory), "{small:?}");

    // Each expansion sleeps a millisecond, so the count shows an overshoot without timing anything.
    let slow = Plane { delay: Duration::from_millis(1), ..endless };
    let late = run(slow, Limits::default().time(Duration::from_millis(30)));
    assert!(late.status == Status::Stopped(Reason::Time) && late.effort.expanded <= 3 * 32, "{late:?}");

    let cancel = Cancel::default();
    let solver = Solver::new(engine).limits(Limits::default().nodes(20_000)).cancel(cancel.clone());
    assert_eq!(
        solver.on_progress(move |_| cancel.cancel()).solve(&slow).unwrap().status,
        Status::Stopped(Reason::Cancelled)
    );
}

fn reports_faults_as_errors(engine: &impl Engine) {
    for bad in [-1.0, f64::NAN, f64::INFINITY] {
        assert!(matches!(solve(&Web::new(&[(0, 1, bad), (1, 2, 1.0)], 2), engine), Err(Error::BadCost(_))), "{bad}");
    }
    let overflowing = Web::new(&[(0, 1, u32::MAX - 5), (1, 2, 10)], 2);
    assert!(matches!(solve(&overflowing, engine), Err(Error::BadCost(_))));
}

fn answers_from_the_real_start_under_symmetry(engine: &impl Engine, promise: Promise) {
    let plain = Plane { side: 7, goal: (6, 6), is_guided: true, ..Plane::default() };
    let report = Solver::new(engine).solve_from(&Plane { is_symmetric: true, ..plain }, &(3, 0)).unwrap();
    assert_eq!(report.moves.iter().fold((3, 0), |(x, y), step| (x + step.0, y + step.1)), (6, 6));
    if promise == Promise::Proves(Proof::Cheapest) {
        assert_eq!(report.cost, Solver::new(Dijkstra::default()).solve_from(&plain, &(3, 0)).unwrap().cost);
    }
}

fn starts_afresh_and_may_start_at_the_goal(engine: &impl Engine) {
    let (far, there) = (Web::new(&[(0, 1, 1u32), (1, 2, 1), (1, 0, 1)], 2), Web::new(&[(0, 1, 1u32)], 0));
    for _ in 0..2 {
        assert_eq!(solve(&far, engine).unwrap().moves, [0, 1]);
        let report = solve(&there, engine).unwrap();
        assert_eq!((report.status, report.moves.len(), report.cost), (Status::Solved, 0, Some(0)));
    }
}

macro_rules! conformance {
    ($($name:ident: $engine:expr, $promise:expr;)*) => {$(
        mod $name {
            use super::*;

            #[test]
            fn random_graphs() {
                agrees_with_the_oracles(&$engine, $promise, |cost| cost as u32);
                agrees_with_the_oracles(&$engine, $promise, |cost| cost);
            }

            #[test]
            fn limits() {
                obeys_every_limit(&$engine, $promise);
            }

            #[test]
            fn edge_cases() {
                reports_faults_as_errors(&$engine);
                answers_from_the_real_start_under_symmetry(&$engine, $promise);
                starts_afresh_and_may_start_at_the_goal(&$engine);
            }
        }
    )*};
}

conformance! {
    bfs: Bfs::default(), Proves(FewestMoves);
    bfs_on_threads: Bfs::default().threads(3), Proves(FewestMoves);
    dijkstra: Dijkstra::default(), Proves(Cheapest);
    a_star: AStar::default(), Proves(Cheapest);
    a_star_on_threads: AStar::default().threads(3), Proves(Cheapest);
    weighted_a_star: AStar::default().weight(2.5), Proves(Unproved);
    greedy: Greedy::default(), Proves(Unproved);
    ida_star: IdaStar::default(), Proves(Cheapest);
    ida_star_on_threads: IdaStar::default().threads(3), Proves(Cheapest);
    narrow_beam: Beam::default().width(3), Nothing;
    wide_beam: Beam::default(), Proves(Unproved);
    bidirectional: Bidirectional::default(), Proves(Cheapest);
    novelty: Novelty::default(), Proves(Unproved);
    portfolio: Portfolio::new((AStar::default(), Greedy::default())).budget(6), Nothing;
    reference_bfs: Reference::default().algorithm(Algorithm::Bfs), Proves(FewestMoves);
    reference_dijkstra: Reference::default().algorithm(Algorithm::Dijkstra), Proves(Cheapest);
    reference_a_star: Reference::default(), Proves(Cheapest);
    reference_fringe: Reference::default().algorithm(Algorithm::Fringe), Proves(Cheapest);
    expectimax: Expectimax::default().depth(2), Nothing;
    paced_expectimax: Expectimax::default(), Nothing;
    mcts: Mcts::default().iterations(8), Nothing;
}
