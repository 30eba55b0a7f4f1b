//! Turns what an engine claims into a report.

use crate::contracts::{Step, estimates};
use crate::engine::{
    Analysis, Claim, Context, Error, Halt, PartialRoute, Played, Pricing, Proof, Report, Route, RouteOf, Status, blame,
    follow, overestimate, replay_from_any, replay_priced,
};
use crate::game_search::Game;
use crate::puzzle::{Arithmetic, Opponent, Outcome, if_offered, legal_moves, moves_from, price_again};
use crate::{Cost, Puzzle};

pub(super) type ReportOf<P> = Report<<P as Puzzle>::State, <P as Puzzle>::Move, <P as Puzzle>::Cost>;

/// Fills in a new `report`. A tiny search would notice if that were copied from call to call.
///
/// `made` holds a game's moves if the runner played it. Otherwise they are listed again, which takes time past the limit.
#[inline]
pub(super) fn conclude<P: Puzzle>(
    (puzzle, starts): (&P, &[P::State]),
    claim: Result<Claim<P::State>, Halt>,
    made: Vec<P::Move>,
    context: &Context,
    report: &mut ReportOf<P>,
) -> Result<(), Error> {
    let certified = claim.and_then(|claim| match claim {
        Claim::Unsolvable | Claim::Route(..) if puzzle.opponent().is_some() => {
            Err(Error::BadAnswer("the engine planned a route, as though the game had no opponent".to_owned()).into())
        }
        Claim::Outcome(analysis) => {
            if_offered(puzzle.opponent(), |own| certify_outcome((puzzle, own), &starts[0], analysis, report))
                .unwrap_or_else(|| {
                    Err(Error::BadAnswer("only a game with an opponent has an outcome".to_owned()).into())
                })
        }
        Claim::Unsolvable => Ok(Status::Unsolvable),
        Claim::Route(states, proof) => {
            let mut pricing = Pricing::ByCost;
            let route = replay_priced(puzzle, starts, states, &mut pricing)?;
            certify_route(puzzle, (route, pricing, proof), context, report)
        }
        Claim::Game(game) => certify_game(puzzle, game, made, report),
    });
    match certified {
        Ok(status) => report.status = status,
        Err(Halt::Stopped(reason)) => {
            (report.status, report.lower_bound) = (Status::Stopped(reason), context.lower_bound())
        }
        Err(Halt::Fault(error)) => return Err(*error),
    }
    if report.proof == Proof::Unproved && report.score.is_none() && puzzle.opponent().is_none() {
        add_findings(puzzle, starts, report, context);
    }
    report.chosen = context.take_choice();
    report.effort = context.effort();
    Ok(())
}

#[inline]
fn certify_route<P: Puzzle>(
    puzzle: &P,
    (route, pricing, proof): (RouteOf<P>, Pricing, Proof),
    context: &Context,
    report: &mut ReportOf<P>,
) -> Result<Status, Halt> {
    let bound = if proof == Proof::Unproved { context.lower_bound::<P::Cost>() } else { None };
    let needs_test = (proof == Proof::Cheapest || bound.is_some()) && context.rests_on_heuristic();
    if needs_test && context.rests_on_updates() {
        Step::along(puzzle, &route.states, &route.moves)
            .try_for_each(|step| blame(step.from, estimates::test_update(puzzle, &step)))?;
    }
    let overestimate = needs_test.then(|| overestimate(puzzle, &route, pricing)).flatten();
    if let Some(reason) = context.refusal(&route) {
        if proof == Proof::Cheapest && overestimate.is_none() {
            context.prove_lower_bound(route.cost);
        }
        return Err(reason.into());
    }
    if context.is_watched() {
        context.keep_route::<P>(route.try_clone()?);
    }
    let Route { states, moves, cost } = route;
    let is_sound = overestimate.is_none();
    (report.states, report.moves, report.cost) = (states, moves, Some(cost));
    report.proof = if is_sound { proof } else { Proof::Unproved };
    report.warning = overestimate.filter(|_| proof == Proof::Cheapest);
    // The two may differ by rounding.
    report.lower_bound =
        bound.filter(|&bound| is_sound && !cost.beats(bound)).map(|bound| if cost < bound { cost } else { bound });
    Ok(Status::Solved)
}

fn certify_game<P: Puzzle>(
    puzzle: &P,
    game: Played<P::State>,
    made: Vec<P::Move>,
    report: &mut ReportOf<P>,
) -> Result<Status, Halt> {
    let Played { states, choices, score, expected_score, advice, stopped } = game;
    let name = |(state, &choice)| Some(moves_from(puzzle, state).into_iter().nth(choice)?.0);
    let moves = if made.is_empty() { states.iter().zip(&choices).map(name).collect() } else { Some(made) };
    let moves = moves.ok_or_else(|| Error::BadPuzzle("a state's moves differ between calls".to_owned()))?;
    (report.states, report.moves, report.advice) = (states, moves, advice);
    (report.score, report.expected_score) = (Some(score), expected_score);
    Ok(stopped.map_or(Status::Played, Status::Stopped))
}

