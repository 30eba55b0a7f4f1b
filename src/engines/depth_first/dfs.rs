//! Depth-first search for any route.

use std::borrow::Cow;

use super::descender::{Appraisal, Node, Policy, Walk};
use crate::engine::{Claim, Context, Engine, Halt, Proof, Reason, checked_estimate, without_loops};
use crate::puzzle::{Arithmetic, CostKind, Dice, Key};
use crate::registry::{Estimator, Indexing, Instance, Table, Trail};
use crate::search::{Outcome, Planner, Search, run_to_end};
use crate::{Cost, Puzzle};

/// A search without a set of states looks this often at whether it has met a cycle.
const TURN: usize = 1024;

/// Finds some route, or proves that there is none, by following each move as far as it leads before it tries the next.
///
/// It suits puzzles in which every route is about as long, such as sudoku or peg solitaire. Where moves can be undone its
/// route may be very long, and in an endless space it may never come back. Moves are tried in order of the
/// [`guess`](Puzzle::guess) that they lead to, and equals in the puzzle's own order.
///
/// ```
/// use puzzle_search::{engines::Dfs, puzzle::from_fn, solve};
///
/// // Eight queens: a state has the column of the queen in each row so far.
/// let place = |queens: &Vec<usize>| {
///     let is_safe = |&column: &usize| queens.iter().rev().zip(1..).all(|(&other, rows)| ![0, rows].contains(&other.abs_diff(column)));
///     (0..8).filter(is_safe).map(|column| [&queens[..], &[column]].concat()).collect::<Vec<_>>()
/// };
/// let report = solve(&from_fn(&vec![], place, |queens| queens.len() == 8), Dfs::default().seen(false))?;
/// assert_eq!(report.route()?.states[8], [0, 4, 7, 5, 2, 6, 1, 3]);
/// # Ok::<(), puzzle_search::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(default, deny_unknown_fields))]
pub struct Dfs {
    seen: bool,
    restart_after: u64,
}

impl Default for Dfs {
    fn default() -> Self {
        Self { seen: true, restart_after: 0 }
    }
}

impl Dfs {
    /// Whether it keeps the set of states that it has seen, and visits each only once. It does by default.
    ///
    /// Without the set it holds only the current route, which is quicker where no two sequences of moves lead to the same
    /// state. It still goes round no cycle for ever.
    #[must_use]
    pub fn seen(self, seen: bool) -> Self {
        Self { seen, ..self }
    }

    /// Begins again after this many expansions, with the moves in a random order, so that one bad early move cannot hold it
    /// up. The default, 0, is never.
    ///
    /// Later runs last 1, 2, 1, 1, 2, 4, … times as long (Luby, Sinclair and Zuckerman 1993). With the set of states, no run
    /// enters a part that an earlier one has exhausted. The order follows from the solver's [seed](crate::Solver::seed).
    #[must_use]
    pub fn restart_after(self, nodes: u64) -> Self {
        Self { restart_after: nodes, ..self }
    }
}

impl Engine for Dfs {
    fn name(&self) -> &'static str {
        "Dfs"
    }

    fn about(&self) -> &'static str {
        "Depth-first search for any route. `seen: false` keeps no set of states. With `restart_after: N` it begins again \
         in a random order after N states, and then after longer runs."
    }

    fn search_from_any<P: Puzzle>(
        &self,
        puzzle: &P,
        starts: &[P::State],
        context: &Context,
    ) -> Result<Claim<P::State>, Halt> {
        run_to_end(&mut self.begin(puzzle, starts, context)?)
    }
}

impl Planner for Dfs {
    fn begin<'a, P: Puzzle>(
        &self,
        puzzle: &'a P,
        starts: &'a [P::State],
        context: &'a Context,
    ) -> Result<impl Search, Halt> {
        self.dive(Instance { puzzle, starts }, context)
    }
}

impl Dfs {
    pub(crate) fn dive<'a, P: Puzzle>(
        &self,
        instance: Instance<'a, P>,
        context: &'a Context,
    ) -> Result<impl Search + use<'a, P>, Halt> {
        let seen = self.seen.then(|| Table::new(instance.puzzle, Indexing::CompactIds, &context));
        let policy = FirstRoute { context, ceiling: context.cost_ceiling::<P::Cost>(), seen, dice: None, route: None };
        let mut search = Diving {
            instance,
            walk: Walk::new(context),
            policy,
            guards_all: self.seen,
            unit: self.restart_after,
            runs: 1,
            left_in_run: if self.restart_after == 0 { u64::MAX } else { self.restart_after },
        };
        if self.seen {
            search.walk.walker.guard_from(usize::MAX);
        }
        search.restart().map(|()| search)
    }
}

/// The length of a run, counted from 1: 1, 1, 2, 1, 1, 2, 4, and so on.
fn luby(mut run: u64) -> u64 {
    while !(run + 1).is_power_of_two() {
        run -= (1 << run.ilog2()) - 1;
    }
    run.div_ceil(2)
}

