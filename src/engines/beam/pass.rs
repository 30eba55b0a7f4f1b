//! One beam search, a layer at a time.

use std::borrow::Cow;

use crate::engine::{Claim, Context, Halt, Memory, Proof, Reason, checked_estimate};
use crate::heuristics::Estimator;
use crate::kernel::{Batch, Closest, Expander, Indexing, Node, NodeId, Outbox, Table};
use crate::puzzle::{Arithmetic, canonical};
use crate::{Cost, Puzzle};

/// How many places ahead of its turn a ranked candidate is loaded.
const AHEAD: usize = 8;

/// A candidate, after the sort key of its cost plus its guess.
type Rank = (u64, NodeId);
type States<'a, P> = Table<&'a P, Node<<P as Puzzle>::Cost>>;

pub(crate) struct Pass<'a, P: Puzzle> {
    puzzle: &'a P,
    estimator: Estimator<'a, P>,
    context: &'a Context,
    pub width: usize,
    /// A state is left out unless the sort key of its cost plus heuristic is below this.
    pub ceiling: u64,
    /// The layers so far.
    kept: States<'a, P>,
    pub depth: usize,
    /// The children of the last layer, each by its cheapest way. Their parents are among the kept states.
    candidates: States<'a, P>,
    batch: Batch<P::State, Node<P::Cost>>,
    ranks: Vec<Rank>,
    ranks_memory: Memory,
    /// Whether a layer had more new states than the width.
    pub has_dropped: bool,
    has_met_ceiling: bool,
    closest: Closest,
}

impl<'a, P: Puzzle> Pass<'a, P> {
    pub fn new(puzzle: &'a P, starts: &[P::State], context: &'a Context, width: usize) -> Self {
        let candidates = Table::new(puzzle, Indexing::CompactIds, &context);
        let mut batch = candidates.batch();
        for start in starts {
            let root = Node { parent: None, cost: P::Cost::ZERO };
            batch.send(&candidates, Cow::Owned(canonical(puzzle, start.clone())), root, |_| true);
        }
        Self {
            puzzle,
            estimator: Estimator::new(puzzle, context),
            context,
            width,
            ceiling: context.cost_ceiling::<P::Cost>(),
            kept: Table::new(puzzle, Indexing::CompactIds, &context),
            depth: 0,
            candidates,
            batch,
            ranks: Vec::new(),
            ranks_memory: context.memory(),
            has_dropped: false,
            has_met_ceiling: false,
            closest: Closest::new(context),
        }
    }

    /// How many states it has kept, and so expanded.
    pub fn len(&self) -> usize {
        self.kept.len()
    }

    /// Chooses the next layer and expands it. Gives a claim when the pass is over.
    pub fn advance(&mut self, expander: &mut Expander<'_, P>) -> Result<Option<Claim<P::State>>, Halt> {
        self.absorb_candidates()?;
        if let Some(goal) = self.rank_candidates(expander)? {
            let parent = self.candidates.data()[goal.index()].parent;
            let mut route =
                parent.map_or(Ok(Vec::new()), |parent| self.kept.try_route_to(parent, |node| node.parent))?;
            route.push(self.candidates.state(goal).into_owned());
            return Ok(Some(Claim::Route(route, Proof::Unproved)));
        }
        let first = self.kept.len();
        self.keep_the_best(expander)?;
        self.closest.update(&self.kept);
        match () {
            () if self.kept.len() > first && self.context.allows_depth(self.depth + 1) => {
                self.expand(first, expander).map(|()| None)
            }
            () if self.kept.len() > first => Err(Reason::Depth.into()),
            () if self.has_dropped => Err(Reason::Incomplete.into()),
            () if self.has_met_ceiling => Err(Reason::Cost.into()),
            () => Ok(Some(Claim::Unsolvable)),
        }
    }

    pub fn offer_closest(&mut self) {
        self.closest.offer(&self.kept, self.context, |id| self.kept.try_route_to(id, |node| node.parent));
    }

