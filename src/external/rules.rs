//! A puzzle as moves between packed states. No other part of this layer is compiled for each puzzle.

use serde::{Deserialize, Serialize};

use super::packed::Packed;
use crate::engine::{Context, Error, Halt};
use crate::heuristics::Estimator;
use crate::puzzle::{Arithmetic, Fingerprint, Packing, canonical, for_each_predecessor, if_offered};
use crate::registry::{Expander, Role};
use crate::{Cost, Puzzle};

/// Children are handed over once they take this many bytes, so that they are still in the cache.
const CHILDREN_SIZE: usize = 16 << 10;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) enum Method {
    Count,
    Bfs,
    AStar,
}

/// States that are expanded together. Without A*, both numbers are their depth.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(super) struct Bucket {
    /// The cost so far plus the heuristic.
    pub total: u64,
    pub cost: u64,
}

impl Bucket {
    pub fn at_depth(depth: u64) -> Self {
        Self { total: depth, cost: depth }
    }

    pub fn estimate(self) -> u64 {
        self.total - self.cost
    }
}

/// A state and what it costs to reach.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Reached {
    pub cost: u64,
    pub state: Vec<u8>,
}

#[derive(Default)]
pub(super) struct Children {
    pub states: Packed,
    /// One for each state, for A* only.
    pub buckets: Vec<Bucket>,
    /// The places of the goals.
    pub goals: Vec<usize>,
    /// The sort key of the least cost of a move, for `Bfs` only.
    pub cheapest_move: Option<u64>,
}

impl Children {
    pub fn clear(&mut self) {
        self.states.clear();
        self.buckets.clear();
        self.goals.clear();
    }

    /// The cost of a child whose parent has `parent_cost`.
    pub fn cost(&self, place: usize, parent_cost: u64) -> u64 {
        self.buckets.get(place).map_or(parent_cost + 1, |bucket| bucket.cost)
    }
}

pub(super) struct Traits {
    pub method: Method,
    pub width: Option<usize>,
    pub is_reversible: bool,
}

pub(super) trait Rules: Sync {
    fn traits(&self) -> Traits;
    fn fingerprint(&self) -> Option<Fingerprint>;
    /// The same without any derived tables, whose size follows the limits of each run.
    fn without_tables(&self) -> Box<dyn Rules + '_>;
    fn starts(&self) -> Result<Children, Halt>;
    /// The states with a move to `state`, if the puzzle can list them.
    fn predecessors(&self, state: &[u8]) -> Option<Packed>;
    fn expander<'a>(&'a self, context: &'a Context) -> Box<dyn Expand + 'a>;
}

pub(super) trait Expand: Send {
    /// Replaces `out` with the children of some `parents` from `from` on, and returns the place of the next parent. It
    /// expands at least one, and none from `to` on or after one that has a goal.
    fn expand(
        &mut self,
        parents: &Packed,
        places: (usize, usize),
        cost: u64,
        out: &mut Children,
    ) -> Result<usize, Halt>;
}

pub(super) struct Typed<'a, P: Puzzle, K> {
    pub puzzle: &'a P,
    pub packing: &'a K,
    pub starts: &'a [P::State],
    pub method: Method,
    pub estimator: Estimator<'a, P>,
}

impl<P: Puzzle, K: Packing<P::State>> Typed<'_, P, K> {
    #[inline(always)]
    fn add(&self, state: &P::State, cost: P::Cost, out: &mut Children) -> Result<(), Halt> {
        if self.method != Method::Count && !self.judge(state, cost, out)? {
            return Ok(());
        }
        self.packing.pack(state, &mut out.states.bytes);
        out.states.close();
        Ok(())
    }

    /// Notes what a search for a route needs to know, and says whether the state is worth keeping.
    #[inline(never)]
    fn judge(&self, state: &P::State, cost: P::Cost, out: &mut Children) -> Result<bool, Halt> {
        if P::Cost::IS_INTEGER && self.method == Method::AStar {
            let Some(total) = self.estimator.total(state, cost)? else { return Ok(false) };
            out.buckets.push(Bucket { total: total.key(), cost: cost.key() });
        } else {
            out.cheapest_move = Some(cost.key().min(out.cheapest_move.unwrap_or(u64::MAX)));
        }
        if self.puzzle.is_goal(state) {
            out.goals.push(out.states.len());
        }
        Ok(true)
    }

    fn stored_form(&self, state: P::State) -> P::State {
        if self.method == Method::Count { state } else { canonical(self.puzzle, state) }
    }
}

/// A wrong width would otherwise shift every state that follows.
fn must_have_width(states: &Packed, width: Option<usize>) -> Result<(), Halt> {
    let Some(width) = width else { return Ok(()) };
    let ends = (1..).zip(&states.ends);
    if ends.fold(true, |are_right, (count, &end)| are_right & (end == (width as u32).wrapping_mul(count))) {
        return Ok(());
    }
    Err(Error::BadPuzzle(format!("a state does not pack as {width} bytes, which is the `width`")).into())
}

impl<P: Puzzle, K: Packing<P::State>> Rules for Typed<'_, P, K> {
    fn traits(&self) -> Traits {
        Traits { method: self.method, width: self.packing.width(), is_reversible: self.puzzle.is_reversible() }
    }

    fn fingerprint(&self) -> Option<Fingerprint> {
        self.puzzle.fingerprint()
    }

    fn without_tables(&self) -> Box<dyn Rules + '_> {
        Box::new(Self { estimator: Estimator::plain(self.puzzle), ..*self })
    }

    fn starts(&self) -> Result<Children, Halt> {
        let mut starts = Children::default();
        for start in self.starts {
            self.add(&self.stored_form(start.clone()), P::Cost::ZERO, &mut starts)?;
        }
        must_have_width(&starts.states, self.packing.width()).map(|()| starts)
    }

    fn predecessors(&self, state: &[u8]) -> Option<Packed> {
        if_offered(self.puzzle.reverse(), |reverse| {
            let mut found = Packed::default();
            let keep: &mut dyn FnMut(_, _) = &mut |_, previous| {
                self.packing.pack(&self.stored_form(previous), &mut found.bytes);
                found.close();
            };
            for_each_predecessor(reverse, &self.packing.unpack(state), keep);
            found
        })
    }

    fn expander<'a>(&'a self, context: &'a Context) -> Box<dyn Expand + 'a> {
        Box::new((self, Expander::in_role(self.puzzle, context, Role::OnDisk, self.method != Method::Count)))
    }
}

impl<P: Puzzle, K: Packing<P::State>> Expand for (&Typed<'_, P, K>, Expander<'_, P>) {
    fn expand(
        &mut self,
        parents: &Packed,
        (mut at, to): (usize, usize),
        cost: u64,
        out: &mut Children,
    ) -> Result<usize, Halt> {
        let (rules, expander) = self;
        let so_far = if rules.method == Method::AStar { P::Cost::from_key(cost) } else { P::Cost::ZERO };
        out.clear();
        while at < to && out.states.size() < CHILDREN_SIZE && out.goals.is_empty() {
            let mut fault = None;
            expander.expand(
                &rules.packing.unpack(parents.get(at)),
                so_far,
                #[inline(always)]
                |_, child, cost| {
                    if let Err(halt) = rules.add(&child, cost, out) {
                        fault = Some(halt);
                    }
                },
            )?;
            fault.map_or(Ok(()), Err)?;
            at += 1;
        }
        must_have_width(&out.states, rules.packing.width()).map(|()| at)
    }
}
