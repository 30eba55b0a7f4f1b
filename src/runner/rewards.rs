//! The way into a search that maximises, and the way back to a report in rewards.

use std::any::Any;
use std::sync::Arc;

use super::certify::{ReportOf, conclude};
use crate::engine::{
    Claim, Context, Earning, Error, Halt, Proof, RankedRoute, Regret, Report, Route, RouteOf, Setup, Status, require,
    reward_of, rewarded_route,
};
use crate::puzzle::{Arithmetic, Key, add_reward, canonical, price_again};
use crate::{Cost, Puzzle};

/// Makes the caller's `setup` fit the puzzle that engines see.
pub(super) fn set_up<P: Puzzle>(puzzle: &P, setup: Setup) -> Result<Setup, Error> {
    require(
        puzzle.chance().is_none(),
        "a game of chance earns its rewards through `Chance`, so `MAXIMIZE` must be false",
    )?;
    require(puzzle.opponent().is_none(), "a game with an opponent is won or lost, so `MAXIMIZE` must be false")?;
    require(setup.limits.cost.is_none(), "a puzzle that maximises has no costs, so it takes no limit on them")?;
    let on_route = setup.on_route.clone().map(watch::<P::State, P::Move, P::Cost>);
    Ok(Setup { on_route, wants_closest: false, reward_of: Some(reward_as_f64::<P::Cost>), ..setup })
}

fn reward_as_f64<C: Cost>(rank: Key) -> Option<f64> {
    bound_of::<C>(rank).map(C::to_f64)
}

fn bound_of<C: Cost>(rank: Key) -> Option<C> {
    Some(reward_of(rank)).filter(|&bound| bound < C::INFINITE)
}

type Watcher = Arc<dyn Fn(&dyn Any) + Send + Sync>;

fn watch<S: Clone + 'static, M: Clone + 'static, C: Cost>(hear: Watcher) -> Watcher {
    Arc::new(move |route: &dyn Any| {
        route.downcast_ref::<RankedRoute<S, M>>().inspect(|&route| hear(&rewarded_route::<S, M, C>(route.clone())));
    })
}

/// As [`conclude`], for a search of the `regret`.
pub(super) fn conclude_rewards<P: Puzzle>(
    (regret, starts): (&Regret<'_, P>, &[Earning<P::State>]),
    claim: Result<Claim<Earning<P::State>>, Halt>,
    context: &Context,
) -> Result<ReportOf<P>, Error> {
    // The bound is tested below, where its rounding can be allowed for.
    let rests_on_bound = context.rests_on_heuristic();
    context.ignore_heuristic();
    let mut ranked = Report::new(Status::Unsolvable);
    let concluded = conclude((regret, starts), claim, Vec::new(), context, &mut ranked);
    regret.check()?;
    concluded?;

    let Report { status, states, moves, cost, proof, lower_bound, best_so_far, chosen, effort, .. } = ranked;
    let route = cost.map(|cost| rewarded_route(Route { states, moves, cost }));
    let mut report = Report { best_so_far: best_so_far.map(rewarded_route), chosen, effort, ..Report::new(status) };
    let tested = route.as_ref().or(report.best_so_far.as_ref()).filter(|_| rests_on_bound);
    match tested.and_then(|route| shortfall(regret.puzzle, route)) {
        Some(why) if proof != Proof::FewestMoves => report.warning = (proof == Proof::Cheapest).then_some(why),
        _ => {
            report.proof = if proof == Proof::Cheapest { Proof::MostReward } else { proof };
            report.upper_bound = lower_bound.and_then(bound_of);
        }
    }
    if let Some(Route { states, moves, cost }) = route {
        (report.states, report.moves, report.cost) = (states, moves, Some(cost));
    }
    Ok(report)
}

/// Says where the puzzle's bound is less than the rest of `route` earns, if it is.
fn shortfall<P: Puzzle>(puzzle: &P, route: &RouteOf<P>) -> Option<String> {
    let (mut rest, mut size, mut first) = (P::Cost::ZERO, 0.0, None);
    for (step, mv) in route.moves.iter().enumerate().rev() {
        let state = &route.states[step];
        let reward = price_again(puzzle, state, mv, &route.states[step + 1]);
        (rest, size) = (add_reward(rest, reward)?, size + reward.to_f64().abs());
        let bound = puzzle.heuristic(&canonical(puzzle, state.clone()));
        if bound < rest && (P::Cost::IS_INTEGER || rest.to_f64() - bound.to_f64() > size * P::Cost::DRIFT) {
            first = Some((step, bound, rest));
        }
    }
    let (step, bound, rest) = first?;
    let place = if step == 0 { "at the start".to_owned() } else { format!("after move {step}") };
    Some(format!("the bound is too low: `heuristic` gives {bound} {place}, but the route from there earns {rest}"))
}
