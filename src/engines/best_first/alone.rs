//! Best-first search of a puzzle on one thread.

use super::order::{Order, Ordered, Unexpanded};
use super::search::BestFirst;
use crate::engine::{Claim, Context, Halt, Proof};
use crate::engines::held::Held;
use crate::kernel::{Arrival, Batch, Closest, Expander};
use crate::puzzle::{Arithmetic, canonical};
use crate::{Cost, Puzzle};

/// The lower bound is reported once in this many nodes, for the progress line.
const NODES_A_REPORT: usize = 256;

/// A search that can be held between calls of [`advance`](BestFirstAlone::advance).
pub(crate) struct BestFirstAlone<'a, P: Puzzle> {
    context: &'a Context,
    order: Order,
    search: BestFirst<&'a P, P::Cost, Ordered<'a, P>>,
    batch: Batch<P::State, Arrival<P::Cost>>,
    closest: Closest,
}

impl<'a, P: Puzzle> BestFirstAlone<'a, P> {
    #[inline(always)]
    pub fn new(puzzle: &'a P, starts: &[P::State], context: &'a Context, order: Order) -> Self {
        let mut search = Self::without_starts(puzzle, context, order);
        search.add_starts(puzzle, starts);
        search
    }

    #[inline(always)]
    fn without_starts(puzzle: &'a P, context: &'a Context, order: Order) -> Self {
        if order == Order::Cost {
            context.ignore_heuristic();
        }
        let search = BestFirst::new(puzzle, &context, Ordered::new(puzzle, order, context), order.reopens(context), 1);
        Self { context, order, batch: search.paths.table().batch(), search, closest: Closest::new(context) }
    }

    #[inline(always)]
    fn add_starts(&mut self, puzzle: &P, starts: &[P::State]) {
        for start in starts {
            self.search.paths.add_root(canonical(puzzle, start.clone()), P::Cost::ZERO, &mut self.batch);
        }
    }

    /// From now on, leaves out each node whose cost plus heuristic has this sort key or more.
    pub fn lower_ceiling(&mut self, ceiling: u64) {
        self.search.frontier.ceiling = self.search.frontier.ceiling.min(ceiling);
    }

    /// Expands up to this many nodes, and says whether the search is over.
    pub fn advance(&mut self, expander: &mut Expander<'_, P>, nodes: usize) -> Result<bool, Halt> {
        let end = self.search.taken.saturating_add(nodes);
        let mut next_report = self.search.taken + NODES_A_REPORT;
        while self.search.taken < end {
            if self.search.step(expander, &mut self.batch, end - self.search.taken)? {
                return Ok(true);
            }
            self.closest.update(self.search.paths.table());
            if self.search.taken >= next_report {
                next_report = self.search.taken + NODES_A_REPORT;
                self.prove_bound();
            }
        }
        if self.search.least.is_some() {
            self.prove_bound();
        }
        Ok(false)
    }

    pub fn prove_bound(&self) {
        self.order.prove_bound::<P::Cost>(self.context, self.unexpanded());
    }

    #[inline(always)]
    fn unexpanded(&self) -> Unexpanded {
        Unexpanded { open: self.search.least, too_deep: self.search.cut, too_dear: self.search.frontier.too_dear }
    }

    /// The claim of a search that is over, or that `ended` with a halt.
    #[inline(always)]
    pub fn claim(&mut self, ended: Result<(), Halt>) -> Result<Claim<P::State>, Halt> {
        let paths = &self.search.paths;
        let found =
            self.search.goal.map(|(priority, id)| paths.try_route_to(id).map(|route| (priority, route))).transpose();
        // A halt among the starts leaves some of them in no list.
        let has_begun = ended.is_ok() || self.search.least.is_some();
        let claim = ended.and_then(|()| self.order.claim(found?, self.unexpanded()));
        if !matches!(claim, Ok(Claim::Route(_, Proof::Cheapest))) {
            if has_begun {
                self.prove_bound();
            }
            self.closest.offer(paths.table(), self.context, |id| paths.try_route_to(id));
        }
        claim
    }
}

impl<P: Puzzle> Held<P::State> for BestFirstAlone<'_, P> {
    fn take_turn(&mut self, nodes: usize) -> Result<bool, Halt> {
        self.advance(&mut Expander::new(self.search.paths.table().layout(), self.context), nodes)
    }
    fn bound(&self) -> f64 {
        self.search.least.map_or(0.0, |least| P::Cost::from_key(least).to_f64())
    }
    fn finish(&mut self, ended: Result<(), Halt>) -> Result<Claim<P::State>, Halt> {
        self.claim(ended)
    }
}

pub(crate) fn search_alone<P: Puzzle>(
    puzzle: &P,
    starts: &[P::State],
    context: &Context,
    order: Order,
) -> Result<Claim<P::State>, Halt> {
    // In two steps, or the search is copied, which a very short one notices.
    let mut search = BestFirstAlone::without_starts(puzzle, context, order);
    search.add_starts(puzzle, starts);
    let ended = search.advance(&mut Expander::new(puzzle, context), usize::MAX);
    search.claim(ended.map(drop))
}
