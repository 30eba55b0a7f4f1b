//! Compares an engine's answers with the truth.

use super::Promise;
use super::graph::Graph;
use super::model::{Outcome, Solve, Solvers};
use super::plane::Plane;
use super::rules::{Offers, Solved, Truth};
use super::shuffle::Shuffle;
use crate::engine::Setup;
use crate::puzzle::Dice;
use crate::{Error, Limits, Proof, Reason, Status};

const GRAPHS: u64 = 750;
const SHUFFLES: u64 = 450;
/// Ends the walk of an engine that plays move by move.
const STEPS: u64 = 300;

pub(super) fn on_random_graphs(solvers: &Solvers<'_>, promise: Promise) {
    let (mut solvable, mut solved) = (0, 0);
    for seed in 0..GRAPHS + SHUFFLES {
        let mut dice = Dice::new(seed);
        let (solve, dearest, round): (_, _, fn(f64) -> f64) = match (seed % 3, solvers.float) {
            (1, _) => (solvers.wide, 1e12, f64::floor),
            (2, Some(float)) => (float, 1e5, |cost| cost),
            _ => (solvers.narrow, 1e5, f64::floor),
        };
        let graph: Box<dyn Solved> = if seed < GRAPHS {
            let mut graph = Graph::random(&mut dice, dearest, round);
            if seed % 4 == 0 {
                graph.add_starts(&mut dice);
            }
            Box::new(graph)
        } else {
            Box::new(Shuffle::random(&mut dice))
        };
        let (truth, offers) = (graph.truth(), graph.offers().some(&mut dice));
        let highest_threshold = [None, Some(0), Some(4)][dice.below(3)];

        let free = Limits::default();
        let most_cost = truth.cost.min(1e6) * [0.5, 0.999, 1.0, 1.5][dice.below(4)];
        for limits in [free, free.nodes(dice.below(20) as u64), free.depth(dice.below(5) as u64), free.cost(most_cost)]
        {
            let (limits_and_steps, wants_closest) = (limits.steps(STEPS), seed % 2 == 0);
            let setup = Setup { limits: limits_and_steps, seed, highest_threshold, wants_closest, ..Setup::default() };
            let outcome = solve(&*graph, offers, setup);
            let fault = match &outcome {
                Ok(outcome) => falsehood(outcome, truth, limits).or_else(|| {
                    let is_due = limits == free
                        || (limits.cost.is_some() && promise == Promise::Cheapest && truth.cost <= most_cost);
                    (is_due && !keeps(promise, outcome)).then_some("breaks its promise")
                }),
                Err(_) => Some("fails"),
            };
            if let Some(fault) = fault {
                panic!("the engine {fault} on graph {seed}\n{outcome:?}\n{truth:?}\n{limits:?}\n{offers:?}\n{graph:?}");
            }
            if limits == free && truth.moves.is_finite() && truth.moves > 1.0 {
                solvable += 1;
                solved += u32::from(outcome.is_ok_and(|outcome| outcome.status == Status::Solved));
            }
        }
    }
    assert!(2 * solved >= solvable, "the engine gives up too often: it solves {solved} of {solvable} small graphs");
}

/// What is wrong with an outcome, under any limits. The runner has replayed its route.
fn falsehood(outcome: &Outcome, truth: Truth, limits: Limits) -> Option<&'static str> {
    let exceeds_truth = |cost: Option<f64>| cost.is_some_and(|cost| cost > truth.cost * (1.0 + 1e-9));
    let faults = [
        (limits.nodes.is_some_and(|limit| outcome.expanded > limit), "passes the limit on nodes"),
        (outcome.status == Status::Unsolvable && truth.cost.is_finite(), "calls a puzzle with a route unsolvable"),
        (outcome.proof == Proof::Cheapest && exceeds_truth(outcome.cost), "calls a dearer route the cheapest"),
        (
            outcome.proof == Proof::FewestMoves && outcome.moves.len() as f64 > truth.moves,
            "claims the fewest moves for a longer route",
        ),
        (
            limits.cost.is_none() && outcome.status == Status::Stopped(Reason::Cost),
            "stops for a limit on cost that is not set",
        ),
        (exceeds_truth(outcome.lower_bound), "proves a lower bound above the cheapest cost"),
    ];
    faults.into_iter().find_map(|(is_found, fault)| is_found.then_some(fault))
}

fn keeps(promise: Promise, outcome: &Outcome) -> bool {
    match promise {
        _ if outcome.status == Status::Unsolvable => true,
        Promise::Cheapest => outcome.proof == Proof::Cheapest,
        Promise::FewestMoves => outcome.proof == Proof::FewestMoves,
        Promise::Complete => outcome.status == Status::Solved,
        Promise::Incomplete => true,
    }
}

pub(super) fn in_edge_cases(solvers: &Solvers<'_>, promise: Promise) {
    let on_chain = |solve: Solve<'_>, costs: &[f64]| solve(&Graph::chain(costs), Offers::default(), Setup::default());
    let bad_costs = [-1.0, f64::NAN, f64::INFINITY].map(|bad| Some((solvers.float?, [bad, 1.0])));
    for (solve, costs) in bad_costs.into_iter().flatten().chain([(solvers.narrow, [(u32::MAX - 5).into(), 10.0])]) {
        let outcome = on_chain(solve, &costs);
        assert!(matches!(outcome, Err(Error::BadCost(_))), "moves that cost {costs:?} must be an error: {outcome:?}");
    }
    for costs in [&[1.0, 1.0][..], &[]] {
        let outcome = on_chain(solvers.narrow, costs);
        let is_right = outcome.as_ref().is_ok_and(|outcome| outcome.cost == Some(costs.len() as f64));
        assert!(is_right, "the engine misses a goal {} moves away: {outcome:?}", costs.len());
    }

    let [plain, mirrored] = [false, true].map(|symmetry| {
        let offers = Offers { symmetry, ..Offers::default() };
        (solvers.narrow)(&Plane::new((3, 0), 6), offers, Setup::default()).map(|outcome| outcome.cost)
    });
    let is_right = match (&plain, &mirrored) {
        (Ok(Some(plain)), Ok(Some(mirrored))) => promise != Promise::Cheapest || plain == mirrored,
        (Ok(_), Ok(_)) => promise == Promise::Incomplete,
        _ => false,
    };
    assert!(is_right, "the cost is {plain:?} without a symmetry, and {mirrored:?} with it");
}