    fn absorb_candidates(&mut self) -> Result<(), Halt> {
        let take_if_cheaper = |table: &mut States<'a, P>, (id, _): (NodeId, bool), way: Node<P::Cost>| {
            let known = &mut table.data_mut()[id.index()];
            if way.cost < known.cost {
                *known = way;
            }
        };
        self.candidates.absorb(&mut self.batch, (0, &self.context), |way| way, take_if_cheaper)
    }

    /// Ranks those that are no dead ends and lie below the ceiling. Returns the best goal among them.
    fn rank_candidates(&mut self, expander: &mut Expander<'_, P>) -> Result<Option<NodeId>, Halt> {
        self.ranks.clear();
        self.ranks_memory.set(self.ranks.capacity().max(self.candidates.len()) * size_of::<Rank>())?;
        self.ranks.reserve_exact(self.candidates.len());
        let mut best_goal = None;
        for (id, node) in (0..).map(NodeId::at).zip(self.candidates.data()) {
            expander.check()?;
            let state = self.candidates.state(id);
            let total_with = |estimate| node.cost.plus(estimate).map_or(u64::MAX - 1, |sum| sum.key());
            let guess = checked_estimate(self.estimator.guess(&state), &*state)?;
            let rank = (total_with(guess), id);
            // A guess proves nothing, but it spares the heuristic where it finds no fault.
            if guess == P::Cost::INFINITE || rank.0 >= self.ceiling {
                let estimate = self.estimator.heuristic(&state);
                if estimate == P::Cost::INFINITE || total_with(estimate) >= self.ceiling {
                    self.has_met_ceiling |= estimate < P::Cost::INFINITE;
                    continue;
                }
            }
            if self.puzzle.is_goal(&state) && best_goal.is_none_or(|best| rank < best) {
                best_goal = Some(rank);
            }
            self.ranks.push(rank);
        }
        Ok(best_goal.map(|(_, id)| id))
    }

    /// Keeps the best candidates that were never kept before. Only those are looked up among the earlier layers.
    fn keep_the_best(&mut self, expander: &mut Expander<'_, P>) -> Result<(), Halt> {
        let (full, ranks) = (self.kept.len().saturating_add(self.width), &mut self.ranks[..]);
        let (mut next, mut sorted_end) = (0, 0);
        while self.kept.len() < full && next < ranks.len() {
            let wanted = full - self.kept.len();
            if next == sorted_end {
                sorted_end = next.saturating_add(wanted).saturating_add(wanted.max(next) / 4).min(ranks.len());
                if sorted_end < ranks.len() {
                    ranks[next..].select_nth_unstable(sorted_end - next);
                }
                ranks[next..sorted_end].sort_unstable();
            }
            let end = sorted_end.min(next.saturating_add(wanted));
            while next < end && self.batch.size() <= self.kept.batch_size().max(1024) {
                ranks.get(next + AHEAD).inspect(|(_, soon)| self.candidates.prefetch(soon.index(), true));
                let id = ranks[next].1;
                self.batch.send(&self.kept, self.candidates.state(id), self.candidates.data()[id.index()], |_| false);
                next += 1;
            }
            self.kept.absorb(&mut self.batch, (0, &self.context), |way| way, |_, _, _| {})?;
            expander.check()?;
        }
        let is_new = |&(_, id): &Rank| self.kept.find_from(&self.candidates, id).is_none();
        self.has_dropped = self.has_dropped || ranks[next..].iter().any(is_new);
        Ok(())
    }

    /// Makes the children of the kept states from `first` on the candidates.
    fn expand(&mut self, first: usize, expander: &mut Expander<'_, P>) -> Result<(), Halt> {
        self.depth += 1;
        // Clearing takes as long as the table is large.
        if self.candidates.len() < self.ranks.capacity() / 16 {
            (self.candidates, self.ranks) = (Table::new(self.puzzle, Indexing::CompactIds, &self.context), Vec::new());
        } else {
            self.candidates.clear();
        }
        for id in (first..self.kept.len()).map(NodeId::at) {
            let Node { parent, cost } = self.kept.data()[id.index()];
            let grandparent = parent.and_then(|parent| self.kept.value(parent));
            expander.expand(
                &self.kept.state(id),
                cost,
                #[inline(always)]
                |_, child, cost| {
                    if grandparent != Some(&*child) {
                        self.batch
                            .send(&self.candidates, child, Node { parent: Some(id), cost }, |known| cost < known.cost);
                    }
                },
            )?;
            if self.batch.size() > self.candidates.batch_size().max(1024) {
                self.absorb_candidates()?;
            }
        }
        Ok(())
    }
}
