//! Makes an unproved route cheaper, by action elimination and plan neighbourhood graph search (Nakhost and Müller 2010).

use std::borrow::Cow;

use foldhash::fast::FixedState;
use indexmap::IndexSet;

use super::best_first::{Order, search_alone};
use crate::engine::{Claim, Context, Halt, Route, replay};
use crate::kernel::{Expander, Store};
use crate::puzzle::{Arithmetic, for_each_move, moves_from};
use crate::{Cost, Moves, Puzzle};

type RouteOf<P> = Route<<P as Puzzle>::State, <P as Puzzle>::Move, <P as Puzzle>::Cost>;

/// The neighbourhood of a route grows by a factor of four each time that it holds no short cut, up to this size.
const MOST_NEIGHBOURS: usize = 1 << 16;

/// Drops the route's loops, then the moves that it can do without, and then searches for short cuts among the states
/// near it. A limit of `context` ends the work and keeps what was gained.
pub(super) fn shorten<P: Puzzle>(
    puzzle: &P,
    start: &P::State,
    claimed: Vec<P::State>,
    context: &Context,
) -> Result<(Vec<P::State>, P::Cost), Halt> {
    let mut without_loops = IndexSet::with_hasher(FixedState::default());
    for state in replay(puzzle, start, claimed)?.states {
        let place = without_loops.insert_full(state).0;
        without_loops.truncate(place + 1);
    }
    let mut route = replay(puzzle, start, without_loops.into_iter().collect())?;
    match improve(puzzle, &mut route, context) {
        Ok(()) | Err(Halt::Stopped(_)) => Ok((route.states, route.cost)),
        Err(fault) => Err(fault),
    }
}

fn improve<P: Puzzle>(puzzle: &P, route: &mut RouteOf<P>, context: &Context) -> Result<(), Halt> {
    let (start, mut size) = (route.states[0].clone(), 1 << 10);
    let mut is_new = true;
    while size <= MOST_NEIGHBOURS {
        if is_new {
            // This takes time by the square of the length, so it must not use up the whole budget.
            match context.stage(300_000, |stage| drop_needless_moves(puzzle, route, stage)) {
                Ok(()) | Err(Halt::Stopped(_)) => {}
                fault => return fault,
            }
        }
        let near = Near::new(puzzle, &route.states, size, context)?;
        let Claim::Route(states, _) = search_alone(&near, &start, context, Order::Estimate)? else { break };
        let found = replay(puzzle, &start, states)?;
        is_new = found.cost.beats(route.cost);
        if is_new {
            *route = found;
        } else if near.is_everything {
            break;
        } else {
            size *= 4;
        }
    }
    Ok(())
}

/// Leaves out each move in turn, and every later one that is then not legal. Where pieces are independent this removes
/// a whole detour of one piece, after which no state would have matched the old route's.
fn drop_needless_moves<P: Puzzle>(puzzle: &P, route: &mut RouteOf<P>, context: &Context) -> Result<(), Halt> {
    let (mut meter, mut skipped) = (context.meter(), 0);
    while skipped < route.moves.len() {
        let mut tail = vec![route.states[skipped].clone()];
        for wanted in &route.moves[skipped + 1..] {
            let state = &tail[tail.len() - 1];
            if puzzle.is_goal(state) {
                break;
            }
            meter.expand()?;
            let moves = moves_from(puzzle, state);
            meter.generate(moves.len().max(1));
            tail.extend(moves.into_iter().find(|(mv, _)| mv == wanted).map(|(_, next)| next));
        }
        if puzzle.is_goal(&tail[tail.len() - 1]) {
            let shorter = replay(puzzle, &route.states[0], [&route.states[..skipped], &tail].concat())?;
            meter.generate(shorter.moves.len());
            if shorter.cost <= route.cost {
                *route = shorter;
                continue;
            }
        }
        skipped += 1;
    }
    Ok(())
}

/// A puzzle cut down to the states nearest a route, and any goal next to them.
struct Near<'a, P: Puzzle> {
    puzzle: &'a P,
    start: P::State,
    states: Store<'a, P, ()>,
    is_everything: bool,
}

impl<'a, P: Puzzle> Near<'a, P> {
    fn new(puzzle: &'a P, route: &[P::State], extra: usize, context: &'a Context) -> Result<Self, Halt> {
        let (mut states, mut expander) = (Store::new(puzzle, context), Expander::without_symmetry(puzzle, context));
        let (mut found, mut next) = (route.to_vec(), 0);
        loop {
            for state in found.drain(..) {
                states.insert(Cow::Owned(state), ())?;
            }
            let Some(node) = states.nth(next).filter(|_| states.len() < route.len() + extra) else {
                return Ok(Self { puzzle, start: route[0].clone(), is_everything: next == states.len(), states });
            };
            expander.expand(&states.state(node), P::Cost::ZERO, |_, child, _| found.push(child.into_owned()))?;
            next += 1;
        }
    }
}

impl<P: Puzzle> Puzzle for Near<'_, P> {
    type State = P::State;
    type Move = P::Move;
    type Cost = P::Cost;

    fn start(&self) -> P::State {
        self.start.clone()
    }
    fn moves(&self, state: &P::State, out: &mut impl Moves<P::Move, P::State>) {
        for_each_move(self.puzzle, state, |mv, next| {
            if self.states.find(&next).is_some() || self.puzzle.is_goal(&next) {
                out.add(mv, next);
            }
        });
    }
    fn is_goal(&self, state: &P::State) -> bool {
        self.puzzle.is_goal(state)
    }
    fn cost(&self, from: &P::State, mv: &P::Move, to: &P::State) -> P::Cost {
        self.puzzle.cost(from, mv, to)
    }
    fn heuristic(&self, state: &P::State) -> P::Cost {
        self.puzzle.heuristic(state)
    }
    fn heap_bytes(&self, state: &P::State) -> usize {
        self.puzzle.heap_bytes(state)
    }
}
