//! Explores a puzzle, and tests the contracts of `Puzzle` itself.

use std::collections::{BTreeMap, VecDeque};

use super::{Checked, Fault, Finding, capabilities};
use crate::engine::{Context, Meter, Replay};
use crate::puzzle::{Dice, Reverse, for_each_predecessor, moves_from, openings_of};
use crate::store::{HashMap, NO_PARENT, Visited, hash_of};
use crate::{Cost, Puzzle, Reason};

/// Each of this many first states is compared with all before it. Later ones meet only their near relations.
const COMPARED_IN_FULL: usize = 2000;
/// Breadth-first for this many states, before the dives begin.
const BREADTH: u64 = 20_000;
/// Of a move's many outcomes only a few are explored, or a game would never get past its opening.
const OUTCOMES_IN_A_DIVE: usize = 2;

pub(super) struct Visit<P: Puzzle> {
    parent: u32,
    /// `None` at an opening, and for a state that was reached backwards.
    mv: Option<P::Move>,
    cost: P::Cost,
    depth: u32,
    is_backward: bool,
    is_tested: bool,
}

pub(super) struct Survey<'a, P: Puzzle> {
    pub puzzle: &'a P,
    context: &'a Context,
    pub seen: Visited<P::State, Visit<P>>,
    /// Each move as its target, its source and its cost. Empty for a game of chance.
    pub edges: Vec<(u32, u32, P::Cost)>,
    pub goals: Vec<u32>,
    /// The state with each dense index.
    pub indexed: HashMap<usize, u32>,
    /// What `Reverse::goals` gives.
    pub listed_goals: crate::store::HashSet<P::State>,
    pub current: u32,
    pub dice: Dice,
    pub states_with_route: u64,
    findings: BTreeMap<Fault, Finding<P::State, P::Move>>,
    tested: u64,
    moves: u64,
    has_skipped: bool,
}

impl<'a, P: Puzzle> Survey<'a, P> {
    pub fn new(puzzle: &'a P, context: &'a Context) -> Self {
        Self {
            puzzle,
            context,
            seen: Visited::hashed(context),
            edges: Vec::new(),
            goals: Vec::new(),
            indexed: HashMap::default(),
            listed_goals: Default::default(),
            current: NO_PARENT,
            dice: Dice::new(context.seed()),
            states_with_route: 0,
            findings: BTreeMap::new(),
            tested: 0,
            moves: 0,
            has_skipped: false,
        }
    }

    pub fn report(&mut self, fault: Fault, id: u32, detail: impl FnOnce() -> String) {
        let seen = &self.seen;
        let first = || {
            let line: Vec<_> =
                std::iter::successors(Some(id), |&id| Some(seen.notes.get(id as usize)?.parent)).collect();
            let line = line.iter().rev().skip(1).map(|&id| id as usize);
            let (states, moves) =
                (line.clone().map(|id| seen.states[id].clone()), line.filter_map(|id| seen.notes[id].mv.clone()));
            let is_backward = seen.notes.get(id as usize).is_some_and(|visit| visit.is_backward);
            let detail = detail() + if is_backward { " (found by going back from a goal)" } else { "" };
            Finding { fault, detail, states: states.collect(), moves: moves.collect(), count: 0 }
        };
        self.findings.entry(fault).or_insert_with(first).count += 1;
    }

    pub fn finish(self, stopped: Option<Reason>) -> Checked<P::State, P::Move> {
        Checked {
            findings: self.findings.into_values().collect(),
            states: self.tested,
            moves: self.moves,
            states_with_route: self.states_with_route,
            stopped: stopped.or(self.has_skipped.then_some(Reason::Incomplete)),
        }
    }