struct Diving<'a, P: Puzzle> {
    instance: Instance<'a, P>,
    walk: Walk<P>,
    policy: FirstRoute<'a, P>,
    /// Whether every cycle is cut at once. Until one shows, only deep paths are tested for them.
    guards_all: bool,
    unit: u64,
    runs: u64,
    left_in_run: u64,
}

impl<P: Puzzle> Diving<'_, P> {
    fn restart(&mut self) -> Result<(), Halt> {
        // The states on the path have moves that were not tried. All the others that were seen are exhausted.
        if let Some(seen) = &mut self.policy.seen {
            for state in self.walk.walker.path() {
                seen.find(state).inspect(|node| seen.data_mut()[node.index()] = Key::MAX);
            }
        }
        let context = self.policy.context;
        self.walk.begin(self.instance, &mut self.policy, context)
    }
}

impl<P: Puzzle> Search for Diving<'_, P> {
    fn step(&mut self, mut nodes: usize) -> Result<bool, Halt> {
        let context = self.policy.context;
        while nodes > 0 {
            let turn = nodes.min(TURN).min(self.left_in_run.try_into().unwrap_or(TURN));
            let expanded = self.walk.advance(self.instance.puzzle, &mut self.policy, context, turn)?;
            if self.policy.route.is_some() || self.walk.is_over() {
                return Ok(true);
            }
            (nodes, self.left_in_run) = (nodes - expanded, self.left_in_run - expanded as u64);
            if !self.guards_all && self.walk.walker.has_met_cycle() {
                self.guards_all = true;
                self.walk.walker.guard_from(0);
                self.restart()?;
            }
            if self.left_in_run == 0 {
                self.runs += 1;
                self.left_in_run = self.unit.saturating_mul(luby(self.runs));
                self.policy.dice.get_or_insert_with(|| Dice::new(context.seed()));
                self.restart()?;
            }
        }
        Ok(false)
    }

    fn finish(&mut self, ended: Result<(), Halt>) -> Result<Outcome, Halt> {
        ended?;
        match (self.policy.route.take(), self.walk.least_excluded) {
            (Some(route), _) => {
                let route = if self.guards_all { route } else { without_loops(route) };
                Ok(Outcome::Route(Trail::new(route), Proof::Unproved))
            }
            _ if self.walk.least_too_deep().is_some() => Err(Reason::Depth.into()),
            (None, Some(bound)) => {
                self.policy.context.prove_bound(CostKind::of::<P::Cost>(), bound);
                Err(Reason::Cost.into())
            }
            (None, None) => Ok(Outcome::Unsolvable),
        }
    }
}

struct FirstRoute<'a, P: Puzzle> {
    context: &'a Context,
    ceiling: Key,
    /// With each state, how much of a limit its best visit had used. One that uses less may get further.
    seen: Option<Table<&'a P, Key>>,
    /// From the first restart on.
    dice: Option<Dice>,
    route: Option<Vec<P::State>>,
}

impl<P: Puzzle> Policy<P> for FirstRoute<'_, P> {
    #[inline(always)]
    fn ceiling(&self) -> Key {
        self.ceiling
    }

    #[inline(always)]
    fn must_pause(&self) -> bool {
        self.route.is_some()
    }

    #[inline(always)]
    fn appraise(
        &self,
        estimator: &Estimator<'_, P>,
        state: &P::State,
        cost: P::Cost,
    ) -> Result<Option<Appraisal<P::Cost>>, Halt> {
        let guess = checked_estimate(estimator.guess(state), state)?;
        // Only the heuristic proves a dead end, or that a route is beyond the limit on cost.
        let needs_heuristic = guess == P::Cost::INFINITE || self.ceiling < Key::MAX;
        let estimate =
            if needs_heuristic { checked_estimate(estimator.heuristic(state), state)? } else { P::Cost::ZERO };
        let usable = if cost.plus(estimate).is_some() { estimate } else { P::Cost::ZERO };
        Ok((estimate < P::Cost::INFINITE).then(|| Appraisal { estimate: usable, rank: guess.key() }))
    }

    #[inline(always)]
    fn shuffle<T>(&mut self, children: &mut [T]) {
        if let Some(dice) = &mut self.dice {
            dice.shuffle(children);
        }
    }

    #[inline(always)]
    fn is_new(&mut self, node: &Node<P>) -> Result<bool, Halt> {
        let Some(seen) = &mut self.seen else { return Ok(true) };
        let used = match (self.ceiling, self.context.limits().depth) {
            (Key::MAX, None) => 0,
            (Key::MAX, Some(_)) => node.depth.into(),
            _ => node.cost.key(),
        };
        let (id, _) = seen.insert(Cow::Borrowed(&node.state), Key::MAX, &self.context)?;
        let least = &mut seen.data_mut()[id.index()];
        Ok(used < std::mem::replace(least, used.min(*least)))
    }

    fn record(&mut self, route: Vec<P::State>, _: Key) {
        self.route = Some(route);
    }
}

#[test]
fn runs_follow_lubys_sequence() {
    assert_eq!(Vec::from_iter((1..=15).map(luby)), [1, 1, 2, 1, 1, 2, 4, 1, 1, 2, 1, 1, 2, 4, 8]);
}
