//! Breadth-first search of a puzzle on one thread.

use super::bound::{is_too_dear, least_cost, prove_bound};
use super::search::{BreadthFirst, Parent};
use crate::engine::{Claim, Context, Halt, Proof, replay, try_copy};
use crate::engines::held::Held;
use crate::kernel::{Batch, Closest, Expander, Table};
use crate::puzzle::{Arithmetic, canonical};
use crate::{Cost, Puzzle, Reason};

/// A search with fewer states than this reports its bound only if it must, since that takes longer than a layer.
const REPORTS_FROM: usize = 256;

/// A search that can be held between calls of [`advance`](BfsAlone::advance).
pub(crate) struct BfsAlone<'a, P: Puzzle> {
    context: &'a Context,
    search: BreadthFirst<&'a P, P::Cost>,
    batch: Batch<P::State, Parent>,
    closest: Closest,
}

impl<'a, P: Puzzle> BfsAlone<'a, P> {
    #[inline(always)]
    pub fn new(puzzle: &'a P, starts: &[P::State], context: &'a Context) -> Self {
        let mut search = BreadthFirst::new(puzzle, &context, 1);
        let mut batch = search.table().batch();
        for start in starts {
            search.add_root(canonical(puzzle, start.clone()), &mut batch);
        }
        Self { context, search, batch, closest: Closest::new(context) }
    }

    /// Expands up to this many states, and says whether the search is over.
    #[inline]
    pub fn advance(&mut self, expander: &mut Expander<'_, P>, nodes: usize) -> Result<bool, Halt> {
        let end = self.search.expanded().saturating_add(nodes);
        let reports_from = if self.context.limits().cost.is_some() { 0 } else { REPORTS_FROM };
        while self.search.expanded() < end {
            let depth = self.search.depth();
            if self.search.step(expander, &mut self.batch, end - self.search.expanded())? {
                let (search, context) = (&self.search, self.context);
                if search.goal().is_none() || !is_too_dear(context, depth + 1, search.cheapest_move()) {
                    return Ok(true);
                }
                if search.is_layer_done() {
                    prove_bound(context, depth + 1, search.cheapest_move())?;
                }
            }
            self.closest.update(self.search.table());
            if self.search.depth() > depth && self.search.table().len() >= reports_from {
                self.prove_bound()?;
            }
        }
        Ok(false)
    }

    fn prove_bound(&self) -> Result<(), Reason> {
        prove_bound(self.context, self.search.depth(), self.search.cheapest_move())
    }

    /// The claim of a search that is over, or that `ended` with a halt.
    #[inline(always)]
    pub fn claim(&mut self, ended: Result<(), Halt>) -> Result<Claim<P::State>, Halt> {
        let search = &self.search;
        if !matches!(ended, Err(Halt::Fault(_))) {
            Table::audit(&[(search.table(), search.expanded())])?;
        }
        if search.goal().is_none() || self.context.limits().cost.is_some() {
            // The search has its own reason to end.
            let _ = self.prove_bound();
            self.closest.offer(search.table(), self.context, |id| search.try_route_to(id));
        }
        ended?;
        search
            .goal()
            .map_or(Ok(Claim::Unsolvable), |goal| Ok(Claim::Route(search.try_route_to(goal)?, Proof::FewestMoves)))
    }
}

impl<P: Puzzle> Held<P::State> for BfsAlone<'_, P> {
    fn take_turn(&mut self, nodes: usize) -> Result<bool, Halt> {
        self.advance(&mut Expander::new(self.search.table().layout(), self.context), nodes)
    }

    fn bound(&self) -> f64 {
        least_cost(self.search.depth(), self.search.cheapest_move()).to_f64()
    }

    /// No route has fewer moves, and any route's first so many are among those of the layers. If none of these is cheaper than
    /// the route's own, it is also the cheapest.
    fn finish(&mut self, ended: Result<(), Halt>) -> Result<Claim<P::State>, Halt> {
        let (claim, puzzle) = (self.claim(ended)?, self.search.table().layout());
        let Claim::Route(states, _) = claim else { return Ok(claim) };
        let route = replay(puzzle, &states[0], try_copy(&states)?)?;
        let is_cheapest = |cheapest_move: Option<P::Cost>| {
            let mut steps = route.moves.iter().zip(route.states.windows(2));
            steps.all(|(mv, ends)| cheapest_move.is_some_and(|least| !least.beats(puzzle.cost(&ends[0], mv, &ends[1]))))
        };
        let is_proved = is_cheapest(self.search.cheapest_move())
            && match self.search.price_layer(&mut Expander::new(puzzle, self.context), P::Cost::ZERO) {
                Err(Halt::Stopped(_)) => false,
                priced => priced.map(|()| is_cheapest(self.search.cheapest_move()))?,
            };
        Ok(Claim::Route(states, if is_proved { Proof::Cheapest } else { Proof::FewestMoves }))
    }
}