    /// `find_route` is called if the space proves large before it shows a goal.
    pub fn explore(&mut self, find_route: impl FnOnce() -> Option<Replay<P>>) -> Result<(), Reason> {
        let (puzzle, mut meter) = (self.puzzle, self.context.meter());
        let (mut forward, mut backward) = (VecDeque::new(), VecDeque::new());
        let root = |is_backward| Visit {
            parent: NO_PARENT,
            mv: None,
            cost: P::Cost::ZERO,
            depth: 0,
            is_backward,
            is_tested: false,
        };
        let openings = openings_of(puzzle);
        for (_, opening) in &openings {
            self.meet(opening.clone(), root(false), &mut forward)?;
        }
        capabilities::test_odds(self, 0, "the openings", openings.iter().map(|opening| opening.0));
        let goals = puzzle.reverse().map(Reverse::goals).unwrap_or_default();
        self.listed_goals = goals.iter().cloned().collect();
        let (mut goals, mut is_cut) = (Some(goals), false);
        let mut find_route = puzzle.chance().is_none().then_some(find_route);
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
                if !puzzle.is_goal(&self.seen.states[id as usize]) {
                    self.report(Fault::BadReverse, id, || {
                        "`goals` lists this state, but `is_goal` denies it".to_owned()
                    });
                }
            }
            let is_backward = !forward.is_empty() && !backward.is_empty() && self.tested.is_multiple_of(4);
            let next = match (is_backward, is_large) {
                (true, _) => backward.pop_front(),
                (false, false) => forward.pop_front(),
                (false, true) => forward.pop_back(),
            };
            let Some(id) = next else { break };
            if self.context.limits().depth.is_some_and(|limit| u64::from(self.seen.notes[id as usize].depth) > limit) {
                is_cut |= !is_backward;
                continue;
            }
            if !self.seen.notes[id as usize].is_tested {
                meter.expand()?;
                let known = forward.len();
                self.test(id, is_large, &mut forward)?;
                if is_large && forward.len() > known {
                    forward.swap(known + self.dice.below(forward.len() - known), forward.len() - 1);
                }
            }
            if let Some(reverse) = puzzle.reverse().filter(|_| is_backward) {
                let (mut previous, depth) = (Vec::new(), self.seen.notes[id as usize].depth + 1);
                for_each_predecessor(reverse, &self.seen.states[id as usize], |_, state| previous.push(state));
                for state in previous {
                    self.meet(state, Visit { depth, ..root(true) }, &mut backward)?;
                }
            }
        }
        if is_cut { Err(Reason::Depth) } else { Ok(()) }
    }

    /// Whether a slow puzzle has used a quarter of the time.
    fn is_late(&self) -> bool {
        self.context.limits().time.is_some_and(|limit| self.context.elapsed() > limit / 4)
    }

    /// Tests a route's states, from its end, and then `more` states near them. Those beyond join `queue`.
    fn test_around(
        &mut self,
        route: Replay<P>,
        more: u64,
        queue: &mut VecDeque<u32>,
        meter: &mut Meter<'_>,
    ) -> Result<(), Reason> {
        let (mut parent, mut near) = (0, VecDeque::new());
        for (mv, state) in route.moves.into_iter().zip(route.states.into_iter().skip(1)) {
            let Visit { cost, depth, .. } = self.seen.notes[parent as usize];
            let step = self.puzzle.cost(&self.seen.states[parent as usize], &mv, &state);
            let (cost, depth) = (cost.plus(step).unwrap_or(cost), depth + 1);
            let visit = Visit { parent, mv: Some(mv), cost, depth, is_backward: false, is_tested: false };
            parent = self.meet(state, visit, queue)?;
            near.push_front(parent);
        }
        for _ in 0..near.len() as u64 + more {
            let Some(id) = near.pop_front() else { break };
            let Visit { is_tested, depth, .. } = self.seen.notes[id as usize];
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
    fn meet(&mut self, state: P::State, visit: Visit<P>, queue: &mut VecDeque<u32>) -> Result<u32, Reason> {
        self.seen.make_room(1, self.context)?;
        let (key, parent, is_backward) = (hash_of(&state), visit.parent, visit.is_backward);
        if let Some(id) = self.seen.find(key, &state) {
            // Met backwards first, and now known to be reachable: its moves must still be followed.
            if self.seen.notes[id as usize].is_backward && !is_backward {
                self.seen.notes[id as usize] = visit;
                queue.push_back(id);
            }
            return Ok(id);
        }
        // The table cannot find an equal state with another hash, so the likeliest ones are compared directly.
        let (states, notes) = (&self.seen.states, &self.seen.notes);
        let recent = if states.len() <= COMPARED_IN_FULL { 0 } else { states.len() - 32 }..states.len();
        let ancestors =
            std::iter::successors(Some(parent as usize), |&id| Some(notes.get(id)?.parent as usize)).take(8);
        let twin = recent.chain(ancestors).find(|&id| states.get(id) == Some(&state));
        let clone = state.clone();
        let differs_from_clone = clone != state || hash_of(&clone) != key;

        self.seen.other_bytes += self.puzzle.heap_bytes(&state) + 32;
        let id = self.seen.insert(key, state, visit).unwrap_or_else(|id| id);
        match twin {
            Some(twin) => {
                let twin = self.seen.states[twin].clone();
                self.report(Fault::HashDisagreesWithEq, id, || format!("it equals {twin:?}, but their hashes differ"));
            }
            None if differs_from_clone => {
                self.report(Fault::HashDisagreesWithEq, id, || {
                    "it differs from its own clone, or hashes differently".to_owned()
                });
            }
            None => queue.push_back(id),
        }
        Ok(id)
    }

    fn test(&mut self, id: u32, is_diving: bool, queue: &mut VecDeque<u32>) -> Result<(), Reason> {
        let (puzzle, state) = (self.puzzle, self.seen.states[id as usize].clone());
        let visit = &mut self.seen.notes[id as usize];
        visit.is_tested = true;
        let Visit { cost: so_far, depth, is_backward, .. } = *visit;
        (self.current, self.tested) = (id, self.tested + 1);

        let estimate = puzzle.heuristic(&state);
        for (name, value) in [("heuristic", estimate), ("guess", puzzle.guess(&state))] {
            if value.partial_cmp(&P::Cost::ZERO).is_none_or(std::cmp::Ordering::is_lt) {
                self.report(Fault::BadCost, id, || format!("`{name}` gives {value}"));
            }
        }
        // Engines never ask a goal for its moves.
        let is_goal = puzzle.is_goal(&state);
        let moves = if is_goal { Vec::new() } else { moves_from(puzzle, &state) };
        if is_goal {
            self.goals.push(id);
        } else if let Some(again) = Some(moves_from(puzzle, &state)).filter(|again| *again != moves) {
            let place = moves.iter().zip(&again).take_while(|(a, b)| a == b).count();
            let detail = || format!("move {place} was {:?}, and then {:?}", moves.get(place), again.get(place));
            self.report(Fault::UnstableMoves, id, detail);
        }
        capabilities::test(self, id, &state, &moves);

        for (mv, next) in moves {
            self.moves += 1;
            let step = puzzle.cost(&state, &mv, &next);
            let cost = so_far.plus(step).unwrap_or_else(|| {
                self.report(Fault::BadCost, id, || format!("{mv:?} costs {step}, after {so_far} so far"));
                so_far
            });
            let visit =
                || Visit { parent: id, mv: Some(mv.clone()), cost, depth: depth + 1, is_backward, is_tested: false };
            if let Some(chance) = puzzle.chance() {
                let mut outcomes = capabilities::test_chance(self, chance, id, (&state, &mv, next));
                if is_diving && outcomes.len() > 8 * OUTCOMES_IN_A_DIVE {
                    self.dice.shuffle(&mut outcomes);
                    outcomes.truncate(OUTCOMES_IN_A_DIVE);
                    self.has_skipped = true;
                }
                outcomes.into_iter().try_for_each(|outcome| self.meet(outcome, visit(), queue).map(drop))?;
            } else if P::Cost::ZERO.plus(step).is_some() {
                super::estimates::test_consistency(self, id, estimate, (&mv, step, &next));
                // A state that was reached backwards only needs its moves towards the goal.
                let target = if is_backward {
                    self.seen.find(hash_of(&next), &next)
                } else {
                    Some(self.meet(next, visit(), queue)?)
                };
                self.edges.extend(target.map(|target| (target, id, step)));
                self.seen.other_bytes += size_of::<(u32, u32, P::Cost)>();
            } else if !is_backward {
                self.meet(next, visit(), queue)?;
            }
        }
        Ok(())
    }
}
