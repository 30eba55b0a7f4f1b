//! Several starts, for an engine that knows only one.

use super::replay::{RouteOf, replay};
use super::stage::Scope;
use super::{Claim, Context, Error, Halt, Proof, Reason};
use crate::puzzle::Arithmetic;
use crate::{Cost, Puzzle};

/// The two searches of `Engine` default to each other, and would otherwise overflow the stack.
const DEEPEST_NESTING: u8 = 16;

/// An engine's search from one start.
type Search<'a, S> = &'a dyn Fn(&S, &Context) -> Result<Claim<S>, Halt>;

/// Searches from each start in turn, on an equal share of the time and the nodes that are left, and claims what holds for
/// them all.
pub(super) fn in_turn<P: Puzzle>(
    puzzle: &P,
    starts: &[P::State],
    context: &Context,
    search: Search<'_, P::State>,
) -> Result<Claim<P::State>, Halt> {
    if context.nesting > DEEPEST_NESTING {
        return Err(Error::BadAnswer("the engine implements neither `search` nor `search_from_any`".to_owned()).into());
    }
    let (mut best, mut stopped) = (None::<(RouteOf<P>, Proof)>, None);
    let (mut bound, mut are_all_fewest, mut rests_on_heuristic) = (P::Cost::INFINITE, true, false);
    for (start, shares) in starts.iter().zip((1..=starts.len() as u32).rev()) {
        let mut stage = context.begin_stage(Scope::SomeStarts, u64::MAX, shares);
        if let Some((route, Proof::Cheapest)) = &best {
            stage.context.setup.limits = stage.context.limits().cost(route.cost);
        }
        let ended = search(start, &stage.context);
        context.end_stage(&stage);
        rests_on_heuristic |= stage.context.rests_on_heuristic();

        let mut own_bound = stage.context.lower_bound().unwrap_or(P::Cost::ZERO);
        match ended {
            Ok(Claim::Route(states, proof)) => {
                let route = replay(puzzle, start, states)?;
                if proof == Proof::Cheapest {
                    own_bound = route.cost;
                }
                are_all_fewest &= proof == Proof::FewestMoves;
                let rank = |route: &RouteOf<P>| (if are_all_fewest { route.moves.len() } else { 0 }, route.cost.key());
                if let Some(reason) = context.refusal(&route) {
                    stopped = Some(reason);
                    are_all_fewest &= reason == Reason::Depth;
                } else if best.as_ref().is_none_or(|(known, _)| rank(&route) < rank(known)) {
                    best = Some((route, proof));
                }
            }
            Ok(_) => own_bound = P::Cost::INFINITE,
            Err(Halt::Stopped(reason)) => (stopped, are_all_fewest) = (Some(reason), false),
            Err(fault) => return Err(fault),
        }
        if own_bound < bound {
            bound = own_bound;
        }
    }
    if !rests_on_heuristic {
        context.ignore_heuristic();
    }
    if bound > P::Cost::ZERO && bound < P::Cost::INFINITE {
        context.prove_lower_bound(bound);
    }
    match best {
        Some((route, _)) if are_all_fewest => Ok(Claim::Route(route.states, Proof::FewestMoves)),
        Some((route, Proof::Cheapest)) if !bound.beats(route.cost) => Ok(Claim::Route(route.states, Proof::Cheapest)),
        Some((route, _)) => Ok(Claim::Route(route.states, Proof::Unproved)),
        None => stopped.map_or(Ok(Claim::Unsolvable), |reason| Err(reason.into())),
    }
}
