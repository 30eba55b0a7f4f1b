//! The orders in which a puzzle's nodes may be taken, and what each proves.

use super::search::Frontier;
use crate::engine::{Claim, Context, Halt, Proof, Reason, add_cost, checked_estimate};
use crate::heuristics::Estimator;
use crate::kernel::{NodeId, Queue, Reached};
use crate::puzzle::{Arithmetic, greatest_cost};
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

/// The least sort keys of the nodes that a search has not expanded. Every route that it has not found passes through one.
#[derive(Clone, Copy, Default)]
pub(super) struct Unexpanded {
    /// The priority of an open node.
    pub open: Option<u64>,
    /// The priority of a node at the limit on depth.
    pub too_deep: Option<u64>,
    /// The cost plus heuristic of a node beyond the ceiling on cost.
    pub too_dear: Option<u64>,
}

impl Order {
    /// Whether a cheaper way to a known state is worth following. Under a limit on cost it may be the only way through.
    #[inline]
    pub(super) fn reopens(self, context: &Context) -> bool {
        self != Self::Guess || context.limits().cost.is_some()
    }

    /// Whether no route through a node costs less than its priority.
    #[inline]
    fn is_admissible(self) -> bool {
        matches!(self, Self::Cost | Self::Estimate | Self::Weighted(..=1.0))
    }

    pub(super) fn prove_bound<C: Cost>(self, context: &Context, left: Unexpanded) {
        let by_priority = match (left.open.into_iter().chain(left.too_deep).min(), self) {
            (None, _) if self.reopens(context) => None,
            (least, _) if self.is_admissible() => least,
            (Some(least), Self::Weighted(weight)) => {
                Some(C::from_f64(C::from_key(least).to_f64() / weight * (1.0 - C::TOLERANCE - 1e-15)).key())
            }
            _ => return,
        };
        if let Some(bound) = by_priority.into_iter().chain(left.too_dear).min() {
            context.prove_lower_bound(C::from_key(bound));
        }
    }

    /// The claim of a search that has ended, perhaps with a goal's priority and route.
    #[inline]
    pub(super) fn claim<S>(self, found: Option<(u64, Vec<S>)>, left: Unexpanded) -> Result<Claim<S>, Halt> {
        match found {
            Some((priority, route)) => {
                let is_cheapest = self.is_admissible() && left.too_deep.is_none_or(|cut| priority <= cut);
                Ok(Claim::Route(route, if is_cheapest { Proof::Cheapest } else { Proof::Unproved }))
            }
            None if left.too_deep.is_some() => Err(Reason::Depth.into()),
            None if left.too_dear.is_some() => Err(Reason::Cost.into()),
            None => Ok(Claim::Unsolvable),
        }
    }
}

/// A puzzle's open nodes in some order.
pub(crate) struct Ordered<'a, P: Puzzle> {
    estimator: Estimator<'a, P>,
    order: Order,
    queue: Queue<P::Cost>,
    /// A node is left out unless the sort key of its cost plus heuristic is below this.
    pub ceiling: u64,
    /// The least such key that was not.
    pub too_dear: Option<u64>,
}

impl<'a, P: Puzzle> Ordered<'a, P> {
    #[inline(always)]
    pub fn new(puzzle: &'a P, order: Order, context: &Context) -> Self {
        let (estimator, ceiling) = (Estimator::new(puzzle, context), context.cost_ceiling::<P::Cost>());
        Self { estimator, order, queue: Queue::new(&context), ceiling, too_dear: None }
    }

    pub fn len(&self) -> usize {
        self.queue.len()
    }

    /// The priority and the estimate that breaks its ties, or `None` for a dead end.
    #[inline(always)]
    fn rank(&self, state: &P::State, cost: P::Cost) -> Result<Option<(P::Cost, P::Cost)>, Halt> {
        if self.order == Order::Guess {
            let guess = checked_estimate(self.estimator.guess(state), state)?;
            // Only the heuristic proves a dead end.
            let is_dead = guess == P::Cost::INFINITE && self.estimator.heuristic(state) == guess;
            return Ok((!is_dead).then(|| (if guess < greatest_cost() { guess } else { greatest_cost() }, guess)));
        }
        let estimate = self.estimator.heuristic(state);
        if estimate == P::Cost::INFINITE {
            return Ok(None);
        }
        let priority = match self.order {
            Order::Weighted(weight) => {
                let weighted = P::Cost::from_f64(weight * checked_estimate(estimate, state)?.to_f64());
                cost.plus(weighted).unwrap_or_else(greatest_cost)
            }
            _ => add_cost(cost, estimate, state)?,
        };
        Ok(Some((priority, estimate)))
    }

    /// Whether a node with the `estimate` of its [rank](Ordered::rank) is below the ceiling.
    #[inline(never)]
    fn admits(&mut self, node: &Reached<'_, &'a P, P::Cost>, estimate: P::Cost) -> bool {
        let estimate = if self.order == Order::Guess { self.estimator.heuristic(&node.state()) } else { estimate };
        let total = node.cost.plus(estimate).unwrap_or_else(greatest_cost).key();
        if total >= self.ceiling {
            self.too_dear = Some(self.too_dear.map_or(total, |least| least.min(total)));
        }
        total < self.ceiling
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
        if let Some((priority, estimate)) = rank
            && (self.ceiling == u64::MAX || self.admits(&node, estimate))
        {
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

    #[cold]
    fn sort_ties(&mut self, cost: &dyn Fn(NodeId) -> P::Cost) {
        if matches!(self.order, Order::Estimate | Order::Weighted(_)) {
            self.queue.sort_ties(&|id| cost(id).key());
        }
    }

    #[inline(always)]
    fn size(&self) -> usize {
        self.queue.size()
    }
}
