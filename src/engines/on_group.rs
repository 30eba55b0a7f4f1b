//! What lies between a puzzle's own types and the searches of its group.

use std::borrow::Cow;

use crate::Puzzle;
use crate::contracts::permutations;
use crate::engine::{Claim, Context, Error, Halt, Proof, Reason, blame, planner_misfit};
use crate::group_search::{Proved, SECOND, Task};
use crate::puzzle::{Dice, MoveSink, Permutations, if_offered};

/// The contract is tested at both ends of every route, and along this many moves of the first that a solver finds. With no
/// route, it is tested along a random walk.
const WALK: usize = 16;
/// The work for which a route is shortened, if no limit says otherwise.
pub(super) const EFFORT: u64 = SECOND / 2;

/// How a search of a group has ended.
pub(super) enum Verdict {
    Route(Vec<u16>, Proof),
    Unsolvable,
    /// The puzzle is left to another engine.
    Declined,
}

impl Verdict {
    /// `None` if the proof has only paused.
    pub fn of(proved: Proved) -> Option<Self> {
        match proved {
            Proved::Shortest(moves) => Some(Self::Route(moves, Proof::Cheapest)),
            Proved::Unsolvable => Some(Self::Unsolvable),
            Proved::Paused => None,
        }
    }

    /// The best route, once the search has `ended`.
    pub fn best(task: &mut Task<'_>, ended: Result<(), Halt>) -> Result<Self, Halt> {
        match (task.best.take(), ended) {
            (_, Err(fault @ Halt::Fault(_))) => Err(fault),
            (Some(moves), _) => {
                let proof = if moves.len() <= task.lower_bound() { Proof::Cheapest } else { Proof::Unproved };
                Ok(Self::Route(moves, proof))
            }
            (None, ended) => Err(ended.err().unwrap_or(Reason::Incomplete.into())),
        }
    }
}

pub(super) type Strategy<'a> = &'a dyn Fn(&mut Task<'_>) -> Result<Verdict, Halt>;

pub(super) fn misfit<P: Puzzle>(puzzle: &P) -> Option<String> {
    let lack =
        || puzzle.permutations().is_none().then(|| "needs a puzzle with the `Permutations` capability".to_owned());
    planner_misfit(puzzle).or_else(lack)
}

/// `None` if the puzzle has no group, or the strategy declines it.
pub(super) fn search<P: Puzzle>(
    puzzle: &P,
    start: &P::State,
    (threads, context): (usize, &Context),
    strategy: Strategy<'_>,
) -> Result<Option<Claim<P::State>>, Halt> {
    let search = |own| search_with(puzzle, own, start, (threads, context), strategy);
    if_offered(puzzle.permutations(), search).unwrap_or(Ok(None))
}

fn search_with<P: Puzzle>(
    puzzle: &P,
    own: &impl Permutations<P::State>,
    start: &P::State,
    (threads, context): (usize, &Context),
    strategy: Strategy<'_>,
) -> Result<Option<Claim<P::State>>, Halt> {
    let (group, test) = (own.group(), |state: &P::State| blame(state, permutations::test(puzzle, own, state)));
    let follow = |moves: &[u16], tested: usize| {
        let mut states = vec![start.clone()];
        for (step, &mv) in moves.iter().enumerate() {
            if step < tested {
                test(&states[step])?;
            }
            states.push(child(puzzle, &states[step], mv.into())?);
        }
        test(&states[moves.len()]).map(|()| states)
    };
    let offer =
        |moves: &[u16]| context.offer_route(puzzle, std::slice::from_ref(start), follow(moves, WALK)?).map(drop);
    test(start)?;
    let (verdict, is_first) = match Task::new(group, &own.read(start), &offer, (threads, context)) {
        Some(mut task) => (strategy(&mut task)?, task.is_first),
        None => (Verdict::Unsolvable, true),
    };
    match verdict {
        Verdict::Declined => Ok(None),
        Verdict::Route(moves, proof) => {
            context.ignore_heuristic();
            Ok(Some(Claim::Route(follow(&moves, if is_first { WALK } else { 0 })?, proof)))
        }
        Verdict::Unsolvable => {
            let (mut dice, count) = (Dice::new(1), group.moves().len());
            follow(&Vec::from_iter((0..WALK.min(WALK * count)).map(|_| dice.below(count) as u16)), WALK)?;
            Ok(Some(Claim::Unsolvable))
        }
    }
}

/// Tries for a proof, with this much work if there is no limit on time or nodes. If that takes long, it first finds a short
/// route, which it gives if no proof comes.
pub(super) fn prove_within_reach(task: &mut Task<'_>, most_work: u64) -> Result<Verdict, Halt> {
    let share = |task: &Task<'_>, parts: u64| task.work_left().map_or(u64::MAX, |left| left / parts);
    let mut attempt = || {
        if let Some(verdict) = Verdict::of(task.prove(SECOND.min(most_work).min(share(task, 8)))?) {
            return Ok(Some(verdict));
        }
        match task.shorten(EFFORT.min(share(task, 4))) {
            Err(Halt::Stopped(Reason::Incomplete | Reason::Memory)) => {}
            ended => ended?,
        }
        // Other cores share an iteration, and a route is usually found before its end.
        let limited = task.work_left().map(|left| left.saturating_mul(4).saturating_add(task.work()));
        let most_work = if task.best.is_none() { u64::MAX } else { limited.unwrap_or(most_work) };
        let verdict = Verdict::of(task.prove(most_work)?);
        if verdict.is_none() && limited.is_some() {
            task.shorten(u64::MAX)?;
        }
        Ok(verdict)
    };
    match attempt() {
        Ok(Some(verdict)) => Ok(verdict),
        ended => Verdict::best(task, ended.map(drop)),
    }
}

/// Shortens the route until the limit on time or nodes, or with neither for a fixed effort.
pub(super) fn shorten(task: &mut Task<'_>) -> Result<Verdict, Halt> {
    let ended = task.shorten(if task.context.is_limited() { u64::MAX } else { EFFORT });
    Verdict::best(task, ended)
}

/// Where the move at this place leads.
pub(super) fn child<P: Puzzle>(puzzle: &P, state: &P::State, place: usize) -> Result<P::State, Error> {
    let (mut count, mut child) = (0, None);
    let visit = |_, next: Cow<'_, P::State>, _| {
        if count == place {
            child = Some(next.into_owned());
        }
        count += 1;
    };
    puzzle.moves(state, &mut MoveSink(visit));
    child.ok_or_else(|| Error::BadPuzzle(format!("{state:?} lacks move {place} of its permutation group")))
}
