//! Explores a puzzle, and tests the contracts of `Puzzle` itself.

use std::borrow::Cow;
use std::collections::VecDeque;

use super::survey::{Survey, Visit};
use super::ways::add;
use super::{capabilities, estimates};
use crate::contracts::{Fault, packing, reverse};
use crate::engine::{Halt, Meter, RouteOf};
use crate::machine::hash_of;
use crate::puzzle::{
    Priced, Reverse, for_each_predecessor, if_offered, is_game, openings_of, price_again, priced_moves_from,
};
use crate::registry::NodeId;
use crate::{Cost, Puzzle, Reason};

/// Each of this many first states is compared with all before it. Later ones meet only their near relations.
const COMPARED_IN_FULL: usize = 2000;
/// Breadth-first for this many states, before the dives begin.
const BREADTH: u64 = 20_000;
/// Of a move's many outcomes only a few are explored, or a game would never get past its opening.
const OUTCOMES_IN_A_DIVE: usize = 2;

impl<P: Puzzle> Survey<'_, P> {
    /// `find_route` is called if the space proves large before it shows a goal.
    pub fn explore(&mut self, find_route: impl FnOnce() -> Option<RouteOf<P>>) -> Result<(), Halt> {
        let (puzzle, mut meter) = (self.puzzle, self.context.meter());
        let (mut forward, mut backward) = (VecDeque::new(), VecDeque::new());
        let root = |is_backward| Visit {
            parent: None,
            mv: None,
            cost: P::Cost::ZERO,
            depth: 0,
            is_backward,
            is_tested: false,
        };
        let openings = openings_of(puzzle);
        let other_starts = if !is_game(puzzle) { puzzle.other_starts() } else { Vec::new() };
        for start in openings.iter().map(|(_, opening)| opening.clone()).chain(other_starts) {
            self.meet(start, root(false), &mut forward)?;
        }
        capabilities::test_odds(self, NodeId::at(0), "the openings", openings.iter().map(|opening| opening.0));
        let goals = puzzle.reverse().filter(|_| !P::MAXIMIZE).map(Reverse::goals).unwrap_or_default();
        self.listed_goals = goals.iter().cloned().collect();
        let (mut goals, mut is_cut) = (Some(goals), false);
        let mut find_route = (!is_game(puzzle) && !P::MAXIMIZE).then_some(find_route);
        let breadth = self.context.limits().nodes.map_or(BREADTH, |nodes| BREADTH.min(nodes / 2));

        loop {
            // A search that is large, or over, also looks near the goals. Only there can an overestimate be sure to show.
            let is_large = self.tested >= breadth || self.seen.len() as u64 > 20 * breadth || self.is_late();
            if let Some(find) = find_route.take_if(|_| is_large && !forward.is_empty() && self.goals.is_empty())
                && let Some(route) = find()
            {
                self.test_around(route, breadth / 4, &mut forward, &mut meter)?;
            }
            for goal in goals.take_if(|_| is_large || forward.is_empty()).into_iter().flatten() {
                let id = self.meet(goal, root(true), &mut backward)?;
                self.note(id, reverse::test_goal(puzzle.is_goal(&self.seen.state(id)), true));
            }
            let is_backward = !forward.is_empty() && !backward.is_empty() && self.tested.is_multiple_of(4);
            let next = match (is_backward, is_large) {
                (true, _) => backward.pop_front(),
                (false, false) => forward.pop_front(),
                (false, true) => forward.pop_back(),
            };
            let Some(id) = next else { break };
            if !self.context.allows_depth(self.visit(id).depth as usize) {
                is_cut |= !is_backward;
                continue;
            }
            if !self.visit(id).is_tested {
                meter.expand()?;
                let known = forward.len();
                self.test(id, is_large, &mut forward)?;
                if is_large && forward.len() > known {
                    forward.swap(known + self.dice.below(forward.len() - known), forward.len() - 1);
                }
            }
            if let Some(reverse) = puzzle.reverse().filter(|_| is_backward) {
                let (mut previous, depth) = (Vec::new(), self.visit(id).depth + 1);
                for_each_predecessor(reverse, &self.seen.state(id), |_, state| previous.push(state));
                for state in previous {
                    self.meet(state, Visit { depth, ..root(true) }, &mut backward)?;
                }
            }
        }
        if is_cut { Err(Reason::Depth.into()) } else { Ok(()) }
    }

    /// Whether a slow puzzle has used a quarter of the time.
    fn is_late(&self) -> bool {
        self.context.limits().time.is_some_and(|limit| self.context.elapsed() > limit / 4)
    }

    /// Tests a route's states, from its end, and then `more` states near them. Those beyond join `queue`.
    fn test_around(
        &mut self,
        route: RouteOf<P>,
        more: u64,
        queue: &mut VecDeque<NodeId>,
        meter: &mut Meter<'_>,
    ) -> Result<(), Halt> {
        let (mut parent, mut near) = (NodeId::at(0), VecDeque::new());
        for (mv, state) in route.moves.into_iter().zip(route.states.into_iter().skip(1)) {
            let Visit { cost, depth, .. } = *self.visit(parent);
            let step = price_again(self.puzzle, &self.seen.state(parent), &mv, &state);
            let (cost, depth) = (cost.plus(step).unwrap_or(cost), depth + 1);
            let visit = Visit { parent: Some(parent), mv: Some(mv), cost, depth, is_backward: false, is_tested: false };
            parent = self.meet(state, visit, queue)?;
            near.push_front(parent);
        }
        for _ in 0..near.len() as u64 + more {
            let Some(id) = near.pop_front() else { break };
            let Visit { is_tested, depth, .. } = *self.visit(id);
            if !is_tested && self.context.allows_depth(depth as usize) {
                meter.expand()?;
                self.test(id, false, &mut near)?;
            } else if !is_tested {
                queue.push_front(id);
            }
        }
        queue.append(&mut near);
        Ok(())
    }

    /// The id of a state. A new one joins `queue`.
    fn meet(&mut self, state: P::State, visit: Visit<P>, queue: &mut VecDeque<NodeId>) -> Result<NodeId, Halt> {
        let (parent, is_backward) = (visit.parent, visit.is_backward);
        if let Some(id) = self.seen.find(&state) {
            if_offered(self.puzzle.packing(), |own| {
                self.note(id, packing::test_twin(own, &packing::bytes_of(own, &self.seen.state(id)), &state));
            });
            // Met backwards first, and now known to be reachable: its moves must still be followed.
            if self.visit(id).is_backward && !is_backward {
                self.seen.data_mut()[id.index()] = visit;
                queue.push_back(id);
            }
            return Ok(id);
        }
        // The table cannot find an equal state with another hash, so the likeliest ones are compared directly.
        let known = self.seen.len();
        let recent = (if known <= COMPARED_IN_FULL { 0 } else { known - 32 }..known).map(NodeId::at);
        let twin = recent.chain(self.line_from(parent).take(8)).find(|&id| *self.seen.state(id) == state);
        let clone = state.clone();
        let differs_from_clone = clone != state || hash_of(&clone) != hash_of(&state);

        self.seen.count_bytes(self.puzzle.heap_bytes(&state) + 32);
        let (id, _) = self.seen.insert(Cow::Owned(state), visit, &self.context)?;
        match twin {
            Some(twin) => {
                let twin = self.state(twin);
                self.report(
                    Fault::HashDisagreesWithEq,
                    id,
                    format_args!("it equals {twin:?}, but their hashes differ"),
                );
            }
            None if differs_from_clone => {
                self.report(
                    Fault::HashDisagreesWithEq,
                    id,
                    format_args!("it differs from its own clone, or hashes differently"),
                );
            }
            None => queue.push_back(id),
        }
        Ok(id)
    }

    fn test(&mut self, id: NodeId, is_diving: bool, queue: &mut VecDeque<NodeId>) -> Result<(), Halt> {
        let (puzzle, state) = (self.puzzle, self.state(id));
        let visit = &mut self.seen.data_mut()[id.index()];
        visit.is_tested = true;
        let Visit { cost: so_far, depth, is_backward, .. } = *visit;
        (self.current, self.unfinished, self.tested) = (Some(id), Some(id), self.tested + 1);

        let estimate = puzzle.heuristic(&state);
        for (name, value) in [("heuristic", estimate), ("guess", puzzle.guess(&state))] {
            if value.partial_cmp(&P::Cost::ZERO).is_none_or(|sign| sign.is_lt() && !P::MAXIMIZE) {
                self.report(Fault::BadCost, id, format_args!("`{name}` gives {value}"));
            }
        }
        // Engines never ask a goal for its moves.
        let is_goal = puzzle.is_goal(&state);
        let moves = if is_goal { Vec::new() } else { priced_moves_from(puzzle, &state) };
        // A cost that is NaN is another fault.
        let same = |(a, b): &(&Priced<P>, &Priced<P>)| {
            (&a.0, &a.1) == (&b.0, &b.1) && a.2.partial_cmp(&b.2).is_none_or(|order| order.is_eq())
        };
        if is_goal {
            self.goals.push(id);
        } else if let again = priced_moves_from(puzzle, &state)
            && let place = moves.iter().zip(&again).take_while(same).count()
            && place < moves.len().max(again.len())
        {
            let (first, second) = (moves.get(place), again.get(place));
            self.report(Fault::UnstableMoves, id, format_args!("move {place} was {first:?}, and then {second:?}"));
        }
        capabilities::test(self, id, &state, &moves);

        for (mv, next, step) in moves {
            self.moves += 1;
            let cost = add::<P>(so_far, step).unwrap_or_else(|| {
                let worth = if P::MAXIMIZE { "earns" } else { "costs" };
                self.report(Fault::BadCost, id, format_args!("{mv:?} {worth} {step}, after {so_far} so far"));
                so_far
            });
            if let Some(dearest) = puzzle.dearest_move().filter(|&dearest| dearest < step) {
                self.report(Fault::BadCost, id, format_args!("{mv:?} costs {step}, and `dearest_move` is {dearest}"));
            }
            let visit = || Visit {
                parent: Some(id),
                mv: Some(mv.clone()),
                cost,
                depth: depth + 1,
                is_backward,
                is_tested: false,
            };
            let test_chance = |chance| capabilities::test_chance(self, chance, id, (&state, &mv, next.clone()));
            if let Some(mut outcomes) = if_offered(puzzle.chance(), test_chance) {
                if is_diving && outcomes.len() > 8 * OUTCOMES_IN_A_DIVE {
                    self.dice.shuffle(&mut outcomes);
                    outcomes.truncate(OUTCOMES_IN_A_DIVE);
                    self.has_skipped = true;
                }
                outcomes.into_iter().try_for_each(|outcome| self.meet(outcome, visit(), queue).map(drop))?;
            } else if add::<P>(P::Cost::ZERO, step).is_some() {
                if !P::MAXIMIZE {
                    estimates::test_move(self, id, (&state, estimate), (&mv, step, &next));
                }
                // A state that was reached backwards only needs its moves towards the goal.
                let target = if is_backward { self.seen.find(&next) } else { Some(self.meet(next, visit(), queue)?) };
                self.edges.extend(target.map(|target| (target, id, step)));
                self.seen.count_bytes(size_of::<(NodeId, NodeId, P::Cost)>());
            } else if !is_backward {
                self.meet(next, visit(), queue)?;
            }
        }
        self.unfinished = None;
        Ok(())
    }
}