/// Replays the line. That of a solved game must end as its outcome says.
fn certify_outcome<P: Puzzle>(
    (puzzle, opponent): (&P, &impl Opponent<P::State, P::Move>),
    start: &P::State,
    analysis: Analysis,
    report: &mut ReportOf<P>,
) -> Result<Status, Halt> {
    let (mut states, mut moves) = (vec![start.clone()], Vec::new());
    for &place in &analysis.line {
        let legal = legal_moves(puzzle, &states[moves.len()]);
        let illegal = || Error::BadAnswer(format!("{:?} has no move at place {place}", states[moves.len()]));
        let (mv, next) = legal.into_iter().nth(place).ok_or_else(illegal)?;
        moves.push(mv);
        states.push(next);
    }
    if analysis.stopped.is_none() {
        let (earlier, last, plies) = (&states[..moves.len()], &states[moves.len()], moves.len() as u32);
        let ending = match (Game { puzzle, opponent }).end(last).map(|_| opponent.winner(last)) {
            Some(Some(winner)) if winner == opponent.turn(start) => Some(Outcome::Win(plies)),
            Some(Some(_)) => Some(Outcome::Loss(plies)),
            Some(None) => Some(Outcome::Draw),
            None => earlier.contains(last).then_some(Outcome::Draw),
        };
        if ending.is_none() || ending != analysis.outcome() {
            let found = ending.map_or("does not end the game".to_owned(), |ending| format!("is a {ending}"));
            return Err(
                Error::BadAnswer(format!("the engine proved {:?}, but its line {found}", analysis.bounds)).into()
            );
        }
        report.proof = Proof::BestPlay;
    }
    (report.states, report.moves, report.outcome) = (states, moves, analysis.outcome());
    (report.bounds, report.evaluation) = (Some(analysis.bounds), analysis.evaluation);
    Ok(analysis.stopped.map_or(Status::Solved, Status::Stopped))
}

/// Adds what was offered on the way. An engine may have searched some other puzzle in this context, so what does not
/// replay is no fault.
#[cold]
fn add_findings<P: Puzzle>(puzzle: &P, starts: &[P::State], report: &mut ReportOf<P>, context: &Context) {
    if report.cost.is_none() && context.wants_closest() {
        report.closest = closest(puzzle, starts, context);
    }
    if let Ok(Some(offered)) = context.offered_route::<P>()
        && let Ok(route) = replay_from_any(puzzle, starts, offered.states)
        && report.cost.is_none_or(|cost| route.cost.beats(cost))
        && let mut better = Report::new(Status::Solved)
        && certify_route(puzzle, (route, Pricing::ByMoves, Proof::Unproved), context, &mut better).is_ok()
    {
        match report.status {
            // Callers of an exact engine take `Solved` to mean that it finished.
            Status::Stopped(_) => (report.best_so_far, report.lower_bound) = (better.route().ok(), better.lower_bound),
            _ => *report = better,
        }
    }
}

fn closest<P: Puzzle>(
    puzzle: &P,
    starts: &[P::State],
    context: &Context,
) -> Option<PartialRoute<P::State, P::Move, P::Cost>> {
    let offered = context.offered_closest::<P>().or_else(|| {
        (context.effort().expanded == 0).then(|| {
            let guess = |start: &&P::State| puzzle.guess(start).key();
            starts.iter().min_by_key(guess).into_iter().cloned().collect()
        })
    });
    let mut route = follow(puzzle, starts, offered?, true, &mut Pricing::ByMoves).ok()?;
    // A search may have met states beyond a limit, or a goal that it has not yet taken.
    let mut cost = P::Cost::ZERO;
    let is_out = |step: &usize| {
        if let Some(last) = step.checked_sub(1) {
            let price = price_again(puzzle, &route.states[last], &route.moves[last], &route.states[*step]);
            cost = cost.plus(price).unwrap_or(route.cost);
        }
        !context.allows_depth(*step) || !context.allows_cost(cost) || puzzle.is_goal(&route.states[*step])
    };
    if let Some(out) = (0..route.states.len()).find(is_out) {
        if puzzle.is_goal(&route.states[out]) {
            context.offer_route(puzzle, starts, route.states[..=out].to_vec()).ok()?;
        }
        let end = (0..out).min_by_key(|&step| puzzle.guess(&route.states[step]).key())?;
        route = follow(puzzle, starts, route.states[..=end].to_vec(), false, &mut Pricing::ByMoves).ok()?;
    }
    let Route { states, moves, cost } = route;
    Some(PartialRoute { guess: puzzle.guess(&states[moves.len()]), states, moves, cost })
}
