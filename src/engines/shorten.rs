//! Makes an unproved route cheaper, by action elimination and plan neighbourhood graph search (Nakhost and Müller 2010).

use std::borrow::Cow;

use super::AStar;
use crate::engine::{Claim, Context, Engine, Halt, RouteOf, must_have_room, replay, without_loops};
use crate::puzzle::{Arithmetic, for_each_move_with_cost, moves_from, priced_moves_from};
use crate::registry::{Expander, Indexing, NodeId, Table};
use crate::{Cost, Moves, Puzzle};

/// The neighbourhood of a route grows by a factor of four each time that it holds no short cut, up to this size.
const MOST_NEIGHBOURS: usize = 1 << 16;

/// Drops the route's loops, then the moves that it can do without, and then searches for short cuts among the states
/// near it. A limit of `context` ends the work and keeps what was gained.
pub(super) fn shorten<P: Puzzle>(puzzle: &P, route: RouteOf<P>, context: &Context) -> Result<RouteOf<P>, Halt> {
    let start = route.states[0].clone();
    // For the copies of the route that are made below.
    must_have_room(route.states.len().saturating_mul(3 * size_of::<P::State>() + size_of::<P::Move>() + 16))?;
    let mut route = replay(puzzle, &start, without_loops(route.states))?;
    match improve(puzzle, &mut route, context) {
        Ok(()) | Err(Halt::Stopped(_)) => Ok(route),
        Err(fault) => Err(fault),
    }
}

fn improve<P: Puzzle>(puzzle: &P, route: &mut RouteOf<P>, context: &Context) -> Result<(), Halt> {
    let (start, mut size) = (route.states[0].clone(), 1 << 10);
    let mut is_new = true;
    while size <= MOST_NEIGHBOURS && !route.moves.is_empty() {
        if is_new {
            // This takes time by the square of the length, so it must not use up the whole budget.
            match context.stage(300_000, |stage| drop_needless_moves(puzzle, route, stage)) {
                Ok(()) | Err(Halt::Stopped(_)) => {}
                fault => return fault,
            }
        }
        let near = Near::new(puzzle, &route.states, size, context)?;
        let Some(states) = near.cheapest_route(context)? else { break };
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

/// The states nearest a route, of which the first is its start.
struct Near<'a, P: Puzzle> {
    puzzle: &'a P,
    states: Table<&'a P>,
    is_everything: bool,
}

impl<'a, P: Puzzle> Near<'a, P> {
    fn new(puzzle: &'a P, route: &[P::State], extra: usize, context: &'a Context) -> Result<Self, Halt> {
        let (mut states, mut expander) =
            (Table::new(puzzle, Indexing::CompactIds, &context), Expander::without_symmetry(puzzle, context));
        let (mut found, mut next) = (route.to_vec(), 0);
        loop {
            for state in found.drain(..) {
                states.insert(Cow::Owned(state), (), &context)?;
            }
            if next == states.len() || states.len() >= route.len() + extra {
                return Ok(Self { puzzle, is_everything: next == states.len(), states });
            }
            expander
                .expand(&states.state(NodeId::at(next)), P::Cost::ZERO, |_, child, _| found.push(child.into_owned()))?;
            next += 1;
        }
    }

    fn state(&self, number: usize) -> Cow<'_, P::State> {
        self.states.state(NodeId::at(number))
    }

    /// Among these states, to any goal next to them.
    fn cheapest_route(&self, context: &Context) -> Result<Option<Vec<P::State>>, Halt> {
        let (puzzle, goal) = (self.puzzle, self.states.len());
        let moves = &|number, visit: &mut dyn FnMut(usize, f64)| {
            let state = self.state(number);
            for_each_move_with_cost(puzzle, &state, |_, next, cost| {
                let target =
                    if puzzle.is_goal(&next) { Some(goal) } else { self.states.find(&next).map(NodeId::index) };
                target.inspect(|&target| visit(target, cost.to_f64()));
            });
        };
        let estimate = &|number| match puzzle.heuristic(&self.state(number)) {
            dead_end if dead_end == P::Cost::INFINITE => f64::INFINITY,
            estimate => estimate.to_f64(),
        };
        let Some(numbers) = Numbered { goal, moves, estimate }.cheapest_route(context)? else { return Ok(None) };
        let mut route: Vec<_> =
            numbers[..numbers.len() - 1].iter().map(|&number| self.state(number).into_owned()).collect();
        let last = &route[route.len() - 1];
        let to_goals = priced_moves_from(puzzle, last).into_iter().filter(|(_, next, _)| puzzle.is_goal(next));
        let cheapest = to_goals.min_by_key(|(.., cost)| cost.key());
        route.extend(cheapest.map(|(_, next, _)| next));
        Ok(Some(route))
    }
}

/// Calls back with the number and the cost of each move from a number.
type NumberedMoves<'a> = &'a (dyn Fn(usize, &mut dyn FnMut(usize, f64)) + Sync);

/// A puzzle whose states are numbers from 0, the start, to one goal. Its search is compiled once for all puzzles.
struct Numbered<'a> {
    goal: usize,
    moves: NumberedMoves<'a>,
    estimate: &'a (dyn Fn(usize) -> f64 + Sync),
}

impl Numbered<'_> {
    fn cheapest_route(&self, context: &Context) -> Result<Option<Vec<usize>>, Halt> {
        match AStar::default().search(self, &0, context)? {
            Claim::Route(numbers, _) => Ok(Some(numbers)),
            _ => Ok(None),
        }
    }
}

impl Puzzle for Numbered<'_> {
    type State = usize;
    /// The bits of its cost.
    type Move = u64;
    type Cost = f64;

    fn start(&self) -> usize {
        0
    }
    fn moves(&self, &number: &usize, out: &mut impl Moves<u64, usize>) {
        (self.moves)(number, &mut |next, cost| out.add(cost.to_bits(), next));
    }
    fn is_goal(&self, &number: &usize) -> bool {
        number == self.goal
    }
    fn cost(&self, _: &usize, &bits: &u64, _: &usize) -> f64 {
        f64::from_bits(bits)
    }
    fn heuristic(&self, &number: &usize) -> f64 {
        if number == self.goal { 0.0 } else { (self.estimate)(number) }
    }
}
