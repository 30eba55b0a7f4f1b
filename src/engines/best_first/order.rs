//! The orders in which a puzzle's nodes may be taken, and what each proves.

use super::search::Frontier;
use crate::engine::{Claim, Context, Halt, Proof, Reason, add_cost, checked_estimate};
use crate::kernel::{NodeId, Queue, Reached};
use crate::puzzle::Arithmetic;
use crate::{Cost, Puzzle};

/// What gives a node its priority.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Order {
    /// The cost so far.
    Cost,
    /// The cost so far plus the heuristic.
    Estimate,
    /// The cost so far plus the heuristic times a weight.
    Weighted(f64),
    /// The guess alone.
    Guess,
}

impl Order {
    /// Whether a cheaper way to a known state is worth following.
    #[inline]
    pub(super) fn reopens(self) -> bool {
        self != Self::Guess
    }

    /// Whether no route through a node costs less than its priority.
    #[inline]
    fn is_admissible(self) -> bool {
        matches!(self, Self::Cost | Self::Estimate | Self::Weighted(..=1.0))
    }

    /// Every route passes through a node whose priority is one of these sort keys, or more.
    pub(super) fn prove_bound<C: Cost>(self, context: &Context, priorities: [Option<u64>; 2]) {
        let Some(least) = priorities.into_iter().flatten().min().map(C::from_key) else { return };
        if self.is_admissible() {
            context.prove_lower_bound(least);
        } else if let Self::Weighted(weight) = self {
            context.prove_lower_bound(C::from_f64(least.to_f64() / weight * (1.0 - 1e-15)));
        }
    }

    /// The claim of a search that has ended: with a goal's priority and route, and the least priority that was `cut`.
    #[inline]
    pub(super) fn claim<S>(self, found: Option<(u64, Vec<S>)>, cut: Option<u64>) -> Result<Claim<S>, Halt> {
        match found {
            Some((priority, route)) => {
                let is_cheapest = self.is_admissible() && cut.is_none_or(|cut| priority <= cut);
                Ok(Claim::Route(route, if is_cheapest { Proof::Cheapest } else { Proof::Unproved }))
            }
            None if cut.is_some() => Err(Reason::Depth.into()),
            None => Ok(Claim::Unsolvable),
        }
    }
}

/// A puzzle's open nodes in some order.
pub(crate) struct Ordered<'a, P: Puzzle> {
    puzzle: &'a P,
    order: Order,
    queue: Queue<P::Cost>,
}

impl<'a, P: Puzzle> Ordered<'a, P> {
    #[inline(always)]
    pub fn new(puzzle: &'a P, order: Order, context: &Context) -> Self {
        Self { puzzle, order, queue: Queue::new(&context) }
    }

    pub fn len(&self) -> usize {
        self.queue.len()
    }

    /// The priority and the estimate that breaks its ties, or `None` for a dead end.
    #[inline(always)]
    fn rank(&self, state: &P::State, cost: P::Cost) -> Result<Option<(P::Cost, P::Cost)>, Halt> {
        let greatest = || P::Cost::from_key(P::Cost::INFINITE.key() - 1);
        if self.order == Order::Guess {
            let guess = checked_estimate(self.puzzle.guess(state), state)?;
            // Only the heuristic proves a dead end.
            let is_dead = guess == P::Cost::INFINITE && self.puzzle.heuristic(state) == guess;
            return Ok((!is_dead).then(|| (if guess == P::Cost::INFINITE { greatest() } else { guess }, guess)));
        }
        let estimate = self.puzzle.heuristic(state);
        if estimate == P::Cost::INFINITE {
            return Ok(None);
        }
        let priority = match self.order {
            Order::Weighted(weight) => {
                let weighted = P::Cost::from_f64(weight * checked_estimate(estimate, state)?.to_f64());
                cost.plus(weighted).unwrap_or_else(greatest)
            }
            _ => add_cost(cost, estimate, state)?,
        };
        Ok(Some((priority, estimate)))
    }
}

impl<'a, P: Puzzle> Frontier<&'a P, P::Cost> for Ordered<'a, P> {
    /// A cost's sort key.
    type Priority = u64;

    #[inline(always)]
    fn open(&mut self, node: Reached<'_, &'a P, P::Cost>) -> Result<(), Halt> {
        let rank = match self.order {
            Order::Cost => Some((node.cost, P::Cost::ZERO)),
            _ => self.rank(&node.state(), node.cost)?,
        };
        if let Some((priority, estimate)) = rank {
            self.queue.push(node.id, priority, estimate);
        }
        Ok(())
    }

    #[inline(always)]
    fn least(&mut self) -> Option<u64> {
        self.queue.least()
    }

    #[inline(always)]
    fn pop(&mut self) -> Option<NodeId> {
        self.queue.pop()
    }

    #[inline(always)]
    fn upcoming(&self) -> Option<NodeId> {
        self.queue.upcoming()
    }

    #[inline(always)]
    fn size(&self) -> usize {
        self.queue.size()
    }
}
