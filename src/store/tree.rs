//! The cheapest known way to each state, and which states are still to expand.

use super::{Keys, Open, Visited, route_to};
use crate::engine::{Context, Halt, add_cost, checked_estimate};
use crate::puzzle::Arithmetic;
use crate::{Cost, Puzzle, Reason};

/// What orders the open list.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Priority {
    /// The cost so far.
    Cost,
    /// The cost so far plus the heuristic times a weight.
    Estimate(f64),
    /// The guess alone. A cheaper way to a known state is then ignored.
    Guess,
}

#[derive(Clone, Copy)]
pub(crate) struct Node<C> {
    pub parent: u32,
    pub cost: C,
}

/// A way to a state.
pub(crate) struct Offer<S, C> {
    pub key: u64,
    pub state: S,
    pub parent: u32,
    pub cost: C,
    pub depth: u32,
}

pub(crate) struct Tree<'a, P: Puzzle> {
    puzzle: &'a P,
    priority: Priority,
    pub visited: Visited<P::State, Node<P::Cost>>,
    pub open: Open<P::Cost>,
    /// A bit a node. A node that was improved is in the open list twice, and only its first turn counts.
    is_open: Vec<u64>,
    /// Kept only under a limit on depth.
    depths: Option<Vec<u32>>,
    heap_bytes: usize,
}

impl<'a, P: Puzzle> Tree<'a, P> {
    pub fn new(
        puzzle: &'a P,
        keys: &Keys<'_, P>,
        priority: Priority,
        context: &Context,
        shards: usize,
    ) -> Result<Self, Reason> {
        let (visited, depths) = (keys.store(context, shards)?, context.limits().depth.map(|_| Vec::new()));
        Ok(Self { puzzle, priority, visited, open: Open::new(), is_open: Vec::new(), depths, heap_bytes: 0 })
    }

    /// Takes each offer that is new or cheaper, opens its node, and tells `taken` its key and its id.
    #[inline(never)]
    pub fn absorb(
        &mut self,
        offers: &mut Vec<Offer<P::State, P::Cost>>,
        context: &Context,
        mut taken: impl FnMut(&Self, u64, u32),
    ) -> Result<(), Halt> {
        self.visited.other_bytes =
            self.heap_bytes + self.open.bytes() + self.depths.as_ref().map_or(0, |depths| 4 * depths.len());
        self.visited.begin_batch(offers, |offer| offer.key, context)?;
        let mut offers = offers.drain(..);
        loop {
            self.visited.look_ahead(offers.as_slice(), |offer| offer.key, true);
            let Some(Offer { key, state, parent, cost, depth }) = offers.next() else { return Ok(()) };
            let id = match self.visited.insert(key, state, Node { parent, cost }) {
                Ok(id) => {
                    self.heap_bytes += self.puzzle.heap_bytes(&self.visited.states[id as usize]);
                    if id % 64 == 0 {
                        self.is_open.push(0);
                    }
                    self.depths.iter_mut().for_each(|depths| depths.push(depth));
                    id
                }
                Err(id) if self.is_improved(id, cost) => {
                    self.visited.notes[id as usize] = Node { parent, cost };
                    self.depths.iter_mut().for_each(|depths| depths[id as usize] = depth);
                    id
                }
                Err(_) => continue,
            };
            self.open_node(id, cost)?;
            taken(self, key, id);
        }
    }

    #[inline(always)]
    fn is_improved(&self, id: u32, cost: P::Cost) -> bool {
        cost.beats(self.cost(id)) && self.priority != Priority::Guess
    }

    #[inline(always)]
    fn open_node(&mut self, id: u32, cost: P::Cost) -> Result<(), Halt> {
        let (puzzle, state) = (self.puzzle, &self.visited.states[id as usize]);
        let estimate = match self.priority {
            Priority::Cost => P::Cost::ZERO,
            Priority::Estimate(_) => puzzle.heuristic(state),
            Priority::Guess => checked_estimate(puzzle.guess(state), state)?,
        };
        // Only the heuristic proves a dead end.
        if estimate == P::Cost::INFINITE && puzzle.heuristic(state) == estimate {
            return Ok(());
        }
        let most = || P::Cost::from_key(P::Cost::INFINITE.key() - 1);
        let priority = match self.priority {
            Priority::Cost => cost,
            Priority::Estimate(1.0) => add_cost(cost, estimate, state)?,
            Priority::Estimate(weight) => {
                cost.plus(P::Cost::from_f64(weight * checked_estimate(estimate, state)?.to_f64())).unwrap_or_else(most)
            }
            Priority::Guess if estimate == P::Cost::INFINITE => most(),
            Priority::Guess => estimate,
        };
        self.is_open[id as usize / 64] |= 1 << (id % 64);
        self.open.push(priority, estimate, id);
        Ok(())
    }

    /// Closes and returns the best open node, with its priority's key, if that key is at most `ceiling`.
    #[inline(always)]
    pub fn pop(&mut self, ceiling: u64) -> Option<(u32, u64)> {
        loop {
            let key = Some(self.open.least()).filter(|&key| key <= ceiling)?;
            let id = self.open.pop()?;
            let (word, bit) = (&mut self.is_open[id as usize / 64], 1 << (id % 64));
            if *word & bit != 0 {
                *word ^= bit;
                return Some((id, key));
            }
        }
    }

    #[inline(always)]
    pub fn cost(&self, id: u32) -> P::Cost {
        self.visited.notes[id as usize].cost
    }

    /// 0 if there is no limit on depth.
    #[inline(always)]
    pub fn depth(&self, id: u32) -> u32 {
        self.depths.as_ref().map_or(0, |depths| depths[id as usize])
    }

    /// The states from a root to `node`, across the trees of a crew.
    pub fn route(trees: &[&Self], node: u32) -> Vec<P::State> {
        route_to(&trees.iter().map(|tree| &tree.visited).collect::<Vec<_>>(), node, |node| node.parent)
    }
}

impl<S, C: Cost> Offer<S, C> {
    /// A state that a search begins at.
    pub fn root<P: Puzzle<State = S>>(keys: &Keys<'_, P>, state: S) -> Self {
        Self { key: keys.of(&state), state, parent: super::NO_PARENT, cost: C::ZERO, depth: 0 }
    }
}
