//! Best-first search by novelty, and then by the guess.

use std::borrow::Cow;
use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::novelty::{list_facts, misfit_without_features};
use super::partitions::{Partitions, Width};
use crate::engine::{Claim, Context, Engine, Halt, Proof, Reason, checked_estimate, search_from_one};
use crate::heuristics::Estimator;
use crate::kernel::{Closest, Expander, Node, NodeId, Store};
use crate::puzzle::{Arithmetic, Dice, Features, if_offered};
use crate::{Cost, Puzzle};

/// The expansions before the first restart.
const FIRST_BUDGET: usize = 65_000;
/// The part of the cost so far that is added to the guess, in one attempt after another. Each suits other puzzles.
const COST_WEIGHTS: [f64; 3] = [0.125, 0.0, 0.0625];

/// Expands first the states that show something new among those with the same [guess](Puzzle::guess): a new one of the
/// puzzle's [`Features`], or else a new pair. Among equals it takes the least guess. A little of the cost so far
/// may be added to that, so that it leaves a long route that gains nothing.
///
/// This is best-first width search, BFWS (Lipovetzky and Geffner 2017). The guess leads it towards the goal, and novelty
/// takes it across the plateaus on which [`Greedy`](super::Greedy) is lost. A guess with few values suits it best. An unlucky
/// order of moves can cost it many times the usual work, so now and then it starts again, in another order and for
/// longer. Its route is unproved, but it drops no state, so it can prove that there is none.
#[derive(Clone, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(deny_unknown_fields))]
#[non_exhaustive]
pub struct BestFirstWidth {}

impl Engine for BestFirstWidth {
    fn name(&self) -> &'static str {
        "BestFirstWidth"
    }

    fn about(&self) -> &'static str {
        "Best-first search by novelty among the states with the same guess, and then by the guess. For puzzles with many \
         pieces. Proves nothing about its route. Needs `Features`."
    }

    fn misfit<P: Puzzle>(&self, puzzle: &P) -> Option<String> {
        misfit_without_features(puzzle)
    }

    search_from_one!();

    fn search_from_any<P: Puzzle>(
        &self,
        puzzle: &P,
        starts: &[P::State],
        context: &Context,
    ) -> Result<Claim<P::State>, Halt> {
        let (mut dice, mut budget) = (Dice::new(context.seed()), context.threshold(FIRST_BUDGET).max(1));
        let mut attempts = 0;
        loop {
            let cost_weight = COST_WEIGHTS[attempts % COST_WEIGHTS.len()];
            let ended = if_offered(puzzle.features(), |features| {
                let (kept, closest) = (Store::new(puzzle, context), Closest::new(context));
                let mut search = Search { puzzle, context, cost_weight, kept, closest };
                let ended = search.run(features, starts, budget, &mut dice);
                search
                    .closest
                    .offer(search.kept.table(), context, |id| search.kept.try_route_to(id, |node| node.parent));
                ended
            });
            if let Some(claim) = ended.ok_or(Reason::Incomplete)?? {
                return Ok(claim);
            }
            (attempts, budget) = (attempts + 1, budget.saturating_add(budget.div_ceil(2)));
        }
    }
}

/// A node's turn: its width, its rank, and then the newest first. Its depth comes with it.
type Turn = (Reverse<(Width, u64)>, NodeId, u32);

struct Search<'a, P: Puzzle> {
    puzzle: &'a P,
    context: &'a Context,
    cost_weight: f64,
    kept: Store<'a, P, Node<P::Cost>>,
    closest: Closest,
}

impl<P: Puzzle> Search<'_, P> {
    fn route_to(&self, id: NodeId) -> Result<Vec<P::State>, Reason> {
        self.kept.try_route_to(id, |node| node.parent)
    }

    /// Most children show nothing new, and are never expanded. So they are not stored: their parent joins the open list
    /// again in their place, and is expanded a second time if that turn ever comes.
    ///
    /// `None` if the `budget` of expansions ran out.
    fn run(
        &mut self,
        features: &impl Features<P::State>,
        starts: &[P::State],
        budget: usize,
        dice: &mut Dice,
    ) -> Result<Option<Claim<P::State>>, Halt> {
        let (puzzle, context) = (self.puzzle, self.context);
        let (mut expander, estimator) = (Expander::new(puzzle, context), Estimator::new(puzzle, context));
        let (mut open, mut memory) = (BinaryHeap::<Turn>::new(), context.memory());
        let (mut partitions, mut facts, mut cut) = (Partitions::new(context), Vec::new(), None);
        let mut children: Vec<_> = starts.iter().map(|start| (expander.canonical(start), P::Cost::ZERO)).collect();
        let (mut parent, mut depth, mut keeps_all) = (None, 0, true);
        for _ in 0..budget {
            let mut least_put_off = None::<u64>;
            for (child, cost) in children.drain(..) {
                expander.check()?;
                if !context.allows_cost(cost) {
                    cut = cut.or(Some(Reason::Cost));
                    continue;
                } else if puzzle.is_goal(&child) {
                    let mut route = parent.map_or(Ok(Vec::new()), |parent| self.route_to(parent))?;
                    route.push(child);
                    return Ok(Some(Claim::Route(route, Proof::Unproved)));
                }
                let guess = checked_estimate(estimator.guess(&child), &child)?;
                // Only the heuristic proves a dead end.
                if guess == P::Cost::INFINITE && estimator.heuristic(&child) == guess {
                    continue;
                }
                list_facts(features, &child, &mut facts)?;
                let width = partitions.measure(guess.key(), &facts)?;
                let rank = (guess.to_f64() + self.cost_weight * cost.to_f64()).to_bits();
                if width == Width::More && !keeps_all {
                    least_put_off = least_put_off.into_iter().chain([rank]).min();
                } else if let (id, true) = self.kept.insert(Cow::Owned(child), Node { parent, cost })? {
                    open.push((Reverse((width, rank)), id, depth));
                }
            }
            open.extend(parent.zip(least_put_off).map(|(id, rank)| (Reverse((Width::PutOff, rank)), id, depth - 1)));
            memory.set(open.capacity() * size_of::<Turn>())?;
            self.closest.update(self.kept.table());

            let Some((Reverse((width, _)), id, own_depth)) = open.pop() else {
                return cut.map_or(Ok(Some(Claim::Unsolvable)), |reason| Err(reason.into()));
            };
            (parent, depth, keeps_all) = (Some(id), own_depth + 1, width >= Width::More);
            if !context.allows_depth(depth as usize) {
                cut = Some(Reason::Depth);
                continue;
            }
            let state = self.kept.state(id);
            list_facts(features, &state, &mut facts)?;
            partitions.set_parent(estimator.guess(&state).key(), &facts)?;
            expander
                .expand(&state, self.kept.data(id).cost, |_, child, cost| children.push((child.into_owned(), cost)))?;
            let first = dice.below(children.len());
            children.rotate_left(first);
        }
        Ok(None)
    }
}
